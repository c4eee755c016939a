"""A `Dragon` on any target, without pytest."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from edgar_hardware.errors import DeviceError
from edgar_host.testing.targets.kinds import choose_target
from edgar_sim.api import Dragon, start_run
from edgar_sim.harness.findings import raise_as_python_warning
from edgar_sim.harness.probe import Probe
from edgar_sim.harness.target import Conditions, Connection, Target
from edgar_sim.scenario.runner import Run


@contextmanager
def open_dragon(
    target: str = "model",
    *,
    runtime: str | Path | None = None,
    flash_cache: bool = False,
    **keys: Any,
) -> Iterator[Dragon]:
    """The arguments are `edgar run`'s options of those names, and `keys` are `Dragon`'s.

    On leaving, a board goes back to its own sensor and settings, and his warnings become Python's.
    """
    with open_run(target, runtime=runtime, flash_cache=flash_cache, **keys) as run:
        yield Dragon(_run=run)
    raise_as_python_warning(run.target.probe.warnings, run.setup.conditions.rules)


@contextmanager
def open_run(
    target: str, *, runtime: str | Path | None = None, flash_cache: bool = False, **keys: Any
) -> Iterator[Run]:
    choice = choose_target(target, Path(runtime) if runtime else None, flash_cache)
    with ExitStack() as opened:

        def make_target(probe: Probe, conditions: Conditions) -> Target:
            # Only now, so that wrong keys are refused before a port is looked for.
            return opened.enter_context(choice.connect()).make_target(probe, conditions)

        run = start_run(_connection=Connection(choice.profile, make_target), **keys)
        try:
            yield run
        except Exception:
            with suppress(DeviceError):  # the first error says more
                run.target.finish()
            raise
        run.target.finish()
