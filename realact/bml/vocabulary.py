"""Maps the lexemes of BML 1.0, Greta, ASAP and SmartBody to our gestures, head moves, faces and postures.

Their names are made of words, as in ChrBrad@Idle01_BeatLowLf01 or ask_Ges_B, so they are matched word by word.
"""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache

from realact.bml.document import Mode, Side

GESTURE_WORDS = {
    "WAVE": "WAVE, GREET, GREETING, HELLO, BYE, GOODBYE",
    "SHRUG": "SHRUG, UNCERTAINTY, INDIFFERENCE, EMPTY",
    "SCRATCH_HEAD": "SCRATCH HEAD, SCRATCH TEMPLE",
    "SCRATCH_CHEST": "SCRATCH CHEST, BELLY",
    "WRING_HANDS": "TOUCH HANDS, SQUEEZE HAND, OBJECT MANIP",
    "TOUCH_CHIN": "THINK, CONTEMPLATE",
    "STRETCH": "STRETCH",
    "WEIGHT_SHIFT_LEFT": "WEIGHT SHIFT",
    "FOLD_ARMS": "ARMS CROSSED",
    "CLASP_HANDS": "HANDS TOGETHER",
    "POINT_SELF": "ME, MYSELF",
    "POINT_YOU": "YOU, INDEX, POINT",
    "REFUSE": "REFUSE, NEGATE, NEGATION, NEGATIVE, NO",
    "STOP": "STOP",
    "THUMBS_UP": "ALLRIGHT, ALRIGHT, THUMB UP",
    "WIDE": "LARGE, SPREAD, SURROUND, INCLUSIVITY, WE",
    "TINY": "TINY",
    "OFFER": "OFFER, ASK, SUGGEST, QUESTION, PLEA, HERE, INFORM",
    "BEAT": "BEAT, CHOP, RHYTHM, OBLIGATION, INTENSIFIER, CONTRAST",
}
POSTURE_WORDS = {
    "LEAN_BACK": "RECLINE, LEAN BACK, LEAN BACKWARD, LEANING BACKWARD",
    "LEAN_FORWARD": "LEAN, LEANING FORWARD",
    "ARMS_CROSSED": "ARMS CROSSED, FOLD ARMS",
    "ARMS_AKIMBO": "AKIMBO, HANDS ON HIPS",
    "ARMS_DOWN": "HANDS AT SIDE, ARMS NEUTRAL",
    "HANDS_CLASPED": "HANDS TOGETHER, CLASP HANDS",
    "LEGS_STRAIGHT": "LEGS NEUTRAL, LEGS OPEN",
    "UPRIGHT": "NEUTRAL, IDLE",
}
HEAD_WORDS = {"NOD": "NOD, X", "SHAKE": "SHAKE, Y", "TILT": "TILT, TOSS, WIGGLE, WAGGLE, Z"}
_MODE_WORDS: dict[str, Mode] = {
    **dict.fromkeys(("LF", "L", "LEFT"), "LEFT_HAND"),
    **dict.fromkeys(("RT", "R", "RIGHT"), "RIGHT_HAND"),
    **dict.fromkeys(("BT", "B", "BOTH"), "BOTH_HANDS"),
}

# The action units of each, with LEFT or RIGHT left out of its name. The emotions' are Ekman's usual sets.
FACES: dict[str, dict[int, float]] = {
    "OBLIQUE_BROWS": {1: 1.0, 4: 0.6},
    "RAISE_BROWS": {1: 1.0, 2: 1.0},
    "LOWER_BROWS": {4: 1.0},
    "RAISE_MOUTH_CORNERS": {12: 1.0},
    "LOWER_MOUTH_CORNERS": {15: 1.0},
    "OPEN_MOUTH": {25: 1.0, 26: 1.0},
    "OPEN_LIPS": {25: 1.0},
    "WIDEN_EYES": {5: 1.0},
    "CLOSE_EYES": {43: 1.0},
    "BLINK": {45: 1.0},
    "JOY": {6: 0.8, 12: 1.0, 25: 0.3},
    "POLITENESS": {12: 0.5},
    "SADNESS": {1: 1.0, 4: 0.5, 15: 0.8},
    "ANGER": {4: 1.0, 5: 0.4, 7: 0.7, 23: 0.7},
    "FEAR": {1: 0.9, 2: 0.5, 4: 0.5, 5: 0.9, 20: 0.7, 26: 0.3},
    "SURPRISE": {1: 0.9, 2: 0.9, 5: 0.7, 26: 0.6},
    "DISGUST": {9: 0.9, 15: 0.5, 16: 0.4},
    "NEUTRAL": {},
}
FACE_WORDS = {
    "RAISE_BROWS": "RAISE BROW, RAISE BROWS, RAISE EYEBROWS, HSTAR",
    "LOWER_BROWS": "LOWER BROW, LOWER BROWS, FROWN",
    "RAISE_MOUTH_CORNERS": "RAISE MOUTH CORNER",
    "LOWER_MOUTH_CORNERS": "LOWER MOUTH CORNER",
    "POLITENESS": "SMILE SMALL",
    "JOY": "SMILE, HAPPY, HAPPINESS",
    "SADNESS": "SAD",
    "ANGER": "ANGRY",
}
_LIBRARY_WORDS = {"GES", "POS", "ADAPTOR", "DEICTIC", "METAPHORIC", "EMBLEM", "RHYTHM"}
_QUALIFIERS = {"LEFT", "RIGHT", "BIG", "MIDDLE", "SMALL", "OPEN", "BODY", "EYEBROWS", "LEAN", "ARMS", "SWEEP"}
_HEAD_POSE_DEGREES = 20.0
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_UNIT = re.compile(r"AU(\d{1,2})(?:_(?:LEFT|RIGHT|BOTH))?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class HeadPose:
    """A head pose in degrees at amount 1: turned to the character's left, raised, and tilted to its left shoulder."""

    left: float
    up: float
    roll: float


def find_gesture(lexeme: str, mode: Mode | None, known: Container[str]) -> tuple[str, Mode | None]:
    """Return our lexeme, which is in `known` only if one fits, and the hands that the name or `mode` asks for."""
    if lexeme.upper() in known:
        return lexeme.upper(), mode
    named = next((_MODE_WORDS[word] for word in reversed(_words(lexeme)) if word in _MODE_WORDS), None)
    return _match(lexeme, GESTURE_WORDS, known), mode or named


def find_posture(lexeme: str, known: Container[str]) -> str:
    return _match(lexeme, POSTURE_WORDS, known)


def find_head_move(lexeme: str) -> str:
    return _match(lexeme, HEAD_WORDS, HEAD_WORDS)


def find_head_pose(lexeme: str) -> HeadPose | None:
    """Parse one of Greta's head poses, such as Up_Left or Down_Aside_Right, where aside is a tilt."""
    words = set(_words(lexeme))
    if not words or not words <= {"UP", "DOWN", "LEFT", "RIGHT", "ASIDE"}:
        return None
    left = _HEAD_POSE_DEGREES * (("LEFT" in words) - ("RIGHT" in words))
    up = _HEAD_POSE_DEGREES * (("UP" in words) - ("DOWN" in words))
    return HeadPose(0.0, up, left) if "ASIDE" in words else HeadPose(left, up, 0.0)


def find_face(lexeme: str) -> tuple[dict[int, float], Side] | None:
    """Return a face lexeme's action units and side. A lexeme like AU12 or AU12_LEFT is that unit."""
    words = _words(lexeme)
    side: Side = "LEFT" if "LEFT" in words else "RIGHT" if "RIGHT" in words else "BOTH"
    if unit := _UNIT.fullmatch(lexeme):
        return {int(unit[1]): 1.0}, side
    units = FACES.get(_match(lexeme, FACE_WORDS, FACES))
    return None if units is None else (units, side)


def _match(lexeme: str, table: dict[str, str], known: Container[str]) -> str:
    """Return `lexeme` if it is `known` in any spelling, or the first known entry with a phrase that it is made of."""
    for spelled in lexeme.upper(), "_".join(_words(lexeme)):
        if spelled in known:
            return spelled
    words = set(_words(lexeme))
    # Only a name from a library may have words to spare. Otherwise NO_SUCH_GESTURE would be taken for a no.
    spare = words if "@" in lexeme or words & _LIBRARY_WORDS else _QUALIFIERS
    for ours, phrases in table.items():
        for phrase in map(set, map(str.split, phrases.split(","))):
            if ours in known and phrase <= words <= phrase | spare:
                return ours
    return lexeme


@lru_cache(maxsize=256)
def _words(lexeme: str) -> tuple[str, ...]:
    """Split a lexeme into words, without the character's name that SmartBody puts before an @."""
    return tuple(word.upper() for word in _WORD.findall(lexeme[-200:].rpartition("@")[2]))
