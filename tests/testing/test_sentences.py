"""Sentences against a small trace whose truth can be read off."""

import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realact.base.errors import InputError
from realact.testing.events import TraceEvent
from realact.testing.expectations import read_expectations
from realact.testing.rule_checker import RuleChecker
from realact.testing.sentences import read_sentence


def line(t, kind, **fields):
    return TraceEvent(json.dumps({"t": t, "type": kind, **fields}).encode())


def block(t, name, source, xml):
    return line(t, "block", id=name, priority="high", source=source, xml=f'<bml id="{name}">{xml}</bml>')


def decision(t, name, what, reason):
    return line(t, "decision", id=name, priority="high", source="wave", decision=what, reason=reason)


WAVE = '<gesture lexeme="WAVE" mode="LEFT_HAND"/>'
TRACE = [
    line(0, "phase", phase="attract"),
    line(0, "emotion", valence=0.0, arousal=0.0),
    line(1, "cue", cue="arrive"),
    line(1, "phase", phase="greet"),
    block(1.5, "b1", "greet", '<head lexeme="NOD"/>'),
    line(2, "cue", cue="wave"),
    block(2.2, "b2", "wave", WAVE),
    line(3, "emotion", valence=0.5, arousal=0.2),
    line(4, "phase", phase="ready"),
    line(5, "cue", cue="wave"),
    decision(5, "b3", "held", "left_arm belongs to b9 (game.throw)"),
    decision(5.8, "b3", "sent", "no longer held"),
    block(5.8, "b3", "wave", WAVE),
    line(7, "round", round=1, character="rock", visitor="paper", winner="visitor"),
    line(8, "round", round=2, character="rock", visitor=None, winner=None),
    line(9, "emotion", valence=-0.25, arousal=0.6),
    line(10, "cue", cue="leave"),
    line(10, "phase", phase="farewell"),
    line(20, "phase", phase="attract"),
]


def failures(sentence, trace=TRACE):
    judge = RuleChecker(read_sentence(sentence))
    for event in trace:
        judge.see(event)
    return judge.finish()


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("within 0.8 s of a wave, a WAVE block", "within 0.3 s of a wave, a WAVE block"),
        ("WITHIN 0,8 S OF A WAVE, A WAVE BLOCK.", "Within 790ms of each wave, a WAVE."),
        ("a WAVE within one second of a wave", "a WAVE within half a second of a wave"),
        ("when the visitor waves, the character waves back within 1 s", "if the visitor waves, it nods within 1 s"),
        ("within 0.3 s of the first wave, a WAVE block", "within 0.1 s of the first wave, a WAVE block"),
        ("during phase greet, within 0.3 s of a wave, a WAVE", "during phase ready, within 0.3 s of a wave, a WAVE"),
        ("between 0.1 and 0.9 s after a wave, a WAVE", "between 0.3 and 0.9 s after a wave, a WAVE"),
        ("within 1 s before a WAVE block, a wave", "within 0.5 s before a WAVE block, a wave"),
        ("for 5 s after a departure, no blocks", "for 5 s after an arrival, no blocks"),
        ("never a startle", "never a WAVE block"),
        ("the character never wins", "the visitor never wins"),
        ("at least 2 waves", "at least three waves"),
        ("at most 2 WAVE blocks", "no more than 1 WAVE block"),
        ("exactly 2 rounds", "exactly 1 round"),
        ("between 1 and 2 nods", "2 to 4 nods"),
        ("the character waves twice", "the character waves at most once"),
        ("the visitor wins 1 round", "the visitor wins at least 2 rounds"),
        ("an arrival, then a wave, then a round", "a round, then a wave"),
        ("phases attract, greet, farewell", "phases greet -> farewell -> ready"),
        ("a nod before a wave", "a round before a wave"),
        ("no round before an arrival", "no nod before a wave"),
        ("after a wave, a round", "after a wave, a nod"),
        ("in the first 2 s, a nod", "a round by 6 s"),
        ("no waves between 3 and 4.5 s", "no waves between 3 and 5 s"),
        ("after 6 s, no blocks", "after 5 s, no blocks"),
        ("exactly 2 rounds per game", "exactly 3 rounds per visit"),
        ("no blocks while nobody is there", "no blocks during a visit"),
        ("at most 1 wave in any 2 s", "at most 1 wave in any 4 s"),
        ("a wave every 16 s", "a wave every 10 s"),
        ("valence stays between -0.3 and 0.5", "valence between -0.2 and 1"),
        ("arousal never exceeds 0.6", "arousal is always below 0.6"),
        ("valence reaches 0.5", "valence reaches 0.6"),
        ("within 2 s of the first wave, valence rises by 0.4", "within 2 s of the first wave, valence falls"),
        ("within 2 s of the first wave, valence above 0.4", "for 2 s after the first wave, valence above 0.6"),
        ("at the end, valence is negative", "at the end, arousal below 0.5"),
        ("an unseen round and a round won by the visitor", "an unseen round and a draw"),
        ("a ROCK, PAPER or NOD block", "never a draw, a smile or a nod"),
        ("every wave is followed by a WAVE within 1 s", "on a wave, a nod"),
        ("exactly 1 WAVE block per wave", "exactly 1 nod per wave"),
        ("greet before ready", "ready before greet"),
        ("a draw or a nod", "a draw or a smile"),
        ("a WAVE block with mode LEFT_HAND", "a WAVE block with mode right_hand"),
        ("a round with character rock and visitor paper", "a round with character paper and visitor paper"),
        ("a held request from wave", "a dropped high request"),
        ('a decision with reason containing "belongs to"', 'a decision with reason containing "stale"'),
        ("within 1 s of a smile, a nod, if any", "within 1 s of a smile, a nod"),
    ],
)
def test_a_sentence_passes_and_its_neighbour_fails(true, false):
    assert failures(true) == []
    assert failures(false)


@pytest.mark.parametrize(
    "sentence",
    [
        "after a smile, never a nod",
        "no startle before a smile",
        "no nod during phase go",
        "after 30 s, no nods",
        "at least 2 nods per minute",
    ],
)
def test_what_was_never_put_to_the_test_fails(sentence):
    assert "never put to the test" in failures(sentence)[0].problem


def test_a_late_answer_comes_with_the_schedulers_reason():
    (failure,) = failures("within 0.3 s of a wave, a WAVE block")
    assert failure.t == 5.3
    assert "0.5 s too late" in failure.problem
    assert any("held: left_arm belongs to b9" in each for each in failure.context)


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), max_size=25), st.integers(0, 8), st.integers(0, 2))
def test_windows_agree_with_counting_by_brute_force(steps, length, count):
    times = [sum(gap for gap, _ in steps[: index + 1]) for index in range(len(steps))]
    trace = [line(t, "cue", cue="wave" if waves else "smile") for t, (_, waves) in zip(times, steps, strict=True)]
    waves, smiles = ([each.t for each in trace if each.fields["cue"] == cue] for cue in ("wave", "smile"))
    for window, reach in (f"within {length} s of", length), ("after", 1000):
        holds = bool(waves) and all(sum(t <= smile <= t + reach for smile in smiles) == count for t in waves)
        ending = [line(500, "phase", phase="attract")]
        assert (not failures(f"{window} a wave, exactly {count} smiles", trace + ending)) == holds


def test_memory_does_not_grow_with_the_run():
    sentences = (
        "after a wave, never a nod",
        "after a wave, a nod",
        "within 2 s before a wave, a nod",
        "1 wave every 3 s",
    )
    judge, sizes = RuleChecker([rule for each in sentences for rule in read_sentence(each)]), []
    tracemalloc.start()
    for t in range(3000):
        judge.see(line(t, "cue", cue="wave"))
        sizes += [tracemalloc.get_traced_memory()[0]] * (t % 1000 == 999)
    tracemalloc.stop()
    assert sizes[2] - sizes[0] < 20_000


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("within 0.3 s of a wave a WAVE block", "comma"),
        ("within 0.3 s of a wave", "not what"),
        ("never a waev", "did you mean 'wave'"),
        ("at most 2 blinks in 1 s", "in any 1 s"),
        ("never a nod and a wave", "two lines"),
        ("valence above 5", "lies in -1..1"),
        ("at least 0 nods", "always true"),
        ("a round with winner charcter", "did you mean 'character'"),
        ("personalty: LELS", "did you mean 'personality'"),
        ("seed: 1\nseed: 2", "line 2: seed is given twice"),
        ("drop: 200%", "out of range"),
        ("run: a.mcap", "nothing is expected"),
    ],
)
def test_a_mistake_gets_its_line_and_remedy(text, remedy):
    with pytest.raises(InputError, match=r"mine\.expect, line \d") as caught:
        read_expectations(text, "mine.expect")
    assert remedy in str(caught.value)


def test_groups_inherit_settings_and_sentences():
    text = "Seeds = 1..3\r\n\r\n- a nod # why\r\n[Shy]\r\npersonality lels\r\nwith 2 cm noise and seed 9, a wave\r\n"
    top, shy = read_expectations(text, "mine.expect")
    assert (top.choices, len(top.checks)) == ({"seed": [1, 2, 3]}, 1)
    assert (shy.choices, len(shy.checks)) == ({"seed": [9], "personality": ["LELS"], "noise": [0.02]}, 2)
