from contextlib import ExitStack

import pytest

from edgar_host import open_dragon
from tests.support.forks import program
from tests.support.runtime import runtime_path


@pytest.fixture(params=["model", pytest.param("chip", marks=[pytest.mark.chip, pytest.mark.slow])])
def target(request):
    return request.param


@pytest.fixture
def run(target, tmp_path):
    """Switches on a dragon whose firmware is `code`, and waits until that has ended."""

    def started(code, files=(), until_the_end=True, **keys):
        folder = program(tmp_path / "fork", code)
        with (folder / "main.py").open("a") as main:
            main.write('\nprint("the end")\n')
        for name, content in dict(files).items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        keys |= {"runtime": runtime_path()} if target == "chip" else {}
        dragon = stack.enter_context(open_dragon(target, firmware=folder, **keys))
        dragon.switch_on()
        while until_the_end and not dragon.console.endswith("the end\n"):
            assert dragon.now_ms < 2000, dragon.console
            dragon.wait(20)
        return dragon

    with ExitStack() as stack:
        yield started
