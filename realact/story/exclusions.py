"""Takes out of a sentence the people who are named only to be left out: 'Ann, not Ben', 'everyone but Cy'."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from realact.story.english import WORDS, Word, is_joiner, words_of
from realact.story.lexicon import Lexicon
from realact.story.people import CROWDS, Mention, People, StoryPerson

_EXCLUDERS = sorted((tuple(each.split("_")) for each in WORDS["excluding"]), key=len, reverse=True)
_BEGINNINGS = {each[0] for each in _EXCLUDERS} - {"and"}
_OF_A_LIST = ("and", "or", "nor")


class Remainder(NamedTuple):
    """A sentence's words without its exclusions, and the people who were excluded."""

    words: list[Word]
    excluded: tuple[StoryPerson, ...]


def without_exclusions(words: list[Word], people: People, lexicon: Lexicon) -> Remainder:
    if _BEGINNINGS.isdisjoint(word.lower for word in words):
        return Remainder(words, ())
    mentions = {each.start: each for each in people.mentions(words)}
    pronouns = {each.end: each.pronoun for each in mentions.values()}
    verb = next((match.at[0] for match in lexicon.described.find(words) if match.action), len(words))
    kept: list[Word] = []
    excluded: list[StoryPerson] = []
    index = 0
    while index < len(words):
        before = pronouns.get(index - (index > 0 and words[index - 1].lower == ","))
        named = _named_from(words, _past_excluder(words, index, before in CROWDS), mentions, is_subject=index < verb)
        if not named:
            kept.append(words[index])
            index += 1
        elif before == "nobody":
            # 'Nobody except Ben' is Ben.
            kept += words_of("but")
            index = named[0].start
        else:
            excluded += [person for each in named for person in people.resolve(each)]
            index = named[-1].end
            # 'not at Ben but at Cy' is 'at Cy'.
            after = [word.lower for word in words[index : index + 2]]
            index += len(after) == 2 and after[0] == "but" and after[1] in WORDS["prepositions"]
    return Remainder(kept, tuple(excluded))


def _past_excluder(words: Sequence[Word], start: int, follows_a_crowd: bool) -> int | None:
    """Return the index at which the names would begin, if words such as 'except' or 'not at' are at `start`."""
    ahead = tuple(word.lower for word in words[start : start + 2])
    phrase = next((each for each in _EXCLUDERS if each == ahead[: len(each)]), ())
    denies_a_verb = phrase == ("not",) and start > 0 and words[start - 1].lower in WORDS["auxiliaries"]
    if not phrase or denies_a_verb or (phrase == ("but",) and not follows_a_crowd):
        return None
    end = start + len(phrase)
    return end + (end < len(words) and words[end].lower in WORDS["prepositions"])


def _named_from(
    words: Sequence[Word], start: int | None, mentions: Mapping[int, Mention], *, is_subject: bool
) -> list[Mention]:
    """Return the list of names that begins at `start`.

    Past the verb, a name that more words follow begins a clause instead: 'waves at all but Ben leaves'.
    """
    named: list[Mention] = []
    while start is not None and start in mentions:
        mention = mentions[start]
        after = words[mention.end] if mention.end < len(words) else None
        may_be_a_subject = mention.people and is_subject and not (after and after.lower == "'s")
        if after and not is_joiner(after) and not may_be_a_subject:
            break
        named.append(mention)
        start = mention.end + 1 if after and after.lower in _OF_A_LIST else None
    return named
