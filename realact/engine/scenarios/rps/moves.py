"""What the character does in a round of rock-paper-scissors, and how it takes the result."""

from collections.abc import Sequence
from dataclasses import replace

from realact.character.social import coping, empathy
from realact.engine.behaviours import face, gestures, reactions
from realact.engine.behaviours.actor import Actor
from realact.messages.sensing import Throw

SHOWN_EMPATHY = 0.15


def concentrate(actor: Actor, seconds: float) -> None:
    actor.attend("body", seconds, "game")
    reactions.keep_eyes_on_visitor(actor, seconds, "game")


def count_down(actor: Actor, beats: Sequence[float]) -> None:
    """`beats` are the three strokes of the fist, then the throw."""
    actor.submit(gestures.pump(actor.catalogue, actor.situation("gesture"), beats[:3]))
    concentrate(actor, beats[-1] - actor.now)


def throw(actor: Actor, hand: Throw, lands: float) -> None:
    request = gestures.throw(actor.catalogue, actor.situation("gesture"), hand.upper(), lands)
    actor.submit(request)
    actor.attend("body", request.duration, "throw")


def wind_up(actor: Actor, lands: float) -> None:
    """The start of a throw whose hand is still to be chosen: every throw begins as a fist."""
    request = gestures.throw(actor.catalogue, actor.situation("gesture"), "ROCK", lands)
    actor.submit(replace(request, source="game.wind_up"))
    actor.attend("body", request.duration, "throw")


def glance(actor: Actor, target: str, seconds: float) -> None:
    reactions.look(actor, target, seconds, target, "mid")


def puzzle(actor: Actor) -> None:
    """It did not see the visitor's hand."""
    situation = actor.situation("gesture")
    actor.submit(
        face.signal(actor.situation("face"), "puzzled", "mid"),
        gestures.gesture(actor.catalogue["SHRUG"], situation.style, "mid", "game.unseen"),
    )


def take_result(actor: Actor, *, won: bool) -> None:
    """Its own luck, and by agreeableness the visitor's."""
    actor.feel("win" if won else "lose")
    actor.feel("visitor_loses" if won else "visitor_wins", empathy(actor.state.emotion.personality))
    situation = actor.situation("face")
    shared = empathy(situation.personality)
    if abs(shared) >= SHOWN_EMPATHY:
        kind, unkind = ("sorry_for_you", "smug") if won else ("glad_for_you", "grudging")
        actor.submit(face.signal(situation, kind if shared > 0 else unkind, "mid", abs(shared) ** 0.5))


def cope(actor: Actor, losses_in_a_row: int) -> bool:
    """Each part copes as the personality that it knows would. Returns whether the gaze is taken."""
    if response := coping(actor.state.emotion.personality, losses_in_a_row):
        actor.feel(response)
    of_face, of_body, of_gaze = actor.situation("face"), actor.situation("gesture"), actor.situation("gaze")
    if response := coping(of_face.personality, losses_in_a_row):
        actor.submit(face.signal(of_face, response, "mid"))
    if response := coping(of_body.personality, losses_in_a_row):
        lexeme = "RUB_HANDS" if response == "rally" else "FOLD_ARMS"
        actor.submit(gestures.gesture(actor.catalogue[lexeme], of_body.style, "mid", "coping"))
    withdraws = coping(of_gaze.personality, losses_in_a_row) == "withdraw"
    if withdraws:
        actor.submit(actor.state.gaze.look_down(of_gaze, 2.5, "gaze.withdraw"))
    return withdraws


def end_game(actor: Actor, *, visitor_won: bool) -> None:
    """A nod to the opponent. Whoever is glad for a winner applauds."""
    situation = actor.situation("gesture")
    actor.submit(gestures.head_movement(situation, "NOD", "game.over"))
    if visitor_won and empathy(situation.personality) >= SHOWN_EMPATHY:
        actor.submit(gestures.gesture(actor.catalogue["CLAP"], situation.style, "mid", "game.applause"))
