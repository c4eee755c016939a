"""The pins, formats and limits that the rig's firmware, its netlist and the host share."""

POWER_GPIO = 15  # low switches the dragon on
FIELD_GPIO = 16
TICK_GPIO = 2  # left unconnected
# The inputs, in the order of their source numbers in an edge.
INPUT_GPIOS = (10, 11, 12, 13)
INPUT_NAMES = ("flame", "sound", "test point", "sensor supply")

CLOCK_HZ = 128_000_000  # divides exactly into the tick and into the field's PWM
FIELD_STEPS = 1024

# A sample is 16 bits, and lasts 1 ms: the field's duty in FIELD_STEPS, and this flag.
POWER_ON = 0x8000
SAMPLE_SLOTS = 4096
SAMPLES_A_REQUEST = 512

# An edge is 30 bits, so that it needs no heap: microseconds << 4 | source << 1 | level.
TIME_MASK_US = 0x3FFFFFF
PLAYBACK = len(INPUT_GPIOS)  # a source too: 1 at the first sample, 0 after the last
# A clip's carrier is too fast to follow. This source is 1 while the sound wire has one.
CARRIER = PLAYBACK + 1
CARRIER_EDGES = 18  # in a millisecond, on all inputs; flame and tunes make 13 at most
CARRIER_GONE_MS = 3
EDGE_SLOTS = 16384
EDGES_A_REPLY = 1024

SILENCE_MS = 3000  # with no request for so long, the rig switches the dragon off
