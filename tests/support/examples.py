"""Follow the manual's forks."""

import re
import runpy
import shutil
from pathlib import Path

from tests.support.forks import fork, program

_FOLDER = Path(__file__).parents[2] / "docs/change"


def apply_diff(diff, folder):
    header, _, hunks = diff.partition("\n")
    file = folder / header.partition("/")[2]
    for hunk in hunks.split("@@\n"):
        old, new = (
            "".join(line[1:] for line in hunk.splitlines(keepends=True) if line[0] != other)
            for other in "+-"
        )
        assert file.read_text().count(old) == 1, old
        file.write_text(file.read_text().replace(old, new))


def example(name, folder):
    """The stock firmware with this example's files, and the first diff after its links."""
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(_FOLDER / "examples" / name, fork(folder), dirs_exist_ok=True, ignore=skipped)
    page = (_FOLDER / "parts.md").read_text(encoding="utf-8")
    apply_diff(re.search(rf"\(examples/{name}/.*?```diff\n(.*?)```", page, re.DOTALL)[1], folder)
    return folder


def own_dragon(folder):
    """The dragon at the end of "Write your own dragon"."""
    page = (_FOLDER / "own-dragon.md").read_text(encoding="utf-8")
    program(folder, re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    for diff in re.findall(r"```diff\n(.*?)```", page, re.DOTALL):
        apply_diff(diff, folder)
    return folder


def tmag5273():
    return runpy.run_path(str(_FOLDER / "examples/tmag5273/test_tmag5273.py"))["Tmag5273"]()
