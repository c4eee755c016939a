"""The figure's files can be printed. Each check also meets a spoiled body."""

import io
import platform
import re
import subprocess

import numpy as np
import pytest
import trimesh

from edgar_workshop.body import export
from edgar_workshop.body.balance import balance, even_lump, printed_lump
from edgar_workshop.body.printed import PART_NAMES
from edgar_workshop.body.solids import box, pose, post
from tests.support import solids as check
from tests.support.bodies import USUAL, every_build, exported, figure, lying, stl
from tests.support.tiers import program

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("body")]


@every_build
def test_each_file_is_one_closed_solid_that_lies_on_the_bed(build):
    _, files = exported(*build)
    for name in PART_NAMES:
        mesh = stl(files[f"{name}.stl"])
        assert check.is_closed(mesh), name
        assert mesh.bounds[0, 2] == pytest.approx(0, abs=0.002)
        assert lying(figure(build), name).slice(0.1).area() > 25, name


def test_a_torn_or_split_mesh_is_not_closed():
    gem = stl(exported(*USUAL)[1]["gem.stl"])
    assert not check.is_closed(trimesh.Trimesh(gem.vertices, gem.faces[1:]))
    assert not check.is_closed(gem + gem.copy().apply_translation((50, 0, 0)))


def test_normals_centres_and_poses_match_trimesh():
    content = exported(*USUAL)[1]["left-wing.stl"]
    wing = stl(content)
    stored = trimesh.exchange.stl.load_stl(io.BytesIO(content))["face_normals"]
    wing_normals = wing.triangles_cross / (2 * wing.area_faces[:, None])
    assert stored == pytest.approx(wing_normals, abs=0.01)
    assert even_lump(check.as_solid(wing), 1)[1] == pytest.approx(wing.center_mass)
    turn_deg, at = (10, 20, 30), (1, 2, 3)
    expected = trimesh.transformations.compose_matrix(angles=np.radians(turn_deg), translate=at)
    assert pose(at, turn_deg) == pytest.approx(expected)


@every_build
def test_the_3mf_has_all_parts_side_by_side_on_a_180_mm_bed(build):
    scene = trimesh.load(io.BytesIO(exported(*build)[1][export.ALL_PARTS]), "3mf", process=False)
    assert scene.units.startswith("millimeter")
    assert (scene.bounds[0] > -0.002).all()
    assert (scene.bounds[1] < 180).all()
    on_bed = {name: check.as_solid(mesh) for name, mesh in scene.geometry.items()}
    assert {name: solid.volume() for name, solid in on_bed.items()} == pytest.approx(
        {part.name: part.lying.volume() for part in figure(build).printed}, rel=1e-4
    )
    assert check.collisions({name: solid.hull() for name, solid in on_bed.items()}) == []


@pytest.mark.skipif(platform.machine() == "aarch64", reason="lib3mf has no build for ARM Linux")
@every_build
def test_the_formats_own_library_reads_the_3mf_strictly_without_a_warning(build):
    import lib3mf

    parts, files = exported(*build)
    model = lib3mf.get_wrapper().CreateModel()
    reader = model.QueryReader("3mf")
    reader.SetStrictModeActive(True)
    reader.ReadFromBuffer(files[export.ALL_PARTS])
    assert reader.GetWarningCount() == 0
    meshes, sound = model.GetMeshObjects(), set()
    while meshes.MoveNext():
        if (mesh := meshes.GetCurrentMeshObject()).IsManifoldAndOriented():
            sound.add(mesh.GetName())
    assert sound == {part.name for part in parts}


@every_build
@pytest.mark.parametrize("finds", [check.thin_walls, check.overhangs, check.sharp_points])
def test_it_prints_without_supports_and_has_no_thin_wall_or_sharp_point(build, finds):
    assert {p.name: found for p in figure(build).printed if (found := finds(p.lying))} == {}


@pytest.mark.parametrize(
    ("finds", "change"),
    [
        (check.thin_walls, lambda head: head + box((10, 20), (-0.5, 0.5), (20, 38))),
        (check.thin_walls, lambda head: head - head.translate((0, 0, -1))),
        (check.overhangs, lambda head: head + box((10, 20), (0, 25), (10, 13))),
        (
            check.overhangs,
            lambda head: head - box((-5, 38), (-30, 30), (3, 6)) + post((3, 0), 2, (0, 9)),
        ),
        (check.sharp_points, lambda head: head + post((18, 0), 2, (28, 42), 0)),
    ],
    ids=["fin", "hollow", "shelf", "long bridge", "needle"],
)
def test_a_spoiled_head_is_found_out(finds, change):
    assert finds(change(lying(figure(), "head")))


@pytest.mark.soak_only
def test_with_prusa_slicers_masses_he_is_as_heavy_and_as_stable(tmp_path):
    parts, files = exported(*USUAL)
    lumps, total_s = [], 0
    for part in parts:
        (tmp_path / "part.stl").write_bytes(files[f"{part.name}.stl"])
        settings = {
            "layer-height": 0.2, "first-layer-height": 0.2, "nozzle-diameter": 0.4, "perimeters": 3,
            "top-solid-layers": 4, "bottom-solid-layers": 4, "fill-density": f"{part.infill:.0%}",
            "fill-pattern": "rectilinear", "filament-density": 1.24, "skirts": 0,
            "bed-shape": "0x0,180x0,180x180,0x180", "output": "part.gcode", "datadir": "settings",
        }  # fmt: skip
        options = (f"--{key}={value}" for key, value in settings.items())
        command = [program("prusa-slicer"), "--export-gcode", *options, "part.stl"]
        done = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
        assert "warning" not in (done.stdout + done.stderr).lower(), part.name
        gcode = (tmp_path / "part.gcode").read_text()
        grams = float(re.search(r"filament used \[g\] = (\S+)", gcode)[1])
        time = re.search(r"estimated printing time \(normal mode\) = (.*)", gcode)[1]
        total_s += sum(
            int(n) * 60 ** "smh".index(unit) for n, unit in re.findall(r"(\d+)(.)", time)
        )
        estimated_g, centre = printed_lump(part.lying, part.pose, part.infill)
        assert grams == pytest.approx(estimated_g, rel=0.07, abs=0.3), part.name
        lumps.append((grams, centre))
    bought = [even_lump(part.solid, part.mass_g) for part in figure().bought]
    tip_deg = balance(lumps + bought, figure().solids["base"].slice(0.1)).tip_deg
    print(f"{sum(grams for grams, _ in lumps):.0f} g, {total_s / 3600:.1f} h, {tip_deg:.1f}°")
    assert tip_deg >= 40
