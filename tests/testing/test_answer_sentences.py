"""Sentences about questions and the cues that answer them."""

import json

import pytest

from realact.testing.events import TraceEvent
from realact.testing.rule_checker import RuleChecker
from realact.testing.sentences import read_sentence

TRACE = [
    {"t": 0, "type": "cue", "cue": "passer_by"},
    {"t": 1, "type": "question", "id": "q1", "text": "A tour?"},
    {"t": 2, "type": "cue", "cue": "nod"},
    {"t": 2, "type": "answer", "question": "q1", "outcome": "answered", "answer": "yes", "by": "head", "latency": 1},
    {"t": 3, "type": "cue", "cue": "thumbs_up"},
    {"t": 4, "type": "cue", "cue": "point_left"},
]


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("the visitor nods", "a nod"),
        ("a nod cue", "a shake"),
        ("a thumbs up", "a thumbs down"),
        ("the visitor points left", "the visitor points to the right"),
        ("a passer-by", "an interested cue"),
        ("the character asks", "the character never asks"),
        ("the visitor answers yes by head", "the visitor answers yes by voice"),
        ("within 2 s of a question, an answer", "the visitor answers no"),
        ("an answer with latency below 2", "an unanswered question"),
        ("the visitor answers yes", "the visitor never answers"),
    ],
)
def test_a_sentence_holds_and_its_neighbour_fails(true, false):
    for sentence in true, false:
        judge = RuleChecker(read_sentence(sentence))
        for line in TRACE:
            judge.see(TraceEvent(json.dumps(line).encode()))
        assert bool(judge.finish()) == (sentence == false)
