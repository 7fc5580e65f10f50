"""`realact init`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from realact.base.errors import InputError

NEXT_STEPS = (
    ("realact doctor {site}", "check the camera, the browser and the ports"),
    ("realact calibrate {site}", "measure where the camera and the screen stand"),
    ("realact run {site} --kiosk", "full screen, until Ctrl-C"),
    ("realact service {site}", "start it at every boot"),
)


def init(
    folder: Annotated[Path, Argument(metavar="[FOLDER]", help="Made if it is not there.", show_default=False)] = Path(),
    script: Annotated[
        str | None, Option(metavar="host|quiz", help="Begin with a museum host or a quiz, in place of the game.")
    ] = None,
) -> None:
    """Make a site in FOLDER, or here: settings for an installation, small examples, and text for a privacy sign.

    It only adds the files that are missing. So to renew the sign after an edit, delete it and run this again.

    Example: realact init gallery
    """
    from realact.app.new_site import SITE_FILE, make_site

    folder = Path(os.path.expanduser(folder))  # noqa: PTH111 (Windows' shells leave ~ alone, and Path's raises on ~x)
    if folder.suffix.lower() == ".toml" and not folder.is_dir():
        raise InputError(f"{folder}: name the site's folder, as in `realact init gallery`; it will hold {SITE_FILE}.")
    make_site(folder, script and script.strip().lower())
    _print_next_steps(folder, SITE_FILE)


def _print_next_steps(folder: Path, site_file: Path) -> None:
    import shlex
    import subprocess

    print(f"\nNext, set your hours and your name in {folder / site_file}. Then:")
    if folder != Path():
        quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
        print(f"  {quote(['cd', str(folder.absolute() if str(folder).startswith('-') else folder)])}")
    for command, purpose in NEXT_STEPS:
        print(f"  {command.format(site=site_file):40}# {purpose}")
    print("For a host or a quiz that you can rewrite, see `realact init --script`.")
    print("While it runs, its health page shows staff how it is doing, and prints the privacy sign.")
