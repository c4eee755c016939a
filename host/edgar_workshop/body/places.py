"""Where everything sits in the figure."""

from edgar_workshop.body.sizes import HOLDER, PICO, STRIPBOARD, USB_SOCKET

WALL_MM = 1.2
FLOOR_MM = 1.4

# He is sliced level, so that each part prints standing on its cut.
BELLY_Z = 16  # high enough to see the field below him
BACK_Z = 27
HEAD_Z = 45

# The Pico lies on the belly's floor with its parts downwards, and the cells lie above it.
FLOOR_Z = BELLY_Z + FLOOR_MM
PICO_Z = FLOOR_Z + USB_SOCKET.height_mm + 0.2
HOLDER_Z = PICO_Z + PICO.height_mm + 2.4  # room for wires and solder joints
ROOF_Z = HOLDER_Z + HOLDER.height_mm + 0.8  # a printed bridge sags a little

HOLDER_X = (-30.0, -30 + HOLDER.length_mm)
PICO_X = (-28.7, -28.7 + PICO.length_mm)  # USB at the rear
WIRE_WELL_X = (HOLDER_X[1], HOLDER_X[1] + 4)

# On edge: the stripboard in his right flank, parts inwards, and the piezo in his left, facing out.
STRIPBOARD_X = (-24.5, -24.5 + STRIPBOARD.length_mm)
STRIPBOARD_Y = (-19.2, -13.2)  # from its joints to the top of its parts
PIEZO_XZ = (12.6, 24.2)
PIEZO_Y = 14.3  # its back; the joints need room beside the cells

SCREWS_XY = ((-3.5, 17), (7.6, -16.6))
PEGS_XY = ((17.5, -15.6), (-17, 16.5))  # on two legs, into the belly
SWITCH_XY = (-15.5, -13.2)  # in the right hind foot
SWITCH_Z = 4.7
MOUTH_Z = 52.3
FLAME_X = 43.5  # its root, which presses the LED's flange into its seat
