"""`--host` and `--lan`. Only loopback addresses are bound; the network is a stand-in."""

import errno
import re
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import aiohttp
import pytest
import segno

from edgar_hardware.errors import InputError
from edgar_sim.cave.file import load_cave
from edgar_workshop.table.address import lan_host, listen, new_secret, parse_host
from edgar_workshop.table.room import Room
from tests.support.cli import EDGAR, edgar
from tests.support.table import get, next_of, served, talk

HOST = "127.0.0.2" if sys.platform == "linux" else "127.0.0.1"
SECRET = new_secret()
EDGAR_IN_A_NETWORK = [
    sys.executable,
    "-c",
    "from edgar_workshop.table import address; from edgar_host.cli.app import main;"
    f"address.lan_host = lambda: {HOST!r}; main()",
]


@pytest.fixture(scope="module")
def address():
    with served(Room(load_cave(), seed=1), host=HOST, secret=SECRET) as address:
        yield address


@pytest.mark.parametrize("file", ["", "js/main.js", "art/flame.svg", "socket", "nothing"])
@pytest.mark.parametrize(
    "prefix",
    ["/", "//", "/%C3%A4%FF/", "/{short}/", "/{secret}0/", "/x/{secret}/", "/?{secret}/"],
)
def test_every_request_needs_the_secret(address, prefix, file):
    status, headers, body = get(address, prefix.format(secret=SECRET, short=SECRET[:-1]) + file)
    assert (status, headers.get_content_type()) == (403, "text/html")
    assert "width=device-width" in body  # or a phone shows it 5 px high
    assert SECRET[:8] not in f"{headers}{body}"


def test_with_the_secret_the_page_and_its_socket_work(address):
    async def conversation(session):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await session.ws_connect(address.replace(f"{SECRET}/", "socket"))
        async with session.ws_connect(address + "socket") as line:
            return await next_of(line, "cave")

    assert get(address, f"/{SECRET}/js/main.js")[0] == 200
    assert get(address, f"/{SECRET}")[1]["Location"] == f"/{SECRET}/"
    assert talk(conversation)["name"] == load_cave().name


@pytest.mark.parametrize("headers", [{"Host": "cave.example"}, {"Origin": "http://cave.example"}])
def test_the_secret_does_not_excuse_a_foreign_host_or_origin(address, headers):
    status, _, body = get(address, f"/{SECRET}/", **headers)
    assert (status, SECRET in body) == (403, False)


@pytest.mark.parametrize(
    ("text", "host"), [("127.0.0.9", "127.0.0.9"), ("localhost", "127.0.0.1"), ("[0::01]", "::1")]
)
def test_an_address_is_spelled_as_a_browser_would(text, host):
    assert parse_host(text) == host


@pytest.mark.parametrize("text", ["", "tablet", "127.0.0.1:80", "0.0.0.0", "::", "fe80::1%eth0"])
def test_what_is_not_one_address_is_refused(text):
    with pytest.raises(InputError, match=r"--host: .* or use --lan"):
        parse_host(text)


def test_an_address_that_cannot_be_bound_is_named(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EADDRNOTAVAIL, "")

    monkeypatch.setattr(socket, "create_server", refuse)
    with pytest.raises(InputError, match=r"cannot serve on 127\.0\.0\.9 .* own addresses"):
        listen([0], "127.0.0.9")


def join_network(monkeypatch, own_address):
    """Replace sockets by one that can report its route, and cannot send."""

    class Route:
        def __init__(self, family, kind):
            assert kind == socket.SOCK_DGRAM  # connecting any other kind sends packets

        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

        def connect(self, _):
            if own_address is None:
                raise OSError(errno.ENETUNREACH, "Network is unreachable")

        def getsockname(self):
            return own_address, 50000

    monkeypatch.setattr(socket, "socket", Route)


def test_lan_is_the_address_on_the_default_route(monkeypatch):
    join_network(monkeypatch, "192.168.1.20")
    assert lan_host() == "192.168.1.20"


@pytest.mark.parametrize(
    ("own_address", "reason"),
    [(None, "in no network"), ("0.0.0.0", "in no network"), ("93.184.216.34", "is public")],
)
def test_lan_needs_a_home_network(monkeypatch, own_address, reason):
    join_network(monkeypatch, own_address)
    with pytest.raises(InputError, match=f"{reason}.*--host"):
        lan_host()


@pytest.mark.slow
def test_lan_and_host_exclude_each_other():
    assert "only one" in edgar("play", "--no-browser", "--lan", "--host", HOST, exits=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [[*EDGAR, "play", "--host", HOST], [*EDGAR_IN_A_NETWORK, "play", "--lan"]]
)
def test_the_command_prints_a_secret_address_and_its_qr_code(command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*command, "--no-browser"], **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            assert re.fullmatch(rf"http://{HOST}:\d+/[0-9a-f]{{32}}/", address)
            assert (get(address)[0], get(address, urlsplit(address).path)[0]) == (403, 200)
            process.send_signal(signal.SIGINT)
            rest, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    lines = [line for line in errors.splitlines() if line.startswith(("█", "▀"))]
    dark = [[mark not in light for mark in line] for line in lines for light in ("█▀", "█▄")]
    expected = [list(map(bool, row)) for row in segno.make_qr(address).matrix_iter()]
    assert dark[: len(expected)] == expected
    assert (process.returncode, rest, "plain HTTP" in errors) == (0, "", True)
