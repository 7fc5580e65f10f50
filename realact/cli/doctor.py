"""`realact doctor`."""

import sys
import textwrap
from typing import Annotated

from typer import Option

from realact.base.errors import RunError
from realact.cli import options

MARKS = {"ok": "ok  ", "note": "note", "failed": "FAIL"}
WIDTH = 100
INDENT = " " * 8

Kiosk = Annotated[bool, Option("--kiosk", help="Also check what `realact run --kiosk` needs.")]


def doctor(
    site_file: options.SiteFile = None,
    sensors: options.Sensors = None,
    realizers: options.Realizers = None,
    port: options.Port = None,
    kiosk: Kiosk = False,
) -> None:
    """Check each part that a site uses, and say how to mend what does not work. Stop a running RealAct first.

    Example: realact doctor site.toml
    """
    from realact.app.doctor import check_site
    from realact.site.loading import load_site

    failed = []
    for finding in check_site(load_site(site_file, sensors=sensors, realizers=realizers), port, kiosk):
        print(f"{MARKS[finding.verdict]}  {finding.part}")
        for line in finding.text.splitlines():
            wrapped = textwrap.fill(line, WIDTH - len(INDENT), break_on_hyphens=False, break_long_words=False)
            print(textwrap.indent(wrapped, INDENT))
        sys.stdout.flush()
        failed += [finding.part] if finding.verdict == "failed" else []
    if failed:
        raise RunError(f"not ready: {', '.join(failed)}.")
    print("Ready.")
