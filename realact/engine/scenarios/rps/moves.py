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
    actor.submit(actor.state.idle.rest_free_hand(actor.situation("gesture")))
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


def count_rate(beat: float) -> float:
    """Return the rate of speech at which a word of two syllables fits into one beat."""
    return round(min(2.0, max(1.0, 0.75 / beat)), 2)


def call_count(actor: Actor, words: Sequence[str], beats: Sequence[float]) -> None:
    for word, beat in zip(words, beats, strict=False):
        actor.say(word, "line.countdown", stress_at=beat, gestures=False, caption=False)


def release_hand(actor: Actor) -> None:
    """End the throw early, if an answer is waiting for that arm."""
    scheduler = actor.state.scheduler
    if any("right_arm" in each.request.parts for each in scheduler.queues["mid"]):
        throws = [each.id for each in scheduler.live if each.request.source == "game.throw"]
        for report in scheduler.cancel(actor.now, throws, "game.throw_end"):
            actor.report(report)
        actor.stirred = True


def feel_result(actor: Actor, *, won: bool) -> bool:
    """Feel a round's result: its own luck, and by agreeableness the visitor's. Return whether the face is taken."""
    actor.feel("win" if won else "lose")
    actor.feel("visitor_loses" if won else "visitor_wins", empathy(actor.state.emotion.personality))
    situation = actor.situation("face")
    shared = empathy(situation.personality)
    if abs(shared) < SHOWN_EMPATHY:
        return False
    kind, unkind = ("sorry_for_you", "smug") if won else ("glad_for_you", "grudging")
    actor.submit(face.signal(situation, kind if shared > 0 else unkind, "mid", abs(shared) ** 0.5))
    return True


def cope(actor: Actor, losses_in_a_row: int) -> tuple[bool, bool]:
    """Cope with losses in emotion, face and gaze, each by its own personality. Return which of the last two it took."""
    if response := coping(actor.state.emotion.personality, losses_in_a_row):
        actor.feel(response)
    of_face, of_gaze = actor.situation("face"), actor.situation("gaze")
    if shown := coping(of_face.personality, losses_in_a_row):
        actor.submit(face.signal(of_face, shown, "mid"))
    withdraws = coping(of_gaze.personality, losses_in_a_row) == "withdraw"
    if withdraws:
        actor.submit(actor.state.gaze.look_down(of_gaze, 2.5, "gaze.withdraw"))
    return bool(shown), withdraws


def bar_idle_cheering(actor: Actor, *, barred: bool) -> None:
    """Bar or allow the idle gestures that look like cheering. One drawn before a loss may be played after it."""
    joyful = [lexeme for lexeme, info in actor.catalogue.items() if "happy" in info.emotions]
    actor.state.idle.barred = ("STRETCH", *joyful) if barred else ()
