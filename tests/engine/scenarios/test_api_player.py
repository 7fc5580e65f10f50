"""The API's commands in the engine: their order, their ends, and streamed text."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest
from engine_harness import CATALOGUE, EngineHarness, lexemes
from hypothesis import given, settings
from hypothesis import strategies as st

from realact import Engine, load_site
from realact.base.sentences import split_clauses
from realact.engine.scenarios.api_player import MAX_PER_CLIENT
from realact.messages.api import ApiCommand, Done
from realact.messages.speech import SpeechBegan, VoiceReady, VoiceRequest

TEXT = 'Well, Dr. Lee paid 1,200.50 for it, at 10:30. "Why?" Nobody knows\n- \nfor sure'
CLAUSES = ["Well, Dr. Lee paid 1,200.50 for it,", "at 10:30.", '"Why?"', "Nobody knows", "for sure"]


def visited():
    run = EngineHarness(scenario="encounter", character={"speaks": False})
    run.cue("arrive")
    return run.until("engage").wait(2)


def send(run, name, do, client="a", **keys):
    return run.step(ApiCommand(client, name, {"do": do, **keys}, run.now))


def ends(run):
    return [(each.id, each.outcome) for each in run.outputs(Done)]


def said(run):
    return [each.text for each in run.outputs(SpeechBegan)]


@settings(derandomize=True, max_examples=50)
@given(st.sets(st.integers(0, len(TEXT))))
def test_the_clauses_do_not_depend_on_how_the_text_was_cut(cuts):
    clauses, rest = [], ""
    for start, end in pairwise([0, *sorted(cuts), len(TEXT)]):
        found, rest = split_clauses(rest + TEXT[start:end], is_whole=False)
        clauses += found
    assert clauses + split_clauses(rest, is_whole=True)[0] == CLAUSES


def test_text_with_no_punctuation_is_still_spoken():
    clauses, rest = split_clauses("word " * 100, is_whole=False)
    assert [len(each.split()) for each in (*clauses, rest)] == [40, 40, 20]


def test_a_move_starts_at_once_and_a_line_waits_with_its_gesture():
    run = visited()
    send(run, 1, "say", text="This takes a while to say.")
    assert lexemes(send(run, 2, "say", text="Goodbye.", gesture="WAVE")) == []
    assert lexemes(send(run, 3, "step", gesture="SHRUG")) == ["SHRUG"]
    assert said(run.wait(15)) == ["This takes a while to say.", "Goodbye."]
    assert sorted(ends(run)) == [(1, "finished"), (2, "finished"), (3, "finished")]


def test_the_first_clause_is_spoken_before_the_rest_has_come():
    run = visited()
    send(run, 1, "say", text="It is very old, and", more=True)
    assert (said(run.wait(5)), ends(run)) == (["It is very old,"], [])
    send(run, 1, "say", text=" it works.", more=False)
    assert (said(run.wait(5)), ends(run)) == (["It is very old,", "and it works."], [(1, "finished")])


def test_a_visitor_who_leaves_ends_what_waits_and_late_pieces_are_swallowed():
    run = visited()
    send(run, 1, "say", text="Here is a long tale. It begins", more=True)
    send(run, 2, "ask", text="More?")
    run.wait(0.5).cue("leave")
    send(run, 1, "say", text=" at sea. There", more=True)
    send(run, 1, "say", text=" it ends.")
    assert (said(run.wait(20)), ends(run)) == (["Here is a long tale."], [(1, "left"), (2, "left")])


def test_a_stalled_stream_does_not_block_the_next_line_for_ever():
    run = visited()
    send(run, 1, "say", text="Er", more=True)
    send(run, 2, "say", text="Next.")
    assert ends(run.wait(40)) == [(1, "timeout"), (2, "finished")]


def test_too_many_commands_are_refused_and_stop_clears_them():
    run = visited()
    for number in range(MAX_PER_CLIENT + 1):
        send(run, number, "say", text="Again.")
    send(run, "stop", "stop", client="b")
    assert Counter(outcome for _, outcome in ends(run.wait(9))) == {"refused": 1, "interrupted": 32, "finished": 1}
    assert said(run) == ["Again."]


def test_an_edit_that_removes_a_gesture_refuses_the_commands_that_need_it():
    run = visited()
    send(run, 1, "steps", steps=[{"wait": 1}, {"gesture": "SHRUG"}])
    edit = load_site(scenario="encounter").as_input(run.now)
    run.step(replace(edit, catalogue={name: each for name, each in CATALOGUE.items() if name != "SHRUG"}))
    assert ends(run.wait(1.5)) == [(1, "refused")]


COMMANDS = [
    {"do": "say", "text": "One, two, three, four.", "nod": True},
    {"do": "say", "text": "Streamed at last. " * 5, "more": False},
    {"do": "steps", "steps": [{"show": "Look"}, {"say": {"en": ["Here.", "There."]}, "point": "score"}]},
    {"do": "ask", "text": "Yes?", "answers": ["yes", {"name": "later", "label": "Not now"}], "timeout": 2},
    {"do": "stop"},
]


@pytest.mark.parametrize("scenario", ["encounter", "rps"])
@settings(derandomize=True, max_examples=8, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([*COMMANDS, "nod", "leave", "arrive"]), st.sampled_from("ab")), min_size=8))
def test_every_command_ends_once_and_a_snapshot_carries_on(scenario, events):
    run, sent = EngineHarness(scenario=scenario), []
    run.cue("arrive")
    for number, (event, client) in enumerate(events[:12]):
        if isinstance(event, str):
            run.cue(event)
        else:
            sent.append(number)
            send(run, number, client=client, **event)
        run.wait(0.4)
    restored = Engine(run.config, CATALOGUE, "stage", run.engine.snapshot())
    while len(ends(run)) < len(sent):
        run.now = max(run.now, run.engine.next_due())
        assert run.step() == restored.step(run.now)
        assert run.now < 200
    assert sorted(name for name, _ in ends(run.wait(1))) == sent


def test_the_voice_makes_each_clause_once_and_ahead_of_need():
    run = visited()
    run.step(VoiceReady(True, run.now))
    send(run, 1, "say", text="One. Two. Three. Four.", more=False)
    asked = [(each.line.text, each.ahead) for each in run.wait(1).outputs(VoiceRequest)]
    assert sorted(asked) == [("One.", False), ("Three.", True), ("Two.", True)]
