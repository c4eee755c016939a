"""`edgar margin`, as a user runs it."""

import json
import sys

import pytest
from typer.testing import CliRunner

from edgar_hardware.errors import InputError
from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_host.cli.app import build_app
from edgar_host.testing.exports.margin_plot import draw_margins
from edgar_sim.trials.margin import advice, grid
from tests.support.cli import edgar, edgar_json

pytestmark = pytest.mark.slow


@pytest.fixture
def margin(monkeypatch):
    """In this process, and with short searches for leeway and advice."""
    monkeypatch.setattr(advice, "HARSH_PASSES", 40)
    monkeypatch.setattr(advice, "_CONFIRMING_PASSES", 20)

    def run(*arguments):
        words = ["margin", "--passes", "40", *map(str, arguments)]
        return CliRunner().invoke(build_app(), words, catch_exceptions=False)

    return run


def test_the_default_build_passes():
    (report,) = edgar_json("margin", "--passes", 50)
    assert 10 <= report.pop("max_offset_mm") < 12
    assert 1 <= report.pop("max_tilt_deg") <= 4
    assert report == {
        "ok": True, "passes": 50, "missed": 0, "extra": 0, "wrong_landings": 0,
        "reasons": [], "advice": [],
    }  # fmt: skip


def test_a_thick_board_fails_with_reason_and_remedy_and_the_same_bytes_again(margin):
    result = margin("--gap-mm", 20)
    assert result.exit_code == 1
    for words in ("This build fails", "very centre", "Too weak: through 21 mm", "Make the gap"):
        assert words in result.stdout
    assert margin("--gap-mm", 20).stdout == result.stdout


def test_small_neodymium_discs_fail(margin):
    result = margin("--diameter-mm", 10, "--height-mm", 2, "--remanence-mt", 1300, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"]) == (1, False)
    assert report["missed"] > 0
    assert report["max_offset_mm"] < 8
    assert report["reasons"][0].startswith("Too narrow")


def test_stored_settings_reach_the_firmware(margin, tmp_path):
    file = tmp_path / "dragon.json"
    stored = {**DEFAULT_SETTINGS, "on_counts": 1800, "off_counts": 1500, "battery_pin": None}
    file.write_text(json.dumps(stored) + "\r\n", encoding="utf-16")  # as PowerShell redirects
    report = json.loads(margin("--settings", file, "--json").stdout)
    assert report["missed"] > 0
    assert "edgar settings on_counts=" in report["advice"][-1]


def test_a_variant_sets_the_defaults_and_options_override_them(margin):
    assert "wide: 25×3 mm discs of 380 mT, gap 5 mm, on at 10.2" in margin().stdout
    options = ["--variant", "steel", "--diameter-mm", 20, "--height-mm", 1, "--tilt-deg", 1]
    said = margin(*options).stdout
    for words in ("20×1 mm steel discs, gap 3 mm", "8 mm off centre, leaning up to 1°", "works"):
        assert words in said


def test_too_much_tilt_is_blamed_and_what_he_bears_is_told(margin):
    report = json.loads(margin("--variant", "reference", "--tilt-deg", 15, "--json").stdout)
    assert not report["ok"]
    assert 1 <= report["max_tilt_deg"] < 15
    assert "leaning 15°" in report["reasons"][0]


@pytest.mark.parametrize(
    "stored",
    [
        {"variant": "ss49e", "zero_counts": 1850, "on_counts": 68, "off_counts": 41},
        {"variant": "steel", "zero_counts": 3130, "on_counts": 61, "off_counts": 30},
        {"variant": "steel", "zero_counts": 890, "on_counts": 65, "off_counts": 33},
    ],
)
def test_the_settings_of_a_calibrated_dragon_name_his_variant(margin, tmp_path, stored):
    file = tmp_path / "dragon.json"
    file.write_text(json.dumps(stored))
    result = margin("--settings", file)
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.startswith(stored["variant"])
    with pytest.raises(InputError, match="whose sensor is not wide's"):
        margin("--settings", file, "--variant", "wide")


@pytest.mark.parametrize(
    ("stored", "reason"),
    [({"learn": 1}, "Untaught"), ({"zero_counts": 2600}, "Wrong zero: zero_counts is 14.8 mT")],
)
def test_a_dragon_who_would_not_play_fails(margin, tmp_path, stored, reason):
    file = tmp_path / "dragon.json"
    file.write_text(json.dumps(stored))
    result = margin("--settings", file, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"]) == (1, False)
    assert report["reasons"][0].startswith(reason)
    assert report["advice"][0] == "Run: edgar calibrate"


def test_steel_on_a_pico_w_is_not_advised_a_setting_that_a_w_ignores(margin):
    result = margin("--variant", "steel", "--board", "pico-w")
    assert result.exit_code == 1
    assert "Use a plain Pico" in result.stdout
    assert "low_ripple" not in result.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"on_counts": 3', "not valid JSON.*line 1"),
        ("[1]", "not one JSON object"),
        ('{"on_count": 300}', "did you mean 'on_counts'"),
        ('{"on_counts": NaN}', "on_counts: nan is not allowed"),
        ('{"on_counts": 100}', "off_counts.*not below"),
        ('{"volume": 1, "volume": 2}', "given twice"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        ("", "empty"),
    ],
)
def test_a_bad_settings_file_is_named(margin, tmp_path, text, message):
    file = tmp_path / "dragon.json"
    file.write_text(text)
    with pytest.raises(InputError, match=f"dragon.json: .*{message}"):
        margin("--settings", file)


@pytest.mark.parametrize(
    "option",
    [
        "--gap-mm=0",
        "--height-mm=inf",
        "--remanence-mt=-1",
        "--offset-mm=21",
        "--tilt-deg=-1",
        "--diameter-mm=60",
    ],
)
def test_an_impossible_build_is_refused(margin, option):
    with pytest.raises(InputError, match=option.split("=")[0]):
        margin(option)


def test_bad_input_exits_2():
    assert "--gap-mm: nan" in edgar("margin", "--gap-mm", "nan", exits=2).stderr
    assert "--passes" in edgar("margin", "--passes", 0, exits=2).stderr


@pytest.mark.parametrize(
    ("name", "message"), [("map.docx", "name ends in .png"), ("nowhere/map.png", "cannot write")]
)
def test_a_plot_that_cannot_be_written_is_refused_and_leaves_nothing(
    margin, monkeypatch, tmp_path, name, message
):
    monkeypatch.setitem(
        sys.modules, "edgar_host.testing.exports.margin_plot", None
    )  # too slow to wait for
    with pytest.raises(InputError, match=message):
        margin("--plot", tmp_path / name)
    assert list(tmp_path.iterdir()) == []


def test_the_plot_maps_gap_against_offset(margin, monkeypatch, tmp_path):
    figures = []

    def keep(*arguments):
        figures.append(draw_margins(*arguments))
        return figures[-1]

    monkeypatch.setattr("edgar_host.testing.exports.margin_plot.draw_margins", keep)
    monkeypatch.setattr(grid, "in_parallel", map)
    monkeypatch.setattr(grid, "_GAPS", 4)  # 2, 4, 6 and 8 mm
    margin("--variant", "reference", "--plot", tmp_path / "map.PNG")
    assert (tmp_path / "map.PNG").read_bytes().startswith(b"\x89PNG")
    shares = figures[0].axes[0].collections[0].get_array()
    assert shares.shape == (4, 14)
    assert not shares[1:3, :9].any()
    assert shares[0, 0] > 0, "so near, the reversed field fires"
    assert shares[:, 13].min() > 0.5
