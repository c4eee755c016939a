"""The build guide as a page of the manual, from the same text as the pack's START-HERE.pdf."""

import textwrap
from collections.abc import Iterator

from docs.images.redraw.diagrams import PLATES, diagrams
from edgar_workshop.guide.text import ITEM, PICTURE, TABLE
from edgar_workshop.language import Language
from edgar_workshop.pack import facts

_PREFACE = """\
<!-- Made from host/edgar_workshop/guide/start-here.en.md; see docs/change/README.md. -->

This page is the `START-HERE.pdf` of [the pack](printing.md#the-pack), a zip that holds every file
named below. Take it from a release, or make it:

```sh
edgar pack -o edgar.zip
```

With a terminal you can also [flash](flashing.md) him, have [`edgar doctor`](diagnostics.md) name a
bad wire, and [check a build of your own](printing.md#checking-a-build-of-your-own). The published
game's plates probably need [another variant](spare-dragon.md)."""


def guide_markdown() -> str:
    title, *blocks = _blocks()
    return f"{title}{_PREFACE}\n\n{''.join(blocks).strip()}\n"


def _blocks() -> Iterator[str]:
    text = facts.guide_text(PLATES, Language.ENGLISH)
    tables, drawn = facts.tables(PLATES.variant, Language.ENGLISH), diagrams()
    for block, following in zip(text, [*text[1:], ""], strict=True):
        if found := TABLE.fullmatch(block):
            head, *rows = (f"| {' | '.join(row)} |" for row in tables[found["name"]])
            lines = "\n".join([head, "|---" * head.count(" |") + "|", *rows])
        elif found := PICTURE.fullmatch(block):
            file = f"{found['name']}.{'svg' if found['name'] + '.svg' in drawn else 'png'}"
            lines = f"![{found['caption']}](../images/{file})"
        else:
            indent = " " * (len(item["mark"]) + 1) if (item := ITEM.fullmatch(block)) else ""
            lines = textwrap.fill(block, 100, subsequent_indent=indent, break_on_hyphens=False)
        yield lines + ("\n" if ITEM.fullmatch(block) and ITEM.fullmatch(following) else "\n\n")
