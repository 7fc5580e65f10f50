"""Notices that a site's files were saved."""

from pathlib import Path

from realact.site.loading import Site

Stamp = tuple[int, int] | None


class FileWatcher:
    """Polls a site's config, script and gesture files for edits.

    Editors empty, rename and write a file in steps, so an edit counts only once two polls in a row agree.
    """

    def __init__(self, file: Path | None, site: Site) -> None:
        self._file = file
        self._taken: dict[Path, Stamp] = {file: _stamp(file)} if file else {}
        self.follow(site)

    def follow(self, site: Site) -> None:
        """Watch the script and the gestures that this site names, too."""
        named = [each for path in site.config.gestures for each in (path, *path.glob("*.*"))]
        if script := site.config.script:
            named += [script.file, *script.blocks]
        own = {self._file: self._taken[self._file]} if self._file else {}
        self._taken = {path: _stamp(path) for path in named} | own
        self._seen = self._taken

    def have_settled(self) -> bool:
        before, self._seen = self._seen, {path: _stamp(path) for path in self._taken}
        if self._seen == self._taken or self._seen != before:
            return False
        self._taken = self._seen
        return True


def _stamp(path: Path) -> Stamp:
    try:
        about = path.stat()
    except OSError:
        return None
    return about.st_mtime_ns, about.st_size
