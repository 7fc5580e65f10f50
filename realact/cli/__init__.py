"""The command line. Each command imports what it needs when it runs, so that help appears at once."""

import io
import sys

from realact.base.errors import InputError, RunError
from realact.cli.app import app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows would otherwise get a code page that cannot hold every name.
        sys.stdout.reconfigure(encoding="utf-8")
    if len(sys.argv) == 1 or _belongs_to_run(sys.argv[1]):
        sys.argv.insert(1, "run")
    try:
        app(prog_name="realact")
    except (InputError, RunError) as error:
        print(f"realact: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except Exception as error:
        from realact.site.own_scenario import blame

        if not (message := blame(error)):
            raise
        sys.exit(f"realact: {message}")


def _belongs_to_run(first: str) -> bool:
    return first.lower().endswith(".toml") or (first.startswith("-") and first not in ("--help", "--version"))
