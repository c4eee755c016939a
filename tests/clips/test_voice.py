"""`voice=clips` on the model."""

import numpy as np
import pytest

from edgar_firmware.play import voice
from edgar_firmware.tunes import TUNES
from edgar_hardware.clips.files import as_levels, encode
from edgar_hardware.clips.synthesis import stock_files, stock_waves
from edgar_hardware.flash_files import make_image
from edgar_hardware.settings import stored_files
from edgar_sim import Dragon
from tests.support.dragons import (
    NORTH,
    QUIET,
    altered_dragon,
    client_of,
    status,
    switch_on,
    target_of,
)
from tests.support.forks import fork, on_flame
from tests.support.signals import LOW_CELLS, signals_heard

PIEZO = {"voice": "clips"}
SPEAKER = {**PIEZO, "amplifier_pin": 19}


def heard(dragon, index):
    """One sound, with 5 ms on either side."""
    rate, sound = dragon.audio()
    on_ms, off_ms = (dragon.times_ms(name)[index] for name in ("sound_on", "sound_off"))
    return sound[round((on_ms - 5) * rate / 1000) : round((off_ms + 5) * rate / 1000)]


def share(sound, low_hz, high_hz):
    power, hz = np.abs(np.fft.rfft(sound)) ** 2, np.fft.rfftfreq(len(sound), 1 / 44_100)
    return power[(hz > low_hz) & (hz < high_hz)].sum() / power[hz > 100].sum()


def landed(settings, **keys):
    dragon = switch_on(Dragon(settings=settings, **keys))
    dragon.feed(NORTH, 1600)
    return dragon


def test_he_greets_whooshes_and_roars():
    dragon = landed(SPEAKER)
    (flame_ms,), (_, whoosh_ms, roar_ms) = dragon.times_ms("flame_on"), dragon.times_ms("sound_on")
    assert whoosh_ms - flame_ms <= 5
    assert roar_ms - flame_ms == pytest.approx(602, abs=3)


@pytest.mark.parametrize(("settings", "band_hz"), [(PIEZO, (3000, 5000)), (SPEAKER, (200, 3000))])
def test_the_clips_suit_what_is_fitted(settings, band_hz):
    dragon = landed(settings)
    assert min(share(heard(dragon, index), *band_hz) for index in range(3)) > 0.7


def test_a_piezo_gets_its_own_clips_though_the_amplifiers_pin_is_stored():
    dragon = Dragon(settings=SPEAKER)
    target_of(dragon).set_input(18, 1)
    switch_on(dragon).feed(NORTH, 1600)
    assert share(heard(dragon, 2), 3000, 5000) > 0.7
    dragon.battery(2.1)  # which only an amplifier would find too little
    dragon.wait(3000)
    assert dragon.times_ms("battery_low") == []


def test_the_roar_falls_and_the_whoosh_has_a_fast_attack():
    waves = stock_waves("speaker")

    def pitch_hz(part):
        swell = np.abs(part) - np.abs(part).mean()  # once for each pulse
        likeness = np.correlate(swell, swell, "full")[len(part) - 1 :]
        likeness = likeness[40:170]  # the subharmonic is a later peak
        return 12_000 / (40 + np.argmax(likeness > 0.6 * likeness.max()))

    assert pitch_hz(waves["roar"][1500:2500]) > 1.5 * pitch_hz(waves["roar"][7000:7800])
    loudness = waves["whoosh"].reshape(-1, 120).std(axis=1)
    assert loudness[0] > 0.7 * loudness.max() > 5 * loudness[-2]


def test_the_volume_scales_the_sound_and_the_supply_changes_nothing():
    def roar(volume, **keys):
        return heard(landed({**SPEAKER, "volume": volume}, **keys), 2)

    loudest = roar(100)
    decibels = [20 * np.log10(roar(volume).std() / loudest.std()) for volume in (1, 20, 60)]
    assert decibels == pytest.approx([-15.4, -9.6, -3.6], abs=0.5)
    on_usb = roar(100, usb_power=True)
    assert len(on_usb) == pytest.approx(len(loudest), abs=4)
    assert on_usb.std() == pytest.approx(loudest.std(), rel=0.01)
    assert np.corrcoef(on_usb[:10_000], loudest[:10_000])[0, 1] > 0.95
    mute = landed({**SPEAKER, "volume": 0})
    assert mute.times_ms("sound_on") == []


@pytest.mark.parametrize("over_ms", [700, 803, 1600])
def test_no_clip_begins_or_ends_with_a_click_even_if_it_is_cut_short(over_ms):
    dragon = switch_on(Dragon(settings={**SPEAKER, "volume": 100}))
    dragon.feed(NORTH, over_ms)
    dragon.feed(QUIET, 40)
    assert (dragon.sound, dragon.pin(18)) == (False, 0)
    for index in range(3):
        steps = np.abs(np.diff(heard(dragon, index)))
        assert max(steps[:265].max(), steps[-265:].max()) < 0.02  # a jump to the middle is 0.37


def test_each_of_quick_magnets_begins_the_whoosh_anew_without_a_gap():
    dragon = switch_on(Dragon(settings=SPEAKER))
    for _ in range(4):
        dragon.feed([NORTH] * 20 + [QUIET] * 40)
    dragon.wait(1000)
    (_, on_ms), (_, off_ms) = dragon.times_ms("sound_on"), dragon.times_ms("sound_off")
    assert off_ms - on_ms == pytest.approx(3 * 60 + 186, abs=3)


def test_he_snores_and_then_sleeps_with_the_amplifier_off():
    dragon = switch_on(Dragon(settings={**SPEAKER, "idle_s": 2}), settle_ms=20_000)
    _, *snores_ms = dragon.times_ms("sound_on")
    (sleep_ms,) = dragon.times_ms("sleep")
    assert len(snores_ms) == 3
    assert 2200 <= snores_ms[0] < dragon.history(19)[-1].t_ms <= sleep_ms + 3 < 5200
    dragon.feed(NORTH, 80)
    assert (dragon.fire, dragon.sound, dragon.pin(19)) == (True, True, 1)


def test_a_magnet_ends_a_snore_but_no_warning():
    dragon = switch_on(Dragon(settings={**PIEZO, "idle_s": 2}), settle_ms=2400)
    dragon.feed([NORTH] * 20 + [QUIET] * 1900)
    assert dragon.times_ms("sound_off")[-1] < 2700
    dragon.battery(1.9)
    while not dragon.times_ms("battery_low"):
        dragon.wait(50)
        assert dragon.now_ms < 12_000
        if dragon.now_ms % 1000 < 50:
            dragon.feed([NORTH] * 10 + [QUIET] * 40)
    dragon.feed(NORTH, 1500)
    assert signals_heard(dragon)[-1].endswith(LOW_CELLS)


def test_cells_that_sag_only_under_clips_give_no_warning():
    dragon = switch_on(Dragon(settings=SPEAKER))
    dragon.feed(NORTH, 10)
    dragon.battery(1.85)
    dragon.feed(([NORTH] * 50 + [QUIET] * 50) * 40)
    dragon.battery(2.3)
    dragon.wait(3000)
    assert (dragon.times_ms("battery_low"), len(dragon.times_ms("magnet_found"))) == ([], 40)


def test_the_estimate_counts_amplifier_speaker_and_ember():
    def mean_mw(**settings):
        return target_of(landed({**PIEZO, **settings})).energy().mean_mw

    bare, quiet, loud = (
        mean_mw(),
        *(mean_mw(amplifier_pin=19, volume=volume) for volume in (1, 100)),
    )
    assert 10 < quiet - bare < 14  # 12 mW while he is awake
    assert 25 < loud - quiet < 60
    assert mean_mw(ember_pin=17) > bare + 10


def test_every_sound_but_the_test_tone_has_a_clip_and_all_but_the_snore_a_tune():
    signals = [value for value in vars(voice).values() if type(value) is tuple]
    names = {name for signal in signals for name in signal}
    assert (names - set(stock_waves("piezo")), names - set(TUNES)) == ({"tone"}, {"snore"})


@pytest.mark.parametrize("trouble", ["nothing", "requests", "a slow driver"])
def test_a_roar_of_ten_seconds_reaches_the_pin_sample_for_sample(trouble, tmp_path):
    wave = np.random.default_rng(0).uniform(-1, 1, 120_000)
    levels = as_levels(wave)
    files = stored_files({"voice": 1, "volume": 100}) | stock_files()
    files["clips/own-piezo"] = encode({"roar": levels})
    slow = [on_flame("time.sleep_ms(100)")] if trouble == "a slow driver" else []
    folder = fork(tmp_path / "fork", *slow)
    dragon = switch_on(altered_dragon(flash=make_image(files), firmware=folder, usb_power=True))
    dragon.feed(NORTH, 1000)
    for volume in range(20):
        if trouble == "requests":
            dragon.serial.write(f"/status\r/set brightness={50 + volume}\r".encode())
        dragon.wait(500)
    dragon.wait(600)
    played = np.array(target_of(dragon).probe.sampled_sound[0]._levels)
    played = np.rint(played / played.max() * levels.max()).astype(levels.dtype)
    assert levels.tobytes() in played.tobytes()


def test_settings_change_the_voice_at_once_and_tones_and_clips_take_turns():
    dragon = switch_on(Dragon(settings=PIEZO))
    for request, hz in [("sound", 2000), ("set amplifier_pin=19", 0), ("set voice=0", 3400)]:
        client_of(dragon).ask(request)
        dragon.wait(62)
        assert (dragon.sound, dragon.sound_hz) == (True, pytest.approx(hz, rel=0.01))
    client_of(dragon).ask("set voice=1")
    dragon.wait(500)
    client_of(dragon).ask("sound")
    dragon.wait(100)
    assert dragon.pin(19) == 1
    dragon.feed(NORTH, 1600)
    assert share(heard(dragon, -1), 200, 3000) > 0.7
    assert not dragon.sound


@pytest.mark.parametrize(
    "content", [None, b"", b"\xff\xfe\n", stock_files()["clips/piezo"][:-9]], ids=range(4)
)
def test_without_whole_clips_he_beeps_and_says_so(content):
    files = stored_files({"voice": 1}) | {"clips/piezo": content}
    flash = make_image({path: data for path, data in files.items() if data is not None})
    dragon = switch_on(altered_dragon(flash=flash), settle_ms=215)
    assert dragon.sound_hz == pytest.approx(3400, rel=0.01)
    assert status(dragon)["clips"] == "0"
