"""The `model` target needs nothing of the host."""

from contextlib import AbstractContextManager, nullcontext

from edgar_host.testing.targets.kinds import Choice
from edgar_sim.harness.target import MakeTarget
from edgar_sim.model.target import ModelTarget


def open_model(_choice: Choice) -> AbstractContextManager[MakeTarget]:
    return nullcontext(ModelTarget)
