"""The printed figure, from its exported files.

Each build is made once in a process, so its users share the xdist group "body".
"""

import io
from dataclasses import replace
from functools import cache

import pytest
import trimesh

from edgar_hardware.variants import VARIANTS
from edgar_workshop.body import export
from edgar_workshop.body.design import Design
from edgar_workshop.body.figure import Figure
from edgar_workshop.body.printed import printed_parts
from edgar_workshop.cli.body import CLEARANCE_RANGE_MM
from tests.support import solids as check
from tests.support.tiers import sample

USUAL = ("wide", 0.2)
BUILDS = [USUAL, ("wide", CLEARANCE_RANGE_MM[1]), *(("steel", mm) for mm in CLEARANCE_RANGE_MM)]
_CASES = [pytest.param(build, id=str(build)) for build in BUILDS]
every_build = pytest.mark.parametrize("build", sample(_CASES, _CASES[0], _CASES[2]))
either_sound = pytest.mark.parametrize("extras", [False, True], ids=["piezo", "speaker"])


def design_of(variant, *measures_mm):
    return Design(VARIANTS[variant], *measures_mm)


@cache
def exported(variant, *measures_mm):
    design = design_of(variant, *measures_mm)
    parts = list(printed_parts(design))
    return parts, export.files(design, parts)


def stl(content):
    return trimesh.load(io.BytesIO(content), "stl")


@cache
def figure(build=USUAL, extras=False):
    """Put together from what the STL files hold."""
    parts, files = exported(*build)
    loaded = [replace(p, lying=check.as_solid(stl(files[f"{p.name}.stl"]))) for p in parts]
    return Figure.of(design_of(*build), loaded, extras)


def spoiled(name, change):
    """The usual figure, with one part changed as it lies on the bed."""
    parts = [replace(p, lying=change(p.lying)) if p.name == name else p for p in figure().printed]
    return replace(figure(), printed=parts)


def lying(whole, name):
    return next(part.lying for part in whole.printed if part.name == name)
