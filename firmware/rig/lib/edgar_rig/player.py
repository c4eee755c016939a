"""Play one sample each millisecond, and switch the dragon off if the host falls behind."""

from array import array

from edgar_rig.spec import (
    CARRIER,
    CARRIER_EDGES,
    CARRIER_GONE_MS,
    FIELD_STEPS,
    INPUT_GPIOS,
    PLAYBACK,
    POWER_ON,
    SAMPLE_SLOTS,
    SILENCE_MS,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

    from edgar_rig.board import Board
    from edgar_rig.recorder import Recorder


class Player:
    """`fault` says why it has stopped, and is empty while it runs."""

    def __init__(self, board: "Board", recorder: "Recorder") -> None:
        self._board = board
        self._recorder = recorder
        self._samples = memoryview(array("H", bytes(2 * SAMPLE_SLOTS)))
        self._head = self._tail = self._silent_ms = 0
        self._may_run_dry = True
        self.fault = "stopped"

    def start(self) -> None:
        self.stop("")
        self._head = self._tail = self._silent_ms = 0
        self._may_run_dry = True
        self._recorder.clear()
        ticks = self._play()
        next(ticks)
        handlers = [self._recorder.handler(source) for source in range(len(INPUT_GPIOS))]
        self._board.start(ticks.send, handlers)  # type: ignore[arg-type]  # a Pin is callable

    def stop(self, fault: str) -> None:
        self._board.stop()
        self.fault = fault

    def room(self) -> int:
        return (self._tail - self._head - 1) % SAMPLE_SLOTS

    def add(self, data: bytes, last: bool) -> None:
        """After the `last` samples it holds the final one. After others, more must follow."""
        samples = memoryview(array("H", data))
        if len(samples) > self.room():
            raise ValueError
        self._silent_ms = 0
        head = self._head
        fit = min(len(samples), SAMPLE_SLOTS - head)
        self._samples[head : head + fit] = samples[:fit]
        self._samples[: len(samples) - fit] = samples[fit:]
        self._head = (head + len(samples)) % SAMPLE_SLOTS
        if samples:
            self._may_run_dry = last

    def _play(self) -> "Generator[None, object, None]":
        samples, slot_mask, power_on = self._samples, SAMPLE_SLOTS - 1, POWER_ON
        set_field, set_power_gate = self._board.set_field, self._board.set_power_gate
        step_mask, u16_a_step, silence_ms = POWER_ON - 1, 0x10000 // FIELD_STEPS, SILENCE_MS
        mark, high, low = self._recorder.handler(PLAYBACK), lambda: 1, lambda: 0
        tail, playing, gate = 0, False, True
        written, mark_carrier = self._recorder.written, self._recorder.handler(CARRIER)
        edges, carrier_ms, too_many = written[0], 0, CARRIER_EDGES
        while True:
            yield
            if carrier_ms:
                carrier_ms = CARRIER_GONE_MS if self._board.sound_has_moved() else carrier_ms - 1
                if not carrier_ms:
                    mark_carrier(low)
                    self._board.follow_sound(True)
            elif written[0] - edges >= too_many:  # they would leave the main loop no time
                carrier_ms = CARRIER_GONE_MS
                self._board.follow_sound(False)
                mark_carrier(high)
            edges = written[0]
            self._silent_ms = silent_ms = self._silent_ms + 1
            if tail != self._head:
                sample = samples[tail]
                set_field((sample & step_mask) * u16_a_step)
                if gate != (sample < power_on):
                    gate = not gate
                    set_power_gate(gate)
                if not playing:
                    playing = True
                    mark(high)
                self._tail = tail = (tail + 1) & slot_mask
            elif not self._may_run_dry:
                self.fault = "underrun"
                break
            elif playing:
                playing = False
                mark(low)
            if silent_ms > silence_ms:
                self.fault = "silence"
                break
        while True:
            self._board.make_safe()
            yield
