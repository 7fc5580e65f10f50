"""Reads one behaviour, as BML 1.0, its drafts, Greta, ASAP or SmartBody spell it.

Lexemes and targets stay as they were written: whether they mean anything is for the realizer to say.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import get_args

from realact.bml import document as bml
from realact.bml.limits import MAX_REPETITION, MAX_SECONDS
from realact.bml.tree import Node, fold, parse_number
from realact.messages.reflex import Threat
from realact.messages.sensing import Vec3
from realact.messages.style import STYLE_RANGES, Style

_INFLUENCES: dict[str, bml.Influence | None] = {name: name for name in get_args(bml.Influence)} | {
    "NECK": "HEAD",
    "CHEST": "SHOULDER",
    "BACK": "WAIST",
    "TORSO": "WAIST",
    "AUTO": None,
}
_DIRECTIONS: dict[str, bml.Direction | None] = {name: name for name in get_args(bml.Direction)} | {"NONE": None}
_MODES: dict[str, bml.Mode] = {name: name for name in get_args(bml.Mode)} | {
    "LEFT": "LEFT_HAND",
    "RIGHT": "RIGHT_HAND",
    "BOTH": "BOTH_HANDS",
}
_SIDES: dict[str, bml.Side] = {name: name for name in get_args(bml.Side)}
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_REFERENCE = re.compile(rf"(?:([^:]+):)?([^:]+):([^:]+?)(?:\s*([-+])\s*({_NUMBER}))?")
_OLD_SYNC_NAMES = {f"stroke{gap}{end}": f"stroke{end.title()}" for gap in "_-" for end in ("start", "end")}
_LONGEST_REFERENCE = 400
_SMARTBODY_GAZE_ANGLE = 30.0


class UnsupportedError(ValueError):
    """An error for an element that is well written but asks for something unsupported."""


def read_behaviour(node: Node, name: str, block: str) -> bml.Timed:
    """Read an element as the behaviour `name` of `block`. Raises ValueError with the remedy."""
    if node.name not in READERS or node.tag == "sbm:constraint":
        raise UnsupportedError(f"<{node.tag}> is not supported, so it is left out.")
    behaviour = READERS[node.name](node, name)
    sync = {}
    for point in _attribute_syncs(behaviour, node):
        smartbodys_ready = point == "attackPeak" or (point == "end" and node.name == "gazeshift")
        if text := node.get(point, "ready") if smartbodys_ready else node.get(point):
            sync[point] = read_time(text, block)
    return replace(behaviour, sync=_smartbody_lengths(behaviour, node) | sync, style=_style(node))


def read_time(text: str, block: str) -> bml.Time:
    """Read seconds or a sync reference. A reference that names its own `block` is returned without it."""
    limits = (-MAX_SECONDS, MAX_SECONDS)
    if ":" not in text:
        return parse_number(text, "the time", limits)
    found = _REFERENCE.fullmatch(text) if len(text) < _LONGEST_REFERENCE else None
    if found is None:
        raise ValueError(f"'{text:.60}' is not a sync reference; write it like nod1:stroke+0.5.")
    other, behaviour, sync, sign, number = found.groups()
    offset = parse_number(sign + number, "the offset", limits) if number else 0.0
    if (other, behaviour, sync) == (None, "bml", "start"):
        return offset
    return bml.SyncRef(behaviour, _OLD_SYNC_NAMES.get(sync, sync), offset, None if other == block else other)


def read_names(node: Node, *attributes: str) -> tuple[str, ...]:
    """Return the comma-separated ids in all of these attributes."""
    listed = ",".join(node.get(attribute) or "" for attribute in attributes)
    return tuple(filter(None, map(str.strip, listed.split(","))))


def _attribute_syncs(behaviour: bml.Timed, node: Node) -> tuple[str, ...]:
    if not isinstance(behaviour, bml.Speech):
        return bml.sync_names(behaviour)
    if any(mark.time is not None for mark in behaviour.marks) and node.get("ready", "stroke", "relax"):
        node.accept("end")  # SmartBody's timing files fill these in with dummy values.
        return ("start",)
    return "start", "end"


def _smartbody_lengths(behaviour: bml.Timed, node: Node) -> dict[str, bml.Time]:
    """Return the sync points that SmartBody gives as a length or a rate."""
    limits = (0, MAX_SECONDS)
    if isinstance(behaviour, bml.Gesture) and (hold := node.number("poststroke_hold", within=limits)):
        return {"relax": bml.SyncRef(behaviour.id, "strokeEnd", hold)}
    if isinstance(behaviour, bml.Head) and (rate := node.number("velocity", within=(0.01, 100))):
        return {"end": bml.SyncRef(behaviour.id, "start", behaviour.repetition / rate)}
    if not isinstance(behaviour, bml.Wait) and (duration := node.number("duration", within=limits)):
        return {"end": bml.SyncRef(behaviour.id, "start", duration)}
    return {}


def _amount(node: Node, default: float = 0.5) -> float:
    amount = node.number("amount")
    return default if amount is None else _clamp(amount, -1.0, 1.0)


def _clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _gaze(node: Node, name: str) -> bml.Gaze:
    node.accept("type", "origin", "handle")
    direction = node.choice(_DIRECTIONS, "offsetDirection", "direction")
    angle = node.number("offsetAngle", "angle", within=(-180, 180))
    if angle is None:
        angle = _SMARTBODY_GAZE_ANGLE if node.get("direction") else 0.0
    influence = node.choice(_INFLUENCES, "influence", "modality")
    return bml.Gaze(
        id=name,
        # Greta leaves the target out to look away from whoever is being spoken to.
        target=node.get("target", "target-pos") or ("visitor" if direction else node.require("target")),
        influence=influence or _joint_range(node),
        offset_angle=angle if direction else 0.0,
        offset_direction=direction,
        shift=node.name == "gazeshift",
    )


def _joint_range(node: Node) -> bml.Influence | None:
    named = {_INFLUENCES.get(joint) for joint in (node.get("joint-range") or "").upper().split()}
    return next((influence for influence in reversed(get_args(bml.Influence)) if influence in named), None)


def _head(node: Node, name: str) -> bml.Head:
    node.accept("action")
    repetition = node.number("repetition", "repeats", within=(0, MAX_REPETITION))
    lexeme = node.require("lexeme", "rotation", "type")
    return bml.Head(id=name, lexeme=lexeme, repetition=max(1, round(repetition or 1)), amount=_amount(node))


def _gesture(node: Node, name: str) -> bml.Gesture | bml.Pointing:
    lexeme, kind = node.require("lexeme", "name", "type"), node.get("type")
    if fold(lexeme) in ("point", "deictic") and node.get("target"):
        return _pointing(node, name)
    if kind and kind != lexeme and fold(kind) != "lexicalized":
        lexeme += f"_{kind}"
    threat = next((_threat(each) for each in node.find("threat")), None)
    return bml.Gesture(id=name, lexeme=lexeme, mode=node.choice(_MODES, "mode", "hand"), threat=threat)


def _threat(node: Node) -> Threat:
    at, amount = node.get("at"), node.number("amount", within=(0, 1))
    origin = _point(node.require("from"), "from")
    return Threat(origin, _point(at, "at") if at else None, 1.0 if amount is None else amount)


def _point(text: str, what: str) -> Vec3:
    if len(words := text.replace(",", " ").split()) != 3:
        raise ValueError(f"{what} '{text:.60}' is not one point; write 'x y z' in metres.")
    x, y, z = (parse_number(word, what, (-100, 100)) for word in words)
    return x, y, z


def _pointing(node: Node, name: str) -> bml.Pointing:
    mode = node.choice(_MODES, "mode", "hand", "reach-type")
    return bml.Pointing(id=name, target=node.require("target", "target-pos"), mode=mode)


def _reach(node: Node, name: str) -> bml.Pointing:
    if fold(node.get("action") or "") != "pointat":
        raise UnsupportedError(f"<{node.tag}> is supported only with the action point-at, so it is left out.")
    return _pointing(node, name)


def _facs(node: Node, name: str) -> bml.FaceFacs:
    node.accept("type")
    unit = int(parse_number(node.require("au").upper().removeprefix("AU"), "au", (0, 99)))
    return bml.FaceFacs(id=name, au=unit, amount=_amount(node), side=node.choice(_SIDES, "side") or "BOTH")


def _face(node: Node, name: str) -> bml.FaceBehaviour | bml.FaceFacs:
    shift = node.name == "faceshift"
    if node.get("au") and not shift:
        return _facs(node, name)
    if lexeme := node.get("lexeme"):
        return bml.FaceBehaviour(id=name, lexemes=(bml.FaceLexeme(lexeme, _amount(node)),), shift=shift)
    lexemes = [_face_part(child) for child in node.children if child.name in ("lexeme", "facs")]
    if not lexemes and not shift:
        raise ValueError(f"<{node.tag}> needs a lexeme, such as RAISE_BROWS.")
    return bml.FaceBehaviour(id=name, lexemes=tuple(lexemes), amount=_amount(node), shift=shift)


def _face_part(node: Node) -> bml.FaceLexeme:
    if node.name == "lexeme":
        return bml.FaceLexeme(node.require("lexeme"), _amount(node, 1.0))
    facs = _facs(node, "")
    return bml.FaceLexeme(f"AU{facs.au}_{facs.side}", _amount(node, 1.0))


def _posture(node: Node, name: str) -> bml.Posture:
    node.accept("shape", "part")
    stance = next((each.require("type") for each in node.find("stance")), node.get("stance"))
    poses = [
        bml.PostureElement(each.require("part", "type").upper(), each.require("lexeme")) for each in node.find("pose")
    ]
    if lexeme := node.get("lexeme"):
        poses.append(bml.PostureElement("WHOLEBODY", lexeme))
    return bml.Posture(id=name, stance=stance and stance.upper(), poses=tuple(poses), shift=node.name == "postureshift")


def _torso(node: Node, name: str) -> bml.Posture:
    return bml.Posture(id=name, poses=(bml.PostureElement("WHOLEBODY", node.require("lexeme", "name")),))


def _body(node: Node, name: str) -> bml.Posture:
    node.accept("ready", "relax")
    return bml.Posture(id=name, poses=(bml.PostureElement("WHOLEBODY", node.require("posture")),), shift=True)


def _locomotion(node: Node, name: str) -> bml.Locomotion:
    manner, facing = (node.get("manner") or "WALK").upper(), node.number("facing", within=(-360, 360))
    return bml.Locomotion(id=name, target=node.require("target"), manner=manner, facing=facing)


def _speech(node: Node, name: str) -> bml.Speech:
    node.accept("type", "language", "voice")
    text = ""
    marks: dict[str, bml.Mark] = {}
    for part in _spoken(next(node.find("text"), node)):
        if isinstance(part, str):
            words = re.sub(r"[ \t\r\n]+", " ", part)
            text += words.removeprefix(" ") if text[-1:] in ("", " ") else words
            continue
        mark = bml.Mark(part.require("id", "name"), len(text), part.number("time", within=(0, MAX_SECONDS)))
        if mark.id in marks or mark.id in ("start", "end"):
            raise ValueError(f"the speech already has a sync point '{mark.id}'; rename this mark.")
        marks[mark.id] = mark
    in_attribute = node.get("text")
    text = text.removesuffix(" ") or in_attribute or ""
    placed = (replace(mark, index=min(mark.index, len(text))) for mark in marks.values())
    return bml.Speech(id=name, text=text, marks=tuple(placed))


def _spoken(node: Node) -> Iterator[str | Node]:
    """Yield the words and marks of a speech, from inside any voice markup that wraps them."""
    for part in node.content:
        if isinstance(part, str) or part.name in ("sync", "tm", "mark"):
            yield part
        if isinstance(part, Node) and part.name != "description":
            yield from _spoken(part)


def _wait(node: Node, name: str) -> bml.Wait:
    return bml.Wait(id=name, duration=node.number("duration", "max-wait", within=(0, MAX_SECONDS)))


def _interrupt(node: Node, name: str) -> bml.BlockCommand:
    target = node.require("target", "act").rpartition("|")[2]  # SmartBody writes character|block.
    include, exclude = read_names(node, "include"), read_names(node, "exclude")
    return bml.BlockCommand(id=name, kind="interrupt", target=target, include=include, exclude=exclude)


def _style(node: Node) -> Style | None:
    for description in node.find("description"):
        for style in description.find("style"):
            values = {name: style.number(name) for name in STYLE_RANGES}
            return Style(**{name: value for name, value in values.items() if value is not None}).bounded()
        greta = {
            each.name.removesuffix(".value"): _clamp(parse_number(each.text, each.tag), -1.0, 1.0)
            for each in description.children
            if each.name.endswith(".value")
        }
        if greta:
            # Stand-ins: Greta publishes no scale, so its -1..1 is spread over the range of a Style.
            spatial, tempo, openness, tension = (greta.get(name, 0.0) for name in ("spc", "tmp", "opn", "ten"))
            return Style(speed=2**tempo, extent=1 + spatial / 2, openness=openness, tension=tension).bounded()
    return None


READERS: dict[str, Callable[[Node, str], bml.Timed]] = {
    "gaze": _gaze,
    "gazeshift": _gaze,
    "head": _head,
    "headdirectionshift": lambda node, name: bml.HeadDirectionShift(id=name, target=node.require("target")),
    "gesture": _gesture,
    "pointing": _pointing,
    "facefacs": _facs,
    "facelexeme": _face,
    "face": _face,
    "faceshift": _face,
    "posture": _posture,
    "postureshift": _posture,
    "locomotion": _locomotion,
    "speech": _speech,
    "wait": _wait,
    # ASAP
    "interrupt": _interrupt,
    "activate": lambda node, name: bml.BlockCommand(id=name, kind="activate", target=node.require("target")),
    # Greta
    "torso": _torso,
    # SmartBody
    "animation": _gesture,
    "body": _body,
    "reach": _reach,
}
"""By folded tag."""
