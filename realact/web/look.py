"""Gives the stage page a site's own look: the files to serve, and what the page is told about them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from realact.base.errors import InputError
from realact.realizers.stage_look import VIDEO_TYPES
from realact.realizers.stage_settings import StageSettings


def look_files(stage: StageSettings) -> dict[str, Path]:
    """Return the files of the look by URL path. The stylesheet's own lie beside it, under their names."""
    named = {f"/look/{key}": file for key, file in _files_by_key(stage).items() if not key.startswith("files")}
    return {f"/look/{file.name}": file for file in stage.look.files} | named


def check_look(stage: StageSettings) -> None:
    """Raise InputError for a file that is missing or empty."""
    keys = {f"pictures/{number}": f"pictures.{name}" for number, name in enumerate(stage.pictures)}
    for key, file in _files_by_key(stage).items():
        if not (file.is_file() and file.stat().st_size):
            problem = "is empty" if file.is_file() else "was not found"
            raise InputError(
                f"stage.{keys.get(key, f'look.{key}')}: {file} {problem}. A path is relative to the site's file."
            )


def look_setup(stage: StageSettings, offer: Callable[[Path], str] | None = None) -> dict[str, Any]:
    """Describe the look to a page. `offer` gives each file's URL, if it is not served as `look_files` says."""
    look, files = stage.look, _files_by_key(stage)
    urls = {key: offer(file) if offer else f"/look/{key}" for key, file in files.items()}
    return {
        **{key: urls.get(key) for key in ("backdrop", "logo", "stylesheet")},
        "is_video": bool(look.backdrop and look.backdrop.suffix.lower() in VIDEO_TYPES),
        "colours": look.colours.model_dump(exclude_none=True),
        "light": look.light.model_dump(exclude_none=True),
        "pictures": [
            {
                "name": name,
                "url": urls[f"pictures/{number}"],
                "at": each.middle,
                "size": each.size,
                "always": each.always,
            }
            for number, (name, each) in enumerate(stage.pictures.items())
        ],
        # A page reloads when its setup changes, and so when the site names other files.
        "files": [file.name for file in files.values()],
    }


def _files_by_key(stage: StageSettings) -> dict[str, Path]:
    look = stage.look
    single = {"backdrop": look.backdrop, "logo": look.logo, "stylesheet": look.stylesheet}
    return {
        **{key: file for key, file in single.items() if file},
        **{f"files[{number}]": file for number, file in enumerate(look.files, 1)},
        **{f"pictures/{number}": each.file for number, each in enumerate(stage.pictures.values())},
    }
