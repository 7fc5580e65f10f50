"""Cuts a stream of bytes into its top-level XML elements.

A message ends where its root's tag closes or opens again, whatever lies between. So a malformed one still has
an end, can be answered with a warning, and does not take the next one with it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from realact.bml.encoding import declared_encoding
from realact.bml.limits import MAX_BLOCK_BYTES

_OPAQUE = ((b"<!--", b"-->"), (b"<![CDATA[", b"]]>"), (b"<?", b"?>"))
_DECLARATION = re.compile(rb"""<!(?:[^<>"'\[]++|"[^"]*+"|'[^']*+')*+[>\[]""")
# A tag stops at the next '<' even inside quotes, so that a missing quote costs only its own message.
_TAG = re.compile(rb"""<(/?)([^\s<>/]*+)(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+(?:>|[^<]*+(?=<))""")


class TooLargeError(ValueError):
    """An error for a message over the size limit, after which the rest of the stream cannot be trusted."""


@dataclass(frozen=True, slots=True)
class Message:
    """One top-level XML element, and the line of the stream on which it starts."""

    xml: str
    line: int


class XmlFramer:
    """Splits a byte stream into XML messages, skipping spaces, comments, declarations and document types.

    Messages are in the encoding that was last declared, at first UTF-8. With `always_utf8`, for what was text
    before it became bytes, declarations change nothing.
    """

    def __init__(self, *, always_utf8: bool = False) -> None:
        self._always_utf8, self._encoding = always_utf8, "utf-8"
        self._buffer = bytearray()
        self._scanned = 0
        self._line = 1
        self._root: bytes | None = None

    def feed(self, data: bytes) -> list[str]:
        """Add `data` to the stream and return the messages that it completes. Raises TooLargeError."""
        return [message.xml for message in self.messages(data)]

    def messages(self, data: bytes) -> Iterator[Message]:
        self._buffer += data
        while b">" in data and self._scan():
            yield self._take(self._scanned)
        self._check_size(len(self._buffer))

    def unfinished(self) -> Message | None:
        """Return the partial message that is left when the stream has ended, if there is one."""
        start = self._buffer.find(b"<")
        if start < 0:
            return None
        self._cut(start)
        return self._take(len(self._buffer))

    def _scan(self) -> bool:
        """Move to the end of the next message. False if it has not fully arrived."""
        while (start := self._buffer.find(b"<", self._scanned)) >= 0:
            self._scanned = start
            if self._root is None:
                self._cut(start)
            self._check_size(self._scanned)
            if self._buffer.startswith((b"<!", b"<?"), self._scanned):
                if not self._skip_opaque():
                    return False
                continue
            tag = _TAG.match(self._buffer, self._scanned)
            if tag is None:
                return False
            closes, name = tag.groups()
            if name == self._root and not closes:
                return True
            self._scanned = tag.end()
            if name == self._root or (self._root is None and (closes or tag[0].endswith(b"/>"))):
                return True
            if self._root is None:
                self._root = name
        self._scanned = len(self._buffer)
        if self._root is None:
            self._cut(self._scanned)
        return False

    def _skip_opaque(self) -> bool:
        for opening, closing in _OPAQUE:
            if opening.startswith(self._buffer[self._scanned : self._scanned + len(opening)]):
                end = self._buffer.find(closing, self._scanned + len(opening))
                if end < 0:
                    return False
                self._scanned = end + len(closing)
                if self._root is None and self._buffer.startswith(b"<?xml ") and not self._always_utf8:
                    self._encoding = declared_encoding(bytes(self._buffer[: self._scanned]))
                return True
        declaration = _DECLARATION.match(self._buffer, self._scanned)
        self._scanned = declaration.end() if declaration else self._scanned
        return declaration is not None

    def _take(self, end: int) -> Message:
        self._check_size(end)
        message = Message(self._buffer[:end].decode(self._encoding, "replace"), self._line)
        self._cut(end)
        self._root = None
        return message

    def _cut(self, end: int) -> None:
        self._line += self._buffer.count(b"\n", 0, end)
        del self._buffer[:end]
        self._scanned = 0

    def _check_size(self, size: int) -> None:
        if size > MAX_BLOCK_BYTES:
            raise TooLargeError(f"line {self._line}: a message is larger than {MAX_BLOCK_BYTES // 2**20} MB")
