"""Measure a trip over the board: a rest, a slide over a magnet, and a rest at the same level."""

from edgar_firmware.lesson.rule import Rule
from edgar_firmware.play import SAMPLE_MS

REST_MS = 1000  # people are told 2 s, and count fast
_STEADY_UT = 200
_SAME_LEVEL_UT = 500


class Rests:
    """Finds each second in which the readings were steady, with its `level` and its noise."""

    def __init__(self, rule: Rule) -> None:
        self._steady_counts = rule.counts(_STEADY_UT)
        self.level = 0
        self.noise_x16 = 0  # rms, in sixteenths of a count
        self._restart()

    def _restart(self) -> None:
        self._readings = 0
        self._sum = 0
        self._jumps = 0  # from each reading to the next, added up

    def feed(self, before: int, block: list[int]) -> bool:
        """Whether these readings, which follow the one `before`, complete a rest."""
        jumps = 0
        for counts in block:
            jumps += abs(counts - before)
            before = counts
        if self._readings:
            # A block's sum may be off by as much as a quiet block's jumps: that is just noise.
            noise = min(jumps, self._jumps * len(block) // self._readings)
            off_by = abs(sum(block) - self._sum * len(block) // self._readings)
            if off_by > len(block) * self._steady_counts + noise:
                self._restart()
        self._readings += len(block)
        self._sum += sum(block)
        self._jumps += jumps
        if self._readings * SAMPLE_MS < REST_MS:
            return False
        self.level = (self._sum + self._readings // 2) // self._readings
        jump_x16 = 16 * self._jumps // self._readings
        self.noise_x16 = jump_x16 * 100 // 113  # noise jumps by 1.13 times its rms, on average
        self._restart()
        return True


class Trip:
    """What the sensor has felt since a rest, whose level is taken for the zero. All in counts.

    Beside a magnet the field is reversed, so a slide over one swings three times: a little one
    way, far the other, and a little back. The small swings, its lobes, do not depend on the hand's
    aim, and prove that the figure was on the board.
    """

    def __init__(self, rule: Rule, zero: int, noise_x16: int) -> None:
        self._rule = rule
        self.zero = zero
        self.noise_x16 = noise_x16
        self.peak = 0  # the farthest swing, with its sign
        self.is_on_magnet = False
        self.has_wrong_zero = False
        self._noise_band = max(3 * noise_x16 // 16, rule.counts(_STEADY_UT))
        self._swing = 0
        self._swing_before = 0
        self._beside_peak = [0, 0]  # the swings before and after it

    def follow(self, first: int, second: int) -> None:
        """Take the two extremes of a block of readings, in the order in which they came."""
        signals = first - self.zero, second - self.zero
        for signal in signals:
            self._follow_swing(signal)
        needed = max(self._rule.least_on, abs(self.peak) // 3)
        if self.is_on_magnet:
            needed //= 2
        self.is_on_magnet = max(abs(signals[0]), abs(signals[1])) >= needed

    def _follow_swing(self, signal: int) -> None:
        if abs(signal) <= self._noise_band:
            return
        if signal * self._swing < 0:
            self._swing_before = self._swing
            self._swing = signal
        elif abs(signal) > abs(self._swing):
            self._swing = signal
        if abs(self._swing) > abs(self.peak):
            self.peak = self._swing
            self._beside_peak = [self._swing_before, 0]
        elif self._swing_before == self.peak:
            self._beside_peak[1] = self._swing
        if self._rule.senses_steel:  # steel can only strengthen the figure's own field
            weaker_by = -signal if self.zero > 2048 else signal
            if weaker_by > self._noise_band + self._rule.counts(_SAME_LEVEL_UT):
                self.has_wrong_zero = True

    def has_felt_magnet(self) -> bool:
        return abs(self.peak) >= self._rule.least_on

    def is_zero(self, level: int) -> bool:
        tolerance = max(self._rule.counts(_SAME_LEVEL_UT), abs(self.peak) // 40)
        return abs(level - self.zero) <= tolerance

    def lobe(self) -> int:
        """The reversed field beside the strongest magnet; 0 if there was no slide through it."""
        if self._rule.senses_steel:
            return 0
        peak = abs(self.peak)
        lobes = [abs(swing) for swing in self._beside_peak if peak // 50 < abs(swing) <= peak // 2]
        if not self._rule.may_be_zero(self.zero + self.peak * 5 // 6):  # a peak may hold a lobe
            return max(lobes) if lobes else 0
        # Peak and zero could change places, so both rests may have been on a magnet. Only a
        # lobe of the usual size on each side shows which is which.
        likely_lobes = [lobe for lobe in lobes if peak // 25 < lobe < peak // 6]
        return max(likely_lobes) if len(likely_lobes) == 2 else 0
