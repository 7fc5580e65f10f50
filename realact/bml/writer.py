"""Writes a block as one line of BML 1.0.

The text is put together directly, because this runs between a cue and its answer, and for every block of a
replay. Each value passes through `escape`, so users' text stays text.
"""

import re
from collections.abc import Mapping
from typing import assert_never

from realact.bml import document as bml
from realact.messages.reflex import Threat
from realact.messages.style import STYLE_RANGES, Style

CORE = "http://www.bml-initiative.org/bml/bml-1.0"
EXTENSIONS = "http://www.bml-initiative.org/bml/coreextensions-1.0"
BMLA = "http://www.asap-project.org/bmla"
STYLE = "urn:realact:style"
STYLE_TYPE = "application/x-realact-style"
THREAT = "urn:realact:threat"
THREAT_TYPE = "application/x-realact-threat"

Attributes = Mapping[str, bml.Time | str | int | None]

_UNSAFE = re.compile(r"""[^ !#-%'-;=?-~]""")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    """Escape text as plain ASCII on one line, safe as content and between double quotes."""
    if not _UNSAFE.search(text):
        return text
    return _UNSAFE.sub(lambda found: f"&#{ord(found[0])};", _NOT_XML.sub("\ufffd", text))


def element(tag: str, attributes: Attributes, content: str = "") -> str:
    """Write an element around `content`, which is XML already. Attributes that are None are left out."""
    written = "".join([f' {name}="{write_value(value)}"' for name, value in attributes.items() if value is not None])
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def write_block(block: bml.Block) -> str:
    parts = [_required(write_behaviour(each), each.required) for each in block.behaviours]
    parts += [_required(_command(each), each.required) for each in block.commands]
    parts += [_required(write_constraint(each), each.required) for each in block.constraints]
    return write_root(block, "".join(parts))


def write_root(block: bml.Block, content: str) -> str:
    asap = {
        "bmla:interrupt": ",".join(block.interrupts) or None,
        "bmla:appendAfter": ",".join(block.after) or None,
        "bmla:onStart": ",".join(block.activates) or None,
        "bmla:preplan": "true" if block.preplan else None,
    }
    attributes = {
        "xmlns": CORE,
        "xmlns:ext": EXTENSIONS if "<ext:" in content else None,
        "xmlns:bmla": BMLA if block.commands or any(asap.values()) else None,
        "id": block.id,
        "characterId": block.character,
        "composition": None if block.composition == "MERGE" else block.composition,
        **asap,
    }
    # Never self-closing: receivers on a stream take the closing tag for the end of a message.
    return element("bml", attributes, content) if content else element("bml", attributes)[:-2] + "></bml>"


def write_behaviour(behaviour: bml.Behaviour) -> str:
    tag, attributes, content = describe(behaviour)
    if behaviour.style is not None:
        content += _style(behaviour.style)
    return element(tag, {"id": behaviour.id, **attributes, **behaviour.sync}, content)


def write_constraint(constraint: bml.Constraint) -> str:
    syncs = "".join(element("sync", {"ref": time}) for time in constraint.syncs)
    return element("constraint", {}, element(constraint.relation, {"ref": constraint.ref}, syncs))


def describe(behaviour: bml.Behaviour) -> tuple[str, Attributes, str]:
    """Return a behaviour's BML 1.0 tag, its attributes other than id and sync points, and its content."""
    match behaviour:
        case bml.FaceFacs(au=au, side=side, amount=amount):
            return "ext:faceFacs", {"au": au, "side": side, "amount": amount}, ""
        case bml.Gaze(target=target, influence=influence, offset_direction=direction):
            offset = {"offsetAngle": behaviour.offset_angle, "offsetDirection": direction} if direction else {}
            tag = "gazeShift" if behaviour.shift else "gaze"
            return tag, {"target": target, "influence": influence, **offset}, ""
        case bml.Gesture(lexeme=lexeme, mode=mode, threat=threat):
            return "gesture", {"lexeme": lexeme, "mode": mode}, _threat(threat) if threat else ""
        case bml.Head(lexeme=lexeme, repetition=repetition, amount=amount):
            return "head", {"lexeme": lexeme, "repetition": repetition, "amount": amount}, ""
        case bml.HeadDirectionShift(target=target):
            return "headDirectionShift", {"target": target}, ""
        case bml.Pointing(target=target, mode=mode):
            return "pointing", {"target": target, "mode": mode}, ""
        case bml.FaceBehaviour(lexemes=[only], shift=False):
            return "faceLexeme", {"lexeme": only.lexeme, "amount": only.amount * behaviour.amount}, ""
        case bml.FaceBehaviour(lexemes=lexemes, amount=amount):
            content = "".join(element("lexeme", {"lexeme": x.lexeme, "amount": x.amount}) for x in lexemes)
            return "faceShift" if behaviour.shift else "face", {"amount": amount}, content
        case bml.Posture(stance=stance, poses=poses):
            content = element("stance", {"type": stance}) if stance else ""
            content += "".join(element("pose", {"part": x.part, "lexeme": x.lexeme}) for x in poses)
            return "postureShift" if behaviour.shift else "posture", {}, content
        case bml.Locomotion(target=target, manner=manner):
            return "locomotion", {"target": target, "manner": manner, "facing": behaviour.facing}, ""
        case bml.Speech():
            return "speech", {}, element("text", {}, marked_text(behaviour))
        case bml.Wait(duration=duration):
            return "wait", {"duration": duration}, ""
    assert_never(behaviour)


def marked_text(speech: bml.Speech, mark_tag: str = "sync") -> str:
    written, done = "", 0
    for mark in speech.marks:
        written += escape(speech.text[done : mark.index]) + element(mark_tag, {"id": mark.id, "time": mark.time})
        done = mark.index
    return written + escape(speech.text[done:])


def _command(command: bml.BlockCommand) -> str:
    chosen = {"include": ",".join(command.include) or None, "exclude": ",".join(command.exclude) or None}
    return element(f"bmla:{command.kind}", {"id": command.id, "target": command.target, **chosen, **command.sync})


def _style(style: Style) -> str:
    values = {name: value for name in STYLE_RANGES if abs(value := getattr(style, name)) >= 0.0005}
    return element("description", {"priority": 1, "type": STYLE_TYPE}, element("style", {"xmlns": STYLE, **values}))


def _threat(threat: Threat) -> str:
    origin, at = (point and " ".join(map(write_value, point)) for point in (threat.origin, threat.at))
    values = element("threat", {"xmlns": THREAT, "from": origin, "at": at, "amount": threat.amount})
    return element("description", {"priority": 2, "type": THREAT_TYPE}, values)


def _required(xml: str, required: bool) -> str:
    return element("required", {}, xml) if required else xml


def write_value(value: bml.Time | str | int) -> str:
    if isinstance(value, str):
        return escape(value)
    if isinstance(value, bml.SyncRef):
        name = ":".join(filter(None, (value.block, value.behaviour, value.sync)))
        sign = "+" if value.offset > 0 else ""
        return escape(name) + (sign + write_value(value.offset) if value.offset else "")
    return f"{value:.3f}".rstrip("0").rstrip(".")
