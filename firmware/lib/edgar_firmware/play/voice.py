"""Edgar's sounds, played a note at a time so that sensing never waits."""

from collections import deque

from edgar_firmware import const
from edgar_firmware.config.schema import NO_PIN
from edgar_firmware.play import NEVER_MS

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from edgar_firmware.board import Board
    from edgar_firmware.play.scheduler import Scheduler

NOTE_MS = 24
ROAR_AFTER_MS = 600
_MOST_WAITING = const(4)
_BETWEEN_TUNES_MS = const(300)

# A tune is the pitch of each note in Hz; 0 is a rest.
GREETING = (1400, 1750, 2100, 2450, 2800, 2800)
PUFF = (3000, 2437, 1575)
FIRE: tuple[int, ...] = PUFF + (0,) * (ROAR_AFTER_MS // NOTE_MS - len(PUFF))
FIRE += (260, 351, 352, 443, 445, 446, 537, 538)  # the roar rises,
FIRE += (530, 603, 537, 610, 544, 477, 551, 484, 418, 491, 425, 498)  # falls,
FIRE += (432, 365, 439, 372, 306, 379, 313, 386, 320)  # and fades
SENSOR_WARNING = (2400, 2400, 2400, 2400, 0, 0, 0) * 3
BATTERY_WARNING = (1800,) * 7 + (1350,) * 7 + (900,) * 10
DAMAGED_GREETING = (2800, 2450, 2100, 1750, 1400, 1050)
SILENCE = ()
SNORE = (0,)  # only as a clip


class Voice:
    def __init__(self, board: "Board", scheduler: "Scheduler") -> None:
        self._board = board
        self._scheduler = scheduler
        self._job = scheduler.add(self._next_note)
        self._tune: tuple[int, ...] = SILENCE
        self._note = self._duty = 0
        self.hz = 0  # or the number of a clip; 0 while he is silent
        self.insists = False  # on finishing this tune, and those that wait
        self._waiting: deque[tuple[int, ...]] = deque((), _MOST_WAITING)
        self.configure(0)

    def configure(self, volume: int) -> None:
        # A piezo is loudest at half duty; the square makes the steps sound even.
        self._duty = volume * (volume + 9) * 3
        self._clips = clips = self._board.clips
        self._starts_slowly = bool(clips) or self._board.amplifier_gpio != NO_PIN
        self._fire, self._puff = clips.get(id(FIRE), FIRE), clips.get(id(PUFF), PUFF)

    def play(self, tune: tuple[int, ...]) -> None:
        """Start a tune in place of the one that is playing, unless that one must be heard."""
        if self.insists:
            return
        self._note = 0
        if self._starts_slowly and tune:
            self._tune = self._clips.get(id(tune), tune)
            self.hz = -1  # the same clip begins anew
            self._scheduler.run_in(self._job, 0)  # this sample has no time left to start it
        else:
            self._tune = tune
            self._scheduler.run_in(self._job, self._next_note())

    def play_whole(self, tune: tuple[int, ...]) -> None:
        """Play a tune that nothing cuts short, after any others of its kind."""
        if self.insists:
            self._waiting.append(self._clips.get(id(tune), tune))
        else:
            self.play(tune)
            self.insists = True

    def stop(self) -> None:
        self.insists = False
        while self._waiting:
            self._waiting.popleft()
        self.play(SILENCE)

    def snore(self) -> int:
        """Returns for how many ms: 0 without clips."""
        if not (self._clips and self._duty):
            return 0
        self.play(SNORE)
        return (len(self._tune) + 1) * NOTE_MS

    def cancel_roar(self) -> None:
        """Drop the roar, but let the puff finish."""
        if self._tune is self._fire:
            self._tune = self._puff
            if self._note <= len(self._puff):
                return
            if self._starts_slowly:
                self._scheduler.run_in(self._job, 0)
            else:
                self.hz = 0
                self._board.sound.set(0, 0)

    def _next_note(self) -> int:
        note = self._note
        self._note = note + 1
        is_over = note >= len(self._tune)
        hz = 0 if is_over else self._tune[note]
        if hz != self.hz:
            self.hz = hz
            self._board.sound.set(hz, self._duty)
        if not is_over:
            return NOTE_MS
        if self._waiting:
            self._tune = self._waiting.popleft()
            self._note = 0
            return _BETWEEN_TUNES_MS
        self.insists = False
        return NEVER_MS
