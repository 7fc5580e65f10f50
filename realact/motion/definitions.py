"""The schema of gesture files. docs/gestures.md explains it to those who write one."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from realact.base.errors import suggest
from realact.base.settings import Settings
from realact.messages.style import GESTURE_SYNCS, BodyPart, GestureKind

LONGEST_GESTURE = 120.0
MOST_KEYS = 5000

Spot = Literal["crown", "forehead", "ear", "chin", "neck", "chest", "belly", "hip", "side", "other_arm"]
HandShape = Literal[
    "relaxed", "open", "flat", "cup", "claw", "loose_fist", "fist", "point", "scissors", "thumb_up", "pinch"
]
Triple = tuple[float, float, float]
FootPose = tuple[float, ...]
"""Metres to the left, up and forward of where a foot stands, and radians that its toes turn left and down."""
Curls = tuple[float, float, float, float, float]
_DIRECTIONS = {
    "out": (1, 0, 0),
    "in": (-1, 0, 0),
    "up": (0, 1, 0),
    "down": (0, -1, 0),
    "forward": (0, 0, 1),
    "back": (0, 0, -1),
}


def _chosen(word: str, choices: tuple[str, ...]) -> str:
    for choice in choices:
        if choice.casefold().replace("_", "") == word.strip().casefold().replace("_", ""):
            return choice
    raise ValueError(f"'{word}' is not a choice; {suggest(word, choices)}")


def _are_numbers(value: Any, count: int, low: float, high: float) -> bool:
    return (
        isinstance(value, list | tuple)
        and len(value) == count
        and all(isinstance(each, int | float) and low <= each <= high for each in value)
    )


def _place(value: Any) -> Any:
    if not _are_numbers(value, 3, -1, 1):
        raise ValueError(f"give [out, up, forward] in metres, each from -1 to 1, not {value!r:.60}.")
    return tuple(map(float, value))


def _direction(value: Any) -> Any:
    if isinstance(value, str):
        steps = [_DIRECTIONS[_chosen(word, tuple(_DIRECTIONS))] for word in value.replace(",", " ").split()]
        value = [sum(step[axis] for step in steps) for axis in range(3)]
    if not _are_numbers(value, 3, -1e3, 1e3) or max(map(abs, value)) < 1e-3:
        raise ValueError('this points nowhere; give words such as "up forward", or [out, up, forward].')
    return tuple(map(float, value))


def _hand(value: Any) -> Any:
    if isinstance(value, str):
        return _chosen(value, get_args(HandShape))
    if not _are_numbers(value, 5, 0, 1):
        raise ValueError("give a hand shape, or five curls from 0 to 1, thumb first.")
    return tuple(value)


def _moment(value: Any) -> Any:
    if isinstance(value, str):
        return _chosen(value, GESTURE_SYNCS)
    if not _are_numbers([value], 1, 0, LONGEST_GESTURE):
        raise ValueError(f"give the name of a sync point, or seconds from 0 to {LONGEST_GESTURE:g}.")
    return float(value)


def _sync(times: tuple[float, ...]) -> tuple[float, ...]:
    if len(times) != len(GESTURE_SYNCS):
        raise ValueError(f"give 7 times in seconds, not {len(times)}: {', '.join(GESTURE_SYNCS)}.")
    if times[0] != 0 or any(later < earlier for earlier, later in pairwise(times)):
        raise ValueError("the times must begin with 0 and never decrease.")
    if not 0 < times[-1] <= LONGEST_GESTURE:
        raise ValueError(f"a gesture must end after 0 and within {LONGEST_GESTURE:g} seconds.")
    return times


_Position = Annotated[Triple, PlainValidator(_place)]
_Direction = Annotated[Triple, PlainValidator(_direction)]
Moment = Annotated[str | float, PlainValidator(_moment)]
_Part = Annotated[BodyPart, BeforeValidator(lambda word: _chosen(str(word), get_args(BodyPart)))]
EMOTIONS = ("happy", "sad", "angry", "fear", "disgust", "surprise")
Emotions = Annotated[
    tuple[Annotated[str, AfterValidator(lambda word: _chosen(word, EMOTIONS))], ...],
    BeforeValidator(lambda written: [written] if isinstance(written, str) else written),
]
Category = Literal["locomotion", "interaction", "communication", "emotional"]
Degrees = Annotated[float, Field(ge=-60, le=60)]


class Key(Settings):
    """A keyframe of a gesture, at a sync point or a time in seconds."""

    at: Moment = "stroke"


class ArmKey(Key):
    """A keyframe for one hand. Directions are those of the hand's own side: `out` is away from the midline."""

    wrist: _Position | None = None
    touch: Annotated[Spot, BeforeValidator(lambda word: _chosen(str(word), get_args(Spot)))] | None = None
    offset: _Position = (0.0, 0.0, 0.0)
    using: Literal["wrist", "palm", "fingertips"] = "palm"
    palm: _Direction | None = None
    fingers: _Direction | None = None
    hand: Annotated[HandShape | Curls, PlainValidator(_hand)] = "relaxed"
    elbow: float = Field(15.0, ge=-20, le=120)
    bend: Degrees = 0.0
    tilt: Degrees = 0.0

    @model_validator(mode="after")
    def _is_in_one_place(self) -> Self:
        if self.wrist and self.touch:
            raise ValueError("give either wrist or touch, not both.")
        return self


class BodyKey(Key):
    """A keyframe of offsets for the rest of the body, in degrees and metres. Sideways is to its right."""

    hips_side: float = Field(0.0, ge=-0.1, le=0.1)
    hips_up: float = Field(0.0, ge=-0.45, le=0)
    hips_forward: float = Field(0.0, ge=-0.4, le=0.15)
    hips_turn: Degrees = 0.0
    hips_tilt: Degrees = 0.0
    lean: Degrees = 0.0
    twist: Degrees = 0.0
    side_bend: Degrees = 0.0
    slump: Degrees = 0.0
    head_down: Degrees = 0.0
    head_turn: Degrees = 0.0
    head_tilt: Degrees = 0.0
    shrug_left: Degrees = 0.0
    shrug_right: Degrees = 0.0
    hunch: Degrees = 0.0


def _carried_over(keys: tuple[Key, ...]) -> tuple[Key, ...]:
    """Fill in what each key leaves out from the key before it."""
    whole = list(keys[:1])
    for key in keys[1:]:
        changes = {name: getattr(key, name) for name in key.model_fields_set | {"at"}}
        if changes.keys() & {"wrist", "touch"}:
            changes = {"wrist": None, "touch": None, "offset": (0.0, 0.0, 0.0)} | changes
        whole.append(whole[-1].model_copy(update=changes))
    if whole and isinstance(whole[0], ArmKey) and not (whole[0].wrist or whole[0].touch):
        raise ValueError("the first key must say where the hand is, with wrist or touch.")
    return tuple(whole)


ArmKeys = Annotated[tuple[ArmKey, ...], Field(max_length=MOST_KEYS), AfterValidator(_carried_over)]
BodyKeys = Annotated[tuple[BodyKey, ...], Field(max_length=MOST_KEYS), AfterValidator(_carried_over)]


class GestureDefinition(Settings):
    """One table of a gesture file: keys, or a clip from which keys are made."""

    kind: GestureKind = "emblem"
    sync: Annotated[tuple[float, ...], AfterValidator(_sync)] = ()
    parts: tuple[_Part, ...] = ()
    spacious: bool = False
    emotions: Emotions = ()
    category: Annotated[Category, BeforeValidator(lambda word: _chosen(str(word), get_args(Category)))] | None = None
    widest: float = Field(0.48, ge=0.25, le=1)
    joining_in: float = Field(1.0, ge=0, le=1.5)
    right: ArmKeys = ()
    left: ArmKeys = ()
    both: ArmKeys = ()
    body: BodyKeys = ()
    clip: str | None = None
    legs: bool = True
    clip_start: float = Field(0.0, ge=0)
    clip_end: float | None = Field(None, gt=0)
    joints: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        tracks = {"right": self.right, "left": self.left, "both": self.both, "body": self.body}
        if any(tracks.values()) == bool(self.clip):
            raise ValueError("give either keys (right, left, both or body) or a clip.")
        if self.both and (self.right or self.left):
            raise ValueError("give either both, or right and left.")
        if not (self.clip or self.sync):
            raise ValueError(f"sync is required: the times of {', '.join(GESTURE_SYNCS)}.")
        for name, keys in tracks.items():
            times = [self.time_of(key) for key in keys]
            for number, (before, time) in enumerate(pairwise([0.0, *times]), 1):
                if not before <= time <= self.sync[-1]:
                    raise ValueError(f"{name}[{number}] is at {time:g} s; keep keys in order and within the gesture.")
        return self

    def time_of(self, key: Key) -> float:
        return self.sync[GESTURE_SYNCS.index(key.at)] if isinstance(key.at, str) else key.at

    def is_left_handed(self) -> bool:
        return bool(self.left and not self.right)

    def touches_the_body(self) -> bool:
        return any(key.touch for keys in self.arm_keys() for key in keys)

    def arm_keys(self, mirrored: bool = False) -> tuple[tuple[ArmKey, ...], tuple[ArmKey, ...]]:
        """Return the keys of the left arm and of the right. A gesture with a single arm counts as right-handed."""
        left, right = self.left or self.both, self.right or self.both
        return (right, left) if mirrored != self.is_left_handed() else (left, right)

    def body_parts(self) -> tuple[BodyPart, ...]:
        """Return the body parts that the gesture occupies. If it uses an arm, its body keys occupy nothing."""
        left, right = self.arm_keys()
        if self.parts or right:
            return self.parts or (("left_arm", "right_arm") if left else ("right_arm",))
        owners: dict[str, BodyPart] = {"hips": "legs", "head": "head", "shrug": "shoulders"}
        moved = [name for key in self.body for name, value in key if value and name != "at"]
        return tuple(dict.fromkeys(owners.get(name.split("_")[0], "torso") for name in moved)) or ("torso",)


class FullBodyGesture(GestureDefinition):
    """A gesture from a clip with legs. `feet` has the left foot and the right at each of its body keys."""

    feet: tuple[tuple[FootPose, FootPose], ...] = ()

    def body_parts(self) -> tuple[BodyPart, ...]:
        left, right = self.arm_keys()
        arms: tuple[BodyPart, ...] = ("left_arm", "right_arm")
        return self.parts or (*arms[(not left) + (not right) :], "legs")
