"""A round outlives the server."""

import json
import random
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from edgar_sim.cave.file import load_cave
from edgar_workshop.table.address import listen
from edgar_workshop.table.room import Room
from edgar_workshop.table.store import Store, saved_round_path
from tests.support.cli import EDGAR, edgar
from tests.support.table import Guest, next_of, talk
from tests.support.tiers import count

CAVE = load_cave()
SAMPLE = Path(__file__).with_name("round-format-1.json").read_bytes()  # never write it anew


class Session(Guest):
    """A start of `edgar play`, with one page."""

    def __init__(self, path, content=None, cave=CAVE, seed=None):
        if content is not None:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)
        room, self.warnings = Room(cave, seed), []
        self.store = Store(path, room, self.warnings.append)
        super().__init__(room)


def test_tests_keep_away_from_the_users_round(tmp_path_factory):
    assert saved_round_path().is_relative_to(tmp_path_factory.getbasetemp())


def test_a_round_of_format_1_goes_on_where_it_was(saved_round):
    session = Session(saved_round, SAMPLE)
    game = session.room.round.game
    assert session.latest["state"]["preferences"] == {
        "side": "dark",
        "seats": ["person", None, "forgetful", "person"],
        "language": "de",
        "muted": True,
    }
    assert (len(game.turns), game.at, game.roll) == (6, "A2", "dragon")
    assert game.hands == [["yellow", "red"], ["red", "white"], ["blue", "white"]]
    assert game.laid == [["green"], ["purple"], ["purple", "green"]]
    assert session.path_taken() == ("A2", "B6")
    assert session.warnings == []


@pytest.mark.parametrize("seed", range(count(1, 10)))
def test_a_restart_at_any_moment_keeps_the_cards_the_roll_and_what_the_bots_know(saved_round, seed):
    def state(live):
        game, bots = live.game, live._bots.values()
        known = [(bot.burns, bot.suspects) for bot in bots]
        return game.turns, game.hands, game.pile, game.roll, game._rng.getstate(), known

    session, rng = Session(saved_round, seed=seed), random.Random(seed)
    session.start("forgetful", "person", "memory")
    while len((live := session.room.round).game.turns) < count(4, 12):
        if live.game.player == 1 and live.phase == "roll":
            session.roll()
        elif session.choice and not session.choice["way"]:
            session.push(session.moves[-1])
        session.room.advance(40)
        if rng.random() < 0.1:
            session.store.save()
            live.figure.switch(False)
            session = Session(saved_round)
            assert state(session.room.round) == state(live)


def test_a_seed_repeats_its_first_round_but_deals_another_after_a_restart(saved_round, tmp_path):
    rounds = []
    for path in (tmp_path / "elsewhere.json", saved_round, saved_round, saved_round):
        session = Session(path, seed=5)
        session.start("person", "person")
        session.store.save()
        rounds.append(session.room.round.saved())
    assert rounds[0] == rounds[1]
    assert len({saved.seed for saved in rounds}) == 3
    assert CAVE.burning(rounds[1].arrangement) != CAVE.burning(rounds[2].arrangement)


def test_a_round_keeps_its_seed_through_a_start_without_one(saved_round):
    Session(saved_round, SAMPLE).store.save()
    session = Session(saved_round, seed=7)
    assert (session.round["turn"], session.warnings) == (6, [])


@pytest.mark.parametrize("content", [None, SAMPLE], ids=["no round before", "both go on with one"])
def test_a_table_that_is_not_played_leaves_the_round_of_another(saved_round, content):
    idle, played = Session(saved_round, content), Session(saved_round)
    played.start("person", "person")
    played.roll()
    played.store.save()
    for muted in (True, False):
        idle.say("prefer", muted=muted)
        idle.store.save()
    session = Session(saved_round)
    assert session.room.round.saved() == played.room.round.saved()
    assert (session.room.preferences.muted, idle.warnings) == (False, [])


def test_of_two_tables_in_play_neither_loses_its_round(saved_round):
    tables = [Session(saved_round, seed=seed) for seed in (1, 2)]
    for act in (lambda table: table.start("person", "person"), Session.roll):
        for table in tables:
            act(table)
            table.store.save()
    (warning,) = tables[1].warnings
    aside = Path(warning.partition("set aside as ")[2])
    for path, table in zip((aside, saved_round), tables, strict=True):
        assert Session(path).room.round.saved() == table.room.round.saved()


def test_a_won_round_leaves_only_its_seats(saved_round):
    session = Session(saved_round, SAMPLE)
    session.room.round.game.winner = 0
    session.store.save()
    session = Session(saved_round, cave=replace(CAVE, plates=dict(reversed(CAVE.plates.items()))))
    assert (session.round, session.room.preferences.side, session.warnings) == (None, "dark", [])


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "is damaged"),
        (bytes(len(SAMPLE)), {}, "is damaged"),
        (SAMPLE[:-40], {}, "is damaged"),
        (b"[" * 100_000, {}, "is damaged"),
        (b"[1]", {}, "is damaged"),
        (SAMPLE.replace(b'"fire": false', b'"fire": true', 1), {}, "is damaged"),
        (SAMPLE.replace(b'"format": 1', b'"format": 2'), {}, "is from a later edgar"),
        (SAMPLE, {"seed": 8}, "was not played with this --seed"),
        (SAMPLE, {"cave": replace(CAVE, plates={"sun": (), "moon": ()})}, "is of another cave"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_round_that_cannot_go_on_is_set_aside_with_a_notice(saved_round, content, options, cause):
    for number in (1, 2):
        session = Session(saved_round, content, **options)
        session.store.save()
        aside = saved_round.with_name(f"round-set-aside-{number}.json")
        assert session.warnings == [f"the saved round {cause}, so it is set aside as {aside}"]
        assert (session.round, session.latest["state"]["round_set_aside"]) == (None, True)
        assert aside.read_bytes() == content
        assert session.room.preferences.muted == (content == SAMPLE)


def test_a_changed_byte_gives_the_same_round_or_a_notice(saved_round):
    rng, whole = random.Random(0), Session(saved_round, SAMPLE).room.round.saved()
    for place in rng.sample(range(len(SAMPLE)), count(40, len(SAMPLE))):
        byte = rng.choice([b"", b"0", b"7", b" ", b"x", b'"', b"\xff"])
        session = Session(saved_round, SAMPLE[:place] + byte + SAMPLE[place + 1 :])
        assert session.room.round.saved() == whole if session.round else session.warnings


def test_an_editors_spelling_and_a_new_name_for_the_cave_do_no_harm(saved_round):
    content = json.dumps(json.loads(SAMPLE), indent=2, sort_keys=True).replace("\n", "\r\n")
    session = Session(saved_round, content.encode("utf-8-sig"), replace(CAVE, name="Mine"))
    assert (session.round["phase"], session.warnings) == ("move", [])


def test_a_failed_write_is_reported_once_and_leaves_the_last_file(saved_round, monkeypatch):
    def fill_the_disk(path, text):
        path.write_bytes(text[:50].encode())
        raise OSError(28, "No space left on device")

    session = Session(saved_round, SAMPLE)
    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    for muted in (False, True):
        session.say("prefer", muted=muted)
        session.store.save()
    assert ["No space left" in warning for warning in session.warnings] == [True]
    assert [path.read_bytes() for path in saved_round.parent.iterdir()] == [SAMPLE]
    session.wait(0)
    assert session.latest["state"]["unsaved"]
    monkeypatch.undo()
    session.say("prefer", muted=False)
    session.store.save()
    assert not session.room.unsaved


@contextmanager
def killed_after(*options):
    command = [*EDGAR, "play", "--no-browser", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.mark.slow
def test_a_killed_server_comes_back_on_its_last_port_with_its_round(saved_round):
    async def unmute(session):
        async with session.ws_connect(address + "socket") as line:
            first = await next_of(line, "state")
            await line.send_json({"do": "prefer", "muted": False})
            await line.send_json({"do": "look", "view": "game"})
            await next_of(line, "frame")
            await line.send_json({"do": "ping"})  # answered after that frame has been saved
            await next_of(line, "pong")
            return first["round"]["turn"], first["preferences"]["muted"]

    with listen([0]) as busy:
        port = busy.getsockname()[1]
        session = Session(saved_round, SAMPLE)
        session.store.port = port
        session.store.save()
        refused = edgar("play", "--no-browser", "--port", port, "--seed", 8, exits=2)
        assert f"port {port}" in refused.stderr
    with killed_after() as address:
        assert (urlsplit(address).port, talk(unmute)) == (port, (6, True))
    with killed_after("--port", 0) as address:
        assert (urlsplit(address).port != port, talk(unmute)) == (True, (6, False))
