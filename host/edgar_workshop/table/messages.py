"""The messages that a page may send."""

from typing import Annotated, Any, Literal

import pydantic

from edgar_hardware.errors import InputError
from edgar_sim.cave.layout import Point

MESSAGE_BYTES = 2048
CHAIRS = 4

Json = dict[str, Any]
ViewName = Literal["game", "workbench", "away"]
Language = Literal["en", "de"]
Seats = Annotated[list[str | None], pydantic.Field(max_length=CHAIRS)]  # None is an empty chair

_Coordinate = Annotated[float, pydantic.Field(ge=-100_000, le=100_000)]


class _Message(pydantic.BaseModel, strict=True, extra="forbid", allow_inf_nan=False):
    pass


class Placement(_Message):
    """Edgar on the workbench."""

    at_mm: tuple[_Coordinate, _Coordinate]
    lifted: bool
    on: bool


class Look(_Message):
    do: Literal["look"]
    view: ViewName
    figure: Placement | None = None  # to go on where this page left the workbench


class Ping(_Message):
    do: Literal["ping"]


class Start(_Message):
    """What is left out is as the seats screen shows it."""

    do: Literal["start"]
    side: str | None = None
    seats: Seats | None = None


class Prefer(_Message):
    """Change these on every page."""

    do: Literal["prefer"]
    side: str | None = None
    seats: Seats | None = None
    language: Language | None = None
    muted: bool | None = None


class NextKind(_Message):
    """Give this chair to the next kind of player."""

    do: Literal["seat"]
    chair: Annotated[int, pydantic.Field(ge=0, lt=CHAIRS)]


class Press(_Message):
    do: Literal["reveal", "roll", "again"]


class Toggle(_Message):
    do: Literal["switch", "lift"]
    on: bool


class Pointer(_Message):
    """A drag is a "grab" where the finger took Edgar, and then a "drag" for each movement."""

    do: Literal["tap", "grab", "drag"]
    at_mm: tuple[_Coordinate, _Coordinate]


class Release(_Message):
    """The end of a drag: the finger lets go, or the page has lost it."""

    do: Literal["drop", "cancel"]


Message = Look | Ping | Start | Prefer | NextKind | Press | Toggle | Pointer | Release

_ADAPTER: pydantic.TypeAdapter[Message] = pydantic.TypeAdapter(
    Annotated[Message, pydantic.Field(discriminator="do")]
)


def on_board(at_mm: Point, size_mm: float) -> Point:
    x, y = (max(-size_mm / 2, min(size_mm / 2, value)) for value in at_mm)
    return x, y


def parse_message(text: str | bytes) -> Message:
    try:
        return _ADAPTER.validate_json(text)
    except pydantic.ValidationError as error:
        raise InputError(f"malformed message: {error.errors()[0]['msg']}") from error
