"""Schedules the movements of one body, and computes its pose at any time.

Times are absolute seconds. Things may be scheduled in any order, and nothing changes the motion before its
own start. An unknown lexeme, target or action unit is a KeyError.
"""

from collections.abc import Mapping, Sequence
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from realact.base.footsteps import Placing
from realact.messages.reflex import Threat
from realact.messages.sensing import Vec3
from realact.messages.style import Style
from realact.messages.world import EMPTY_ROOM
from realact.motion.body_shape import load_body_shape
from realact.motion.catalogue import GestureFiles, describe, load_gestures
from realact.motion.face import ACTION_UNITS, Amount
from realact.motion.gaze import Influence, to_floor_frame
from realact.motion.gesturing import HEAD_MOVES, GestureScheduler, HandChoice
from realact.motion.lips import Phone, Word
from realact.motion.pose import JOINTS, MORPHS, Clip
from realact.motion.reflex import ReflexPosture
from realact.motion.rig import Rig
from realact.motion.stances import ARM_POSTURES, BODY_POSTURES, LEFT_ARM_ONLY, POSTURES, resting_arm, resting_body
from realact.motion.targets import Target
from realact.motion.torso import body_pose, pose_body
from realact.motion.tracks import Layer, Movement, Span, Track, held
from realact.motion.variation import Variation
from realact.motion.walking import Walk

__all__ = ["ACTION_UNITS", "HEAD_MOVES", "POSTURES", "Movement", "Performer", "Span"]

_FEW_FRAMES, _BATCH = 10, 1500
"""Up to the first, frames are quicker one by one. Past the second, they no longer fit the processor's cache."""
_PRUNE_EVERY = 1.0


class Performer:
    """An animated body, which takes timed gestures, gazes, expressions and walks and returns poses.

    `variation` scales how much one performance of a gesture differs from the next. At 0 they are all alike.
    """

    def __init__(
        self, gesture_files: GestureFiles | None = None, skeleton: str = "woman", seed: int = 0, variation: float = 1.0
    ) -> None:
        self._gestures = load_gestures(gesture_files or {})
        self.catalogue = describe(self._gestures)
        self._rig = Rig(load_body_shape(skeleton), seed)
        self._gesturing = GestureScheduler(self._rig, Variation(seed, variation))
        self._resting = Style()
        self._last_pruned = -inf
        self.move_targets(EMPTY_ROOM.targets, 0.0)

    @property
    def targets(self) -> Mapping[str, Vec3]:
        return self._rig.targets.latest

    def move_targets(self, targets: Mapping[str, Vec3], at: float) -> None:
        """Report where named things are. Gaze and pointing follow them; `at` must never decrease."""
        self._rig.targets.move(targets, at)

    def gesture(
        self, lexeme: str, sync: Sequence[float], hand: HandChoice | None = None, style: Style | None = None
    ) -> Movement:
        """Schedule a gesture at the GESTURE_SYNCS times in `sync`. It takes its arms over from any earlier gesture."""
        movement = self._gesturing.play(self._gestures[lexeme], sync, hand, (style or self._resting).bounded())
        if "legs" in self.catalogue[lexeme].parts:
            movement += self._rig.standing.pause(Span(sync[0], sync[3], sync[-2], sync[-1]))
        return movement

    def react(self, lexeme: str, sync: Sequence[float], hand: HandChoice | None, threat: Threat) -> Movement:
        """Schedule a `reflex` gesture, fitted to where the threat is. With no `hand`, the nearer one is used."""
        movement = ReflexPosture(self._rig, lexeme, sync, hand, threat).schedule(self._gestures, self._gesturing)
        return movement + self._rig.standing.pause(Span.of_gesture(sync))

    def point(
        self, target: Target, sync: Sequence[float], hand: HandChoice | None = None, style: Style | None = None
    ) -> Movement:
        """Point at the target from ready to relax. With no `hand`, the nearer one points."""
        on_left = to_floor_frame(self._rig.targets.position(target), self._rig.gait.floor(sync[0]))[0] > 0.05
        sides = {"left": [0], "right": [1], "both": [0, 1], None: [0 if on_left else 1]}[hand]
        return self._gesturing.point(target, sync, sides, (style or self._resting).bounded())

    def gaze(
        self, target: Target, span: Span, influence: Influence = "head", offset: tuple[float, float] = (0.0, 0.0)
    ) -> Movement:
        """Turn the joints from the eyes down to `influence`. `offset` is degrees to its own left, and up."""
        return self._rig.gaze.look(target, span, influence, offset) + self._rig.standing.face(target, span, influence)

    def turn_head(self, target: Target, span: Span) -> Movement:
        return self._rig.gaze.turn_head(target, span)

    def hold_head(self, angles: Vec3, span: Span) -> Movement:
        """Offset the head from its gaze direction by `angles`: degrees down, to its left, and tilted to its right."""
        pose = body_pose(head_down=angles[0], head_turn=-angles[1], head_tilt=angles[2])
        return self._held("head").add(Track(span.at_least(0.3), held(pose)))

    def move_head(
        self, lexeme: str, start: float, stroke: float, end: float, repetition: int = 1, amount: float = 0.5
    ) -> Movement:
        """Schedule one of HEAD_MOVES, with one of its peaks on `stroke`."""
        return self._gesturing.move_head(lexeme, start, stroke, max(end, start + 0.1), repetition, amount)

    def face(self, units: Mapping[int, Amount], span: Span) -> Movement:
        """Show ACTION_UNITS at 0 to 1. The strongest request on a unit shows; a shift replaces earlier shifts."""
        return self._rig.face.show(units, span)

    def speak(self, words: Sequence[Word], phones: Sequence[Phone] = ()) -> Movement:
        return self._rig.face.speak(words, phones)

    def posture(self, lexeme: str, span: Span) -> Movement:
        """Hold one of POSTURES, or the stroke of any gesture, instead of what that part of the body held."""
        if lexeme in BODY_POSTURES:
            part, pose = BODY_POSTURES[lexeme]
            span = span.at_least(1.0 if part == "stance" else 0.5)
            return self._held(part).add(Track(span, held(pose))) + self._rig.standing.hold(part, pose, span)
        if lexeme == "ARMS_DOWN":
            tracks = [arm.posture.add(Track(span.at_least(0.6), arm.at_rest)) for arm in self._rig.arms]
            return sum(tracks, Movement())
        gesture = self._gestures[ARM_POSTURES.get(lexeme, lexeme)]
        if any(gesture.arm_keys()):
            return self._gesturing.hold(gesture, span, self._resting, left_only=lexeme in LEFT_ARM_ONLY)
        stroke = min(gesture.body, key=lambda key: abs(gesture.time_of(key) - gesture.sync[3]))
        moved, pose, span = gesture.body_parts()[0], pose_body([stroke])[0], span.at_least(0.5)
        return self._held(moved).add(Track(span, held(pose))) + self._rig.standing.hold(moved, pose, span)

    def rest(self, style: Style, span: Span) -> Movement:
        """Set the style of standing, which is also the default style of gestures."""
        rig, style, span = self._rig, style.bounded(), span.at_least(0.6)
        if span.release == inf:
            self._resting = style
        movement = rig.rest.add(Track(span, held(resting_body(rig.body, style)))) + rig.standing.rest(style, span)
        for side, arm in enumerate(rig.arms):
            movement += arm.rest.add(Track(span, held(resting_arm(rig.body, side, style))))
        return movement

    def stand_at(self, x: float, z: float, heading: float = 0.0) -> None:
        """Set the starting position. A heading is radians to its left from facing the room."""
        self._rig.gait.stand((x, z, heading))

    def walk(self, target: Target, start: float, end: float, facing: float = 0.0) -> Movement:
        """Go to the floor under the target, and end with that heading. It arrives late rather than run."""
        walk = Walk(self._placing(target, facing), start, end)
        self._rig.gait.walk(walk)
        return Movement((lambda at: self._rig.gait.stop(walk, at),)) + self._rig.standing.pause_for(walk)

    def walk_duration(self, target: Target, start: float, origin: Target | None = None, facing: float = 0.0) -> float:
        """Return a walk's seconds at a natural pace, from where the body is at `start` or from standing at `origin`."""
        return self._rig.gait.duration(self._placing(target, facing), start, self._placing(origin) if origin else None)

    def stop(self, movement: Movement, at: float) -> None:
        """Cut a movement short, so that it retracts from wherever it is. A shift that is complete stays."""
        movement.stop(at)

    def forget(self, before: float) -> None:
        """Drop what is over. Earlier times must not be asked for afterwards."""
        if before >= self._last_pruned + _PRUNE_EVERY:
            self._last_pruned = before
            self._rig.forget(before)
            self._gesturing.forget(before)

    def pose(self, now: float, lip_delay: float = 0.0) -> Clip:
        return self._rig.solve(float(now), lip_delay)

    def clip(self, times: ArrayLike) -> Clip:
        """Return the poses at ascending times."""
        times = np.asarray(times, dtype=float)
        count = len(times)
        if _FEW_FRAMES < count <= _BATCH:
            return self._rig.solve(times)
        clip = Clip(np.empty((count, 3)), np.empty((count, len(JOINTS), 4)), np.empty((count, len(MORPHS))))
        size = 1 if count <= _FEW_FRAMES else _BATCH
        for first in range(0, count, size):
            frames = slice(first, first + size)
            part = self.pose(times[first]) if size == 1 else self._rig.solve(times[frames])
            clip.root[frames], clip.rotations[frames], clip.morphs[frames] = part.root, part.rotations, part.morphs
        return clip

    def _held(self, part: str) -> Layer:
        return self._rig.postures.setdefault(part, Layer())

    def _placing(self, target: Target, heading: float = 0.0) -> Placing:
        x, _, z = self._rig.targets.position(target)
        return x, z, heading
