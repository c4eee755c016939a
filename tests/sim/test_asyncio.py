"""asyncio on the model. tests/programs holds its behaviour against the chip's."""

import gc

import pytest

from edgar_hardware.errors import FirmwareCrash
from edgar_sim import Dragon
from tests.support.forks import OWN_DRAGONS, program


def started(folder, code):
    dragon = Dragon(firmware=program(folder, code))
    dragon.switch_on()
    return dragon


def test_an_exception_in_a_task_that_nobody_awaits_fails_the_run_at_its_time(tmp_path):
    code = """
        import asyncio
        async def wing():
            await asyncio.sleep(1)
            1 // 0
        async def main():
            asyncio.create_task(wing())
            await asyncio.sleep(100)
        asyncio.run(main())
    """
    with pytest.raises(FirmwareCrash, match=r"(?s)line 5, in wing.*ZeroDivisionError") as crash:
        started(tmp_path, code).wait(5000)
    assert 1000 < crash.value.t_ms < 1300


def test_several_dragons_keep_their_own_tasks_and_time():
    dragons = {field: Dragon(firmware=OWN_DRAGONS / "tasks") for field in ("D5", "E6", "F5")}
    for dragon in dragons.values():
        dragon.switch_on()
    for field, dragon in dragons.items():
        dragon.place(field)
    for field, dragon in dragons.items():
        assert dragon.fire == dragon.sound == dragon.burns(field)
        dragon.wait(300)
        assert (dragon.fire, dragon.sound) == (dragon.burns(field), False)
    assert {dragon.fire for dragon in dragons.values()} == {True, False}


def test_tasks_that_only_yield_let_time_pass(tmp_path):
    code = """
        import asyncio
        async def spins():
            while True:
                await asyncio.sleep(0)
        async def main():
            asyncio.create_task(spins())
            await asyncio.sleep_ms(100)
            print("woke")
        asyncio.run(main())
    """
    dragon = started(tmp_path, code)
    dragon.wait(500)
    assert dragon.console == "woke\n"


@pytest.mark.filterwarnings("error")
def test_a_power_cut_ends_tasks_that_would_not_end_and_they_do_nothing_more(tmp_path):
    code = """
        import asyncio, machine, time
        async def clings():
            while True:
                try:
                    await asyncio.sleep(1)
                except:
                    machine.Pin(15, machine.Pin.OUT).on()
                    print("still here")
        async def tidies():
            try:
                await asyncio.sleep(1)
            finally:
                time.sleep(1)
        asyncio.run(asyncio.gather(clings(), tidies()))
    """
    dragon = started(tmp_path, code)
    dragon.wait(500)
    dragon.switch_off()
    dragon.switch_on()
    dragon.wait(500)
    assert (dragon.console, dragon.pin(15)) == ("", 0)
    del dragon
    gc.collect()
