"""A dragon over serial. Nothing here depends on his sensor, his wiring or his stored settings."""

import subprocess
import sys
import time

import pytest

from edgar_firmware.console import HOST_GONE_MS, PROTOCOL, SAMPLES_PER_LINE
from edgar_firmware.play import SAMPLE_MS
from edgar_hardware.firmware import build_hash
from edgar_hardware.rp2040 import ticks_diff
from edgar_hardware.settings import DEFAULT_SETTINGS, PIN_KEYS, with_names
from edgar_host.device.diagnostics.stream import SampleStream
from edgar_host.device.link import lockstep
from edgar_host.device.link.ports import open_port
from edgar_host.device.link.protocol import pack_samples
from tests.support.cli import edgar, edgar_json
from tests.support.dragons import NORTH, QUIET

pytestmark = [pytest.mark.chip, pytest.mark.slow, pytest.mark.xdist_group("hil")]

WAIT_S = 180  # the emulator on a busy machine can be a hundred times slower than a board
POLL_S = 0.2


def reconnect(client):
    client.port = open_port(client.port.port)
    client.identify()


def read_until(client, ending):
    heard, deadline = b"", time.monotonic() + WAIT_S
    while ending not in heard:
        assert time.monotonic() < deadline, f"{ending} did not come within {WAIT_S} s: {heard}"
        heard += client.port.read(1)
    return heard


def status_when(client, condition, within_ms):
    """The first status that meets the condition, in so much of the dragon's own time."""
    began_ms, deadline = client.ask("status").integer("ticks_ms"), time.monotonic() + WAIT_S
    while not condition(status := client.ask("status")):
        assert ticks_diff(status.integer("ticks_ms"), began_ms) < within_ms
        assert time.monotonic() < deadline, f"{within_ms} ms took him over {WAIT_S} s"
        time.sleep(POLL_S)
    return status


def start_on(client, counts, settings=None):
    """Restart him on these samples. The last one holds."""
    lockstep.park(client, settings or {})
    client.drain_events()
    for at in range(0, len(counts), SAMPLES_PER_LINE):
        client.ask(f"feed {pack_samples(counts[at : at + SAMPLES_PER_LINE])}")
    client.ask("start")


def another_volume(settings):
    return 41 if settings["volume"] == 40 else 40


def test_he_names_himself_and_runs_this_build(client):
    expected = {"name": "edgar", "protocol": str(PROTOCOL), "build": build_hash()}
    assert client.identify().items() >= expected.items(), "run `edgar flash` first"


def test_status_shows_him_playing_from_his_sensor_by_a_running_clock(client):
    first = client.ask("status")
    assert (first.text("state"), first.text("source")) == ("playing", "sensor")
    assert 0 <= first.integer("counts") < 4096
    status_when(client, lambda now: now.integer("ticks_ms") != first.integer("ticks_ms"), 1000)


def test_a_person_can_type_a_request_and_mend_a_typo(client):
    client.write(b"/HELX\x7fP\r")
    assert b" status " in read_until(client, b"release\r\n")
    assert client.ask_unchecked("dance").fields == {"code": "unknown_command"}


def test_he_refuses_a_bad_setting_himself_and_keeps_the_old_ones(client):
    before = client.settings()
    for words, code in (
        (f"volume={another_volume(before)} brightness=0", "out_of_range"),
        ("on_counts=10 off_counts=10", "not_below_on"),
        ("colour=3", "unknown_key"),
    ):
        assert client.ask_unchecked(f"set {words}").text("code") == code
    assert client.settings() == before


def test_edgar_settings_stores_in_flash_and_defaults_come_back(client):
    before = client.settings()
    wanted = {**before, "volume": another_volume(before)}
    client.port.close()
    assert edgar_json("settings", f"volume={wanted['volume']}", "--port", client.port.port) == [
        with_names(wanted)
    ]
    reconnect(client)
    client.reboot()
    assert (client.settings(), client.ask("status").text("settings")) == (
        wanted,
        "stored",
    )
    # His pins stay: on another wiring, the default outputs might drive against something.
    pins = {key: before[key] for key in PIN_KEYS}
    assert client.store(pins, from_defaults=True) == {**DEFAULT_SETTINGS, **pins}


@pytest.mark.soak_only("CI runs both commands on the model")
def test_the_test_outputs_burn_and_sound_for_a_second(client):
    start_on(client, [QUIET])
    client.ask("flame")
    client.ask("sound")
    events = []

    def both_over(status):
        client.ask("feed")  # tells him that we are still here
        events.extend(client.drain_events())
        duties = {event.name: event.value for event in events}
        return duties.get("flame_duty") == duties.get("sound_duty") == 0

    status_when(client, both_over, 3000)
    flame = [event for event in events if event.name == "flame_duty"]
    *_, tone, silence = (event for event in events if event.name.startswith("sound_"))
    assert all(event.value for event in flame[:-1])
    assert ticks_diff(flame[-1].ticks_ms, flame[0].ticks_ms) == pytest.approx(1000, abs=10)
    assert ticks_diff(silence.ticks_ms, tone.ticks_ms) == pytest.approx(1000, abs=10)


def test_his_own_sensor_streams_at_500_hz_by_his_clock(client):
    with SampleStream(client) as stream:
        while stream.next_ms < 500 or stream.behind:
            stream.take()
        before_ms = stream.time_of(client.ask("status").integer("ticks_ms"))
        stream.take()
        after_ms = stream.time_of(client.ask("status").integer("ticks_ms"))
    assert stream.dropped == 0
    assert before_ms - 10 <= stream.next_ms <= after_ms + 10


@pytest.mark.soak_only
def test_all_4096_counts_go_in_and_come_out_unchanged(client):
    heard = []
    lines = [range(at, min(at + SAMPLES_PER_LINE, 4096)) for at in range(0, 4096, SAMPLES_PER_LINE)]
    lockstep.park(client, {"volume": 0, "on_counts": 4095})  # no fire: it is slow to emulate
    client.ask("record")
    for line in lines[:4]:
        client.ask(f"feed {pack_samples(line)}")
    client.ask("start")
    unsent = lines[4:]
    stream = SampleStream(client)
    while len(heard) < 4096:
        heard += [sample.counts for sample in stream.take()]
        if unsent and unsent[0].stop - len(heard) <= 5 * SAMPLES_PER_LINE:
            assert client.ask(f"feed {pack_samples(unsent.pop(0))}").integer("starved") == 0
    assert (heard[:4096], stream.dropped) == (list(range(4096)), 0)


def test_a_run_says_that_its_input_was_injected_and_can_fail(client, tmp_path):
    before, scenario = client.settings(), tmp_path / "wrong.toml"
    steps = '{ switch = "on" }, { wait_ms = 300 }, { expect = "fire" }'
    scenario.write_text(f"settings = {{ volume = {another_volume(before)} }}\nsteps = [{steps}]")
    client.port.close()
    said = edgar("run", scenario, "--target", client.port.port, exits=1).stdout
    assert "injected" in said
    assert "wrong.toml: step 3" in said
    reconnect(client)
    assert (client.ask("status").fields["source"], client.settings()) == ("sensor", before)


@pytest.mark.soak_only("CI runs it on the model")
def test_he_returns_to_his_sensor_when_the_host_goes_away(client):
    parked_ms = client.ask("status").integer("ticks_ms")
    lockstep.park(client, {})
    assert client.ask("status").fields.items() >= {"state": "parked", "source": "host"}.items()
    client.port.close()
    reconnect(client)
    back = status_when(client, lambda status: status.text("source") == "sensor", 2 * HOST_GONE_MS)
    (ready,) = (event for event in client.drain_events() if event.name == "ready")
    assert back.text("state") == "playing"
    assert ticks_diff(ready.ticks_ms, parked_ms) >= HOST_GONE_MS


@pytest.mark.soak_only("CI runs it on the model")
def test_garbage_and_an_echo_of_his_replies_get_no_answer(client):
    client.write(b"/1 help\r/2 get\r/3 status\r/4 id\r")
    replies = read_until(client, b"4 ok") + read_until(client, b"\n")
    noise = bytes(byte for byte in range(256) if byte not in b"\x03/")
    client.write(replies + replies[9:] + b"AT\rAT+GCAP\r\n" + noise + b"\r/5 id\r")
    assert read_until(client, b"\n").startswith(b"5 ok name=edgar")


@pytest.mark.soak_only
def test_10_kb_without_a_line_end_give_one_error(client):
    client.write(b"/" + b"x" * 10_000 + b"\r/5 id\r")
    assert read_until(client, b"5 ok") == b"0 error code=too_long\r\n5 ok"


def test_half_commands_do_not_delay_the_flame(client):
    start_on(client, [QUIET] * 50 + [NORTH])

    def burning(status):
        if not status.integer("flame_duty"):
            client.write(b"/5 sta")  # it lies there until the next poll
        return status.integer("flame_duty")

    status_when(client, burning, 1000)
    events = client.drain_events()
    lit = next(event for event in events if event.name == "flame_duty" and event.value)
    assert ticks_diff(lit.ticks_ms, events[0].ticks_ms) == pytest.approx(52 * SAMPLE_MS, abs=2)


@pytest.mark.soak_only
def test_he_is_started_again_from_a_block_left_open_at_the_repl(client):
    client.interrupt()
    client.write(b"for left_open in ():\r")
    read_until(client, b"... ")
    assert client.identify()["name"] == "edgar"


def test_mpremote_works_and_an_edgar_command_starts_him_again(client):
    before = client.settings()
    client.port.close()
    code = "import edgar_firmware; print(edgar_firmware.BUILD)"
    mpremote = [sys.executable, "-m", "mpremote", "connect", client.port.port, "exec", code]
    result = subprocess.run(mpremote, capture_output=True, text=True, timeout=WAIT_S)
    assert result.stdout.strip() == build_hash(), result.stderr
    assert edgar_json("settings", "--port", client.port.port) == [with_names(before)]
    reconnect(client)
    assert client.ask("status").text("state") == "playing"
