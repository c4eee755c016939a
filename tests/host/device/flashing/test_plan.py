"""What an update decides, for boards in every state."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgar_hardware.compiler import imported_names
from edgar_hardware.errors import DeviceError
from edgar_hardware.firmware import digest, load_firmware
from edgar_hardware.firmware_folder import RECEIPT_FILE
from edgar_host.device.flashing.plan import (
    FOLDER,
    SETTINGS_FILE,
    STAMP_FILE,
    Plan,
    Survey,
    check_runtime,
    folders_of,
    make_plan,
)
from edgar_host.device.image.bundle import firmware_bundle
from tests.support.forks import program
from tests.support.tiers import count

APP = "lib/edgar_firmware/app.mpy"
FLAME = "lib/edgar_firmware/play/flame.mpy"
BYTECODE = b"M\x06\x00\x1f"
BUNDLE = {
    STAMP_FILE: BYTECODE + b"stamp",
    APP: BYTECODE + b"app",
    FLAME: BYTECODE + b"flame",
    "main.py": b"run()",
}
FORK = BUNDLE | {"tunes.py": BYTECODE, "lib/eyes.py": BYTECODE, "lib/tail/wag.mpy": BYTECODE}
PICO = {"machine": "Raspberry Pi Pico with RP2040", "version": (1, 25), "mpy": 0x1306}


def survey(files, named_like_modules=(), free_bytes=1_000_000):
    entries = dict.fromkeys(folders_of(files), FOLDER) | {p: digest(files[p]) for p in files}
    return Survey(
        entries, named_like_modules, json.loads(files.get(RECEIPT_FILE, "{}")), free_bytes
    )


def updated(files, bundle):
    """Carry the plan out, refusing what littlefs would refuse."""
    plan, folders, files = make_plan(survey(files), bundle), folders_of(files), dict(files)
    for path in plan.remove:
        del files[path]
    for old, new in plan.set_aside.items():
        assert new not in {*files, *folders}

        def moved(path, old=old, new=new):
            return new + path.removeprefix(old) if f"{path}/".startswith(f"{old}/") else path

        files, folders = {moved(p): files[p] for p in files}, set(map(moved, folders))
    assert {*files, *folders}.isdisjoint(plan.folders)
    assert folders_of(plan.write) <= {*folders, *plan.folders}
    assert folders.isdisjoint(plan.write)
    return files | plan.write


def file_imported_as(module, files):
    """By the rules of MicroPython's py/builtinimport.c."""
    search_path = ["", "lib/"]
    for name in module.split("."):
        endings = [("", folders_of(files)), (".py", files), (".mpy", files)]
        found = next(
            f + name + e for f in search_path for e, there in endings if f + name + e in there
        )
        search_path = [f"{found}/"]
    return found


def test_a_blank_board_gets_everything_and_the_stamp_last():
    plan = make_plan(survey({}), BUNDLE)
    assert plan.folders == ["lib", "lib/edgar_firmware", "lib/edgar_firmware/play"]
    assert (plan.write, list(plan.write)[-1]) == (BUNDLE, STAMP_FILE)


def test_a_board_that_is_up_to_date_is_left_alone():
    assert make_plan(survey(BUNDLE | {"settings/current": b""}), BUNDLE) == Plan([], {}, [], {}, [])


def test_the_stamp_is_absent_while_anything_else_changes():
    plan = make_plan(survey(BUNDLE | {APP: b"old", "lib/edgar_firmware/gone.mpy": b""}), BUNDLE)
    assert plan.remove == [STAMP_FILE, "lib/edgar_firmware/gone.mpy"]
    assert list(plan.write) == [APP, STAMP_FILE]
    assert plan.compact == [APP]


def test_what_is_in_the_way_gets_a_name_that_is_free():
    files = {"main.py": b"mine", "main.py.bak": b"older", "edgar_firmware/app.py": b"edited"}
    plan = make_plan(survey(files | {"settings": b"mine"}), BUNDLE)
    assert plan.set_aside == {
        "main.py": "main.py.bak2",
        "edgar_firmware": "edgar_firmware.bak",
        "settings": "settings.bak",
    }
    assert plan.remove == []
    assert make_plan(survey({"main.py": b""}), BUNDLE).set_aside == {}


def test_only_what_can_be_imported_shadows_a_module():
    shadows = ["time.py", "lib/os.mpy", "select"]
    harmless = ["json", "time.py.bak", "os.old.py", "array.bak"]
    files = dict.fromkeys([*shadows[:2], "select/x", *harmless[:3], "array.bak/x"], b"mine")
    assert set(make_plan(survey(files, shadows + harmless), BUNDLE).set_aside) == set(shadows)


MODULES = {
    "edgar_firmware.app": APP,
    "edgar_firmware.__init__": STAMP_FILE,
    "edgar_firmware.play.flame": FLAME,
    "tunes": "tunes.py",
    "eyes": "lib/eyes.py",
    "tail.wag": "lib/tail/wag.mpy",
}
NEAR_MISSES = sorted(
    {
        place.removesuffix(".mpy").removesuffix(".py") + ending
        for path in [*FORK, *folders_of(FORK), "main", "settings"]
        for place in (path, path.removeprefix("lib/"))
        for ending in ("", ".py", ".mpy", ".py.bak", ".bak", "/mine.py", ".mpy/mine.txt")
    }
)


@settings(max_examples=count(60, 20_000))
@given(st.sets(st.sampled_from(NEAR_MISSES), max_size=25))
def test_whatever_was_there_the_firmware_is_imported_and_nothing_is_lost(paths):
    files = {path: path.encode() for path in paths - folders_of(paths)}
    after = updated(files, FORK)
    assert FORK.items() <= after.items()
    assert {module: file_imported_as(module, after) for module in MODULES} == MODULES
    lost = {path for path, content in files.items() if content not in after.values()}
    assert all(path.startswith("lib/edgar_firmware/") and path.endswith(".mpy") for path in lost)


def test_a_forks_own_files_are_replaced_and_removed_unless_they_were_edited(tmp_path):
    def fork(version):
        folder = program(tmp_path / version, f"import tunes  # {version}")
        (folder / "tunes.py").write_text(f"VERSION = {version!r}")
        return firmware_bundle(load_firmware(folder))

    first, second, ours = fork("first"), fork("second"), firmware_bundle()
    assert updated(first, second) == second
    assert updated(second, ours) == ours
    assert updated(first | {"main.py": b"edited"}, second) == second | {"main.py.bak": b"edited"}


def test_every_form_of_import_is_seen():
    source = b"import a, b.x as y\nfrom c.x import z\ndef f():\n  if 1: import d; import e\n# main"
    assert imported_names([source]) & {*"abcde", "main"} == set("abcde")


@pytest.mark.parametrize(
    ("facts", "complaint"),
    [
        ({"version": (1, 24)}, r"1\.24, and Edgar needs 1\.25.*Nothing was changed.*BOOTSEL"),
        ({"version": (2, 0), "mpy": 0x1307}, r"cannot load the firmware's \.mpy.*BOOTSEL"),
        ({"machine": "Raspberry Pi Pico2 with RP2350"}, "RP2350.*needs an RP2040"),
        ({"machine": "Raspberry Pi Pico W with RP2040"}, "for the Pico W.*Nothing was changed"),
        ({"machine": "Raspberry Pi Pico W with RP2040", "version": (1, 20)}, "for the Pico W"),
    ],
)
def test_an_unfit_runtime_is_refused(facts, complaint):
    with pytest.raises(DeviceError, match=complaint):
        check_runtime(BUNDLE, **PICO | facts)


def test_a_full_board_is_refused_and_what_is_set_aside_frees_nothing():
    with pytest.raises(DeviceError, match=r"too full.*Delete 36 KB"):
        make_plan(survey({}, free_bytes=8192), BUNDLE)
    make_plan(survey(BUNDLE | {APP: b"old"}, free_bytes=4096), BUNDLE)
    with pytest.raises(DeviceError, match="Delete 4 KB"):
        make_plan(survey(BUNDLE | {"main.py": b"mine"}, free_bytes=4096), BUNDLE)


def test_only_machine_code_needs_the_same_sub_version():
    check_runtime(BUNDLE, **PICO | {"mpy": 0x1206, "machine": "Waveshare RP2040-Zero with RP2040"})
    native = BUNDLE | {APP: b"M\x06\x13\x1f"}
    check_runtime(native, **PICO)
    with pytest.raises(DeviceError, match="cannot load"):
        check_runtime(native, **PICO | {"mpy": 0x1206})


@pytest.mark.parametrize("files", [{}, {"settings": b"mine"}, {SETTINGS_FILE: b"old"}])
def test_chosen_settings_are_written_before_any_code(files):
    plan = make_plan(survey(files), BUNDLE, settings=b"new")
    assert next(iter(plan.write.items())) == (SETTINGS_FILE, b"new")
    assert ("settings" in plan.folders) == (SETTINGS_FILE not in files)
    assert list(plan.set_aside) == [path for path in files if path == "settings"]
