"""The engine's list of characters. There is usually one; a story has several."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from realact.character.fuzzy_settings import FuzzySettings
from realact.character.settings import CharacterSettings, EmotionSettings
from realact.engine.behaviours.actor import Actor, ActorState
from realact.messages.inputs import Feedback
from realact.messages.outputs import Output
from realact.messages.speech import SpeechEnded
from realact.messages.style import Catalogue


class CastMember(NamedTuple):
    """The settings of one character. Its name, in `settings`, must be unique in the cast."""

    settings: CharacterSettings
    rules: FuzzySettings


class Cast:
    """The characters, on one clock. The first is the `lead`, who meets the visitor and obeys the operator."""

    def __init__(
        self,
        members: Sequence[CastMember],
        emotion: EmotionSettings,
        catalogue: Catalogue,
        states: Sequence[ActorState],
        outputs: list[Output],
    ) -> None:
        self._actors = [
            Actor(member.settings, emotion, member.rules, catalogue, state, outputs)
            for member, state in zip(members, states, strict=True)
        ]
        self._by_name = {actor.name: actor for actor in self._actors}
        self._dues = [actor.next_due() for actor in self._actors]
        self.lead = self._actors[0]

    def __iter__(self) -> Iterator[Actor]:
        return iter(self._actors)

    def __getitem__(self, name: str) -> Actor:
        return self._by_name[name]

    def set_clock(self, now: float, cause: float) -> None:
        """Tell every character the time, and the time of the event that it is about to answer."""
        for actor in self._actors:
            actor.now, actor.cause = now, cause

    def next_due(self) -> float:
        return min(self._dues)

    def advance(self) -> None:
        """Advance each character that is due or has been acted on."""
        for index, actor in enumerate(self._actors):
            if actor.stirred or actor.now >= self._dues[index]:
                actor.advance()
                self._dues[index] = actor.next_due()

    def take_ended_lines(self) -> list[SpeechEnded]:
        """Return the lines that have ended since the last call."""
        ended: list[SpeechEnded] = []
        for actor in self._actors:
            if lines := actor.state.speech.ended:
                ended += lines
                lines.clear()
        return ended

    def take_feedback(self, feedback: Feedback) -> None:
        """Pass feedback to the character that it names, or to the lead if it names none."""
        if actor := self._by_name.get(feedback.actor or self.lead.name):
            actor.take_feedback(feedback)
