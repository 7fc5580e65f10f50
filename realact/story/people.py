"""Finds who is in a story, and whom a name, "the man" or a pronoun means."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from realact.base.errors import suggest
from realact.story.english import GRAMMAR_WORDS, WORDS, Word, clauses_of, quotations_of, sentences_of, words_of
from realact.story.lexicon import Lexicon
from realact.story.script import Paragraph, Script

MAX_CAST = 20
Gender = Literal["woman", "man"]

_NOUNS = WORDS["women"] | WORDS["men"] | WORDS["people"]
_FIRST_NAMES = WORDS["womens_names"] | WORDS["mens_names"]
_PRONOUNS: dict[str, Gender] = {"she": "woman", "her": "woman", "he": "man", "him": "man", "his": "man"}
_EVERYBODY = ("everyone", "everybody", "nobody", "all", "others")
CROWDS = ("everyone", "everybody", "all", "others", "they")
_THEY = ("they", "them", "their", "both")
_PAIRS = {
    **dict.fromkeys(("each other", "one another"), "each other"),
    "the others": "others",
    "they all": "all",
    "they both": "both",
    "no one": "nobody",
}
_ADJECTIVES_BEFORE_A_NOUN = 3
_POSSESSIVES = ("his", "her", "their")
_ADD_A_CAST = "add a line such as 'Cast: Ally, Ben'."
_OF_THINGS = ("crash", "fall")


@dataclass(slots=True, eq=False)
class StoryPerson:
    """A person in a script, with their gender if it is known."""

    name: str
    gender: Gender | None


class Mention(NamedTuple):
    """A reference to people, in words `start` to `end` of a clause.

    A pronoun's `people` are known only once the subject is. A pronoun for several does not mean those who are
    `excluded`.
    """

    start: int
    end: int
    people: tuple[StoryPerson, ...] = ()
    pronoun: str = ""
    excluded: tuple[StoryPerson, ...] = ()


def gender_in(words: Sequence[Word]) -> Gender | None:
    for word in words:
        if word.lower in WORDS["women"] or word.lower in ("female", "she"):
            return "woman"
        if word.lower in WORDS["men"] or word.lower in ("male", "he"):
            return "man"
    return None


class People:
    """The people of a story: those in its cast list or, without one, whoever speaks or acts."""

    def __init__(self, script: Script, lexicon: Lexicon) -> None:
        self.cast: list[StoryPerson] = []
        self._script, self._lexicon = script, lexicon
        self._called: dict[tuple[str, ...], StoryPerson] = {}
        self._shared: set[tuple[str, ...]] = set()
        """Parts of names that fit several people, such as a family's name."""
        self._recent: dict[StoryPerson, None] = {}
        self._group: tuple[StoryPerson, ...] = ()
        for entry in script.cast:
            self._add(entry.name, entry.line, words_of(entry.text))
        paragraphs = [paragraph for scene in script.scenes for paragraph in scene.paragraphs]
        if not script.cast:
            self._discover(paragraphs)
        self._voices = self._only_heard(paragraphs)
        if not self.cast:
            raise script.error(script.scenes[0].line, f"nobody is in this story; {_ADD_A_CAST}")

    def named(self, name: str, line: int) -> StoryPerson:
        if _key(name) in self._shared and all(_key(each.name) != _key(name) for each in self.cast):
            raise self._script.error(line, f"more than one person is called {name}; write the whole name.")
        if person := self._called.get(_key(name)):
            return person
        advice = suggest(name, [each.name for each in self.cast])
        raise self._script.error(line, f"{name} is not in the cast; add them to it, or {advice}")

    def mentions(self, words: Sequence[Word]) -> list[Mention]:
        found, index = [], 0
        while index < len(words):
            mention = self._name_at(words, index) or self._noun_at(words, index)
            # 'His sister' is not he, even if she is not in the cast.
            mention = mention or (None if _end_of_noun(words, index) else _pronoun_at(words, index))
            found += [mention] if mention else []
            index = mention.end if mention else index + 1
        return found

    def resolve(self, mention: Mention, subjects: Sequence[StoryPerson] = ()) -> tuple[StoryPerson, ...]:
        """Return the people whom a mention means.

        A pronoun means whoever was spoken of last, but not the `subjects` of its own clause.
        """
        if not (pronoun := mention.pronoun):
            return mention.people
        latest = [each for each in (*reversed(self._recent), *self.cast) if each not in self._voices]
        if pronoun == "each other":
            return tuple(subjects)
        if gender := _PRONOUNS.get(pronoun):
            # Of the last two, one whose sex is known goes before one who may be of either.
            others = [each for each in latest if each not in subjects]
            likeliest = [each for each in others[:2] if each.gender] + others
            person = next((each for each in likeliest if each.gender in (gender, None)), None)
            if person:
                person.gender = gender
            return (person,) if person else ()
        left_out = {*mention.excluded, *self._voices}
        return tuple(each for each in self._several(pronoun, subjects, latest) if each not in left_out)

    def _several(
        self, pronoun: str, subjects: Sequence[StoryPerson], latest: Sequence[StoryPerson]
    ) -> tuple[StoryPerson, ...]:
        if pronoun == "both" and len(self._group) != 2:
            return tuple(each for each in dict.fromkeys(latest) if each not in subjects)[:2][::-1]
        for group in (self._group, self._recent) if pronoun in _THEY else ():
            if len(group) > 1 and (meant := tuple(each for each in group if each not in subjects)):
                return meant
        left_out = subjects or (latest[:1] if pronoun == "others" else ())
        return tuple(each for each in self.cast if each not in left_out)

    def speak_of(self, people: Sequence[StoryPerson]) -> None:
        self._group = tuple(people) if len(people) > 1 else self._group
        for person in (each for each in people if each not in self._voices):
            self._recent.pop(person, None)
            self._recent[person] = None

    def forget(self) -> None:
        """Forget who was spoken of last, since in a new place 'they' are not those of the last one."""
        self._recent, self._group = {}, ()

    def _only_heard(self, paragraphs: Sequence[Paragraph]) -> set[StoryPerson]:
        """Return the people who are only heard, such as a narrator. No pronoun means them."""
        voices = {person for each in paragraphs if each.unseen and (person := self._called.get(_key(each.name)))}
        for paragraph in paragraphs:
            if voices and paragraph.kind == "action":
                mentions = (mention for words in _narration(paragraph) for mention in self.mentions(words))
                voices -= {person for mention in mentions for person in mention.people}
            elif voices and paragraph.kind == "speech" and not paragraph.unseen:
                voices -= {self._called.get(_key(paragraph.name))}
        return voices

    def _name_at(self, words: Sequence[Word], start: int) -> Mention | None:
        first = words[start]
        # Rose and Pat are people, and rose and pat are not.
        if first.written.islower() and (first.lower in GRAMMAR_WORDS or first in self._lexicon.described):
            return None
        for end in range(min(len(words), start + 3), start, -1):
            if person := self._called.get(tuple(word.lower for word in words[start:end])):
                return Mention(start, end + (end < len(words) and self._is_a_surname(words[end])), (person,))
        return None

    def _is_a_surname(self, word: Word) -> bool:
        may_be_a_verb = word.written.isupper() and word.lower.endswith(("s", "ed"))
        return self._may_be_a_name(word) and (word.lower,) not in self._called and not may_be_a_verb

    def _noun_at(self, words: Sequence[Word], start: int) -> Mention | None:
        if (end := _end_of_noun(words, start)) is None:
            return None
        if end < len(words) and (named := self._name_at(words, end)):
            return named._replace(start=start)
        noun = words[end - 1]
        alike = [each for each in self.cast if each.gender == noun.lower]
        person = self._called.get((noun.lower,)) or (alike[0] if len(alike) == 1 else None)
        return Mention(start, end, (person,)) if person else None

    def _add(self, name: str, line: int, description: Sequence[Word] = ()) -> None:
        words = [word for word in words_of(name) if word.lower != "the"] or words_of(name)
        if not words or (not self._script.cast and _key(name) in self._called):
            return
        if not self._script.cast and len(words) == 1 and words[0].lower in WORDS["titles"]:
            return
        known = None if self._script.cast or words[0].lower in _NOUNS else self._called.get((words[0].lower,))
        if known and " " not in known.name and all(word.lower.isalpha() for word in words):
            # Ann Holt is the Ann who spoke before, unless that was Ann Lee.
            self._called[_key(name)] = known
            return
        if len(self.cast) == MAX_CAST:
            raise self._script.error(line, f"{name} is one too many; a cast has at most {MAX_CAST}.")
        first = words[0].lower
        guess: Gender | None = "woman" if first in WORDS["womens_names"] else "man" if first in _FIRST_NAMES else None
        name = " ".join(word.written for word in words).replace(" 's", "'s")
        shown = name.title() if name.isupper() or name.islower() else name
        person = StoryPerson(shown, gender_in([*description, *words]) or guess)
        self.cast.append(person)
        self._called[_key(name)] = person
        parts = words[:-1] if first in WORDS["womens_titles"] else words
        for word in (*parts, *(each for each in description if each.lower in _NOUNS - {"man", "woman"})):
            is_a_name = word.lower.isalpha() and (word.written[0].isupper() or word.lower in _NOUNS)
            if not is_a_name or word.lower in WORDS["titles"]:
                continue
            if self._called.setdefault((word.lower,), person) is not person:
                self._shared.add((word.lower,))

    def _discover(self, paragraphs: Sequence[Paragraph]) -> None:
        narration = [(each.line, words) for each in paragraphs if each.kind == "action" for words in _narration(each)]
        names = [(each.line, each.name) for each in paragraphs if each.kind == "speech"]
        names += [(line, name) for line, words in narration for name in self._names_in(words)]
        for line, name in sorted(names, key=lambda each: each[0]):
            self._add(name, line)
        for line, words in narration:
            for start, word in enumerate(words):
                end = _end_of_noun(words, start)
                named = self.mentions(words[max(0, start - 4) : start - 1])[-1:] if end and start > 1 else []
                if end and named and named[0].people and words[start - 1].lower == "," and _is_aside(words, end):
                    # 'Ann, a nurse, waves' has one person in it.
                    person = self._called.setdefault((words[end - 1].lower,), named[0].people[0])
                    person.gender = person.gender or gender_in(words[start:end])
                elif end and end < len(words) and (apposed := self._name_at(words, end)):
                    # So has 'his sister Ann'.
                    person = self._called.setdefault((words[end - 1].lower,), apposed.people[0])
                    person.gender = person.gender or gender_in(words[start:end])
                elif start and word.lower in _POSSESSIVES:
                    continue
                elif end and not (word.lower not in ("a", "an") and self._noun_at(words, start)):
                    self._add(words[end - 1].lower, line)
        for line, words in narration:
            if (gender := _PRONOUNS.get(words[0].lower)) and all(
                each.gender not in (gender, None) for each in self.cast
            ):
                self._add(gender, line)
        self._require_unambiguous_cast(paragraphs, narration)

    def _require_unambiguous_cast(
        self, paragraphs: Sequence[Paragraph], narration: Sequence[tuple[int, list[Word]]]
    ) -> None:
        """Ask for a cast list if 'the Fox bows' and is not cast, or if 'Vanity' is cast and never does anything."""
        certain = {self._called.get(_key(each.name)) for each in paragraphs if each.kind == "speech"}
        guessed: dict[StoryPerson, int] = {}
        for line, words in narration:
            for clause in clauses_of(words):
                if (name := self._unknown_subject(clause.words)) is not None:
                    raise self._script.error(line, f"cannot tell whether '{name}' is a character; {_ADD_A_CAST}")
            acts = any(match.action for match in self._lexicon.described.find(words))
            for mention in self.mentions(words):
                for person in mention.people:
                    is_plain = mention.start or mention.end > 1 or words[0].lower in _FIRST_NAMES | _NOUNS
                    if acts or is_plain or person in guessed:
                        certain.add(person)
                    guessed.setdefault(person, line)
        for person, line in guessed.items():
            if person not in certain:
                raise self._script.error(line, f"cannot tell whether '{person.name}' is a character; {_ADD_A_CAST}")

    def _unknown_subject(self, words: Sequence[Word]) -> str | None:
        if len(words) < 3 or words[0].lower not in ("a", "an", "the") or not words[1].written.istitle():
            return None
        is_cast = any(mention.start <= 1 for mention in self.mentions(words[:3]))
        return f"{words[0].written} {words[1].written}" if not is_cast and self._is_a_deed(words[2:]) else None

    def _names_in(self, words: Sequence[Word]) -> Iterator[str]:
        """Yield common first names anywhere, and other capitalised words where they do something."""
        clauses = clauses_of(words)
        for number, clause in enumerate(clauses):
            rest = clause.words[1:] if clause.words[0].stem in WORDS["saying"] else clause.words
            length = next(
                (index for index, word in enumerate(rest[:3]) if not self._may_be_a_name(word)), len(rest[:3])
            )
            if length and length == len(rest):
                joiners = {each.joiner for each in clauses[number : number + 2]}
                is_introduced = "(" in joiners and rest[0].written.isupper() and clause.joiner != "("
                has_a_title = length > 1 and rest[0].lower in _NOUNS
                acts = "and" in joiners or rest is not clause.words or is_introduced or has_a_title
            else:
                acts = bool(length) and (self._is_a_deed(rest[length:]) or clause.joiner == "and")
            if acts:
                yield " ".join(word.written for word in rest[:length])
            for index, word in enumerate(rest):
                plain = word not in self._lexicon.described and index == 0
                if word.lower in _FIRST_NAMES and (word.written[0].isupper() or plain):
                    yield word.written
                elif (end := _end_of_noun(rest, index)) and end < len(rest) and self._may_be_a_name(rest[end]):
                    yield rest[end].written

    def _may_be_a_name(self, word: Word) -> bool:
        if not word.written[0].isupper() or word.lower in GRAMMAR_WORDS or word.stem in WORDS["saying"]:
            return False
        is_a_word = word in self._lexicon.described or word.lower.endswith(("ly", "ing")) or word.lower in ("i", "we")
        return word.lower in _FIRST_NAMES or not is_a_word

    def _is_a_deed(self, words: Sequence[Word]) -> bool:
        """Return whether the words are something a person does: 'Zed waves', not 'Rain falls' or 'Lights go out'."""
        verb, matches = words[0], self._lexicon.described.find(words)
        is_inflected = verb.lower.endswith(("s", "ed", "ly")) or not verb.lower.startswith(verb.stem[:-1])
        of_people = any(not match.action or match.action.event not in _OF_THINGS for match in matches)
        return is_inflected and (of_people or verb.stem in WORDS["saying"])


def _key(name: str) -> tuple[str, ...]:
    return tuple(word.lower for word in words_of(name) if word.lower != "the") or ("the",)


def _narration(paragraph: Paragraph) -> Iterator[list[Word]]:
    for piece, quoted in quotations_of(paragraph.text):
        if not quoted:
            yield from filter(None, map(words_of, sentences_of(piece)))


def _end_of_noun(words: Sequence[Word], start: int) -> int | None:
    """Return the index after a noun phrase such as 'a passing man', 'the waiter' or 'her son'."""
    if words[start].lower not in ("a", "an", "the", *_POSSESSIVES):
        return None
    for index in range(start + 1, min(len(words), start + _ADJECTIVES_BEFORE_A_NOUN + 2)):
        if words[index].lower in _NOUNS:
            return index + 1
        if words[index].lower in GRAMMAR_WORDS or not words[index].lower.isalpha() or words[index].lower.endswith("s"):
            break
    return None


def _is_aside(words: Sequence[Word], end_of_noun: int) -> bool:
    return all(word.lower == "," or word.lower in WORDS["prepositions"] for word in words[end_of_noun:][:1])


def _pronoun_at(words: Sequence[Word], start: int) -> Mention | None:
    pair = " ".join(word.lower for word in words[start : start + 2])
    if pair in _PAIRS:
        return Mention(start, start + 2, pronoun=_PAIRS[pair])
    word = words[start].lower
    is_pronoun = word in _PRONOUNS or word in _EVERYBODY or word in _THEY
    return Mention(start, start + 1, pronoun=word) if is_pronoun and not (start and word in ("all", "both")) else None
