"""The trace: the engine's outputs as JSON Lines. It holds nothing that a replay could not reproduce."""

import sys
from contextlib import closing, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import SchemaSerializer, to_json

from realact.base.atomic_files import StreamedFile
from realact.base.background_writer import BackgroundWriter
from realact.bml.sent import SentBlock
from realact.messages.inputs import Status
from realact.messages.outputs import Output, Result
from realact.messages.world import World
from realact.runtime.ports import Observer, Step
from realact.runtime.redaction import redact_status

WRITE_SECONDS = 0.05
_TYPE = {"type"}


def trace_line(t: float, output: Output) -> bytes:
    if isinstance(output, Status):
        output = redact_status(output)
    if isinstance(output, SentBlock):
        about = {"actor": output.actor, "id": output.block.id, "priority": output.priority, "source": output.source}
        fields = to_json({**about, "cause": round(output.cause, 6), "xml": output.xml}, inf_nan_mode="null")
    else:
        # A result's null says something, such as that a hand was not seen. Elsewhere it is clutter.
        fields = _serializer(type(output)).to_json(output, exclude=_TYPE, exclude_none=not isinstance(output, Result))
    rest = b"}" if fields == b"{}" else b"," + fields[1:]
    return b'{"t":%r,"type":"%b"%b\n' % (round(float(t), 6), output.type.encode(), rest)


@cache
def _serializer(kind: Any) -> SchemaSerializer:
    return TypeAdapter(kind).serializer


class TraceWriter(Observer):
    """Writes the trace to a file, or to standard output for the path -. A failed start leaves the file untouched."""

    def __init__(self, path: Path, *, live: bool = False) -> None:
        self._output = None if str(path) == "-" else StreamedFile(path, live=live)
        explain = self._output.failure if self._output else None
        self._background_writer = BackgroundWriter(str(path), self._write, WRITE_SECONDS if live else None, explain)

    def observe(self, step: Step) -> None:
        if step.outputs:
            self._background_writer.put(step)

    def close(self, now: float) -> None:
        with closing(self._output) if self._output else nullcontext():
            self._background_writer.close()

    def _write(self, steps: list[Step]) -> None:
        # World follows every movement of a visitor, so it would drown the rest.
        lines = [trace_line(step.t, each) for step in steps for each in step.outputs if not isinstance(each, World)]
        file = self._output.open() if self._output else sys.stdout.buffer
        file.write(b"".join(lines))
        file.flush()
