"""Settings as the protocol writes them: `volume=40 led_pin=none`."""

from edgar_firmware import const
from edgar_firmware.config import schema
from edgar_firmware.console.lines import Refusal

_MOST_DIGITS = const(9)


def is_number(word: str) -> bool:
    return word.isdigit() and len(word) <= _MOST_DIGITS


def number_or_none(value: int) -> str:
    return "none" if value < 0 else str(value)


def format_settings(settings: list[int]) -> str:
    return " ".join([f"{key}={number_or_none(value)}" for key, value in zip(schema.KEYS, settings)])


def parse_settings(arguments: list[str], base: list[int], keys: list[str]) -> list[int]:
    """`base` with these changes, which may name only these keys. Raises Refusal."""
    settings = list(base)
    words = " ".join(arguments).lower().replace("=", " ").split()
    named = []
    while words:
        key = words.pop(0)
        value = words.pop(0) if words else ""
        if key not in keys:
            raise Refusal("unknown_key")
        if value != "none" and not is_number(value):
            raise Refusal(f"bad_value key={key}")
        index = schema.KEYS.index(key)
        settings[index] = schema.NO_PIN if value == "none" else int(value)
        named.append(index)
    if schema.LEARN not in named and any(index in named for index in schema.COUNTS):
        settings[schema.LEARN] = 0
    index = schema.first_broken(settings)
    if index >= 0:
        code = schema.broken_rule(settings, index).decode()
        raise Refusal(f"{code} key={schema.KEYS[index]}")
    return settings
