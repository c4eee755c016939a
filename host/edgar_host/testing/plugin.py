"""The pytest plugin: the fixtures `dragon` and `new_dragon`, on each --edgar-target.

Every pytest run loads this module, so all that is heavy is imported inside the fixtures.
"""

import os
import re
import warnings
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

import pytest

from edgar_hardware.errors import (
    DeviceError,
    EdgarFault,
    EdgarWarning,
    InputError,
    UnsupportedError,
)
from edgar_hardware.firmware import FOLDER_UNDER_TEST

if TYPE_CHECKING:
    from edgar_sim import Dragon
    from edgar_sim.scenario.runner import Run

_ITEM: pytest.StashKey[pytest.Item] = pytest.StashKey()  # the test that is running
_RUN: "pytest.StashKey[Run]" = pytest.StashKey()  # its latest dragon
_FIXTURES_RUN: "pytest.StashKey[Run]" = pytest.StashKey()
_LONGEST_FOLDER_NAME = 120
_OUR_MODULES = ("edgar_sim.api", "edgar_sim.harness.findings", "edgar_host.testing.api")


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
    group.addoption(
        "--edgar-strict",
        action="store_true",
        help="Fail a test on a notice too, and hold any firmware to Edgar's deadlines.",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "edgar(**keys): a scenario's keys, for the test's dragons")
    if config.getoption("--edgar-strict"):
        config.addinivalue_line(
            "filterwarnings", f"error::{EdgarWarning.__module__}.{EdgarWarning.__name__}"
        )
    before = FOLDER_UNDER_TEST.set(config.getoption("--edgar-firmware"))
    config.add_cleanup(lambda: FOLDER_UNDER_TEST.reset(before))


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    targets = metafunc.config.getoption("--edgar-target")
    if targets and "edgar_target" in metafunc.fixturenames:
        metafunc.parametrize("edgar_target", list(dict.fromkeys(targets)), indirect=True)


@pytest.fixture(scope="session")
def edgar_target(request: pytest.FixtureRequest) -> str:
    """The name of the target that this test's `dragon` is on."""
    return str(getattr(request, "param", "model"))


@pytest.fixture
def dragon(
    request: pytest.FixtureRequest, edgar_target: str, tmp_path_factory: pytest.TempPathFactory
) -> Iterator["Dragon"]:
    """A fresh `edgar_sim.Dragon` on the start field, switched off."""
    from edgar_sim import Dragon

    if getattr(request.function, "is_hypothesis_test", False):
        pytest.fail(
            "edgar: under @given all examples would share one `dragon`; take the fixture "
            "`new_dragon`, and write `with new_dragon() as dragon:`",
            pytrace=False,
        )
    with ExitStack() as stack:
        with _failing_without_traceback():
            run = stack.enter_context(_open(request.node, edgar_target, tmp_path_factory, {}))
        request.node.stash[_FIXTURES_RUN] = run
        yield Dragon(_run=run)


@pytest.fixture(scope="session")
def new_dragon(
    pytestconfig: pytest.Config, edgar_target: str, tmp_path_factory: pytest.TempPathFactory
) -> Callable[..., AbstractContextManager["Dragon"]]:
    """`with new_dragon(**keys) as dragon` gives what `dragon` is, as often as a test likes."""
    from edgar_sim import Dragon

    @contextmanager
    def make(**keys: Any) -> Iterator[Dragon]:
        __tracebackhide__ = True
        item = pytestconfig.stash[_ITEM]
        with _skipping_unsupported(), _open(item, edgar_target, tmp_path_factory, keys) as run:
            yield Dragon(_run=run)
        _pass_on_warnings(run, item)

    return make


@contextmanager
def _open(
    item: pytest.Item, target: str, temp: pytest.TempPathFactory, own_keys: dict[str, Any]
) -> Iterator["Run"]:
    from edgar_host.testing.api import open_run

    keys: dict[str, Any] = {
        "firmware": _folder(item.config, "--edgar-firmware"),
        "_strict": item.config.getoption("--edgar-strict"),
        "_record": bool(item.config.getoption("--edgar-artifacts")),
    }
    for marker in reversed(list(item.iter_markers("edgar"))):  # the nearest wins
        if marker.args:
            pytest.fail('edgar: name each key, as in edgar(magnets=["D5"])', pytrace=False)
        keys |= marker.kwargs
    with _port_lock(target, temp), open_run(target, **keys | own_keys) as run:
        item.stash[_RUN] = run  # Hypothesis runs its smallest example last
        yield run


def _pass_on_warnings(run: "Run", item: pytest.Item) -> None:
    __tracebackhide__ = True
    from edgar_sim.harness.findings import raise_as_python_warning

    drawn = run.target.probe.warnings
    for kind, message in drawn:  # for --junitxml; of many examples, the first of each kind
        if f"edgar-{kind}" not in dict(item.user_properties):
            item.user_properties.append((f"edgar-{kind}", message))
    raise_as_python_warning(drawn, run.setup.conditions.rules)


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    """A fault fails even under `-W ignore` or `-p no:warnings`. Only our mark excuses it."""
    filters = (str(mark.args) for mark in item.iter_markers("filterwarnings"))
    is_excused = any(EdgarWarning.__name__ in each for each in filters)
    if is_excused:
        return (yield)
    failing = EdgarWarning if item.config.getoption("--edgar-strict") else EdgarFault
    with warnings.catch_warnings(action="error", category=failing):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    item.config.stash[_ITEM] = item
    with _skipping_unsupported():
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    with _skipping_unsupported():
        yield
        if run := item.stash.get(_FIXTURES_RUN, None):
            with _failing_without_traceback():
                run.target.conclude()  # a board may crash in steps that nothing looked at
                _pass_on_warnings(run, item)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    if call.excinfo and call.excinfo.errisinstance((InputError, DeviceError, EdgarWarning)):
        _end_at_the_users_line(call.excinfo.tb, item)
    report = yield
    if call.when == "teardown":  # pytest keeps every item to the end of the session
        for key in (_RUN, _FIXTURES_RUN):
            if key in item.stash:
                del item.stash[key]
    elif report.failed and _RUN in item.stash:
        from edgar_host.testing.evidence import gather

        folder = _folder(item.config, "--edgar-artifacts")
        text = gather(item.stash[_RUN], item.name, folder and folder / _folder_name(item.nodeid))
        if add_section := getattr(report.longrepr, "addsection", None):
            add_section("Edgar", text)  # as part of the failure, it is in --junitxml too
        else:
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
    """Fail with only the message for bad input, a missing board or a warning."""
    try:
        yield
    except UnsupportedError:
        raise
    except (InputError, DeviceError, EdgarWarning) as error:
        raise pytest.fail.Exception(f"edgar: {error}", pytrace=False) from None


def _end_at_the_users_line(frame: TracebackType, item: pytest.Item) -> None:
    """Cut the traceback at the test's own line, hiding this package's frames."""
    while _RUN in item.stash and frame.tb_next:
        if frame.tb_next.tb_frame.f_globals.get("__name__") in _OUR_MODULES:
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
