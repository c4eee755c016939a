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
from edgar_workshop.table.saved import SavedTable

_FORMAT = 1
_LIMIT_BYTES = 2 * 2**20  # some thousands of turns


def saved_round_path() -> Path:
    usual = user_state_path("drachenhoehle", appauthor=False) / "round.json"
    return Path(os.environ.get("EDGAR_SAVED_ROUND") or usual).expanduser()


class Store:
    """No trouble with the file stops the game: it ends in a warning."""

    def __init__(self, path: Path, room: Room, warn: Callable[[str], None]) -> None:
        """Restore the room from the file, if there is one."""
        self._path, self._room, self._warn = path, room, warn
        self._cave = _fingerprint(room.cave)
        self._written: SavedTable | None = None
        self._may_write, self._failing = True, False
        self.port: int | None = None
        if os.path.isfile(path) and (problem := self._restore()):
            self._set_aside(problem)

    def save(self) -> None:
        """Write the file if anything has changed."""
        room = self._room
        now = SavedTable(
            format=1,
            cave=self._cave,
            seed=room.seed,
            port=self.port,
            preferences=room.preferences,
            round=room.round.saved() if room.round and room.round.game.winner is None else None,
        )
        if now == self._written or not self._may_write:
            return
        self._written = now
        data = now.model_dump(mode="json")
        data["preferences"] = room.preferences.model_dump(exclude_unset=True)
        try:
            with writing(self._path):
                self._path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as scratch:
                scratch.write_text(json.dumps({**data, "checksum": _checksum(data)}) + "\n")
            self._failing = False
        except InputError as error:
            if not self._failing:
                self._warn(f"the round is not being saved to EDGAR_SAVED_ROUND: {error}")
            self._failing = True

    def _restore(self) -> str | None:
        """What is wrong with the file, if anything."""
        room = self._room
        try:
            data = dict(json.loads(read_text(self._path, _LIMIT_BYTES)))
            if data["format"] > _FORMAT:
                return "is from a later edgar"
            if data.pop("checksum") != _checksum(data):
                return "is damaged"
            saved = SavedTable.model_validate(data)
            room.preferences, self.port = saved.preferences, saved.port
            if saved.round is None:
                return None
            if saved.cave != self._cave:
                return "is of another cave"
            if room.seed not in (None, saved.seed):
                return "was not played with this --seed"
            room.resume(saved.round)
        except (ValueError, TypeError, KeyError, RecursionError):
            return "is damaged"
        return None

    def _set_aside(self, problem: str) -> None:
        self._room.round_set_aside = True
        names = (self._path.with_stem(f"{self._path.stem}-set-aside-{n}") for n in count(1))
        aside = next(name for name in names if not os.path.lexists(name))
        try:
            self._path.rename(aside)
            self._warn(f"the saved round {problem}, so it is set aside as {aside}")
        except OSError as error:
            self._may_write = False
            self._warn(
                f"the saved round {problem}, and cannot be set aside ({error.strerror}); "
                f"no round is saved until you remove {self._path}"
            )


def _checksum(data: object) -> str:
    return f"{zlib.crc32(json.dumps(data, sort_keys=True).encode()):08x}"


def _fingerprint(cave: Cave) -> str:
    """Of all that a round depends on; the cave's name may change."""
    fields = [(name, field.gem, *map(float, field.at_mm)) for name, field in cave.fields.items()]
    plates = {name: [[*map(float, at)] for at in spots] for name, spots in cave.plates.items()}
    return _checksum([fields, [cave.paths[side] for side in SIDES], plates])
