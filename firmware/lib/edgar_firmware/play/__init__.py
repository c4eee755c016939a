"""What Edgar does with each sample: small state machines in integer arithmetic."""

SAMPLE_MS = 2  # every other time in the firmware is in milliseconds, and follows from this
NEVER_MS = 1 << 28  # three days: longer than any wait
