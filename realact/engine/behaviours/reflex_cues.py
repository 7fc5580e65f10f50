"""Turns a `startle` cue into a spontaneous reaction, placing the stimulus by where the character now stands."""

from realact.bml.document import Mode
from realact.engine.behaviours.actor import Actor
from realact.engine.behaviours.reflex import Placing, Stimulus, react
from realact.engine.behaviours.reflex_ball import HELD_SECONDS
from realact.messages.sensing import Cue, Side, Vec3
from realact.messages.world import EMPTY_ROOM, Partner

# As the character sees them. Those at its sides lie well round, so that a ball crosses the screen.
SOURCES: dict[Side, Vec3] = {
    "front": (0.0, 1.3, 3.2),
    "left": (2.8, 1.3, 1.0),
    "right": (-2.8, 1.3, 1.0),
    "above": (0.0, 3.6, 1.3),
}
# What follows a stimulus this soon is part of it.
ONE_EVENT_SECONDS = 0.5


def startle(actor: Actor, cue: Cue, partner: Partner | None, free_hand: Mode) -> None:
    """React to a cue. With no `side`, it comes from the visitor. With no `stimulus`, it is a noise."""
    if actor.now < actor.state.startled_until:
        return
    x, _, z = EMPTY_ROOM.targets[actor.state.distance.spot]
    place, kind = Placing(x, z), cue.stimulus or "noise"
    if partner and not cue.side and kind != "ball":
        stimulus = Stimulus(kind, partner.position, target="visitor")
    else:
        stimulus = Stimulus(kind, place.to_stage(SOURCES[cue.side or "front"]))
    ball = react(actor, stimulus, place, playing=free_hand == "LEFT_HAND").ball
    actor.state.startled_until = ball.meets + HELD_SECONDS if ball else actor.now + ONE_EVENT_SECONDS
