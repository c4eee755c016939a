"""PWM's keywords, what a slice's two channels share, the ADC and the clock."""

import time

import rp2
from machine import ADC, PWM, Pin, freq, lightsleep

red = PWM(Pin(14), freq=1000, duty_u16=16384)
print(red.freq(), round(red.duty_u16(), -1), round(red.duty_ns(), -3))
green = PWM(15, freq=2000, duty_ns=125_000)
print(red.freq(), round(green.duty_u16(), -1))
green.init(freq=50, duty_u16=70_000)
print(green.freq(), green.duty_u16())
PWM(Pin(10), freq=500, duty_u16=16384, invert=True)
for bad in (lambda: red.freq(5), lambda: red.duty_u16(0.5), lambda: ADC(Pin(5))):
    try:
        bad()
    except (ValueError, TypeError) as error:
        print(type(error).__name__)
print(abs(ADC(26).read_u16() - 32768) < 1000, abs(ADC(0).read_u16() - 32768) < 1000)
print(round(27 - (ADC(4).read_u16() * 3.3 / 65535 - 0.706) / 0.001721))

# A slice starts, and so paces DMA, only when it has a duty.
pacer, dma = PWM(Pin(6), freq=8000), rp2.DMA()
ctrl = dma.pack_ctrl(size=0, treq_sel=24 + 3)
copy = bytearray(8)
dma.config(read=bytes(8), write=copy, count=8, ctrl=ctrl, trigger=True)
for _ in range(2):
    time.sleep_ms(3)
    print(dma.count)
    pacer.duty_u16(0)

# A nap of 1 ms is a plain wait. A longer one sets the clock back.
freq(48_000_000)
for nap_ms in (1, 2):
    lightsleep(nap_ms)
    print(freq())
