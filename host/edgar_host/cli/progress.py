"""A progress bar on stderr, for commands that work through many items."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

Item = TypeVar("Item")


def with_progress(items: Iterable[Item], total: int | None, doing: str) -> Iterator[Item]:
    """Yield the items, with a progress bar that shows only in a terminal and is erased after."""
    console = Console(stderr=True)
    with Progress(
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),  # piped output must stay on stdout
    ) as bar:
        yield from bar.track(items, total, description=doing)
