"""The languages of what is printed. Both wordings stand side by side, so neither is forgotten."""

from enum import StrEnum


class Language(StrEnum):
    ENGLISH = "en"
    GERMAN = "de"

    def pick(self, english: str, german: str) -> str:
        return german if self is Language.GERMAN else english

    def number(self, value: float) -> str:
        return f"{value:g}".replace(".", self.pick(".", ","))
