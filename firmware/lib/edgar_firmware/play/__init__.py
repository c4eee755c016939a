"""What the firmware does with each reading: small state machines in integer arithmetic."""

SAMPLE_MS = 2  # from one reading to the next
