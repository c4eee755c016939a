"""The one rule for thresholds. `edgar calibrate` and `edgar margin` run this code too."""

# Why a trip gives no thresholds.
NO_MAGNET, NOT_SLID, TWO_LEVELS, TOO_WEAK, TOO_NOISY, STRONG_LOBE, NO_ZERO, DEAD_SENSOR = range(8)

_NOISE_PEAKS = 3  # in rms
_WEAKEST_MAGNET_UT = 10_000
_HIGHEST_ON_PERCENT = 40  # of the peak
_LOBE_PERCENT = 160  # the reversed fields of neighbouring magnets add
_UNWATCHED_LOBE_PERCENT = 220  # and the board may lie lower elsewhere
_STEEL_EDGE_PERCENT = 72  # of steel's peak, a ring, is left where a fast pass needs it


class Refusal(Exception):
    """`args[0]` is one of the reasons above."""


class Rule:
    """All levels are in counts. `on_permille` is of the peak, and `off_percent` of `on`.

    A hand that grazes the magnet, or hovers, looks like a weak build. Where nobody has watched the
    hand, `on` therefore stays above `floor_ut`, which the variant's strongest parts need. That is a
    range for sensors that differ too much for one figure; the reversed field chooses within it.
    """

    def __init__(
        self,
        mt_counts_x10: int,
        on_permille: int,
        off_percent: int,
        floor_ut: tuple[int, int],
        drift_ut: int,
        zero_within_mt: int,
        bias_mt: int = 0,
    ) -> None:
        self._mt_counts_x10 = mt_counts_x10
        self.on_permille = on_permille
        self.off_percent = off_percent
        self._least_on, self._safe_on = map(self.counts, floor_ut)
        self.drift_ut = drift_ut  # how far the zero may move after the lesson
        self.senses_steel = bias_mt > 0  # with a magnet of his own, whose field steel strengthens
        self._bias = self.counts(1000 * bias_mt)
        self._zero_within = self.counts(1000 * zero_within_mt)

    def counts(self, field_ut: int) -> int:
        return (field_ut * self._mt_counts_x10 + 5000) // 10_000

    def may_be_zero(self, level: int) -> bool:
        """Otherwise he stands on a magnet, or his sensor is wired wrongly."""
        return abs(abs(level - 2048) - self._bias) <= self._zero_within

    def needed_peak(self, noise_x16: int, watched: bool) -> int:
        needed = self.counts(_WEAKEST_MAGNET_UT)
        if self.senses_steel:
            at_the_edge = self._above_noise(noise_x16, 3) + self._above_noise(noise_x16, 1)
            needed = at_the_edge * 100 // _STEEL_EDGE_PERCENT
        return needed if watched else max(needed, 2 * self._least_on)

    def thresholds(self, peak: int, lobe: int, noise_x16: int, watched: bool) -> tuple[int, int]:
        """On and off: the lowest that reversed field, drift and noise allow, to forgive bad aim.

        `lobe` is the reversed field beside the magnet. Raises Refusal.
        """
        above_drift = self._above_noise(noise_x16, 1)
        above_noise = self._above_noise(noise_x16, 3)
        above_lobe = above_drift + lobe * _LOBE_PERCENT // 100
        if peak < self.needed_peak(noise_x16, watched):
            raise Refusal(TOO_WEAK)
        if not self.senses_steel:
            if above_noise > peak * _HIGHEST_ON_PERCENT // 100:
                raise Refusal(TOO_NOISY)
            if above_lobe > peak * _HIGHEST_ON_PERCENT // 100:
                raise Refusal(STRONG_LOBE)
        on = max(peak * self.on_permille // 1000, above_lobe, above_noise)
        if not watched:
            by_lobe = above_drift + lobe * _UNWATCHED_LOBE_PERCENT // 100
            on = max(on, self._least_on, min(by_lobe, self._safe_on))
        off = min(on * self.off_percent // 100, on - (above_noise - above_drift) - 1)
        return on, max(off, min(above_drift, on - 1))

    def _above_noise(self, noise_x16: int, noise_peaks: int) -> int:
        return self.counts(self.drift_ut) + noise_peaks * _NOISE_PEAKS * noise_x16 // 16


# By the setting `variant`: reference, wide, ss49e, steel. Steel's drift is 10 K, since
# neodymium loses 0.12 % a kelvin.
RULES = (
    Rule(372, 237, 75, (8000, 8000), 2000, 5),
    Rule(372, 300, 71, (10_000, 10_000), 1000, 5),
    Rule(114, 237, 63, (6600, 8300), 1000, 21),
    Rule(186, 237, 50, (3200, 3200), 750, 17, bias_mt=62),
)
