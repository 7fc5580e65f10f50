"""Assigns body roles to a skeleton's joints. Limbs are found by name, and the rest by how they are joined."""

from collections.abc import Mapping

from realact.base.errors import InputError
from realact.motion.bvh_reader import Bvh
from realact.motion.humanoid import find_joints

SIDES = {"Left": 1.0, "Right": -1.0}
"""The sign of each side's outward direction, where left is positive."""
LIMBS = {
    side + joints[-1]: tuple(side + joint for joint in joints)
    for side in SIDES
    for joints in (("Arm", "ForeArm", "Hand"), ("UpLeg", "Leg", "Foot"))
}
"""The three joints of each limb, by its last."""


def find_roles(bvh: Bvh, given: Mapping[str, str], source: str) -> dict[str, int]:
    """Find Hips, Chest and the joints of LIMBS; and Head, Neck, Shoulders and Toes if the skeleton has them."""
    roles = find_joints(bvh, given, source)
    for side in SIDES:
        for above, below in ("UpLeg", "Leg"), ("Leg", "Foot"), ("Foot", "Toe"):
            children = [index for index, joint in enumerate(bvh.joints) if joint.parent == roles.get(side + above)]
            if children:
                roles.setdefault(side + below, children[0])
    for limb in LIMBS.values():
        upper, middle, end = (roles.get(role, -1) for role in limb)
        if middle not in lineage(bvh, end)[:-1] or upper not in lineage(bvh, middle)[:-1]:
            raise InputError(
                f"{source}: {', '.join(limb)} must be joints of one limb, in that order; name them, as in "
                f"--joint {limb[2]}=ITS_NAME."
            )
    roles["Hips"] = _fork(bvh, roles["LeftUpLeg"], roles["RightUpLeg"], source)
    roles["Chest"] = _fork(bvh, roles["LeftArm"], roles["RightArm"], source)
    for role, below in ("LeftShoulder", "LeftArm"), ("RightShoulder", "RightArm"), ("Neck", "Head"):
        between = [joint for joint in lineage(bvh, roles.get(below, -1))[:-1] if joint > roles["Chest"]]
        shared = lineage(bvh, roles["LeftArm"]) if role == "Neck" else []
        if own := [joint for joint in between if joint not in shared]:
            roles[role] = own[0]
    return roles


def lineage(bvh: Bvh, joint: int) -> list[int]:
    """Return the chain of joints from the root down to `joint`."""
    line = []
    while joint >= 0:
        line.append(joint)
        joint = bvh.joints[joint].parent
    return line[::-1]


def _fork(bvh: Bvh, left: int, right: int, source: str) -> int:
    common = set(lineage(bvh, left)[:-1]) & set(lineage(bvh, right)[:-1])
    if not common or left == right:
        names = bvh.joints[left].name, bvh.joints[right].name
        raise InputError(f"{source}: {' and '.join(names)} are not the two sides of one body; name them with --joint.")
    return max(common)
