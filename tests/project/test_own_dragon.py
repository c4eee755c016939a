"""docs/change/own-dragon.md, followed from ten lines to a game at the table."""

import re
from contextvars import copy_context
from pathlib import Path

import pytest

from edgar_hardware.firmware import load_firmware
from edgar_sim.cave.file import load_cave
from edgar_workshop.table.figure import FIRMWARE, STEP_MS, Figure, Spot
from edgar_workshop.table.room import Room
from tests.support.checks import failed_checks
from tests.support.cli import edgar
from tests.support.examples import apply_diff, own_dragon
from tests.support.forks import OWN_DRAGONS, program
from tests.support.table import Guest

PAGE = (Path(__file__).parents[2] / "docs/change/own-dragon.md").read_text(encoding="utf-8")


@pytest.mark.slow
def test_each_step_mends_the_first_failed_check_and_the_last_passes(tmp_path):
    ten_lines = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    folder = program(tmp_path / "dragon", ten_lines)
    steps = re.findall(r"## `([\w-]+)` fails\n.*?```diff\n(.*?)```", PAGE, re.DOTALL)
    assert (len(ten_lines.splitlines()), len(steps)) == (10, 6)
    for check, diff in steps:
        assert next(failed_checks(folder)).name == check
        apply_diff(diff, folder)
    last_line = edgar("check", "--firmware", folder).stdout.splitlines()[-1]
    assert last_line.startswith("Passed: 15 checks")


def test_at_the_table_it_burns_and_beeps(tmp_path):
    cave, context = load_cave(), copy_context()
    context.run(FIRMWARE.set, load_firmware(own_dragon(tmp_path)))
    figure = context.run(Figure, cave, cave.arrangements()[0], seed=0)
    figure.switch(True)
    for _ in range(2000 // STEP_MS):
        figure.step(figure.at, 0)
    assert figure.ready
    assert figure.take_frame()["sound"] == ""
    for _ in range(200 // STEP_MS):
        figure.step(Spot(*cave.fields["D5"].at_mm), 500)
    frame = figure.take_frame()
    assert frame["flame"] == 1
    assert frame["sound"]


def test_bots_play_a_round_at_the_table_with_a_dragon_of_asyncio_tasks():
    def play():
        FIRMWARE.set(load_firmware(OWN_DRAGONS / "tasks"))
        guest = Guest(room := Room(load_cave(), seed=1))
        guest.start("memory", "memory", None, None)
        guest.wait_for("won")
        return room.round.game.turns, room.cave.burning(room.arrangement)

    turns, burning = copy_context().run(play)
    assert {turn.fire for turn in turns} == {True, False}
    assert all(turn.fire == (turn.path[-1] in burning) for turn in turns)
