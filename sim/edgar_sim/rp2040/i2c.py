"""I2C that takes its time on the bus, and reaches the user's parts."""

from collections import deque
from collections.abc import Callable

from rp2040py.gpio_pin import FUNCTION_SIO, GPIOPin, GPIOPinState
from rp2040py.peripherals import i2c

from edgar_sim.harness.buses import Buses
from edgar_sim.parts import I2CPart
from edgar_sim.rp2040.chip import Chip
from edgar_sim.rp2040.look_ahead import writes_ahead
from edgar_sim.rp2040.real_time import LOOP_NS_PER_CYCLE
from edgar_sim.rp2040.registers import IO_BANK, Registers, install, watch

_BLOCKS = (0x4004_4000, 0x4004_8000)
_FUNCTION_I2C = 3
_NO_ANSWER = 1  # in the abort source
_BYTE_CLOCKS = 9
_EXTRA_CYCLES = 8  # the hardware adds these, and its spike filter's, to each clock


class _Controller(Registers):
    """As much of the block as the SDK's blocking calls use. Its clock is the core's."""

    def __init__(self, chip: Chip, address: int, buses: Buses, now_ms: Callable[[], float]) -> None:
        super().__init__(chip.rp2040, {})
        self._address, self._buses, self._now_ms = address, buses, now_ms
        self._commands: deque[int] = deque()
        self._received: deque[int] = deque()
        self._answer: deque[int] = deque()
        self._written = bytearray()
        self._part: I2CPart | None = None
        self._is_reading = self._stopped = self._aborted = False
        self._begin_alarm = chip.clock.create_alarm(self._begin_byte)
        self._end_alarm = chip.clock.create_alarm(self._end_byte)

    def read_uint32(self, offset: int) -> int:
        match offset:
            case i2c.IC_RAW_INTR_STAT:
                empty = 0 if self._commands else i2c.R_TX_EMPTY
                return empty | self._stopped * i2c.R_STOP_DET | self._aborted * i2c.R_TX_ABRT
            case i2c.IC_RXFLR:
                return len(self._received)
            case i2c.IC_TXFLR:
                return len(self._commands)
            case i2c.IC_TX_ABRT_SOURCE:
                return self._aborted * _NO_ANSWER
            case i2c.IC_CLR_TX_ABRT:
                aborted, self._aborted = self._aborted, False
                return int(aborted)
            case i2c.IC_CLR_STOP_DET:
                self._stopped = False
            case i2c.IC_DATA_CMD:
                return self._received.popleft() if self._received else 0
        return super().read_uint32(offset)

    def write_uint32(self, offset: int, value: int) -> None:
        super().write_uint32(offset, value)
        if offset == i2c.IC_DATA_CMD:
            self._stopped = False
            self._commands.append(value)
            if len(self._commands) == 1:
                self._begin_alarm.schedule(0)

    def _begin_byte(self) -> None:
        command, clocks = self._commands[0], _BYTE_CLOCKS
        is_reading = bool(command & i2c.CMD)
        if not self._part or command & i2c.RESTART or is_reading != self._is_reading:
            self._end_transfer()
            self._is_reading = is_reading
            address = self.values.get(i2c.IC_TAR, 0)
            self._part = self._buses.i2c_part(self._now_ms(), _BLOCKS.index(self._address), address)
            clocks = 1 + _BYTE_CLOCKS * (2 if self._part else 1)
        if self._part and is_reading and not self._answer:
            self._answer += self._buses.i2c_read(self._now_ms(), self._part, self._count())
        counts = (i2c.IC_FS_SCL_HCNT, i2c.IC_FS_SCL_LCNT, i2c.IC_FS_SPKLEN)
        clock_cycles = sum(self.values.get(each, 0) for each in counts) + _EXTRA_CYCLES
        self._end_alarm.schedule(clocks * clock_cycles * LOOP_NS_PER_CYCLE)

    def _end_byte(self) -> None:
        command = self._commands.popleft()
        if not self._part:
            self._commands.clear()
            self._aborted = True
        elif self._is_reading:
            self._received.append(self._answer.popleft())
        else:
            self._written.append(command & 0xFF)
        if command & i2c.STOP or not self._part:
            self._end_transfer()
            self._stopped = True
        if self._commands:
            self._begin_byte()

    def _end_transfer(self) -> None:
        if self._part and self._written:
            self._buses.i2c_write(self._now_ms(), self._part, bytes(self._written))
        self._part = None
        self._written.clear()
        self._answer.clear()

    def _count(self) -> int:
        commands = list(self._commands)
        if commands == [commands[0] & ~i2c.STOP]:
            commands += writes_ahead(
                self.rp2040,
                self._address,
                i2c.IC_DATA_CMD,
                lambda offset, has_byte: offset == i2c.IC_RXFLR and has_byte,
            )
        return next((at for at, each in enumerate(commands, 1) if each & i2c.STOP), len(commands))


class _Scanned:
    """The hardware cannot send an address alone, so `scan` does it by hand, on the same pins."""

    def __init__(self, sda: GPIOPin, scl: GPIOPin, buses: Buses) -> None:
        self._gpios = sda.index, scl.index
        self._sda, self._scl, self._buses = sda, scl, buses
        self._bits: list[bool] = []
        for pin, listener in ((sda, self._on_data), (scl, self._on_clock)):
            pin.add_listener(listener)
            pin.set_input_value(True)

    def _on_data(self, state: GPIOPinState, before: GPIOPinState) -> None:
        self._sda.set_input_value(state != GPIOPinState.LOW)
        if GPIOPinState.LOW in (state, before) and self._scl.value != GPIOPinState.LOW:
            self._bits.clear()  # a start or a stop

    def _on_clock(self, state: GPIOPinState, before: GPIOPinState) -> None:
        self._scl.set_input_value(state != GPIOPinState.LOW)
        if before == GPIOPinState.LOW and self._scl.function_select == FUNCTION_SIO:
            self._bits.append(self._sda.value != GPIOPinState.LOW)
            address = sum(bit << at for at, bit in enumerate(reversed(self._bits[:7])))
            answers = len(self._bits) == _BYTE_CLOCKS and self._buses.has_i2c_part(
                self._gpios, address
            )
            self._sda.set_input_value(self._bits[-1] and not answers)


def attach_i2c(chip: Chip, buses: Buses, now_ms: Callable[[], float]) -> None:
    mcu = chip.rp2040
    for address in _BLOCKS:
        install(mcu, address, _Controller(chip, address, buses, now_ms))
    pins: dict[tuple[int, int], _Scanned] = {}

    def find_pins() -> None:
        gpios = [gpio for gpio, pin in enumerate(mcu.gpio) if pin.function_select == _FUNCTION_I2C]
        for sda in gpios:
            for scl in gpios:
                if sda % 2 == 0 and scl % 4 == sda % 4 + 1 and (sda, scl) not in pins:
                    pins[sda, scl] = _Scanned(mcu.gpio[sda], mcu.gpio[scl], buses)

    watch(mcu, IO_BANK, find_pins)
