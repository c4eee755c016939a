"""What a command's options ask a board to store beside the firmware."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from edgar_hardware.boards import chosen_settings
from edgar_hardware.errors import InputError
from edgar_hardware.schemas import OUR_SCHEMA, Schema
from edgar_hardware.settings import VOICES, Settings, check_settings, clip_files, settings_file
from edgar_hardware.variants import (
    DEFAULT_VARIANT,
    DETECTOR_KEYS,
    VARIANTS,
    variant_named,
    variant_of,
)


@dataclass(frozen=True)
class Choices:
    """What is typed overrides what the variant and the board bring along."""

    variant: str | None = None
    board: str | None = None
    typed: Settings = field(default_factory=dict)
    own_clips: Mapping[str, bytes] = field(default_factory=dict)  # by path on the chip

    def __post_init__(self) -> None:
        if self.own_clips and self.typed.get("voice") == VOICES.index("beeps"):
            raise InputError("--roar is a clip, and voice=beeps plays none; give only one")

    def changes(self, before: Settings | None = None) -> Settings:
        """The settings to store over `before`. Naming a board's own variant again loses nothing."""
        typed = self.typed | ({"voice": VOICES.index("clips")} if self.own_clips else {})
        if before and self._is_variant_of(before):
            return {"variant": before["variant"]} | chosen_settings(None, self.board, typed)
        return chosen_settings(self.variant, self.board, typed)

    @property
    def names_a_variant(self) -> bool:
        return self.variant is not None or "variant" in self.typed

    def for_a_new_board(self) -> "Choices":
        """With the thresholds of the named variant, or else of the one that the guide builds."""
        variant = variant_of(self.changes()) if self.names_a_variant else DEFAULT_VARIANT
        return replace(self, variant=self.variant or variant.name)

    def files(self, schema: Schema = OUR_SCHEMA) -> dict[str, bytes]:
        """For a new image. Even defaults are stored, so that no update takes the board for new."""
        settings = check_settings(self.changes(), None, schema)
        return clip_files(settings, self.own_clips) | settings_file(settings, schema)

    def _is_variant_of(self, settings: Settings) -> bool:
        if self.variant is None or settings["variant"] != variant_named(self.variant).number:
            return False
        # `edgar settings variant=NAME` changes only the name, and leaves another's thresholds.
        counts = {key: settings[key] for key in DETECTOR_KEYS}
        others = (each for each in VARIANTS.values() if each.number != settings["variant"])
        return not any(counts.items() <= other.settings.items() for other in others)
