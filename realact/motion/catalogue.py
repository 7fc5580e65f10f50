"""Reads gesture files: the built-in ones and a site's own. NumPy is imported only if one names a clip."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path

from realact.base.errors import InputError
from realact.base.settings import parse_toml, read_text
from realact.messages.style import GESTURE_SYNCS, Catalogue, GestureInfo
from realact.motion.definitions import GestureDefinition

BUILT_IN = Path(__file__).with_name("gestures")
MAX_GESTURE_FILE_BYTES = 2 * 2**20

GestureFiles = Mapping[str, str]
"""The text of a site's gesture files and clips by name. A recording keeps it, so a replay needs no site."""

CLIP_OF = "::"
"""A clip that a gesture file names is kept as that file's name, this, and the name as it is written."""


def read_gesture_files(paths: Iterable[Path]) -> dict[str, str]:
    """Read the gesture files at `paths`, or in them if they are folders, with the clips that they name.

    A BVH file that no gesture file names is a gesture of its own, called after the file.
    """
    files = [file for path in paths for file in (_gesture_files_in(path) if path.is_dir() else [path])]
    texts, named = {}, set()
    for file in files:
        if not _is_clip(file.name):
            texts[str(file)] = read_text(file, MAX_GESTURE_FILE_BYTES)
            for lexeme, gesture in _parse(str(file), texts[str(file)]).items():
                if gesture.clip:
                    clip = file.parent / gesture.clip.replace("\\", "/")
                    named.add(clip.resolve())
                    try:
                        texts[f"{file}{CLIP_OF}{gesture.clip}"] = read_text(clip)
                    except InputError as error:
                        raise InputError(f"{file}: {lexeme}.clip: {error}") from error
    loose = [file for file in files if _is_clip(file.name) and file.resolve() not in named]
    return {str(file): read_text(file) for file in loose} | texts


def load_gestures(site_files: GestureFiles) -> dict[str, GestureDefinition]:
    """Return the built-in gestures and the site's, which replace any of the same lexeme. Clips become keys."""
    gestures = dict(_built_in())
    for name, text in site_files.items():
        if CLIP_OF in name:
            continue
        if _is_clip(name):
            stem = re.split(r"[/\\]", name)[-1][: -len(".bvh")]
            gestures[re.sub(r"\W+", "_", stem).upper()] = _retargeted(GestureDefinition(clip=name), name, text)
            continue
        for lexeme, gesture in _parse(name, text).items():
            if gesture.clip:
                source = f"{name}: {lexeme}.clip: {gesture.clip}"
                gesture = _retargeted(gesture, source, site_files[f"{name}{CLIP_OF}{gesture.clip}"])
            gestures[lexeme] = gesture
    return gestures


def build_catalogue(site_files: GestureFiles) -> Catalogue:
    return describe(load_gestures(site_files))


def describe(gestures: Mapping[str, GestureDefinition]) -> Catalogue:
    return {
        lexeme: GestureInfo(
            lexeme,
            gesture.kind,
            gesture.body_parts(),
            dict(zip(GESTURE_SYNCS, gesture.sync, strict=True)),
            gesture.spacious,
            gesture.emotions,
        )
        for lexeme, gesture in gestures.items()
    }


def _gesture_files_in(folder: Path) -> list[Path]:
    files = sorted(file for file in folder.iterdir() if not file.name.startswith("."))
    return [file for file in files if file.suffix.lower() in (".toml", ".bvh")]


def _is_clip(name: str) -> bool:
    return name.lower().endswith(".bvh")


@cache
def _built_in() -> dict[str, GestureDefinition]:
    files = _gesture_files_in(BUILT_IN)
    return {lexeme: each for file in files for lexeme, each in _parse(str(file), read_text(file)).items()}


@lru_cache(maxsize=32)
def _parse(name: str, text: str) -> dict[str, GestureDefinition]:
    gestures: dict[str, GestureDefinition] = {}
    for written, table in parse_toml(text, name).items():
        lexeme = written.upper()
        if not isinstance(table, dict):
            raise InputError(f"{name}: {written}: put this under a gesture's name, such as [SALUTE].")
        if not re.fullmatch(r"[\w-]+", lexeme):
            raise InputError(f"{name}: [{written}]: use only letters, digits, _ and - in a gesture's name.")
        if lexeme in gestures:
            raise InputError(f"{name}: [{written}]: this gesture is given twice; remove one.")
        gestures[lexeme] = GestureDefinition.from_table(table, f"{name}: [{written}]")
    return gestures


def _retargeted(gesture: GestureDefinition, source: str, text: str) -> GestureDefinition:
    from realact.motion.bvh_reader import parse_bvh
    from realact.motion.retarget import retarget

    return retarget(gesture, parse_bvh(text, source), source)
