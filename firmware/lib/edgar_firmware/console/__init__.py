"""The serial protocol. The host imports these facts too."""

PROTOCOL = 1
LINE_BYTES = 512
# A sample travels as two characters of six bits each, counted from "0".
SAMPLE_BASE = 48
SAMPLES_PER_LINE = 200
QUEUE_SAMPLES = 1023  # that can wait to be played, or to be fetched
HOST_GONE_MS = 1500
