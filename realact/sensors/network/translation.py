"""Converts between network messages and the engine's inputs."""

from dataclasses import asdict

from realact.messages.inputs import Input, Status
from realact.messages.sensing import Body, Cue, Face, Frame, Hand, HeadDirection, Place, Unseen, Vec3
from realact.sensors.crowd import nearest
from realact.sensors.network import schema
from realact.sensors.placement import ToStage


def to_body(part: schema.BodyPart, to_stage: ToStage, face: bool) -> Body:
    joints: dict[str, Vec3] | Unseen
    position = part.position and to_stage(part.position)
    if isinstance(part.joints, dict):
        joints = {name: to_stage(point) for name, point in part.joints.items()}
        position = position or joints.get("head")
    else:
        joints = _unseen(part.joints)
    smile = part.smile if face else None
    return Body(
        part.track,
        position,
        joints,
        _to_hand(part.left_hand, to_stage),
        _to_hand(part.right_hand, to_stage),
        Face(smile) if isinstance(smile, float) else _unseen(smile),
        HeadDirection(**dict(seen)) if (seen := part.head_direction) and (face or seen.rough) else None,
    )


def _to_hand(part: schema.HandPart | schema.Absent | None, to_stage: ToStage) -> Hand | Unseen:
    if isinstance(part, schema.HandPart):
        position, tip = (point and to_stage(point) for point in (part.position, part.tip))
        return Hand(part.shape, part.confidence, position, part.thumb, part.fingers, tip)
    return _unseen(part)


def _unseen(part: schema.Absent | None) -> Unseen:
    return Unseen.ABSENT if part else Unseen.NOT_EXAMINED


def to_message(message: Input, age: float, sensor: str | None) -> schema.Message:
    """Convert an input to a network message.

    Raises BadMessageError for what no receiver would accept, such as a frame that is too old.
    """
    fields: dict[str, object]
    match message:
        case Frame():
            fields = {"bodies": [_body_fields(body) for body in nearest(message.bodies)]}
        case Cue():
            fields = {"cue": message.cue, "hand": message.hand, "confidence": message.confidence}
            fields |= {"stimulus": message.stimulus, "side": message.side, "answer": message.answer}
        case Place():
            fields = {"position": message.position}
        case Status():
            fields = {"working": message.working, "detail": message.detail[: schema.MAX_DETAIL]}
        case _:
            raise schema.BadMessageError(f"a sensor does not send {message.type}")
    return schema.from_fields(type=message.type, age=round(max(0.0, age), 4), sensor=sensor, **fields)


def _body_fields(body: Body) -> dict[str, object]:
    parts = {
        "joints": body.joints,
        "left_hand": _hand_fields(body.left_hand),
        "right_hand": _hand_fields(body.right_hand),
        "smile": body.face.smile if isinstance(body.face, Face) else body.face,
        "head_direction": body.head_direction and asdict(body.head_direction),
    }
    examined = {name: part for name, part in parts.items() if part is not Unseen.NOT_EXAMINED}
    return {"track": body.track, "position": body.position, **examined}


def _hand_fields(hand: Hand | Unseen) -> dict[str, object] | Unseen:
    if isinstance(hand, Unseen):
        return hand
    return asdict(hand)
