"""Performs a visitor's nod, head tilt or lean as a mirror would show it."""

from dataclasses import replace

from realact.bml import document as bml
from realact.engine.behaviours import gestures
from realact.engine.behaviours.actor import Actor
from realact.engine.behaviours.request import Request

SOURCE = "mirror"
LEANS = {"lean_forward": "LEAN_FORWARD", "lean_back": "LEAN_BACK", "lean_upright": "UPRIGHT"}
TILTS = {"tilt_left": "Aside_Right", "tilt_right": "Aside_Left"}
TILT_AMOUNT, SHIFT_SECONDS, LONGEST_TILT_SECONDS = 0.6, 0.9, 30.0


def mirror(actor: Actor, cue: str) -> None:
    """Mirror a nod, or one of POSTURE_CUES. A tilt or lean is held until the next."""
    source = f"{SOURCE}.{cue}"
    if cue == "nod":
        actor.submit(replace(gestures.head_movement(actor.situation("gesture"), "NOD", source), priority="high"))
    elif cue in LEANS:
        hold_lean(actor, LEANS[cue], source)
    else:
        end = LONGEST_TILT_SECONDS if cue in TILTS else SHIFT_SECONDS
        sync: dict[str, bml.Time] = {"start": 0.0, "ready": SHIFT_SECONDS, "relax": end - SHIFT_SECONDS, "end": end}
        held = (bml.Head(id="head", lexeme=TILTS[cue], amount=TILT_AMOUNT, sync=sync),) if cue in TILTS else ()
        # It owns no part, so that the tilted head can still nod.
        actor.submit(Request("high", source, held, duration=end, stoppable=True, stops=True))


def hold_lean(actor: Actor, lexeme: str, source: str = "idle.lean") -> None:
    """Lean so, in place of the lean that personality and emotion give."""
    actor.state.idle.held["torso"] = lexeme
    pose, sync = bml.PostureElement("WHOLEBODY", lexeme), dict[str, bml.Time](start=0.0, end=SHIFT_SECONDS)
    actor.submit(Request("high", source, (bml.Posture(id="posture", poses=(pose,), shift=True, sync=sync),)))


def release(actor: Actor) -> None:
    """Give the head and trunk back to idle behaviour, if they were held."""
    idle = actor.state.idle
    if idle.held.pop("torso", None):
        idle.stance, idle.next_stance = None, actor.now
        actor.submit(Request("high", "idle.lean", (), stops=True))
