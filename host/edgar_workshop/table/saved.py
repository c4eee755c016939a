"""What outlives the server. docs/play/saved-round.md describes the format; it may only grow."""

from typing import Annotated, Literal, Self

import pydantic

from edgar_hardware.errors import match_name
from edgar_sim.cave.layout import SIDES, Arrangement
from edgar_workshop.game.bots import BOT_KINDS
from edgar_workshop.game.rules import Move
from edgar_workshop.table.messages import CHAIRS, Language, Seats

PERSON = "person"
KINDS = (None, PERSON, *BOT_KINDS)


def _all_chairs(seats: list[str | None]) -> list[str | None]:
    known = [
        None if kind is None else match_name("seat", kind, (PERSON, *BOT_KINDS)) for kind in seats
    ]
    return known + [None] * (CHAIRS - len(known))


_Side = Annotated[str, pydantic.AfterValidator(lambda side: match_name("side", side, SIDES))]
_Seats = Annotated[Seats, pydantic.AfterValidator(_all_chairs)]


class Preferences(pydantic.BaseModel):
    """The same on every page. Only those that somebody has chosen are saved."""

    side: _Side = "light"
    seats: _Seats = [PERSON, "forgetful", None, None]
    language: Language | None = None  # each browser's own
    muted: bool = False

    def changed(self, **changes: object) -> Self:
        """None leaves a value as it is."""
        given = {name: value for name, value in changes.items() if value is not None}
        try:
            return self.model_validate(self.model_dump(exclude_unset=True) | given)
        except pydantic.ValidationError as error:
            raise error.errors()[0]["ctx"]["error"] from None


class SavedTurn(pydantic.BaseModel):
    path: Move
    fire: bool
    seen: list[tuple[list[str], bool]]  # the sightings that the bots got


class SavedRound(pydantic.BaseModel):
    side: _Side
    seats: _Seats
    arrangement: Arrangement
    seed: int  # of the cards, the die and the bots
    on: bool
    turns: list[SavedTurn] = []
    move: Move = ()  # once the die is rolled: the fields that can no longer be changed


class SavedTable(pydantic.BaseModel):
    format: Literal[1]
    cave: str
    seed: int | None  # the --seed with which the round was dealt
    port: Annotated[int, pydantic.Field(ge=1, le=65535)] | None
    preferences: Preferences
    round: SavedRound | None
