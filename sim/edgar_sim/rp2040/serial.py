"""SPI and UART that take their time on the wire, and reach the user's parts."""

from collections import deque
from collections.abc import Callable
from functools import partial

from rp2040py.gpio_pin import GPIOPinState
from rp2040py.peripherals import dma, spi, uart

from edgar_sim.harness.buses import Buses
from edgar_sim.rp2040.chip import Chip
from edgar_sim.rp2040.look_ahead import writes_ahead
from edgar_sim.rp2040.registers import install

_SPIS = (0x4003_C000, 0x4004_0000)
_UARTS = (0x4003_4000, 0x4003_8000)
_FIFO_BYTES = 32
_BUSY, _TX_FULL = 1 << 3, 1 << 5
_LONGEST_PIECE = 256


class _Spi:
    def __init__(self, chip: Chip, number: int, buses: Buses, now_ms: Callable[[], float]) -> None:
        self._chip, self._buses, self._now_ms = chip, buses, now_ms
        self._address, self._block = _SPIS[number], chip.rp2040.spi[number]
        self._block.on_transmit = self._transmit
        self._first = 0
        self._answer: deque[int] = deque()
        self._ask_alarm = chip.time.create_alarm(self._ask)
        self._end_alarm = chip.time.create_alarm(
            lambda: self._block.complete_transmit(self._answer.popleft())
        )

    def _transmit(self, value: int) -> None:
        if self._answer:
            divider = self._chip.rp2040.clk_peri / (self._block.clock_frequency or 1)
            hz = self._chip.system_clock.peripheral_hz / divider
            self._end_alarm.schedule(self._block.data_bits * 1e9 / hz)
        else:
            self._first = value
            self._ask_alarm.schedule(0)

    def _ask(self) -> None:
        pins = self._chip.rp2040.gpio
        data = bytes(value & 0xFF for value in (self._first, *self._rest()))
        self._answer += self._buses.spi_exchange(
            self._now_ms(), _SPIS.index(self._address), lambda gpio: pins[gpio].value in _LOW, data
        )
        self._transmit(self._first)

    def _rest(self) -> list[int]:
        mcu = self._chip.rp2040
        if not self._buses.spi_parts:
            return []
        for channel in mcu.dma.channels:
            if channel.active and channel.treq == self._block.dreq.tx:
                step = bool(channel.read_uint32(dma.CHN_AL1_CTRL) & dma.INCR_READ)
                at, count = map(channel.read_uint32, (dma.CHN_READ_ADDR, dma.CHN_TRANS_COUNT))
                return [channel.rp2040.read_uint8(at + step * index) for index in range(count)]
        return writes_ahead(
            mcu, self._address, spi.SSPDR, lambda _, has_byte: spi.TNF | spi.RNE * has_byte
        )


_LOW = (GPIOPinState.LOW, GPIOPinState.INPUT_PULL_DOWN)


class Uart(uart.RPUART):
    """rp2040py's sends in no time, and its transmit interrupt cannot be cleared."""

    def __init__(self, chip: Chip, number: int, buses: Buses, now_ms: Callable[[], float]) -> None:
        stock = chip.rp2040.uart[number]
        super().__init__(chip.rp2040, stock.name, stock.irq, stock.dreq)
        self._clock, self._number = chip.system_clock, number
        self._buses, self._now_ms = buses, now_ms
        self._going: deque[int] = deque()
        self._gone = bytearray()
        self._coming: deque[int] = deque()
        self._send_alarm = chip.time.create_alarm(self._byte_sent)
        self._receive_alarm = chip.time.create_alarm(self._byte_received)
        self.on_byte = self._send
        buses.receivers[number] = self._receive

    @property
    def flags(self) -> int:
        sending = _BUSY if self._going else uart.TXFE
        return super().flags & ~uart.TXFE | sending | _TX_FULL * (len(self._going) > _FIFO_BYTES)

    def check_interrupts(self) -> None:
        self.rp2040.set_interrupt(self.irq, bool(self._interrupt_status & self._interrupt_mask))

    @property
    def baud(self) -> float:
        return self._clock.peripheral_hz / (16 * self.baud_divider)

    @property
    def _byte_ns(self) -> float:
        return (self.word_length + 2) * 1e9 / self.baud

    def _send(self, byte: int) -> None:
        if not self._going:
            self._send_alarm.schedule(self._byte_ns)
        if len(self._going) <= _FIFO_BYTES:
            self._going.append(byte)
        if len(self._going) > _FIFO_BYTES:
            self.rp2040.dma.clear_dreq(self.dreq.tx)

    def _byte_sent(self) -> None:
        self._gone.append(self._going.popleft())
        if self._going:
            self._send_alarm.schedule(self._byte_ns)
        if not self._going or len(self._gone) == _LONGEST_PIECE:
            now_ms = self._now_ms()
            self._buses.uart_write(now_ms, self._number, bytes(self._gone), now_ms)
            self._gone.clear()
        if len(self._going) <= _FIFO_BYTES // 2:
            self._interrupt_status |= uart.UARTTXINTR
            self.check_interrupts()
        self.rp2040.dma.set_dreq(self.dreq.tx)

    def _receive(self, _t_ms: float, data: bytes) -> None:
        if self.enabled and data:
            if not self._coming:
                self._receive_alarm.schedule(self._byte_ns)
            self._coming += data

    def _byte_received(self) -> None:
        self.feed_byte(self._coming.popleft())
        if self._coming:
            self._receive_alarm.schedule(self._byte_ns)


def attach_serial(chip: Chip, buses: Buses, now_ms: Callable[[], float]) -> list[Uart]:
    mcu = chip.rp2040
    uarts = [Uart(chip, number, buses, now_ms) for number in (0, 1)]
    for number, address in enumerate(_UARTS):
        _Spi(chip, number, buses, now_ms)
        mcu.uart[number] = uarts[number]
        install(mcu, address, mcu.uart[number])

    def on_select(gpio: int, state: GPIOPinState, before: GPIOPinState) -> None:
        if state == GPIOPinState.HIGH and before in _LOW:
            buses.spi_deselect(now_ms(), gpio)

    for gpio in buses.spi_parts:
        mcu.gpio[gpio].add_listener(partial(on_select, gpio))
    return uarts
