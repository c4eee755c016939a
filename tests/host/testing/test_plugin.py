"""The pytest plugin, from a project of its own."""

import subprocess
import sys
import textwrap
from xml.etree import ElementTree

import pytest

from tests.support.forks import CRASHES_ON_LEAVING, PRINTS_FOUND, fork, on_leaving
from tests.support.live import live_model

pytestmark = pytest.mark.slow

ON_A_MAGNET = """
    import pytest
    pytestmark = pytest.mark.edgar(magnets=["D5"], gap_mm=30)

    @pytest.fixture
    def on_d5(dragon):
        dragon.place("D5")
        dragon.switch_on()
        dragon.wait(250)
        return dragon
"""


def run_pytest(folder, tests, *options):
    (folder / "test_mine.py").write_text(textwrap.dedent(tests))
    command = [sys.executable, "-m", "pytest", "-v", "-rs", "--strict-markers", *map(str, options)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300).stdout


def test_it_loads_nothing_heavy_into_other_projects_runs(tmp_path):
    tests = """
        import sys
        def test_light():
            assert "edgar_host.testing.plugin" in sys.modules
            assert not {"edgar_sim", "numpy", "pydantic", "serial"} & sys.modules.keys()
    """
    assert " 1 passed in " in run_pytest(tmp_path, tests)


def test_on_each_target_a_test_passes_fails_or_is_skipped_and_failures_leave_evidence(tmp_path):
    tests = f"""{ON_A_MAGNET}
    @pytest.mark.edgar(gap_mm=6)
    def test_fire(on_d5):
        assert on_d5.fire

    def test_too_far(on_d5):
        assert on_d5.fire

    def test_battery(dragon):
        dragon.battery(2)

    @pytest.mark.edgar(gap_mm=6)
    def test_crash_that_nobody_looks_at(on_d5):
        on_d5.slide("E6", speed_mm_s=1000)

    @pytest.mark.edgar(gapmm=6)
    def test_typo(dragon):
        pass
    """
    folder = fork(tmp_path / "fork", PRINTS_FOUND, CRASHES_ON_LEAVING)
    with live_model(folder) as port:
        options = [f"--edgar-target={target}" for target in ("model", port)]
        said = run_pytest(tmp_path, tests, *options, "--edgar-firmware=fork", "--edgar-artifacts=a")
    for target, battery in (("model", "PASSED"), (port, "SKIPPED")):
        outcomes = {"fire": "PASSED", "too_far": "FAILED", "battery": battery, "typo": "ERROR"}
        for name, outcome in (outcomes | {"crash_that_nobody_looks_at": "FAILED"}).items():
            assert f"test_{name}[{target}] {outcome}" in said
    assert "cannot set the battery's voltage" in said
    assert "did you mean 'gap_mm'" in said
    assert "edgar_sim/" not in said  # tracebacks end in the user's own code
    assert said.count("ms      | found") == 2
    assert said.count("800 ms      ready") == 4
    left = [sorted(file.name for file in each.iterdir()) for each in (tmp_path / "a").iterdir()]
    assert left == [["plot.png", "transcript.txt", "waveforms.vcd"]] * 4
    assert sum("> /" in file.read_text() for file in tmp_path.glob("a/*/transcript.txt")) == 2


def test_hypothesis_gets_fresh_dragons_and_a_failure_shows_the_smallest(tmp_path):
    tests = """
    import pytest
    from hypothesis import given, settings, strategies as st

    @pytest.mark.edgar(magnets=["E6"])
    @settings(deadline=None, database=None, derandomize=True)
    @given(ms=st.integers(0, 5000))
    def test_fresh(new_dragon, edgar_target, ms):
        with new_dragon() as dragon:
            assert (edgar_target, dragon.burns("e6"), dragon.burns("D5")) == ("model", True, False)
            dragon.switch_on()
            dragon.wait(ms)
            assert dragon.now_ms < 777

    @given(st.none())
    def test_shared(dragon, _):
        pass
    """
    said = run_pytest(tmp_path, tests, "--junitxml=r.xml", "--edgar-artifacts=a")
    assert "with new_dragon() as dragon" in said.partition("ERRORS")[2].partition("FAILURES")[0]
    assert "step 2: wait 777 ms" in ElementTree.parse(tmp_path / "r.xml").findtext(".//failure")
    (transcript,) = tmp_path.glob("a/*/transcript.txt")
    assert "wait 777 ms" in transcript.read_text()


def test_a_fault_fails_and_a_notice_only_under_strict(tmp_path):
    tests = """
    from edgar_host import open_dragon

    def play(dragon):
        dragon.switch_on()
        dragon.wait(300)
        dragon.slide("D5", "E6")

    def test_fixture(dragon):
        play(dragon)

    def test_factory(new_dragon):
        with new_dragon() as dragon:
            play(dragon)

    def test_stock_by_mistake(edgar_target):
        with open_dragon(edgar_target) as dragon:
            play(dragon)
    """
    fork(tmp_path / "fork", on_leaving("machine.reset()"))
    said = run_pytest(tmp_path, tests, "--edgar-firmware=fork", "--junitxml=r.xml")
    assert " 2 failed, 1 passed, 1 warning in " in said
    assert "from the fixture new_dragon" in said
    assert len(ElementTree.parse(tmp_path / "r.xml").findall(".//*[@name='edgar-restart']")) == 2
    said = run_pytest(tmp_path, tests, "--edgar-firmware=fork", "--edgar-strict", "-Wignore")
    assert " 3 failed in " in said
    assert said.count("ms      warning, restart: ") == 2


def test_workers_take_turns_at_a_port_under_any_of_its_names(tmp_path):
    tests = f"""{ON_A_MAGNET}
    @pytest.mark.parametrize("again", range(3))
    @pytest.mark.edgar(gap_mm=6)
    def test_fire(on_d5, again):
        assert on_d5.fire
    """
    with live_model() as port:
        (tmp_path / "link").symlink_to(port)
        options = [f"--edgar-target={target}" for target in (port, tmp_path / "link")]
        assert " 6 passed in " in run_pytest(tmp_path, tests, "-n2", *options)
