from itertools import pairwise

import pytest
from bml_blocks import tangles
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import linprog

from realact.bml import document as bml
from realact.bml.constraint_network import ConstraintNetwork
from realact.bml.reader import read_block
from realact.bml.speech import Utterance, natural_times
from realact.bml.timing import estimate

NOD = 0.7
HELLO = '<speech id="s" {}>Hello <sync id="m"/>wide world</speech>'


def solved(content):
    return estimate(read_block(f'<bml id="b">{content}</bml>').block, {})


@settings(max_examples=300)
@given(tangles())
def test_whatever_is_kept_holds_and_whatever_is_dropped_has_a_warning(block):
    solution = estimate(block, {})
    warned = {warning.id.removeprefix("block:") for warning in solution.warnings}

    def at(time):
        if not isinstance(time, bml.SyncRef):
            return time
        return solution.times[time.behaviour][time.sync] + time.offset if time.behaviour in solution.times else None

    def in_order(earlier, later):
        return None in (at(earlier), at(later)) or at(earlier) <= at(later) + 1e-5

    for behaviour in block.behaviours:
        assert (behaviour.id in solution.times) != (behaviour.id in warned)
        if times := solution.times.get(behaviour.id):
            assert tuple(times) == bml.sync_names(behaviour)
            assert [0.0, *times.values()] == sorted([0.0, *times.values()])
            assert all(in_order(times[x], y) and in_order(y, times[x]) for x, y in behaviour.sync.items())
    for number, constraint in enumerate(block.constraints, start=1):
        pairs = {
            "synchronize": [(one, other) for one in constraint.syncs for other in constraint.syncs],
            "before": [(time, constraint.ref) for time in constraint.syncs],
            "after": [(constraint.ref, time) for time in constraint.syncs],
        }[constraint.relation]
        assert f"constraint{number}" in warned or all(in_order(*pair) for pair in pairs)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(-5, 5)), min_size=1, max_size=10))
def test_the_network_agrees_with_linear_programming(ties):
    network, kept = ConstraintNetwork(), []
    for _ in range(4):
        network.add_moment()
    for tie in ties:
        rows = [[(n == first) - (n == second) for n in range(5)] for first, second, _ in [*kept, tie]]
        earliest = linprog([1] * 5, rows, [-gap for *_, gap in [*kept, tie]], bounds=[(0, 0)] + [(0, None)] * 4)
        assert network.require([tie]) == earliest.success
        if earliest.success:
            kept.append(tie)
            assert network.times == approx(list(earliest.x))


def test_a_forward_reference_moves_the_other_behaviour_and_squeezes_neither():
    times = solved('<head id="a" lexeme="NOD" end="b2:start"/><head id="b2" lexeme="NOD"/>').times
    assert [times["a"]["start"], times["a"]["end"], times["b2"]["end"]] == approx([0, NOD, 2 * NOD])


def test_speech_waits_for_a_gestures_preparation():
    times = solved('<speech id="s">Hello</speech><gesture id="g" lexeme="A" stroke="s:start"/>').times
    assert (times["g"]["start"], times["s"]["start"]) == approx((0, 0.6))


def test_a_preparation_is_hurried_rather_than_the_speech_slowed():
    times = solved(HELLO.format('start="0"') + '<gesture id="g" lexeme="A" stroke="s:m"/>').times
    assert (times["g"]["start"], times["g"]["stroke"]) == approx((0, 0.36))


def test_what_has_no_timing_of_its_own_starts_at_once():
    times = solved('<gaze id="g" target="a" start="s:start" end="9"/>' + HELLO.format("")).times
    assert times["s"]["start"] == 0


def test_spare_time_goes_into_the_hold():
    assert list(solved('<gaze id="g" target="a" start="1" end="10"/>').times["g"].values()) == approx(
        [1, 1.45, 9.55, 10]
    )


def test_wait_spaces_behaviours_out():
    times = solved('<wait id="w" duration="2"/><head id="h" lexeme="NOD" start="w:end"/>').times
    assert times["h"]["start"] == 2


def test_before_and_after():
    nods = '<head id="a" lexeme="NOD" start="3"/><head id="c" lexeme="NOD"/><head id="d" lexeme="NOD"/>'
    rules = '<after ref="a:end+1"><sync ref="c:start"/></after><before ref="d:start"><sync ref="c:end"/></before>'
    times = solved(f"{nods}<constraint>{rules}</constraint>").times
    assert (times["c"]["start"], times["d"]["start"]) == approx((4 + NOD, 4 + 2 * NOD))


def test_of_two_demands_that_contradict_the_required_one_is_kept():
    rule = '<constraint><synchronize><sync ref="h:start"/><sync ref="{}"/></synchronize></constraint>'
    solution = solved(f'<head id="h" lexeme="NOD"/>{rule.format(1)}<required>{rule.format(2)}</required>')
    assert (solution.times["h"]["start"], solution.failed) == (2, None)
    assert [warning.id for warning in solution.warnings] == ["b:constraint1"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<head id="s" lexeme="NOD" start="2" end="0"/>', "start=2, end=0 cannot hold"),
        ('<head id="s" lexeme="NOD" start="s:end+1"/>', "start=s:end+1 cannot hold"),
        ('<head id="s" lexeme="NOD" start="s:strok"/>', "did you mean 'stroke'"),
        ('<head id="s" lexeme="NOD" start="ghost:end"/>', "'ghost'"),
        (HELLO.format('end="0.1"'), "rush"),
    ],
)
def test_impossible_timing_is_explained(content, cause):
    solution = solved(content)
    (warning,) = solution.warnings
    assert (solution.times, warning.id, warning.type) == ({}, "b:s", "IMPOSSIBLE_TO_SCHEDULE")
    assert cause in warning.detail


def test_words_keep_to_their_marks_and_pause_instead_of_drawling():
    speech = read_block(HELLO.format("")).block.behaviours[0]
    hello, wide, world = Utterance(speech, {"start": 1.0, "m": 4.0, "end": 4.5}).words()
    assert (hello[1], wide[1], world[2]) == approx((1.0, 4.0, 4.5))
    assert hello[2] < 1.5


def test_captions_are_short_and_show_every_word_in_turn():
    speech = bml.Speech(id="s", text="Hi! " + "It is 3.5 km to the sea, " * 9 + "they say. 日本語です。はい")
    times = natural_times(speech)
    utterance = Utterance(speech, times)
    shown = [utterance.caption(tenths / 10) for tenths in range(-1, round(times["end"] * 10) + 13)]
    phrases = [now for before, now in pairwise(shown) if now != before]
    assert (shown[0], phrases[0], shown[-1]) == ("", "Hi!", "")
    assert "".join(phrases).replace(" ", "") == speech.text.replace(" ", "")
    assert max(map(len, phrases)) <= 84
