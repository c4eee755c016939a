"""What would fail on the chip fails on the model too, and what is not modelled says so."""

import gc
import time
import weakref

import pytest

from edgar_hardware.errors import DeviceError
from edgar_sim import Dragon
from tests.support.dragons import (
    altered_dragon,
    power_cycle,
    switch_on,
    target_of,
)
from tests.support.forks import program


def run_main(code, ms=500, **options):
    main = f"import machine, time\nfrom machine import ADC, PWM, WDT, Pin\n{code}"
    return switch_on(altered_dragon(sources={"main.py": main.encode()}, **options), settle_ms=ms)


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("import typing", "no module named 'typing'"),
        ("machine.Pin(1).toggle_twice()", "AttributeError"),
        ("time.monotonic()", "AttributeError"),
        ("format(1)", "NameError"),
        ("Pin(30)", "invalid pin"),
        ("ADC(Pin(5))", "ADC capabilities"),
        ("PWM(Pin(16)).freq(5)", "freq too small"),
        ("PWM(Pin(16)).duty_u16(0.5)", "can't convert float"),
        ("WDT(timeout=9000)", "exceeds 8388"),
        ("Pin.board.GP24", "AttributeError"),
        ("machine.freq(127_654_321)", "cannot change frequency"),
        ("import random; random.shuffle([])", "AttributeError"),
    ],
)
def test_it_fails_as_the_chip_would(code, error):
    with pytest.raises(DeviceError, match=error):
        run_main(code)


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("from machine import SoftI2C", "machine.SoftI2C"),
        ("try: import framebuf\nexcept ImportError: pass", "the module framebuf"),
        ("try: machine.RTC()\nexcept: pass", "machine.RTC"),
        ("def f():\n try: input()\n finally: return\nf()", "input"),
        ("import asyncio; asyncio.StreamReader", "asyncio.StreamReader"),
        ("import gc; hasattr(gc, 'mem_free')", "gc.mem_free"),
        ("machine.UART(0).irq()", "UART.irq"),
        ("machine.mem32[0] = 1", "a register at 0x0"),
        ("machine.lightsleep()", "lightsleep without a time"),
        ("import builtins", "the module builtins"),
        ("ADC(3)", "pull-down"),
        ("PWM(Pin(16)); PWM(Pin(0))", "GP16 and GP0"),
    ],
)
def test_what_it_lacks_is_named_and_points_to_the_chip(code, named):
    with pytest.raises(DeviceError, match=f"the model lacks .*{named}.*--target chip"):
        run_main(code)


def test_a_traceback_has_the_firmwares_own_lines_and_none_of_the_models(tmp_path):
    dragon = Dragon(firmware=program(tmp_path, "from machine import Pin\nPin(99)"))
    dragon.switch_on()
    with pytest.raises(DeviceError) as crash:
        dragon.wait(300)
    assert str(crash.value).splitlines()[2:] == [
        f'  File "{tmp_path / "main.py"}", line 2, in <module>',
        "    Pin(99)",
        "ValueError: invalid pin",
    ]


def test_neopixels_and_uarts_are_recorded(tmp_path):
    code = """
        from machine import UART, Pin
        from neopixel import NeoPixel
        eyes = NeoPixel(Pin(2), 2)
        eyes.fill((1, 2, 3))
        eyes[1] = (255, 0, 0)
        eyes.write()
        eyes.fill((0, 0, 0))
        UART(1, 9600, tx=Pin(4)).write("ro")
        UART(1).write(b"ar")
    """
    dragon = Dragon(firmware=program(tmp_path, code))
    dragon.switch_on()
    dragon.wait(300)
    assert (dragon.pixels(2), dragon.pixels(3)) == ([(1, 2, 3), (255, 0, 0)], [])
    assert (dragon.uart(0), dragon.uart(1)) == (b"", b"roar")


def test_modules_beside_main_and_relative_imports_load(tmp_path):
    (tmp_path / "lib" / "eyes").mkdir(parents=True)
    (tmp_path / "lib" / "eyes" / "left.py").write_text("from . import right\nfrom tail import *")
    (tmp_path / "lib" / "eyes" / "right.py").write_text("OPEN = const(1)")
    (tmp_path / "tail.py").write_text("WAGS = 2")
    code = "import eyes.left as left\nprint(left.right.OPEN, left.WAGS)"
    dragon = Dragon(firmware=program(tmp_path, code))
    dragon.switch_on()
    dragon.wait(300)
    assert dragon.console == "1 2\n"


def test_a_callback_that_sleeps_holds_up_the_others_and_an_endless_loop_lets_time_pass():
    code = """
def slow(_): time.sleep_ms(50)
machine.Timer(mode=0, period=5, callback=slow)
machine.Timer(period=20, callback=lambda _: print(time.ticks_ms() - began))
began = time.ticks_ms()
while True: pass"""
    assert run_main(code, 105).serial.read_all().split() == [b"55", b"55", b"60", b"80"]


def test_a_watchdog_that_expires_resets_but_in_lightsleep_hangs_until_power_is_cycled():
    code = "print('up'); WDT(timeout=100); "
    assert (
        run_main(code + "time.sleep_ms(200)", 350, survives_crashes=True)
        .serial.read_all()
        .count(b"up")
        == 3
    )
    dragon = run_main(code + "machine.lightsleep(200)", 5000, survives_crashes=True)
    assert dragon.serial.read_all().count(b"up") == 1
    power_cycle(dragon)
    assert dragon.serial.read_all().count(b"up") == 1


def test_deinit_freezes_a_lit_pin_high():
    dragon = run_main("flame = PWM(Pin(16)); flame.freq(1000); flame.duty_u16(100); flame.deinit()")
    assert dragon.flame_duty == 1


def test_each_switch_on_loads_the_sources_afresh_and_the_host_is_untouched():
    dragon = switch_on(Dragon())
    target_of(dragon).boot.loader.modules["edgar_firmware.play.voice"].GREETING = ()
    power_cycle(dragon)
    assert len(dragon.times_ms("sound_on")) == 2
    assert not hasattr(time, "ticks_ms")


def test_a_dropped_target_frees_its_firmware():
    boot = weakref.ref(target_of(switch_on(Dragon())).boot)
    gc.collect()
    gc.collect()
    assert boot() is None
