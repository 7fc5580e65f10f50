"""`realact download`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from realact.base.errors import InputError, RunError


def download(
    to: Annotated[Path | None, Option(metavar="DIR", help="Keep them here, and not in your cache folder.")] = None,
) -> None:
    """Fetch the voice and hearing models from huggingface.co: 194 MB, each file checked against its checksum.

    For a computer with no network, download to a folder, copy it there, and name it as `models` under [voice].

    Example: realact download --to models
    """
    from realact.voice import models

    fetched = models.download(to)
    print(f"The models are {'now' if fetched else 'already'} in {models.models_folder(to)}")
    if to:
        print(f"A site finds them by these lines:\n\n[voice]\nmodels = '{to.resolve()}'")


def download_or_carry_on(folder: Path | None) -> None:
    """Fetch what is not installed before a run, which goes on with captions if that fails."""
    from realact.voice import models

    if wanted := [model for model in models.MODELS if not models.is_installed(model, folder)]:
        print(f"Downloading {', '.join(wanted)} to {models.models_folder(folder)}", file=sys.stderr)
    try:
        models.download(folder, wanted)
    except (InputError, RunError) as error:
        print(f"realact: {error}", file=sys.stderr)
