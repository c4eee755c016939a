"""Bots play a whole game. The firmware decides each fire, which is checked against the plates."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from random import Random

from edgar_hardware.firmware import Firmware, load_firmware
from edgar_hardware.variants import variant_of
from edgar_host.testing.targets.kinds import choose_target
from edgar_sim.cave.layout import START, Arrangement, Cave
from edgar_sim.harness.findings import RunWarning
from edgar_sim.harness.flames import OFF_CENTRE_MM
from edgar_sim.harness.scene import Scene
from edgar_sim.harness.target import Conditions
from edgar_sim.physics.build import POLARITIES, Build
from edgar_sim.physics.envelope import OFFSET_MM, draw_build, part_tolerances
from edgar_sim.scenario.setup import as_built
from edgar_sim.trials.judge import expected_along, wrong_flames
from edgar_sim.trials.motion import REST_MS, Motion, Observation, carry_out, switched_on
from edgar_workshop.game.bots import Bot, make_bot
from edgar_workshop.game.child import plan_motion, watch
from edgar_workshop.game.rules import Game, Turn
from edgar_workshop.game.sightings import Sighting

TURN_CAP = 1000

_IDLE_S = 10  # he sleeps sooner than the usual ten minutes, which would only cost time
_WAKES_WITHIN_MS = 600


@dataclass(frozen=True)
class Setup:
    """All that decides a game."""

    cave: Cave
    side: str
    arrangement: Arrangement
    bots: tuple[str, ...]  # by seat
    seed: int
    breaks: float = 0  # the share of turns before which Edgar falls asleep
    firmware: Firmware | None = None  # None is the installed one
    flame_pixels: int | None = None
    target: str = "model"


@dataclass(frozen=True)
class Result:
    side: str
    arrangement: Arrangement
    bots: tuple[str, ...]
    winner: int | None  # None if the game was stopped at the cap
    turns: Sequence[Turn]
    disagreements: Sequence[str]  # one for each move on which flame and magnets differ
    warnings: Sequence[RunWarning] = ()
    is_faulty: bool = False  # one of the warnings fails a run

    @property
    def problems(self) -> list[str]:
        capped = [f"no winner after the cap of {len(self.turns)} turns"] * (self.winner is None)
        return [*self.disagreements, *capped, *(f"warning, {each}" for each in self.warnings)]

    def as_json(self) -> dict[str, object]:
        return {
            "side": self.side,
            **self.arrangement.as_json(),
            "players": len(self.bots),
            "bots": self.bots,
            "winner": self.winner,
            "disagreements": len(self.disagreements),
            "warnings": [warning._asdict() for warning in self.warnings],
            "turns": [asdict(turn) for turn in self.turns],
        }


def play_game(setup: Setup, bots: Sequence[Bot] | None = None) -> Result:
    """`bots` take the seats in place of new ones of the setup's kinds."""
    cave, rng = setup.cave, Random(setup.seed)
    game = Game(cave, setup.side, len(setup.bots), Random(rng.getrandbits(64)))
    bots = bots or [make_bot(kind, Random(rng.getrandbits(64))) for kind in setup.bots]
    magnets_mm, burning = cave.magnets_mm(setup.arrangement), cave.burning(setup.arrangement)
    disagreements, asleep = [], False
    pauses = Random(setup.seed + 1)  # apart, so that breaks leave cards and rolls as they are
    settings = {"idle_s": _IDLE_S} if setup.breaks else {}
    built = as_built(setup.firmware or load_firmware())
    is_edgar = built.conditions.firmware.is_edgar
    with (
        choose_target(setup.target).connect() as connection,
        switched_on(
            magnets_mm,
            _draw_build(built.build, built.conditions, rng),
            cave.fields[START].at_mm,
            rng.getrandbits(32),
            settings,
            firmware=setup.firmware,
            flame_pixels=setup.flame_pixels,
            make_target=connection.make_target,
        ) as scene,
    ):
        while game.winner is None and len(game.turns) < TURN_CAP:
            roll = game.roll_die()
            move = bots[game.player].choose(game.view())
            game.check_move(move)
            motion = plan_motion(
                game.board, roll, move, rng, OFFSET_MM if is_edgar else OFF_CENTRE_MM
            )
            if pauses.random() < setup.breaks:
                scene.wait(1000 * (_IDLE_S + pauses.random()))
                asleep = is_edgar
            seen = carry_out(scene, motion)
            # Some turns in a row without a magnet outlast the short idle time too.
            slept = asleep or bool(setup.breaks and len(seen.times_ms("sleep")))
            if slept:
                seen, asleep = _landing_after_sleep(scene, asleep)
            game.move(move, seen.fire)
            # Other firmware does not promise how long a flame lasts, so only its landings tell.
            proven = (
                watch(game.board, seen) if is_edgar else [Sighting(frozenset(move[-1:]), seen.fire)]
            )
            for bot in bots:
                bot.see(proven)
            if difference := _difference(cave, burning, move[-1:] if slept else move, seen):
                disagreements.append(f"turn {len(game.turns)}, {' > '.join(move)}: {difference}")
    warnings = scene.target.probe.warnings
    is_faulty = any(built.conditions.rules.fails(kind) for kind, _ in warnings)
    return Result(
        game.side,
        setup.arrangement,
        setup.bots,
        game.winner,
        game.turns,
        disagreements,
        warnings,
        is_faulty,
    )


def _draw_build(nominal: Build, conditions: Conditions, rng: Random) -> Build:
    """Only thresholds that were chosen for the parts' tolerances are held to them."""
    variant = variant_of(conditions.all_settings)
    if conditions.firmware.is_edgar and not variant.needs_calibration:
        return draw_build(rng, nominal, part_tolerances(variant, conditions.settings))
    return replace(nominal, polarity=rng.choice(POLARITIES))


def _landing_after_sleep(scene: Scene, began_asleep: bool) -> tuple[Observation, bool]:
    """What he shows once he has had the time to wake, and whether he is asleep then."""
    scene.wait(_WAKES_WITHIN_MS - 2 * REST_MS)
    events = list(scene.target.probe.events)
    seen = carry_out(scene, Motion((), speed_mm_s=1))
    changes = [event.event for event in (*events, *seen.events) if event.event in ("sleep", "wake")]
    return seen, changes[-1] == "sleep" if changes else began_asleep


def _difference(
    cave: Cave, burning: frozenset[str], move: Sequence[str], seen: Observation
) -> str | None:
    expected = expected_along(cave, burning, move)
    if seen.has_only_flames:
        return next((error.message for error in wrong_flames(seen, expected)), None)
    due = len(expected.reached_mm), expected.fire
    shown = len(seen.times_ms("magnet_found")), seen.fire
    return (
        None
        if shown == due
        else f"Edgar showed {_describe(*shown)}, the plates say {_describe(*due)}"
    )


def _describe(magnets: int, fire: bool) -> str:
    return f"{magnets} found and {'fire' if fire else 'dark'} at rest"
