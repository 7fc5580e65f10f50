"""A BML block as data, whatever dialect it was read from or will be written in.

Names and values are BML 1.0's. Angles are degrees and times are seconds from the block's start.
"""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from realact.messages.reflex import Threat
from realact.messages.speech import Voicing
from realact.messages.style import GESTURE_SYNCS, Style

Influence = Literal["EYES", "HEAD", "SHOULDER", "WAIST", "WHOLE"]
Direction = Literal["RIGHT", "UPRIGHT", "UP", "UPLEFT", "LEFT", "DOWNLEFT", "DOWN", "DOWNRIGHT"]
Mode = Literal["LEFT_HAND", "RIGHT_HAND", "BOTH_HANDS"]
Side = Literal["LEFT", "RIGHT", "BOTH"]
Composition = Literal["MERGE", "APPEND", "REPLACE"]


@dataclass(frozen=True, slots=True)
class SyncRef:
    """A reference to a sync point, written `[block:]behaviour:sync`, plus `offset` seconds."""

    behaviour: str
    sync: str
    offset: float = 0.0
    block: str | None = None


Time = float | SyncRef


@dataclass(frozen=True, slots=True, kw_only=True)
class _Behaviour:
    id: str
    sync: dict[str, Time] = field(default_factory=dict)
    style: Style | None = None
    required: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Gaze(_Behaviour):
    """A gaze, which turns the joints from the eyes down to `influence`. Those below keep their last target."""

    target: str
    influence: Influence | None = None
    offset_angle: float = 0.0
    offset_direction: Direction | None = None
    shift: bool = False
    kind: Literal["gaze"] = "gaze"


@dataclass(frozen=True, slots=True, kw_only=True)
class Head(_Behaviour):
    """A head movement, such as a nod or a shake."""

    lexeme: str
    repetition: int = 1
    amount: float = 0.5
    kind: Literal["head"] = "head"


@dataclass(frozen=True, slots=True, kw_only=True)
class HeadDirectionShift(_Behaviour):
    """A lasting turn of the head toward a target."""

    target: str
    kind: Literal["headDirectionShift"] = "headDirectionShift"


@dataclass(frozen=True, slots=True, kw_only=True)
class Gesture(_Behaviour):
    """A gesture, named by its lexeme.

    A `threat` says what a reflex answers. A realizer that ignores it plays the gesture straight ahead.
    """

    lexeme: str
    mode: Mode | None = None
    threat: Threat | None = None
    kind: Literal["gesture"] = "gesture"


@dataclass(frozen=True, slots=True, kw_only=True)
class Pointing(_Behaviour):
    """A gesture that points at a target."""

    target: str
    mode: Mode | None = None
    kind: Literal["pointing"] = "pointing"


@dataclass(frozen=True, slots=True, kw_only=True)
class FaceFacs(_Behaviour):
    """A movement of one facial action unit. Where several overlap on a unit, the strongest shows."""

    au: int
    amount: float = 0.5
    side: Side = "BOTH"
    kind: Literal["faceFacs"] = "faceFacs"


@dataclass(frozen=True, slots=True)
class FaceLexeme:
    """A named facial expression and its amount."""

    lexeme: str
    amount: float = 0.5


@dataclass(frozen=True, slots=True, kw_only=True)
class FaceBehaviour(_Behaviour):
    """A facial expression: BML's face, faceLexeme or faceShift. `amount` scales every lexeme."""

    lexemes: tuple[FaceLexeme, ...]
    amount: float = 1.0
    shift: bool = False
    kind: Literal["face"] = "face"


@dataclass(frozen=True, slots=True)
class PostureElement:
    """The pose of one body part within a posture."""

    part: str
    lexeme: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Posture(_Behaviour):
    """A posture. A shift changes only the parts that it names; its `style` becomes that of the resting body."""

    stance: str | None = None
    poses: tuple[PostureElement, ...] = ()
    shift: bool = False
    kind: Literal["posture"] = "posture"


@dataclass(frozen=True, slots=True, kw_only=True)
class Locomotion(_Behaviour):
    """A walk to a target. `facing` is the final heading, in degrees to its left from facing the room."""

    target: str
    manner: str = "WALK"
    facing: float | None = None
    kind: Literal["locomotion"] = "locomotion"


@dataclass(frozen=True, slots=True)
class Mark:
    """A sync point within speech, before the character at `index` of its text.

    `time` is the seconds into the speech at which a recording of it gets there, if that is known.
    """

    id: str
    index: int
    time: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Speech(_Behaviour):
    """A text to be spoken, with the sync points marked in it. `voicing` is the timing of its sound, if it has one.

    Neither that nor `captioned` is written as BML: they are for the built-in stage.
    """

    text: str
    marks: tuple[Mark, ...] = ()
    voicing: Voicing | None = None
    captioned: bool = True
    kind: Literal["speech"] = "speech"


@dataclass(frozen=True, slots=True, kw_only=True)
class Wait(_Behaviour):
    """A pause that other behaviours can be timed by."""

    duration: float | None = None
    kind: Literal["wait"] = "wait"


Behaviour = Annotated[
    Gaze
    | Head
    | HeadDirectionShift
    | Gesture
    | Pointing
    | FaceFacs
    | FaceBehaviour
    | Posture
    | Locomotion
    | Speech
    | Wait,
    Field(discriminator="kind"),
]


@dataclass(frozen=True, slots=True)
class Constraint:
    """A timing constraint: all `syncs` coincide, or all come before or after `ref`."""

    relation: Literal["synchronize", "before", "after"]
    syncs: tuple[Time, ...]
    ref: Time | None = None
    required: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class BlockCommand(_Behaviour):
    """One of ASAP's commands, which interrupts or activates the block `target` when it starts.

    An interrupt stops only the behaviours in `include`, if that names any, and spares those in `exclude`.
    """

    kind: Literal["interrupt", "activate"]
    target: str
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Block:
    """A BML block: behaviours, their constraints, and how they combine with other blocks.

    `interrupts` names earlier blocks that stop as this one starts. With no behaviours, it is a cancel.

    It waits for the blocks in `after`. With `preplan` it also waits until another block `activates` it.
    """

    id: str
    behaviours: tuple[Behaviour, ...] = ()
    constraints: tuple[Constraint, ...] = ()
    composition: Composition = "MERGE"
    character: str | None = None
    interrupts: tuple[str, ...] = ()
    commands: tuple[BlockCommand, ...] = ()
    after: tuple[str, ...] = ()
    preplan: bool = False
    activates: tuple[str, ...] = ()

    @property
    def timed(self) -> "tuple[Timed, ...]":
        return self.behaviours + self.commands


Timed = Behaviour | BlockCommand
"""Anything in a block that has sync points."""


def sync_names(behaviour: Timed) -> tuple[str, ...]:
    """Return the names of a behaviour's sync points, in the order in which they pass."""
    match behaviour:
        case Gesture() | Pointing() | Head():
            return GESTURE_SYNCS
        case FaceFacs() | FaceBehaviour(shift=False):
            return "start", "attackPeak", "relax", "end"
        case Gaze(shift=False) | Posture(shift=False):
            return "start", "ready", "relax", "end"
        case Speech(marks=marks):
            return "start", *(mark.id for mark in marks), "end"
    return "start", "end"
