"""What the character does in a round of rock-paper-scissors, and how it takes the result."""

from collections.abc import Sequence
from dataclasses import replace

from realact.character.social import coping, empathy
from realact.engine.behaviours import face, gestures, reactions
from realact.engine.behaviours.actor import Actor
from realact.messages.sensing import Throw

SHOWN_EMPATHY = 0.15
THROW_HOLD_SECONDS = 1.1


def concentrate(actor: Actor, seconds: float) -> None:
    actor.attend("body", seconds, "game")
    reactions.keep_eyes_on_visitor(actor, seconds, "game")


def count_down(actor: Actor, beats: Sequence[float]) -> None:
    """Bring the fist down on each of the first three `beats`, in engine time. The fourth is the throw."""
    first, second, third = (beat - actor.now for beat in beats[:3])
    times = 0.0, 0.55 * first, first, second, third, third + 0.1, third + 0.7
    _play(actor, "PUMP", "game.countdown", times)
    concentrate(actor, beats[-1] - actor.now)


def throw(actor: Actor, hand: Throw, lands: float, source: str = "game.throw") -> None:
    """Throw so that the stroke falls on `lands`. The personality shows in how late and sharp the swing is."""
    speed, stroke = actor.situation("gesture").style.speed, max(0.1, lands - actor.now)
    wound, relax = stroke - min(0.6 * stroke, 0.2 / speed), stroke + THROW_HOLD_SECONDS
    times = 0.0, 0.9 * wound, wound, stroke, stroke + 0.1, relax, relax + 0.55 / speed
    _play(actor, hand.upper(), source, times)
    actor.attend("body", times[-1], "throw")


def wind_up(actor: Actor, lands: float) -> None:
    """Start a throw whose hand is still to be chosen: every throw begins as a fist."""
    throw(actor, "rock", lands, "game.wind_up")


def _play(actor: Actor, lexeme: str, source: str, times: Sequence[float]) -> None:
    request = gestures.gesture(actor.catalogue[lexeme], actor.situation("gesture").style, "high", source, times=times)
    actor.submit(replace(request, urgent=True))


def glance(actor: Actor, target: str, seconds: float) -> None:
    reactions.look(actor, target, seconds, target, "mid")


def puzzle(actor: Actor) -> None:
    """Show that it did not see the visitor's hand."""
    situation = actor.situation("gesture")
    actor.submit(
        face.signal(actor.situation("face"), "puzzled", "mid"),
        gestures.gesture(actor.catalogue["SHRUG"], situation.style, "mid", "game.unseen"),
    )


def react_to_result(actor: Actor, *, won: bool) -> None:
    """Feel a round's result: its own luck, and by agreeableness the visitor's."""
    actor.feel("win" if won else "lose")
    actor.feel("visitor_loses" if won else "visitor_wins", empathy(actor.state.emotion.personality))
    situation = actor.situation("face")
    shared = empathy(situation.personality)
    if abs(shared) >= SHOWN_EMPATHY:
        kind, unkind = ("sorry_for_you", "smug") if won else ("glad_for_you", "grudging")
        actor.submit(face.signal(situation, kind if shared > 0 else unkind, "mid", abs(shared) ** 0.5))


def cope(actor: Actor, losses_in_a_row: int) -> bool:
    """Show how it copes with losses, each part by its own personality. Return whether the gaze is taken."""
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
    """Nod to the opponent, and applaud a winner if glad for them."""
    situation = actor.situation("gesture")
    actor.submit(gestures.head_movement(situation, "NOD", "game.over"))
    if visitor_won and empathy(situation.personality) >= SHOWN_EMPATHY:
        actor.submit(gestures.gesture(actor.catalogue["CLAP"], situation.style, "mid", "game.applause"))
