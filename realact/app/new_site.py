"""Makes a new site from the template."""

import os
from pathlib import Path

from realact.app.monitoring.privacy import privacy_sign
from realact.base.atomic_files import write_file
from realact.base.errors import InputError, RunError, suggest
from realact.site.loading import SiteConfig

TEMPLATE = Path(__file__).with_name("site_template")
SCRIPTS = Path(__file__).with_name("script_templates")
SITE_FILE = Path("config", "site.toml")
SIGN_FILE = Path("privacy-sign.txt")


def make_site(folder: Path, script: str | None = None) -> None:
    """Add the template's files and a privacy sign to a folder, keeping any that exist. Print each file's name.

    With the name of a `script`, add its files too, and have a new site run it.
    """
    examples = _examples(TEMPLATE)
    if script is not None:
        if script not in (names := sorted(each.name for each in SCRIPTS.iterdir())):
            raise InputError(f"--script: there is no '{script:.60}'; {suggest(script, names)}")
        own = _examples(SCRIPTS / script)
        site = examples[SITE_FILE].replace(
            'scenario = "rps"            # or', f'scenario = "../scenarios/{script}.toml"   # or "rps",'
        )
        examples |= own | {SITE_FILE: site + own.get(SITE_FILE, "")}
    try:
        _refuse_files_in_the_way([folder / file for file in examples])
        if script and (folder / SITE_FILE).exists():
            print(f'To run the script, set scenario = "../scenarios/{script}.toml" in {folder / SITE_FILE}.')
            print(f"It needs these tables too:\n{own[SITE_FILE]}" if SITE_FILE in own else "")
        for file, text in sorted(examples.items()):
            _add(folder / file, text)
        _add(folder / SIGN_FILE, privacy_sign(SiteConfig.from_file(folder / SITE_FILE)).as_text())
    except OSError as error:
        raise RunError(f"{error.filename or folder}: {error.strerror}; name another folder.") from error


def _examples(template: Path) -> dict[Path, str]:
    # One level down, which leaves out what installers compile.
    return {file.relative_to(template): file.read_text("utf-8") for file in template.glob("*/*.*")}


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
