"""Where MicroPython differs from CPython. tests/programs/dialect.py has what both do alike."""

import re

import pytest

from edgar_hardware.errors import DeviceError
from edgar_host import open_dragon
from edgar_sim import Dragon, InputError
from edgar_sim.model.builtins.types import MEMBERS
from tests.support.forks import program
from tests.support.runtime import runtime_path


def printed(folder, code, wait_ms=300):
    dragon = Dragon(firmware=program(folder, code))
    dragon.switch_on()
    dragon.wait(wait_ms)
    return dragon.console


@pytest.mark.parametrize(
    "code",
    ["match 1:\n case 1: pass", "a = [*range(2), 1]", "A = const(len(''))", "def f(a, /): pass"],
)
def test_what_micropython_cannot_compile_is_refused_before_the_run(tmp_path, code):
    (tmp_path / "never_imported.py").write_text(f"\n{code}\n")
    with pytest.raises(InputError, match=r"(?s)never_imported\.py.*cannot compile.*line 2"):
        Dragon(firmware=program(tmp_path, ""))


def test_a_private_constant_cannot_be_imported_nor_used_above_its_line(tmp_path):
    (tmp_path / "pins.py").write_text("_PIN = const(4)")
    with pytest.raises(DeviceError, match=r"ImportError.*_PIN"):
        printed(tmp_path, "from pins import _PIN")
    with pytest.raises(DeviceError, match=r"NameError.*_LATE"):
        printed(tmp_path, "def f(): return _LATE\n_LATE = const(1)\nf()")


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ('re.match("[0-9]{1,2}", "7")', "{1,2}"),
        (r're.compile(r"\bon")', r"\b"),
        (r're.compile(r"[\r]")', r"[\r]"),
        ('re.search("(?P<n>a)", "a")', "(?P"),
        ('re.compile("a", 2)', "flags"),
        ('struct.pack("B", 300)', "cutting"),
        ('struct.pack("BB", 1)', "padding"),
        ("@micropython.viper\ndef f(): pass", "@micropython.viper"),
    ],
)
def test_a_difference_that_is_not_modelled_is_named(tmp_path, code, named):
    with pytest.raises(DeviceError, match=f"lacks .*{re.escape(named)}.*--target chip"):
        printed(tmp_path, f"import re, struct\n{code}")


@pytest.mark.parametrize(
    "loop",
    ["for _ in range(10**9):\n if done(): break", "any(done() for _ in enumerate(range(10**9)))"],
)
def test_time_passes_in_a_loop_that_polls(tmp_path, loop):
    code = f"import time\ndone = lambda: time.ticks_ms() >= 250\n{loop}\nprint(time.ticks_ms())"
    assert printed(tmp_path, code) == "250\n"


@pytest.mark.chip
def test_a_bom_is_no_obstacle_and_the_built_in_types_have_the_chips_members(tmp_path):
    assert printed(tmp_path, "\ufeffprint(1)") == "1\n"
    code = "\ufefffrom array import array\nfrom collections import OrderedDict, deque\n"
    code += "".join(f"print(*dir({kind.__name__}))\n" for kind in MEMBERS)
    with open_dragon("chip", firmware=program(tmp_path, code), runtime=runtime_path()) as dragon:
        dragon.switch_on()
        dragon.wait(300)
        lines = dragon.console.splitlines()
    public = [{name for name in line.split() if name[0] != "_"} for line in lines[: len(MEMBERS)]]
    assert public == [set(members.split()) for members in MEMBERS.values()]
