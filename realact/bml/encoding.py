"""Turns the bytes of XML into text, in the encoding that expat reads from the XML declaration."""

from codecs import BOM_UTF8
from pathlib import Path
from xml.parsers import expat

from realact.base.errors import InputError
from realact.base.settings import read_bytes

MAX_DECLARATION_BYTES = 400


def declared_encoding(xml: bytes) -> str:
    """Name the encoding that `xml` opens by declaring, or UTF-8 if it declares none that expat can read it in."""
    declared: list[str | None] = []
    parser = expat.ParserCreate()
    parser.XmlDeclHandler = lambda _version, encoding, _standalone: declared.append(encoding)
    try:
        # Only the declaration, whose last character may take two bytes: a stream of blocks is not one document.
        parser.Parse(xml[: xml.find(b">", 0, MAX_DECLARATION_BYTES) + 2])
    except (expat.ExpatError, LookupError, ValueError):
        return "utf-8"
    return next(filter(None, declared), "utf-8")


def read_xml(path: Path, limit: int) -> str:
    """Read a user's XML file of at most `limit` bytes. Raises InputError."""
    data = read_bytes(path, limit)
    encoding = "utf-8-sig" if data.startswith(BOM_UTF8) else declared_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        raise InputError(
            f"{path}: not {encoding.removesuffix('-sig').upper():.40} text; save it as UTF-8, or begin it with "
            'its encoding, as in <?xml version="1.0" encoding="ISO-8859-1"?>.'
        ) from error
