"""What the README and the docs show really runs, and what they point at exists."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from edgar_hardware.settings import DEFAULT_SETTINGS
from edgar_host.cli.app import build_app
from edgar_sim import Dragon
from tests.support.cli import edgar
from tests.support.dragons import client_of, status, switch_on
from tests.support.runtime import runtime_path
from tests.support.tiers import count
from tests.support.workbench import noisy, served_model

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*/*.md"))]
# These wait for a person or a board. Their own tests run them; here their options are checked.
ONLY_PARSED = {"flash", "emulate", "calibrate", "monitor", "play"}
ONLY_PARSED |= count({"margin", "body", "pack"}, set())  # these take long, and have tests too
TESTED_APART = {"forking.md", "own-dragon.md"}
MISFIRE = "t_ms,adc\n0,2048\n100,3300\n200,2048\n400,2048\n"


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def shell_lines(page):
    lines = (line for block in blocks(page, "sh") for line in block.strip().splitlines())
    return [shlex.split(line, comments=True) for line in lines]


def pages_with(language):
    chosen = [page for page in PAGES if blocks(page, language) and page.name not in TESTED_APART]
    return pytest.mark.parametrize("page", chosen, ids=name_of)


def save_examples(page, folder):
    examples = blocks(page, "python")
    files = [folder / f"test_{page.stem}_{number}.py" for number in range(len(examples))]
    for file, example in zip(files, examples, strict=True):
        file.write_text(example, encoding="utf-8")
    return files


def run_strict(files):
    command = [sys.executable, "-m", "pytest", "-x", "--edgar-strict", *files]
    return subprocess.run(command, cwd=files[0].parent, capture_output=True, text=True, timeout=900)


def run_shown(name, arguments, folder, page):
    arguments, redirect = (arguments[:-2], arguments[-1]) if ">" in arguments else (arguments, None)
    if name in ONLY_PARSED:
        typer.main.get_command(build_app()).commands[name].make_context(name, arguments)
    elif name == "settings":
        with served_model(noisy(2048)) as port:
            if page == ROOT / "docs/build/printing.md":  # its reader has flashed this variant
                edgar("settings", "--variant", "wide", "--port", port)
            printed = edgar(name, *arguments, "--port", port).stdout
        if redirect:
            (folder / redirect).write_text(printed)
    else:
        env = {"EDGAR_RUNTIME": str(runtime_path())} if name in ("image", "pack") else {}
        edgar(name, *arguments, cwd=folder, env=env)


@pytest.mark.slow
@pages_with("sh")
def test_every_command_shown_runs(page, tmp_path):
    (tmp_path / "misfire.csv").write_text(MISFIRE)
    saved = r"as `([\w.]+)`:\n\n```toml\n(.*?)```"
    for name, text in re.findall(saved, page.read_text(encoding="utf-8"), re.DOTALL):
        (tmp_path / name).write_text(text)
    for program, *words in shell_lines(page):
        if program == "edgar":
            run_shown(words[0], words[1:], tmp_path, page)
        elif program == "make":
            assert re.search(rf"^{words[0]}:", (ROOT / "Makefile").read_text(), re.MULTILINE)
        elif program == "python":
            (tmp_path / "docs/images").mkdir(parents=True)
            env = {**os.environ, "PYTHONPATH": str(ROOT)}
            subprocess.run([sys.executable, *words], cwd=tmp_path, env=env, check=True)
        else:
            assert (ROOT / program).is_file()


@pytest.mark.slow
@pages_with("python")
def test_every_python_example_passes(page, tmp_path):
    (tmp_path / "misfire.csv").write_text(MISFIRE)
    done = run_strict(save_examples(page, tmp_path))
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists() or file == "../../releases", file  # which is GitHub's page
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [name for name in map(name_of, PAGES[1:]) if name not in readme] == []


def test_the_pages_that_the_source_names_exist():
    files = [file for top in ("firmware", "host", "sim") for file in (ROOT / top).rglob("*.py")]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    named = set(re.findall(r"docs/[\w/-]+\.md", source))
    assert named
    assert named - set(map(name_of, PAGES)) == set()


def test_the_settings_page_has_every_key():
    page = (ROOT / "docs/build/settings.md").read_text(encoding="utf-8")
    assert [key for key in DEFAULT_SETTINGS if f"`{key}`" not in page] == []


def test_the_protocol_page_has_every_command_and_status_field():
    page = (ROOT / "docs/change/protocol.md").read_text(encoding="utf-8")
    dragon = switch_on(Dragon())
    words = [*client_of(dragon).ask("help").words, *status(dragon)]
    assert [word for word in words if not re.search(rf"`{word}[` ]", page)] == []
