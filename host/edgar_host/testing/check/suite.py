"""Every check, in the order in which a newcomer would mend them."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from edgar_host.testing.check import forks, play, resources, sound
from edgar_host.testing.check.bench import Bench, Failed, Skipped


class Check(NamedTuple):
    name: str
    run: Callable[[Bench], str]
    advice: str  # where to look if it fails
    for_forks: bool = False
    is_basic: bool = False  # if it fails, the others would only say the same


CHECKS = (
    Check("start", play.start, "With no magnet the sensor reads half its range.", is_basic=True),
    Check("fire", play.fire, "Keep reading the sensor, and follow it both ways.", is_basic=True),
    Check("poles", play.poles, "A south pole reads below the zero: judge the distance from it."),
    Check("speed", play.speed, "At 1 m/s a magnet lasts about 20 ms: read more often."),
    Check("aim", play.aim, "Off centre the field is weaker and shorter: lower the threshold."),
    Check("neighbours", play.neighbours, "Keep reading while a flame or a sound goes on."),
    Check(
        "landings",
        play.landings,
        "Burn while on a magnet, and go out soon after leaving it. A new magnet must cancel the "
        "timer that would end the last flame.",
    ),
    Check("beside", play.beside, "Raise the threshold above the reversed field around a magnet."),
    Check("resting", play.resting, "Do not take a lasting field for the zero, nor doze off."),
    Check("edge", play.edge, "Let go at a lower field than the one that lights the flame."),
    Check("switch-on", play.switch_on, "The dragon may stand on a magnet when it is switched on."),
    Check("glitch", play.glitch, "Believe a change only when two readings in a row agree."),
    Check("sound", sound.sound, "Sound for each landing on a magnet and nowhere else, and end it."),
    Check("clock-wrap", play.clock_wrap, "Use time.ticks_diff and ticks_add, never - + or <."),
    Check("game", play.game, "Look for what builds up, or is left over from an earlier move."),
    Check("tolerances", forks.tolerances, "Try the thresholds with `edgar margin`.", True),
    Check("sleep", forks.sleep, "Sleep when left alone, with all off, and wake at a magnet.", True),
    Check("sensor-faults", forks.sensor_faults, "A reading at either end is no magnet.", True),
    Check("battery", forks.battery, "Warn once, when the cells have stayed low.", True),
    Check("button", forks.button, "Look at button.py, and at what it stores.", True),
    Check("lesson", forks.lesson, "Look at lesson/, and at what is stored after it.", True),
    Check("settings", forks.settings, "Use the stored settings, and not constants.", True),
    Check("leaks", resources.leaks, "Keep nothing for each reading or magnet."),
    Check("garbage", resources.garbage, "In the loop use whole numbers, and make no objects."),
    Check("timing", resources.timing, "Look for slow code, or for a sleep in a driver."),
)


class Result(NamedTuple):
    name: str
    verdict: Literal["passed", "failed", "skipped"]
    summary: str  # the figure, the reason or the failure
    advice: str = ""
    scenario: str = ""

    @property
    def message(self) -> str:
        if self.verdict != "failed":
            return self.summary
        again = "To see it again, save this as a scenario for `edgar run`:"
        return "\n".join([self.summary, self.advice, again, self.scenario])


def run_checks(bench: Bench, checks: list[Check]) -> Iterator[Result]:
    failed_basic = ""
    for check in checks:
        try:
            if check.for_forks and not bench.is_edgar:
                raise Skipped("it is for forks of Edgar's firmware")
            if failed_basic:
                raise Skipped(f"`{failed_basic}` must pass first")
            result = Result(check.name, "passed", check.run(bench))
        except Skipped as reason:
            result = Result(check.name, "skipped", str(reason))
        except Failed as failure:
            advice = failure.advice or check.advice
            result = Result(check.name, "failed", str(failure), advice, failure.scenario)
            failed_basic = check.name if check.is_basic else ""
        yield result
