"""A fork's code and data go onto the chip, and its stray files do not."""

import os

import pytest

from edgar_hardware.choices import Choices
from edgar_hardware.compiler import compile_module
from edgar_hardware.errors import FirmwareCrash, InputError
from edgar_hardware.firmware import build_hash, load_firmware
from edgar_hardware.flash_files import make_image
from edgar_host.device.image.bundle import firmware_bundle
from edgar_sim import Dragon
from tests.support.cli import edgar
from tests.support.forks import fork, program
from tests.support.runtime import runtime_path


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_the_firmware_finds_its_files_as_if_they_were_copied_by_hand(run):
    files = {
        "roar.json": b"[1, 2]",
        "sounds/a b.raw": b"\r\n\x00\xff",
        "tail/__init__.py": b"WAGS = 3",
        "next.py": b"print(WAGS)",
        "tools/for_a_pc.py": b"match 1:\n    case 1: pass",
        "todo.txt": b"",
    }
    code = """
        import json, os
        from tail import WAGS
        print(json.load(open("roar.json")), open("/sounds/a b.raw", "rb").read())
        exec(open("next.py").read())
        print(*sorted(os.listdir()))
    """
    assert run(code, files).console.splitlines()[:3] == [
        "[1, 2] b'\\r\\n\\x00\\xff'",
        "3",
        "edgar-files.json main.py next.py roar.json sounds tail tools",
    ]


def test_a_crash_for_a_file_that_was_left_out_says_how_to_include_it(run):
    with pytest.raises(FirmwareCrash, match=r"Not on the chip: tune1\.txt; .* into data/"):
        run('import os; os.stat("tune%d.txt" % 1)', {"tune1.txt": b""})


def test_an_mpy_library_runs_on_the_chip_and_the_model_points_there(run, target):
    library = {"lib/low.mpy": compile_module("lib/low.py", b"HZ = 220")}
    if target == "chip":
        assert run("import low; print(low.HZ)", library).console.startswith("220\n")
    else:
        with pytest.raises(FirmwareCrash, match=r"lib/low\.mpy.*--target chip"):
            run("import low", library)


def test_data_counts_in_the_build_and_stray_files_do_not(tmp_path):
    strays = "deploy.pem todo.txt replay.json eye.toml test_eye.py tests/a.py docs/a.py .git/a"
    strays += " env/pyvenv.cfg env/a.py main.mpy"
    folder = put(fork(tmp_path / "fork"), dict.fromkeys(strays.split(), b"x"))
    (folder / "lib" / "up").symlink_to(folder)
    (folder / "outside").symlink_to(put(tmp_path / "private", {"keys.py": b""}))
    firmware = load_firmware(folder)
    assert firmware_bundle(firmware) == firmware_bundle()
    assert (firmware.build, list(firmware.clashes)) == (build_hash(), ["main.mpy"])
    builds = {load_firmware(put(folder, {"data/eye.png": each})).build for each in (b"a", b"b")}
    assert len(builds - {build_hash()}) == 2


def test_an_image_lists_its_data_and_a_comment_brings_none_along(tmp_path):
    code = 'open("eye.png")  # never "deploy.pem"'
    files = dict.fromkeys(["eye.png", "data/a.raw", "deploy.pem"], b"x")
    folder = put(program(tmp_path / "fork", code), files)
    result = edgar(
        "image", "--firmware", folder, "-o", tmp_path / "edgar.uf2", "--runtime", runtime_path()
    )
    assert "these go onto the chip: data/a.raw, eye.png\n" in result.stdout


def test_the_model_tells_of_a_left_out_file_even_if_the_error_is_caught(tmp_path):
    code = 'import os\ntry: os.listdir("tunes")\nexcept OSError: pass'
    dragon = Dragon(firmware=put(program(tmp_path, code), {"tunes/a.txt": b"", "b.txt": b""}))
    dragon.switch_on()
    dragon.wait(500)
    [warning] = dragon.warnings
    assert (warning.kind, warning.message[:24]) == ("file-left-out", "tunes is not on the chip")


@pytest.mark.parametrize(
    ("make", "name", "cause"),
    [(os.mkfifo, b"p.py", "a pipe"), (os.mknod, b"\xff.py", "rename it")],
)
def test_what_the_chip_cannot_store_is_refused(tmp_path, make, name, cause):
    (program(tmp_path, "") / "lib").mkdir(exist_ok=True)
    make(bytes(tmp_path / "lib") + b"/" + name)
    with pytest.raises(InputError, match=cause):
        load_firmware(tmp_path)


def test_what_fits_makes_an_image_and_more_is_refused_before_anything_is_written(tmp_path):
    folder = put(program(tmp_path / "fork", ""), {"data/long.raw": bytes(1_380_000)})
    make_image(firmware_bundle(load_firmware(folder)) | {"settings/current": b"x"})
    put(folder, {"data/more.raw": bytes(50_000)})
    result = edgar("image", "--firmware", folder, "-o", tmp_path / "edgar.uf2", exits=2)
    assert "long.raw (1347 KB), data/more.raw" in result.stderr
    assert not (tmp_path / "edgar.uf2").exists()


def test_an_own_roar_that_does_not_fit_beside_the_data_is_refused(tmp_path):
    folder = put(fork(tmp_path / "fork"), {"data/long.raw": bytes(900_000)})
    roar = Choices(
        own_clips={"clips/own-piezo": bytes(240_000), "clips/own-speaker": b"x" * 240_000}
    )
    with pytest.raises(InputError, match=r"room for .* clips/own-piezo \(234 KB\)"):
        make_image(load_firmware(folder).on_model | roar.files())


def test_an_mpy_for_another_micropython_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"old\.mpy: it was not compiled for this"):
        load_firmware(put(program(tmp_path, ""), {"old.mpy": b"M\x05\x02\x1f"}))
