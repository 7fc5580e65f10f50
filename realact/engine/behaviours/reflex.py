"""Spontaneous reactions (García-Rojas, Gutiérrez and Thalmann 2008, section 5).

A character (1) turns to the stimulus, (2) intercepts, avoids or protects itself, as its tree says, (3) in a posture
that the realizer works out from where the stimulus is, (4) feels what its personality makes of it, and (5) shows
that with the parts of its body that are left. Every number here is a stand-in: the paper gives none.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from realact.bml.aim import aim_at
from realact.bml.document import Gaze, Gesture, Mode
from realact.character.affect import BasicEmotion
from realact.character.reflex_tree import reaction_of
from realact.engine.behaviours import face, gestures
from realact.engine.behaviours.actor import Actor
from realact.engine.behaviours.attention import BODY_SECONDS
from realact.engine.behaviours.gaze import STARTLE
from realact.engine.behaviours.reflex_ball import HELD_SECONDS, Fate, Landmarks, throw
from realact.engine.behaviours.reflex_expression import expressions, show
from realact.engine.behaviours.request import Part, Request
from realact.messages.reflex import Flight, Reaction, Reflex, Threat
from realact.messages.sensing import StimulusKind, Vec3

# The paper's emotion influence a: what each stimulus would stir in a neutral personality.
INFLUENCES: dict[StimulusKind, dict[BasicEmotion, float]] = {
    "ball": {"surprise": 0.5, "fear": 0.47, "angry": 0.44, "happy": 0.3, "disgust": 0.1, "sad": 0.05},
    "noise": {"surprise": 0.55, "fear": 0.5, "angry": 0.45, "happy": 0.05, "disgust": 0.15, "sad": 0.1},
    "touch": {"surprise": 0.5, "fear": 0.45, "angry": 0.42, "happy": 0.2, "disgust": 0.44, "sad": 0.05},
    "lunge": {"surprise": 0.5, "fear": 0.55, "angry": 0.5, "happy": 0.0, "disgust": 0.3, "sad": 0.1},
    "arm": {"surprise": 0.5, "fear": 0.55, "angry": 0.52, "happy": 0.0, "disgust": 0.2, "sad": 0.3},
}
# The paper raises only the predominant emotion. The others get this share of their due.
SECONDARY_EMOTION_SHARE = 0.12
WORTH_A_MOVE, WORTH_SHOWING, WORTH_AN_AFTERMATH = 0.3, 0.15, 0.55

# The engine does not know the body, so these lie between the woman's and the man's.
CHIN, BREASTBONE, HALF_SHOULDER_WIDTH = (0.0, 1.5, 0.12), (0.0, 1.36, 0.04), 0.17
SHORTEST_FLIGHT_SECONDS, FLINCH_SECONDS, HEAD_START_SECONDS, RECOVERY_SECONDS = 0.7, 0.55, 0.05, 0.85
WIDEST_LOOK_DEGREES = 55.0


@dataclass(frozen=True, slots=True)
class Stimulus:
    """A sudden event that comes from `origin`, in stage space. A ball takes `seconds` to arrive.

    `target` is its name in BML, if it has one. `emotion` overrules the personality's predominant one.
    """

    kind: StimulusKind
    origin: Vec3
    seconds: float = 0.9
    intensity: float = 1.0
    target: str | None = None
    emotion: BasicEmotion | None = None


class Placing(NamedTuple):
    """A character's position on the floor, and its `heading` in radians from +Z toward +X."""

    x: float = 0.0
    z: float = 0.0
    heading: float = 0.0

    def to_stage(self, point: Vec3) -> Vec3:
        (x, y, z), sine, cosine = point, math.sin(self.heading), math.cos(self.heading)
        return self.x + x * cosine + z * sine, y, self.z + z * cosine - x * sine

    def to_own(self, point: Vec3) -> Vec3:
        return Placing(heading=-self.heading).to_stage((point[0] - self.x, point[1], point[2] - self.z))


def react(
    actor: Actor, stimulus: Stimulus, placing: tuple[float, float, float] = (0.0, 0.0, 0.0), *, playing: bool = False
) -> Reflex:
    """React to the stimulus in the module's five steps, through the high queue, and report the result.

    One who is `playing` leaves the right arm to the game, so that neither cuts the other short.
    """
    place = Placing(*placing)
    strength = stimulus.intensity * actor.emotion.expose(actor.now, f"startle.{stimulus.kind}") ** 2
    reaction = reaction_of(actor.situation("gesture").personality, actor.reflex_tree)
    emotion, level = _feel(actor, stimulus, strength)
    ball = flight_of(actor.now, stimulus, place, reaction, playing) if stimulus.kind == "ball" else None
    # A ball from very near arrives before anybody could move.
    stroke = max(FLINCH_SECONDS, ball.meets - actor.now if ball else 0.0)

    look = _look(actor, stimulus, place, stroke)
    # However often it comes, a ball still has to be dealt with.
    moves = ball is not None or strength >= WORTH_A_MOVE
    seconds = look.duration
    if moves:
        threat = (
            Threat(stimulus.origin, ball.position(ball.meets))
            if ball
            else Threat(stimulus.origin, None, min(1.0, strength))
        )
        hand = "LEFT_HAND" if playing else _hand(reaction, place.to_own(stimulus.origin))
        seconds = _move(actor, _posture(actor, reaction, threat, hand, stroke), emotion, level, playing)
        actor.submit(face.reflex(reaction, min(1.0, 0.4 + strength)))
    actor.submit(look)
    actor.attend("gaze", look.duration, "startle")
    actor.attend("body", max(seconds, BODY_SECONDS if moves else 0.0), "startle")
    actor.state.idle.next_stance = actor.now + seconds

    done = Reflex(
        actor.name, stimulus.kind, reaction if moves else None, emotion, round(strength, 4), actor.now + seconds, ball
    )
    actor.report(done)
    return done


def _feel(actor: Actor, stimulus: Stimulus, strength: float) -> tuple[BasicEmotion, float]:
    """Raise the emotions by equations 1 and 2. Return the predominant one, and by how much it rose."""
    influence = INFLUENCES[stimulus.kind]
    if stimulus.emotion:
        influence = influence | {stimulus.emotion: max(influence.values())}
    rises = {name: strength * share * actor.emotion.proneness(name) for name, share in influence.items()}
    predominant = stimulus.emotion or max(rises, key=lambda name: rises[name])
    actor.feel("startle", stimulus.intensity)
    for name, share in influence.items():
        if share:
            actor.stir(name, strength * share * (1.0 if name == predominant else SECONDARY_EMOTION_SHARE))
    # Table 1 says how the body shows it, so no emblem breaks out as well.
    actor.state.emblems.next_due = math.inf
    return predominant, rises[predominant]


def flight_of(now: float, stimulus: Stimulus, place: Placing, reaction: Reaction, left_handed: bool = False) -> Flight:
    aside, _, ahead = place.to_own(stimulus.origin)
    behind = ahead < -0.5
    fate: Fate = "missed" if reaction == "avoid" else "blocked" if reaction == "protect" or behind else "caught"
    seconds = max(SHORTEST_FLIGHT_SECONDS, stimulus.seconds)
    x, y, z = BREASTBONE
    leftward = aside / max(1.0, math.hypot(aside, ahead))
    # A hand that has to cross the body takes the ball later.
    shoulder = x + HALF_SHOULDER_WIDTH * (max(0.0, leftward) if left_handed and fate == "caught" else leftward), y, z
    landmarks = Landmarks(*map(place.to_stage, (CHIN, BREASTBONE, shoulder)))
    return throw(now, stimulus.origin, landmarks, seconds, fate)


def _look(actor: Actor, stimulus: Stimulus, place: Placing, stroke: float) -> Request:
    """Look at the stimulus. One with no name is given as an offset from straight ahead, which any realizer follows."""
    relax = stroke + HELD_SECONDS
    sync = {"start": 0.0, "ready": 0.3, "relax": relax, "end": relax + RECOVERY_SECONDS}
    gaze = Gaze(id="gaze", target=stimulus.target or "room", influence="SHOULDER", sync={**sync})
    if stimulus.target is None:
        direction, degrees = aim_at(place.to_own(stimulus.origin)).as_offset()
        gaze = replace(gaze, offset_direction=direction, offset_angle=round(min(degrees, WIDEST_LOOK_DEGREES), 1))
    # The way back is in the same block. So the gaze counts as on its anchor, and no game or greeting calls it away.
    eyes = actor.state.gaze
    request = eyes.look_at(actor.situation("gaze"), eyes.anchor, sync["end"], "high", STARTLE)
    back = replace(request.behaviours[0], id="back", sync={"start": relax, "end": sync["end"]})
    return replace(request, behaviours=(gaze, back), yields_to=None)


def _hand(reaction: Reaction, origin: Vec3) -> Mode:
    return "BOTH_HANDS" if reaction == "protect" else "LEFT_HAND" if origin[0] > 0.1 else "RIGHT_HAND"


def _posture(actor: Actor, reaction: Reaction, threat: Threat, hand: Mode, stroke: float) -> Request:
    ready, relax = max(stroke - 0.12, 0.9 * FLINCH_SECONDS), stroke + HELD_SECONDS
    style = actor.situation("gesture").style
    end = relax + RECOVERY_SECONDS / min(1.0, style.speed)
    times = HEAD_START_SECONDS, ready, ready, stroke, stroke + 0.15, relax, end
    request = gestures.gesture(actor.catalogue[reaction.upper()], style, "high", f"reflex.{reaction}", hand, times)
    (gesture,) = request.behaviours
    assert isinstance(gesture, Gesture)
    return replace(request, behaviours=(replace(gesture, threat=threat),), urgent=True)


def _move(actor: Actor, posture: Request, emotion: BasicEmotion, level: float, playing: bool) -> float:
    """Send the posture, and show the emotion with the other body parts. Return the seconds that it takes."""
    style = actor.situation("gesture").style
    spared: tuple[Part, ...] = ("right_arm",) if playing else ()
    free = expressions(actor.catalogue, emotion, posture.parts + spared) if level >= WORTH_SHOWING else []
    shown = show(free, style, "high", posture.source, posture.duration)
    actor.submit(replace(posture, behaviours=posture.behaviours + shown.behaviours, parts=posture.parts + shown.parts))
    if level >= WORTH_AN_AFTERMATH and not spared and (rest := expressions(actor.catalogue, emotion, shown.parts)):
        # It waits in its queue until the posture lets go of these parts.
        aftermath = show(rest, style, "mid", "reflex.aftermath")
        if not set(aftermath.parts).isdisjoint(posture.parts):
            actor.submit(replace(aftermath, patience=posture.duration + 0.5))
    return posture.duration
