"""Which requests the server accepts, what it serves, and how the command starts and stops."""

import signal
import subprocess
from urllib.parse import urlsplit

import aiohttp
import pytest

from edgar_sim.cave.file import BUILT_IN_CAVE, load_cave
from edgar_workshop.table.address import listen
from edgar_workshop.table.messages import MESSAGE_BYTES
from edgar_workshop.table.room import Room
from edgar_workshop.table.server import MOST_PAGES
from tests.support.cli import EDGAR, edgar
from tests.support.table import get, next_of, served, talk


@pytest.fixture(scope="module")
def address():
    with served(Room(load_cave(), seed=1)) as address:
        yield address


def test_it_listens_on_loopback_and_moves_on_from_a_taken_port():
    with listen([0]) as first, listen([first.getsockname()[1], 0]) as second:
        assert first.getsockname()[0] == second.getsockname()[0] == "127.0.0.1"
        assert first.getsockname() != second.getsockname()


def test_the_page_may_load_nothing_from_elsewhere(address):
    status, headers, body = get(address)
    assert (status, "js/main.js" in body) == (200, True)
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert get(address, "/js/main.js")[1].get_content_type() == "text/javascript"


@pytest.mark.parametrize(
    "path", ["/../server.py", "/js/%2e%2e/%2e%2e/room.py", "/js", "/art/x.svg"]
)
def test_only_the_pages_own_files_are_served(address, path):
    assert get(address, path)[0] == 404


@pytest.mark.parametrize("path", ["/", "/socket", "/art/flame.svg"])
@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Host", "cave.example:{port}"),
        ("Host", "127.0.0.1:{port}.cave.example"),
        ("Host", ""),
        ("Origin", "http://cave.example"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
    ],
)
def test_a_foreign_host_or_origin_is_refused(address, path, header, value):
    assert get(address, path, **{header: value.format(port=urlsplit(address).port)})[0] == 403


def test_localhost_is_accepted_too(address):
    host = f"localhost:{urlsplit(address).port}"
    assert get(address, Host=host, Origin=f"http://{host}")[0] == 200


def test_rubbish_is_refused_and_an_oversized_message_ends_only_its_own_line(address):
    async def conversation(session):
        async with (
            session.ws_connect(address + "socket") as good,
            session.ws_connect(address + "socket") as bad,
        ):
            await bad.send_bytes(b"\xfe\xff")
            assert "malformed" in (await next_of(bad, "refused"))["reason"]
            await bad.send_str(" " * (MESSAGE_BYTES + 1))
            assert (await bad.receive()).data == aiohttp.WSCloseCode.MESSAGE_TOO_BIG
            await good.send_json({"do": "look", "view": "workbench"})
            return await next_of(good, "frame")

    assert talk(conversation)["on"]


def test_pages_beyond_the_limit_are_turned_away():
    async def conversation(session):
        lines = [await session.ws_connect(address + "socket") for _ in range(MOST_PAGES + 1)]
        return [(await line.receive()).type for line in lines]

    with served(Room(load_cave(), seed=1)) as address:
        assert talk(conversation) == [aiohttp.WSMsgType.TEXT] * MOST_PAGES + [
            aiohttp.WSMsgType.CLOSE
        ]


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_command_prints_its_address_first_and_stops_cleanly_with_a_page_open(stop):
    async def conversation(session):
        async with session.ws_connect(address + "socket") as line:
            await line.send_json({"do": "look", "view": "workbench"})
            await next_of(line, "frame")
            process.send_signal(stop)
            async for _ in line:
                pass

    with subprocess.Popen(
        [*EDGAR, "play", "--no-browser"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            assert get(address, Long="x" * 10_000)[0] == 400
            talk(conversation)
            rest, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, rest, errors) == (0, "", "The table is open. Ctrl-C closes it.\n")


def test_an_unplayable_cave_is_refused_before_anything_listens(tmp_path):
    cave = tmp_path / "cave.toml"
    cave.write_text(BUILT_IN_CAVE.read_text().replace("[0, -24]", "[0, -20]"))
    result = edgar("play", "--no-browser", "--cave", cave, exits=2)
    assert ("not playable" in result.stderr, result.stdout) == (True, "")
