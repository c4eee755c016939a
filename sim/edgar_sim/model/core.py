"""The modelled processor's time. Code takes none; time passes only where the firmware waits."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle
from operator import attrgetter
from typing import Any, NoReturn

NEVER_MS = 1 << 62
SCHEDULER_DEPTH = 8

# A loop that goes round this often within one millisecond is waiting for something.
_FREE_TURNS = 10_000
_BUSY_TURNS_PER_MS = 100
_BATCH_TURNS = 20  # a loop that reads a pin in each turn makes about so many in a millisecond

Callback = Callable[[object], object]
_DUE = attrgetter("due_ms")
_SHORT: tuple[type, ...] = (list, type(iter([])))


class Halt(BaseException):
    """Unwinds firmware whose chip has lost power or been reset."""


@dataclass(slots=True)
class _Timer:
    due_ms: float
    period_ms: float | None  # None for one shot
    callback: Callback
    owner: object


class Core:
    """The processor's clock, timers and scheduler, from one reset to the next."""

    def __init__(
        self,
        now_ms: int,
        ticks_ms: int,
        pause: Callable[[], None],
        report_exception: Callable[[], None],
    ) -> None:
        self.now_ms = now_ms
        self.spare_us = 0  # of waits that do not yet add up to a millisecond
        self.ticks_offset_ms = ticks_ms - now_ms
        self.horizon_ms = now_ms  # the inputs are known up to here, exclusive
        self.alive = True
        self.watchdog_due_ms = NEVER_MS
        self.stalled_until_ms = 0
        self.interrupt: BaseException | None = None  # raised from the current wait
        self.ended_by: str | None = None  # "watchdog", "reset", "soft reset", "hang", "refusal"
        self.callbacks_blocked = False  # inside one, or with interrupts disabled
        self.scheduled: deque[tuple[Callback, object]] = deque()
        self._pause = pause
        self._report_exception = report_exception
        self._timers: list[_Timer] = []
        self._steady_timer: _Timer | None = None  # the only one, if it has a period of whole ms
        self._undisturbed_through_ms = -1.0
        self._repeating: _Timer | None = None
        # Asked in each turn of each loop. It is no method, since this is three times as quick.
        self.ends_batch = cycle([False] * (_BATCH_TURNS - 1) + [True]).__next__
        self._batches_left = _FREE_TURNS // _BATCH_TURNS
        self.has_read_a_pin = False  # since the last millisecond of a busy loop
        self._turns_counted_at_ms = -1

    @property
    def exact_ms(self) -> float:
        return self.now_ms + self.spare_us / 1000

    @property
    def timer_running(self) -> bool:
        return bool(self._timers)

    def has_timer(self, owner: object) -> bool:
        return any(timer.owner is owner for timer in self._timers)

    def start_timer(self, owner: object, ms: float, periodic: bool, callback: Callback) -> None:
        self.stop_timer(owner)
        self._timers.append(_Timer(self.now_ms + ms, ms if periodic else None, callback, owner))
        self._note_timers()

    def stop_timer(self, owner: object = None) -> None:
        """Stop the owner's timer; with no owner, all timers."""
        self._timers = [timer for timer in self._timers if owner and timer.owner is not owner]
        self._note_timers()

    def _note_timers(self) -> None:
        is_steady = len(self._timers) == 1 and type(self._timers[0].period_ms) is int
        self._steady_timer = self._timers[0] if is_steady else None
        self._undisturbed_through_ms = -1

    def wait(
        self,
        duration_ms: int,
        ready: Callable[[], object] = bool,
        asleep: bool = False,
        by_timer: bool = False,
    ) -> None:
        """Run callbacks until the time is up, or the inputs have made `ready` true.

        With `by_timer`, a timer's callback can make it true as well.
        """
        end_ms = self.now_ms + duration_ms
        if timer := self._repeating:  # its callback waits, so its next call may be late
            timer.due_ms, self._repeating = self.now_ms + (timer.period_ms or 0), None
        self._undisturbed_through_ms = -1
        if (  # as nearly always, nothing but timers can happen meanwhile
            self.stalled_until_ms <= self.now_ms <= end_ms < self.horizon_ms
            and end_ms < self.watchdog_due_ms
            and not (self.scheduled or self.interrupt)
            and self.alive
        ):
            if not self._timers:
                self.now_ms = self.now_ms if ready() else end_ms
                return
            timer = self._steady_timer
            is_alone = timer and not (by_timer or self.callbacks_blocked or ready())
            if timer and is_alone and timer.due_ms >= self.now_ms:
                self._repeat(timer, end_ms)
                if self._undisturbed_through_ms == end_ms:
                    self.now_ms = end_ms
                    return
        while self.alive:
            if self.now_ms >= self.horizon_ms:
                self._pause()
            elif self.now_ms >= self.watchdog_due_ms:
                # A watchdog that expires in lightsleep hangs the real chip.
                self.end("hang" if asleep else "watchdog")
            elif self.now_ms < self.stalled_until_ms:
                self.now_ms = min(self.stalled_until_ms, self.horizon_ms, self.watchdog_due_ms)
            elif self.interrupt:
                error, self.interrupt = self.interrupt, None
                raise error
            elif self.scheduled and not self.callbacks_blocked:
                self.run_scheduled()
                end_ms = self.now_ms if asleep else end_ms  # an interrupt ends a nap
            else:
                self._run_timers(self.now_ms)
                if self.now_ms >= end_ms or ready():
                    return
                until_ms = min(end_ms, self.horizon_ms, self.watchdog_due_ms)
                if by_timer and self._timers and not self.callbacks_blocked:
                    until_ms = min(until_ms, math.ceil(min(map(_DUE, self._timers))))
                self._run_timers(until_ms - 1)
                if until_ms > self.now_ms:  # unless a callback slept past it
                    self.now_ms = until_ms
        raise Halt

    def end(self, cause: str) -> NoReturn:
        self.ended_by = cause
        self._pause()
        raise Halt

    def wait_us(self, duration_us: int) -> None:
        duration_ms, self.spare_us = divmod(self.spare_us + max(duration_us, 0), 1000)
        self.wait(duration_ms)

    def loop_over(self, items: Iterable[object]) -> Iterable[object]:
        """What every `for` runs over. A list is short, and the sample path is spared the count."""
        if type(items) in _SHORT:
            return items
        return (item for item in items if not self.ends_batch() or self.count_batch())

    def count_batch(self) -> bool:
        """Loops call it after each batch of turns, so that time passes in one that never sleeps."""
        self._batches_left -= 1
        if not self._batches_left:
            busy = self.now_ms == self._turns_counted_at_ms
            busy_turns = _BATCH_TURNS if self.has_read_a_pin else _BUSY_TURNS_PER_MS
            self._batches_left = (busy_turns if busy else _FREE_TURNS) // _BATCH_TURNS
            self.has_read_a_pin = False
            self._turns_counted_at_ms = self.now_ms + busy
            if busy:
                self.wait(1)
        return True

    def run_scheduled(self) -> None:
        while self.scheduled and not self.callbacks_blocked:
            callback, argument = self.scheduled.popleft()
            self.callbacks_blocked = True
            try:
                callback(argument)
            except Exception:
                self._report_exception()  # MicroPython prints it, and carries on
            finally:
                self.callbacks_blocked = False

    def _run_timers(self, through_ms: int) -> None:
        while (timers := self._timers) and not self.callbacks_blocked:
            timer = self._steady_timer or min(timers, key=_DUE)
            if timer.due_ms > through_ms:
                return
            if self._steady_timer and timer.due_ms >= self.now_ms:
                self._repeat(timer, through_ms)
            else:
                self._fire_once(timer)

    def _repeat(self, timer: _Timer, through_ms: int) -> None:
        """Fast path for a single periodic timer, where the model spends most of its time."""
        callback, owner = timer.callback, timer.owner
        due_ms: Any = timer.due_ms  # both are whole
        period_ms = timer.period_ms
        self._undisturbed_through_ms = through_ms  # until a callback waits, or touches a timer
        self._repeating = timer
        self.callbacks_blocked = True
        try:
            while due_ms <= self._undisturbed_through_ms:
                self.now_ms = due_ms
                due_ms += period_ms
                callback(owner)
        except Exception:
            self._undisturbed_through_ms = -1
            self._report_exception()
        finally:
            timer.due_ms, self._repeating = due_ms, None
            self.callbacks_blocked = False
        if self.scheduled:
            self.run_scheduled()

    def _fire_once(self, timer: _Timer) -> None:
        self.now_ms = max(self.now_ms, math.ceil(timer.due_ms))
        if timer.period_ms is None:
            self.stop_timer(timer.owner)
        else:  # Overdue calls are lost, but for those that the scheduler had room for.
            overdue = (self.now_ms - timer.due_ms) // max(timer.period_ms, 1) + 1
            lost = max(overdue - SCHEDULER_DEPTH, 0)
            timer.due_ms += timer.period_ms + lost * max(timer.period_ms, 1)
        self.scheduled.append((timer.callback, timer.owner))
        self.run_scheduled()

    def schedule(self, callback: Callback, argument: object) -> bool:
        """False if MicroPython's queue is full."""
        has_room = len(self.scheduled) < SCHEDULER_DEPTH
        if has_room:
            self.scheduled.append((callback, argument))
            self._undisturbed_through_ms = -1
        return has_room
