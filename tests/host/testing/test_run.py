"""`edgar run` and `edgar replay`, with their exports."""

import os
import signal
import subprocess
import urllib.request
import wave

import numpy as np
import pytest
from matplotlib.image import imread
from vcd.reader import TokenKind, tokenize

from edgar_sim import replay
from tests.support.agreement import PASSING
from tests.support.cli import EDGAR, edgar, edgar_json

pytestmark = pytest.mark.slow

EXPORTS = {"--plot": "run.png", "--wav": "run.wav", "--vcd": "run.vcd", "--record": "run.csv"}


def export_tour(folder, *options):
    arguments = [part for option, name in EXPORTS.items() for part in (option, folder / name)]
    return edgar_json("run", *arguments, *options)[0]


def times_ms(report, event):
    return [each["t_ms"] for each in report["events"] if each["event"] == event]


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tour")
    return export_tour(folder), folder


def scenario(folder, text, name="scenario.toml"):
    (folder / name).write_text(text)
    return folder / name


def test_the_tour_draws_the_cave_and_tells_its_story():
    story = edgar("run").stdout
    for passage in ("*D5*", " E6 ", "slide D5", "flame_on, sound_on", "\nPassed: "):
        assert passage in story


def test_a_failed_expectation_exits_1_and_the_next_scenario_still_runs(tmp_path):
    wrong = scenario(tmp_path, 'steps = [{ switch = "on" }, { expect = "fire" }]')
    failed, passed = edgar_json("run", wrong, PASSING, exits=1)
    assert (failed["scenario"], failed["ok"], passed["ok"]) == ("scenario.toml", False, True)
    message = "expected fire, but the flame was dark from the beginning"
    assert failed["failures"] == [{"step": 2, "message": message}]
    assert f"scenario.toml: step 2: {message}" in edgar("run", wrong, exits=1).stdout


def test_the_same_seed_gives_the_same_bytes_and_another_gives_other_noise(tour, tmp_path):
    report, folder = tour
    assert export_tour(tmp_path) == report
    for name in EXPORTS.values():
        assert (tmp_path / name).read_bytes() == (folder / name).read_bytes(), name
    edgar("run", "--seed", 1, "--record", tmp_path / "run.csv")
    assert (tmp_path / "run.csv").read_bytes() != (folder / "run.csv").read_bytes()


def test_the_wav_sounds_when_the_piezo_does_and_at_its_pitch(tour):
    report, folder = tour
    with wave.open(str(folder / "run.wav")) as file:
        per_ms = file.getframerate() / 1000
        frames = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    assert len(frames) == round(report["duration_ms"] * per_ms)
    sounding = np.zeros(len(frames), bool)
    for on_ms, off_ms in zip(
        *(times_ms(report, e) for e in ("sound_on", "sound_off")), strict=True
    ):
        sounding[round(on_ms * per_ms) : round(off_ms * per_ms)] = True
    assert not frames[~sounding].any()
    assert frames[sounding].std() > 5000
    first_note = frames[sounding][: int(24 * per_ms)]
    assert np.abs(np.fft.rfft(first_note, 44_100)).argmax() == pytest.approx(3400, abs=10)


def test_the_vcd_holds_the_flame_at_the_times_of_its_events(tour):
    report, folder = tour
    names, now_us, rises_ms = {}, 0, []
    with (folder / "run.vcd").open("rb") as file:
        for token in tokenize(file):
            if token.kind is TokenKind.VAR:
                names[token.data.id_code] = token.data.reference
            elif token.kind is TokenKind.CHANGE_TIME:
                now_us = token.data
            elif token.kind is TokenKind.CHANGE_SCALAR and names[token.data.id_code] == "flame":
                rises_ms += [now_us / 1000] * (token.data.value == "1")
    assert rises_ms == times_ms(report, "flame_on") != []
    assert {"adc", "sound", "magnet"} <= set(names.values())


def test_the_plot_shows_the_flame_in_its_lower_half(tour):
    pixels = imread(tour[1] / "run.png")[..., :3]
    is_flame = np.abs(pixels - np.array([0xE8, 0x59, 0x0C]) / 255).max(axis=-1) < 0.02
    assert is_flame[len(pixels) // 2 :].mean() > 0.01


def test_a_recorded_trace_replays_to_the_same_events_with_its_settings(tmp_path):
    steps = '{ switch = "on" }, { wait_ms = 601 }, { slide = ["D5", "C5"] }, { wait_ms = 1500 }'
    keys = "gap_mm = 16\nsettings = { on_counts = 150, off_counts = 100 }"
    trace = tmp_path / "trace.csv"
    (run,) = edgar_json("run", scenario(tmp_path, f"{keys}\nsteps = [{steps}]"), "--record", trace)
    (replayed,) = edgar_json("replay", trace)
    assert len(times_ms(run, "magnet_found")) == 2
    assert [(e["t_ms"], e["event"]) for e in replayed["events"]] == [
        (e["t_ms"], e["event"]) for e in run["events"] if e["t_ms"] > 500
    ]
    bare = "".join(line.rsplit(",", 1)[0] + "\n" for line in trace.read_text().splitlines())
    assert edgar_json("replay", scenario(tmp_path, bare, "bare.csv"))[0]["events"] == []


def test_in_a_trace_a_value_holds_until_the_next(tmp_path):
    trace = scenario(tmp_path, "t_ms,adc\n5000,3300\n5100,2048\n6000,2048\n", "trace.csv")
    (report,) = edgar_json("replay", trace)
    assert (times_ms(report, "magnet_found"), times_ms(report, "magnet_lost")) == ([5002], [5102])
    assert "Passed: 1 magnet found, 1.0 s simulated" in edgar("replay", trace).stdout
    assert replay(trace) == [(each["t_ms"], each["event"]) for each in report["events"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run missing.toml", "missing.toml: cannot read it"),
        ("replay .", "this is a folder"),
        ("run a.toml a.toml --wav x.wav", "--wav takes one scenario"),
        ("run --wav nowhere/x.wav", "nowhere/x.wav: cannot write it"),
        ("run --vcd x.vcd --wav .", "this is a folder"),
        ("run --plot x.doc", "ends in .png"),
        ("run a.toml --record a.toml", "already uses that file"),
        ("run a.toml --wav x.wav --record x.csv", "took no sample"),
        ("run booted.toml --record x.csv", "took no sample"),
        ("run long.toml --vcd x.vcd", "limit for exports"),
        ("run --target modle", "did you mean 'model'"),
        ("run a.toml --target chip", "a.toml: ticks_ms"),
        ("run long.toml --target loop://", "long.toml: step 1: battery_v"),
    ],
)
def test_bad_usage_exits_2_with_its_cause_and_writes_nothing(tmp_path, arguments, message):
    scenario(tmp_path, "ticks_ms = 5\nsteps = [{ wait_ms = 1 }]", "a.toml")
    scenario(tmp_path, "steps = [{ battery_v = 2 }, { wait_ms = 86400000 }]", "long.toml")
    scenario(tmp_path, 'steps = [{ switch = "on" }, { wait_ms = 201 }]', "booted.toml")
    result = edgar(*arguments.split(), "--json", exits=2, cwd=tmp_path)
    assert message in result.stderr
    assert result.stdout == ""
    assert {path.name for path in tmp_path.iterdir()} == {"a.toml", "booted.toml", "long.toml"}


def test_a_reader_that_leaves_is_no_failed_check_and_costs_no_export(tour, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*EDGAR, "run", "--wav", tmp_path / "run.wav"]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")
    assert (tmp_path / "run.wav").read_bytes() == (tour[1] / "run.wav").read_bytes()


def test_a_stdout_that_cannot_be_written_exits_2():
    with open(os.devnull) as read_only:
        result = subprocess.run([*EDGAR, "cave"], stdout=read_only, stderr=subprocess.PIPE)
    assert result.returncode == 2
    assert result.stderr.startswith(b"edgar: stdout: cannot write it")


def test_a_full_disk_names_the_export_that_did_not_fit_and_leaves_none(tmp_path):
    limited = ["sh", "-c", 'ulimit -f 200 && exec "$@"', "sh", *EDGAR]
    command = [*limited, "run", "--wav", "big.wav", "--record", "small.csv"]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert "big.wav: cannot write it" in result.stderr


def test_an_odd_name_a_linked_plot_and_an_ascii_terminal(tmp_path):
    steps = 'steps = [{ slide = ["D5", "E6"] }]'
    file = scenario(tmp_path, steps, "龙\x1b[31m.toml")
    (tmp_path / "plot.svg").symlink_to("plot.dat")
    result = edgar("run", file, "--plot", tmp_path / "plot.svg", env={"PYTHONIOENCODING": "ascii"})
    assert result.stdout.startswith("??[31m.toml on model")
    assert "slide D5 > E6" in result.stdout
    assert "Warning" not in result.stderr
    assert "龙?[31m.toml on model" in (tmp_path / "plot.dat").read_text()


def test_being_terminated_in_the_middle_of_a_request_ends_a_server_cleanly():
    command = [*EDGAR, "play", "--no-browser"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            with direct.open(process.stdout.readline().decode().strip(), timeout=60):
                process.terminate()
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 0
    assert b"Traceback" not in errors


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_ctrl_c_stops_a_run_inside_the_firmware_without_a_traceback(tmp_path, stop):
    short = scenario(tmp_path, 'steps = [{ switch = "on" }, { wait_ms = 1 }]', "short.toml")
    day = scenario(tmp_path, 'usb_power = true\nsteps = [{ switch = "on" }, { wait_ms = 8.6e7 }]')
    command = [*EDGAR, "run", "--json", short, day]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"short.toml" in process.stdout.readline()
        process.send_signal(stop)
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, output, errors.strip()) == (130, b"", b"")
