"""The firmware's lesson on the host, its refusals in words, and thresholds that cannot work."""

from collections.abc import Mapping

from edgar_firmware.config import schema
from edgar_firmware.lesson import rule
from edgar_firmware.lesson.lesson import Lesson
from edgar_firmware.lesson.trip import Trip
from edgar_hardware.rp2040 import MID_SCALE_COUNTS, SUPPLY_V
from edgar_hardware.settings import DEFAULT_SETTINGS, Settings
from edgar_hardware.variants import DETECTOR_KEYS, Variant, variant_of

FAINTEST_MT = 3  # a smaller change of the reading shows no magnet at all

_NOISE_PEAKS = 3  # in rms
_TURNED_ROUND_V = (2.85, 2.95)  # one builder's DRV5055 read 2.90 V


class Refusal(Exception):
    """No thresholds would work; the message says why."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason  # the firmware's


class Calibration:
    """A lesson for a maker who aims well. `taught_on_counts` is the threshold that is at stake."""

    def __init__(self, variant: Variant, taught_on_counts: int | None = None) -> None:
        self.variant = variant
        values = list(schema.DEFAULTS)
        values[schema.VARIANT] = variant.number
        values[schema.LEARN] = int(taught_on_counts is None)
        values[schema.ON_COUNTS] = taught_on_counts or variant.on_counts
        self._lesson = Lesson(values, is_aimed=True)

    @property
    def trip(self) -> Trip:
        """The last that came to its end."""
        assert self._lesson.judged
        return self._lesson.judged

    def feed(self, counts: int) -> Settings | None:
        """The settings, once a trip has counted. After a Refusal it goes on listening."""
        learner = self._lesson
        problem_before = learner.problem
        news = learner.feed(counts)
        if news == Lesson.LEARNED:
            return dict(zip(DETECTOR_KEYS, learner.learned_counts, strict=True))
        if news == Lesson.REFUSED:
            raise Refusal(self._why_refused(learner.problem, self.trip), learner.problem)
        if learner.problem != problem_before:
            raise self.unfinished()
        return None

    def unfinished(self) -> Refusal:
        """Why there are no settings yet."""
        trip, disc = self._lesson.trip, self.variant.disc_name
        if self._lesson.problem == rule.DEAD_SENSOR:
            return Refusal(
                "the sensor reads what no working one can; `edgar doctor` names the wire. If it "
                "does so only on a magnet, use a thicker board or weaker magnets",
                rule.DEAD_SENSOR,
            )
        if self._lesson.problem == rule.UNCONFIRMED:
            return Refusal(
                "this trip would move his zero, or raise his thresholds by half, so it counts "
                f"only if a second one agrees; slide him over the {disc} and back once more",
                rule.UNCONFIRMED,
            )
        if self._lesson.problem == rule.WEAKER_FIELD:
            return Refusal(
                "the field grew weaker than at rest, which no steel disc does; so he first rested "
                "on one, or was lifted off a table of steel, or these plates hold magnets",
                rule.WEAKER_FIELD,
            )
        if not trip:
            return Refusal(self._why_no_zero(), rule.NO_ZERO)
        if trip.has_felt_magnet():
            return Refusal(
                f"he did not rest at one level before and after the {disc}, so once he was beside "
                "one, or in the air above a table of steel; rest him on the start field both times",
                rule.NOT_BACK,
            )
        if self.mt(abs(trip.peak)) >= FAINTEST_MT:
            return Refusal(self._why_refused(rule.TOO_WEAK, trip), rule.TOO_WEAK)
        return Refusal(
            f"no {disc} changed the reading by even {FAINTEST_MT} mT; slide him over one, and if "
            f"you did, {self._how_to_strengthen()}",
            rule.NO_MAGNET,
        )

    def mt(self, counts: float) -> float:
        return counts / self.variant.sensor.counts_per_mt

    def _how_to_strengthen(self) -> str:
        if self.variant.senses_steel:
            return "bring the sensor nearer to the board"
        return "use a thinner board or stronger magnets"

    def _why_refused(self, reason: str, trip: Trip) -> str:
        peak_mt, noise_mt = self.mt(abs(trip.peak)), self.mt(trip.noise_x16 / 16)
        needed_mt = self.mt(self.variant.rule.needed_peak(trip.noise_x16, is_aimed=True))
        return {
            rule.NOT_SLID: "he did not pass the reversed field beside the magnet, so he was lifted "
            "onto it or rested right beside the magnet; slide him on the board, from the start",
            rule.TOO_WEAK: f"the signal is too weak: {peak_mt:.1f} mT, where {needed_mt:.1f} mT "
            f"are needed at a noise of {noise_mt:.2f} mT rms; if he crossed the "
            f"{self.variant.disc_name}'s centre, {self._how_to_strengthen()}",
            rule.TOO_NOISY: f"the noise, {noise_mt:.2f} mT rms, is too much for a signal of "
            f"{peak_mt:.1f} mT; shorten the sensor's wires and check its ground",
            rule.STRONG_LOBE: f"the reversed field beside the magnet, {self.mt(trip.lobe()):.1f} "
            "mT, would pass for a magnet; if he crossed the very centre, use a thicker board or "
            "weaker magnets",
        }[reason]

    def _why_no_zero(self) -> str:
        variant, level = self.variant, self._lesson.rests.level
        if not level:
            return "the reading was never steady; let him rest on the start field"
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
