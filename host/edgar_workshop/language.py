"""The languages of what is printed. Both wordings stand side by side, so neither is forgotten."""

import re
from enum import StrEnum


class Language(StrEnum):
    ENGLISH = "en"
    GERMAN = "de"

    def pick(self, english: str, german: str) -> str:
        return german if self is Language.GERMAN else english

    def decimals(self, text: str) -> str:
        """With this language's decimal mark."""
        return re.sub(r"(?<=\d)\.(?=\d)", self.pick(".", ","), text)
