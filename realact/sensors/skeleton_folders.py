"""Finds the skeleton files among what a user names, and reads a column map."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from realact.base.errors import InputError
from realact.base.settings import read_text
from realact.sensors.skeleton_settings import SKELETON_SUFFIXES

MAX_MAP_BYTES = 2**20
NOT_READ = {
    ".xef": (
        "only Kinect Studio reads .xef. On a Windows PC with the Kinect v2 SDK, connect Kinect Studio to the "
        "service and play the file while `realact run --sensor kinect --record FILE.mcap` runs. Or export its "
        "body frames as CSV, and import that."
    ),
    ".mkv": (
        "an Azure Kinect .mkv holds pictures, not skeletons. Run the Body Tracking SDK's offline_processor sample "
        "on it, turn its JSON into a CSV (t, pelvis_x, pelvis_y, ...), and import that. To use only its colour "
        "video: `realact simulate --sensor FILE.mkv --record FILE.mcap`."
    ),
}


def find_skeleton_files(named: Iterable[Path]) -> Iterator[tuple[Path, Path]]:
    """Yield each skeleton file, with its path relative to the folder that was named."""
    for path in named:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
        inside = [path] if not path.is_dir() else sorted(filter(Path.is_file, path.rglob("[!.]*")))
        files = [file for file in inside if file.suffix.lower() in SKELETON_SUFFIXES]
        if not files:
            for file in inside:
                if advice := NOT_READ.get(file.suffix.lower()):
                    raise InputError(f"{file}: {advice}")
            raise InputError(f"{path}: no skeleton file here; they end in {', '.join(SKELETON_SUFFIXES)}.")
        yield from ((file, file.relative_to(path if path.is_dir() else path.parent)) for file in files)


def read_column_map(path: Path) -> dict[str, str]:
    """Read a column map. Each line has the file's name for a column or joint, then RealAct's."""
    names = {}
    for number, line in enumerate(read_text(path, MAX_MAP_BYTES).splitlines(), 1):
        cells = [cell.strip(" \"'") for cell in re.split(r"[=,;\t]", line.partition("#")[0])]
        match list(filter(None, cells)):
            case [theirs, ours]:
                names[theirs] = ours
            case [_, _, *_]:
                raise InputError(f"{path}, line {number}: write one pair to a line, as in: Kopf = head")
    if not names:
        raise InputError(f"{path}: it maps no column; write one pair to a line, as in: Kopf = head")
    return names
