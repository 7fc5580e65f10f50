"""What the engine does while it is spoken to, and what it keeps of that."""

import pytest
from engine_harness import EngineHarness

from realact.app.monitoring.privacy import privacy_sign
from realact.base.errors import InputError
from realact.messages.inputs import Perform
from realact.messages.sensing import Cue, Interest
from realact.messages.speech import SpeechEnded, VoiceReady
from realact.runtime.trace import trace_line
from realact.site.loading import SiteConfig

LONG_LINE = '<bml id="b"><speech id="s"><text>' + "This takes a while. " * 20 + "</text></speech></bml>"


def visited(**hearing):
    run = EngineHarness(scenario="encounter", hearing={"enabled": True, "free_text": True, **hearing})
    run.cue("arrive")
    return run.until("engage").wait(5)


def test_free_text_is_listened_for_only_during_a_visit_at_a_site_that_hears():
    run = visited()
    run.cue("leave")
    first, *_, during, after = [each.sensing.listening for each in run.outputs(Interest)]
    assert (first, during.free_text, after) == (None, True, None)
    assert not any(each.sensing.listening for each in visited(enabled=False).outputs(Interest))


@pytest.mark.parametrize("transcripts", [False, True])
def test_words_are_stored_only_if_the_site_asks(transcripts):
    run = visited(transcripts=transcripts)
    outputs = run.step(Cue("heard", run.now, text="My secret"))
    assert (b"secret" in b"".join(trace_line(0, each) for each in outputs)) == transcripts
    assert ("secret" in str(run.engine.admitted_inputs)) == transcripts
    assert b"secret" not in run.engine.snapshot()
    sign = privacy_sign(run.config, own_files=True).as_text()
    assert "A microphone is on" in sign and ("stored as text" in sign) == transcripts


@pytest.mark.parametrize(("interruptions", "voiced"), [(True, True), (False, True), (True, False)])
def test_a_voiced_line_stops_when_it_is_spoken_over(interruptions, voiced):
    run = visited(interruptions=interruptions)
    run.step(Perform(LONG_LINE, run.now))
    run.wait(1).step(VoiceReady(voiced, run.now))
    since = run.now
    run.cue("speech_began")
    assert [each.outcome for each in run.outputs(SpeechEnded, since)] == ["interrupted"] * (interruptions and voiced)


@pytest.mark.parametrize("nods", [True, False])
def test_it_nods_along(nods):
    run = visited(nods=nods)
    run.cue("speech_paused")
    assert ("listening.nod" in run.wait(0.5).sources()) == nods


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"hearing": {"microphone": "kinect"}}, "microphone:N"),
        ({"hearing": {"enabled": True}, "character": {"language": "de"}}, "only English"),
    ],
)
def test_settings_that_cannot_work_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        SiteConfig.from_table(table, "site.toml")
