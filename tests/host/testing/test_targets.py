"""What each target refuses before anything runs."""

import re
from pathlib import Path

import pytest

from edgar_hardware.errors import InputError
from edgar_host import open_dragon
from edgar_host.testing.targets.kinds import TARGETS, choose_target
from edgar_sim.cave.file import load_cave
from edgar_sim.harness.capabilities import Capability, Profile
from edgar_sim.scenario.file import parse_scenario
from edgar_sim.scenario.support import check_scenario

THREE_SECONDS = [{"switch": "on"}, {"wait_ms": 3000}]


@pytest.mark.parametrize(
    ("keys", "blamed", "refused_by"),
    [
        ({"ticks_ms": 5}, "ticks_ms", ["chip", "usb"]),
        ({"steps": [{"battery_v": 2}]}, "step 1: battery_v", ["usb"]),
        ({"settings": {"flame_pin": 4}}, "flame_pin", ["usb"]),
        ({"settings": {"usb_pin": 2}}, "usb_pin", ["chip", "usb"]),
        ({"settings": {"idle_s": 2}}, "idle_s", ["usb"]),
        ({"settings": {"idle_s": 2}, "usb_power": True}, "", []),
        ({"settings": {"idle_s": 4}}, "", []),
        ({"steps": [{"wait_ms": 700_000}]}, "", []),
        ({"steps": [{"set_pin": 14, "level": 1}]}, "set_pin", ["usb"]),
        ({"steps": [{"expect_event": "sleep"}]}, "step 1: sleep", ["usb"]),
        ({"steps": [{"expect_event": "sleep", "count": 0}], "usb_power": True}, "", []),
        ({"steps": [{"expect_pin": 15, "level": 1}]}, "", []),
    ],
)
def test_a_target_refuses_just_what_it_cannot_honour(keys, blamed, refused_by):
    scenario = parse_scenario("s.toml", {"steps": THREE_SECONDS, **keys}, load_cave())
    for target in ("model", "chip", "usb"):
        if target in refused_by:
            with pytest.raises(InputError, match=blamed):
                check_scenario(choose_target(target).profile, scenario)
        else:
            check_scenario(choose_target(target).profile, scenario)


@pytest.fixture
def bare(monkeypatch):
    """A new kind of target that declares nothing. The model stands in for it."""
    row = {Profile("bare:PORT", frozenset(), "pins"): TARGETS[choose_target("model").profile]}
    monkeypatch.setattr("edgar_host.testing.targets.kinds.TARGETS", row | TARGETS)
    return "bare:COM3"


def test_one_row_makes_a_target_that_refuses_all_it_does_not_declare(bare):
    assert choose_target(bare).port == "COM3"
    with open_dragon(bare) as dragon:
        dragon.switch_on()
        dragon.place("D5")
        assert dragon.pin(16) > 0 < len(dragon.times_ms("magnet_found"))
        for refused in (
            lambda: dragon.battery(2),
            lambda: dragon.set_pin(14, 0),
            lambda: dragon.pin(15),
            lambda: dragon.console,
            lambda: dragon.uart(),
            lambda: dragon.times_ms("ready"),
        ):
            with pytest.raises(InputError, match="the target bare:COM3 cannot"):
                refused()
    for keys in ({"usb_power": True}, {"settings": {"volume": 1}}, {"flash_cache": True}):
        with pytest.raises(InputError, match="cannot"), open_dragon(bare, **keys):
            pass
    with pytest.raises(InputError, match="lacks its port"):
        choose_target("bare:")


def test_what_a_port_cannot_do_is_refused_before_it_is_looked_for():
    with pytest.raises(InputError, match="ticks_ms"), open_dragon("no-such-port", ticks_ms=1):
        pass


def test_the_manuals_table_of_capabilities_is_the_codes():
    page = (Path(__file__).parents[3] / "docs/test/targets.md").read_text(encoding="utf-8")
    header, _, *rows = (
        [cell.strip(" `") for cell in line.split("|")[1:-1]]
        for line in re.search(r"^\| It can .*?\n\n", page, re.M | re.S)[0].strip().splitlines()
    )
    shown = {
        name: {row[0].casefold() for row in rows if row[column]}
        for column, name in enumerate(header[1:], 1)
    }
    assert shown == {row.name: {each.value.casefold() for each in row.can} for row in TARGETS}
    assert len(rows) == len(Capability)
