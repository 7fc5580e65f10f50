"""Recognises the character's own gestures in an exported clip, since for those the neutral form is known exactly."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from realact.character.expressivity_scales import sync_times
from realact.messages.style import Style
from realact.motion.catalogue import load_gestures
from realact.motion.expressivity.phrases import Phrase, find_phrases
from realact.motion.expressivity.space import SpatialScaler
from realact.motion.expressivity.wrists import RATE, Wrists, wrists_from
from realact.motion.mocap.figure import Figure
from realact.motion.performer import Performer
from realact.motion.pose import JOINTS, Clip, Floats
from realact.motion.skeleton import load_skeleton

SKELETONS = ("woman", "man")
_PAUSE = 0.6
_GAINS = np.arange(-2.4, 2.41, 0.05)
_TOLERANCE = 0.022
"""Metres (root mean square) by which two outlines of one gesture may differ, as its performances do."""
_WAYS = np.array([way for way in product((-1, 0, 1), (0, 1), (-1, 0, 1)) if any(way)])
_DIRECTIONS = _WAYS / np.linalg.norm(_WAYS, axis=1, keepdims=True)


def wrists_of_clip(clip: Clip, skeleton: str) -> Wrists:
    positions = load_skeleton(skeleton).positions(clip)
    return wrists_from({joint: tuple(positions[:, index].T) for index, joint in enumerate(JOINTS)})


class KnownGestures:
    """The outlines of every built-in arm gesture on one skeleton, at every spatial extent."""

    def __init__(self, skeleton: str) -> None:
        performer = Performer(skeleton=skeleton, variation=0.0)
        lexemes = [lexeme for lexeme, info in performer.catalogue.items() if "right_arm" in info.parts]
        clip, starts = perform_in_turn(performer, lexemes, Style())
        wrists = wrists_of_clip(clip, skeleton)
        phrases = find_phrases(wrists)
        self.gestures = [(lexemes[int(np.searchsorted(starts, each.times[0])) - 1], each) for each in phrases]
        self.touching = {name for name, each in load_gestures({}).items() if each.touches_the_body()}
        paths, firsts = _end_to_end(phrases)
        space = SpatialScaler(wrists)
        # With the resting place in every outline, it does not matter on which frame a phrase is found to begin.
        self._at_rest = _outlines(np.median(wrists.paths[:, : RATE // 2], axis=1, keepdims=True), [0])
        self._outlines = np.maximum([_outlines(space.spread(paths, gain), firsts) for gain in _GAINS], self._at_rest)

    def recognise(self, phrase: Phrase) -> tuple[str, Phrase] | None:
        """Return the lexeme and neutral form of the gesture that a phrase matches with either hand, or None."""
        outline = np.maximum(_outlines(phrase.unsmoothed, [0]), self._at_rest)
        errors = np.min([((self._outlines - each) ** 2).mean((2, 3)) for each in (outline, outline[:, ::-1])], (0, 1))
        return self.gestures[errors.argmin()] if errors.min() < _TOLERANCE**2 else None


def known_gestures_for(figure: Figure) -> KnownGestures | None:
    """Return the known gestures for a clip's skeleton, or None if that is not one of the character's."""
    offsets = {joint.name: joint.offset for joint in figure.bvh.joints}
    if not offsets.keys() >= set(JOINTS):
        return None
    own = np.array([offsets[joint] for joint in JOINTS[1:]]) / 100
    return _known_gestures(min(SKELETONS, key=lambda name: float(np.abs(own - load_skeleton(name).offsets[1:]).sum())))


_known_gestures = cache(KnownGestures)


def perform_in_turn(performer: Performer, lexemes: Sequence[str], style: Style) -> tuple[Clip, list[float]]:
    """Perform the gestures with a pause around each, and return the clip, at RATE, and the start time of each."""
    starts = [_PAUSE]
    for lexeme in lexemes:
        sync = [starts[-1] + time for time in sync_times(performer.catalogue[lexeme], style)]
        performer.gesture(lexeme, sync, style=style)
        starts.append(sync[-1] + _PAUSE)
    return performer.clip(np.arange(round(starts[-1] * RATE)) / RATE), starts


def _end_to_end(phrases: list[Phrase]) -> tuple[Floats, list[int]]:
    firsts = np.cumsum([0, *(each.stop - each.first for each in phrases[:-1])]).tolist()
    return np.concatenate([each.unsmoothed for each in phrases], axis=1), firsts


def _outlines(paths: Floats, firsts: list[int]) -> Floats:
    """Return how far each wrist gets in each direction, which no retiming changes: (phrases, 2, directions)."""
    return np.asarray(np.maximum.reduceat(np.einsum("sfa,da->fsd", paths, _DIRECTIONS), firsts))
