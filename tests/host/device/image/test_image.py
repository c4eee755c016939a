"""The combined UF2, and `edgar image`."""

import random

import pytest

from edgar_hardware import boot_rom, flash_files, uf2
from edgar_hardware.choices import Choices
from edgar_hardware.firmware import build_hash, firmware_sources
from edgar_host.device.image.bundle import firmware_bundle
from edgar_host.device.image.checks import check_runtime
from edgar_host.device.image.combined import build_image
from edgar_sim.rp2040.pico import Pico
from tests.support.cli import edgar
from tests.support.repl import Repl, pico_with
from tests.support.runtime import runtime_bytes, runtime_path


def test_every_source_is_compiled_but_main_and_no_boot_py_is_shipped():
    bundle = firmware_bundle()
    assert [path for path in bundle if not path.endswith(".mpy")] == ["main.py"]
    assert {path.replace(".mpy", ".py") for path in bundle} == set(firmware_sources())
    assert not [path for path in bundle if path.startswith("boot.")]
    assert build_hash().encode() in bundle["lib/edgar_firmware/__init__.mpy"]


def test_the_image_has_one_numbering_and_one_total():
    blocks = uf2.read_blocks(build_image(runtime_bytes()))
    assert [block.number for block in blocks] == list(range(len(blocks)))
    assert {block.total for block in blocks} == {len(blocks)}


def test_over_dirty_flash_every_byte_is_right():
    image = build_image(runtime_bytes(), {"/extra.txt": b"mine"})
    flash = bytearray(random.Random(0).randbytes(uf2.FLASH_BYTES))
    assert boot_rom.write_uf2(flash, image)
    for block in uf2.read_blocks(image):
        offset = block.address - uf2.FLASH_ADDRESS
        assert flash[offset : offset + 256] == block.payload
    assert flash.startswith(check_runtime(runtime_bytes()).program)
    files = flash_files.read_files(flash[flash_files.FLASH_OFFSET :])
    assert files == firmware_bundle() | {"extra.txt": b"mine"}


@pytest.mark.chip
@pytest.mark.slow
def test_the_image_boots_and_rescues_a_locked_up_board(tmp_path):
    pico = pico_with({"boot.py": b"import time\nwhile True: time.sleep(1)"})
    pico.run(1000)
    assert not pico.console.connected
    edgar("image", "-o", tmp_path / "edgar.uf2", "--runtime", runtime_path())
    pico.copy_uf2((tmp_path / "edgar.uf2").read_bytes())
    pico.console.write(b"/7 id\n")
    assert f"build={build_hash()}".encode() in Repl(pico).until(b"\r\n")
    assert pico.files() == firmware_bundle() | Choices("wide").files()


def test_the_command_gives_the_same_bytes_in_another_process(tmp_path):
    result = edgar("image", "-o", tmp_path / "a.uf2", env={"EDGAR_RUNTIME": str(runtime_path())})
    assert build_hash() in result.stdout
    assert (tmp_path / "a.uf2").read_bytes() == build_image(
        runtime_bytes(), Choices("wide").files()
    )
    assert not Pico((tmp_path / "a.uf2").read_bytes()).in_bootloader


@pytest.mark.parametrize(
    ("output", "runtime", "complaint"),
    [
        ("old.uf2", "page.uf2", "web page"),
        ("old.uf2", "absent.uf2", "No such file"),
        ("old.uf2", ".", "folder"),
        ("good.uf2", "good.uf2", "already uses that file"),
        ("nowhere/new.uf2", "good.uf2", "cannot write"),
    ],
)
def test_bad_input_exits_2_and_harms_no_file(tmp_path, output, runtime, complaint):
    files = {"old.uf2": b"old", "page.uf2": b"<html>", "good.uf2": runtime_bytes()}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    result = edgar("image", "-o", output, "--runtime", runtime, exits=2, cwd=tmp_path)
    assert complaint in result.stderr
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == files
