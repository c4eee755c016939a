"""How large tests run, and what happens when a tier's tool is missing."""

import os
import shutil

import pytest

SOAK = bool(os.environ.get("EDGAR_SOAK"))


def count(ci, soak):
    """`make soak` runs the same tests with the large count."""
    return soak if SOAK else ci


def sample(cases, *in_ci):
    """For `parametrize`: CI runs only these of the cases, and shows the others as skipped.

    A tuple is the values of several parameters.
    """
    assert all(case in cases for case in in_ci)
    return [case if case in in_ci else _left_to_soak(case) for case in cases]


def _left_to_soak(case):
    mark = pytest.mark.soak_only("CI runs another case of this test")
    if not hasattr(case, "marks"):
        case = pytest.param(*case) if type(case) is tuple else pytest.param(case)
    return pytest.param(*case.values, id=case.id, marks=[*case.marks, mark])


def unavailable(reason):
    """A tier that cannot run is skipped at a desk, and fails in CI."""
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def program(*names):
    """The first of these programs that is on PATH."""
    return next(filter(None, map(shutil.which, names)), None) or unavailable(
        f"{names[0]} is not on PATH; .ci/run shows how to install it"
    )
