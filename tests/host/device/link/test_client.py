"""The client against ports that are silent, babble, answer late, lie or vanish."""

import io
import os
import re
import select
import subprocess
import sys
import time
import tracemalloc
from collections import deque
from contextlib import suppress
from random import Random
from types import SimpleNamespace

import pytest

from edgar_hardware.errors import DeviceError
from edgar_host.device.diagnostics.monitor import Monitor
from edgar_host.device.link import lockstep
from edgar_host.device.link.client import Client
from edgar_host.device.link.ports import open_port
from edgar_sim import Dragon
from edgar_sim.harness.serial import Serial
from tests.support.cli import edgar
from tests.support.dragons import (
    QUIET,
    sleep_of,
    switch_on,
    target_of,
)
from tests.support.emulated import edgar_emulate
from tests.support.tiers import count
from tests.support.workbench import WAIT_S, pseudo_terminal, served

BRIEFLY_S = 0.3
IDENTITY = b" ok name=edgar protocol=1 build=0\r\n"


def far_end(answer, babble=b""):
    """A port on which `answer(numbers)` replies to each request; None pulls the cable."""

    def serve(far, stop):
        numbers = []
        os.set_blocking(far, False)
        while not stop.is_set():
            readable, writable, _ = select.select([far], [far] * bool(babble), [], 0.05)
            replies = [babble] if writable else []
            for number in re.findall(rb"/(\d+) ", os.read(far, 4096) if readable else b""):
                numbers.append(number)
                replies.append(answer(numbers))
            if None in replies:
                return
            with suppress(BlockingIOError):
                os.write(far, b"".join(replies))

    return served(serve)


def trouble_with(name, action, timeout_s=BRIEFLY_S):
    with open_port(name) as port, pytest.raises(DeviceError) as caught:
        action(Client(port, timeout_s))
    return str(caught.value)


def ask_status(client):
    return client.ask("status")


@pytest.mark.parametrize(
    ("action", "complaint"), [(ask_status, "no answer to `status`"), (Client.identify, "flash")]
)
def test_a_silent_port_ends_with_a_transcript(action, complaint):
    with far_end(lambda _: b"") as name:
        message = trouble_with(name, action)
    assert complaint in message
    assert re.search(r"Transcript.*\n  > /\d+ (status|id)$", message)


@pytest.mark.parametrize("babble", [b"$GPGGA,\x1b[2J\xff\r\n" * 50, b"x" * 999, b"1 ok\n" * 99])
@pytest.mark.parametrize("action", [ask_status, Client.identify])
def test_a_babbling_port_ends_with_a_short_and_harmless_transcript(action, babble):
    with far_end(lambda _: b"", babble) as name:
        message = trouble_with(name, action, timeout_s=1)
    assert f"< {babble[:4].decode()}" in message
    assert (len(message) < 10_000, "\x1b" in message) == (True, False)


def test_a_late_reply_is_never_taken_for_the_next_one():
    def one_behind(numbers):
        if len(numbers) == 1:
            return b""
        return b"%b ok to=first\r\n%b ok to=second\r\n" % tuple(numbers)

    with far_end(one_behind) as name, open_port(name) as port:
        client = Client(port, timeout_s=2)
        with pytest.raises(DeviceError, match="no answer"):
            client.ask("status")
        assert client.ask("status").fields == {"to": "second"}
        assert "to=first" in client.transcript()


@pytest.mark.slow
def test_a_dragon_who_is_slower_than_the_asking_again_is_still_identified():
    def one_behind(numbers):
        return numbers[-2] + IDENTITY if len(numbers) > 1 else b""

    with far_end(one_behind) as name, open_port(name) as port:
        assert Client(port).identify()["name"] == "edgar"


def test_leftovers_of_the_last_program_are_passed_over():
    def behind_leftovers(numbers):
        return b"7 ok stale=1\r\n8 ok counts=20" + numbers[-1] + b" ok fresh=1\r\n"

    with far_end(behind_leftovers) as name, open_port(name) as port:
        assert Client(port).ask("status").fields == {"fresh": "1"}


def test_an_unplugged_port_ends_with_a_transcript():
    with far_end(lambda _: None) as name:
        message = trouble_with(name, ask_status, timeout_s=WAIT_S)
    assert re.search(r"check the cable.*\nTranscript.*\n  > /\d+ status", message)


def test_a_terminal_that_reads_the_port_without_a_lock_is_suspected():
    def ask_until_the_terminal_wins(client):
        read = ["sh", "-c", 'stty min 1 < "$0"; exec cat "$0"', client.port.port]
        with subprocess.Popen(read, stdout=subprocess.DEVNULL) as terminal:
            try:
                deadline = time.monotonic() + WAIT_S
                while time.monotonic() < deadline:
                    client.ask("status")
            finally:
                terminal.kill()

    with far_end(lambda numbers: numbers[-1] + b" ok\r\n") as name:
        assert "another program may hold the port" in trouble_with(
            name, ask_until_the_terminal_wins
        )


def test_a_port_that_takes_no_data_ends_with_a_transcript():
    def flood(client):
        client.port.write_timeout = BRIEFLY_S
        with suppress(OSError):
            client.port.write(bytes(1_000_000))
        client.ask("status")

    with pseudo_terminal() as (_, name, _):
        assert re.search(r"(takes no data|no answer).*\nTranscript", trouble_with(name, flood))


def test_a_port_that_echoes_is_no_dragon():
    assert "does not answer as Edgar" in trouble_with("loop://", Client.identify)


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        (b" ok name=toaster\r\n", "does not answer as Edgar"),
        (IDENTITY.replace(b"protocol=1", b"protocol=2"), "too old or too new"),
    ],
)
def test_other_firmware_exits_3(reply, complaint):
    with far_end(lambda numbers: numbers[-1] + reply) as name:
        assert complaint in edgar("settings", "--port", name, exits=3).stderr


@pytest.mark.chip
def test_a_board_without_the_firmware_exits_3_with_the_remedy():
    with edgar_emulate("--blank") as name:
        complaint = edgar("doctor", "--port", name, exits=3).stderr
    found = r"it has MicroPython v1\.\d+\S* \(Raspberry Pi Pico with RP2040\), and no program"
    assert re.search(f"{found}.*run `edgar flash`", complaint)
    assert "soft reboot" in complaint


class Flood:
    """Sends so many megabytes without a line end, and then goes away."""

    port, in_waiting = "flood", 4096

    def __init__(self, megabytes):
        self._reads = megabytes * 256
        self.write = len

    def read(self, size):
        self._reads -= 1
        if self._reads < 0:
            raise OSError("gone")
        return b"x" * size


def test_an_endless_line_takes_bounded_memory():
    tracemalloc.start()
    try:
        with pytest.raises(DeviceError, match="gone"):
            Client(Flood(20), timeout_s=WAIT_S).ask("status")
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 1_000_000


class Garbling(Serial):
    """A port whose replies keep their number and their ok, but now and then little else."""

    def __init__(self, dragon, rng):
        self._rng = rng
        self.garbled = 0
        super().__init__("model", target_of(dragon), dragon.wait)

    def read(self, size):
        rng, words = self._rng, super().read(sys.maxsize).split()
        if len(words) > 2 and rng.random() < 0.15:
            self.garbled += 1
            at = rng.randrange(2, len(words))
            value = rng.choice([b"", b"0", b"1", b"none", b"-5", b"511", b"9" * 10, b"=:", b"x"])
            key = words[at].partition(b"=")[0]
            words[at] = rng.choice([key + b"=" + value, key + b"=" + value, value, words[at][:-1]])
        return b" ".join(words) + b"\r\n"


class Unseen:
    def line(self, *_):
        """Nobody reads it."""

    gauge = line


def play_in_lockstep(client, dragon):
    client.wait_for_text = sleep_of(dragon)
    session = lockstep.Lockstep(client, 2)
    try:
        session.start({})
        for _ in range(6):
            session.play([QUIET] * lockstep.FEED_SAMPLES, lambda: None)
    finally:
        session.stop()


def test_garbled_replies_end_any_conversation_well_or_as_device_trouble():
    endings, garbled = set(), 0
    for seed in range(count(150, 10_000)):
        dragon = switch_on(Dragon(usb_power=True))
        port = Garbling(dragon, Random(seed))
        client = Client(port, timeout_s=2)
        try:
            if seed % 2:
                play_in_lockstep(client, dragon)
            else:
                Monitor(client, Unseen(), sleep_of(dragon)).run(io.StringIO(), 600, lambda: False)
            endings.add("well")
        except DeviceError:
            endings.add("trouble")
        target_of(dragon).finish()
        garbled += port.garbled
    assert (endings, garbled > 100) == ({"well", "trouble"}, True)


@pytest.mark.parametrize("cut", [-1, -2, 6])
def test_prints_are_told_from_replies_wherever_a_read_ends(cut):
    pieces = deque()

    def write(request):
        said = b"found\r\n" + request[1:5] + b" ok queued=0\r\n"
        pieces.extend((said[:cut], said[cut:]))

    port = SimpleNamespace(port="p", in_waiting=0, read=lambda _: pieces.popleft(), write=write)
    client = Client(port)
    for _ in range(3):
        client.ask("feed")
        assert client.take_text() == "found\n"
