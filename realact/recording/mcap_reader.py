"""Reads MCAP in file order, up to the very byte at which it is cut or damaged.

The mcap library's readers give up the whole of a cut chunk, and trust the sizes that a damaged file states.
"""

import os
import struct
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import BinaryIO

from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Channel, Header, Metadata
from mcap.writer import MCAP0_MAGIC
from zstandard import ZstdDecompressor, ZstdError

MAX_RECORD_BYTES = 256 * 2**20
CUT = "it was cut short"
DAMAGED = "it is damaged"

_PREFIX = struct.Struct("<BQ")
_MESSAGE_FIELDS = struct.Struct("<HIQ8x")
_CHUNK_FIELDS = struct.Struct("<16xQII")
_PREFIX_SIZE, _MESSAGE_FIELDS_SIZE = _PREFIX.size, _MESSAGE_FIELDS.size
_MESSAGE = int(Opcode.MESSAGE)
_ALSO_OUTSIDE_CHUNKS = frozenset({Opcode.HEADER, Opcode.MESSAGE, Opcode.CHANNEL, Opcode.METADATA})
_MALFORMED = McapError, ZstdError, struct.error, UnicodeDecodeError


class DamageError(Exception):
    """An error that says why the file cannot be read further."""


Message = tuple[str, int, int, bytes]
"""Topic, sequence number, time in nanoseconds and data. A bare tuple, as this is the inner loop of a replay."""


class McapReader:
    """A sequential reader of MCAP that reads as much of a cut or damaged file as it can.

    `header` and `metadata` are filled in as they are read. `offset` is that of the outermost record last begun.
    """

    def __init__(self, file: BinaryIO) -> None:
        self.metadata: dict[str, dict[str, str]] = {}
        self.header: Header | None = None
        self.offset = 0
        self.size = os.fstat(file.fileno()).st_size
        self._file, self._decompressor = file, ZstdDecompressor()
        self._topics: dict[int, str] = {}

    def messages(self, offset: int = 0) -> Iterator[Message]:
        """Yield the messages from the record at `offset` on. Raises DamageError on reaching a cut or damage."""
        try:
            for opcode, body, whole in self._records(offset):
                if opcode == Opcode.CHUNK:
                    yield from self._messages_in(self._unpack(body, whole), whole)
                elif whole and opcode in _ALSO_OUTSIDE_CHUNKS:
                    yield from self._messages_in(_PREFIX.pack(opcode, len(body)) + body, whole)
        except _MALFORMED as error:
            raise DamageError(DAMAGED) from error

    def _records(self, offset: int) -> Iterator[tuple[int, bytes, bool]]:
        file = self._file
        file.seek(offset)
        if offset == 0:
            self._expect_magic()
        # The data's checksum can be tested only by a reader that has seen all of it.
        crc, saw_all = zlib.crc32(MCAP0_MAGIC), offset == 0
        while True:
            self.offset = file.tell()
            if len(prefix := file.read(_PREFIX.size)) < _PREFIX.size:
                raise DamageError(CUT)
            opcode, length = _PREFIX.unpack(prefix)
            if opcode == 0 or length > MAX_RECORD_BYTES:
                raise DamageError(DAMAGED)
            body = file.read(min(length, max(0, self.size - self.offset - _PREFIX.size)))
            yield opcode, body, len(body) == length
            if len(body) < length:
                raise DamageError(CUT)
            if opcode == Opcode.FOOTER:
                _check(int.from_bytes(body[-4:], "little"), zlib.crc32(prefix + body[:-4], crc))
                self._expect_magic()
                return
            if opcode == Opcode.DATA_END and saw_all:
                _check(int.from_bytes(body, "little"), crc)
            crc = 0 if opcode == Opcode.DATA_END else zlib.crc32(body, zlib.crc32(prefix, crc))

    def _expect_magic(self) -> None:
        if (found := self._file.read(len(MCAP0_MAGIC))) != MCAP0_MAGIC:
            raise DamageError(CUT if MCAP0_MAGIC.startswith(found) else DAMAGED)

    def _unpack(self, chunk: bytes, whole: bool) -> bytes:
        if len(chunk) < _CHUNK_FIELDS.size:
            raise DamageError(DAMAGED if whole else CUT)
        size, crc, name_length = _CHUNK_FIELDS.unpack_from(chunk)
        name_end = _CHUNK_FIELDS.size + name_length
        compression, data = chunk[_CHUNK_FIELDS.size : name_end], chunk[name_end + 8 :]
        if not (data or whole):
            raise DamageError(CUT)
        if compression == b"lz4":
            raise DamageError("another program has compressed it with lz4; have that use zstd")
        if size > MAX_RECORD_BYTES or compression not in (b"zstd", b""):
            raise DamageError(DAMAGED)
        plain = self._decompressor.stream_reader(data).read(size) if compression else data
        if whole or len(plain) == size:
            _check(crc, zlib.crc32(plain))
        return plain

    def _messages_in(self, plain: bytes, whole: bool) -> Iterator[Message]:
        end, size, topics = 0, len(plain), self._topics
        while (start := end + _PREFIX_SIZE) <= size:
            opcode, length = _PREFIX.unpack_from(plain, end)
            if opcode == 0 or (end := start + length) > size:
                raise DamageError(DAMAGED if whole else CUT)
            if opcode != _MESSAGE:
                self._note(opcode, plain[start:end])
                continue
            channel, sequence, stamp = _MESSAGE_FIELDS.unpack_from(plain, start)
            yield topics.get(channel, ""), sequence, stamp, plain[start + _MESSAGE_FIELDS_SIZE : end]

    def _note(self, opcode: int, body: bytes) -> None:
        if opcode == Opcode.CHANNEL:
            described = Channel.read(ReadDataStream(BytesIO(body)))
            self._topics[described.id] = described.topic
        elif opcode == Opcode.HEADER:
            self.header = Header.read(ReadDataStream(BytesIO(body)))
        elif opcode == Opcode.METADATA:
            about = Metadata.read(ReadDataStream(BytesIO(body)))
            self.metadata.setdefault(about.name, about.metadata)


def _check(stated: int, found: int) -> None:
    """Raise DamageError if a checksum is wrong. A writer may leave it at 0, which always passes."""
    if stated not in (0, found):
        raise DamageError(DAMAGED)
