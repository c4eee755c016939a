"""The dragon's settings on the host: the firmware's own rules, with cause and remedy."""

from collections.abc import Iterable, Mapping

from edgar_firmware.config.schema import NO_PIN, REGULATOR_PIN, pwm_slice
from edgar_hardware.errors import InputError, match_name, quoted
from edgar_hardware.files.toml import match_keys
from edgar_hardware.schemas import OUR_SCHEMA, Schema
from edgar_hardware.variants import DETECTOR_KEYS, VARIANT_NAMES, variant_named

Settings = dict[str, int | None]  # None is a pin that is left out

SETTINGS = OUR_SCHEMA.rows
DEFAULT_SETTINGS = OUR_SCHEMA.defaults
PIN_KEYS = OUR_SCHEMA.pin_keys
VOICES = ("beeps", "clips")  # by their number


def check_settings(
    changes: Mapping[str, object],
    base: Mapping[str, int | None] | None = None,
    schema: Schema = OUR_SCHEMA,
) -> Settings:
    """All settings: `base` with `changes`. Raises InputError where the firmware would refuse."""
    given = match_keys(dict(changes), schema.rules.KEYS, "setting")
    checked = {key: check_value(key, value, schema) for key, value in given.items()}
    settings = changed({**schema.defaults, **(base or {})}, checked)
    values = as_values(settings, schema)
    index = schema.rules.first_broken(values)
    if index >= 0:
        raise InputError(_explain(values, index, schema))
    return settings


def changed(base: Mapping[str, int | None], changes: Mapping[str, int | None]) -> Settings:
    """As in the firmware, a zero or threshold of one's own ends the wait for a lesson."""
    taught = {"learn": 0} if "learn" in base and changes.keys() & DETECTOR_KEYS else {}
    return {**base, **taught, **changes}


def check_value(key: str, value: object, schema: Schema = OUR_SCHEMA) -> int | None:
    """Check one setting's type and range, without the rules between settings."""
    if key == "variant" and not (type(value) is int and value in VARIANT_NAMES):
        return variant_named(value if isinstance(value, str) else quoted(value)).number
    if key == "voice" and type(value) is not int:
        name = value if isinstance(value, str) else quoted(value)
        return VOICES.index(match_name("voice", name, VOICES))
    rule = schema.rows[key]
    says_none = value is None or (isinstance(value, str) and value.strip().lower() == "none")
    if rule.optional and says_none:
        return None
    if type(value) is not int or not rule.lowest <= value <= rule.highest:
        or_none = ', or "none"' if rule.optional else ""
        raise InputError(
            f"{key}: {quoted(value)} is not allowed; "
            f"use a whole number from {rule.lowest} to {rule.highest}{or_none}"
        )
    return value


def parse_assignments(words: Iterable[str], schema: Schema = OUR_SCHEMA) -> Settings:
    """Parse words such as volume=40, checking each value's type and range."""
    changes: Settings = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise InputError(f"{quoted(word)} is no KEY=VALUE; write it as in volume=40")
        key = match_name("setting", name, schema.rules.KEYS)
        if key in changes:
            raise InputError(f"{key} is given twice; keep one")
        text = text.strip()
        is_number = text.isascii() and text.isdigit() and len(text) < 10
        changes[key] = check_value(key, int(text) if is_number else text, schema)
    return changes


def with_names(settings: Mapping[str, int | None]) -> dict[str, int | str | None]:
    """The settings with the numbers of variant and voice replaced by their names."""
    named: dict[str, int | str | None] = dict(settings)
    if (number := settings.get("variant")) is not None:
        named["variant"] = VARIANT_NAMES.get(number, number)
    if (number := settings.get("voice")) in range(len(VOICES)):
        named["voice"] = VOICES[number or 0]
    return named


def format_assignments(settings: Mapping[str, int | str | None]) -> str:
    """The firmware takes numbers only; for a person, pass the settings through `with_names`."""
    return " ".join(
        f"{key}={'none' if value is None else value}" for key, value in settings.items()
    )


def as_values(settings: Mapping[str, int | None], schema: Schema = OUR_SCHEMA) -> list[int]:
    """The settings as the firmware holds them: a list of integers in schema order."""
    complete = {**schema.defaults, **settings}
    return [NO_PIN if (value := complete[key]) is None else value for key in schema.rules.KEYS]


def stored_files(
    settings: Mapping[str, int | None],
    schema: Schema = OUR_SCHEMA,
    own_clips: Mapping[str, bytes] | None = None,
) -> dict[str, bytes]:
    """The files, by path, that a dragon with these settings needs. The defaults need none."""
    files = clip_files({**schema.defaults, **settings}, own_clips or {})
    is_default = as_values(settings, schema) == schema.rules.DEFAULTS
    return files if is_default else files | settings_file(settings, schema)


def settings_file(settings: Mapping[str, int | None], schema: Schema) -> dict[str, bytes]:
    return {schema.store.FILE.lstrip("/"): schema.store.encode(as_values(settings, schema))}


def clip_files(
    settings: Mapping[str, int | None], own_clips: Mapping[str, bytes]
) -> dict[str, bytes]:
    if not settings["voice"]:
        return {}
    from edgar_hardware.clips.synthesis import stock_files  # only now: it needs NumPy

    return {**stock_files(), **own_clips}


def _explain(values: list[int], index: int, schema: Schema) -> str:
    key, value = schema.rules.KEYS[index], values[index]
    rule = schema.rules.broken_rule(values, index)
    if rule == b"not_below_on":
        return f"{key}: {value} is not below on_counts ({values[schema.rules.ON_COUNTS]}); lower it"
    if rule == b"pin_taken" and value == REGULATOR_PIN and values[schema.rules.LOW_RIPPLE]:
        return f"{key}: low_ripple drives GP{value}; use another pin, or low_ripple=0"
    if rule == b"pin_taken":
        owner = schema.rules.KEYS[values.index(value, schema.rules.FIRST_PIN)]
        return f"{key}: GP{value} is also the {owner}; give each its own pin"
    if rule == b"shared_slice":
        other = "sound_pin" if key == "ember_pin" else "flame_pin"
        return (
            f"{key}: GP{value} shares PWM slice {pwm_slice(value)} with the {other} "
            f"GP{values[schema.rules.KEYS.index(other)]}, and a slice has one frequency; "
            "move one of the two"
        )
    if rule == b"shared_channel":
        return (
            f"{key}: GP{value} shares its PWM channel with the flame_pin "
            f"GP{values[schema.rules.FLAME_PIN]}, so the two would be alike; move one of them"
        )
    return f"{key}: {value} is out of range; set it anew"
