"""The messages that sensors deliver, and those that tell them what the engine needs.

Positions are metres in stage space: Y up, origin on the floor under the screen's centre, +Z out toward the
visitor, +X to the character's left. Times are seconds on the host's clock. Recordings store these messages,
so a change to them is a change of the recording format.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Vec3 = tuple[float, float, float]
Throw = Literal["rock", "paper", "scissors"]
THROWS: tuple[Throw, ...] = ("rock", "paper", "scissors")
StimulusKind = Literal["lunge", "arm", "noise", "ball", "touch"]
Side = Literal["front", "left", "right", "above"]

JOINTS = (
    *("spine_base", "spine_mid", "neck", "head"),
    *("left_shoulder", "left_elbow", "left_wrist", "left_hand"),
    *("right_shoulder", "right_elbow", "right_wrist", "right_hand"),
    *("left_hip", "left_knee", "left_ankle", "left_foot"),
    *("right_hip", "right_knee", "right_ankle", "right_foot"),
    *("spine_shoulder", "left_hand_tip", "left_thumb", "right_hand_tip", "right_thumb"),
)
"""The joint names, in Kinect v2's order. Left and right are the person's own."""


class Unseen(StrEnum):
    """The reason why a body part has no reading. Work skipped to save time must never read as a vanished hand."""

    ABSENT = "absent"
    NOT_EXAMINED = "not_examined"


@dataclass(frozen=True, slots=True)
class Hand:
    """One observation of a hand. `shape` is None for a hand that shows no throw; `confidence` is 0..1."""

    shape: Throw | None
    confidence: float
    position: Vec3 | None = None


@dataclass(frozen=True, slots=True)
class Face:
    """One observation of a face. `smile` is 0..1, and a smile begins at 0.5."""

    smile: float


@dataclass(frozen=True, slots=True)
class Body:
    """One tracked person. `joints` holds only those of JOINTS that were seen.

    `position` is the head's, or None from a sensor that cannot tell, such as EMG.
    """

    track: int
    position: Vec3 | None
    joints: dict[str, Vec3] | Unseen = Unseen.NOT_EXAMINED
    left_hand: Hand | Unseen = Unseen.NOT_EXAMINED
    right_hand: Hand | Unseen = Unseen.NOT_EXAMINED
    face: Face | Unseen = Unseen.NOT_EXAMINED


@dataclass(frozen=True, slots=True)
class Frame:
    """Everybody that one sensor saw at `time`. A `still` is a photo: all there is to judge by."""

    sensor: str
    time: float
    bodies: tuple[Body, ...]
    still: bool = False
    type: Literal["frame"] = "frame"


@dataclass(frozen=True, slots=True)
class Cue:
    """Something that happened at `time`, reported once, at its onset.

    Perception finds arrive, leave, wave, smile, throw, too_close and startle in Frames, and gives handover
    when a visit passes to a companion. The same cues, and any of a site's own, can also come ready-made from
    outside. A startle may say what its `stimulus` was, and from which `side` of the character it came. The cue
    `ball` throws one, and is reported as such a startle. A throw that a sensor read says for how many
    seconds the hand had `held` that shape.
    """

    cue: str
    time: float
    hand: Throw | None = None
    confidence: float | None = None
    stimulus: StimulusKind | None = None
    side: Side | None = None
    held: float | None = None
    type: Literal["cue"] = "cue"


@dataclass(frozen=True, slots=True)
class Place:
    """Moves a visitor who arrived by cue, and whom no sensor tracks, to this head position."""

    position: Vec3
    time: float
    type: Literal["place"] = "place"


@dataclass(frozen=True, slots=True)
class Followed:
    """A report of who the partner is, and what is really being observed of them. Sent when it changes.

    `person` numbers people in order of appearance, whatever their track ids, and is None while the partner has
    no tracked body. `placed` and `face` say whether a sensor gave their position, and read their face, within
    the last second.
    """

    person: int | None = None
    placed: bool = False
    face: bool = False
    type: Literal["followed"] = "followed"


@dataclass(frozen=True, slots=True)
class Sensing:
    """What sensors must look for, each as the most times a second. At 0 they skip that work.

    `pose`, `face` and `hands` (the shape of a raised hand) are the partner's. `search` is for newcomers.
    With `hand_in_play` the partner has been asked to use a hand: it is followed closely, its movements neither
    startle nor are adopted, and the character gives its attention to nobody else.
    """

    pose: float = 5.0
    face: float = 0.0
    hands: float = 0.0
    search: float = 1.0
    hand_in_play: bool = False


EVERYTHING = Sensing(pose=7.5, face=10.0, hands=15.0)


@dataclass(frozen=True, slots=True)
class Interest:
    """A message that tells sensors what is worth examining now.

    `focus` is a name for `sensing`, for people to read. `partner` is the partner's track in each sensor that sees them.
    """

    focus: str = "everything"
    partner: tuple[tuple[str, int], ...] = ()
    sensing: Sensing = EVERYTHING
    type: Literal["interest"] = "interest"
