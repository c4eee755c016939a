"""Turn TOML into checked tables, with errors that name the line, key or step."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from edgar_hardware import limits
from edgar_hardware.errors import InputError, match_name, prefix_errors, quoted
from edgar_hardware.files.text import read_text

FORMAT_VERSION = 1

# tomllib's time and memory grow with the square of a key's parts: 100,000 would take all there is.
_ENDLESS_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){16}"""
)
# By a pattern in the line that tomllib refuses.
_REMEDIES = {
    "[“”„‘’]": 'replace the curly quotes with straight ones (")',  # noqa: RUF001 - the very fault
    r"=\s*-?\d+,\d": "write decimals with a point, as in 4.5",
    r"\b(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"(^|[\[{,])[\w .-]*([^\0-\x7f]|[a-z] [a-z])[\w .-]*[=\]]": (
        "put quotes around a key that has more than A to Z, digits, - and _"
    ),
    "": "check the quotes, commas and brackets there",
}
_ERROR_MESSAGES = {
    "missing": "this is required; add it",
    "dict_type": "should be a table, such as { key = 1 }",
    "model_type": "should be a table, such as { key = 1 }",
    "list_type": "should be a list in square brackets",
    "float_type": "should be a number without quotes",
    "int_type": "should be a whole number, without quotes or a decimal point",
    "string_type": "should be text in quotes",
    "bool_type": "should be true or false, without quotes",
}


def match_keys(table: Any, known: Iterable[str], kind: str = "key") -> Any:
    """Normalise the spelling of a table's keys. Other values are returned unchanged."""
    if not isinstance(table, dict):
        return table
    choices = list(known)
    matched = {}
    for key, value in table.items():
        name = match_name(kind, str(key), choices)
        if name in matched:
            raise InputError(f"{name!r} is given twice, in different spellings; keep one")
        matched[name] = value
    return matched


class Section(BaseModel):
    """A TOML table with fixed keys in any letter case. Wrong types and unknown keys are errors."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        return match_keys(data, cls.model_fields)


def keyword(*choices: str) -> BeforeValidator:
    """Annotates a value that is one of `choices`, in any letter case."""
    return BeforeValidator(
        lambda value: match_name("value", value, choices) if isinstance(value, str) else value
    )


def _known_format(version: int) -> int:
    if version != FORMAT_VERSION:
        raise InputError(
            f"this edgar reads format {FORMAT_VERSION}, not {quoted(version)}; "
            "upgrade edgar or correct it"
        )
    return version


def _as_list(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


Format = Annotated[int, AfterValidator(_known_format)]
AcceptTuple = BeforeValidator(_as_list)
Pair = Field(min_length=2, max_length=2)

TableT = TypeVar("TableT", bound=Section)


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, limits.TOML_BYTES)
    if _ENDLESS_KEY.search(text):
        raise InputError(f"{path}: a key is nested too deeply; check the dots")
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {_with_remedy(str(error), text)}") from None
    except RecursionError:
        raise InputError(f"{path}: a value is nested too deeply; check the brackets") from None
    except ValueError:
        raise InputError(f"{path}: a number has thousands of digits; correct it") from None
    # Check the version first: a later format may have keys that this one lacks.
    if type(data.get("format")) is int:
        with prefix_errors(f"{path}: format"):
            _known_format(data["format"])
    return data


def check_section(kind: type[TableT], data: Any) -> TableT:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise InputError(_explain(error.errors()[0])) from None


def _with_remedy(cause: str, text: str) -> str:
    lines = text.rstrip().split("\n")
    cause = cause.replace("(at end of document)", f"(at line {len(lines)}, the end)")
    number = int(re.findall(r"\(at line (\d+)", cause)[-1])
    line = lines[min(number, len(lines)) - 1][:200]
    remedy = next(remedy for slip, remedy in _REMEDIES.items() if re.search(slip, line))
    return f"{cause}; {remedy}"


def _explain(error: ErrorDetails) -> str:
    if error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
    elif error["type"] in ("too_short", "too_long"):
        cause = error["msg"].partition(" ")[2].replace(" after validation", "")
    else:
        cause = _ERROR_MESSAGES.get(error["type"], error["msg"].replace("Input should", "should"))
        if error["type"] != "missing":
            cause = f"{quoted(error['input'])} {cause}"
    place = [
        f"item {part + 1}" if isinstance(part, int) else quoted(part)[1:-1] for part in error["loc"]
    ]
    return ": ".join([*place, cause])
