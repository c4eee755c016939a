"""The latest release's flags and Python arguments are still there, with their defaults."""

import inspect
from functools import reduce

import pytest
import typer

import edgar_host
import edgar_sim.parts
from edgar_host.cli.app import build_app
from tests.released.frozen import LATEST, frozen

API = frozen(LATEST.name, "api")


def test_every_flag_is_there_with_its_default_and_no_new_one_is_required():
    released = frozen(LATEST.name, "flags")
    flags = {
        f"{name} {spelling}": parameter
        for name, command in typer.main.get_command(build_app()).commands.items()
        for parameter in command.params
        for spelling in parameter.opts
    }
    for name, old in released.items():
        assert getattr(flags[name], "is_flag", False) == old["is_flag"], name
        assert flags[name].default == old["default"], name
    commands = {name.split()[0] for name in released}
    required = {name for name, flag in flags.items() if flag.required}
    assert {name for name in required if name.split()[0] in commands} <= {
        name for name, old in released.items() if old["required"]
    }


@pytest.mark.parametrize("name", API)
def test_the_python_api_takes_the_same_arguments(name):
    arguments = API[name]
    member = reduce(getattr, name.split("."), edgar_host if name == "open_dragon" else edgar_sim)
    if arguments is None:
        assert isinstance(member, property)
        return
    released = [row[0] for row in arguments]
    kept = [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(member).parameters.values()
        if each.name in released or each.kind != each.KEYWORD_ONLY or each.default is each.empty
    ]
    for old, new in zip(arguments, kept, strict=True):
        has_gained_a_default = old[2] is None and old[:2] == new[:2]
        assert new == old or has_gained_a_default
