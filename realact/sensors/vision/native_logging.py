"""Keeps native libraries from printing their own log messages."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

STDERR = 2


@contextmanager
def native_silence() -> Iterator[None]:
    """Discard standard error within the block.

    LiteRT, the image decoders and camera drivers write straight to standard error, with no switch for it.
    """
    if sys.__stderr__ is None:  # Under pythonw, as at a Windows kiosk, there is none.
        yield
        return
    stderr = os.dup(STDERR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), STDERR)
        yield
    finally:
        os.dup2(stderr, STDERR)
        os.close(stderr)
