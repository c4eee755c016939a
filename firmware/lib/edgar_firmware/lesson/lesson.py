"""A lesson takes readings, and says what it needs, until it has the settings. It never hurries."""

from edgar_firmware.config import schema
from edgar_firmware.lesson import rule
from edgar_firmware.lesson.trip import Rests, Trip
from edgar_firmware.play import SAMPLE_MS
from edgar_firmware.play.health import is_plausible

_FIRST_ASK_MS = 1500
_ASK_EVERY_MS = 5000
_RIVAL_WITHIN_UT = 150  # strict, or two pauses beside magnets could pass for a trip
_MOST_GLITCHES = 2  # blocks, between two rests
_BLOCK_READINGS = 10  # are judged together, since the chip is too slow to judge each


class Lesson:
    """The first rest is taken for the zero, so that a pause anywhere else does no harm.

    That rest may have been in the wrong place. So a rest at another level begins a rival trip,
    and if that one succeeds, the lesson asks for a slide from there.
    """

    # What a reading can bring about.
    NEEDS_REST = 1
    NEEDS_SLIDE = 2
    MAGNET_FELT = 3
    MAGNET_LEFT = 4
    REFUSED = 5
    LEARNED = 6

    def __init__(self, settings: list[int], is_aimed: bool = False) -> None:
        variant = settings[schema.VARIANT]
        self.rule = rule.RULES[variant if variant < len(rule.RULES) else 0]
        self.learned_counts = (0, 0, 0)  # zero, on and off, after LEARNED
        self.problem = rule.NO_ZERO  # why the last trip did not count
        self.rests = Rests(self.rule)
        self.trip: Trip | None = None  # under way, from the first rest
        self.judged: Trip | None = None  # the last that came to its end
        self._rival: Trip | None = None  # under way, from a later rest at another level
        self._is_aimed = is_aimed
        self._taught_on = 0 if settings[schema.LEARN] else settings[schema.ON_COUNTS]
        self._unconfirmed_on = 0
        self._shows_magnet = False
        self._ask_in_ms = _FIRST_ASK_MS
        self._glitches = 0
        self._block: list[int] = []
        self._before_block = 0

    def feed(self, counts: int) -> int:
        """Returns one of the six above, or 0."""
        self._block.append(counts)
        if len(self._block) < _BLOCK_READINGS:
            return 0
        news = self._take_block(self._block) or self._show_magnet() or self._ask()
        self._block = []
        if news:
            self._ask_in_ms = _ASK_EVERY_MS
        return news

    def _take_block(self, block: list[int]) -> int:
        before = self._before_block or block[0]
        self._before_block = block[-1]
        readings = [before] + block
        by_size = sorted(readings)
        if not (is_plausible(by_size[0]) and is_plausible(by_size[-1])):
            self._on_glitch()
            return 0
        # Not the very extremes, so that one wrong reading is no magnet.
        first, second = by_size[1], by_size[-2]
        if readings.index(first) > readings.index(second):
            first, second = second, first
        if self._rival:
            self._rival.follow(first, second)
        if self.trip:
            self.trip.follow(first, second)
            if self.trip.has_wrong_zero:
                self.trip = None
                self.problem = rule.WEAKER_FIELD
        return self._on_rest() if self.rests.feed(before, block) else 0

    def _on_glitch(self) -> None:
        self._glitches += 1
        if self._glitches > _MOST_GLITCHES:  # the peak may have been among them
            self.trip = None
            self._rival = None
            self.problem = rule.DEAD_SENSOR

    def _show_magnet(self) -> int:
        is_on_magnet = self.trip is not None and self.trip.is_on_magnet
        if is_on_magnet == self._shows_magnet:
            return 0
        self._shows_magnet = is_on_magnet
        return self.MAGNET_FELT if is_on_magnet else self.MAGNET_LEFT

    def _ask(self) -> int:
        self._ask_in_ms -= _BLOCK_READINGS * SAMPLE_MS
        if self._ask_in_ms > 0:
            return 0
        return self.NEEDS_SLIDE if self.trip else self.NEEDS_REST

    def _on_rest(self) -> int:
        self._glitches = 0
        level = self.rests.level
        if self.trip and self.trip.is_zero(level):
            return self._judge(self.trip) if self.trip.has_felt_magnet() else 0
        if not self.rule.may_be_zero(level):
            return 0
        if not self.trip or self._rival_has_won(level):
            self.trip = self._new_trip()
            self._rival = None
            return self.NEEDS_SLIDE
        if not self._rival_explains(level):
            self._rival = self._new_trip()
        return 0

    def _rival_explains(self, level: int) -> bool:
        """Whether this is a rest at the rival's own zero, or a pause on its magnet."""
        rival = self._rival
        if not rival or rival.has_wrong_zero:
            return False
        return rival.is_zero(level) or rival.is_on_magnet

    def _new_trip(self) -> Trip:
        return Trip(self.rule, self.rests.level, self.rests.noise_x16)

    def _rival_has_won(self, level: int) -> bool:
        rival = self._rival
        if not rival or rival.has_wrong_zero:
            return False
        if abs(level - rival.zero) > self.rule.counts(_RIVAL_WITHIN_UT):
            return False
        try:
            self._thresholds(rival)
        except rule.Refusal:
            return False
        self.problem = rule.UNCONFIRMED
        return True

    def _thresholds(self, trip: Trip) -> tuple[int, int]:
        return self.rule.thresholds(abs(trip.peak), trip.lobe(), trip.noise_x16, self._is_aimed)

    def _judge(self, trip: Trip) -> int:
        self.judged = trip
        self.trip = Trip(self.rule, trip.zero, trip.noise_x16)
        self._rival = None
        try:
            on, off = self._thresholds(trip)
        except rule.Refusal as refusal:
            self.problem = refusal.args[0]
            return self.REFUSED
        if self._needs_second_trip(on):
            self._unconfirmed_on = on
            self.problem = rule.UNCONFIRMED
            return self.NEEDS_SLIDE
        self.learned_counts = (trip.zero, on, off)
        return self.LEARNED

    def _needs_second_trip(self, on: int) -> bool:
        """Thresholds higher by half may come from a coin, or from new magnets."""
        is_raised = 0 < 3 * self._taught_on <= 2 * on
        agrees_with_last = 4 * abs(on - self._unconfirmed_on) <= on
        return is_raised and not agrees_with_last
