"""Loads the file that `--site` names for a recording: a site, or the design of the study that recorded it."""

from pathlib import Path

from realact.base.settings import parse_toml, read_text
from realact.recording.reader import Recording
from realact.site.loading import Site, load_site
from realact.study.study import MAX_FILE_BYTES, Study


def load_own_site(path: Path | None, recording: Recording) -> Site | None:
    if path is None:
        return None
    if "blocks" in map(str.lower, parse_toml(read_text(path, MAX_FILE_BYTES), str(path))):
        return Study(path).site_that_recorded(recording.site.config)
    return load_site(path)
