"""Says whether a site can speak, without loading a model."""

from pathlib import Path

from realact.voice.models import how_to_download, is_installed, model_paths
from realact.voice.settings import BUILT_IN_VOICES, VoiceSettings


def voice_name(settings: VoiceSettings, voice: str, own: str, language: str, *, is_first: bool = True) -> str:
    """Return the voice for a Line's `voice` in a language. `own` is "woman" or "man", by the site's avatar.

    The site's usual voices are for its first language, so another falls back on the built-in ones.
    """
    for code in language.lower(), language.lower().partition("-")[0]:
        if code in settings.languages:
            return settings.languages[code]
    if not is_first:
        settings = VoiceSettings()
    return (None if voice else settings.name) or (settings.man if (voice or own) == "man" else settings.woman)


def voice_path(settings: VoiceSettings, name: str) -> Path:
    return model_paths(name, settings.models)[0] if name in BUILT_IN_VOICES else Path(name)


def why_not(settings: VoiceSettings, name: str, language: str) -> str | None:
    """Return why a voice cannot read a site's lines, with the remedy, or None if it can."""
    if name not in BUILT_IN_VOICES:
        return None
    if not language.lower().startswith("en"):
        return f"the built-in voices speak only English; name a Piper voice for '{language}' under [voice.languages]."
    if not is_installed(name, settings.models):
        return f"the voice is not installed; {how_to_download(settings.models)} to get it."
    return None


def missing(settings: VoiceSettings, own: str = "woman", language: str = "en", *, is_first: bool = True) -> str | None:
    """Return why the site's own voice cannot speak, or None if it can. Its recordings play either way."""
    return why_not(settings, voice_name(settings, "", own, language, is_first=is_first), language)
