"""Write the printed parts as STL files and as one 3MF."""

from collections.abc import Iterator, Sequence

from manifold3d import Manifold
from trimesh import Scene, Trimesh
from trimesh.exchange.stl import export_stl

from edgar_workshop.body.printed import PART_NAMES, Printed

BED_MM = 180
ALL_PARTS = "edgar.3mf"
FILE_NAMES = (*(f"{name}.stl" for name in PART_NAMES), ALL_PARTS)

_SPACING_MM = 4


def files(parts: Sequence[Printed]) -> dict[str, bytes]:
    contents = {f"{part.name}.stl": export_stl(_mesh(part.lying)) for part in parts}
    bed = Scene()
    for name, solid in _on_the_bed(parts):
        bed.add_geometry(_mesh(solid), node_name=name, geom_name=name)
    return {**contents, ALL_PARTS: bed.export(file_type="3mf")}


def _on_the_bed(parts: Sequence[Printed]) -> Iterator[tuple[str, Manifold]]:
    """Lay the parts out on the print bed in rows, the longest first."""
    x = y = next_y = float(_SPACING_MM)
    for part in sorted(parts, key=lambda part: -_extent(part.lying)[0]):
        length, width = _extent(part.lying)
        if x + length + _SPACING_MM > BED_MM:
            x, y = _SPACING_MM, next_y
        left, near = part.lying.bounding_box()[:2]
        yield part.name, part.lying.translate((x - left, y - near, 0))
        x, next_y = x + length + _SPACING_MM, max(next_y, y + width + _SPACING_MM)


def _extent(solid: Manifold) -> tuple[float, float]:
    left, near, _, right, far, _ = solid.bounding_box()
    return right - left, far - near


def _mesh(solid: Manifold) -> Trimesh:
    # An STL rounds its corners' positions, which would tear slivers open.
    mesh = solid.simplify(0.002).to_mesh64()
    return Trimesh(mesh.vert_properties[:, :3], mesh.tri_verts, process=False)
