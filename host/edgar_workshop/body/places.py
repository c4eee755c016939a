"""Where everything sits in the figure."""

from edgar_workshop.body.sizes import FOAM, HOLDER, PICO
from edgar_workshop.body.solids import Spot, pose

WALL_MM = 1.3

# The Pico lies in the belly with its parts downwards, and the cells lie above it.
BELLY_Z = 17.0  # high enough to see the field below him
FLOOR_Z = BELLY_Z + 1.4
PICO_Z = FLOOR_Z + 2.1  # room for its chips, and below them for the sensor's wires
PICO_TOP_Z = PICO_Z + PICO.height_mm
LYING_Z = PICO_TOP_Z + 1.4  # the axis of a resistor that lies on its back
PICO_X = (-31.0, -31 + PICO.length_mm)  # USB at the rear
HOLDER_X = (-31.0, -31 + HOLDER.length_mm)
WELL_X = (HOLDER_X[1], HOLDER_X[1] + 3)  # wires climb here

# He is sliced level, so that each part prints standing on its cut.
BACK_Z = PICO_TOP_Z + FOAM.height_mm  # resistors and wires lie beside the foam
HATCH_Z = BACK_Z + HOLDER.height_mm + 1.7
HATCH_FRONT_X = 0.8
HEAD_Z = 43.6

# On edge in his haunches: the piezo or the speaker on the left, the amplifier on the right.
HAUNCH_X, HAUNCH_Z = -21.0, 31.6
SOUNDER_Y = 14.9  # its back
PIEZO_Z = 29.5
AMPLIFIER_Y = -18.9  # its bare side
SWITCH_X, SWITCH_Y = -2.6, -16.3  # the root of its legs, between belly and back

# Countersunk screws: the top of the head, and the nut's lower face.
BODY_SCREWS_XY = ((8.5, 16.2), (8.5, -16.2))
BODY_SCREW_Z, BODY_NUT_Z = BACK_Z - 5.2, BACK_Z + 2
HATCH_SCREW_XY = (HOLDER_X[0] - 4, 0.0)
HATCH_SCREW_Z, HATCH_NUT_Z = HATCH_Z + 4.6, HATCH_Z - 5.2

PEGS_XY = ((18, 15.6), (18, -15.6), (-19.5, 15.2), (-19.5, -15.2))  # on the legs, into the belly
NECK_XY = (HOLDER_X[1] + 1, 0.0)
# The middle of the flame's root. The flame points upwards, or it would hide the field.
MOUTH_X, MOUTH_Z = 44.2, 51.6
MOUTH = pose((MOUTH_X, 0, MOUTH_Z), (0, -20, 0))
RED_Y, AMBER_Y = -2.4, 3.3


def pico_pad(pin: int) -> Spot:
    """Pins 1 and 40 are beside USB; with its parts downwards, 1 to 20 are on his left."""
    return PICO_X[0] + 1.37 + 2.54 * min(pin - 1, 40 - pin), 8.89 if pin <= 20 else -8.89
