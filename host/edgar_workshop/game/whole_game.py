"""Bots play a whole game. The firmware decides each fire, which is checked against the plates."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from random import Random

from edgar_hardware.firmware import Firmware
from edgar_sim.cave.layout import START, Arrangement, Cave
from edgar_sim.harness.findings import FAULTS, RunWarning
from edgar_sim.harness.scene import Scene
from edgar_sim.physics.envelope import draw_build
from edgar_sim.trials.judge import expected_along
from edgar_sim.trials.motion import REST_MS, Motion, Observation, carry_out, switched_on
from edgar_workshop.game.bots import Bot, make_bot
from edgar_workshop.game.child import plan_motion, watch
from edgar_workshop.game.rules import Game, Turn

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


@dataclass(frozen=True)
class Result:
    side: str
    arrangement: Arrangement
    bots: tuple[str, ...]
    winner: int | None  # None if the game was stopped at the cap
    turns: Sequence[Turn]
    disagreements: Sequence[str]  # one for each move on which flame and magnets differ
    warnings: Sequence[RunWarning] = ()

    @property
    def is_faulty(self) -> bool:
        return any(kind in FAULTS for kind, _ in self.warnings)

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
    with switched_on(
        magnets_mm,
        draw_build(rng),
        cave.fields[START].at_mm,
        rng.getrandbits(32),
        settings,
        firmware=setup.firmware,
        flame_pixels=setup.flame_pixels,
    ) as scene:
        while game.winner is None and len(game.turns) < TURN_CAP:
            roll = game.roll_die()
            move = bots[game.player].choose(game.view())
            game.check_move(move)
            motion = plan_motion(game.board, roll, move, rng)
            if pauses.random() < setup.breaks:
                scene.wait(1000 * (_IDLE_S + pauses.random()))
                asleep = True
            seen = carry_out(scene, motion)
            # Some turns in a row without a magnet outlast the short idle time too.
            slept = asleep or bool(setup.breaks and len(seen.times_ms("sleep")))
            if slept:
                seen, asleep = _landing_after_sleep(scene, asleep)
            game.move(move, seen.fire)
            proven = watch(game.board, seen)
            for bot in bots:
                bot.see(proven)
            if difference := _difference(cave, burning, move[-1:] if slept else move, seen):
                disagreements.append(f"turn {len(game.turns)}, {' > '.join(move)}: {difference}")
    warnings = scene.target.probe.warnings
    return Result(
        game.side, setup.arrangement, setup.bots, game.winner, game.turns, disagreements, warnings
    )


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
    due = len(expected.reached_mm), expected.fire
    shown = len(seen.times_ms("magnet_found")), seen.fire
    return (
        None
        if shown == due
        else f"Edgar showed {_describe(*shown)}, the plates say {_describe(*due)}"
    )


def _describe(magnets: int, fire: bool) -> str:
    return f"{magnets} found and {'fire' if fire else 'dark'} at rest"
