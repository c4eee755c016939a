"""The firmware's lesson on the host, its refusals in words, and thresholds that cannot work."""

from collections import deque
from collections.abc import Mapping

from edgar_firmware.lesson import rule
from edgar_firmware.lesson.trip import FAINTEST_UT, LEARNED, Trip
from edgar_hardware.rp2040 import MID_SCALE_COUNTS, SUPPLY_V
from edgar_hardware.settings import DEFAULT_SETTINGS, Settings
from edgar_hardware.variants import DETECTOR_KEYS, Variant, variant_of

_MOST_LATER_TRIPS = 4
_NOISE_PEAKS = 3  # in rms
_TURNED_ROUND_V = (2.85, 2.95)  # one builder's DRV5055 read 2.90 V


class Refusal(Exception):
    """No thresholds would work; the message says why."""

    def __init__(self, message: str, reason: int) -> None:
        super().__init__(message)
        self.reason = reason  # the firmware's code


class Calibration:
    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.trip = Trip(variant.number, watched=True)
        # The first rest may have been beside a magnet, so each later one begins a trip as well.
        self._later: deque[Trip] = deque(maxlen=_MOST_LATER_TRIPS)

    def feed(self, counts: int) -> Settings | None:
        """The settings, once a trip is over. After a Refusal it begins afresh."""
        if (self._later[-1] if self._later else self.trip).has_seen_magnet:
            self._later.append(Trip(self.variant.number, watched=True))
        refused = None
        for trip in (self.trip, *self._later):
            try:
                if trip.feed(counts) == LEARNED:
                    self.trip = trip
                    return dict(zip(DETECTOR_KEYS, (trip.zero, *trip.thresholds), strict=True))
            except rule.Refusal as refusal:
                refused = refusal.args[0] if trip is self.trip else refused
        if refused is not None:
            raise Refusal(self._explain(refused), refused)
        return None

    def unfinished(self) -> Refusal:
        reason = self.trip.give_up()
        return Refusal(self._explain(reason), reason)

    def mt(self, counts: float) -> float:
        return counts / self.variant.sensor.counts_per_mt

    def _explain(self, reason: int) -> str:
        trip, variant, disc = self.trip, self.variant, self.variant.disc_name
        peak_mt, noise_mt = self.mt(abs(trip.peak)), self.mt(trip.noise_x16 / 16)
        needed_mt = self.mt(trip.rule.needed_peak(trip.noise_x16, watched=True))
        nearer = "use a thinner board or stronger magnets"
        if variant.senses_steel:
            nearer = "bring the sensor nearer to the board"
        elsewhere = f"beside a {disc}"
        if variant.senses_steel:
            elsewhere += ", or in the air above a table of steel, or these plates hold magnets"
        return {
            rule.NO_MAGNET: f"no {disc} changed the reading by even {FAINTEST_UT / 1000:g} mT; "
            f"slide him over one, and if you did, {nearer}",
            rule.NOT_SLID: "he did not pass the reversed field beside the magnet, so he was lifted "
            "onto it or rested right beside the magnet; slide him on the board, from the start",
            rule.TWO_LEVELS: f"he did not rest at one level before and after the {disc}, so once "
            f"he was {elsewhere}; rest him on the start field both times",
            rule.TOO_WEAK: f"the signal is too weak: {peak_mt:.1f} mT, where "
            f"{needed_mt:.1f} mT are needed at a noise of "
            f"{noise_mt:.2f} mT rms; if he crossed the {disc}'s centre, {nearer}",
            rule.TOO_NOISY: f"the noise, {noise_mt:.2f} mT rms, is too much for a signal of "
            f"{peak_mt:.1f} mT; shorten the sensor's wires and check its ground",
            rule.STRONG_LOBE: f"the reversed field beside the magnet, {self.mt(trip.lobe):.1f} mT, "
            "would pass for a magnet; if he crossed the very centre, use a thicker board or weaker "
            "magnets",
            rule.NO_ZERO: self._why_no_zero(),
            rule.DEAD_SENSOR: "the sensor reads what no working one can; `edgar doctor` names the "
            "wire. If it does so only on a magnet, use a thicker board or weaker magnets",
        }[reason]

    def _why_no_zero(self) -> str:
        if not self.trip.has_rested:
            return "the reading was never steady; let him rest on the start field"
        variant, level = self.variant, self.trip.level
        return (
            f"he rested only at {self.mt(level - MID_SCALE_COUNTS):+.1f} mT, which is no zero; "
            f"rest him on the start field. {turned_round(level)}A {variant.name} dragon rests at "
            f"about {variant.rest_mt:.0f} mT; if yours is built otherwise, name his variant with "
            "`edgar settings --variant`"
        )


def turned_round(counts: float) -> str:
    """A sentence if this steady reading is that of a sensor whose VCC and OUT are swapped."""
    volts = counts / 2 / MID_SCALE_COUNTS * SUPPLY_V
    if not _TURNED_ROUND_V[0] <= volts <= _TURNED_ROUND_V[1]:
        return ""
    return f"A steady {volts:.1f} V means that the sensor is turned round: swap VCC and OUT. "


def why_unusable(settings: Mapping[str, int | None]) -> str | None:
    """Why no sensor of this variant could play with these settings, and the remedy."""
    variant = variant_of(settings)
    sensor, complete = variant.sensor, {**DEFAULT_SETTINGS, **settings}
    zero, on, off = (complete[f"{key}_counts"] or 0 for key in ("zero", "on", "off"))
    lowest, highest = sensor.range_counts
    # Steel only ever moves the reading further from mid-scale.
    room_below, room_above = zero - lowest, highest - zero
    room = min(room_below, room_above)
    noise = round(_NOISE_PEAKS * sensor.noise_mt * sensor.counts_per_mt)
    gives = f"a {sensor.name} gives {lowest} to {highest} counts"
    if room < 0:
        why = f"zero_counts is {zero}, but {gives}, so he cannot tell fire from none"
    elif on > room:
        blind = variant.senses_steel or on > max(room_below, room_above)
        why = (
            f"on_counts is {on}, but {gives} and his zero is {zero}, "
            f"so he never fires{'' if blind else ' over one of the poles'}"
        )
    elif on <= noise:
        why = f"on_counts is {on}, but noise alone reaches {noise}, so he fires anywhere"
    elif on - off < noise:
        why = f"off_counts is within the noise ({noise}) of on_counts, so one magnet fires often"
    else:
        return None
    return f"{why}; run `edgar calibrate`, or `edgar settings --variant {variant.name}`"
