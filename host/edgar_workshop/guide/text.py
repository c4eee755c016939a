"""Read the guide's text, `start-here.LANGUAGE.md`.

Blank lines part its blocks: headings, paragraphs, lists, `![caption](name)` for a picture and
`|name|` for a table. One that begins with a tag is for some variants only: `[steel]` or
`[magnets]`, by what the plates hold; `[taught]` if he must be taught to play, else `[untaught]`.
"""

import re
from pathlib import Path

from edgar_hardware.variants import Variant
from edgar_workshop.language import Language

PICTURE = re.compile(r"!\[(?P<caption>.*)\]\((?P<name>.*)\)")
TABLE = re.compile(r"\|(?P<name>.*)\|")
ITEM = re.compile(r"(?P<mark>-|\d\.) (?P<words>.*)")
_TAG = re.compile(r"(- )?\[(steel|magnets|taught|untaught)\] ")


def blocks(variant: Variant, language: Language) -> list[str]:
    """A line for each heading, paragraph and item. Figures in braces are not yet filled in."""
    source = Path(__file__).with_name(f"start-here.{language}.md").read_text("utf-8")
    ours = (
        "[steel] " if variant.senses_steel else "[magnets] ",
        "[taught] " if variant.needs_calibration else "[untaught] ",
    )
    for tag in ours:
        source = source.replace(tag, "")
    found = (" ".join(block.split()) for block in re.split(r"\n\n|\n(?=- |\d\. )", source))
    return [block for block in found if not _TAG.match(block)]


def safety_notes(variant: Variant, language: Language) -> list[str]:
    """The items of the guide's first section."""
    text = blocks(variant, language)
    first, second, *_ = (n for n, block in enumerate(text) if block.startswith("## "))
    return [item.removeprefix("- ") for item in text[first + 1 : second]]
