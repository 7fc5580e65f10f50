"""Private MCAP records that let a reader find a moment in a file, with or without an index.

One stands before each snapshot. It can be recognised from any byte of the file, so a seek is a bisection.
"""

import struct
import zlib
from typing import BinaryIO, NamedTuple

OPCODE = 0x80
_BODY, _CHECK = struct.Struct("<QdQ"), struct.Struct("<I")
_NAME = b"landmark"
_SIGN = struct.pack("<BQ", OPCODE, len(_NAME) + _BODY.size + _CHECK.size) + _NAME
_SIZE = len(_SIGN) + _BODY.size + _CHECK.size
_SCAN_BYTES = 2**16


class SeekMark(NamedTuple):
    """A record that marks a snapshot's place in the file.

    `offset` is its own position, and `site_offset` that of the chunk with the site in force at `t`.
    """

    offset: int
    t: float
    site_offset: int

    def record(self) -> bytes:
        body = _BODY.pack(*self)
        return _SIGN + body + _CHECK.pack(zlib.crc32(body))


def first_between(file: BinaryIO, low: int, high: int) -> SeekMark | None:
    """Return the first seek mark whose offset is at least `low` and below `high`."""
    for start in range(low, high, _SCAN_BYTES):
        file.seek(start)
        block, at = file.read(min(_SCAN_BYTES, high - start) + _SIZE - 1), -1
        while 0 <= (at := block.find(_SIGN, at + 1)) <= len(block) - _SIZE:
            found = SeekMark(*_BODY.unpack_from(block, at + len(_SIGN)))
            if found.site_offset < found.offset == start + at and block.startswith(found.record(), at):
                return found
    return None


def last_before(file: BinaryIO, t: float, size: int) -> SeekMark | None:
    """Return the last seek mark that is earlier than `t`, within the first `size` bytes."""
    low, high, best = 0, size, None
    while low < high:
        middle = (low + high) // 2
        found = first_between(file, middle, high)
        if found and found.t < t:
            low, best = found.offset + 1, found
        else:
            high = middle
    return best
