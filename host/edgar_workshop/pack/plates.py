"""The plates and their tray as printed pieces, in place of card."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from manifold3d import CrossSection, Manifold

from edgar_hardware.variants import Variant
from edgar_sim.cave.layout import Cave
from edgar_workshop.body.keys import widened
from edgar_workshop.body.solids import SKY, around, box, post, prism, union
from edgar_workshop.kit.measures import TRAY_CLEARANCE_MM, TRAY_WALL_MM, pocket_mm
from edgar_workshop.stack import Stack

LAYER_MM = 0.2
CAP_MM = 1.2

_PLAY_MM = 0.2  # on each side of a glued joint
_LEDGE_MM = 3  # on which a cap rests
_DOVETAIL = CrossSection([[(-2.3, -1), (2.3, -1), (2.3, 0), (3.6, 7), (-3.6, 7), (-2.3, 0)]])


@dataclass(frozen=True)
class Plates:
    """A plate is two halves. Discs go in from below, so the top alone counts towards the gap."""

    cave: Cave
    variant: Variant

    @property
    def stack(self) -> Stack:
        return Stack.of(self.variant, printed_plates=True)

    @property
    def top_mm(self) -> float:
        return self.stack.above[0].thickness_mm

    @property
    def pocket_depth_mm(self) -> float:
        return LAYER_MM * math.ceil((self.variant.disc.height_mm + 0.1) / LAYER_MM)

    @property
    def thickness_mm(self) -> float:
        return self.top_mm + self.pocket_depth_mm + CAP_MM + LAYER_MM  # a cap never stands proud

    def pieces(self) -> Iterator[tuple[str, Manifold]]:
        """Each as it is printed, by its file's name."""
        for number, name in enumerate(self.cave.plates, 1):
            for letter, sign in (("a", 1), ("b", -1)):
                # Turned over, not mirrored: the top lies on the bed.
                yield f"plate-{number}{letter}", self._half(number, name, sign).rotate((0, 180, 0))
        yield "caps", self._caps()
        yield "tray-quarter", self._tray_quarter()
        yield "fit-test", self._fit_test()

    def _fit_test(self) -> Manifold:
        """A cap, and cuts from a real plate: a pocket, a dovetail and its socket."""
        name, spots = next(iter(self.cave.plates.items()))
        half, joint_x = self._half(0, name, 1), self.cave.size_mm / 2 * 0.3
        pocket = next(at for at in spots if at[1] > 0)
        cuts = (
            post(pocket, pocket_mm(self.variant) / 2 + _LEDGE_MM + 2, (-SKY, SKY)),
            box(around(joint_x, 16), (-12, 5), (-SKY, SKY)),
            box(around(-joint_x, 16), (0, 13), (-SKY, SKY)),
        )
        pieces = [(half ^ cut).rotate((0, 180, 0)) for cut in cuts]
        row, x = [], 0.0
        for piece in (self._caps().decompose()[0], *pieces):
            left, near, _, right, _, _ = piece.bounding_box()
            row.append(piece.translate((x - left, -near, 0)))
            x += right - left + 3
        return union(row)

    def _half(self, number: int, name: str, sign: int) -> Manifold:
        """With its top at z = 0 and its joint along the x axis; `sign` -1 turns the near half.

        All halves have one outline, so that neither the plates nor their ends can be told apart.
        """
        width, length = self.cave.size_mm / 2, self.cave.size_mm / 2
        tenon = _DOVETAIL.scale(1.4).rotate(180).translate((width * 0.3, 0))
        outline = CrossSection.square((width, length)).translate((-width / 2, 0)) + tenon
        outline -= widened(tenon.rotate(180), _PLAY_MM)
        radius, ledge_z = pocket_mm(self.variant) / 2, -self.top_mm - self.pocket_depth_mm
        hollows = []
        for x, y in self.cave.plates[name]:
            at = (sign * x, sign * y)
            hollows += [post(at, radius, (-SKY, -self.top_mm))]
            hollows += [post(at, radius + _LEDGE_MM, (-SKY, ledge_z))]
        # Dots on the underside tell which halves belong together.
        for dot in range(number):
            hollows += [post((width * 0.3 + 7 * dot, 10), 2, (-SKY, 1 - self.thickness_mm))]
        return prism(outline, (-self.thickness_mm, 0)) - union(hollows)

    def _caps(self) -> Manifold:
        radius = pocket_mm(self.variant) / 2 + _LEDGE_MM - _PLAY_MM
        discs, pitch = sum(map(len, self.cave.plates.values())), 2 * radius + 3
        spots = ((n % 4 * pitch, n // 4 * pitch) for n in range(discs))
        return union(post(at, radius, (0, CAP_MM)) for at in spots)

    def _tray_quarter(self) -> Manifold:
        """Four make a frame. It ends below the board's top, over whose edge Edgar reaches."""
        inside = self.cave.size_mm / 2 + TRAY_CLEARANCE_MM
        outside, middle = inside + TRAY_WALL_MM, inside + TRAY_WALL_MM / 2
        z = (0, self.thickness_mm + self.stack.above[-1].thickness_mm - 0.1)
        tenon = _DOVETAIL.rotate(180).translate((middle, 0))
        socket = widened(tenon.rotate(90), _PLAY_MM)
        walls = box((0, outside), (0, outside), z) - box((-1, inside), (-1, inside), (-1, SKY))
        return walls + prism(tenon, z) - prism(socket, (-1, SKY))
