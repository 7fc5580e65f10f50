"""Questions: every way of answering, timeouts, and what must not count as an answer."""

import inspect
from contextlib import closing
from dataclasses import replace

import pandas as pd
import pytest
from engine_harness import CATALOGUE, EngineHarness
from study_harness import HEAD, MEETING, lab_of, written

from realact import Answer, Choice, Cue, Encounter, Engine, Transition
from realact.engine.scenarios.asking import complete_choices
from realact.messages.questions import Question
from realact.messages.sensing import Body, Frame, Hand, HeadDirection, Interest
from realact.messages.speech import SpeechBegan, SpeechEnded
from realact.runtime.stepping import Stepper
from realact.runtime.trace import trace_line
from realact.runtime.virtual_time import virtual_steps
from realact.sensors.visitor import ScriptedVisitor, VisitorScript
from realact.study.analysis.dataset import Dataset
from realact.study.analysis.export import export
from realact.study.analysis.settings import AnalysisSettings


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


def after_a_game():
    run = EngineHarness(game={"rounds": 1})
    run.cue("arrive")
    return run.round("rock").until("engage").wait(1)


@pytest.mark.parametrize("cue", ["nod", "thumbs_up", "wave"])
def test_a_yes_brings_another_game(cue):
    run = after_a_game()
    assert give(run, cue)[0][0] == "yes"
    assert run.phases[-2:] == ["engage", "ready"]


@pytest.mark.parametrize("end", [lambda run: run.cue("shake"), lambda run: run.wait(20)])
def test_after_a_no_or_silence_only_a_wave_brings_another_game(end):
    run = after_a_game()
    end(run)
    run.wait(2).cue("nod")
    assert (run.phases[-1], run.outputs(Interest)[-1].sensing.listening) == ("engage", None)
    run.cue("wave")
    assert run.phases[-1] == "ready"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ({"answers": ["yes", "west"]}, ["yes", "west"]),
        ({"answers": ["none"]}, [None]),
        ({"actions": [{"after": 4, "do": "say", "name": "yes"}, {"after": 9, "do": "point_left"}]}, ["yes", "east"]),
    ],
)
def test_a_scripted_visitor_answers(script, expected):
    actions = [{"do": "arrive"}, *script.get("actions", ()), {"after": 20, "do": "leave"}]
    visitor = ScriptedVisitor(VisitorScript.from_table(script | {"actions": actions}, "test"), 0, Host)
    with closing(Stepper(Engine(asked().config, CATALOGUE, own_scenario=Host), [visitor])) as rig:
        outputs = [each for step in virtual_steps(rig, 22) for each in step.outputs]
    assert [each.answer for each in outputs if isinstance(each, Answer)] == expected


def test_a_study_keeps_each_answer_with_its_latency(tmp_path):
    (tmp_path / "host.py").write_text(f"from realact import Choice, Encounter, Transition\n{inspect.getsource(Host)}")
    with lab_of(written(tmp_path, HEAD + MEETING.replace("mimicry", "host.py"))) as lab:
        lab.begin()
        for seconds, cue in (3.9, "thumbs_up"), (2.5, "point_left"):
            lab.pass_time(seconds)
            lab.submit(Cue(cue, lab.now()))
        lab.run_to(None)
        data = Dataset(lab.store, AnalysisSettings())
        given = [(each.phase, each.answer, each.way, each.latency) for each in data.replies]
        assert given == [("engage", "yes", "thumb", 1.5), ("wing", "east", "pointing", 2.5)]
        export(data, tmp_path)
        assert list(pd.read_csv(tmp_path / "replies.csv").latency) == [1.5, 2.5]
        assert list(pd.read_csv(tmp_path / "blocks.csv").answer_seconds) == [2]


@pytest.mark.parametrize(("yaw", "expected"), [(0, [("yes", "thumb", True)]), (85, [])])
def test_a_companion_may_answer_but_not_somebody_who_is_turned_away(yaw, expected):
    run = asked()
    for count in range(35):
        hand = Hand(None, 0.9, (0.9, 1.3, 1.8), thumb="up" if count > 20 else None)
        other = Body(2, (0.8, 1.6, 2.1), right_hand=hand, head_direction=HeadDirection(yaw, 0))
        run.wait(0.1).step(Frame("camera", run.now, (Body(1, (0.0, 1.6, 1.6)), other)))
    assert [(each.answer, each.by, each.companion) for each in run.outputs(Answer)] == expected
