"""Which sound plays when. The sound driver knows each sound by its name."""

from collections import deque

from edgar_firmware import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from edgar_firmware.board import Board
    from edgar_firmware.play.scheduler import Scheduler

# A signal is a row of sounds, with short gaps between them.
SILENCE = ()
FIRE = ("whoosh",)
ROAR = ("roar",)
SNORE = ("snore", "snore", "snore")
TEST_TONE = ("tone",)
# On a piezo all pitches sound alike, so these differ in their rhythm.
GREETING = ("greeting",)  # short
CALL = ("pip", "call")  # short, long
GO = ("rested",)  # long
GROAN = ("groan", "groan")  # long, long
CHEER = ("pip", "pip", "cheer", "pip", "pip", "cheer")  # short, short, long, and again
SENSOR_WARNING = ("alarm", "alarm", "alarm")  # short, short, short
BATTERY_WARNING = ("sigh", "sigh", "sigh")  # long, long, long
STORE_WARNING = ("whimper", "pip", "pip")  # long, short, short

GAP_MS = 72
_BETWEEN_SIGNALS_MS = const(700)
_MOST_WAITING = const(4)


class Voice:
    def __init__(self, board: "Board", scheduler: "Scheduler") -> None:
        self._board = board
        self._start_job = scheduler.add(self._start_sound)
        self._step_job = scheduler.add(self._step)
        self._amplifier_job = scheduler.add(self._start_sound)
        self.signal: tuple[str, ...] = SILENCE  # the one that is playing
        self._sounds_started = 0
        self._must_finish = False
        self._waiting: deque[tuple[str, ...]] = deque((), _MOST_WAITING)

    def power_up(self) -> None:
        """Sounds wait until an amplifier is awake."""
        if wake_ms := self._board.sound.power_up():
            self._amplifier_job.run_in(wake_ms)

    def power_down(self) -> None:
        while self._waiting:
            self._waiting.popleft()
        self._board.sound.power_down()
        self._set_signal(SILENCE, must_finish=False)

    def play(self, signal: tuple[str, ...]) -> None:
        """In place of what is playing, unless that must be heard to its end."""
        if not self._must_finish:
            self._set_signal(signal, must_finish=False)
            self._start_sound()

    def play_whole(self, signal: tuple[str, ...]) -> None:
        """Nothing cuts it short. It waits for other signals of this kind."""
        if self._must_finish:
            self._waiting.append(signal)
        else:
            self._set_signal(signal, must_finish=True)
            self._start_sound()

    def stop(self, signal: tuple[str, ...]) -> None:
        """If this one is playing."""
        if self.signal == signal:
            self._board.sound.stop()
            self._end_signal()

    def _set_signal(self, signal: tuple[str, ...], must_finish: bool) -> None:
        self.signal = signal
        self._sounds_started = 0
        self._must_finish = must_finish
        self._start_job.cancel()
        self._step_job.cancel()

    def _start_sound(self) -> None:
        if not self.signal or self._amplifier_job.is_planned():
            return
        wait_ms = self._board.sound.play(self.signal[self._sounds_started])
        self._sounds_started += 1
        if wait_ms:
            self._step_job.run_in(wait_ms)
        else:  # this driver has no such sound
            self._end_signal()

    def _step(self) -> None:
        if wait_ms := self._board.sound.step():
            self._step_job.run_in(wait_ms)
        elif self._sounds_started < len(self.signal):
            self._start_job.run_in(GAP_MS)
        else:
            self._end_signal()

    def _end_signal(self) -> None:
        if self._waiting:
            self._set_signal(self._waiting.popleft(), must_finish=True)
            self._start_job.run_in(_BETWEEN_SIGNALS_MS)
        else:
            self._set_signal(SILENCE, must_finish=False)
