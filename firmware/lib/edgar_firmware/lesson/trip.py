"""Follow a trip over the board, sample by sample: a rest, over a magnet, and a rest again.

Beside a magnet the field is reversed, so a slide over one swings three times: a little one way,
far the other, and a little back. The small swings do not depend on the hand's aim, and prove that
he was on the board.
"""

from edgar_firmware.lesson import rule
from edgar_firmware.lesson.rule import Refusal
from edgar_firmware.play import SAMPLE_MS
from edgar_firmware.play.health import HIGHEST_COUNTS, LOWEST_COUNTS

# What a sample can complete.
RESTED, CROSSED, LEARNED = range(1, 4)

FAINTEST_UT = 3000
_REST_MS = 1500  # people are told 2 s, and count fast
_WATCHED_REST_MS = 450  # short enough for a figure that is held in the air
_BLOCK_MS = 50
_BLOCK = _BLOCK_MS // SAMPLE_MS
_STEADY_UT = 200
_SAME_LEVEL_UT = 500
_SHELF_MS = 150
_ABOVE_SHELF_UT = 2000
_PATIENCE_AT_REST_MS = 5000
_PATIENCE_MS = 20_000
_MOST_GLITCHES = 4
_MOST_SWINGS = 400
_PEAK_TO_LOBE = 20  # roughly; so noise can hide the reversed field of a weak signal


class Trip:
    """`feed` raises Refusal, and then begins afresh. Levels are in counts.

    It is `watched` if a maker follows instructions and reads the figures, as in `edgar calibrate`.
    That has its own time limit, so a watched trip may take as long as it likes.
    """

    def __init__(self, variant: int, watched: bool = False) -> None:
        self.rule = rule.RULES[variant if variant < len(rule.RULES) else 0]
        self._watched = watched
        self._needed_rest_ms = _WATCHED_REST_MS if watched else _REST_MS
        self._older = self._newer = -1
        self._samples = self._sum = self._jitter = 0  # of the current block
        self._rest_ms = self._rest_sum = self._rest_jitter = 0
        self.level = self.zero = self.noise_x16 = self.peak = self.lobe = 0
        self.thresholds = (0, 0)
        self.has_rested = False
        self._begin()

    def feed(self, counts: int) -> int:
        """Returns RESTED, CROSSED, LEARNED or 0."""
        try:
            if not LOWEST_COUNTS <= counts <= HIGHEST_COUNTS:
                self._glitches += 1
                if self._glitches > _MOST_GLITCHES:
                    raise Refusal(rule.DEAD_SENSOR)
                return 0
            older, newer = self._older, self._newer
            self._older, self._newer = newer, counts
            if older < 0:
                return 0
            if self._has_zero:  # the median of three, so that a glitch is no magnet
                self._follow(max(min(older, newer), min(max(older, newer), counts)) - self.zero)
            self._sum += counts
            self._jitter += abs(counts - newer)
            self._samples += 1
            return self._end_block() if self._samples == _BLOCK else 0
        except Refusal:
            self._begin()
            raise

    @property
    def has_seen_magnet(self) -> bool:
        return self._has_zero and abs(self.peak) >= self._faintest

    def give_up(self) -> int:
        """Why there are no thresholds yet."""
        if not self._has_zero:
            return rule.NO_ZERO
        return rule.TWO_LEVELS if self.has_seen_magnet else rule.NO_MAGNET

    def _begin(self) -> None:
        self._has_zero = self._on_magnet = False
        self._swings = [0]  # how far the signal went, each time that it changed sides
        self._glitches = self._waited_ms = self._shelf = self._block_peak = 0

    def _follow(self, signal: int) -> None:
        if -self._band <= signal <= self._band:
            return
        swing = self._swings[-1]
        if signal * swing < 0:
            self._swings.append(signal)
        elif abs(signal) > abs(swing):
            self._swings[-1] = signal
        if abs(signal) > self._block_peak:
            self._block_peak = abs(signal)
            if abs(signal) > abs(self.peak):
                if abs(self.peak) < self._faintest <= abs(signal):
                    self._rest_ms = 0  # the first rest is over, even if this block looks steady
                self.peak = signal

    def _end_block(self) -> int:
        self._follow_rest()
        self._waited_ms += _BLOCK_MS
        if self._waited_ms > _PATIENCE_MS and not self._watched:
            raise Refusal(self.give_up())
        if len(self._swings) > _MOST_SWINGS:
            raise Refusal(rule.TOO_NOISY)
        is_resting = self._rest_ms >= self._needed_rest_ms
        self.has_rested |= is_resting
        if self.has_seen_magnet:
            return self._end_at_rest() if is_resting else self._note_magnet()
        if is_resting and self.rule.may_be_zero(self.level):
            return self._take_zero()
        if self._rest_ms >= _PATIENCE_AT_REST_MS:
            self._rest_ms = 0
            raise Refusal(rule.NO_ZERO)
        return 0

    def _follow_rest(self) -> None:
        """A rest is a run of blocks at one level. `_jitter` is 1.13 times the noise a sample."""
        steady = _BLOCK * self.rule.counts(_STEADY_UT) + 3 * self._jitter // 4
        if not self._rest_ms or abs(self._sum - self.level * _BLOCK) > steady:
            self._rest_ms = self._rest_sum = self._rest_jitter = 0
        self._rest_ms += _BLOCK_MS
        if self._rest_ms <= self._needed_rest_ms:
            self._rest_sum += self._sum
            self._rest_jitter += self._jitter
            samples = self._rest_ms // SAMPLE_MS
            self.level = (self._rest_sum + samples // 2) // samples
        self._samples = self._sum = self._jitter = 0
        if self._has_zero and self._rest_ms == _SHELF_MS and not self._shelf:
            self._note_shelf(self.level - self.zero)

    def _note_shelf(self, apart: int) -> None:
        """A short pause at a level that could be the true zero."""
        if self.rule.senses_steel:
            outwards = apart if self.zero > 2048 else -apart
            is_shelf = outwards > self.rule.counts(_SAME_LEVEL_UT)
        else:
            is_shelf = abs(apart) > 4 * self._faintest and self.rule.may_be_zero(self.level)
        if is_shelf:
            self._shelf = abs(self.peak)

    def _take_zero(self) -> int:
        """Until he has seen a magnet, the latest rest is the zero."""
        if self._has_zero and abs(self.level - self.zero) <= self.rule.counts(_SAME_LEVEL_UT):
            return 0
        self._begin()
        self._has_zero = True
        self.zero, self.peak = self.level, 0
        self.noise_x16 = self._rest_jitter * 71 // (5 * self._needed_rest_ms // SAMPLE_MS)
        self._band = max(3 * self.noise_x16 // 16, self.rule.counts(_STEADY_UT))
        self._faintest = max(self.rule.counts(FAINTEST_UT), 4 * self.noise_x16 // 16)
        return RESTED

    def _note_magnet(self) -> int:
        was_on = self._on_magnet
        least = max(abs(self.peak) // 2, self._faintest * 3 // 2)
        self._on_magnet = self._block_peak >= (least // 2 if was_on else least)
        self._block_peak = 0
        if was_on or not self._on_magnet:
            return 0
        self._waited_ms = 0
        return CROSSED

    def _end_at_rest(self) -> int:
        peak = abs(self.peak)
        apart = self.level - self.zero
        if abs(apart) > max(self.rule.counts(_SAME_LEVEL_UT), peak // 40):
            # A pause on a magnet, or in its reversed field, does no harm. A rest on the other
            # side of the zero may be the true zero.
            doubts_zero = apart * self.peak > 0 and abs(apart) < peak // 4
            if doubts_zero or (self._rest_ms >= _PATIENCE_AT_REST_MS and not self._watched):
                raise Refusal(rule.TWO_LEVELS)
            return 0
        self.lobe = 0 if self.rule.senses_steel else self._lobe()
        self.thresholds = self.rule.thresholds(peak, self.lobe, self.noise_x16, self._watched)
        if self.rule.senses_steel:
            self._check_steel()
        elif self._shelf and not self._watched:  # both rests may have been on a magnet
            raise Refusal(rule.TWO_LEVELS)
        elif not self.lobe and not (self._watched and peak < _PEAK_TO_LOBE * self._band):
            raise Refusal(rule.NOT_SLID)
        self._begin()
        return LEARNED

    def _lobe(self) -> int:
        """The reversed field beside the strongest magnet; 0 if he did not slide through it."""
        at = self._swings.index(self.peak)
        sides = self._swings[max(at - 1, 0) : at] + self._swings[at + 1 : at + 2]
        lobes = [abs(side) for side in sides if 2 <= abs(self.peak) // (abs(side) or 1) < 50]
        return max(lobes) if len(lobes) >= (1 if self._watched else 2) else 0

    def _check_steel(self) -> None:
        """Steel only strengthens the field. A shelf below the peak is a table of steel."""
        inwards = -1 if self.zero > 2048 else 1
        dips = max(swing * inwards for swing in self._swings)
        shelf = self._shelf and abs(self.peak) - self._shelf > self.rule.counts(_ABOVE_SHELF_UT)
        if shelf or dips > self._band + self.rule.counts(_SAME_LEVEL_UT):
            raise Refusal(rule.TWO_LEVELS)
