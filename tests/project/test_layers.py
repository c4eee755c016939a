"""What import-linter cannot see: the modules that a command really loads."""

import pytest

from tests.support.cli import edgar
from tests.support.runtime import runtime_path
from tests.support.workbench import noisy, served_model

pytestmark = pytest.mark.slow

LAYERS = {"edgar_hardware", "edgar_sim", "edgar_workshop"}


def loaded_by(*arguments):
    lines = edgar(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.splitlines()
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


@pytest.mark.parametrize("command", ["settings", "doctor"])
def test_talking_to_a_board_loads_no_simulator(command):
    with served_model(noisy(2048)) as port:
        assert loaded_by(command, "--port", port) & LAYERS == {"edgar_hardware"}


def test_the_tour_loads_no_workshop():
    assert loaded_by("run") & LAYERS == {"edgar_hardware", "edgar_sim"}


@pytest.mark.chip
def test_writing_an_image_loads_no_simulator(tmp_path):
    loaded = loaded_by("image", "-o", tmp_path / "edgar.uf2", "--runtime", runtime_path())
    assert loaded & LAYERS == {"edgar_hardware"}
