"""Writes the character's motion to the `--bvh` file as the run goes on."""

import os
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from realact.base.atomic_files import StreamedFile
from realact.base.errors import InputError, RunError
from realact.motion.bvh_writer import BvhWriter
from realact.motion.pose import Clip
from realact.realizers.stage.realizer import BATCH_FRAMES, StageRealizer
from realact.runtime.ports import Observer, Step

FPS = 30
LIVE_BATCH_FRAMES = 30
"""Few enough to be computed and written between two frames of the page."""


class BvhExport(Observer):
    """An observer that streams the stage's motion to a BVH file.

    With `alone`, the stage is not a part of the run: it is driven from here, and nobody hears its feedback.

    If the disk fills, the file keeps the frames so far. A live run then carries on, and `close` raises the failure.
    """

    def __init__(self, path: Path, stage: StageRealizer, *, alone: bool = False, live: bool = False) -> None:
        self._stage, self._alone, self._live = stage, alone, live
        self._output = StreamedFile(path, live=live)
        self._writer: BvhWriter | None = None
        self._whole_bytes = 0
        self._failure: str | None = None
        stage.film(FPS, self._write, LIVE_BATCH_FRAMES if live else BATCH_FRAMES)

    def observe(self, step: Step) -> None:
        if self._writer is None and not self._failure:
            self._write(None)
        if self._alone:
            self._stage.take(step.t)
            self._stage.observe(step)

    def close(self, now: float) -> None:
        with closing(self._output):
            if self._writer and not self._failure:
                self._stage.close(now)
            if self._failure:
                raise RunError(self._failure)

    def _write(self, clip: Clip | None) -> None:
        """Add a clip, or with None only make the file."""
        if self._failure or (clip is not None and self._writer is None):
            return
        try:
            file = self._output.open()
        except OSError as error:
            raise InputError(f"{self._output.path}: {error.strerror}.") from error
        try:
            self._writer = self._writer or BvhWriter(file, self._stage.skeleton, FPS)
            if clip is not None:
                self._writer.write(clip)
            # Each time, so that a run that is killed still leaves a file that opens.
            self._writer.finish()
            self._whole_bytes = file.tell()
        except OSError as error:
            self._failure = self._output.failure(error)
            self._cut_unfinished_frames(file)
            if not self._live:
                raise RunError(self._failure) from error
            with suppress(OSError):  # Standard error may be a file on the same disk.
                print(f"realact: {self._failure} The character carries on.", file=sys.stderr)

    def _cut_unfinished_frames(self, file: BinaryIO) -> None:
        with suppress(OSError):
            file.close()
        if not self._output.is_draft:
            with suppress(OSError):
                os.truncate(self._output.path, self._whole_bytes)
