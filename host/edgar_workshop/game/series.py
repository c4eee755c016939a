"""A series of games between the same bots, and its summary."""

import statistics
from collections import Counter
from collections.abc import Sequence
from random import Random

from edgar_hardware.errors import InputError, match_name
from edgar_sim.cave.layout import Cave
from edgar_workshop.game.bots import BOT_KINDS
from edgar_workshop.game.rounds import draw_arrangement
from edgar_workshop.game.rules import PLAYER_COUNTS
from edgar_workshop.game.whole_game import TURN_CAP, Result, Setup


def seat_bots(kinds: Sequence[str], players: int | None) -> list[str]:
    """A kind for each seat. A single kind takes all of them."""
    seats = [match_name("bot", kind, BOT_KINDS) for kind in kinds]
    if len(seats) == 1:
        return seats * (players or min(PLAYER_COUNTS))
    if len(seats) not in PLAYER_COUNTS:
        raise InputError(f"--bots: the game has 2 to 4 seats, not {len(seats)}; name fewer bots")
    if players not in (None, len(seats)):
        raise InputError(
            f"--bots: {len(seats)} bots for {players} players; name one a seat, or one for all"
        )
    return seats


def setups(cave: Cave, side: str, bots: Sequence[str], count: int, seed: int) -> list[Setup]:
    """Each game is another round after the one before. A longer series begins the same way."""
    rng = Random(seed)
    series: list[Setup] = []
    for _ in range(count):
        arrangement = draw_arrangement(cave, rng, series[-1].arrangement if series else None)
        series.append(Setup(cave, side, arrangement, tuple(bots), rng.getrandbits(64)))
    return series


class Summary:
    def __init__(self, side: str, bots: Sequence[str], target: str = "model") -> None:
        self._method = "modelled" if target == "model" else "emulated"
        self._side = side
        self._bots = bots
        self.lengths: list[int] = []  # in turns
        self.wins: Counter[int | None] = Counter()  # by seat
        self.disagreements = 0
        self.faulty_games = 0

    @property
    def games(self) -> int:
        return len(self.lengths)

    @property
    def unfinished(self) -> int:
        return self.wins[None]

    def add(self, result: Result) -> None:
        self.lengths.append(len(result.turns))
        self.wins[result.winner] += 1
        self.disagreements += len(result.disagreements)
        self.faulty_games += result.is_faulty

    @property
    def failures(self) -> list[str]:
        counts = {
            "moves on which flame and magnets disagree": self.disagreements,
            "games without a winner": self.unfinished,
            "games with a restart or a missed deadline": self.faulty_games,
        }
        return [f"{what}: {count:,}" for what, count in counts.items() if count]

    def __str__(self) -> str:
        lengths, seats = self.lengths, list(enumerate(self._bots))
        by_bot: Counter[str] = Counter()
        for seat, kind in seats:
            by_bot[kind] += self.wins[seat]
        games = f"{self.games:,} game{'s' * (self.games != 1)}"
        return "\n".join(
            [
                f"{games} on the {self._side} side, {sum(lengths):,} moves ({self._method})",
                f"Turns a game: mean {statistics.mean(lengths):.1f}, "
                f"median {statistics.median(lengths):g}, from {min(lengths)} to {max(lengths)}",
                "",
                "Wins by seat",
                *(self._wins(f"{seat} {kind}", self.wins[seat]) for seat, kind in seats),
                "Wins by bot",
                *(self._wins(kind, wins) for kind, wins in by_bot.items()),
                "",
                f"Disagreements between flame and magnets: {self.disagreements:,}",
                f"Games stopped at the cap of {TURN_CAP:,} turns: {self.unfinished:,}",
                f"FAILED: {'; '.join(self.failures)}" if self.failures else f"Passed: {games}",
            ]
        )

    def _wins(self, label: str, wins: int) -> str:
        return f"  {label:<12}{wins:>7,}{wins / self.games:>8.1%}"
