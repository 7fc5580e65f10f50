"""XML is read in the encoding that it declares, whichever way it comes in."""

import pytest
from link_harness import Host, link_to

from realact.base.errors import InputError
from realact.bml.framing import XmlFramer
from realact.bml.reader import read_block
from realact.realizers.stage.file_player import read_file
from realact.web.files import named_blocks

BLOCK = '<bml id="b"><speech id="s"><text>Déjà vu</text></speech></bml>'


def declaring(encoding, xml=BLOCK):
    return f'<?xml version="1.0" encoding="{encoding}"?>\r\n{xml}'


@pytest.mark.parametrize(
    ("declared", "saved"),
    [
        ("ISO-8859-1", "latin-1"),
        ("windows-1252", "cp1252"),
        ("UTF-16", "utf-16"),
        ("UTF-16BE", "utf-16-be"),
        ("ISO-8859-1", "utf-8-sig"),
        ("utf-16", "utf-8"),
        ("no-such", "utf-8"),
    ],
)
def test_a_file_is_played_and_offered_on_the_console_as_it_was_written(tmp_path, declared, saved):
    (path := tmp_path / "a.bml").write_bytes(declaring(declared).encode(saved))
    for reading in *read_file(path), read_block(named_blocks(tmp_path)["a"]):
        assert reading.block.behaviours[0].text == "Déjà vu"


@pytest.mark.parametrize("xml", [BLOCK, declaring("UTF-8"), declaring("hex")])
def test_a_file_that_is_not_what_it_declares_is_told_the_remedy(tmp_path, xml):
    (path := tmp_path / "a.bml").write_bytes(xml.encode("latin-1"))
    with pytest.raises(InputError, match=r"a\.bml: not UTF-8 text; save it as UTF-8, or begin"):
        read_file(path)


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_a_stream_is_in_the_encoding_that_it_last_declared(size):
    stream = BLOCK.encode() + declaring("ISO-8859-1", BLOCK * 2).encode("latin-1")
    stream += f'<?xml version="1.0"?>{BLOCK}'.encode() + declaring("utf-16").encode()
    framer = XmlFramer()
    assert [xml for n in range(0, len(stream), size) for xml in framer.feed(stream[n : n + size])] == [BLOCK] * 5


def test_feedback_is_decoded_as_declared_unless_a_broker_has_made_it_utf_8():
    warning = declaring("ISO-8859-1", '<warningFeedback id="b" type="NO_SUCH_TARGET">café</warningFeedback>')
    plain, asap = Host(link_to("mqtt://127.0.0.1")), Host(link_to("asap://127.0.0.1:61613"))
    plain.link.port, asap.link.port = plain, asap
    plain.link.read_feedback_message(warning.encode("latin-1"))
    asap.link.receive_feedback({}, warning.encode())
    assert [each.detail for each in plain.feedback + asap.feedback] == ["café"] * 2
