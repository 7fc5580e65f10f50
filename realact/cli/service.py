"""`realact service`."""

import getpass
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from realact.base.atomic_files import write_files
from realact.base.outputs import check_outputs, make_folder
from realact.cli import options

System = Literal["linux", "windows", "macos"]


def service(
    site_file: Annotated[Path, Argument(metavar="SITE.toml", help="The site's config file.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write the files in.")] = Path("service"),
    system: Annotated[System | None, Option(case_sensitive=False, help="By default, this machine's.")] = None,
    name: Annotated[str, Option("--name", metavar="NAME", help="The service's name.")] = "realact",
    kiosk: Annotated[bool, Option(help="Without it, no browser is opened.")] = True,
    force: options.Force = False,
) -> None:
    """Write the files that start a site at login, and start it again if it ends or stops drawing.

    Run it on the kiosk, as the user who logs in there. It installs nothing, but prints the commands that do.

    Example: realact service config/site.toml
    """
    from realact.app.autostart import linux, macos, windows
    from realact.app.autostart.service import Service
    from realact.site.loading import load_site

    load_site(site_file)
    here = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    user = "\\".join(filter(None, [os.environ.get("USERDOMAIN"), getpass.getuser()]))
    # A link is not followed: the Python that a virtual environment links to does not have RealAct.
    wanted = Service(name, Path(sys.executable), site_file.absolute(), kiosk, user)
    write = {"linux": linux.installer, "windows": windows.installer, "macos": macos.installer}[system or here]
    installer = write(wanted)
    make_folder(out)
    files = {out / file: content for file, content in installer.files.items()}
    check_outputs(*files, force=force, inputs=(site_file,))
    write_files(files)
    for path in files:
        print(f"Wrote {path}")
    print(f"\nTo install and start it, run this in {out}:", *installer.install, sep="\n  ")
    print(f"To stop it: {installer.stop}\nFor it to start at boot, have {user} log in automatically.")
    if system not in (None, here):
        print("The paths and the user are this machine's. Run this command on the kiosk to get its own.")
