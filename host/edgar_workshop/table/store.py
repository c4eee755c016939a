"""Keep a room in a file, so that its round goes on after a restart."""

import json
import os
import zlib
from collections.abc import Callable
from itertools import count
from pathlib import Path

from platformdirs import user_state_path

from edgar_hardware.errors import InputError
from edgar_hardware.files.output import replacing, writing
from edgar_hardware.files.text import read_text
from edgar_sim.cave.layout import SIDES, Cave
from edgar_workshop.table.room import Room
from edgar_workshop.table.saved import SavedRound, SavedTable

_FORMAT = 1
_LIMIT_BYTES = 2 * 2**20  # some thousands of turns


def saved_round_path() -> Path:
    usual = user_state_path("drachenhoehle", appauthor=False) / "round.json"
    return Path(os.environ.get("EDGAR_SAVED_ROUND") or usual).expanduser()


class Store:
    """No trouble with the file stops the game: it ends in a warning.

    Several tables may share the file, and none of them erases a round that another has played.
    """

    def __init__(self, path: Path, room: Room, warn: Callable[[str], None]) -> None:
        """Restore the room from the file, if there is one."""
        self._path, self._room, self._warn = path, room, warn
        self._cave = _fingerprint(room.cave)
        self._own_round: SavedRound | None = None  # as this table last read or wrote it
        self._last: SavedTable | None = None
        self._last_round: SavedRound | None = None  # the room's, when it was last looked at
        self._may_write = True
        self.port: int | None = None
        if os.path.isfile(path):
            try:
                self._restore()
            except _Unusable as problem:
                self._set_aside(str(problem))

    def save(self) -> None:
        """Write the file if anything has changed."""
        table = self._table()
        if table == self._last or not self._may_write:
            return
        played = table.round not in (None, self._last_round)
        self._last, self._last_round = table, table.round
        try:
            other = self._other_tables_round()
            if other and not played:
                _write(self._path, other.model_copy(update={"preferences": table.preferences}))
            else:
                if other:
                    self._keep_a_copy(other)
                _write(self._path, table)
                self._own_round = table.round
            self._room.unsaved = False
        except InputError as error:
            if not self._room.unsaved:
                self._warn(f"the round is not being saved to EDGAR_SAVED_ROUND: {error}")
            self._room.unsaved = True

    def _table(self) -> SavedTable:
        room = self._room
        return SavedTable(
            format=1,
            cave=self._cave,
            seed=room.round_seed,
            port=self.port,
            preferences=room.preferences,
            round=room.round.saved() if room.round and room.round.game.winner is None else None,
        )

    def _other_tables_round(self) -> SavedTable | None:
        """The file, if another table has since saved an unfinished round in it."""
        try:
            found = _read(self._path) if os.path.isfile(self._path) else None
        except _Unusable:
            return None
        return found if found and found.round not in (None, self._own_round) else None

    def _keep_a_copy(self, other: SavedTable) -> None:
        # Named after the deal, so that two tables in play do not leave a file for every move.
        assert other.round
        aside = self._aside_path(other.round.seed)
        is_new = not os.path.lexists(aside)
        _write(aside, other)
        if is_new:
            self._warn(f"another table has saved its round here, so that is set aside as {aside}")

    def _restore(self) -> None:
        room, saved = self._room, _read(self._path)
        room.preferences, self.port = saved.preferences, saved.port
        if saved.round is None:
            return
        if saved.cave != self._cave:
            raise _Unusable("is of another cave")
        if room.seed not in (None, saved.seed):
            raise _Unusable("was not played with this --seed")
        try:
            room.resume(saved.round, saved.seed)
        except (ValueError, KeyError) as error:
            raise _Unusable("is damaged") from error
        self._own_round = saved.round
        self._last_round = self._table().round

    def _set_aside(self, problem: str) -> None:
        self._room.round_set_aside = True
        aside = next(name for name in map(self._aside_path, count(1)) if not os.path.lexists(name))
        try:
            self._path.rename(aside)
            self._warn(f"the saved round {problem}, so it is set aside as {aside}")
        except OSError as error:
            self._may_write = False
            self._room.unsaved = True
            self._warn(
                f"the saved round {problem}, and cannot be set aside ({error.strerror}); "
                f"no round is saved until you remove {self._path}"
            )

    def _aside_path(self, number: int) -> Path:
        return self._path.with_stem(f"{self._path.stem}-set-aside-{number}")


class _Unusable(Exception):
    """Its text goes on from "the saved round"."""


def _read(path: Path) -> SavedTable:
    try:
        data = dict(json.loads(read_text(path, _LIMIT_BYTES)))
        if data["format"] > _FORMAT:
            raise _Unusable("is from a later edgar")
        if data.pop("checksum") != _checksum(data):
            raise _Unusable("is damaged")
        return SavedTable.model_validate(data)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise _Unusable("is damaged") from error


def _write(path: Path, table: SavedTable) -> None:
    data = table.model_dump(mode="json")
    data["preferences"] = table.preferences.model_dump(exclude_unset=True)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_text(json.dumps({**data, "checksum": _checksum(data)}) + "\n")


def _checksum(data: object) -> str:
    return f"{zlib.crc32(json.dumps(data, sort_keys=True).encode()):08x}"


def _fingerprint(cave: Cave) -> str:
    """Of all that a round depends on; the cave's name may change."""
    fields = [(name, field.gem, *map(float, field.at_mm)) for name, field in cave.fields.items()]
    plates = {name: [[*map(float, at)] for at in spots] for name, spots in cave.plates.items()}
    return _checksum([fields, [cave.paths[side] for side in SIDES], plates])
