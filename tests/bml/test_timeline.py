import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from realact.bml.feedback import BmlWarning, Prediction
from realact.bml.natural_timing import natural_timing
from realact.bml.plan import RefusalError
from realact.bml.reader import read_block
from realact.bml.timeline import Sender, Timeline


class Puppet:
    """It can do everything but the lexeme FLY, and notes what it is told."""

    def __init__(self):
        self.performed, self.stopped, self.resets = {}, {}, []

    def timing_of(self, behaviour, block, start):
        if getattr(behaviour, "lexeme", "") == "FLY":
            raise RefusalError("CANNOT_CREATE_BEHAVIOR", "no wings")
        return natural_timing(behaviour, {})

    def perform(self, behaviour, times):
        self.performed[behaviour.id] = times
        return lambda now: self.stopped.update({behaviour.id: now})

    def reset(self, now):
        self.resets.append(now)


class Program:
    def __init__(self, timeline):
        self.timeline, self.sender = timeline, Sender(self._hear)
        self.heard, self.warnings, self.predictions = {}, [], []

    def send(self, now, name, content="", attributes=""):
        self.timeline.submit(self.sender, read_block(f'<bml id="{name}" {attributes}>{content}</bml>').block, now)

    def finish(self):
        while (due := self.timeline.next_due()) < math.inf:
            self.timeline.advance(due)
        return {name: time for name, time in self.heard.items() if name.count(":") == 1}

    def _hear(self, report, time, character):
        if isinstance(report, BmlWarning):
            self.warnings.append((report.id, report.type))
        elif isinstance(report, Prediction):
            self.predictions += [(each.id, each.global_start, each.global_end) for each in report.blocks]
        else:
            assert report.id not in self.heard
            self.heard[report.id] = time


@pytest.fixture
def puppet():
    return Puppet()


@pytest.fixture
def program(puppet):
    return Program(Timeline(puppet))


def wait(seconds, name="w", attributes=""):
    return f'<wait id="{name}" duration="{seconds}" {attributes}/>'


def test_merge_starts_now_and_append_after_all_earlier_blocks(program):
    program.send(0, "a", wait(5))
    program.send(1, "b", wait(1))
    program.send(1, "c", wait(1), 'composition="APPEND"')
    program.send(2, "d", wait(9))
    ends = {"a:end": 5, "b:end": 2, "c:end": 6, "d:end": 11}
    assert program.finish() == {"a:start": 0, "b:start": 1, "c:start": 5, "d:start": 2, **ends}
    assert ("c", 5, 6) in program.predictions


def test_an_interruption_brings_forward_what_waited_and_predicts_it_anew(program, puppet):
    program.send(0, "a", wait(5, "long"))
    program.send(0, "b", wait(1), 'composition="APPEND"')
    program.send(2, "stop", attributes='bmla:interrupt="a, gone"')
    assert program.finish().items() >= {"a:end": 2, "b:start": 2, "b:end": 3}.items()
    assert (puppet.stopped, "a:long:end" in program.heard, program.warnings) == ({"long": 2}, False, [])
    assert [each for each in program.predictions if each[0] == "b"] == [("b", 5, 6), ("b", 2, 3)]


def test_replace_ends_everything_and_what_waited_never_starts(program, puppet):
    other = Program(program.timeline)
    other.send(0, "x", wait(9))
    program.send(0, "a", wait(5))
    program.send(0, "b", wait(5), 'composition="APPEND"')
    program.send(1, "c", wait(1), 'composition="REPLACE"')
    assert list(program.finish().items()) == [("a:start", 0), ("a:end", 1), ("b:end", 1), ("c:start", 1), ("c:end", 2)]
    assert (other.heard["x:end"], puppet.resets) == (1, [1])


def test_senders_have_their_own_ids_and_queues(program):
    other = Program(program.timeline)
    program.send(0, "a", wait(5))
    other.send(1, "a", wait(1), 'composition="APPEND"')
    other.send(3, "stop", attributes='bmla:interrupt="a"')
    assert program.finish() == {"a:start": 0, "a:end": 5}
    assert (other.heard["a:start"], other.warnings) == (1, [])


def test_an_id_in_use_is_refused(program):
    program.send(0, "a", wait(5))
    program.send(1, "a", wait(1))
    assert (program.finish()["a:end"], program.warnings) == (5, [("a", "IMPOSSIBLE_TO_SCHEDULE")])


def test_references_across_blocks(program):
    program.send(0, "a", wait(5))
    program.send(0.05, "b", wait(1, "joins", 'start="a:w:start"') + wait(1, "follows", 'start="a:end+1"'))
    program.send(5.5, "c", wait(1, "after", 'start="a:w:end+2"') + wait(1, "late", 'start="a:w:start"'))
    program.finish()
    assert [program.heard[f"{name}:start"] for name in ("b:joins", "b:follows", "c:after")] == approx([0.05, 6, 7])
    assert program.warnings == [("c:late", "IMPOSSIBLE_TO_SCHEDULE")]


def test_a_block_that_starts_early_keeps_to_its_reference(program):
    program.send(0, "a", wait(5))
    program.send(0, "b", wait(1), 'composition="APPEND"')
    program.send(0, "clock", wait(9))
    program.send(0, "c", wait(1, attributes='start="clock:w:end"'), 'bmla:appendAfter="b"')
    program.send(1, "stop", attributes='bmla:interrupt="a"')
    assert (program.finish()["c:start"], program.heard["c:w:start"]) == (2, 9)


def test_a_refused_behaviour_is_dropped_alone_but_keeps_its_place(program, puppet):
    program.send(0, "a", '<gesture id="g" lexeme="FLY" start="1" end="3"/>' + wait(1, attributes='start="g:end"'))
    assert (program.finish()["a:end"], list(puppet.performed)) == (4, ["w"])
    assert program.warnings == [("a:g", "CANNOT_CREATE_BEHAVIOR")]


def test_a_refused_required_behaviour_drops_the_block_before_it_replaces_anything(program, puppet):
    program.send(0, "a", wait(5))
    program.send(1, "b", '<required><gesture id="g" lexeme="FLY"/></required>', 'composition="REPLACE"')
    assert program.finish() == {"a:start": 0, "a:end": 5}
    assert [name for name, _ in program.warnings] == ["b:g", "b"]


def test_a_later_gaze_takes_over_but_two_at_once_clash(program):
    gaze = '<gaze id="{}" target="x" start="{}" end="9"/>'
    program.send(
        0, "a", gaze.format("one", 1) + gaze.format("later", 3) + f"<required>{gaze.format('two', 1)}</required>"
    )
    assert program.warnings == [("a:one", "IMPOSSIBLE_TO_SCHEDULE")]


def test_a_block_may_not_outlast_the_limit(program):
    program.send(0, "a", wait(3000) + wait(3000, "more", 'start="w:end"'))
    assert (program.finish()["a:end"], program.warnings) == (3000, [("a:more", "IMPOSSIBLE_TO_SCHEDULE")])


def test_timed_interruption_of_chosen_behaviours_and_activation(program, puppet):
    program.send(0, "a", wait(9, "spared") + wait(9, "cut"))
    program.send(0, "ready", wait(1), 'bmla:preplan="true"')
    program.send(
        1,
        "b",
        '<bmla:interrupt target="a" exclude="spared" start="1"/><bmla:interrupt id="all" target="a" start="3"/>'
        '<bmla:activate target="ready" start="all:start"/>',
    )
    assert program.finish().items() >= {"a:end": 4, "ready:start": 4}.items()
    assert (puppet.stopped, program.warnings) == ({"cut": 2, "spared": 4}, [])


def test_a_preplanned_block_holds_nobody_up_and_does_not_wait_for_ever(program):
    program.send(0, "ready", wait(1), 'bmla:preplan="true"')
    program.send(0, "a", wait(1), 'composition="APPEND"')
    assert program.finish() == {"a:start": 0, "a:end": 1, "ready:end": 3600}
    assert program.warnings == [("ready", "IMPOSSIBLE_TO_SCHEDULE")]


def test_a_long_queue_plays_in_order(program):
    for number in range(3000):
        program.send(0, f"b{number}", wait(1) if number % 2 else "", 'composition="APPEND"')
    assert program.finish()["b2999:end"] == 1500
    assert len(program.sender.ended) == 64


NAMES = st.sampled_from("abcde")
HEADERS = st.sampled_from(
    ["", 'composition="APPEND"', 'composition="REPLACE"', 'preplan="true"', 'preplan="true" composition="APPEND"']
)
LINKS = st.builds(str.format, st.sampled_from(["", 'interrupt="{}"', 'appendAfter="{}"', 'onStart="{}"']), NAMES)
ELEMENTS = st.builds(
    str.format,
    st.sampled_from(
        [
            '<wait id="w" duration="{1}"/>',
            '<wait start="{0}:w:end"/>',
            '<required><wait start="{0}:end+{1}"/></required>',
            '<interrupt target="{0}" start="{1}"/>',
            '<interrupt target="{0}" include="w" start="{1}"/>',
            '<activate target="{0}" start="{1}"/>',
        ]
    ),
    NAMES,
    st.integers(0, 3),
)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 2), HEADERS, LINKS, st.lists(ELEMENTS, max_size=3)), max_size=5))
def test_however_blocks_act_on_each_other_each_ends_once_or_is_refused(blocks):
    program, now = Program(Timeline(Puppet())), 0
    for name, (pause, header, link, elements) in zip("abcde", blocks, strict=False):
        program.send(now := now + pause, name, "".join(elements), f"{header} {link}")
    program.finish()
    assert not program.sender.open
    assert list(program.heard.values()) == sorted(program.heard.values())
    for name in "abcde"[: len(blocks)]:
        said = [point for point in program.heard if point.startswith(name)]
        assert said[-1] == f"{name}:end" if said else (name, "IMPOSSIBLE_TO_SCHEDULE") in program.warnings
