"""The lexicon of body language: what a phrase means, and how it is acted. lexicon.toml explains the format."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from realact.base.errors import InputError, suggest
from realact.base.settings import Settings, parse_toml, read_text
from realact.character.affect import BasicEmotion, basic_emotion
from realact.engine.scenarios.steps import Lexeme
from realact.engine.scenarios.story.settings import Event, Move
from realact.messages.reflex import Reaction
from realact.messages.style import Catalogue
from realact.motion.performer import ACTION_UNITS, HEAD_MOVES, POSTURES
from realact.story.english import BODY_PARTS, WORDS, Word, stem, words_of

BUILT_IN = Path(__file__).with_name("lexicon.toml")
MAX_LEXICON_BYTES = 2**20
MAX_PHRASE_WORDS = 8
MAX_GAP = 3
"""Words that may stand between two of a phrase, as in "folds her long thin arms"."""
OCEAN = "OCEAN"


def _listed(written: Any) -> Any:
    return [each.strip() for each in written.split(",") if each.strip()] if isinstance(written, str) else written


def _phrase(phrase: str) -> str:
    places = unicodedata.normalize("NFC", phrase).replace("-", " ").split()
    if not 0 < len(places) <= MAX_PHRASE_WORDS or not all(re.fullmatch(r"[\w']+(\|[\w']+)*", each) for each in places):
        raise ValueError(f"'{phrase:.60}' should be 1 to {MAX_PHRASE_WORDS} words, with | between alternatives.")
    return " ".join(places).lower()


def _traits(written: str) -> str:
    if not re.fullmatch(r"( *[OCEAN](\+\+?|--?))* *", written.upper()):
        raise ValueError(f"'{written:.60}' should be letters of OCEAN, each with +, ++, - or --, as in 'N++ E-'.")
    return written.upper()


Names = Annotated[tuple[Annotated[str, AfterValidator(str.lower)], ...], BeforeValidator(_listed)]
Phrases = Annotated[tuple[Annotated[str, AfterValidator(_phrase)], ...], BeforeValidator(_listed)]
Look = Literal["", "at", "stare", "away", "down", "up", "around", "over"]


class Meaning(Settings):
    """An adjective, with the `words` that state it and what is `said` by somebody it fits."""

    traits: Annotated[str, AfterValidator(_traits)] = ""
    emotion: Annotated[BasicEmotion, BeforeValidator(basic_emotion)] | None = None
    level: float = Field(1.0, ge=0, le=3)
    words: Phrases = ()
    said: Phrases = ()

    @property
    def pulls(self) -> list[float]:
        """The meaning's weight on each of the five traits, from -1 to 1."""
        signs = dict(re.findall(r"([OCEAN])([+-]+)", self.traits))
        return [0.5 * (signs.get(trait, "").count("+") - signs.get(trait, "").count("-")) for trait in OCEAN]


class LexiconAction(Settings):
    """An action: the phrases that name it, what it may mean, and how it is acted."""

    phrases: Phrases = Field(min_length=1)
    means: Names = ()
    negated: Names | None = None
    gesture: Lexeme = ""
    posture: Annotated[tuple[Lexeme, ...], BeforeValidator(_listed)] = ()
    head: Lexeme = ""
    face: dict[int, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    look: Look = ""
    move: Move = ""
    event: Event = ""
    reaction: Reaction | None = None
    mutual: bool = False
    pace: float = Field(1.0, ge=0.5, le=2)
    pause: float = Field(0.0, ge=0, le=600)


class _File(Settings):
    meanings: dict[Annotated[str, AfterValidator(_phrase)], Meaning] = Field(default_factory=dict)
    actions: dict[Annotated[str, AfterValidator(str.lower)], LexiconAction] = Field(default_factory=dict)


class Match(NamedTuple):
    """A phrase of the lexicon that was found in a text.

    `at` has the index of each word of the phrase. A meaning that is stated outright has no `action`.
    """

    at: tuple[int, ...]
    name: str
    action: LexiconAction | None


class _Pattern(NamedTuple):
    stems: tuple[frozenset[str], ...]
    rank: int
    name: str
    action: LexiconAction | None


class _PhraseIndex:
    def __init__(self) -> None:
        self._by_first_stem: defaultdict[str, list[_Pattern]] = defaultdict(list)

    def add(self, phrases: Iterable[str], rank: int, name: str, action: LexiconAction | None = None) -> None:
        for phrase in phrases:
            stems = tuple(_stems_of(phrase))
            self._index(_Pattern(stems, rank, name, action))
            # "Her arms are folded" is "folds her arms", unless that order is a phrase of its own.
            if len(stems) == 2 and stems[1] <= BODY_PARTS:
                self._index(_Pattern(stems[::-1], -1, name, action))

    def find(self, words: Sequence[Word]) -> list[Match]:
        """Return the phrases in `words`.

        Each word serves one phrase at most: the longest, then the tightest, then the latest defined.
        """
        found = [
            (at, pattern)
            for start, word in enumerate(words)
            for pattern in self._by_first_stem.get(word.stem, ())
            if (at := _follow(pattern.stems, words, start))
        ]
        found.sort(key=lambda each: (-len(each[0]), each[1].rank < 0, each[0][-1] - each[0][0], -each[1].rank))
        taken: set[int] = set()
        matches = []
        for at, pattern in found:
            if taken.isdisjoint(at):
                taken.update(at)
                matches.append(Match(at, pattern.name, pattern.action))
        return sorted(matches, key=lambda match: match.at)

    def __contains__(self, word: Word) -> bool:
        return word.stem in self._by_first_stem

    def _index(self, pattern: _Pattern) -> None:
        for first in pattern.stems[0]:
            self._by_first_stem[first].append(pattern)


class Lexicon:
    """The built-in lexicon under the user's `files`. An entry replaces an earlier one of its name or phrase."""

    def __init__(self, files: Sequence[Path], catalogue: Catalogue) -> None:
        self.meanings: dict[str, Meaning] = {}
        self.actions: dict[str, LexiconAction] = {}
        self.described, self.said = _PhraseIndex(), _PhraseIndex()
        ranks: dict[tuple[str, str], int] = {}
        for rank, path in enumerate((BUILT_IN, *files)):
            file = _read(path) if rank else _built_in()
            self.meanings |= file.meanings
            self.actions |= file.actions
            ranks |= {("meaning", name): 2 * rank for name in file.meanings}
            ranks |= {("action", name): 2 * rank + 1 for name in file.actions}
            for name, action in file.actions.items():
                self._check(f"{path}: actions.{name}", action, catalogue)
        for name, meaning in self.meanings.items():
            self.described.add((name, *meaning.words), ranks["meaning", name], name)
            self.said.add(meaning.said, ranks["meaning", name], name)
        for name, action in self.actions.items():
            self.described.add(action.phrases, ranks["action", name], name, action)

    def _check(self, place: str, action: LexiconAction, catalogue: Catalogue) -> None:
        uses: dict[str, tuple[Iterable[str], Iterable[str]]] = {
            "means": (action.means, self.meanings),
            "negated": (action.negated or (), self.meanings),
            "gesture": (filter(None, [action.gesture]), catalogue),
            "posture": (action.posture, POSTURES),
            "head": (filter(None, [action.head]), HEAD_MOVES),
            "face": (map(str, action.face), [*map(str, ACTION_UNITS)]),
        }
        for key, (names, known) in uses.items():
            for name in names:
                if name not in known:
                    raise InputError(f"{place}.{key}: there is no '{name:.60}'; {suggest(name, known)}")


def _read(path: Path) -> _File:
    return _File.from_table(parse_toml(read_text(path, MAX_LEXICON_BYTES), str(path)), str(path))


@cache
def _built_in() -> _File:
    return _read(BUILT_IN)


def _stems_of(phrase: str) -> Iterator[frozenset[str]]:
    for place in phrase.split():
        if "|" in place or "'" not in place:
            yield frozenset(map(stem, place.split("|")))
        else:
            yield from (frozenset([word.stem]) for word in words_of(place))


def _follow(stems: Sequence[frozenset[str]], words: Sequence[Word], start: int) -> tuple[int, ...]:
    """Return the indexes of a phrase's words from `start`, or () if it is not there.

    The search stops at a preposition, which begins another thought.
    """
    at = [start]
    for wanted in stems[1:]:
        for index in range(at[-1] + 1, min(len(words), at[-1] + MAX_GAP + 2)):
            if words[index].stem in wanted:
                at.append(index)
                break
            if words[index].lower in WORDS["prepositions"]:
                return ()
        else:
            return ()
    return tuple(at)
