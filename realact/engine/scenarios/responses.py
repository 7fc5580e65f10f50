"""Chooses and performs what the character does and says on an occasion, such as a greeting or a win.

The choices come from a scenario's built-in repertoire and the site's, and have random streams of their own, so a
changed repertoire never changes the course of a game.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from realact.base.dice import Dice
from realact.bml.document import Mode
from realact.character.expressivity_scales import sync_times
from realact.character.repertoire import UNSUITED, Line, Repertoire, Response, preferred_size
from realact.engine.behaviours import face, gestures
from realact.engine.behaviours.actor import Actor
from realact.engine.behaviours.request import Request
from realact.engine.scenarios import steps
from realact.messages.outputs import Priority

# Stand-ins, set by eye.
SIZE_SPREAD, MOST_OVERSIZE = 0.2, 0.36
CIRCUMSTANCE_WEIGHT = 5.0
REMEMBERED = 2
"""None of an occasion's last so many responses is chosen, so none makes up more than a third."""
HANDOVER_SECONDS = 0.1
LINE_PATIENCE_SECONDS = 2.5


@dataclass(slots=True)
class ResponseHistory:
    """What was done and said: counts, each occasion's latest responses, and this visit's lines."""

    performed: int = 0
    spoken: int = 0
    recent: dict[str, list[str]] = field(default_factory=dict)
    last_gestures: tuple[str, ...] = ()
    said: list[str] = field(default_factory=list)


@cache
def built_in(files: tuple[Path, ...]) -> Repertoire:
    """Return the package's own repertoire files as one."""
    whole = Repertoire()
    for each in map(Repertoire.from_file, files):
        whole.repertoire.update(each.repertoire)
        for language, lines in each.lines.items():
            whole.lines.setdefault(language, {}).update(lines)
    return whole


class Responder:
    """Answers occasions for one character. `circumstances` are the words for `when`, the most notable first."""

    def __init__(self, actor: Actor, files: tuple[Path, ...], history: ResponseHistory, seed: str) -> None:
        self._actor, self._built_in, self._history, self._seed = actor, built_in(files), history, seed

    def perform(
        self,
        occasion: str,
        source: str,
        circumstances: Sequence[str] = (),
        stakes: float = 0.0,
        *,
        hands: Sequence[Mode] = ("LEFT_HAND", "RIGHT_HAND"),
        priority: Priority = "mid",
        with_face: bool = True,
        with_gaze: bool = True,
    ) -> None:
        """Perform one of the occasion's responses. A one-armed gesture takes one of `hands`."""
        actor, history = self._actor, self._history
        dice = Dice(f"{self._seed}/response/{history.performed}")
        if (response := self._choose(occasion, circumstances, stakes, dice)) is None:
            return
        history.performed, history.last_gestures = history.performed + 1, response.gesture
        if response.gesture:
            request = self._gestures(response, steps.MODES.get(response.hand) or dice.choice(hands), priority, source)
            actor.submit(request)
            # A wave may have to wait for a throw to end.
            actor.attend("body", request.duration + (request.patience if priority == "high" else 0.0), occasion)
        if response.head:
            actor.submit(gestures.head_movement(actor.situation("gesture"), response.head, source))
        if response.face in face.SIGNALS and with_face:
            actor.submit(face.signal(actor.situation("face"), response.face, "mid"))
        if response.look and with_gaze:
            steps.look(actor, response.look, "gaze")

    def speak(self, occasion: str, circumstances: Sequence[str] = (), *, interrupt: bool = False) -> None:
        """Say one of the occasion's lines that this visit has not heard yet, if there is one."""
        if text := self._next_line(occasion, circumstances):
            self._history.said.append(text)
            self._history.spoken += 1
            self._actor.say(
                text, f"line.{occasion}", interrupt=interrupt, patience=LINE_PATIENCE_SECONDS, gestures=False
            )

    def prepare(self, occasion: str, circumstances: Sequence[str] = ()) -> None:
        """Have the voice make ready the line that `speak` would choose now."""
        if text := self._next_line(occasion, circumstances):
            self._actor.prepare(text)

    def lines(self, occasion: str) -> tuple[Line, ...]:
        """Return the occasion's lines in the character's language, never in another. The site's replace ours."""
        settings, language = self._actor.settings, self._actor.language
        for table in (settings.lines, self._built_in.lines) if settings.speaks else ():
            for code in language, language.partition("-")[0]:
                if occasion in table.get(code, ()):
                    return table[code][occasion]
        return ()

    def begin_visit(self) -> None:
        self._history.said.clear()

    def _choose(self, occasion: str, circumstances: Sequence[str], stakes: float, dice: Dice) -> Response | None:
        actor, history = self._actor, self._history
        situation = actor.situation("gesture")
        size = preferred_size(situation.personality, situation.affect, stakes)
        responses = self._built_in.repertoire.get(occasion, {}) | actor.settings.repertoire.get(occasion, {})
        weights = {
            name: each.weight
            * (CIRCUMSTANCE_WEIGHT if each.when else 1.0)
            * math.exp(each.fit(situation.personality) + 2 * each.valence * situation.affect.valence)
            * math.exp(-0.5 * ((each.size - size) / SIZE_SPREAD) ** 2)
            for name, each in responses.items()
            # The catalogue of an older recording lacks the newer gestures.
            if each.weight and each.when in ("", *circumstances) and all(map(actor.catalogue.get, each.gesture))
        }
        recent = history.recent.setdefault(occasion, [])
        # A small repertoire may not meet every preference, and then the later ones give way.
        for is_preferred in (
            lambda name: name not in recent[-1:],
            lambda name: responses[name].fit(situation.personality) >= UNSUITED,
            lambda name: responses[name].size <= size + MOST_OVERSIZE,
            lambda name: name not in recent,
            lambda name: responses[name].gesture[:1] != history.last_gestures[-1:],
        ):
            weights = {name: weights[name] for name in filter(is_preferred, weights)} or weights
        if not weights:
            return None
        recent[:] = [*recent, dice.weighted(weights)][-REMEMBERED:]
        return responses[recent[-1]]

    def _gestures(self, response: Response, hand: Mode, priority: Priority, source: str) -> Request:
        """Request the response's gestures in a row. Each begins as the one before relaxes, and takes its parts."""
        style, start = self._actor.situation("gesture").style, 0.0
        infos = [self._actor.catalogue[lexeme] for lexeme in response.gesture]
        whole = Request(priority, source, (), urgent=priority != "high")
        for number, info in enumerate(infos, 1):
            times = [start + time for time in sync_times(info, style)]
            start = min(times[-1], times[-2] + HANDOVER_SECONDS)
            if any({*info.parts} & {*later.parts} for later in infos[number:]):
                times[-1] = start
            one = gestures.gesture(info, style, priority, source, hand, times)
            whole.behaviours += (replace(one.behaviours[0], id=f"gesture{number}" if number > 1 else "gesture"),)
            whole.parts = tuple(dict.fromkeys(whole.parts + one.parts))
            whole.duration = max(whole.duration, one.duration)
        return whole

    def _next_line(self, occasion: str, circumstances: Sequence[str]) -> str:
        """Choose a line, or none. Until something is said the choice stays the same, so it can be prepared."""
        personality = self._actor.situation("gesture").personality
        dice = Dice(f"{self._seed}/line/{occasion}/{self._history.spoken}")
        unsaid = [each for each in self.lines(occasion) if each.weight and each.say not in self._history.said]
        for when in (*circumstances, ""):
            fits = {each: each.fit(personality) for each in unsaid if each.when == when}
            if weights := {each.say: each.weight * math.exp(2 * fit) for each, fit in fits.items() if fit >= UNSUITED}:
                return dice.weighted(weights)
        return ""
