"""The figure's files can be printed. Each check also meets a spoiled body."""

import io
import platform
import re
import subprocess

import numpy as np
import pytest
import trimesh

from edgar_workshop.body import export, keys, sizes
from edgar_workshop.body.balance import balance, even_lump, printed_lump
from edgar_workshop.body.fit_test import frames
from edgar_workshop.body.printed import PART_NAMES
from edgar_workshop.body.solids import box, pose, post
from tests.support import solids as check
from tests.support.bodies import USUAL, design_of, every_build, exported, figure, lying, stl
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
        (check.thin_walls, lambda head: head + box((13, 23), (-0.5, 0.5), (20, 38))),
        (check.thin_walls, lambda head: head - head.translate((0, 0, -1))),
        (check.overhangs, lambda head: head + box((10, 20), (0, 25), (10, 13))),
        (
            check.overhangs,
            lambda head: head - box((-5, 41), (-30, 30), (3, 6)) + post((6, 0), 2, (0, 9)),
        ),
        (check.sharp_points, lambda head: head + post((21, 0), 2, (28, 42), 0)),
    ],
    ids=["fin", "hollow", "shelf", "long bridge", "needle"],
)
def test_a_spoiled_head_is_found_out(finds, change):
    assert finds(change(lying(figure(), "head")))


def test_the_flame_is_solid_and_lies_flat():
    flame = next(part for part in figure().printed if part.name == "flame")
    assert flame.infill == 1
    assert flame.lying.bounding_box()[5] ** 2 < flame.lying.slice(0.1).area()


@every_build
def test_the_test_print_has_a_frame_for_every_key_with_the_figures_own_play(build):
    design, mesh = design_of(*build), stl(exported(*build)[1][export.FIT_TEST])
    solid, holes = check.as_solid(mesh), frames(design)
    assert mesh.is_volume
    assert mesh.body_count == len(holes) + len(keys.KEYS)
    assert check.thin_walls(solid) == []
    assert all((solid.slice(1) ^ hole).area() < 0.01 for hole in holes.values())

    def across(outline):
        return np.diff(np.reshape(outline.bounds(), (2, 2)), axis=0)[0]

    for name, key in keys.KEYS.items():
        assert across(holes[name]) - across(key) == pytest.approx(2 * design.glue_mm, abs=0.01)
    assert across(holes["Pico"]) - sizes.PICO[1:3] == pytest.approx(2 * design.play_mm)


def prusa_slicer(folder, file, *options):
    settings = {
        "layer-height": 0.2, "first-layer-height": 0.2, "nozzle-diameter": 0.4, "skirts": 0,
        "filament-density": 1.24, "bed-shape": "0x0,180x0,180x180,0x180", "datadir": "settings",
        "output": "out.gcode",
    }  # fmt: skip
    usual = (f"--{key}={value}" for key, value in settings.items())
    command = [program("prusa-slicer"), "--export-gcode", *usual, *options, file]
    done = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    assert "warning" not in (done.stdout + done.stderr).lower(), file
    gcode = (folder / "out.gcode").read_text()
    time = re.search(r"estimated printing time \(normal mode\) = (.*)", gcode)[1]
    seconds = sum(int(n) * 60 ** "smh".index(unit) for n, unit in re.findall(r"(\d+)(.)", time))
    return gcode, seconds


def grams_by_object(gcode):
    """From G-code with labelled objects and relative extrusion."""
    grams = {}
    for name, moves in re.findall(r"; printing object (\S+)(.*?); stop printing", gcode, re.DOTALL):
        mm = sum(map(float, re.findall(r"^G1 X\S+ Y\S+ E(\S+)", moves, re.MULTILINE)))
        grams[name] = grams.get(name, 0) + mm * np.pi * 0.875**2 * 0.00124
    return grams


@pytest.mark.soak_only
def test_prusa_slicer_takes_each_infill_from_the_3mf_and_he_is_then_as_heavy_and_stable(tmp_path):
    parts, files = exported(*USUAL)
    (tmp_path / "all.3mf").write_bytes(files[export.ALL_PARTS])
    options = ("--dont-arrange", "--gcode-label-objects", "--use-relative-e-distances")
    gcode, seconds = prusa_slicer(tmp_path, "all.3mf", *options, "--layer-gcode=G92 E0")
    grams, lumps = grams_by_object(gcode), []
    for part in parts:
        estimated_g, centre = printed_lump(part.lying, part.pose, part.infill, part.perimeters)
        assert grams[part.name] == pytest.approx(estimated_g, rel=0.07, abs=0.3), grams
        lumps.append((grams[part.name], centre))
    for whole in (figure(), figure(extras=True)):
        bought = [even_lump(part.solid, part.mass_g) for part in (*whole.bought, *whole.wires)]
        tip_deg = balance(lumps + bought, whole.solids["base"].slice(0.1)).tip_deg
        print(f"{sum(grams.values()):.0f} g, {seconds / 3600:.1f} h, {tip_deg:.1f}°")
        assert tip_deg >= 40


@pytest.mark.soak_only
def test_the_test_print_takes_under_30_minutes(tmp_path):
    (tmp_path / "fits.stl").write_bytes(exported("steel", 0.4)[1][export.FIT_TEST])
    _, seconds = prusa_slicer(tmp_path, "fits.stl", "--perimeters=3", "--fill-density=10%")
    print(f"{seconds / 60:.0f} min")
    assert seconds < 30 * 60
