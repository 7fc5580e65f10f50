"""Decides which of the expected answers a sound is, or that this is unsure.

Each way of writing each answer is scored by the decoder, which is far surer on single words than a transcript is.
Only an answer inside a longer remark, such as "well, yes, I would", is looked for in the transcript.
"""

import re
from typing import NamedTuple

from realact.messages.sensing import Listening
from realact.voice.normalise import normalise
from realact.voice.numbers import cardinal
from realact.voice.piper import Samples
from realact.voice.recogniser import RATE, Recogniser, Tokens

LEAST_PROBABILITY = 0.03
"""Of all that the sound could be. The rest of the language shares the remainder, so this is far above chance."""
LEAST_LEAD = 4.0
"""How many times likelier than any other answer the best one must be."""
FINAL_PROBABILITY = 0.1
"""Under this, it is better to wait and hear whether more follows."""
OTHER_WORD_WEIGHT = 0.12
"""The model offers "okay" or "yeah" for many a sound that it cannot make out, so those count for less."""
LEAST_TRANSCRIPT_CONFIDENCE = 0.45
ONE_WORD_SECONDS = 1.1
"""In a longer sound, more may follow a comma."""

_SAME_MEANING = {
    "yes": ("yeah", "yep", "yup", "sure", "okay", "OK", "of course", "all right", "why not", "yes, please"),
    "no": ("nope", "nah", "not now", "not really", "not today", "of course not", "no, thanks", "no, thank you"),
}
# Said alone, these cannot be told apart. Inside a sentence they are other words.
_SAME_SOUND = {"no": ("know",), "one": ("won",), "two": ("to", "too"), "four": ("for", "fore"), "eight": ("ate",)}
_SAME_SOUND |= {"right": ("write",), "red": ("read",), "blue": ("blew",), "here": ("hear",), "there": ("their",)}
_DIGITS = {cardinal(number).replace("-", " "): str(number) for number in range(101)}
_DOUBT = re.compile(r"\b(maybe|perhaps|not sure|don't know|no (idea|clue|problem|worries|one))\b")
_DENIAL = re.compile(r"\b(no|not|never|\w+n't)\b")


class Understood(NamedTuple):
    """The `answer`, or None if it is unsure. It is `final` if it is sure, and begins no other answer."""

    answer: str | None
    confidence: float
    text: str | None = None
    final: bool = True


class AnswerScorer:
    """Scores sounds against one question's answers. The question `is_closed` unless it asks for free text."""

    def __init__(self, recogniser: Recogniser, listening: Listening) -> None:
        self._recogniser, self.is_closed = recogniser, not listening.free_text
        written = [(phrase, answer) for answer, phrases in listening.answers for phrase in phrases]
        own = {_words(phrase): answer for phrase, answer in written}
        usual = [(other, answer) for phrase, answer in own.items() for other in _SAME_MEANING.get(phrase, ())]
        self._phrases = {_words(phrase): answer for phrase, answer in (*usual, *written) if _words(phrase)}
        alike = [(other, answer) for phrase, answer in own.items() for other in _SAME_SOUND.get(phrase, ())]
        digits = [(_DIGITS[phrase], answer) for phrase, answer in own.items() if phrase in _DIGITS]
        # "Yes, please" holds the answer's own word, so it is no guess of the model's.
        polite = [(phrase, answer) for phrase, answer in usual if "," in phrase]
        sure = *polite, *alike, *digits, *own.items(), *written
        self._spellings: dict[Tokens, tuple[str, float]] = {
            recogniser.tokens(spelling): (answer, weight)
            for phrases, weight in ((usual, OTHER_WORD_WEIGHT), (sure, 1.0))
            for phrase, answer in phrases
            for spelling in (phrase, phrase[:1].upper() + phrase[1:], phrase.title())
            if _words(phrase)
        }
        self._beginnings = {
            answer
            for phrase, answer in own.items()
            if any(longer.startswith(f"{phrase} ") and other != answer for longer, other in own.items())
        }

    def understand(self, sound: Samples) -> Understood:
        model, decoding = self._recogniser, self._recogniser.hear(sound)
        endings = [*model.stops, *([model.comma] if len(sound) <= ONE_WORD_SECONDS * RATE else [])]
        odds: dict[str, float] = {}
        for tokens, (spelt, weight) in self._spellings.items():
            odds[spelt] = odds.get(spelt, 0.0) + weight * decoding.probability(tokens, endings)
        best, second, *_ = (*sorted(odds.values(), reverse=True), 0.0, 0.0)
        answer = max(odds, key=odds.__getitem__) if best >= max(LEAST_PROBABILITY, LEAST_LEAD * second) else None
        if answer and self.is_closed:
            is_final = best >= FINAL_PROBABILITY and answer not in self._beginnings
            return Understood(answer, min(best, 1.0), final=is_final)
        text, confidence = decoding.transcript()
        is_remark = len(set(_words(text).split())) > 1
        if answer is None and is_remark and best < LEAST_PROBABILITY and confidence >= LEAST_TRANSCRIPT_CONFIDENCE:
            answer = self.answer_in(text)
            best = confidence if answer else best
        return Understood(answer, min(best, 1.0), None if self.is_closed else text, final=False)

    def answer_in(self, text: str) -> str | None:
        """Return the one answer that a remark holds, unless it also holds another, a denial or a doubt."""
        rest, found = _words(text), set()
        if (doubt := _DOUBT.search(rest)) and not any(doubt[0] in phrase for phrase in self._phrases):
            return None
        for phrase in sorted(self._phrases, key=len, reverse=True):
            rest, count = re.subn(rf"(?<!\S){re.escape(phrase)}(?!\S)", "|", rest)
            found |= {self._phrases[phrase]} if count else set()
        if len(found) != 1 or (_DENIAL.search(rest) and found != {self._phrases.get("no")}):
            return None
        return found.pop()


def _words(text: str) -> str:
    """Return a text as it is said, in lower-case words."""
    return " ".join(re.findall("[a-z']+", " ".join(normalise(text.split())).lower()))
