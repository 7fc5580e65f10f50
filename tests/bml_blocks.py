"""Hypothesis strategies for BML blocks, with numbers at the writer's precision."""

from dataclasses import replace
from typing import get_args

from hypothesis import strategies as st

from realact.bml import document as bml
from realact.messages.style import STYLE_RANGES, Style


def numbers(low, high):
    return st.integers(round(low * 1000), round(high * 1000)).map(lambda thousandths: thousandths / 1000)


def choice(literal):
    return st.sampled_from(get_args(literal))


names = st.text("abcXYZ_1é", min_size=1, max_size=5).map("n".__add__)
words = st.text("abc<>&\"'éü日😀;#", min_size=1, max_size=8)
amounts = numbers(0, 1)
seconds = numbers(0, 30)
modes = st.none() | choice(bml.Mode)
name_lists = st.lists(names, max_size=2).map(tuple)
references = st.builds(
    bml.SyncRef, names, st.sampled_from(["start", "strokeEnd", "m1"]), numbers(-3, 3), st.none() | st.just("other")
)
times = seconds | references
styles = st.builds(Style, **{name: numbers(*bounds) for name, bounds in STYLE_RANGES.items()})
face_lexemes = st.builds(bml.FaceLexeme, words, amounts)


@st.composite
def speeches(draw):
    text = " ".join(draw(st.lists(words, max_size=5)))
    indices = sorted(draw(st.lists(st.integers(0, len(text)), max_size=3)))
    marks = tuple(bml.Mark(f"m{n}", index, draw(st.none() | seconds)) for n, index in enumerate(indices))
    return bml.Speech(id="", text=text, marks=marks)


def _kind(cls, **fields):
    return st.builds(cls, id=st.just(""), **fields)


untimed = st.one_of(
    _kind(bml.Gaze, target=words, influence=st.none() | choice(bml.Influence), shift=st.booleans()),
    _kind(bml.Gaze, target=words, offset_angle=numbers(0, 90), offset_direction=choice(bml.Direction)),
    _kind(bml.Head, lexeme=words, repetition=st.integers(1, 20), amount=amounts),
    _kind(bml.HeadDirectionShift, target=words),
    _kind(bml.Gesture, lexeme=words, mode=modes),
    _kind(bml.Pointing, target=words, mode=modes),
    _kind(bml.FaceFacs, au=st.integers(1, 46), amount=amounts, side=choice(bml.Side)),
    _kind(bml.FaceBehaviour, lexemes=st.tuples(face_lexemes)),
    _kind(bml.FaceBehaviour, lexemes=st.tuples(face_lexemes, face_lexemes), amount=amounts, shift=st.booleans()),
    _kind(
        bml.Posture,
        stance=st.sampled_from([None, "SITTING"]),
        poses=st.lists(st.builds(bml.PostureElement, st.sampled_from(["ARMS", "LEGS"]), words), max_size=2).map(tuple),
        shift=st.booleans(),
    ),
    _kind(bml.Locomotion, target=words, manner=st.sampled_from(["WALK", "RUN"])),
    speeches(),
    _kind(bml.Wait, duration=st.none() | seconds),
)
commands = _kind(bml.BlockCommand, kind=st.just("activate"), target=names) | _kind(
    bml.BlockCommand, kind=st.just("interrupt"), target=names, include=name_lists, exclude=name_lists
)


def attribute_syncs(behaviour):
    return ("start", "end") if isinstance(behaviour, bml.Speech) else bml.sync_names(behaviour)


def constraints(times):
    several = st.lists(times, min_size=1, max_size=3).map(tuple)
    together = st.builds(bml.Constraint, st.just("synchronize"), several, required=st.booleans())
    return together | st.builds(bml.Constraint, st.sampled_from(["before", "after"]), several, times, st.booleans())


@st.composite
def blocks(draw):
    """Anything that can be written, whether or not it can be performed."""

    def finish(behaviour, name, style):
        sync = draw(st.dictionaries(st.sampled_from(attribute_syncs(behaviour)), times, max_size=3))
        return replace(behaviour, id=name, sync=sync, style=draw(style), required=draw(st.booleans()))

    return bml.Block(
        draw(names),
        tuple(finish(x, f"b{n}", st.none() | styles) for n, x in enumerate(draw(st.lists(untimed, max_size=4)))),
        tuple(draw(st.lists(constraints(times), max_size=2))),
        draw(choice(bml.Composition)),
        draw(st.none() | words),
        draw(name_lists),
        tuple(finish(x, f"c{n}", st.none()) for n, x in enumerate(draw(st.lists(commands, max_size=2)))),
        draw(name_lists),
        draw(st.booleans()),
        draw(name_lists),
    )


@st.composite
def tangles(draw):
    """Blocks whose behaviours refer to each other at random, so that many contradict themselves."""
    behaviours = [replace(x, id=f"b{n}") for n, x in enumerate(draw(st.lists(untimed, min_size=1, max_size=5)))]
    points = st.sampled_from([(each.id, name) for each in behaviours for name in bml.sync_names(each)])
    own = numbers(0, 10) | st.builds(lambda point, offset: bml.SyncRef(*point, offset), points, numbers(-2, 2))
    timed = [
        replace(each, sync=draw(st.dictionaries(st.sampled_from(attribute_syncs(each)), own, max_size=2)))
        for each in behaviours
    ]
    return bml.Block("block", tuple(timed), tuple(draw(st.lists(constraints(own), max_size=2))))
