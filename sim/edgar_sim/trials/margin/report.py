"""The whole answer for one design, for programs and for people."""

import textwrap
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from edgar_sim.physics.envelope import GAP_TOLERANCE_MM
from edgar_sim.trials.margin.advice import (
    PROOF_PASSES,
    Advice,
    advise,
    largest_offset_mm,
    largest_tilt_deg,
)
from edgar_sim.trials.margin.design import Design
from edgar_sim.trials.margin.reasons import reasons
from edgar_sim.trials.margin.survey import (
    HARSH_PASSES,
    Progress,
    Tally,
    first_failure,
    silently,
    survey,
)

_LINE_WIDTH = 78
_TEACH = "Run: edgar calibrate"


@dataclass(frozen=True)
class Report:
    design: Design
    tally: Tally
    largest_offset_mm: float | None
    largest_tilt_deg: float | None  # at the design's offset; None if that fails upright
    reasons: Sequence[str]
    advice: Sequence[Advice]
    stored_fault: str | None = None  # in a real dragon's settings; teaching him mends it

    @property
    def ok(self) -> bool:
        return not (self.tally.errors or self.reasons or self.stored_fault)

    def as_json(self) -> dict[str, object]:
        return {
            "ok": self.ok,
            "passes": self.tally.passes,
            **asdict(self.tally.errors),
            "max_offset_mm": self.largest_offset_mm,
            "max_tilt_deg": self.largest_tilt_deg,
            "reasons": [*filter(None, [self.stored_fault]), *self.reasons],
            "advice": [_TEACH] * bool(self.stored_fault) + [each.text for each in self.advice],
        }

    def __str__(self) -> str:
        design, tally, errors = self.design, self.tally, self.tally.errors
        tilt_deg = design.build.tilt_deg
        leaning = f", leaning up to {tilt_deg:g}°" if tilt_deg else ""
        lines = [
            design.describe(),
            f"Modelled with the gap ±{GAP_TOLERANCE_MM} mm and Edgar up to "
            f"{design.offset_mm:g} mm off centre{leaning}:",
            "",
            f"  passes          {tally.passes:>9,}",
            f"  missed magnets  {errors.missed:>9,}",
            f"  extra fires     {errors.extra:>9,}",
            f"  wrong landings  {errors.wrong_landings:>9,}",
            "",
            self._verdict(),
            self._leeway(),
        ]
        if self.largest_tilt_deg is not None:
            bears = (
                f"may lean {self.largest_tilt_deg:g}°" if self.largest_tilt_deg else "must not lean"
            )
            lines.append(f"At {design.offset_mm:g} mm off centre he {bears}.")
        if self.stored_fault:
            lines += ["", "His settings:", _item(self.stored_fault), f"  - {_TEACH}"]
        if self.reasons:
            lines += ["", "Why:", *map(_item, self.reasons)]
        if self.advice:
            lines += ["", f"Any one of these made no error in {PROOF_PASSES:,} passes:"]
            lines += [f"  - {advice.text}" for advice in self.advice]  # a command stays one line
        elif self.reasons:
            lines += ["", "No change that was tried helps; place the cave's magnets further apart."]
        return "\n".join(lines)

    def _verdict(self) -> str:
        if self.tally.errors:
            verdict = f"This build fails: {self.tally.failed:,} of the passes went wrong."
            if refused := self.tally.refused:
                verdict += f"\n{refused:,} of them count as misses because calibration was refused."
            return verdict
        if self.reasons:
            return "This build fails: not in these passes, but in harsher ones within its limits."
        if self.stored_fault:
            return "This dragon fails, though his build would work."
        return "This build works."

    def _leeway(self) -> str:
        if self.largest_offset_mm is None:
            return "It goes wrong even with Edgar on the very centre of each field."
        return f"A child may be {self.largest_offset_mm:g} mm off a field's centre."


def assess(design: Design, passes: int, seed: int, progress: Progress = silently) -> Report:
    tally = survey(design, passes, seed, progress)
    offset_mm, just_beyond = largest_offset_mm(design, tally, seed)
    too_little_leeway = just_beyond.least_failing_offset_mm <= design.offset_mm
    if not tally.errors and not too_little_leeway:
        tilt_deg = max(largest_tilt_deg(design, seed), design.build.tilt_deg)
        return Report(design, tally, offset_mm, tilt_deg, [], [])
    upright = design.with_build(tilt_deg=0)
    tilt_is_to_blame = upright != design and not first_failure(upright, HARSH_PASSES, seed, True)
    borne_deg = largest_tilt_deg(design, seed, design.build.tilt_deg) if tilt_is_to_blame else None
    why = reasons(design, tally.errors or just_beyond.errors)
    return Report(
        design, tally, offset_mm, borne_deg, why, advise(design, offset_mm, seed, progress)
    )


def _item(text: str) -> str:
    return textwrap.fill(text, _LINE_WIDTH, initial_indent="  - ", subsequent_indent="    ")
