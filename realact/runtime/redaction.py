"""Takes folders out of status messages. Traces and recordings get shared, and a path holds its user's name."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from realact.messages.inputs import Status

# Two or more folders of an absolute path. A URL, a device and an OSC address of ours only look like that.
_FOLDERS = re.compile(
    r"(?<![\w/\\.])(?<!:(?=//))(?!/(?:realact|dev)/)(?:[A-Za-z]:)?[\\/]+(?:[^\\/:;,\n]{0,254}[^\\/:;,\s][\\/]+){2,}"
)


def redact_status(status: Status) -> Status:
    """Return the status without the folders that its message names."""
    detail = _FOLDERS.sub("", status.detail)
    with suppress(RuntimeError):  # A service's account may have no home.
        if (home := Path.home()).name:
            detail = re.sub(rf"{re.escape(str(home))}\b", "~", detail)
    return replace(status, detail=detail)
