"""The servers, viewers and loggers that benches already have."""

import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest
import serial
from serial import rfc2217

from tests.support.cli import edgar, edgar_json
from tests.support.emulated import emulated_dragon
from tests.support.forks import PRINTS_FOUND, fork
from tests.support.live import live_model
from tests.support.runtime import runtime_path
from tests.support.tiers import program

PASS = 'steps = [{ switch = "on" }, { wait_ms = 250 }, { slide = ["D5"] }, { expect = "fire" }]'


class WithoutModemLines(serial.Serial):
    """A pseudo-terminal has none."""

    cts = dsr = ri = cd = False
    _update_dtr_state = _update_rts_state = lambda self: None


def _relay(connection, port):
    manager = rfc2217.PortManager(port, SimpleNamespace(write=connection.sendall))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    connection.settimeout(0.002)
    with suppress(OSError):
        while True:
            connection.sendall(b"".join(manager.escape(port.read(port.in_waiting))))
            with suppress(TimeoutError):
                if not (data := connection.recv(4096)):
                    return
                port.write(b"".join(manager.filter(data)))


@contextmanager
def behind_rfc2217(name):
    """pyserial's own server, on loopback."""

    def serve():
        with suppress(OSError):
            while True:
                with server.accept()[0] as connection:
                    _relay(connection, port)

    with WithoutModemLines(name) as port, socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield f"rfc2217://127.0.0.1:{server.getsockname()[1]}"
        server.shutdown(socket.SHUT_RDWR)


@pytest.mark.slow
def test_the_commands_work_through_rfc2217(tmp_path):
    (tmp_path / "s.toml").write_text(PASS)
    with live_model() as port, behind_rfc2217(port) as url:
        assert edgar_json("run", tmp_path / "s.toml", "--target", url)[0]["ok"]
        assert edgar_json("settings", "volume=7", "--port", url)[0]["volume"] == 7
        assert "Saw 50 samples" in edgar("monitor", "--seconds", 0.1, "--port", url).stdout
        assert "read exactly 2048 counts" in edgar("doctor", "--port", url, exits=1).stdout
    assert "its server is running" in edgar("settings", "--port", url, exits=3).stderr


@pytest.mark.chip
@pytest.mark.soak_only
def test_a_board_is_flashed_through_rfc2217(tmp_path):
    folder = fork(tmp_path / "fork", PRINTS_FOUND)
    (tmp_path / "s.toml").write_text(PASS)
    with emulated_dragon() as board, behind_rfc2217(board.port) as url:
        edgar("flash", "--port", url, "--firmware", folder, "--runtime", runtime_path())
        (report,) = edgar_json("run", tmp_path / "s.toml", "--target", url, "--firmware", folder)
    assert report["console"] == "found\n"


@pytest.mark.slow
def test_sigrok_reads_every_sample_of_the_vcd(tmp_path):
    (tmp_path / "s.toml").write_text(PASS)
    (report,) = edgar_json("run", "s.toml", "--vcd", "r.vcd", cwd=tmp_path)
    command = [program("sigrok-cli"), "-I", "vcd:downsample=1000", "-i", "r.vcd", "-O", "csv"]
    said = subprocess.check_output([*command, "-C", "flame"], cwd=tmp_path, text=True)
    rows = [line.split(",") for line in said.splitlines() if line[:1] in ("0", "1")]
    flame = [row[0 if len(row) == 1 else 2] for row in rows]
    (lit_ms,) = (each["t_ms"] for each in report["events"] if each["event"] == "flame_on")
    assert (len(flame), flame.index("1")) == (report["duration_ms"], lit_ms)
