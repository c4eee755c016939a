"""From a trip's measurements to thresholds. `edgar calibrate` and `edgar margin` use it too."""

# Why there are no thresholds yet.
NO_ZERO = "no zero"
NO_MAGNET = "no magnet"
NOT_BACK = "not back at the zero"
WEAKER_FIELD = "weaker field over steel"
NOT_SLID = "not slid"
TOO_WEAK = "too weak"
TOO_NOISY = "too noisy"
STRONG_LOBE = "strong reversed field"
DEAD_SENSOR = "dead sensor"
UNCONFIRMED = "unconfirmed"

_NOISE_PEAKS = 3  # in rms
_WEAKEST_MAGNET_UT = 10_000
_HIGHEST_ON_PERCENT = 40  # of the peak
_LOBE_PERCENT = 160  # the reversed fields of neighbouring magnets add
_UNAIMED_LOBE_PERCENT = 220  # and the board may lie lower elsewhere
_STEEL_EDGE_PERCENT = 72  # of steel's peak, a ring, is left where a fast pass needs it
_PEAK_TO_LOBE = 20  # roughly; so noise can hide the reversed field of a weak signal


class Refusal(Exception):
    """`args[0]` is one of the reasons above."""


class Rule:
    """All levels are in counts. `on_permille` is of the peak, and `off_percent` of `on`.

    A hand that grazes the magnet, or hovers, looks like a weak build. Unless a maker vouches that
    the trip `is_aimed`, `on` therefore stays above `floor_ut`, which the variant's strongest parts
    need. That is a range for sensors that differ too much for one figure; the reversed field
    chooses within it.
    """

    def __init__(
        self,
        counts_per_10_mt: int,
        on_permille: int,
        off_percent: int,
        floor_ut: tuple[int, int],
        drift_ut: int,
        zero_within_mt: int,
        bias_mt: int = 0,
    ) -> None:
        self._counts_per_10_mt = counts_per_10_mt
        self.on_permille = on_permille
        self.off_percent = off_percent
        self.least_on = self.counts(floor_ut[0])
        self._safe_on = self.counts(floor_ut[1])
        self.drift_ut = drift_ut  # how far the zero may move after the lesson
        self.senses_steel = bias_mt > 0  # steel strengthens the field of a magnet in the figure
        self._bias = self.counts(1000 * bias_mt)
        self._zero_within = self.counts(1000 * zero_within_mt)

    def counts(self, field_ut: int) -> int:
        return (field_ut * self._counts_per_10_mt + 5000) // 10_000

    def may_be_zero(self, level: int) -> bool:
        """Otherwise the figure stands on a magnet, or its sensor is wired wrongly."""
        return abs(abs(level - 2048) - self._bias) <= self._zero_within

    def needed_peak(self, noise_x16: int, is_aimed: bool) -> int:
        needed = self.counts(_WEAKEST_MAGNET_UT)
        if self.senses_steel:
            at_the_edge = self._above_noise(noise_x16, 3) + self._above_noise(noise_x16, 1)
            needed = at_the_edge * 100 // _STEEL_EDGE_PERCENT
        return needed if is_aimed else max(needed, 2 * self.least_on)

    def thresholds(self, peak: int, lobe: int, noise_x16: int, is_aimed: bool) -> tuple[int, int]:
        """On and off: the lowest that reversed field, drift and noise allow, to forgive bad aim.

        `lobe` is the reversed field beside the magnet. Raises Refusal.
        """
        if peak < self.needed_peak(noise_x16, is_aimed):
            raise Refusal(TOO_WEAK)
        above_drift = self._above_noise(noise_x16, 1)
        above_noise = self._above_noise(noise_x16, 3)
        above_lobe = above_drift + lobe * _LOBE_PERCENT // 100
        if not self.senses_steel:
            highest_on = peak * _HIGHEST_ON_PERCENT // 100
            may_hide_lobe = peak < _PEAK_TO_LOBE * _NOISE_PEAKS * noise_x16 // 16
            if above_noise > highest_on:
                raise Refusal(TOO_NOISY)
            if above_lobe > highest_on:
                raise Refusal(STRONG_LOBE)
            if not lobe and not (is_aimed and may_hide_lobe):
                raise Refusal(NOT_SLID)
        on = max(peak * self.on_permille // 1000, above_lobe, above_noise)
        if not is_aimed:
            by_lobe = above_drift + lobe * _UNAIMED_LOBE_PERCENT // 100
            on = max(on, self.least_on, min(by_lobe, self._safe_on))
        off = min(on * self.off_percent // 100, on - (above_noise - above_drift) - 1)
        return on, max(off, min(above_drift, on - 1))

    def _above_noise(self, noise_x16: int, noise_peaks: int) -> int:
        return self.counts(self.drift_ut) + noise_peaks * _NOISE_PEAKS * noise_x16 // 16


# By the setting `variant`.
RULES = (
    Rule(  # reference
        counts_per_10_mt=372,
        on_permille=237,
        off_percent=75,
        floor_ut=(8000, 8000),
        drift_ut=2000,
        zero_within_mt=5,
    ),
    Rule(  # wide
        counts_per_10_mt=372,
        on_permille=300,
        off_percent=71,
        floor_ut=(10_000, 10_000),
        drift_ut=1000,
        zero_within_mt=5,
    ),
    Rule(  # ss49e
        counts_per_10_mt=114,
        on_permille=237,
        off_percent=63,
        floor_ut=(6600, 8300),
        drift_ut=1000,
        zero_within_mt=21,
    ),
    Rule(  # steel
        counts_per_10_mt=186,
        on_permille=237,
        off_percent=50,
        floor_ut=(3200, 3200),
        drift_ut=750,  # 10 K, since neodymium loses 0.12 % a kelvin
        zero_within_mt=17,
        bias_mt=62,
    ),
)
