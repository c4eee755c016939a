"""`edgar games`, as a user runs it."""

import json
from itertools import pairwise

import pytest
from typer.testing import CliRunner

from edgar_host.cli.app import build_app
from edgar_sim.cave.file import BUILT_IN_CAVE, load_cave
from edgar_sim.cave.layout import Arrangement
from edgar_workshop.game.series import setups
from edgar_workshop.game.whole_game import play_game
from tests.support.cli import edgar, edgar_json
from tests.support.examples import example
from tests.support.forks import fork, on_flame, pretend_installed, wrapped, write_main
from tests.support.mutants import broken_sources

CAVE = load_cave()


def games_in_process(*arguments):
    return CliRunner().invoke(build_app(), ["games", *arguments])


@pytest.mark.slow
def test_json_follows_the_contract_and_does_not_depend_on_the_cores():
    bots = ["memory", "forgetful", "memory"]
    games = edgar_json(
        "games", "--bots", ",".join(bots), "--count", 16, "--side", " DARK", "--seed", 5
    )
    on_one_core = map(play_game, setups(CAVE, "dark", bots, 16, seed=5))
    assert games == json.loads(json.dumps([result.as_json() for result in on_one_core]))
    for game in games:
        assert list(game) == [
            "side", "left", "turned", "rotation", "players", "bots", "winner", "disagreements",
            "warnings", "turns",
        ]  # fmt: skip
        assert (game["side"], game["players"], game["disagreements"]) == ("dark", 3, 0)
        burning = CAVE.burning(Arrangement(game["left"], tuple(game["turned"]), game["rotation"]))
        turns = game["turns"]
        assert turns[0]["path"][0] == "start"
        assert all(a["path"][-1] == b["path"][0] for a, b in pairwise(turns))
        for number, turn in enumerate(turns):
            assert list(turn) == ["player", "hand", "roll", "path", "fire", "laid"]
            assert turn["player"] == number % 3
            assert len(turn["path"]) == (2 if turn["roll"] == "dragon" else turn["roll"] + 1)
            assert turn["fire"] is (turn["path"][-1] in burning)
            gem = CAVE.fields[turn["path"][-1]].gem
            assert turn["laid"] == (gem if turn["fire"] and gem in turn["hand"] else None)
        assert turns[-1]["player"] == game["winner"]
        assert sum(bool(turn["laid"]) for turn in turns[game["winner"] :: 3]) == 6


def test_the_summary_tells_lengths_and_wins_by_seat_and_bot():
    arguments = ["--bots", "memory,Random,memory", "--count", "4"]
    games = [
        json.loads(line) for line in games_in_process(*arguments, "--json").stdout.splitlines()
    ]
    lengths = [len(game["turns"]) for game in games]
    wins = [sum(game["winner"] == seat for game in games) for seat in range(3)]
    text = " ".join(games_in_process(*arguments).stdout.split())
    assert f"4 games on the light side, {sum(lengths)} moves" in text
    assert f"from {min(lengths)} to {max(lengths)}" in text
    assert f"0 memory {wins[0]} {wins[0] / 4:.1%} 1 random {wins[1]} " in text
    assert f"Wins by bot memory {wins[0] + wins[2]} " in text


def test_one_kind_takes_every_seat():
    result = games_in_process("--players", "4", "--bots", "forgetful", "--count", "1", "--json")
    assert json.loads(result.stdout)["bots"] == ["forgetful"] * 4


def test_every_disagreement_is_reported_and_fails_the_run(monkeypatch):
    broken = broken_sources("never lets go")
    pretend_installed(monkeypatch, broken)
    result = games_in_process("--count", "1", "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["disagreements"] == result.stderr.count("the plates say") > 0


def test_a_game_at_the_cap_fails_the_run(monkeypatch):
    monkeypatch.setattr("edgar_workshop.game.whole_game.TURN_CAP", 5)
    result = games_in_process("--count", "1", "--json")
    game = json.loads(result.stdout)
    assert (result.exit_code, game["winner"], len(game["turns"])) == (1, None, 5)
    assert "no winner after the cap of 5 turns" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--bots memroy", "did you mean 'memory'"),
        ("--bots memory,random --players 3", "2 bots for 3 players"),
        ("--bots random,random,random,random,random", "2 to 4 seats"),
        ("--players 5", "--players"),
        ("--count 0", "--count"),
        ("--side grey", "unknown side"),
    ],
)
def test_bad_options_are_refused(arguments, message):
    result = edgar("games", "--json", *arguments.split(), exits=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_an_unplayable_cave_is_refused(tmp_path):
    cave = tmp_path / "cave.toml"
    cave.write_text(BUILT_IN_CAVE.read_text().replace("[0, -24]", "[0, -20]"))
    assert "not playable" in edgar("games", "--cave", cave, exits=2).stderr


def test_a_fork_plays_with_its_pixels_as_the_flame(tmp_path):
    folder = example("pixels", tmp_path / "fork")
    moved = "settings = list(settings)\nsettings[schema.FLAME_PIN] = 2\nreturn stock(settings)"
    write_main(folder, wrapped("app.make_drivers", "settings", moved))
    games = ("--count", "1", "--firmware", str(folder))
    assert games_in_process(*games, "--flame-pixels", "2").exit_code == 0


def test_a_forks_missed_deadline_is_told_and_fails(tmp_path):
    folder = fork(tmp_path / "fork", on_flame("time.sleep_ms(0 if self.duty() else 30)"))
    done = games_in_process("--count", "1", "--firmware", str(folder))
    assert (done.exit_code, "warning, deadline: " in done.output) == (1, True)
