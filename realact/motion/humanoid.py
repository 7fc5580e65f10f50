"""Finds the joints of a human body among the bones of a BVH skeleton or an avatar, whatever they are called there."""

import re
from collections.abc import Iterable, Mapping

from realact.base.errors import InputError, suggest
from realact.motion.bvh_reader import Bvh

_SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
_FINGERS = {"Thumb": "thumb", "Index": "index", "Middle": "middle mid", "Ring": "ring", "Pinky": "pinky little"}
_RIG_PREFIX = re.compile(
    r"^(.*[:|])?(mixamorig\d*|bip\d*|j_bip(_c)?|cc_base|def(?=[-_])|[fm]_avg|character\d*_)?", re.IGNORECASE
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def _finger_names(finger: str, segment: int) -> str:
    number, names = list(_FINGERS).index(finger), _FINGERS[finger].split()
    # VRM 1 counts the thumb from its metacarpal, and Unity from its proximal bone.
    links = ("proximal", "intermediate") if number else ("metacarpal proximal", "intermediate proximal")
    endings = str(segment), *(*links, "distal")[segment - 1].split()
    spelled = [prefix + name + ending for ending in endings for prefix in ("hand", "", "f") for name in names]
    return " ".join([*spelled, f"finger{number}{segment - 1 or ''}"])


# The names of Mixamo, Unity and VRM, Unreal, 3ds Max, Character Creator, Daz, MakeHuman, SMPL, Kinect and CMU.
# The likeliest is first. A bone plays only the first joint that takes it, so a "shoulder" is the collarbone only if
# something else is the upper arm, and a "leg" is the thigh only if something else is the shin.
_CENTRAL = {
    "Hips": "hips hip pelvis spinebase",
    "Spine": "spine waist abdomenlower abdomen spinemid",
    "Spine1": "chest spine1 chestlower",
    "Spine2": "upperchest spine2 chestupper spineshoulder",
    "Neck": "neck neck1 necktwist1 necklower",
    "Head": "head skull",
}
_SIDED = {
    "Eye": "eye eyesmplhf",
    "Arm": "upperarm uparm arm shldr shldrbend humerus upperarm1 shoulder",
    "Shoulder": "shoulder clavicle collar",
    "ForeArm": "forearm lowerarm lowarm forearmbend elbow radius lowerarm1",
    "Hand": "wrist hand",
    "Leg": "lowerleg lowleg shin calf knee tibia lowerleg1 leg",
    "UpLeg": "upleg upperleg thigh thighbend femur upperleg1 hip leg",
    "Foot": "ankle foot",
    "ToeBase": "toebase toe toes toe0 ball foot",
    **{f"Hand{finger}{segment}": _finger_names(finger, segment) for finger in _FINGERS for segment in (3, 2, 1)},
}
_NAMES = {joint: names.split() for joint, names in _CENTRAL.items()} | {
    side + joint: [
        spelling
        for name in names.split()
        for mark in (side.lower(), side[0].lower())
        for spelling in (mark + name, name + mark)
    ]
    for side in ("Left", "Right")
    for joint, names in _SIDED.items()
}
# Rigs whose numbers mean something else. MakeHuman counts its spine downward, and fingers from 1 where 3ds Max has 0.
_SPINE_FROM_ONE = {"Spine": ["spine1"], "Spine1": ["spine2"], "Spine2": ["spine3"]}
_MAKEHUMAN = {"Hips": ["root"], "Spine": ["spine4"], "Spine1": ["spine2"], "Spine2": ["spine1"]} | {
    f"{side}Hand{finger}{segment}": [f"{side.lower()}finger{number}{segment}"]
    for side in ("Left", "Right")
    for number, finger in enumerate(_FINGERS, 1)
    for segment in (1, 2, 3)
}

_BVH_PARTS = ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase"]
_BVH_PARTS += [f"Hand{finger}{segment}" for finger in _FINGERS for segment in (1, 2)]
_BVH_JOINTS = {"Head": "Head"} | {
    side + part.removesuffix("Base"): side + part for side in ("Left", "Right") for part in _BVH_PARTS
}
"""The joints that are taken from a clip, by the names that users give them. The rest follow from how it is joined."""
_REQUIRED = [side + joint for side in ("Left", "Right") for joint in ("Arm", "ForeArm", "Hand", "UpLeg")]


def match_names(bones: Iterable[tuple[str, int]]) -> dict[str, int]:
    """Find the index that plays each of JOINTS, among bones' names and indices. Of two alike, the first counts."""
    free: dict[str, int] = {}
    for name, index in bones:
        free.setdefault(_plain(name), index)
    names = _NAMES
    if {"leftupperarm1", "spine5"} <= free.keys() and "leftupperarm" not in free:
        names = names | _MAKEHUMAN
    elif {"spine1", "spine2", "spine3"} <= free.keys() and "spine" not in free:
        names = names | _SPINE_FROM_ONE
    found = {}
    for joint, spellings in names.items():
        if taken := next(filter(free.__contains__, spellings), None):
            found[joint] = free.pop(taken)
    return found


def find_joints(bvh: Bvh, given: Mapping[str, str], source: str, *, handless: bool = False) -> dict[str, int]:
    """Return the index in `bvh` of each of our joints. `given` has the file's names for any that are not guessed.

    With `handless`, the end of a forearm that has no hand counts as its wrist.
    """
    names = {joint.name: index for index, joint in enumerate(bvh.joints) if joint.name}
    shared = _shared_prefix(list(names)[1:])
    matched = match_names((name[shared:], index) for name, index in names.items())
    found = {role: matched[joint] for role, joint in _BVH_JOINTS.items() if joint in matched}
    ours = {joint.casefold(): joint for joint in _BVH_JOINTS}
    for joint, name in given.items():
        if joint.casefold() not in ours:
            raise InputError(f"{source}: joints.{joint}: not a joint that is used; {suggest(joint, _BVH_JOINTS)}")
        if name not in names:
            raise InputError(f"{source}: joints.{joint}: the clip has no '{name}'; {suggest(name, names)}")
        found[ours[joint.casefold()]] = names[name]
    for index, joint_below in enumerate(bvh.joints if handless else ()):
        for side in "Left", "Right":
            if not joint_below.name and joint_below.parent == found.get(side + "ForeArm"):
                found.setdefault(side + "Hand", index)
    if missing := [joint for joint in _REQUIRED if joint not in found]:
        raise InputError(
            f"{source}: cannot tell which joints are {', '.join(missing)}. Name each with "
            f"--joint {missing[0]}=NAME or, in a gesture file, beside clip: "
            f'joints = {{ {missing[0]} = "its name in the clip" }}. It has: {", ".join(names):.600}.'
        )
    return found


def _plain(name: str) -> str:
    """Spell a bone's name in small letters and digits, with no rig's prefix, and with its side first."""
    words = [word.lower() for word in _WORD.findall(_RIG_PREFIX.sub("", name[-200:]))]
    side = next((_SIDES[word] for word in words if word in _SIDES), "")
    part = "".join(word for word in words if word not in _SIDES)
    # Unreal's index_01 is the first segment, but in 3ds Max Finger01 is the second of finger 0.
    return side + re.sub(r"(?<!finger)0+(?=[1-9]$)", "", part)


def _shared_prefix(names: list[str]) -> int:
    """Count the letters that all names begin with, as when a rig's name is put before every joint's."""
    return next((place for place, letters in enumerate(zip(*names, strict=False)) if len(set(letters)) > 1), 0)
