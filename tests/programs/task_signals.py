"""asyncio: events, locks, and flags that an interrupt sets."""

import asyncio
import time

from machine import Pin, Timer

event, lock, flag = asyncio.Event(), asyncio.Lock(), asyncio.ThreadSafeFlag()


async def waits(name):
    print(name, await event.wait(), event.is_set())


async def holds(name):
    async with lock:
        print(name, "holds", lock.locked())
        await asyncio.sleep_ms(8)
    print(name, "has let go", lock.locked())


async def naps():
    await asyncio.sleep_ms(20)


async def main():
    waiters = [asyncio.create_task(waits(name)) for name in "abc"]
    await asyncio.sleep_ms(3)
    waiters[1].cancel()
    event.set()
    event.clear()
    await asyncio.sleep_ms(5)

    holders = [asyncio.create_task(holds(name)) for name in "xyz"]
    await asyncio.sleep_ms(3)
    holders[1].cancel()
    await holders[2]
    try:
        lock.release()
    except RuntimeError as error:
        print(error)

    flag.set()
    print(await flag.wait())
    try:
        await asyncio.wait_for_ms(flag.wait(), 5)
    except asyncio.TimeoutError:  # noqa: UP041
        print("cleared")

    # A flag wakes its task at once. An event does not, which is why interrupts may not set one.
    for signal in (flag, event):
        began = time.ticks_ms()
        Timer(period=5, mode=Timer.ONE_SHOT, callback=lambda _, signal=signal: signal.set())
        asyncio.create_task(naps())
        await signal.wait()
        print(time.ticks_diff(time.ticks_ms(), began) < 15)
        await asyncio.sleep_ms(20)

    button = Pin(14, Pin.IN, Pin.PULL_DOWN)
    button.irq(lambda _: flag.set(), Pin.IRQ_RISING)
    await flag.wait()
    print("pressed", button.value())


asyncio.run(main())
