"""Tells what happened in a simulation, in plain sentences."""

import sys
from collections import Counter

from realact.bml.document import Gesture
from realact.bml.sent import SentBlock
from realact.character.personality import NAMED_TYPES, PLAIN_NAMES, TRAITS
from realact.messages.outputs import Emotion, Output, Phase, Result, Traits
from realact.messages.questions import PRESSED, Answer
from realact.messages.sensing import POSTURE_CUES, SPEECH_CUES, Cue
from realact.messages.speech import SpeechBegan
from realact.runtime.ports import Observer, Step
from realact.runtime.terminal_output import one_line

MAX_LINES = 60
VISITOR_DOES = {
    "arrive": "A visitor arrives.",
    "leave": "The visitor leaves.",
    "wave": "The visitor waves.",
    "smile": "The visitor smiles.",
    "yes": "The visitor says yes.",
    "no": "The visitor says no.",
    "too_close": "The visitor comes too close.",
    "startle": "Something startles the character.",
    "nod": "The visitor nods.",
    "shake": "The visitor shakes their head.",
    "thumbs_up": "The visitor gives a thumbs up.",
    "thumbs_down": "The visitor gives a thumbs down.",
    "point_left": "The visitor points to their left.",
    "point_right": "The visitor points to their right.",
    "handover": "A companion takes over the visit.",
    "passer_by": "Somebody comes into view.",
    "interested": "A passer-by shows interest.",
    "passed": "The passer-by has gone.",
}
# A result or an answer tells of the first three, and the rest would drown the visit.
UNTOLD_CUES = ("throw", "heard", PRESSED, *SPEECH_CUES, *POSTURE_CUES)
UNTOLD_SOURCES = ("idle.", "speech.", "line.", "game.countdown", "game.throw")


class VisitAccount(Observer):
    """Prints the first visit line by line, and then the whole run's totals, on standard error when the run ends."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._ocean: tuple[float, ...] = ()
        self._visits = 0
        self._first_is_over = False
        self._outcomes: Counter[str] = Counter()
        self._counts: Counter[str] = Counter()
        self._valence = (0.0, 0.0)

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            self._count(output)
            if not self._first_is_over and len(self._lines) <= MAX_LINES and (line := _sentence(output)):
                self._lines.append(f"{step.t:7.1f} s  {one_line(line)}")

    def _count(self, output: Output) -> None:
        if isinstance(output, SentBlock):
            self._counts["look away"] += output.source == "gaze.avert"
            self._counts["fidget"] += output.source == "idle.self_adaptor"
        elif isinstance(output, Emotion):
            self._valence = min(self._valence[0], output.valence), max(self._valence[1], output.valence)
        elif isinstance(output, SpeechBegan):
            self._counts["line"] += output.source != "line.countdown"
        elif isinstance(output, Result):
            self._outcomes[output.outcome()] += 1
            self._counts["round"] += output.type == "round"
        elif isinstance(output, Traits):
            self._ocean = self._ocean or output.ocean
        elif isinstance(output, Cue) and output.cue == "arrive":
            self._visits += 1
            self._first_is_over |= self._visits > 1
        elif isinstance(output, Phase) and output.phase == "attract":
            self._first_is_over |= self._visits > 0

    def close(self, now: float) -> None:
        if not self._ocean:  # The run failed before its first step.
            return
        told = self._lines[:MAX_LINES]
        if len(self._lines) > MAX_LINES:
            told.append("           The visit goes on; --trace writes all of it.")
        counts, (lowest, highest) = self._counts, self._valence
        outcomes = ", ".join(f"{count} {one_line(name)}" for name, count in self._outcomes.most_common())
        results = _counted(self._outcomes.total(), "round" if counts["round"] == self._outcomes.total() else "result")
        rounds = f" and {results} (for the visitor: {outcomes})" if outcomes else ""
        lines = [
            f"The character is {_named(self._ocean)}.",
            *(["", *told, ""] if told else []),
            f"In {now:.1f} s it had {_counted(self._visits, 'visit')}{rounds}.",
            f"It said {_counted(counts['line'], 'line')}, looked away {_counted(counts['look away'], 'time')} "
            f"and fidgeted {_counted(counts['fidget'], 'time')}.",
            f"From -1 (miserable) to 1 (delighted), it felt between {lowest:.2f} and {highest:.2f}.",
        ]
        print("\n".join(lines), file=sys.stderr)


def _sentence(output: Output) -> str | None:
    match output:
        case Cue(cue=cue) if cue not in UNTOLD_CUES:
            return VISITOR_DOES.get(cue, f"The character notices the cue {cue}.")
        case SpeechBegan(text=text, source=source) if source != "line.countdown":
            return f'  It says, "{text}"'
        case SentBlock(source="face.smile"):
            return "  It smiles."
        case SentBlock(source=source) if not source.startswith(UNTOLD_SOURCES):
            names = [each.lexeme for each in output.block.behaviours if isinstance(each, Gesture)]
            return f"  It gestures: {', '.join(dict.fromkeys(names)).lower().replace('_', ' ')}." if names else None
        case Answer(outcome="answered", answer=answer):
            return f"The visitor answers: {answer}." if answer else "The visitor answers."
        case Answer(outcome="timeout"):
            return "The question gets no answer."
        case Result():
            line = output.describe()
            return f"{line[:1].upper()}{line[1:].removesuffix('.')}."
    return None


def _named(ocean: tuple[float, ...]) -> str:
    for name, code in {**PLAIN_NAMES, "neutral": "neutral"}.items():
        if NAMED_TYPES[code].ocean == ocean:
            return name
    return "your own: " + ", ".join(f"{trait} {value:g}" for trait, value in zip(TRAITS, ocean, strict=True) if value)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
