"""The dragon's end of the serial protocol."""

import re
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgar_firmware.events import CAPACITY
from edgar_hardware.firmware import build_hash
from edgar_host.device.link.protocol import pack_samples
from edgar_sim import Dragon
from tests.support.dragons import (
    NORTH,
    QUIET,
    client_of,
    outputs_low,
    say,
    status,
    switch_on,
    target_of,
)
from tests.support.tiers import count

REPLY_LINES = re.compile(rb"(\d+ (ok|error code=\w+)[ -.0-~]*\r\n)*")


def flame_delay_ms(dragon):
    dragon.feed(QUIET, 300)
    reached_ms = dragon.now_ms
    dragon.feed(NORTH, 10)
    return dragon.times_ms("flame_on")[-1] - reached_ms


@pytest.mark.parametrize(
    ("typed", "number"),
    [(b"/id\r", 0), (b"/ID\r\n", 0), (b"/ 42  id \n", 42), (b"/ix\x7fd\r", 0), (b"AT/7\tid\r", 7)],
)
def test_a_person_can_type_a_request(typed, number):
    identity = f"name=edgar protocol=1 build={build_hash()} sample_ms=2"
    assert say(switch_on(Dragon()), typed).decode() == f"{number} ok {identity}\r\n"


@pytest.mark.parametrize(
    ("request_", "refusal"),
    [
        ("nonsense", "unknown_command"),
        ("", "unknown_command"),
        ("status now", "takes_no_arguments"),
        ("feed 00", "not_injecting"),
        ("samples", "not_recording"),
        ("start", "not_parked"),
        ("lockstep", "not_parked"),
        ("inject flame_pin=3", "unknown_key"),
    ],
)
def test_refusals_have_their_code(request_, refusal):
    reply = client_of(switch_on(Dragon())).ask_unchecked(request_)
    assert (reply.ok, reply.text("code")) == (False, refusal)


def test_he_speaks_only_when_asked(dragon):
    switch_on(dragon, NORTH)
    assert say(dragon, b"AT\r\nAT+GCAP\r\n~\x00x\xf0~status\r\n", 2000) == b""


def test_no_reply_or_part_of_one_acts_as_a_request(dragon):
    switch_on(dragon, NORTH)
    commands = [
        *client_of(dragon).ask("help").words,
        "record",
        "samples",
        "set volume=101",
        "x" * 600,
    ]
    replies = [say(dragon, f"/1 {command}\r".encode(), 200) for command in commands]
    assert all(replies)
    for reply in replies:
        assert say(dragon, b"".join(reply[at:] for at in range(len(reply)))) == b""


def test_half_a_request_does_not_stop_play_and_is_dropped_by_the_next(dragon):
    switch_on(dragon)
    assert say(dragon, b"/set volume=1", 5000) == b""
    assert 0 < flame_delay_ms(dragon) <= 6
    assert client_of(dragon).settings()["volume"] == 80


@pytest.mark.parametrize("opening", [b"", b"/set volume=1 "])
def test_10_kb_without_a_newline_give_one_error(dragon, opening):
    switch_on(dragon)
    assert say(dragon, opening + b"x " * 5120 + b"\r") == b"0 error code=too_long\r\n"
    assert client_of(dragon).settings()["volume"] == 80


def test_an_unread_port_holds_the_loop_up_once_and_costs_no_magnet():
    """MicroPython waits half a second when a write only half fits into its buffer."""
    dragon = switch_on(Dragon())
    target_of(dragon).cable.host_reads = False
    dragon.serial.write(b"/status\r" * 200)
    dragon.feed(([QUIET] * 80 + [NORTH] * 20) * 6)
    for _ in range(30):
        assert 0 < flame_delay_ms(dragon) <= 6
    assert len(dragon.times_ms("magnet_found")) == 36
    assert len(dragon.times_ms("ready")) == 1


def test_the_event_ring_keeps_the_newest_and_counts_the_rest(dragon):
    switch_on(dragon)
    for _ in range(100):
        dragon.feed(NORTH, 6)
        dragon.feed(QUIET, 6)
    client = client_of(dragon)
    events = client.drain_events()
    assert (len(events), client.events_lost) == (CAPACITY, 201 - CAPACITY)
    assert events[-1].ticks_ms == dragon.times_ms("magnet_lost")[-1]
    assert client_of(dragon).drain_events() == []


@pytest.mark.parametrize(("command", "output"), [("flame", "flame"), ("sound", "sound")])
def test_test_outputs_end_by_themselves(dragon, command, output):
    switch_on(dragon)
    client_of(dragon).ask(command)
    dragon.wait(500)
    assert int(status(dragon)[f"{output}_duty"]) > 0
    dragon.wait(600)
    assert outputs_low(dragon)
    on_ms, off_ms = (dragon.times_ms(f"{output}_{edge}")[-1] for edge in ("on", "off"))
    assert off_ms - on_ms == pytest.approx(1000, abs=10)


def test_every_count_survives_the_way_in_and_out(dragon):
    switch_on(dragon)
    client = client_of(dragon)
    heard = []
    for first in range(0, 4096, 64):
        samples = list(range(first, first + 64))
        for command in ("inject", "record", f"feed {pack_samples(samples)}", "start"):
            client.ask(command)
        dragon.wait(140)
        heard += client.ask("samples").samples()[:64]
    assert heard == list(range(4096))


@pytest.mark.parametrize("packed", ["0", "0p", "00 00", "!0"])
def test_bad_samples_are_refused_whole(packed):
    client = client_of(switch_on(Dragon()))
    client.ask("inject")
    assert client.ask_unchecked(f"feed 00{packed}").text("code") == "bad_samples"
    assert client.ask("feed").integer("queued") == 0


def test_a_full_queue_refuses_and_an_empty_one_counts(dragon):
    switch_on(dragon)
    client_of(dragon).ask("inject")
    replies = [
        client_of(dragon).ask_unchecked("feed " + pack_samples([QUIET] * 200)) for _ in range(6)
    ]
    assert [reply.ok for reply in replies] == [True] * 5 + [False]
    client_of(dragon).ask("start")
    dragon.wait(1100)
    client_of(dragon).ask("feed")
    dragon.wait(1000)
    assert client_of(dragon).ask("feed").integer("starved") == pytest.approx(50, abs=2)


@pytest.mark.edgar(usb_power=True)
def test_in_lockstep_he_waits_for_samples_and_stamps_events_by_them(dragon):
    switch_on(dragon)
    client_of(dragon).drain_events()
    for command in ("inject", "lockstep", "start", "feed " + pack_samples([QUIET] * 9 + [NORTH])):
        client_of(dragon).ask(command)
    for _ in range(5):  # for longer than the watchdog allows without a sample
        dragon.wait(1000)
        assert client_of(dragon).ask("feed").integer("starved") == dragon.flame_duty == 0
    client_of(dragon).ask("feed " + pack_samples([NORTH]))
    dragon.wait(4)
    events = [
        (each.ticks_ms, each.name) for each in client_of(dragon).drain_events() if not each.value
    ]
    assert events[-2:] == [(0, "ready"), (22, "magnet_found")]
    client_of(dragon).ask("release")
    assert client_of(dragon).drain_events()[-1].ticks_ms > 5000


def test_a_slow_reader_is_told_how_many_samples_were_dropped(dragon):
    switch_on(dragon)
    client_of(dragon).ask("record")
    dragon.wait(1200)
    client_of(dragon).ask("samples")
    dragon.wait(1400)
    assert client_of(dragon).ask("samples").integer("dropped") == pytest.approx(
        1300 - 200 - 1023, abs=2
    )


@pytest.mark.edgar(settings={"brightness": 5})
def test_when_the_host_goes_away_he_returns_to_his_sensor_and_his_settings(dragon):
    switch_on(dragon, NORTH)
    client_of(dragon).ask("inject brightness=100")
    assert outputs_low(dragon)
    dragon.wait(1700)
    assert 0 < dragon.flame_duty <= 0.05
    assert status(dragon)["source"] == "sensor"


WORDS = "/ / \r \n = 1 0 4095 99999999999 none -1 feed inject start record samples release get "
WORDS += "set defaults flame sound events status volume on_counts zero_counts idle_s PP oo \x7f"
PIECES = st.sampled_from([word.encode() for word in WORDS.split(" ")] + [b" "] * 8)
PIECES |= st.binary(max_size=600).map(lambda data: data.replace(b"\x03", b""))


@settings(max_examples=count(100, 5000))
@given(st.lists(st.lists(PIECES, max_size=8), max_size=12), st.randoms(use_true_random=True))
def test_fuzzed_input_gets_well_formed_replies_and_he_plays_on(lines, rng):
    dragon = switch_on(Dragon())
    for pieces in lines:
        line = b"/" * (rng.random() < 0.8) + rng.choice([b"", b" "]).join(pieces) + b"\r"
        assert REPLY_LINES.fullmatch(say(dragon, line, rng.choice([4, 300])))
    client_of(dragon).store({}, from_defaults=True)
    dragon.wait(2000)
    assert 0 < flame_delay_ms(dragon) <= 6


@pytest.mark.edgar(usb_power=True)
def test_a_restart_keeps_the_timing_of_a_cold_boot(dragon):
    switch_on(dragon)
    for command in ("inject", "release"):
        client_of(dragon).ask(command)
    dragon.wait(500)
    cold, again = zip(dragon.times_ms("ready"), dragon.times_ms("sound_off"), strict=True)
    assert again[1] - again[0] == cold[1] - cold[0]


def test_in_lockstep_a_sample_is_queued_until_its_events_are_logged():
    dragon = switch_on(Dragon(usb_power=True))
    for command in ("inject", "lockstep", "start", "feed " + pack_samples([QUIET] + [NORTH] * 2)):
        client_of(dragon).ask(command)
    while (queue := client_of(dragon).ask("feed")).integer("queued"):
        assert queue.integer("queued") + queue.integer("room") == 1023
    assert "magnet_found" in [event.name for event in client_of(dragon).drain_events()]


def test_parking_silences_a_roar_and_lowers_every_output(dragon):
    switch_on(dragon, NORTH, settle_ms=1000)
    assert dragon.sound
    client_of(dragon).ask("inject")
    assert outputs_low(dragon)
    for command in ("feed P0", "start"):
        client_of(dragon).ask(command)
    assert not target_of(dragon).probe.pin_duties[21]


def test_a_restart_forgets_magnet_fault_and_low_cells():
    dragon = switch_on(Dragon(), NORTH)
    dragon.battery(1.9)
    for counts in (NORTH, 0):
        dragon.feed(counts, 2500)
        for command in ("inject", "release"):
            client_of(dragon).ask(command)
        assert not target_of(dragon).circuit.warning_led
        dragon.feed(NORTH, 10)
    assert [len(dragon.times_ms(name)) for name in ("magnet_found", "battery_low")] == [3, 2]


@pytest.mark.edgar(usb_power=True)
def test_while_injecting_he_logs_each_change_of_his_outputs(dragon):
    switch_on(dragon)
    client_of(dragon).ask("inject")
    client_of(dragon).drain_events()
    for command in ("feed " + pack_samples([QUIET] * 100 + [NORTH] * 5 + [QUIET]), "start"):
        client_of(dragon).ask(command)
    from_ms = dragon.now_ms
    dragon.wait(600)
    logged = defaultdict(list)
    for event in client_of(dragon).drain_events():
        logged[event.name].append(event.value)
    duties = [
        duty * 65535 for t_ms, duty in target_of(dragon).probe.flame_changes if t_ms > from_ms
    ]
    assert logged["flame_duty"] == pytest.approx(duties, abs=1)
    assert [duty > 0 for duty in logged["sound_duty"]] == [True, False] * 2
    assert logged["sound_hz"] == [3400, 3600, 3800, 4000, 4200, 4500, 4000, 3500]


def test_set_overrides_a_volume_that_the_button_could_not_store(dragon):
    switch_on(dragon).battery(1.9)
    dragon.press(100)
    dragon.battery(3)
    dragon.wait(2000)
    client_of(dragon).ask("set volume=80")
    client_of(dragon).ask("sound")
    assert int(status(dragon)["sound_duty"]) == pytest.approx(0.326 * 65535, rel=0.01)


def test_neither_the_button_nor_a_stored_setting_ends_an_injection(dragon):
    switch_on(dragon)
    target_of(dragon).set_button(True)
    dragon.wait(100)
    client_of(dragon).ask("inject voice=1")
    dragon.wait(100)
    client_of(dragon).ask("set volume=50")
    assert [status(dragon)[key] for key in ("state", "source")] == ["parked", "host"]
