"""The host's end of the protocol, on well-formed lines and on anything else."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgar_firmware.console import LINE_BYTES
from edgar_hardware.errors import DeviceError, InputError
from edgar_host.device.link.protocol import (
    DragonEvent,
    LineSplitter,
    pack_samples,
    parse_reply,
    request_line,
)
from tests.support.tiers import count

FUZZ = settings(max_examples=count(300, 50_000))
PIECES = [b"7", b" ", b" ok", b" error", b"=", b":", b"a", b"none", b"-", b"9" * 99, b"\xb2", b"/"]
NEARLY_REPLIES = st.lists(st.sampled_from(PIECES) | st.binary(max_size=3)).map(b"".join)


def test_a_reply_gives_its_fields_and_events():
    reply = parse_reply(b"12 ok 5:ready 9:flame_duty:0 lost=3 usb=none")
    assert (reply.number, reply.ok, reply.integer("lost")) == (12, True, 3)
    assert reply.optional_integer("usb") is None
    assert reply.events() == [DragonEvent(5, "ready", None), DragonEvent(9, "flame_duty", 0)]
    assert not parse_reply(b"12 error code=parked").ok


def test_every_count_survives_packing_even_where_it_spells_ok():
    for counts in ([], *([one] for one in range(4096)), list(range(4000, 4096))):
        reply = parse_reply(f"1234 ok dropped=0 {pack_samples(counts)}".encode())
        assert (reply.number, reply.integer("dropped"), reply.samples()) == (1234, 0, counts)


@pytest.mark.parametrize("line", [b"", b"/7 id", b">>> ", b"7 okay", b"ok", b"7 ok \xff", b"AT"])
def test_other_lines_are_no_reply(line):
    assert parse_reply(line) is None


def test_a_reply_is_found_behind_one_that_was_cut_off():
    reply = parse_reply(b"1233 ok state=playing counts=201234 ok name=edgar", 1234)
    assert reply.words == ("name=edgar",)


def test_a_field_of_another_reply_is_not_our_number():
    assert parse_reply(b"1233 ok dropped=1234 ok", 1234) is None


@pytest.mark.parametrize("value", ["", "-1", "1.5", "x", "9" * 400])
def test_a_garbled_number_is_device_trouble(value):
    with pytest.raises(DeviceError, match="no readable counts"):
        parse_reply(f"1 ok counts={value}".encode()).integer("counts")


@pytest.mark.parametrize("command", ["id\r/2 defaults", "id\n", "\x03", "ä", "x" * LINE_BYTES])
def test_no_text_becomes_two_requests_or_a_control_character(command):
    with pytest.raises(InputError, match="one request"):
        request_line(1, command)


@pytest.mark.parametrize("word", ["-5:ready", "12345678901:ready", ":ready", "5:", "5:hz:-1", "5"])
def test_a_malformed_event_is_device_trouble(word):
    with pytest.raises(DeviceError, match="no readable events"):
        parse_reply(f"1 ok 3:ready {word} lost=0".encode()).events()


@FUZZ
@given(NEARLY_REPLIES, st.sampled_from([b"", b"7 ok "]), st.sampled_from([None, 7]))
def test_any_line_gives_sound_values_or_device_trouble(tail, head, number):
    reply = parse_reply(head + tail, number)
    if reply is None:
        return
    assert number in (None, reply.number)
    with suppress(DeviceError):
        assert all(0 <= counts < 4096 for counts in reply.samples())
    with suppress(DeviceError):
        words = [word.split(":") for word in reply.words if "=" not in word]
        assert [(ticks_ms, name) for ticks_ms, name, _ in reply.events()] == [
            (int(word[0]), word[1]) for word in words
        ]
    for key in reply.fields:
        with suppress(DeviceError):
            assert 0 <= (reply.optional_integer(key) or 0) < 10**10


@pytest.mark.parametrize("piece", [b" ", b"1", b"1 ok", b" a=b", b"1 ok "])
def test_the_worst_lines_for_a_backtracking_parser_end(piece):
    line = b"1 ok" + piece * LINE_BYTES + b"\xff"
    assert parse_reply(line) is parse_reply(line, 1) is None


@FUZZ
@given(st.lists(st.sampled_from([b"\r", b"\n", b"x" * 300]) | st.binary(max_size=9)))
def test_lines_are_bounded_and_the_same_however_the_bytes_arrive(chunks):
    piecemeal, at_once = LineSplitter(), LineSplitter()
    lines = [line for chunk in chunks for line in piecemeal.feed(chunk)]
    assert (lines, piecemeal.partial) == (at_once.feed(b"".join(chunks)), at_once.partial)
    assert max(map(len, [*lines, piecemeal.partial])) <= 2 * LINE_BYTES
