"""The pytest plugin: the `dragon` fixture, on the targets that --edgar-target names.

Every pytest run loads this module, so all that is heavy is imported inside the fixture.
"""

import os
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

import pytest

from edgar_hardware.errors import DeviceError, InputError, UnsupportedError

if TYPE_CHECKING:
    from edgar_sim import Dragon
    from edgar_sim.scenario.runner import Run

_RUN: "pytest.StashKey[Run]" = pytest.StashKey()
_LONGEST_FOLDER_NAME = 120


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("edgar", "Edgar the dragon")
    group.addoption(
        "--edgar-target",
        action="append",
        metavar="TARGET",
        help="Where `dragon` runs, as `edgar run --target`. Repeat it to run each test on each.",
    )
    group.addoption(
        "--edgar-firmware", metavar="DIR", help="Test this firmware instead of the installed one."
    )
    group.addoption(
        "--edgar-artifacts",
        metavar="DIR",
        help="Where a failed test leaves its plot, waveforms and transcript.",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "edgar(**keys): a scenario's keys, for the `dragon` fixture")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    targets = metafunc.config.getoption("--edgar-target")
    if targets and "edgar_target" in metafunc.fixturenames:
        metafunc.parametrize("edgar_target", list(dict.fromkeys(targets)), indirect=True)


@pytest.fixture
def edgar_target(request: pytest.FixtureRequest) -> str:
    """The name of the target that this test's `dragon` is on."""
    return str(getattr(request, "param", "model"))


@pytest.fixture
def dragon(
    request: pytest.FixtureRequest, edgar_target: str, tmp_path_factory: pytest.TempPathFactory
) -> Iterator["Dragon"]:
    """A fresh `edgar_sim.Dragon` on the start field, switched off."""
    from edgar_host.testing.api import open_run
    from edgar_sim import Dragon

    config = request.config
    keys: dict[str, Any] = {
        "firmware": _folder(config, "--edgar-firmware"),
        "_record": bool(config.getoption("--edgar-artifacts")),
    }
    for marker in reversed(list(request.node.iter_markers("edgar"))):  # the nearest wins
        if marker.args:
            pytest.fail('edgar: name each key, as in edgar(magnets=["D5"])', pytrace=False)
        keys |= marker.kwargs
    with ExitStack() as stack:
        with _failing_without_traceback():
            stack.enter_context(_port_lock(edgar_target, tmp_path_factory))
            run = stack.enter_context(open_run(edgar_target, **keys))
        request.node.stash[_RUN] = run
        yield Dragon(_run=run)
        del request.node.stash[_RUN]  # pytest keeps every item to the end of the session


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup() -> Generator[None, None, None]:
    __tracebackhide__ = True
    with _skipping_unsupported():
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    with _skipping_unsupported():
        yield
        if _RUN in item.stash:  # a board may crash in steps that nothing looked at
            item.stash[_RUN].target.sync()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    if call.excinfo and call.excinfo.errisinstance((InputError, DeviceError)):
        _end_at_the_users_line(call.excinfo.tb, item)
    report = yield
    if report.failed and call.when != "teardown" and _RUN in item.stash:
        from edgar_host.testing.evidence import gather

        folder = _folder(item.config, "--edgar-artifacts")
        text = gather(item.stash[_RUN], item.name, folder and folder / _folder_name(item.nodeid))
        report.sections.append(("Edgar", text))
    return report


@contextmanager
def _skipping_unsupported() -> Iterator[None]:
    __tracebackhide__ = True
    try:
        yield
    except UnsupportedError as error:
        raise pytest.skip.Exception(str(error), _use_item_location=True) from None


@contextmanager
def _failing_without_traceback() -> Iterator[None]:
    """Fail with only the message for bad input or a missing board."""
    try:
        yield
    except UnsupportedError:
        raise
    except (InputError, DeviceError) as error:
        raise pytest.fail.Exception(f"edgar: {error}", pytrace=False) from None


def _end_at_the_users_line(frame: TracebackType, item: pytest.Item) -> None:
    """Cut the traceback at the test's own line, hiding this package's frames."""
    while _RUN in item.stash and frame.tb_next:
        if frame.tb_next.tb_frame.f_globals.get("__name__") == "edgar_sim.api":
            frame.tb_next = None
        else:
            frame = frame.tb_next


def _port_lock(target: str, temp: pytest.TempPathFactory) -> AbstractContextManager[object]:
    """A file lock, so that only one xdist worker uses a port at a time."""
    from edgar_host.testing.targets.kinds import choose_target

    port = choose_target(target).port
    if port is None or "PYTEST_XDIST_WORKER" not in os.environ:
        return nullcontext()
    from filelock import FileLock

    from edgar_host.device.link.ports import find_board

    device = os.path.realpath(find_board(port).port)  # one port may have several names
    return FileLock(temp.getbasetemp().parent / f"edgar-{zlib.crc32(device.encode())}.lock")


def _folder(config: pytest.Config, option: str) -> Path | None:
    """An option's path, relative to where pytest started even if a test changed directory."""
    given = config.getoption(option)
    return config.invocation_params.dir / given if given else None


def _folder_name(test_id: str) -> str:
    plain = re.sub(r"[^\w.]+", "-", test_id, flags=re.ASCII).strip("-.")
    return f"{plain[-_LONGEST_FOLDER_NAME:]}-{zlib.crc32(test_id.encode()):08x}"
