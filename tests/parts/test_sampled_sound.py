"""DMA and I2S keep their pace, and `audio` gives what they play."""

import numpy as np
import pytest

from edgar_hardware.errors import FirmwareCrash

# 800 samples of 500 Hz at 8 kHz. They touch 0, which must not end the sound.
SINE = np.round(125 + 125 * np.sin(np.arange(800) * 2 * np.pi / 16)).astype("<u2").tobytes()
PLAYER = """
import array, machine, rp2, time
COMPARE, TIMER = 0x40050020, 0x50000420
clip = array.array("H", bytes(1600))
with open("sine.raw", "rb") as file:
    assert file.readinto(clip) == 1600
machine.freq({hz})
pwm = machine.PWM(machine.Pin(18), freq={hz} // 250, duty_u16=0)
machine.mem32[TIMER] = 1 << 16 | {hz} // 8000
pacer = machine.PWM(machine.Pin(6), freq=8000, duty_u16=0)
dma = rp2.DMA()
def ctrl(channel, dreq=0x3B, **more):
    return channel.pack_ctrl(size=1, inc_write=False, treq_sel=dreq, **more)
"""


def play(run, code, hz=125_000_000):
    return run(PLAYER.format(hz=hz) + code, {"sine.raw": SINE})


def sounds_ms(dragon):
    return list(np.subtract(dragon.times_ms("sound_off"), dragon.times_ms("sound_on")))


def pitch_and_amplitude(dragon, from_ms, length_ms=50):
    rate, sound = dragon.audio()
    assert len(sound) == round(dragon.now_ms * rate / 1000)
    part = sound[round(from_ms * rate / 1000) :][: length_ms * rate // 1000]
    spectrum = np.abs(np.fft.rfft(part)) * 2 / len(part)
    return spectrum.argmax() * 1000 / length_ms, spectrum.max()


@pytest.mark.parametrize("hz", [48_000_000, 125_000_000])
def test_800_samples_at_8_khz_take_100_ms_by_timer_and_by_wrap(run, hz):
    code = """
for dreq in (0x3B, 24 + 3):
    dma.config(read=clip, write=COMPARE, count=800, ctrl=ctrl(dma, dreq), trigger=True)
    time.sleep_ms(50)
    print(dma.active(), (dma.count + 20) // 40)
    time.sleep_ms(70)
    print(dma.active(), dma.count)
"""
    dragon = play(run, code, hz)
    assert dragon.console.split()[:8] == ["True", "10", "False", "0"] * 2
    assert sounds_ms(dragon) == pytest.approx([100, 100], abs=0.3)
    # The last sample stays on the pin, under a carrier that nobody hears.
    assert (dragon.pin(18), dragon.sound) == (pytest.approx(77 / 250), False)
    for from_ms in dragon.times_ms("sound_on"):
        assert pitch_and_amplitude(dragon, from_ms + 45) == (500, pytest.approx(0.364, abs=0.01))


def test_buffers_that_follow_each_other_are_one_clip_until_it_is_stopped(run):
    code = """
other = rp2.DMA()
def again(channel):
    channel.read = clip
    channel.active(1)
other.irq(again)
other.config(read=clip, write=COMPARE, count=160, ctrl=ctrl(other, irq_quiet=False))
dma.config(read=clip, write=COMPARE, count=160, ctrl=ctrl(dma, chain_to=other.channel))
dma.active(1)
time.sleep_ms(90)
other.irq(None)
other.active(0)
time.sleep_ms(20)
"""
    assert sounds_ms(play(run, code)) == pytest.approx([90], abs=1.5)


def test_a_ramp_by_hand_belongs_to_its_clip_and_a_power_cut_ends_one(run):
    code = """
def ramp(duties):
    for duty in duties:
        pwm.duty_u16(duty * 4000)
        time.sleep_ms(1)
ramp(range(1, 9))
dma.config(read=clip, write=COMPARE, count=160, ctrl=ctrl(dma), trigger=True)
time.sleep_ms(21)
ramp(range(7, -1, -1))
time.sleep_ms(20)
dma.config(read=clip, count=800, trigger=True)
"""
    dragon = play(run, code)
    dragon.wait(10)
    dragon.switch_off()
    dragon.wait(200)
    assert sounds_ms(dragon)[0] == pytest.approx(7 + 21 + 7, abs=2)
    assert dragon.times_ms("sound_off")[1:] == [dragon.now_ms - 200]
    assert np.abs(dragon.audio()[1][-4410:]).max() < 1e-9


def test_a_slower_clock_slows_a_clip_that_is_playing(run):
    code = """
dma.config(read=clip, write=COMPARE, count=480, ctrl=ctrl(dma), trigger=True)
time.sleep_ms(30)
machine.freq(62_500_000)
time.sleep_ms(80)
"""
    assert sounds_ms(play(run, code)) == pytest.approx([30 + 2 * 30], abs=1.5)


def test_a_narrow_write_reaches_both_pins_of_a_slice_and_a_ring_repeats(run):
    code = """
import uctypes
machine.PWM(machine.Pin(19), duty_u16=0)
at = -uctypes.addressof(clip) % 32 // 2
ring = memoryview(clip)[at : at + 16]
dma.config(read=ring, write=COMPARE, count=64, ctrl=ctrl(dma, ring_size=5), trigger=True)
time.sleep_ms(10)
copy = array.array("H", bytes(8))
dma.config(read=clip, write=copy, count=2, ctrl=dma.pack_ctrl(), trigger=True)
print(list(copy), dma.read - uctypes.addressof(clip), machine.mem32[COMPARE] == ring[15] * 0x10001)
"""
    dragon = play(run, code)
    assert dragon.console.startswith("[125, 173, 213, 240] 8 True\n")
    assert sounds_ms(dragon) == pytest.approx([8], abs=0.3)


@pytest.mark.parametrize("target", ["model"])
def test_dma_past_a_buffer_is_a_crash_on_the_model(run):
    with pytest.raises(FirmwareCrash, match="past the end of a buffer of 1600 bytes"):
        play(run, "dma.config(read=clip, write=COMPARE, count=801, ctrl=ctrl(dma, 63), trigger=1)")


@pytest.mark.parametrize(
    ("hz", "bits", "form"), [(48_000_000, 16, "MONO"), (125_000_000, 32, "STEREO")]
)
def test_i2s_keeps_its_pace_while_the_core_waits(run, hz, bits, form):
    wave = np.sin(np.arange(800) * 2 * np.pi / 16).repeat(1 + (form == "STEREO"))
    clip = np.round(wave * 2 ** (bits - 2)).astype(f"<i{bits // 8}").tobytes()
    code = f"""
        import machine, time
        from machine import I2S, Pin
        time.sleep_ms(30)  # a write that blocks while the USB port is being opened mutes it
        machine.freq({hz})
        out = I2S(0, sck=Pin(10), ws=Pin(11), sd=Pin(12), mode=I2S.TX, bits={bits},
                  format=I2S.{form}, rate=8000, ibuf={len(clip) // 2})
        clip = open("clip.raw", "rb").read() + bytes(128)
        began = time.ticks_ms()
        out.write(clip)
        print(time.ticks_diff(time.ticks_ms(), began))
        time.sleep_ms(90)
        out.irq(lambda _: print("taken"))
        out.write(clip)
        time.sleep_ms(130)
        out.deinit()
    """
    dragon = run(code, {"clip.raw": clip})
    blocked_ms, called_back = dragon.console.split()[:2]
    assert (int(blocked_ms), called_back) == (pytest.approx(56, abs=8), "taken")
    assert sounds_ms(dragon) == pytest.approx([100, 100], abs=0.5)
    heard = pitch_and_amplitude(dragon, dragon.times_ms("sound_on")[0] + 45)
    assert heard == pytest.approx((500, 0.182), abs=0.01)
