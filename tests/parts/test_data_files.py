"""A fork's data files and .mpy libraries go onto the chip, and what does not is named."""

import pytest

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


def test_the_firmware_reads_its_files_byte_for_byte(run):
    files = {"roar.json": b"[1, 2]", "sounds/a b.raw": b"\r\n\x00\xff"}
    code = """
        import json
        print(json.load(open("roar.json")), open("/sounds/a b.raw", "rb").read())
    """
    assert run(code, files).console.startswith("[1, 2] b'\\r\\n\\x00\\xff'\n")


def test_an_mpy_library_runs_on_the_chip_and_the_model_points_there(run, target, tmp_path):
    source = put(program(tmp_path / "source", ""), {"lib/tunes/low.py": b"HZ = 220"})
    library = {"lib/low.mpy": firmware_bundle(load_firmware(source))["lib/tunes/low.mpy"]}
    if target == "chip":
        assert run("import low; print(low.HZ)", library).console.startswith("220\n")
    else:
        with pytest.raises(FirmwareCrash, match=r"lib/low\.mpy.*--target chip"):
            run("import low", library)


def test_data_counts_in_the_build_and_what_is_left_out_does_not(tmp_path):
    quiet = ["tests/a.raw", "docs/a.raw", "README.txt", ".git/a", "env/pyvenv.cfg", "eye.toml"]
    named = ["edgar.uf2", "plot.PNG", "tools/convert.py", "settings/current", "main.mpy"]
    folder = put(fork(tmp_path / "fork"), dict.fromkeys(quiet + named, b"x"))
    (folder / "lib" / "up").symlink_to(folder)
    firmware = load_firmware(folder)
    assert (firmware.build, set(firmware.left_out)) == (build_hash(), set(named))
    builds = {load_firmware(put(folder, {"data/eye.png": each})).build for each in (b"a", b"b")}
    assert len(builds - {build_hash()}) == 2


def test_a_run_and_an_image_name_what_is_left_out(tmp_path):
    folder = put(program(tmp_path / "fork", ""), {"eye.png": b"x"})
    [warning] = Dragon(firmware=folder).warnings
    assert warning.kind == "file-left-out"
    assert warning.message.startswith("eye.png does not go onto the chip: if the firmware reads it")
    result = edgar(
        "image", "--firmware", folder, "-o", tmp_path / "edgar.uf2", "--runtime", runtime_path()
    )
    assert warning.message in result.stderr


def test_what_fits_makes_an_image_and_more_is_refused_before_anything_is_written(tmp_path):
    folder = put(program(tmp_path / "fork", ""), {"long.raw": bytes(1_390_000)})
    make_image(firmware_bundle(load_firmware(folder)) | {"settings/current": b"x"})
    put(folder, {"more.raw": bytes(50_000)})
    result = edgar("image", "--firmware", folder, "-o", tmp_path / "edgar.uf2", exits=2)
    assert "long.raw (1357 KB), more.raw" in result.stderr
    assert not (tmp_path / "edgar.uf2").exists()


def test_an_mpy_for_another_micropython_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"old\.mpy: it was not compiled for this"):
        load_firmware(put(program(tmp_path, ""), {"old.mpy": b"M\x05\x02\x1f"}))
