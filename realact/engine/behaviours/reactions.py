"""What the character does when a visitor comes, goes, waves, smiles or crowds it."""

from realact.bml.document import Mode
from realact.engine.behaviours import face, gestures
from realact.engine.behaviours.actor import Actor
from realact.engine.behaviours.attention import BODY_SECONDS, GAZE_SECONDS
from realact.messages.outputs import Priority


def look(actor: Actor, target: str, seconds: float, reason: str, priority: Priority = "high") -> None:
    actor.attend("gaze", seconds, reason)
    actor.submit(actor.state.gaze.look_at(actor.situation("gaze"), target, seconds, priority, f"gaze.{reason}"))


def keep_eyes_on_visitor(actor: Actor, seconds: float, reason: str) -> None:
    if actor.state.gaze.is_on_anchor:
        actor.attend("gaze", seconds, reason)
    else:
        look(actor, actor.state.gaze.anchor, seconds, reason)


def notice(actor: Actor) -> None:
    forget_visitor(actor)
    actor.emotion.dishabituate()
    actor.state.idle.visit_began = actor.now
    actor.attend("gaze", GAZE_SECONDS, "arrive")
    actor.attend("body", GAZE_SECONDS, "arrive")
    actor.submit(actor.state.gaze.follow(actor.situation("gaze"), "visitor", "visitor_body", GAZE_SECONDS))


def follow(actor: Actor) -> None:
    """Turn to a visitor who has moved well to one side."""
    actor.submit(actor.state.gaze.follow(actor.situation("gaze"), "visitor", "visitor_body", 1.0))


def glance_at_bystander(actor: Actor) -> None:
    if "gaze" not in actor.state.attention.flags:
        look(actor, "bystander", 0.9, "bystander", "mid")


def greet(actor: Actor) -> None:
    """Look at the visitor and flash the brows."""
    keep_eyes_on_visitor(actor, GAZE_SECONDS, "greet")
    actor.submit(face.signal(actor.situation("face"), "greeting", "mid"))


def forget_visitor(actor: Actor) -> None:
    """End the visit and calm down, so that the next visitor does not inherit the mood."""
    if actor.state.idle.visit_began is not None:
        actor.state.idle.visit_began = None
        actor.emotion.come_to_rest(actor.now)
        actor.state.face.renew_by(actor.now)


def look_back_at_room(actor: Actor) -> None:
    forget_visitor(actor)
    actor.submit(actor.state.gaze.follow(actor.situation("gaze"), "room", "room", 1.0))


def invite(actor: Actor) -> None:
    """Beckon to whoever may be looking from afar. An introvert only raises its brows and smiles."""
    actor.submit(face.signal(actor.situation("face"), "greeting", "mid"))
    situation = actor.situation("gesture")
    if situation.personality.extraversion > -0.5:
        actor.submit(gestures.gesture(actor.catalogue["BECKON"], situation.style, "mid", "attract"))


def wave(actor: Actor, hand: Mode) -> None:
    if actor.is_busy_with("wave"):
        return
    request = gestures.gesture(actor.catalogue["WAVE"], actor.situation("gesture").style, "high", "wave", hand)
    actor.submit(request)
    # It may have to wait for its arm first.
    actor.attend("body", max(BODY_SECONDS, request.patience + request.duration), "wave")
    keep_eyes_on_visitor(actor, GAZE_SECONDS, "wave")


def smile(actor: Actor) -> None:
    actor.submit(face.signal(actor.situation("face"), "smile", "high"))
    keep_eyes_on_visitor(actor, 1.0, "smile")


def recoil(actor: Actor, reason: str) -> None:
    actor.submit(
        actor.state.distance.retreat(actor.situation("gesture")),
        face.signal(actor.situation("face"), "alarm", "high"),
    )
    actor.attend("body", GAZE_SECONDS, reason)
    keep_eyes_on_visitor(actor, GAZE_SECONDS, reason)
