"""What a target cannot simulate ends the run by its name, and the rest works as on a board."""

import pytest

from edgar_hardware.errors import FirmwareCrash

only_on_chip = pytest.mark.parametrize(
    "target", [pytest.param("chip", marks=[pytest.mark.chip, pytest.mark.slow])]
)


def test_a_thread_names_the_second_core_and_keeps_earlier_prints(run):
    code = """
        print("before")
        try:
            import _thread
            _thread.start_new_thread(print, ())
        except:
            pass
    """
    dragon = run(code, until_the_end=False)
    with pytest.raises(FirmwareCrash, match=r"lacks the second core.*neither simulator"):
        dragon.wait(400)
    assert dragon.console.startswith("before\n")


@only_on_chip
def test_a_pwms_counter_is_named(run):
    with pytest.raises(FirmwareCrash, match="lacks a PWM's counter"):
        run("import machine\nmachine.mem32[0x40050008]")


@only_on_chip
def test_a_state_machine_that_stands_still_takes_an_instruction(run):
    code = """
        import machine, rp2
        @rp2.asm_pio(set_init=rp2.PIO.OUT_LOW)
        def nothing():
            nop()
        rp2.StateMachine(0, nothing, set_base=machine.Pin(15)).exec("set(pins, 1)")
        print(machine.Pin(15).value())
    """
    dragon = run(code)
    assert (dragon.console.split()[0], dragon.pin(15)) == ("1", 1)


def test_usb_starts_without_borrowing_gp15(run):
    dragon = run("import machine, time\nmachine.Pin(15, 1, value=1)\ntime.sleep_ms(30)")
    assert [change.duty for change in dragon.history(15)] == [1]
