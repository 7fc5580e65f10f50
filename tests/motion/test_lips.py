"""The mouth in speech, and the teeth in a broad smile."""

import random

import numpy as np
import pytest

from realact.character.affect import Affect
from realact.character.personality import NAMED_TYPES
from realact.engine.behaviours.expression import action_units
from realact.engine.behaviours.face import SIGNALS
from realact.motion.face import FaceRig
from realact.motion.pose import MORPHS
from realact.motion.tracks import Span

OTHERS = ("AA1", "IY1", "UW1", "OW1", "AH0", "AY1", "S", "SH", "T", "K", "F", "W", "R", "TH", "SIL")
OPENING = [
    index
    for index, name in enumerate(MORPHS)
    if name.startswith(("jawOpen", "mouthLowerDown", "mouthUpperUp", "mouthFunnel"))
]


def timed(symbols, seconds=0.1):
    return [(symbol, 1 + n * seconds, 1 + (n + 1) * seconds) for n, symbol in enumerate(symbols)]


def speaking(phones, units=None):
    face = FaceRig(0)
    face.show(units or {}, Span(0, 0.2))
    face.speak([], phones)
    return face


def shape(face, name, time, delay=0.0):
    return face.morphs(time, 0.0, 0.0, delay)[MORPHS.index(name)]


@pytest.mark.parametrize("units", [{}, SIGNALS["laugh"].units])
def test_every_closure_shows_in_a_frame_at_25_a_second_even_in_a_laugh(units):
    dice, phones, now = random.Random(1), [], 1.0
    for _ in range(400):
        symbol = dice.choice("PBM") if dice.random() < 0.25 else dice.choice(OTHERS)
        phones.append((symbol, now, now := now + dice.uniform(0.012, 0.2)))
    face, times = speaking(phones, units), np.arange(0, now + 1, 0.04)
    morphs = face.morphs(times, 0 * times, 0 * times)
    gaps = morphs[OPENING].max(axis=0)
    for symbol, start, end in phones:
        if symbol in ("P", "B", "M"):
            assert gaps[(times > start - 0.02) & (times < end + 0.02)].min() < 0.01
    assert np.mean(gaps > 0.15) > 0.5
    assert pytest.approx(np.array([face.morphs(float(t), 0.0, 0.0) for t in times[::7]])) == morphs[:, ::7].T


def test_a_consonant_takes_the_rounding_of_the_vowel_after_it():
    two, tea = (speaking(timed(["T", vowel], 0.08)) for vowel in ("UW1", "IY1"))
    assert shape(two, "mouthPucker", 1.06) > 0.3
    assert shape(tea, "mouthPucker", 1.06) == 0


def test_the_jaw_follows_the_vowel_and_its_stress():
    jaws = [shape(speaking(timed(["S", each, "S"], 0.14)), "jawOpen", 1.2) for each in ("AA1", "AA0", "IY1", "S")]
    assert jaws == sorted(jaws, reverse=True)
    assert jaws[0] > 0.35 > 0.05 > jaws[-1]


def test_ipa_and_arpabet_give_the_same_mouth():
    times = np.arange(0.8, 1.8, 0.01)
    ipa, arpabet = (
        speaking(timed(symbols)).morphs(times, 0 * times, 0 * times)
        for symbols in (["tʃ", "\u02c8a\u026a", "m", "u\u02d0", "?"], ["CH", "AY1", "M", "UW1", "SIL"])
    )
    assert ipa == pytest.approx(arpabet)


def test_delayed_lips_are_still_there_after_the_line_is_forgotten():
    face = speaking(timed(["AA1"], 0.2))
    on_time = shape(face, "jawOpen", 1.1)
    face.forget(2.1)
    assert shape(face, "jawOpen", 2.1, delay=1.0) == pytest.approx(on_time)
    assert on_time > 0.3 > shape(face, "jawOpen", 2.1) == 0


def test_an_extraverts_joy_bares_the_teeth_and_an_introverts_does_not():
    outgoing, reserved = (action_units(NAMED_TYPES[name], Affect.of({"happy": 1.0})) for name in ("HEHS", "LEHS"))
    assert outgoing[25] > 0.8
    assert 25 not in reserved
