"""`edgar replay` on the logs of other tools."""

import subprocess
import sys

import pytest

from edgar_sim import InputError, replay
from edgar_sim.trace.file import load_trace
from edgar_sim.trace.scale import doubts
from tests.support.cli import edgar_json
from tests.support.tiers import count

TIMES_MS = range(0, 600, 10)
COUNTS = [3103 if 200 <= t_ms < 300 else 2048 for t_ms in TIMES_MS]  # 2.5 V and 1.65 V


@pytest.fixture
def log(tmp_path):
    def save(row, head="", tail=""):
        rows = "".join(row(*sample) + "\n" for sample in zip(TIMES_MS, COUNTS, strict=True))
        (tmp_path / "log.txt").write_text(head + rows + tail)
        return tmp_path / "log.txt"

    return save


def volts(counts):
    return counts * 3.3 / 4096


LOGS = {
    "a shell, ended by Ctrl-C": (
        "{},{}".format,
        ">>> \x1b[0mimport logger\nt_ms,adc\n",
        'Traceback (most recent call last):\n  File "a.py", line 4, in b\nKeyboardInterrupt:\n>>> ',
        {},
    ),
    "a serial monitor with clock stamps": (
        lambda t_ms, counts: f"09:30:00.{t_ms:03} -> {counts}",
        "Ready\n",
        "",
        {"rate_hz": 100},
    ),
    "a scope with a preamble and units": (
        lambda t_ms, counts: f"{t_ms / 1000:.3e},0.0,{volts(counts):.4f},",
        "Record Length,60\nTime,CH 1,CH 2\n(s),(V),(V)\n\n",
        "",
        {"time": "Time:s", "signal": "ch 2:V"},
    ),
    "a preamble, and columns by number": (
        lambda t_ms, counts: f"{t_ms};{volts(counts):.3f}".replace(".", ","),
        "Points;60\nRange;5\n",
        "",
        {"rate_hz": 100, "signal": "2:v"},
    ),
    "printed tuples": (
        lambda t_ms, counts: str((counts * 16 + 7, t_ms * 1000)),
        "",
        "",
        {"time": "2:us", "signal": "1:u16"},
    ),
    "labels": ("t:{}, adc={}".format, "", "", {"time": "1", "signal": "2"}),
    "spaces": (
        lambda t_ms, counts: f"{t_ms:6} {volts(counts) * 1000:8.1f}",
        "",
        "",
        {"time": "1", "signal": "2:mV"},
    ),
}


@pytest.mark.parametrize(("row", "head", "tail", "options"), LOGS.values(), ids=LOGS)
def test_any_log_gives_the_same_samples(log, row, head, tail, options):
    trace = load_trace(log(row, head, tail), **options)
    assert trace.times_ms.tolist() == pytest.approx(list(TIMES_MS))
    assert trace.counts.tolist() == COUNTS
    assert list(doubts(trace)) == []


def test_time_may_begin_below_zero(log):
    path = log(lambda t_ms, counts: f"{t_ms - 400},{counts}")
    events = replay(path, time="1", signal="2")
    found_ms = [t_ms for t_ms, event in events if event == "magnet_found"]
    assert found_ms == [pytest.approx(-195, abs=5)]


@pytest.mark.parametrize(
    "options", [{}, {"time": "1", "signal": "3"}, {"time": "3", "signal": "3"}, {"time": "0:min"}]
)
def test_a_log_that_cannot_be_read_shows_a_row_and_the_options(log, options):
    with pytest.raises(InputError, match=r"1: '09:30', 2: '->', 3: '2048'.*--time.*--rate.*--sig"):
        load_trace(log(lambda _, counts: f"09:30 -> {counts}"), **options)


@pytest.mark.parametrize(
    ("row", "option", "value"),
    [
        (lambda t_ms, counts: f"{t_ms},{volts(counts) * 1000:.0f}", "signal", "adc:mV"),
        (lambda t_ms, counts: f"{t_ms},{counts // 4}", "signal", "adc:u10"),
        (lambda t_ms, counts: f"{t_ms / 1000},{counts}", "time", "t_ms:s"),
    ],
)
def test_another_unit_is_noticed_and_the_advice_works(log, row, option, value):
    path = log(row, "t_ms,adc\n")
    (doubt,) = doubts(load_trace(path))
    assert f"--{option} {value}" in doubt
    assert [event for _, event in replay(path, **{option: value})].count("magnet_found") == 1


def test_a_stated_unit_and_a_recording_are_believed(log):
    fast = log(lambda t_ms, counts: f"{t_ms / 100},{counts}", "t_ms,adc\n")
    assert list(doubts(load_trace(fast, time="t_ms:ms"))) == []
    on_a_magnet = log(lambda t_ms, _: f"{t_ms},1650,volume=60", "t_ms,adc,edgar_settings\n")
    assert list(doubts(load_trace(on_a_magnet))) == []


@pytest.mark.parametrize(("low", "high", "words"), [(0, 1, "logic levels"), (9, 80, "never comes")])
def test_a_signal_that_is_not_the_sensors_is_noticed(log, low, high, words):
    path = log(lambda t_ms, counts: f"{t_ms},{high if counts > 2048 else low}", "t_ms,adc\n")
    (doubt,) = doubts(load_trace(path))
    assert words in doubt


@pytest.mark.slow
def test_the_command_fails_on_millivolts_until_it_is_told(log):
    path = log(lambda t_ms, counts: f"{t_ms},{volts(counts) * 1000:.0f}", "t_ms,adc\n")
    (report,) = edgar_json("replay", path, exits=1)
    assert [each["kind"] for each in report["warnings"]] == ["scale"]
    assert edgar_json("replay", path, "--signal", "adc:mV", "--rate-hz", 100)[0]["ok"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_replay_of_two_hours_stays_under_200_mb(tmp_path):
    """CI replays a tenth, which may take a tenth of what is left beside the program itself."""
    share = count(0.1, 1)
    script = "import edgar_sim, sys; edgar_sim.replay(sys.argv[1])"
    script += "; print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"

    def peak_mb(length_ms):
        with (tmp_path / "log.csv").open("w") as file:
            file.write("t_ms,adc,edgar_settings\n0,2048,usb_power\n")
            file.writelines(f"{t_ms},{2040 + t_ms % 17},\n" for t_ms in range(2, length_ms, 2))
        return int(subprocess.check_output([sys.executable, "-c", script, file.name])) / 1000

    base_mb = peak_mb(1000)
    assert peak_mb(int(7_200_000 * share)) - base_mb < (200 - base_mb) * share
