"""Check, store and show settings, for `edgar settings` and for flashing."""

from collections.abc import Callable, Iterator, Mapping

from edgar_firmware.config.schema import HIGHEST_PIN, NO_PIN, pwm_slice
from edgar_hardware.calibration import why_unusable
from edgar_hardware.choices import Choices
from edgar_hardware.errors import InputError
from edgar_hardware.schemas import OUR_SCHEMA, Schema
from edgar_hardware.settings import (
    DEFAULT_SETTINGS,
    PIN_KEYS,
    SETTINGS,
    VOICES,
    Settings,
    check_settings,
    clip_files,
    format_assignments,
    settings_file,
    with_names,
)
from edgar_hardware.variants import DEFAULT_VARIANT, DETECTOR_KEYS, VARIANTS, variant_of
from edgar_host.device.link.client import Client

DAMAGED = (
    "the stored settings are damaged, so he plays on the defaults; "
    "store yours again, or run `edgar settings --reset`"
)
TEACH = (
    "rest him on the start field for 2 s, slide him over a magnet and back, and rest him again "
    "until he cheers; or run `edgar calibrate`"
)
UNTAUGHT = f"he gives no fire until he is taught; {TEACH}"
ASSUMES_DEFAULT = (
    f"He gets the variant `{DEFAULT_VARIANT.name}`, with the build guide's magnets of "
    f"{DEFAULT_VARIANT.disc.diameter_mm:g} mm. For another build, give --variant."
)
NO_CLIPS = (
    "he beeps, because his clips are missing or did not fit into memory; "
    "`edgar flash voice=clips` installs them, and starts him afresh"
)
_WERE_DAMAGED = "The stored settings were damaged. All that you did not name are the defaults now."

_MEANINGS = {
    "volume": "loudness in %; 0 = off",
    "brightness": "of the flame, in %",
    "zero_counts": "reading with no magnet",
    "on_counts": "fire this far off zero",
    "off_counts": "no fire below this",
    "idle_s": "idle time before sleep",
    "variant": "sensor and plates",
    "low_ripple": "1 = steadier 3V3",
    "learn": "1 = waits to be taught",
    "voice": "tunes, or samples",
    "sensor_pin": "Hall sensor's output",
    "sensor_power_pin": "sensor power, low = on",
    "flame_pin": "flame LED",
    "sound_pin": "piezo, or amplifier",
    "battery_pin": "a third of VSYS",
    "usb_pin": "high with USB power",
    "led_pin": "warning LED",
    "amplifier_pin": "high while he sounds",
    "ember_pin": "amber flame LED",
}


def check_before_connecting(changes: Settings, reset: bool) -> None:
    """Refuse changes that are wrong whatever the dragon has stored."""
    changes = {key: value for key, value in changes.items() if key in SETTINGS}
    check_settings(changes, DEFAULT_SETTINGS if reset else _non_conflicting_base(changes))


def apply(
    client: Client,
    choices: Choices,
    reset: bool,
    tell: Callable[[str], None],
    schema: Schema = OUR_SCHEMA,
) -> Settings:
    """Store the choices on a running board, and tell what is amiss. Returns all settings."""
    damaged = is_damaged(client)
    after = before = client.all_settings()
    changes = choices.changes(None if reset else before)
    if changes or reset:
        check_settings(changes, None if reset else before, schema)
        client.store(changes, from_defaults=reset)
        after = client.all_settings()
        if damaged:
            tell(_WERE_DAMAGED)
        _tell_what_was_replaced(before, after, choices.typed, reset, tell)
    elif damaged:
        tell(f"Warning: {DAMAGED}.")
    if after["voice"] and lacks_clips(client):
        tell(f"Warning: {NO_CLIPS}.")
    for warning in _warnings(after, changes, before):
        tell(f"Warning: {warning}.")
    return after


def files_for_update(
    stored: bytes | None, choices: Choices, tell: Callable[[str], None], schema: Schema = OUR_SCHEMA
) -> dict[str, bytes]:
    """For a halted board whose settings file holds `stored`: its clips, and any new settings."""
    before = None if stored is None else _decoded(stored, schema)
    if before is None:
        if stored is not None:
            if not choices.changes():
                return {}  # the board goes on warning of the damage
            tell(_WERE_DAMAGED)
        return files_for_new_board(choices, tell, schema)
    after = check_settings(choices.changes(before), before, schema)
    _tell_what_was_replaced(before, after, choices.typed, False, tell)
    changed = settings_file(after, schema) if after != before else {}
    return clip_files(after, choices.own_clips) | changed


def files_for_new_board(
    choices: Choices, tell: Callable[[str], None], schema: Schema
) -> dict[str, bytes]:
    if not choices.names_a_variant:
        tell(ASSUMES_DEFAULT)
    return choices.for_a_new_board().files(schema)


def _decoded(stored: bytes, schema: Schema) -> Settings | None:
    """None if the file is damaged."""
    try:
        values = zip(schema.rules.KEYS, schema.store.decode(stored), strict=True)
        return {key: None if value == NO_PIN else value for key, value in values}
    except ValueError:
        return None


def _tell_what_was_replaced(
    before: Settings, after: Settings, typed: Settings, reset: bool, tell: Callable[[str], None]
) -> None:
    lost = {key: before[key] for key in after if after[key] != before[key] and key not in typed}
    if lost.keys() <= {"learn"} or (lost.get("learn") == 0 and lost.keys() & DETECTOR_KEYS):
        lost.pop("learn", None)  # it follows the thresholds
    if any(value != DEFAULT_SETTINGS.get(key) for key, value in lost.items()):
        pins = ", his own pins among them" if lost.keys() & PIN_KEYS else ""
        tell(
            f"{'The reset' if reset else 'This'} replaced settings{pins}. To get them back:\n"
            f"  edgar settings {format_assignments(with_names(lost))}"
        )


def _warnings(settings: Settings, changes: Settings, before: Settings) -> Iterator[str]:
    try:
        variant = variant_of(settings)
    except InputError as error:
        yield str(error)
        return
    if settings["variant"] != before["variant"] and "on_counts" not in changes:
        yield f"the thresholds stay; `edgar settings --variant {variant.name}` stores its own too"
    if settings.get("learn"):
        yield UNTAUGHT
    elif reason := why_unusable(settings):
        yield reason
    elif variant.awaits_calibration(settings):
        yield f"{variant.name} needs calibration; run `edgar calibrate` once he is assembled"


def lacks_clips(client: Client) -> bool:
    return client.ask("status").fields.get("clips") != "1"


def is_damaged(client: Client) -> bool:
    return client.ask("status").text("settings") == "damaged"


def listing(settings: Mapping[str, int | None], schema: Schema = OUR_SCHEMA) -> str:
    rows = [("Setting", "Value", "Default", "Allowed", "Meaning")]
    defaults = with_names(schema.defaults)
    named = with_names(settings)
    variant = VARIANTS.get(str(named["variant"]))
    for key, value in named.items():
        shown = str(value).lower()
        if key not in schema.rows:
            rows.append((key, shown, "", "", "his firmware's own; name its folder with --firmware"))
            continue
        _, _, lowest, highest, optional, meaning = schema.rows[key]
        allowed = f"{lowest}-{highest}" + ", none" * optional
        if key == "variant":
            allowed = "a name"
        elif key == "voice":
            allowed = ", ".join(VOICES)
        elif variant and isinstance(value, int) and key in ("on_counts", "off_counts"):
            shown += f" ({value / variant.sensor.counts_per_mt:.1f} mT)"
        rows.append(
            (key, shown, str(defaults[key]).lower(), allowed, meaning or _MEANINGS.get(key, ""))
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _non_conflicting_base(changes: Settings) -> Settings:
    """Base settings that conflict with none of the changes, to check those in isolation."""
    base: Settings = dict.fromkeys(PIN_KEYS)
    base.update(on_counts=SETTINGS["on_counts"].highest, off_counts=SETTINGS["off_counts"].lowest)
    taken = [gpio for key in PIN_KEYS if (gpio := changes.get(key)) is not None]
    for key in PIN_KEYS:
        lowest, optional = SETTINGS[key].lowest, SETTINGS[key].optional
        if key not in changes and not optional:
            # Of those that are free, one on a PWM slice of its own.
            free = [gpio for gpio in range(lowest, HIGHEST_PIN + 1) if gpio not in taken]
            slices = set(map(pwm_slice, taken))
            taken.append(min(free, key=lambda gpio: pwm_slice(gpio) in slices, default=lowest))
            base[key] = taken[-1]
    return base
