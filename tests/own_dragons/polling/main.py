"""A first dragon: one loop that looks at the sensor."""

import time

from machine import ADC, PWM, Pin

sensor = ADC(Pin(26))
flame = Pin(16, Pin.OUT)
piezo = PWM(Pin(18), freq=3000, duty_u16=0)
lit_at_ms = 0

while True:
    field = abs((sensor.read_u16() >> 4) - 2048)
    if field > 300 and not flame.value():
        flame.on()
        piezo.duty_u16(30000)
        lit_at_ms = time.ticks_ms()
    if field < 220:
        flame.off()
    if time.ticks_diff(time.ticks_ms(), lit_at_ms) > 150:
        piezo.duty_u16(0)
    time.sleep_ms(4)
