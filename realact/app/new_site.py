"""Makes a new site from the template."""

import os
from pathlib import Path

from realact.app.monitoring.privacy import privacy_sign
from realact.base.atomic_files import write_file
from realact.base.errors import InputError, RunError
from realact.site.loading import SiteConfig

TEMPLATE = Path(__file__).with_name("site_template")
SITE_FILE = Path("config", "site.toml")
SIGN_FILE = Path("privacy-sign.txt")


def make_site(folder: Path) -> None:
    """Add the template's files and a privacy sign to a folder, keeping any that exist. Print each file's name."""
    # One level down, which leaves out what installers compile.
    examples = sorted(file.relative_to(TEMPLATE) for file in TEMPLATE.glob("*/*.*"))
    try:
        _refuse_files_in_the_way([folder / file for file in examples])
        for file in examples:
            _add(folder / file, (TEMPLATE / file).read_text("utf-8"))
        _add(folder / SIGN_FILE, privacy_sign(SiteConfig.from_file(folder / SITE_FILE)).as_text())
    except OSError as error:
        raise RunError(f"{error.filename or folder}: {error.strerror}; name another folder.") from error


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
