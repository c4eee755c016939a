"""The names in the circuit's and the figure's data, in the reader's language."""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path

from edgar_workshop.language import Language

_WORD = re.compile("[a-z]{3}")  # "GP26", "Vin" and "2.2 kΩ" need no translation


def translator(language: Language) -> Callable[[str], str]:
    """Its result raises KeyError for a phrase that the glossary lacks."""
    if language is Language.ENGLISH:
        return str
    glossary = tomllib.loads(Path(__file__).with_name("german.toml").read_text("utf-8"))
    return lambda text: glossary[text] if text in glossary or _WORD.search(text) else text
