"""An operator's own BML."""

import pytest
from engine_harness import EngineHarness

from realact.bml.sent import SentBlock
from realact.messages.inputs import Perform, Receipt
from realact.messages.outputs import Decision

STOP = '<bml id="stop" composition="REPLACE"/>'
CHEER = '<bml id="x"><gesture id="g" lexeme="CHEER"/></bml>'


@pytest.fixture
def play():
    play = EngineHarness("neutral", scenario="encounter")
    play.cue("arrive")
    return play.until("engage")


def send(play, xml):
    """Gives the receipt and all outputs."""
    outputs = play.step(Perform(xml, play.now, "mine"))
    (receipt,) = [each for each in outputs if isinstance(each, Receipt)]
    assert receipt.tag == "mine"
    return receipt, outputs


def test_an_empty_replace_stops_what_plays_and_what_waits(play):
    (wave,) = [each.block.id for each in play.cue("wave") if isinstance(each, SentBlock) and "WAVE" in each.xml]
    speech, _ = send(play, '<bml id="x"><speech id="s"><text>This takes a while to say.</text></speech></bml>')
    waiting, _ = send(play, CHEER)
    stop, outputs = send(play, STOP)
    decided = {each.id: each.decision for each in outputs if isinstance(each, Decision)}
    assert [decided[name] for name in (wave, speech.id, waiting.id)] == ["interrupted", "interrupted", "dropped"]
    (block,) = [each.block for each in outputs if isinstance(each, SentBlock) and each.block.id == stop.id]
    assert {wave, speech.id} <= set(block.interrupts)
    play.wait(0.1)
    cheer, outputs = send(play, CHEER)
    assert [each.decision for each in outputs if isinstance(each, Decision) and each.id == cheer.id] == ["sent"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "no behaviours"),
        ('<gesture id="a" lexeme="WAVE" start="b:end"/><head id="b" lexeme="NOD" start="a:end"/>', "circle"),
        ('<head id="a" lexeme="NOD" start="a:end"/>', "circle"),
        ('<head id="a" lexeme="NOD" start="b:end+1"/><head id="b" lexeme="SHAKE" start="a:end"/>', "cannot hold"),
    ],
)
def test_a_block_that_would_do_nothing_says_why(play, content, reason):
    receipt, _ = send(play, f'<bml id="x">{content}</bml>')
    assert reason in receipt.warnings[0].detail


def test_behaviours_may_start_with_each_other(play):
    both = '<gesture id="a" lexeme="WAVE" start="b:start"/><head id="b" lexeme="NOD" start="a:start"/>'
    assert not send(play, f'<bml id="x">{both}</bml>')[0].warnings


def test_a_replace_whose_behaviours_are_all_refused_stops_nothing(play):
    receipt, _ = send(play, '<bml id="x" composition="REPLACE"><dance id="d"/></bml>')
    assert (receipt.id, len(receipt.warnings)) == (None, 1)
