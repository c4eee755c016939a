"""Measure a build through the dragon's own sensor, and store his zero and thresholds."""

import time
from collections.abc import Callable

from edgar_firmware.lesson.rule import DEAD_SENSOR
from edgar_hardware.calibration import Calibration, Refusal
from edgar_hardware.rp2040 import MID_SCALE_COUNTS
from edgar_hardware.settings import Settings, format_assignments
from edgar_hardware.variants import DETECTOR_KEYS, Variant, variant_of
from edgar_host.device.diagnostics.stream import Pause, SampleStream
from edgar_host.device.link.client import Client

# Of the nominal peak: what the envelope's weakest and strongest parts give, before the sensor.
_PEAK_SHARES = {"magnet": (0.78, 1.27), "steel disc": (0.56, 2.6)}


def instructions(variant: Variant) -> str:
    disc = variant.disc_name
    return f"""\
Lay the board on its plates as for a game, and find a field with a {disc}. Then:
  1. Let Edgar rest on the start field for two seconds.
  2. Slide him slowly over the very centre of the {disc}. Do not lift him.
  3. Slide him back to the start field, and let him rest."""


def calibrate(
    client: Client, length_ms: float, tell: Callable[[str], None], pause: Pause = time.sleep
) -> Settings:
    """Measure, store the thresholds and return them. On Refusal nothing is stored."""
    calibration, changes = _listen(client, length_ms, tell, pause)
    tell(_describe(calibration))
    client.store(changes)
    tell(f"Stored {format_assignments(changes)}")
    tell(_verdict(calibration))
    return changes


def _describe(calibration: Calibration) -> str:
    trip, mt = calibration.trip, calibration.mt
    saturated = abs(mt(trip.zero + trip.peak - MID_SCALE_COUNTS)) > (
        calibration.variant.sensor.linear_to_mt
    )
    text = (
        f"Zero {mt(trip.zero - MID_SCALE_COUNTS):+.2f} mT from mid-scale, "
        f"noise {mt(trip.noise_x16 / 16):.2f} mT rms, "
        f"signal {'at least ' * saturated}{mt(abs(trip.peak)):.1f} mT"
    )
    if calibration.variant.senses_steel:
        return f"{text} (steel)."
    pole = "north" if trip.peak > 0 else "south"
    return f"{text} ({pole}), reversed field beside the magnet {mt(trip.lobe()):.1f} mT."


def _verdict(calibration: Calibration) -> str:
    variant, peak_mt = calibration.variant, calibration.mt(abs(calibration.trip.peak))
    weakest, strongest = _PEAK_SHARES[variant.disc_name]
    tolerance = variant.sensor.sensitivity_tolerance
    lowest_mt = variant.peak_mt * weakest * (1 - tolerance)
    highest_mt = variant.peak_mt * strongest * (1 + tolerance)
    gives = f"the {lowest_mt:.0f} to {highest_mt:.0f} mT that a {variant.name} build gives"
    if lowest_mt <= peak_mt <= highest_mt:
        return (
            f"This build will work: its signal is within {gives}. With {variant.disc_name}s of "
            f"{variant.disc.diameter_mm:g} mm, a child may be {variant.offset_mm:g} mm off centre."
        )
    return (
        f"This build will work only with good aim, as far as can be told: its signal is outside "
        f"{gives}. If he missed the centre, calibrate again. Otherwise run `edgar margin "
        "--calibrated` with your sizes and gap."
    )


def _listen(
    client: Client, length_ms: float, tell: Callable[[str], None], pause: Pause
) -> tuple[Calibration, Settings]:
    stored = client.settings()
    variant = variant_of(stored)
    is_taught = any(stored[key] != variant.settings[key] for key in DETECTOR_KEYS)
    taught_on_counts = stored["on_counts"] if is_taught else None
    calibration, refusal = Calibration(variant, taught_on_counts), None
    with SampleStream(client, pause) as stream:
        while stream.next_ms < length_ms:
            dropped, samples = stream.dropped, stream.take()
            if stream.dropped > dropped:  # the peak may have been among them
                tell("Samples were dropped; begin again with step 1.")
                calibration = Calibration(variant, taught_on_counts)
            for sample in samples:
                try:
                    if changes := calibration.feed(sample.counts):
                        return calibration, changes
                except Refusal as latest:
                    if latest.reason == DEAD_SENSOR:
                        raise
                    if str(latest) != str(refusal):
                        tell(f"Not yet: {latest}.")
                    refusal = latest
    refusal = refusal or calibration.unfinished()
    raise Refusal(f"after {length_ms / 1000:g} s, {refusal}", refusal.reason)
