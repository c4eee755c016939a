"""How large tests run, and what happens when a tier's tool is missing."""

import os
import shutil

import pytest

SOAK = bool(os.environ.get("EDGAR_SOAK"))


def count(ci, soak):
    """`make soak` runs the same tests with the large count."""
    return soak if SOAK else ci


def sample(cases, *in_ci):
    """For `parametrize`: `make soak` runs all of the cases, and CI only these."""
    assert all(case in cases for case in in_ci)
    return [case for case in cases if SOAK or case in in_ci]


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
