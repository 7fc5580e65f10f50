"""The messages that sensors deliver, and those that tell them what the engine needs.

Positions are metres in stage space: Y up, origin on the floor under the screen's centre, +Z out toward the
visitor, +X to the character's left. Times are seconds on the host's clock. Recordings store these messages,
so a change to them is a change of the recording format.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field
from pydantic_core import CoreSchema, core_schema

Vec3 = tuple[float, float, float]
Throw = Literal["rock", "paper", "scissors"]
THROWS: tuple[Throw, ...] = ("rock", "paper", "scissors")
StimulusKind = Literal["lunge", "arm", "noise", "ball", "touch"]
Side = Literal["front", "left", "right", "above"]
Thumb = Literal["up", "down"]
Fingers = Literal["palm", "open", "index", "closed"]
"""All straight with the palm to the sensor, all straight otherwise, only the index straight, or two or more curled."""

HEAD_CUES = ("nod", "shake")
THUMB_CUES = ("thumbs_up", "thumbs_down")
POINTING_CUES = ("point_left", "point_right")
ANSWER_CUES = (*HEAD_CUES, *THUMB_CUES, *POINTING_CUES, "heard")
"""The cues by which a visitor answers a question. Left and right are the person's own."""
SPEECH_CUES = ("speech_began", "speech_paused", "speech_ended")
"""Somebody starts to talk, reaches a place where a listener would nod, and stops. `heard` follows the stop."""
POSTURE_CUES = ("tilt_left", "tilt_right", "tilt_level", "lean_forward", "lean_back", "lean_upright")
"""The head tilts toward one of the person's shoulders or comes level, and the trunk leans or comes upright."""
PASSER_CUES = ("passer_by", "interested", "passed")
"""Somebody who is no visitor comes into view, slows down or looks, and goes without having become one."""
NOD_RATE = 10.0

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

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: object, _handler: object) -> CoreSchema:
        """Read and write members as plain strings. Pydantic's own way puts each seen part into an error's text."""
        members = {member.value: member for member in cls}
        return core_schema.no_info_after_validator_function(
            members.__getitem__,
            core_schema.literal_schema(list(members)),
            serialization=core_schema.simple_ser_schema("str"),
        )


@dataclass(frozen=True, slots=True)
class Hand:
    """One observation of a hand. `shape` is None for a hand that shows no throw; `confidence` is 0..1.

    `thumb` is set for a thumbs-up or a thumbs-down. A sensor that sees `fingers` says how they are held, and where
    the `tip` of the middle finger is, or of an index that points. `position` is the palm's.
    """

    shape: Throw | None
    confidence: float
    position: Vec3 | None = None
    thumb: Thumb | None = None
    fingers: Fingers | None = None
    tip: Vec3 | None = None


@dataclass(frozen=True, slots=True)
class Face:
    """One observation of a face. `smile` is 0..1, and a smile begins at 0.5."""

    smile: float


@dataclass(frozen=True, slots=True)
class HeadDirection:
    """Where a head points, in degrees. At 0 and 0 it points at the screen, or in a photo at the camera.

    `yaw` is positive to the person's own right, `pitch` upward, and `roll` toward their right shoulder.
    A `rough` one comes from the body's pose: it tells who faces the screen, and is too unsteady for nods.
    """

    yaw: float
    pitch: float
    roll: float = 0.0
    rough: bool = False


@dataclass(frozen=True, slots=True)
class Body:
    """One tracked person. `joints` holds only those of JOINTS that were seen.

    `position` is the head's, or None from a sensor that cannot tell, such as EMG.
    """

    track: int
    position: Vec3 | None
    joints: Annotated[dict[str, Vec3] | Unseen, Field(union_mode="left_to_right")] = Unseen.NOT_EXAMINED
    left_hand: Hand | Unseen = Unseen.NOT_EXAMINED
    right_hand: Hand | Unseen = Unseen.NOT_EXAMINED
    face: Face | Unseen = Unseen.NOT_EXAMINED
    head_direction: HeadDirection | None = None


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

    Perception finds arrive, leave, wave, smile, throw, too_close, startle, ANSWER_CUES and PASSER_CUES in Frames,
    and gives handover when a visit passes to a companion. The same cues, and any of a site's own, can also come
    ready-made from outside. A startle may say what its `stimulus` was, and from which `side` of the character it
    came. The cue `ball` throws one, and is reported as such a startle. A throw that a sensor read says for how
    many seconds the hand had `held` that shape. `heard` has the `answer` that was said, or none if that is unsure,
    and the time at which the speech ended. It has the `text` only where free text was asked for.
    """

    cue: str
    time: float
    hand: Throw | None = None
    confidence: float | None = None
    stimulus: StimulusKind | None = None
    side: Side | None = None
    held: float | None = None
    answer: str | None = None
    text: str | None = None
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
    the last second. `facing` says whether their head points at the screen, and is None while no sensor can tell.
    """

    person: int | None = None
    placed: bool = False
    face: bool = False
    facing: bool | None = None
    type: Literal["followed"] = "followed"


@dataclass(frozen=True, slots=True)
class Listening:
    """What to listen for: each expected answer with the phrases that mean it, and whether to transcribe `free_text`."""

    answers: tuple[tuple[str, tuple[str, ...]], ...] = ()
    free_text: bool = False

    @classmethod
    def to(cls, answers: Iterable[str]) -> "Listening":
        """Listen for answers that are said as they are named. Yes, no and numbers are known in their usual forms."""
        return cls(tuple((answer, (answer.replace("_", " "),)) for answer in answers))


@dataclass(frozen=True, slots=True)
class Sensing:
    """What sensors must look for, each as the most times a second. At 0 they skip that work.

    `pose`, `face` and `hands` (the shape of a raised hand) are the partner's. `search` is for newcomers.
    With `hand_in_play` the partner has been asked to use a hand: it is followed closely, its movements neither
    startle nor are adopted, and the character gives its attention to nobody else.
    `nods` (with shakes), `thumbs` and `pointing` are answers, which anybody in the partner's group may give.
    A microphone is heeded only while there is `listening`. With `postures`, POSTURE_CUES are found.
    """

    pose: float = 5.0
    face: float = 0.0
    hands: float = 0.0
    search: float = 1.0
    hand_in_play: bool = False
    nods: bool = False
    thumbs: bool = False
    pointing: bool = False
    listening: Listening | None = None
    postures: bool = False

    @property
    def asks(self) -> bool:
        """Whether some answer or posture is looked for."""
        return self.nods or self.thumbs or self.pointing or self.postures

    def including(self, cues: Collection[str]) -> "Sensing":
        """Return these rates, with whatever else it takes to find the answers among `cues`."""
        nods = self.nods or any(cue in cues for cue in HEAD_CUES)
        return replace(
            self,
            face=max(self.face, NOD_RATE) if nods else self.face,
            nods=nods,
            thumbs=self.thumbs or any(cue in cues for cue in THUMB_CUES),
            pointing=self.pointing or any(cue in cues for cue in POINTING_CUES),
        )


EVERYTHING = Sensing(pose=7.5, face=10.0, hands=15.0).including(ANSWER_CUES)


@dataclass(frozen=True, slots=True)
class Interest:
    """A message that tells sensors what is worth examining now.

    `focus` is a name for `sensing`, for people to read. `partner` is the partner's track in each sensor that sees them.
    """

    focus: str = "everything"
    partner: tuple[tuple[str, int], ...] = ()
    sensing: Sensing = EVERYTHING
    type: Literal["interest"] = "interest"
