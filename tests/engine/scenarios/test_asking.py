"""Questions: every way of answering, timeouts, and what must not count as an answer."""

from dataclasses import replace

import pytest
from engine_harness import CATALOGUE, EngineHarness

from realact import Answer, Choice, Cue, Encounter, Engine, Transition
from realact.engine.scenarios.asking import complete_choices
from realact.messages.questions import Question
from realact.messages.sensing import Interest
from realact.messages.speech import SpeechBegan, SpeechEnded
from realact.runtime.trace import trace_line


class Host(Encounter):
    PHASES = Encounter.PHASES | {"wing": "standing", "name": "standing", "done": "standing"}
    TRANSITIONS = (
        *Encounter.TRANSITIONS,
        Transition("yes", "engage", "wing"),
        Transition("no", "engage", "name"),
        *(Transition("proceed", phase, "done") for phase in ("engage", "wing", "name")),
    )

    def on_enter_engage(self):
        self.ask("Would you like a tour of the whole house?", timeout=5)

    def on_enter_wing(self):
        self.ask("Which wing?", ["east", Choice("west", "The west wing")])

    def on_enter_name(self):
        self.ask("Who are you?", ["no"], free_text=True)

    def on_enter_done(self):
        pass


def asked():
    run = EngineHarness(scenario="encounter")
    run.config = run.config.model_copy(update={"scenario": "host.py"})
    run.engine = Engine(run.config, CATALOGUE, own_scenario=Host)
    run.cue("arrive")
    return run.until("engage").wait(0.5)


def give(run, name, **fields):
    outputs = run.step(Cue(name, **{"time": run.now, **fields}))
    return [(each.answer, each.by) for each in outputs if isinstance(each, Answer)]


@pytest.mark.parametrize(
    ("cue", "said", "answer", "by"),
    [
        ("nod", None, "yes", "head"),
        ("shake", None, "no", "head"),
        ("thumbs_up", None, "yes", "thumb"),
        ("thumbs_down", None, "no", "thumb"),
        ("heard", "yes", "yes", "voice"),
        ("pressed", "no", "no", "button"),
        ("yes", None, "yes", "cue"),
    ],
)
def test_each_way_answers_and_cuts_the_question_short(cue, said, answer, by):
    run = asked()
    assert give(run, cue, answer=said) == [(answer, by)]
    assert run.outputs(Answer)[0].latency == 0.5
    assert run.outputs(SpeechEnded)[-1].outcome == "interrupted"
    assert run.phases[-1] == {"yes": "wing", "no": "name"}[answer]


def test_sensors_look_only_for_the_open_questions_answers():
    run = asked()
    sensing = run.outputs(Interest)[-1].sensing
    assert (sensing.nods, sensing.thumbs, sensing.pointing, sensing.face) == (True, True, False, 10)
    give(run, "nod")
    sensing = run.outputs(Interest)[-1].sensing
    assert (sensing.nods, sensing.pointing) == (False, True)
    assert sensing.listening.answers == (("east", ("east",)), ("west", ("west", "the west wing")))
    assert give(run.wait(1), "point_right") == [("west", "pointing")]
    assert run.outputs(Interest)[-1].focus == "standing"


def test_the_timeout_runs_from_the_end_of_the_line_and_waits_for_a_speaker():
    run = asked().until("done")
    said = next(t for t, each in run.log if isinstance(each, SpeechEnded) and "tour" in each.text)
    assert run.now == pytest.approx(said + 5)
    assert run.outputs(Answer) == [Answer("q1", "timeout")]
    slow = asked()
    give(slow.wait(run.now - slow.now - 0.1), "speech_began")
    assert give(slow.wait(2), "heard", answer="no") == [("no", "voice")]


def test_an_unclear_answer_has_the_question_repeated_once():
    run = asked()
    for _ in range(2):
        assert give(run.wait(4), "heard") == []
    assert sum("tour" in each.text for each in run.wait(1).outputs(SpeechBegan)) == 2


def test_what_was_not_meant_for_this_question_does_not_answer_it():
    run = asked()
    assert give(run, "nod", time=run.now - 1) == give(run, "point_left") == give(run, "pressed", answer="x") == []
    assert give(run, "shake") == [("no", "head")]
    assert give(run.wait(0.4), "heard", answer="no") == []
    assert give(run.wait(2), "heard", answer="no") == [("no", "voice")]


def test_free_text_reaches_the_asker_and_stays_out_of_the_trace():
    run = asked()
    give(run, "shake")
    assert give(run.wait(2), "heard", text="Rumpelstiltskin") == [(None, "voice")]
    assert b"Rumpel" not in trace_line(0, run.outputs(Answer)[-1])


def test_a_question_survives_a_snapshot_and_ends_when_the_visitor_leaves():
    run = asked()
    run.engine = Engine(run.config, CATALOGUE, snapshot=run.engine.snapshot(), own_scenario=Host)
    assert run.outputs(Question)[0] in run.engine.standing()
    run.cue("leave")
    assert run.outputs(Answer) == [Answer("q1", "left")]


def test_choices_that_cannot_be_told_apart_are_refused():
    nodding = Choice("tour", cues=("nod",))
    assert complete_choices(["yes", nodding])[0].cues == ("thumbs_up",)
    for answers in ["a", "a"], [nodding, replace(nodding, name="shop")]:
        with pytest.raises(ValueError, match="two answers"):
            complete_choices(answers)
