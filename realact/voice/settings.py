"""The `[voice]` table of a site."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo

from realact.base.errors import suggest
from realact.base.settings import Settings, SitePath, beside_its_file
from realact.character.repertoire import language_code

BUILT_IN_VOICES = ("ljspeech", "john")


def _voice(written: str, info: ValidationInfo) -> str:
    if written.lower() in BUILT_IN_VOICES:
        return written.lower()
    if not written.lower().endswith(".onnx"):
        raise ValueError(f"'{written}' is not a voice; name a Piper .onnx file, or {suggest(written, BUILT_IN_VOICES)}")
    return str(beside_its_file(Path(written), info))


VoiceName = Annotated[str, AfterValidator(_voice)]
Respelling = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class VoiceSettings(Settings):
    """Which voices speak, and how. The character's own voice is `woman` or `man`, by its avatar, unless it is `name`d.

    `languages` names a voice for each language that needs its own. `pronunciations` respells words and phrases.
    `recordings` gives an audio file for the text of a line.
    """

    enabled: bool = True
    name: VoiceName | None = None
    woman: VoiceName = "ljspeech"
    man: VoiceName = "john"
    languages: dict[Annotated[str, AfterValidator(language_code), AfterValidator(str.lower)], VoiceName] = Field(
        default_factory=dict
    )
    speaker: int = Field(0, ge=0)
    models: SitePath | None = None
    pronunciations: dict[str, Respelling] = Field(default_factory=dict)
    recordings: dict[str, SitePath] = Field(default_factory=dict)
