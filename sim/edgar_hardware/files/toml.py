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

# Closing quotes are optional, or a string that lacks one would be scanned again and again.
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?|#.*""")
_MARKS = "[{,=."
_LONG_DOTTED_KEY = re.compile(rf"(?:\.[\w\- \t]*+){{{limits.NESTING}}}")
_OVERLONG_NUMBER = re.compile(rf"(?:0[xob]\w|(?<![\w.])\d)\w{{{limits.NUMBER_DIGITS}}}")
_BRACKET = re.compile(r"[\[\]{}]")
_KEY = re.compile(r"(?:^|[{,])([^=\[\]{},]++)=|^\s*+\[++([^=\[\]{},]++)\]\s*+\]?\s*+$")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]*")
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
            f"this edgar reads format {FORMAT_VERSION}, not {version}; upgrade edgar or correct it"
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
    bare_text = _STRING_OR_COMMENT.sub("", text)
    if sum(map(bare_text.count, _MARKS)) > limits.TOML_MARKS:
        raise InputError(
            f"{path}: more than the limit of {limits.TOML_MARKS} of the marks {' '.join(_MARKS)}; "
            "split or shorten it"
        )
    if _too_deep(bare_text):
        raise InputError(
            f"{path}: nested deeper than the limit of {limits.NESTING}; check brackets and dots"
        )
    if overlong := _OVERLONG_NUMBER.search(bare_text):
        line = bare_text.count("\n", 0, overlong.start()) + 1
        raise InputError(
            f"{path}: line {line}: this number is absurdly long; the limit is "
            f"{limits.NUMBER_DIGITS} digits, and for a run {limits.SIMULATED_MS} ms "
            f"({limits.SIMULATED_MS // 3_600_000} hours); correct it"
        )
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        last_line = text.rstrip().count("\n") + 1
        cause = str(error).replace("(at end of document)", f"(at line {last_line}, the end)")
        raise InputError(f"{path}: not valid TOML: {cause}; {_toml_remedy(text, cause)}") from None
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


def _too_deep(bare_text: str) -> bool:
    depth = 0
    for bracket in _BRACKET.findall(bare_text):
        depth = depth + 1 if bracket in "[{" else max(0, depth - 1)
        if depth > limits.NESTING:
            return True
    return _LONG_DOTTED_KEY.search(bare_text) is not None


def _toml_remedy(text: str, cause: str) -> str:
    place = re.search(r"\(at line (\d+), [\w ]+\)$", cause)
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    if re.search("[“”„‘’]", line):  # noqa: RUF001 - these very quotes are the fault
        return 'replace the curly quotes with straight ones (")'
    if re.search(r"=\s*-?\d+,\d", line):
        return "write decimals with a point, as in 4.5"
    if re.search(r"\b(True|False|TRUE|FALSE)\b", line):
        return "write true and false in lower case"
    for dotted in _KEY.findall(_STRING_OR_COMMENT.sub("", line)):
        for key in map(str.strip, "".join(dotted).split(".")):
            if not _BARE_KEY.fullmatch(key):
                return (
                    f"the key {quoted(key)} needs quotes around it, as does any "
                    "with more than A to Z, digits, - and _"
                )
    return "check the quotes, commas and brackets there"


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
