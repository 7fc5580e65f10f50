"""Converts skeleton files into recordings."""

import sys
from pathlib import Path

from realact.base.errors import InputError
from realact.base.outputs import check_outputs, make_folder
from realact.recording.recorder import Recorder
from realact.runtime.virtual_time import run_virtual
from realact.sensors.skeleton_csv import SkeletonFile
from realact.sensors.skeleton_folders import find_skeleton_files
from realact.sensors.skeleton_settings import SkeletonSettings
from realact.sensors.skeleton_table import NoJointsError
from realact.site.loading import Site, load_site


def import_skeletons(
    sources: list[Path], out: Path, settings: SkeletonSettings, site: Path | None, *, force: bool
) -> None:
    """Record the site's character meeting each file, and print each recording's path.

    A file that cannot be read is reported at once, and raises InputError only when the others are done.
    """
    targets = _targets(dict(find_skeleton_files(sources)), out, force)
    base = load_site(site, sensors=["none"], realizers=["none"], simulated=True)
    imported = failed = 0
    for source, target in targets.items():
        try:
            _record(base, SkeletonFile(source, settings), target)
        except InputError as error:
            # A data set's folder often holds its labels and notes too.
            passed_over = isinstance(error, NoJointsError) and source not in sources
            print(f"realact: {'passed over ' if passed_over else ''}{error}", file=sys.stderr)
            failed += not passed_over
        else:
            print(target)
            imported += 1
    if failed or not imported:
        raise InputError(f"imported {imported} of {len(targets)} files.")


def _targets(files: dict[Path, Path], out: Path, force: bool) -> dict[Path, Path]:
    """Return the path of each file's recording. If any is refused, raise before anything is converted."""
    single = out.suffix.lower() == ".mcap"
    if single and len(files) > 1:
        raise InputError(f"--out {out}: there are {len(files)} files to import, so name a folder.")
    sources: dict[Path, Path] = {}
    for source, within in files.items():
        target = out if single else out / within.with_suffix(".mcap")
        if sources.setdefault(target, source) != source:
            raise InputError(f"{source} and {sources[target]} would both become {target}; import them separately.")
        if target.exists():
            check_outputs(target, force=force)
    return {source: target for target, source in sources.items()}


def _record(site: Site, sensor: SkeletonFile, target: Path) -> None:

    make_folder(target.parent)
    engine = site.engine()
    run_virtual(engine, [sensor, Recorder(target, site, engine, whole=True)])
