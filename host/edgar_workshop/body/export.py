"""Write the printed parts as STL files and as one 3MF.

Not with lib3mf, which has no build for Linux on ARM. The tests read the 3MF with it.
"""

import io
from collections.abc import Iterator, Sequence
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from manifold3d import Manifold, Mesh64

from edgar_workshop.body.printed import PART_NAMES, Printed

BED_MM = 180
ALL_PARTS = "edgar.3mf"
FILE_NAMES = (*(f"{name}.stl" for name in PART_NAMES), ALL_PARTS)

_SPACING_MM = 4
_OPC = "http://schemas.openxmlformats.org/package/2006"
_3MF = "http://schemas.microsoft.com/3dmanufacturing"
_MODEL_FILE = "3D/3dmodel.model"
_PACKAGING = {
    "[Content_Types].xml": f'<Types xmlns="{_OPC}/content-types">'
    '<Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="model" '
    'ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_OPC}/relationships"><Relationship Id="model" '
    f'Target="/{_MODEL_FILE}" Type="{_3MF}/2013/01/3dmodel"/></Relationships>',
}


def files(parts: Sequence[Printed]) -> dict[str, bytes]:
    contents = {f"{part.name}.stl": _stl(_mesh(part.lying)) for part in parts}
    return {**contents, ALL_PARTS: _3mf(parts)}


def _stl(mesh: Mesh64) -> bytes:
    corners = mesh.vert_properties[mesh.tri_verts, :3]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(corners), "3<f4, (3, 3)<f4, <u2")
    facets["f0"] = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)
    facets["f1"] = corners
    return bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes()


def _3mf(parts: Sequence[Printed]) -> bytes:
    objects = items = ""
    for number, (name, solid) in enumerate(_on_the_bed(parts), 1):
        mesh = _mesh(solid)
        vertices = map('<vertex x="{:.6f}" y="{:.6f}" z="{:.6f}"/>'.format, *mesh.vert_properties.T)
        triangles = map('<triangle v1="{}" v2="{}" v3="{}"/>'.format, *mesh.tri_verts.T)
        objects += (
            f'<object id="{number}" name="{name}" type="model"><mesh><vertices>{"".join(vertices)}'
            f"</vertices><triangles>{''.join(triangles)}</triangles></mesh></object>"
        )
        items += f'<item objectid="{number}"/>'
    model = (
        f'<model xmlns="{_3MF}/core/2015/02" unit="millimeter">'
        f"<resources>{objects}</resources><build>{items}</build></model>"
    )
    with ZipFile(content := io.BytesIO(), "w") as package:
        for path, xml in {**_PACKAGING, _MODEL_FILE: model}.items():
            package.writestr(
                ZipInfo(path), '<?xml version="1.0" encoding="UTF-8"?>' + xml, ZIP_DEFLATED
            )
    return content.getvalue()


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


def _mesh(solid: Manifold) -> Mesh64:
    # An STL rounds its corners' positions, which would tear slivers open.
    return solid.simplify(0.002).to_mesh64()
