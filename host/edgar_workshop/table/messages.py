"""The messages that a page may send."""

from typing import Annotated, Any, Literal

import pydantic

from edgar_hardware.errors import InputError
from edgar_sim.cave.layout import Point

MESSAGE_BYTES = 2048

Json = dict[str, Any]
ViewName = Literal["game", "workbench", "away"]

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
    do: Literal["start"]
    side: str
    seats: Annotated[list[str | None], pydantic.Field(max_length=4)]  # None is an empty chair


class Press(_Message):
    do: Literal["reveal", "roll", "again"]


class Toggle(_Message):
    do: Literal["switch", "lift"]
    on: bool


class Choose(_Message):
    do: Literal["goal", "step"]
    field: str


class Pointer(_Message):
    """A drag goes on with "drag" and ends with "drop"; a drop without a place is a lost pointer."""

    do: Literal["drag", "drop"]
    at_mm: tuple[_Coordinate, _Coordinate] | None = None
    finger_mm: tuple[_Coordinate, _Coordinate] | None = None  # if it holds Edgar off his centre


class Tap(_Message):
    do: Literal["tap"]
    at_mm: tuple[_Coordinate, _Coordinate]


Message = Look | Ping | Start | Press | Toggle | Choose | Pointer | Tap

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
