"""A pin's history and NeoPixels, on the model and on the chip."""

import pytest

PIO_PIXELS = """
    import machine, rp2, time
    @rp2.asm_pio(sideset_init=rp2.PIO.OUT_LOW, autopull=True, pull_thresh=24)
    def pixels():
        label("bit")
        out(x, 1).side(0)[2]
        jmp(not_x, "zero").side(1)[2]
        jmp("bit").side(1)[3]
        label("zero")
        nop().side(0)[3]
    def start():
        state = rp2.StateMachine(0, pixels, freq=8_000_000, sideset_base=machine.Pin(2))
        state.active(1)
        return state
    def show(state):
        for colour in (0x10FF00, 0x010203):
            state.put(colour, 8)
        time.sleep_ms(30)
        print("shown")
        time.sleep_ms(30)
    state = start()
    show(state)
    machine.freq(48_000_000)
    show(state)
    show(start())
"""


def test_a_pin_has_a_frequency_and_a_history(run):
    code = """
        import time
        from machine import PWM, Pin
        servo = PWM(Pin(14), freq=50, duty_ns=1_000_000)
        time.sleep_ms(20)
        servo.duty_ns(2_000_000)
        time.sleep_ms(30)
        Pin(14, Pin.OUT, value=1)
        PWM(Pin(10), freq=1000, duty_u16=1000)
    """
    dragon = run(code)
    assert [dragon.pin_hz(gpio) for gpio in (10, 14, 15)] == pytest.approx([1000, 0, 0], rel=1e-3)
    dragon.switch_off()
    first, *_, last = history = dragon.history(14)
    assert [(round(each.duty, 3), round(each.hz)) for each in history] == [
        *((0.05, 50), (0.1, 50), (1, 0), (0, 0))
    ]
    assert [each.t_ms - first.t_ms for each in history[1:3]] == pytest.approx([20, 50], abs=1)
    assert (last.t_ms, dragon.history(15)) == (dragon.now_ms, [])


@pytest.mark.chip
@pytest.mark.slow
@pytest.mark.parametrize("target", ["chip"])
def test_a_state_machine_waits_for_a_pin_and_keeps_time_while_the_core_rests(run):
    code = """
        import machine, rp2, time
        @rp2.asm_pio(set_init=rp2.PIO.OUT_LOW)
        def pulse():
            wait(1, gpio, 14)
            set(pins, 1)[19]
            set(pins, 0)
            wait(0, gpio, 14)
        trigger = machine.Pin(14, machine.Pin.OUT)
        rp2.StateMachine(4, pulse, freq=2000, set_base=machine.Pin(2)).active(1)
        for level in (1, 0):
            time.sleep_ms(20)
            trigger(level)
        trigger.init(trigger.IN)
    """
    dragon = run(code)
    dragon.set_pin(14, 1)
    dragon.wait(20)
    by_core_ms, by_test_ms = dragon.history(14)[0].t_ms, dragon.now_ms - 20
    edges_ms = [each.t_ms for each in dragon.history(2)]
    for began_ms, pulse_ms in ((by_core_ms, edges_ms[:2]), (by_test_ms, edges_ms[2:])):
        assert pulse_ms == pytest.approx([began_ms + 0.5, began_ms + 10.5], abs=0.6)
        assert pulse_ms[1] - pulse_ms[0] == pytest.approx(10, abs=0.05)


def test_neopixels_are_read_at_either_clock_and_can_be_the_flame(run):
    code = """
        import machine, time
        flame, white = (machine.Pin(gpio, machine.Pin.OUT) for gpio in (2, 3))
        WS2812B = (400, 850, 800, 450)
        try:
            import neopixel
            pixels = neopixel.NeoPixel(white, 2, 4)
            pixels[1] = (1, 2, 3, 4)
            pixels.write()
        except ImportError:  # a runtime that is built from Debian's sources has only what it calls
            machine.bitstream(white, 0, WS2812B, bytes([0, 0, 0, 0, 2, 1, 3, 4]))
        machine.PWM(machine.Pin(16), freq=1000, duty_u16=30000)
        for hz, red in ((125_000_000, 255), (125_000_000, 0), (48_000_000, 51)):
            machine.freq(hz)
            machine.bitstream(flame, 0, WS2812B, bytes([0, 0, 0, red // 3, red, 0, 0, 0, 0]))
            time.sleep_ms(10)
    """
    dragon = run(code, flame_pixels=2)
    assert dragon.pixels(2) == [(0, 0, 0), (51, 17, 0), (0, 0, 0)]
    assert dragon.pixels(3) == [(0, 0, 0, 0), (1, 2, 3, 4)]
    assert (dragon.flame_duty, dragon.history(2)) == (0.2, [])
    dragon.switch_off()
    assert [name for _, name in dragon.events if "flame" in name] == ["flame_on", "flame_off"] * 2


@pytest.mark.parametrize(
    "target", [pytest.param("chip", marks=[pytest.mark.chip, pytest.mark.slow])]
)
def test_pio_drives_neopixels_while_the_core_waits_and_a_slower_clock_spoils_them(run):
    dragon = run(PIO_PIXELS, until_the_end=False)
    right, white = [(255, 16, 0), (2, 1, 3)], [(255, 255, 255)] * 2
    for frames, expected in enumerate((right, white, right), 1):
        while dragon.console.count("shown") < frames:
            assert dragon.now_ms < 1000
            dragon.wait(10)
        assert dragon.pixels(2) == expected
