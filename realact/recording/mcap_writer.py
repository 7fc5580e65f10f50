"""Writes MCAP from the mcap library's records. Its own Writer does not suit a run of weeks that may be killed:

- It keeps the index of chunks in memory. Here the index waits in a temporary file.
- It compresses a chunk as one piece, so a cut loses all of that chunk. Here each message ends a zstd block, so it
  can be read as soon as its own bytes are there.
"""

import struct
import zlib
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO

from mcap import records
from mcap.data_stream import RecordBuilder
from mcap.opcode import Opcode
from mcap.writer import MCAP0_MAGIC
from pydantic_core import to_json
from zstandard import COMPRESSOBJ_FLUSH_BLOCK, ZstdCompressor

from realact import __version__

CHUNK_BYTES = 2**20
INDEX_MEMORY_BYTES = 2**16


class McapWriter:
    """A writer of JSON messages to MCAP. Each topic has a JSON Schema with a title. `size` counts bytes written."""

    def __init__(
        self, file: BinaryIO, folder: Path, about: records.Metadata, schemas: Mapping[str, dict[str, Any]]
    ) -> None:
        self.size = 0
        self._file, self._crc, self._compressor = file, 0, ZstdCompressor()
        self._index = SpooledTemporaryFile(INDEX_MEMORY_BYTES, dir=str(folder))  # noqa: SIM115 (see `release`)
        self._ids = {topic: number for number, topic in enumerate(schemas, 1)}
        self._schemas = _packed(
            *(
                records.Schema(self._ids[name], to_json(its), "jsonschema", its["title"])
                for name, its in schemas.items()
            )
        )
        self._channels = _packed(*(records.Channel(n, topic, "json", {}, n) for topic, n in self._ids.items()))
        self._counts, self._chunks = dict.fromkeys(self._ids.values(), 0), 0
        self._first_stamp = self._last_stamp = 0
        self._pending = [self._schemas + self._channels]
        self._pending_bytes = len(self._pending[0])
        self._places: dict[int, list[tuple[int, int]]] = {}
        self.write(MCAP0_MAGIC + _packed(records.Header("", f"realact {__version__}")))
        self._about = records.MetadataIndex(self.size, len(_packed(about)), about.name)
        self.write(_packed(about))

    def add(self, topic: str, stamp: int, data: bytes) -> None:
        """Add a message. `stamp` is in nanoseconds, and never goes backward. Each topic is numbered from 0."""
        channel = self._ids[topic]
        message = _packed(records.Message(channel, stamp, data, stamp, self._counts[channel] % 2**32))
        self._places.setdefault(channel, []).append((stamp, self._pending_bytes))
        self._pending.append(message)
        self._pending_bytes += len(message)
        self._counts[channel] += 1
        if self._pending_bytes >= CHUNK_BYTES:
            self.end_chunk()

    def end_chunk(self) -> None:
        if not self._places:
            return
        first = min(places[0][0] for places in self._places.values())
        last = max(places[-1][0] for places in self._places.values())
        plain, data, start = b"".join(self._pending), self._compressed(), self.size
        chunk = _packed(records.Chunk("zstd", data, last, first, zlib.crc32(plain), len(plain)))
        offsets, indexes = {}, b""
        for channel, places in self._places.items():
            offsets[channel] = start + len(chunk) + len(indexes)
            indexes += _packed(records.MessageIndex(channel, places))
        self._pending, self._pending_bytes, self._places = [], 0, {}
        self.write(chunk + indexes)
        entry = records.ChunkIndex(len(chunk), start, "zstd", len(data), last, len(indexes), offsets, first, len(plain))
        self._index.write(_packed(entry))
        self._first_stamp, self._last_stamp = self._first_stamp if self._chunks else first, last
        self._chunks += 1

    def write(self, whole_records: bytes) -> None:
        self._file.write(whole_records)
        self._crc = zlib.crc32(whole_records, self._crc)
        self.size += len(whole_records)

    def finish(self) -> None:
        self.end_chunk()
        self.write(_packed(records.DataEnd(self._crc)))
        self._crc, summary_start, topics = 0, self.size, len(self._ids)
        statistics = records.Statistics(
            attachment_count=0,
            channel_count=topics,
            channel_message_counts=self._counts,
            chunk_count=self._chunks,
            message_count=sum(self._counts.values()),
            message_end_time=self._last_stamp,
            message_start_time=self._first_stamp,
            metadata_count=1,
            schema_count=topics,
        )
        self._index.seek(0)
        groups = [
            self._write_group(Opcode.SCHEMA, [self._schemas]),
            self._write_group(Opcode.CHANNEL, [self._channels]),
            self._write_group(Opcode.STATISTICS, [_packed(statistics)]),
            self._write_group(Opcode.CHUNK_INDEX, iter(partial(self._index.read, INDEX_MEMORY_BYTES), b"")),
            self._write_group(Opcode.METADATA_INDEX, [_packed(self._about)]),
        ]
        # The footer's checksum, its last four bytes, covers the rest of the footer too.
        self.write(_packed(*groups, records.Footer(summary_start, self.size, 0))[:-4])
        self.write(struct.pack("<I", self._crc) + MCAP0_MAGIC)

    def release(self) -> None:
        """Close the temporary index file, whether or not the recording is finished."""
        self._index.close()

    def _write_group(self, opcode: Opcode, pieces: Iterable[bytes]) -> records.SummaryOffset:
        start = self.size
        for piece in pieces:
            self.write(piece)
        return records.SummaryOffset(opcode, start, self.size - start)

    def _compressed(self) -> bytes:
        stream = self._compressor.compressobj(self._pending_bytes)
        blocks = [stream.compress(each) + stream.flush(COMPRESSOBJ_FLUSH_BLOCK) for each in self._pending[:-1]]
        return b"".join([*blocks, stream.compress(self._pending[-1]), stream.flush()])


def _packed(*each: records.McapRecord) -> bytes:
    builder = RecordBuilder()
    for record in each:
        record.write(builder)
    return bytes(builder.end())
