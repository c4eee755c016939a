"""Where these tests run: on --edgar-target, else on --port, else on model, chip and emulated board.

`dragon` is the plugin's own fixture. `client` is a port that other programs can have in between.
"""

from contextlib import nullcontext

import pytest

from edgar_hardware.errors import DeviceError
from edgar_host.device.link.client import Client, connect
from edgar_host.device.link.ports import find_board, open_port
from tests.support.emulated import edgar_emulate
from tests.support.runtime import runtime_path

_EMULATED = [pytest.mark.chip, pytest.mark.slow]
_BOARD = pytest.param("board", marks=[*_EMULATED, pytest.mark.xdist_group("hil")])
_VIRTUAL = ["model", pytest.param("chip", marks=_EMULATED)]


def pytest_generate_tests(metafunc):
    option = metafunc.config.getoption
    if "edgar_target" in metafunc.fixturenames and not option("--edgar-target"):
        board = [] if metafunc.definition.get_closest_marker("on_battery") else [_BOARD]
        targets = board if option("--port") else _VIRTUAL + board
        metafunc.parametrize("edgar_target", targets, indirect=True)


@pytest.fixture
def edgar_target(request, monkeypatch):
    if request.param == "board":
        return request.getfixturevalue("port_name")
    if request.param == "chip":
        monkeypatch.setenv("EDGAR_RUNTIME", str(runtime_path()))
    return request.param


@pytest.fixture(scope="module")  # no longer: an idle emulator keeps half a core busy
def port_name(request):
    named = request.config.getoption("--port")
    with nullcontext(named) if named else edgar_emulate() as name:
        try:
            with connect(name := find_board(name).port):
                pass
        except DeviceError as error:  # once, and not after a deadline in every test
            pytest.fail(str(error), pytrace=False)
        yield name


@pytest.fixture
def client(port_name):
    """Playing from his sensor, with no unread events. His own settings are put back afterwards."""
    client = Client(open_port(port_name), timeout_s=60)
    try:
        client.identify()
        own_settings = client.settings()
        client.ask("release")
        client.drain_events()
        yield client
        print(f"Transcript (> sent, < received):\n{client.transcript()}")  # shown on a failure
        if not client.port.is_open:
            client.port = open_port(port_name)
        client.identify()
        client.ask("release")
        if client.settings() != own_settings:
            client.store(own_settings)
    finally:
        client.port.close()
