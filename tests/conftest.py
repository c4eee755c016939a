"""Settings for the whole suite."""

import gc
import os
import signal
import uuid

import pytest
from hypothesis import HealthCheck, settings

from tests.support.tiers import SOAK

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def saved_round(tmp_path_factory):
    """No `edgar play` that a test starts finds the user's round, or another test's."""
    path = tmp_path_factory.getbasetemp() / uuid.uuid4().hex / "round.json"
    os.environ["EDGAR_SAVED_ROUND"] = str(path)
    return path


@pytest.fixture(autouse=True)
def free_emulators(request):
    """Each holds 20 MB in a reference cycle, which the collector is in no hurry to find."""
    yield
    if request.node.get_closest_marker("chip"):
        gc.collect()


def pytest_configure():
    # In the background or under nohup these are ignored, and the commands that tests start and
    # then signal would inherit that. A handler is not inherited.
    for ending in signal.Signals:
        if ending.name in ("SIGINT", "SIGHUP") and signal.getsignal(ending) == signal.SIG_IGN:
            signal.signal(ending, lambda *_: None)


def pytest_collection_finish():
    # Each full collection would walk all that has been imported, for a tenth of a second.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_unconfigure():
    gc.unfreeze()  # or manifold3d reports the frozen solids as leaks


def pytest_addoption(parser):
    parser.addoption("--port", help="Run tests/hil against this port instead of an emulated dragon")
    parser.addoption("--rig", help="Run tests/rig/test_dragon.py through the rig on this port")


def pytest_collection_modifyitems(items):
    for item in items:
        if not SOAK and (mark := item.get_closest_marker("soak_only")):
            why = mark.args[0] if mark.args else "too slow for every push"
            item.add_marker(pytest.mark.skip(reason=f"left to `make soak`: {why}"))
