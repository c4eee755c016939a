"""`--roar`."""

import numpy as np
import pytest
import soundfile

from edgar_hardware.clips.own_roar import read_roar
from edgar_hardware.errors import InputError
from tests.support.cli import edgar, edgar_json

pytestmark = pytest.mark.slow


def recording(path, roar_s=1.0, rate=44_100, channels=1, level=0.3, silence_s=0.7):
    """A tone of 440 Hz in a quiet room, with a tap on the phone at the start."""
    tone = level * np.sin(2 * np.pi * 440 * np.arange(int(roar_s * rate)) / rate)
    wave = np.pad(tone, int(silence_s * rate))
    wave += np.random.default_rng(0).normal(0, level / 300, len(wave))
    wave[rate // 10 : rate // 10 + rate // 200] = level * 2
    soundfile.write(path, np.outer(wave, [1, -1][:channels]), rate)
    return path


def samples(roar, transducer):
    return np.frombuffer(roar.files[f"clips/own-{transducer}"].partition(b"\n")[2], "<u2")


@pytest.mark.parametrize(
    ("name", "rate", "channels", "level"),
    [
        ("a.wav", 8000, 1, 0.01),
        ("a.flac", 96_000, 2, 0.4),
        ("a.ogg", 22_050, 2, 0.1),
        ("a.mp3", 44_100, 1, 0.3),
    ],
)
def test_any_recording_is_trimmed_levelled_and_resampled(tmp_path, name, rate, channels, level):
    roar = read_roar(recording(tmp_path / name, 1, rate, channels, level))
    assert roar.duration_ms == pytest.approx(1000, abs=30)
    for transducer in ("piezo", "speaker"):
        levels = samples(roar, transducer)
        assert (levels[0], levels[-1], levels.max()) == (0, 0, 127)
        middle = levels[1200:7200] - 64.0
        assert np.abs(np.fft.rfft(middle)).argmax() * 2 == 440
        assert middle.std() > 38


@pytest.mark.parametrize(("roar_s", "knock"), [(1, 0.95), (0.15, 0)])
def test_a_knock_is_not_taken_for_the_roar_and_a_bark_is(tmp_path, roar_s, knock):
    wave, rate = soundfile.read(recording(tmp_path / "a.wav", roar_s, level=0.02))
    t_s = np.arange(rate // 3) / rate
    wave[rate // 5 :][: len(t_s)] += knock * np.sin(2 * np.pi * 700 * t_s) * np.exp(-t_s / 0.04)
    soundfile.write(tmp_path / "a.wav", wave, rate)
    assert f"from 0.70 to {0.7 + roar_s:.2f} s" in read_roar(tmp_path / "a.wav").note


def test_an_mp3_that_does_not_state_its_length_is_not_cut_short(tmp_path):
    """Its bit rate falls, so the first frames suggest a shorter one."""
    noise = np.random.default_rng(0).normal(0, 0.2, 4800)
    wave = np.concatenate([noise, 0.3 * np.sin(np.arange(90_000) / 20)])
    soundfile.write(tmp_path / "a.mp3", wave, 48_000)
    data = (tmp_path / "a.mp3").read_bytes()
    (tmp_path / "a.mp3").write_bytes(data[data.index(b"\xff\xfb", data.index(b"Xing")) :])
    with pytest.raises(InputError, match=r"would be cut short; .*ffmpeg -i"):
        read_roar(tmp_path / "a.mp3")


def test_what_lies_above_half_the_rate_does_not_alias(tmp_path):
    t_s = np.arange(48_000) / 48_000
    wave = 0.1 * np.sin(2 * np.pi * 500 * t_s) + 0.8 * np.sin(2 * np.pi * 9000 * t_s)
    soundfile.write(tmp_path / "a.wav", wave, 48_000)
    middle = samples(read_roar(tmp_path / "a.wav"), "speaker")[1200:7200] - 64.0
    spectrum = np.abs(np.fft.rfft(middle))
    assert spectrum[1500] < spectrum[250] / 100


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: recording(path, 10.22, 8000), r"too long: 10\.2\d s"),
        (lambda path: recording(path, 1, 8000, silence_s=31), "too long, over 60 s"),
        (lambda path: recording(path, level=0.001), "silent"),
        (lambda path: soundfile.write(path, np.full(9000, 0.5), 8000), "silent"),
        (lambda path: soundfile.write(path, [], 8000), "no sound"),
        (lambda path: soundfile.write(path, [np.nan] * 900, 8000, "FLOAT"), "no numbers"),
        (lambda path: path.write_bytes(b"\0\0\0\x18ftypM4A " + bytes(99)), "ffmpeg -i"),
        (lambda path: path.write_text("roar!"), "ffmpeg -i"),
        (lambda path: path.mkdir(), "cannot read it"),
        (lambda path: None, "No such file"),
    ],
)
def test_a_bad_recording_is_refused_with_its_cause(tmp_path, make, cause):
    make(tmp_path / "a.wav")
    with pytest.raises(InputError, match=f"a.wav: .*{cause}"):
        read_roar(tmp_path / "a.wav")


def test_the_tour_plays_the_longest_roar_whole(tmp_path):
    file, wav = recording(tmp_path / "a.flac", 10), tmp_path / "out.wav"
    (report,) = edgar_json("run", "--roar", file, "--wav", wav)
    on, off = (
        [e["t_ms"] for e in report["events"] if e["event"] == name]
        for name in ("sound_on", "sound_off")
    )
    longest = np.subtract(off, on).argmax()
    assert off[longest] - on[longest] == pytest.approx(10_000, abs=50)
    sound, rate = soundfile.read(wav)
    second = sound[int(on[longest] + 500) * rate // 1000 :][:rate]
    assert np.abs(np.fft.rfft(second)).argmax() == 440


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("image -o out.uf2 --roar long.wav", "too long"),
        ("image -o out.uf2 --roar a.wav voice=beeps", "only one"),
        ("flash --port absent --roar long.wav", "too long"),
        ("run --wav a.wav --roar a.wav", "a.wav"),
        ("run --target usb --roar a.wav", "edgar flash --roar"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, words, cause):
    files = {recording(tmp_path / "a.wav"), recording(tmp_path / "long.wav", 11, 8000)}
    assert cause in edgar(*words.split(), cwd=tmp_path, exits=2).stderr
    assert set(tmp_path.iterdir()) == files
