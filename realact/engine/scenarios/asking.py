"""Asks the visitor a question, and takes the first answer that comes by head, thumb, pointing, voice or button.

An answer counts from the moment the question opens, so nobody has to hear it out. Each source, such as the scenario,
has at most one open question. Only the newest takes answers, and the others go on when it is over.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from realact.engine.behaviours import face
from realact.engine.behaviours.actor import Actor
from realact.messages.questions import PRESSED, Answer, Choice, Question, Way
from realact.messages.sensing import HEAD_CUES, POINTING_CUES, THUMB_CUES, Cue, Listening, Sensing
from realact.messages.speech import SpeechEnded

YES_OR_NO = ("yes", "no")
MAX_CHOICES = 12
USUAL_CUES = {
    "yes": ("nod", "thumbs_up"),
    "no": ("shake", "thumbs_down"),
    "left": ("point_left",),
    "right": ("point_right",),
}
WAYS: dict[str, Way] = {
    **dict.fromkeys(HEAD_CUES, "head"),
    **dict.fromkeys(THUMB_CUES, "thumb"),
    **dict.fromkeys(POINTING_CUES, "pointing"),
    "heard": "voice",
    PRESSED: "button",
}
LONGEST_SPEECH_SECONDS = 20.0
"""Somebody who talks holds off the timeout, but only until this long after it was due."""
ONE_ANSWER_SECONDS = 1.0
"""A yes and the nod that goes with it are one answer, and must not answer the next question too."""


@dataclass(slots=True)
class OpenQuestion:
    """A question that has not ended. Its `timeout` runs from the end of `line`, and `again` is said once if unsure."""

    question: Question
    opened: float
    timeout: float | None = None
    line: str | None = None
    again: str = ""
    deadline: float = math.inf
    hears_speech: bool = False


@dataclass(slots=True)
class Questions:
    """The saved state of asking: the open questions, newest last, and the last answer with its time."""

    asked: int = 0
    open: list[OpenQuestion] = field(default_factory=list)
    last: Answer | None = None
    last_time: float = 0.0


def complete_choices(answers: Iterable[str | Choice]) -> tuple[Choice, ...]:
    """Return the choices with all their cues and phrases. Raises ValueError if they cannot be told apart.

    Of two choices that have no usual cues, the first is on the visitor's left, like its button.
    """
    given = [Choice(each) if isinstance(each, str) else each for each in answers]
    if len(given) > MAX_CHOICES:
        raise ValueError(f"a question takes at most {MAX_CHOICES} answers, and this one has {len(given)}.")
    taken = {cue for each in given for cue in each.cues or ()}
    by_side = len(given) == 2 and all(each.cues is None and each.name.lower() not in USUAL_CUES for each in given)
    choices = []
    for place, each in enumerate(given):
        usual = (POINTING_CUES[place],) if by_side else USUAL_CUES.get(each.name.lower(), ())
        cues = [cue for cue in usual if cue not in taken] if each.cues is None else each.cues
        phrases = (each.name.replace("_", " "), each.label) if each.phrases is None else each.phrases
        said = dict.fromkeys(phrase.strip().lower() for phrase in phrases if phrase.strip())
        choices.append(Choice(each.name, each.label, tuple(dict.fromkeys(cues)), tuple(said)))
    for word, count in Counter(word for each in choices for word in {each.name, *(each.cues or ())}).items():
        if not word.strip():
            raise ValueError("an answer needs a name.")
        if count > 1:
            raise ValueError(f"'{word:.60}' stands for two answers of one question; give it to only one.")
    return tuple(choices)


class Asker:
    """Opens and ends the questions of one character. Whatever ends a question returns its Answer."""

    def __init__(self, actor: Actor, state: Questions) -> None:
        self._actor, self._state = actor, state
        self._last_sensing: tuple[Sensing, Question, Sensing] | None = None

    @property
    def question(self) -> Question | None:
        """The question that takes answers now."""
        return self._state.open[-1].question if self._state.open else None

    def ask(
        self,
        text: str = "",
        answers: Iterable[str | Choice] = YES_OR_NO,
        *,
        timeout: float | None = None,
        free_text: bool = False,
        spoken: bool = True,
        source: str = "scenario",
    ) -> str:
        """Open a question in place of this source's last, and return its id.

        The `text` is shown, and said unless it is not to be `spoken`. `timeout` is in seconds after it has been said.
        """
        state, actor, choices = self._state, self._actor, complete_choices(answers)
        if not (choices or free_text):
            raise ValueError("a question needs answers, or free text.")
        self.withdraw(source)
        state.asked += 1
        question = Question(f"q{state.asked}", " ".join(text.split()), choices, free_text, source)
        state.open.append(asked := OpenQuestion(question, actor.now, timeout, again=question.text))
        actor.report(question)
        if spoken and question.text:
            asked.line = actor.say(question.text, "question")
        self._start_clock(asked)
        return question.id

    def set_timeout(self, seconds: float, source: str = "scenario") -> None:
        """Give this source's question so many seconds from now, or from the end of its line."""
        for asked in self._of(source):
            asked.timeout = seconds
            self._start_clock(asked)

    def withdraw(self, source: str = "scenario") -> None:
        for asked in self._of(source):
            self._end(asked, Answer(asked.question.id, "withdrawn"))

    def sensing(self, usual: Sensing) -> Sensing:
        """Return the `usual` rates, with what it takes to find the open question's answers."""
        if not self._state.open:
            return usual
        # This is asked on every frame, and comparing by identity is quicker than hashing a question.
        question, last = self._state.open[-1].question, self._last_sensing
        if last is None or last[0] is not usual or last[1] is not question:
            last = self._last_sensing = usual, question, _including(usual, question)
        return last[2]

    def next_due(self) -> float:
        if not self._state.open:
            return math.inf
        asked = self._state.open[-1]
        return asked.deadline + LONGEST_SPEECH_SECONDS * asked.hears_speech

    def time_out(self) -> Answer:
        """End the question whose `next_due` has come."""
        asked = self._state.open[-1]
        return self._end(asked, Answer(asked.question.id, "timeout"))

    def end_line(self, line: SpeechEnded) -> None:
        for asked in self._state.open:
            if (line.actor, line.id) == (self._actor.name, asked.line):
                asked.line = None
                self._start_clock(asked)

    def take(self, cue: Cue, *, from_companion: bool = False) -> Answer | None:
        """Return the answer that this cue gives, if any. When the visitor leaves, every question ends."""
        state = self._state
        if cue.cue == "leave":
            for asked in state.open.copy():
                self._end(asked, Answer(asked.question.id, "left"))
        if not state.open:
            return None
        asked, way = state.open[-1], WAYS.get(cue.cue, "cue")
        question = asked.question
        if cue.cue in ("speech_began", "heard"):
            asked.hears_speech = cue.cue == "speech_began"
        name = _chosen(question, cue)
        if cue.time < asked.opened or self._repeats_last_answer(name, way, cue.time):
            return None
        if name is None and not (way == "voice" and question.free_text and cue.text is not None):
            if way == "voice":
                self._ask_again(asked)
            return None
        companion = from_companion and way in ("head", "thumb", "pointing")
        answer = Answer(question.id, "answered", name, way, round(cue.time - asked.opened, 3), companion or None)
        state.last, state.last_time = answer, cue.time
        return self._end(asked, replace(answer, text=cue.text))

    def _of(self, source: str) -> list[OpenQuestion]:
        return [each for each in self._state.open if each.question.source == source]

    def _repeats_last_answer(self, name: str | None, way: Way, time: float) -> bool:
        last = self._state.last
        if last is None or time - self._state.last_time >= ONE_ANSWER_SECONDS:
            return False
        return way not in (last.by, "button", "cue") and name in (last.answer, None)

    def _ask_again(self, asked: OpenQuestion) -> None:
        """Look puzzled and repeat the question. It does so once, since people also talk among themselves."""
        actor = self._actor
        actor.submit(face.signal(actor.situation("face"), "puzzled", "high"))
        if asked.again and not actor.is_speaking:
            asked.line, asked.again = actor.say(asked.again, "question"), ""
            self._start_clock(asked)

    def _start_clock(self, asked: OpenQuestion) -> None:
        asked.deadline = math.inf if asked.line or asked.timeout is None else self._actor.now + max(0.01, asked.timeout)

    def _end(self, asked: OpenQuestion, answer: Answer) -> Answer:
        state, actor = self._state, self._actor
        was_newest = asked is state.open[-1]
        state.open.remove(asked)
        if asked.line:
            actor.speaker.hush("answer", [asked.line])
        actor.report(answer := replace(answer, source=asked.question.source))
        if was_newest and state.open:
            resumed = state.open[-1]
            resumed.opened, resumed.hears_speech = actor.now, False
            actor.report(resumed.question)
            self._start_clock(resumed)
        return answer


def _chosen(question: Question, cue: Cue) -> str | None:
    """Return the name of the choice that a cue makes. A ready-made cue may simply be that name."""
    for choice in question.choices:
        if cue.cue in ("heard", PRESSED):
            if cue.answer == choice.name:
                return choice.name
        elif cue.cue == choice.name or cue.cue in (choice.cues or ()):
            return choice.name
    return None


def _including(usual: Sensing, question: Question) -> Sensing:
    spoken = tuple((each.name, each.phrases) for each in question.choices if each.phrases)
    listening = Listening(spoken, question.free_text) if spoken or question.free_text else usual.listening
    cues = [cue for each in question.choices for cue in (each.name, *(each.cues or ()))]
    return replace(usual.including(cues), listening=listening)
