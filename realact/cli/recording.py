"""`realact recording import`, `info`, `trim` and `repair`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from realact.base.errors import InputError
from realact.base.outputs import check_outputs
from realact.cli import options
from realact.cli.options import End, OwnSite, RecordingFile, Start
from realact.cli.replay import open_from, tell

if TYPE_CHECKING:
    from realact.recording.editing import Written

app = Typer(help="Look into recordings, trim and repair them, and import other programs' files.", rich_markup_mode=None)

Out = Annotated[Path | None, Option(metavar="FILE.mcap", help="The new recording. By default it goes beside the old.")]


@app.command("import")
def import_(
    sources: Annotated[
        list[Path], Argument(metavar="PATH...", help="Skeleton CSV or NTU RGB+D .skeleton files, or folders of them.")
    ],
    out: Annotated[
        Path, Option(metavar="PATH", help="The folder for the recordings, or FILE.mcap for a single one.")
    ] = Path("recordings"),
    rate: Annotated[float | None, Option(metavar="HZ", help="Frames a second, for files with no times.")] = None,
    unit: Annotated[str | None, Option(metavar="m|cm|mm", help="The unit, where a file leaves it unclear.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="THEIRS=OURS", help="Rename a column or a joint. Repeatable.")
    ] = None,
    column_map: Annotated[
        Path | None, Option("--map", metavar="FILE", help="A file with one THEIRS=OURS to a line.")
    ] = None,
    site: Annotated[Path | None, Option(metavar="SITE.toml", help="The site whose character meets them.")] = None,
    force: options.Force = False,
) -> None:
    """Convert skeleton files into recordings, one for each, that `realact replay` runs.

    A file that cannot be read is reported, and the others are still converted. For Kinect Studio's .xef and
    Azure Kinect's .mkv it says how to get skeletons out of them.

    Example: realact recording import clips --out recordings --rate 30 --column Kopf=head
    """
    from realact.offline.import_skeletons import import_skeletons
    from realact.sensors.skeleton_folders import read_column_map
    from realact.sensors.skeleton_settings import SkeletonSettings

    columns = (read_column_map(column_map) if column_map else {}) | dict(map(_renaming, column or ()))
    table = {"rate": rate, "unit": unit and unit.lower(), "columns": columns}
    settings = SkeletonSettings.from_table(table, "the command line")
    import_skeletons(sources, out, settings, site, force=force)


@app.command()
def info(file: RecordingFile) -> None:
    """Print as JSON what a recording holds: its times, settings, inputs, cues and rounds, and any damage.

    Example: realact recording info visit.mcap
    """
    from realact.base.progress import progress_bar
    from realact.recording.contents import survey
    from realact.recording.reader import Recording

    recording = Recording(file)
    with progress_bar(recording.end(), recording.start, "s") as progress:
        about = survey(recording, progress)
    print(json.dumps(about, indent=2))


@app.command()
def trim(
    file: RecordingFile,
    start: Start = None,
    end: End = None,
    out: Out = None,
    site: OwnSite = None,
    force: options.Force = False,
) -> None:
    """Copy a part of a recording into a new one, which replays as that part did and keeps its times.

    Example: realact recording trim day.mcap --from 1:02:00 --to 1:03:30 --out visit.mcap
    """
    from realact.base.progress import progress_bar
    from realact.recording import editing
    from realact.study.own_site import load_own_site

    if start is None and end is None:
        raise InputError("say which part to keep, with --from, --to or both.")
    recording, notices = open_from(file, start), list[str]()
    out = _new_recording(out or file.with_name(f"{file.stem}-trimmed.mcap"), file, force)
    with progress_bar(end or recording.end(), start or recording.start, "s") as progress:
        written = editing.trim(recording, out, start, end, load_own_site(site, recording), notices, progress)
    tell(file, notices)
    _announce(written)


@app.command()
def repair(file: RecordingFile, out: Out = None, force: options.Force = False) -> None:
    """Copy all that can be read of a cut or damaged recording into a whole one, with an index.

    The original is left as it is. What follows a hole in its middle goes into OUT-2.mcap, and so on.

    Example: realact recording repair crashed.mcap --out mended.mcap
    """
    from realact.base.progress import progress_bar
    from realact.recording import editing
    from realact.recording.reader import Recording

    recording, pieces = Recording(file), 0
    out = out or file.with_name(f"{file.stem}-repaired.mcap")
    with progress_bar(recording.end(), recording.start, "s") as progress:
        for written in editing.repair(recording, out, lambda path: _new_recording(path, file, force), progress):
            pieces += 1
            if recording.damage:
                tell(file, [f"{recording.damage} after {written.end:.2f} s."])
            _announce(written)
    if not pieces:
        raise InputError(f"{file}: not one of its steps can be read.")


def _new_recording(path: Path, original: Path, force: bool) -> Path:
    if str(path) == "-" or (path.exists() and not (path.is_file() or path.is_dir())):
        raise InputError(f"--out {path}: a recording needs a file of its own; name one.")
    check_outputs(path, force=force, inputs=(original,))
    # On a disk that ignores letter case, two paths can differ and still be one file.
    if path.exists() and path.samefile(original):
        raise InputError(f"{path}: this is the original; name another file.")
    return path


def _announce(written: "Written") -> None:
    print(f"{written.path}: {written.start:.2f} s to {written.end:.2f} s")


def _renaming(pair: str) -> tuple[str, str]:
    theirs, _, ours = pair.rpartition("=")
    if not (theirs and ours):
        raise InputError(f"--column {pair}: write it as THEIRS=OURS, as in Kopf=head.")
    return theirs, ours
