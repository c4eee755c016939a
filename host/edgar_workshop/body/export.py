"""Write the printed parts as STL files and as one 3MF.

Not with lib3mf, which has no build for Linux on ARM. The tests read the 3MF with it.
"""

import io
from collections.abc import Iterator, Sequence
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from manifold3d import Manifold, Mesh64

from edgar_workshop.body.design import Design
from edgar_workshop.body.fit_test import fit_test
from edgar_workshop.body.printed import PART_NAMES, Printed

BED_MM = 180
ALL_PARTS = "edgar.3mf"
FIT_TEST = "fit-test.stl"
FILE_NAMES = (*(f"{name}.stl" for name in PART_NAMES), ALL_PARTS, FIT_TEST)

_SPACING_MM = 3
_OPC = "http://schemas.openxmlformats.org/package/2006"
_3MF = "http://schemas.microsoft.com/3dmanufacturing"
_MODEL_FILE = "3D/3dmodel.model"
_SETTINGS_FILE = "Metadata/Slic3r_PE_model.config"  # PrusaSlicer's settings for each object
# By default it would fill narrow places, such as the tail, solid.
_PRINT_SETTINGS = {"solid_infill_below_area": 0, "top_solid_layers": 4, "bottom_solid_layers": 4}
_PACKAGING = {
    "[Content_Types].xml": f'<Types xmlns="{_OPC}/content-types">'
    '<Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="config" ContentType="application/xml"/>'
    '<Default Extension="model" '
    'ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_OPC}/relationships"><Relationship Id="model" '
    f'Target="/{_MODEL_FILE}" Type="{_3MF}/2013/01/3dmodel"/></Relationships>',
}


def files(design: Design, parts: Sequence[Printed]) -> dict[str, bytes]:
    contents = {f"{part.name}.stl": stl(part.lying) for part in parts}
    return {**contents, ALL_PARTS: _3mf(parts), FIT_TEST: stl(fit_test(design))}


def stl(solid: Manifold) -> bytes:
    mesh = _mesh(solid)
    corners = mesh.vert_properties[mesh.tri_verts, :3]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facets = np.zeros(len(corners), "3<f4, (3, 3)<f4, <u2")
    facets["f0"] = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)
    facets["f1"] = corners
    return bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes()


def _3mf(parts: Sequence[Printed]) -> bytes:
    objects = items = settings = ""
    for number, (part, solid) in enumerate(_on_the_bed(parts), 1):
        mesh = _mesh(solid)
        vertices = map('<vertex x="{:.6f}" y="{:.6f}" z="{:.6f}"/>'.format, *mesh.vert_properties.T)
        triangles = map('<triangle v1="{}" v2="{}" v3="{}"/>'.format, *mesh.tri_verts.T)
        objects += (
            f'<object id="{number}" name="{part.name}" type="model">'
            f"<mesh><vertices>{''.join(vertices)}</vertices>"
            f"<triangles>{''.join(triangles)}</triangles></mesh></object>"
        )
        items += f'<item objectid="{number}"/>'
        settings += _settings(number, part, len(mesh.tri_verts))
    model = (
        f'<model xmlns="{_3MF}/core/2015/02" unit="millimeter">'
        f"<resources>{objects}</resources><build>{items}</build></model>"
    )
    with ZipFile(content := io.BytesIO(), "w") as package:
        ours = {_MODEL_FILE: model, _SETTINGS_FILE: f"<config>{settings}</config>"}
        for path, xml in (_PACKAGING | ours).items():
            package.writestr(
                ZipInfo(path), '<?xml version="1.0" encoding="UTF-8"?>' + xml, ZIP_DEFLATED
            )
    return content.getvalue()


def _settings(number: int, part: Printed, triangles: int) -> str:
    infill = {"fill_density": f"{part.infill:.0%}", "fill_pattern": "rectilinear"}
    values = {"name": part.name, "perimeters": part.perimeters, **_PRINT_SETTINGS, **infill}
    entries = (f'<metadata type="object" key="{key}" value="{values[key]}"/>' for key in values)
    volume = f'<volume firstid="0" lastid="{triangles - 1}"/>'
    return f'<object id="{number}">{"".join(entries)}{volume}</object>'


def _on_the_bed(parts: Sequence[Printed]) -> Iterator[tuple[Printed, Manifold]]:
    """Lay the parts out on the print bed, the widest first, each in the first row with room."""
    free_x: dict[float, float] = {}  # in each row, by its y
    next_y = float(_SPACING_MM)
    for part in sorted(parts, key=lambda part: -_extent(part.lying)[1]):
        length, width = _extent(part.lying)
        y = next((y for y, x in free_x.items() if x + length + _SPACING_MM <= BED_MM), next_y)
        x, (left, near) = free_x.get(y, _SPACING_MM), part.lying.bounding_box()[:2]
        yield part, part.lying.translate((x - left, y - near, 0))
        free_x[y], next_y = x + length + _SPACING_MM, max(next_y, y + width + _SPACING_MM)


def _extent(solid: Manifold) -> tuple[float, float]:
    left, near, _, right, far, _ = solid.bounding_box()
    return right - left, far - near


def _mesh(solid: Manifold) -> Mesh64:
    # An STL rounds its corners' positions, which would tear slivers open.
    return solid.simplify(0.002).to_mesh64()
