"""`realact init`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument

from realact.base.atomic_files import write_file
from realact.base.errors import InputError, RunError

TEMPLATE = Path(__file__).with_name("site_template")
SITE_FILE = Path("config", "site.toml")
SIGN_FILE = Path("privacy-sign.txt")
NEXT_STEPS = (
    ("realact doctor {site}", "check the camera, the browser and the ports"),
    ("realact calibrate {site}", "measure where the camera and the screen stand"),
    ("realact run {site} --kiosk", "full screen, until Ctrl-C"),
    ("realact service {site}", "start it at every boot"),
)


def init(
    folder: Annotated[Path, Argument(metavar="[FOLDER]", help="Made if it is not there.", show_default=False)] = Path(),
) -> None:
    """Make a site in FOLDER, or here: settings for an installation, small examples, and text for a privacy sign.

    It only adds the files that are missing. So to renew the sign after an edit, delete it and run this again.

    Example: realact init gallery
    """
    from realact.app.monitoring.privacy import privacy_sign
    from realact.site.loading import SiteConfig

    folder = Path(os.path.expanduser(folder))  # noqa: PTH111 (Windows' shells leave ~ alone, and Path's raises on ~x)
    if folder.suffix.lower() == ".toml" and not folder.is_dir():
        raise InputError(f"{folder}: name the site's folder, as in `realact init gallery`; it will hold {SITE_FILE}.")
    # One level down, which leaves out what installers compile.
    examples = sorted(file.relative_to(TEMPLATE) for file in TEMPLATE.glob("*/*.*"))
    try:
        _refuse_files_in_the_way([folder / file for file in examples])
        for file in examples:
            _add(folder / file, (TEMPLATE / file).read_text("utf-8"))
        _add(folder / SIGN_FILE, privacy_sign(SiteConfig.from_file(folder / SITE_FILE)).as_text())
    except OSError as error:
        raise RunError(f"{error.filename or folder}: {error.strerror}; name another folder.") from error
    _print_next_steps(folder)


def _refuse_files_in_the_way(files: list[Path]) -> None:
    for needed in (parent for file in files for parent in file.parents):
        if os.path.lexists(needed) and not needed.is_dir():
            raise InputError(f"{needed}: this is a file, where a site needs a folder; move it, or name another folder.")


def _add(path: Path, text: str) -> None:
    if os.path.lexists(path):
        print(f"kept  {path}")
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, text)
    print(f"made  {path}")


def _print_next_steps(folder: Path) -> None:
    import shlex
    import subprocess

    print(f"\nNext, set your hours and your name in {folder / SITE_FILE}. Then:")
    if folder != Path():
        quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
        print(f"  {quote(['cd', str(folder.absolute() if str(folder).startswith('-') else folder)])}")
    for command, purpose in NEXT_STEPS:
        print(f"  {command.format(site=SITE_FILE):40}# {purpose}")
    print("While it runs, its health page shows staff how it is doing, and prints the privacy sign.")
