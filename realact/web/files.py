"""Lists the only files that are ever served, and reads the site's named BML blocks."""

from pathlib import Path

from realact.base.errors import InputError
from realact.bml.encoding import read_xml
from realact.realizers.stage_look import FONT_TYPES, PICTURE_TYPES, VIDEO_TYPES
from realact.web.avatar import STATIC, Avatar
from realact.web.sockets import MAX_MESSAGE_BYTES

BLOCK_SUFFIXES = (".bml", ".xml")
MAX_BLOCKS = 500

# Stated here because Windows takes them from its registry, which can be wrong.
CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".glb": "model/gltf-binary",
    ".vrm": "model/gltf-binary",
    **PICTURE_TYPES,
    **VIDEO_TYPES,
    **FONT_TYPES,
}


def served_files(avatar: Avatar | None) -> dict[str, Path]:
    """Return the files to serve, by URL path. A request is only looked up here, never joined to a folder."""
    own = (file for file in STATIC.rglob("*") if file.suffix in CONTENT_TYPES)
    return {
        "/": STATIC / "stage" / "index.html",
        "/console": STATIC / "console" / "index.html",
        **({"/avatar": avatar.file} if avatar else {}),
        **{f"/static/{file.relative_to(STATIC).as_posix()}": file for file in own},
    }


def named_blocks(folder: Path | None) -> dict[str, str]:
    """Return the text of each BML file in `folder`, by its name without the suffix."""
    if folder is None:
        return {}
    if not folder.is_dir():
        raise InputError(f"stage.blocks: {folder} is not a folder; name one that holds .bml files.")
    files = sorted(
        file for file in folder.iterdir() if file.suffix.lower() in BLOCK_SUFFIXES and not file.name.startswith(".")
    )
    if len(files) > MAX_BLOCKS:
        raise InputError(f"stage.blocks: {folder} holds more than {MAX_BLOCKS} blocks; move some away.")
    stems = [file.stem for file in files]
    # Half of a message's limit, because JSON adds to the text.
    return {
        file.stem if stems.count(file.stem) == 1 else file.name: read_xml(file, MAX_MESSAGE_BYTES // 2)
        for file in files
    }
