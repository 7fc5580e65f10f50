"""Parses clauses: who acts, which phrases of the lexicon occur, and toward whom or what."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from realact.story.english import BODY_PARTS, GRAMMAR_WORDS, WORDS, Clause, Word, clauses_of, negations, stem, words_of
from realact.story.exclusions import without_exclusions
from realact.story.lexicon import Lexicon, Match
from realact.story.people import Mention, People

DIRECTIONS = {
    **{side: side for side in ("left", "right", "front", "back", "centre")},
    "center": "centre",
    "middle": "centre",
    "upstage": "back",
    "downstage": "front",
    "audience": "front",
}
_DETERMINERS = WORDS["articles"] | WORDS["possessives"]
_LEADS_TO_A_PLACE = ("to", "toward", "towards", "at", "for", "into", "from", "watch", "face")
_SAYING, _CAUSING, _SUPPOSING = (frozenset(map(stem, WORDS[kind])) for kind in ("saying", "causing", "supposing"))
_MAKING, _ASKING = (frozenset(map(stem, WORDS[kind])) for kind in ("making", "asking"))
_BEING = ("is", "are", "was", "were", "been", "being", "gets", "get", "got")
_OF_THE_BODY = BODY_PARTS | {"a", "tear"}
_STRENGTHS = {**dict.fromkeys(WORDS["stronger"], 1.5), **dict.fromkeys(WORDS["weaker"], 0.5)}
_PACES = {**dict.fromkeys(WORDS["quick"], 1.35), **dict.fromkeys(WORDS["slow"], 0.75)}


@dataclass(slots=True)
class ParsedClause:
    """A parsed clause. With no `subjects`, it keeps the last ones, unless it is `of_a_thing`."""

    clause: Clause
    matches: list[Match]
    subjects: list[Mention]
    objects: list[Mention]
    of_a_thing: bool
    negated: list[bool]

    @property
    def is_attribution(self) -> bool:
        """Whether it attributes speech, as 'she says' or '(to Ben)' do. These need no phrase of the lexicon."""
        words = self.clause.words
        return any(word.stem in _SAYING for word in words) or (bool(self.objects) and words[0].lower == "to")

    @property
    def is_alongside(self) -> bool:
        """Whether it happens with the clause before: 'while Ben nods', or 'leaves, smiling'."""
        is_a_participle = self.clause.joiner == "," and self.clause.words[0].lower.endswith("ing") and not self.subjects
        return is_a_participle or self.clause.joiner in WORDS["simultaneous"]

    @property
    def is_bare_subject(self) -> bool:
        """Whether it is only a subject, like the Ann of 'Ann, smiling, waves' but not the Ben of 'so does Ben'."""
        words = self.clause.words
        if not self.subjects or self.subjects[-1].end < len(words):
            return False
        return not any(word.lower in WORDS["auxiliaries"] for word in words[: self.subjects[0].start])

    @property
    def pace(self) -> float:
        return next((_PACES[word.lower] for word in self.clause.words if word.lower in _PACES), 1.0)

    @property
    def unknown_adverbs(self) -> list[str]:
        known = {index for match in self.matches for index in match.at}
        return [
            word.written
            for index, word in enumerate(self.clause.words)
            if word.written.islower() and word.lower.endswith("ly") and index not in known
            if word.lower not in GRAMMAR_WORDS and word.lower not in _PACES and word.lower not in _STRENGTHS
            if word.stem not in _SAYING
        ]

    def strength(self, match: Match) -> float:
        near = self.clause.words[max(0, match.at[0] - 2) : match.at[-1] + 2]
        return next((_STRENGTHS[word.lower] for word in near if word.lower in _STRENGTHS), 1.0)

    def is_hypothetical(self, match: Match) -> bool:
        """Return whether the action is hypothetical, as in 'wants to leave' or 'might cry'. Will may be a name."""
        before = self.clause.words[: match.at[0]]
        is_about_to = [word.lower for word in before[-2:]] == ["about", "to"]
        return is_about_to or any(word.stem in _SUPPOSING and word.written not in ("Will", "WILL") for word in before)

    def applies_to_object(self, match: Match) -> bool:
        """Return whether the phrase applies to the clause's object.

        As in 'he frightens her', 'he sees her wave', 'he makes her laugh' or 'he knows Ann is sad'.
        """
        words, first, start = self.clause.words, self.matches[0], match.at[0]
        verb = words[start]
        if verb.stem in _CAUSING and any(each.start == start + 1 for each in self.objects):
            return True
        if not (mention := self._object_before(match)):
            return False
        between = [word.lower for word in words[mention.end : start]]
        if between or not match.action:
            return self.is_asked(match) or (bool(between) and between[0] in _BEING)
        if words[mention.start - 1].stem in _MAKING:
            return True
        follows_a_deed = first.at < match.at and not words[first.at[0]].lower.endswith("ing")
        is_seen = first.at < match.at and bool(first.action and first.action.look == "at")
        return is_seen or (follows_a_deed and words[mention.start - 1].lower == "after")

    def is_asked(self, match: Match) -> bool:
        """Return whether the action is only asked for.

        As in 'she tells him to leave', which says nothing of what he is like.
        """
        words, mention = self.clause.words, self._object_before(match)
        return bool(mention and words[mention.start - 1].stem in _ASKING and words[match.at[0] - 1].lower == "to")

    def is_passive(self, match: Match) -> bool:
        """Return whether the phrase is passive, as in 'she is hugged by him' but not 'she is seated by him'."""
        words, start = self.clause.words, match.at[0]
        if not match.action or match.action.posture or words[start].lower.endswith("ing"):
            return False
        has_an_agent = any(each.start > start and words[each.start - 1].lower == "by" for each in self.objects)
        return has_an_agent and any(word.lower in _BEING for word in words[max(0, start - 2) : start])

    def _object_before(self, match: Match) -> Mention | None:
        """Return the object that precedes the phrase, with at most three grammar words between them."""
        words, start = self.clause.words, match.at[0]
        mention = next((each for each in reversed(self.objects) if each.start and each.end <= start), None)
        if mention is None or start - mention.end > 3:
            return None
        return mention if all(word.lower in GRAMMAR_WORDS for word in words[mention.end : start]) else None

    def is_possessive(self, mention: Mention) -> bool:
        after = self.clause.words[mention.end : mention.end + 1]
        before_a_noun = bool(after) and after[0].lower not in GRAMMAR_WORDS and not after[0].lower.endswith("ly")
        return mention.pronoun in ("his", "their") or (mention.pronoun == "her" and before_a_noun)

    def place(self, match: Match, named: Collection[str]) -> str:
        """Return the direction, or the thing, that follows the phrase."""
        words = self.clause.words
        people = {index for each in self.objects for index in range(each.start, each.end)}
        for index in range(match.at[0], len(words)):
            word, after = words[index], words[index + 1 : index + 2]
            is_a_side = word.lower in ("left", "right") or (index > 0 and words[index - 1].lower == "the")
            if word.lower in DIRECTIONS and (is_a_side or word.lower.endswith("stage")):
                if index > match.at[0] and not (after and after[0].stem in BODY_PARTS):
                    return DIRECTIONS[word.lower]
            elif word.stem in _LEADS_TO_A_PLACE and after and after[0].lower in WORDS["articles"]:
                noun = _noun_from(words, index + 2)
                if noun and index + 1 not in people and noun[-1] not in DIRECTIONS:
                    return next((name for name in named if name.split()[-1] in noun), noun[-1])
        # Those who leave together take the same way out.
        leaves = match.action and match.action.move == "leave"
        return "right" if leaves and any(word.lower == "together" for word in words) else ""


def parse(words: list[Word], people: People, lexicon: Lexicon, after_a_quotation: bool = False) -> list[ParsedClause]:
    first = next(iter(people.mentions(words[:5])), None)
    if after_a_quotation and first and first.start == 1 and words[0].lower not in GRAMMAR_WORDS:
        # 'says Ann' is 'Ann says'.
        words = [*words[1 : first.end], words[0], *words[first.end :]]
    nor = next((index for index, word in enumerate(words[:6]) if word.lower == "nor"), 0)
    of_neither = bool(nor and first and first.start == 1 and words[0].lower == "neither")
    if of_neither:
        words = [*words[1:nor], *words_of("and"), *words[nor + 1 :]]
    words, excluded = without_exclusions(words, people, lexicon)
    parsed: list[ParsedClause] = []
    for clause in _with_lists_joined(clauses_of(words), people):
        still_negated = clause.joiner == "nor" or (clause.joiner == "or" and bool(parsed) and parsed[-1].negated[-1])
        still_negated |= of_neither and not parsed
        mentions = [each._replace(excluded=excluded) for each in people.mentions(clause.words)]
        parsed.append(_parse(clause, mentions, lexicon, still_negated))
    return parsed


def _with_lists_joined(clauses: list[Clause], people: People) -> list[Clause]:
    """Rejoin clauses that were split inside a list of people, as in 'Ann and Ben wave' or 'waves at Ann and Ben'."""
    joined: list[Clause] = []
    for clause in reversed(clauses):
        if joined and joined[-1].joiner in ("and", ","):
            here, there = people.mentions(clause.words), people.mentions(joined[-1].words)
            meet = here and there and here[-1].end == len(clause.words) and there[0].start == 0
            if meet and (_is_all(here, clause) or _is_all(there, joined[-1])):
                clause = Clause(clause.joiner, clause.words + joined.pop().words)
        joined.append(clause)
    return joined[::-1]


def _is_all(mentions: Sequence[Mention], clause: Clause) -> bool:
    return sum(each.end - each.start for each in mentions) == len(clause.words)


def _parse(clause: Clause, mentions: list[Mention], lexicon: Lexicon, still_negated: bool) -> ParsedClause:
    words = clause.words
    named = {index for each in mentions if not each.pronoun for index in range(each.start, each.end)}
    found = lexicon.described.find(words)
    matches = [match for match in found if named.isdisjoint(match.at) and _is_body_language(match, words, found)]
    # The subject of 'without smiling Ann waves' comes after its first verb.
    verbs = [match.at[0] for match in matches if match.action and (match.at[0], words[0].lower) != (1, "without")]
    verb = min(verbs, default=len(words))
    subjects: list[Mention] = []
    for mention in mentions:
        follows_on = not subjects or mention.start == subjects[-1].end
        if mention.start < verb and follows_on and (subjects or _may_precede_a_subject(words[: mention.start])):
            subjects.append(mention)
    owner = subjects[-1] if subjects and _owns_the_subject(subjects[-1], words, found) else None
    if owner:
        subjects, mentions = [], [each for each in mentions if each is not owner]
    start = subjects[0].start if subjects else 0
    if subjects:
        # The adjectives of 'a nervous man' are his.
        inside = [each for each in found if not each.action and start < each.at[0] < subjects[-1].end - 1]
        matches = [*inside, *matches]
    elif not clause.joiner and words[0].written.istitle() and words[0].stem in _OF_THE_BODY:
        # In 'Tears run down her cheeks', they are hers.
        subjects = [each for each in mentions if each.pronoun in ("his", "her")][:1]
    first = min([match.at[0] for match in matches] + [mention.start for mention in mentions], default=len(words))
    return ParsedClause(
        clause,
        matches,
        subjects,
        [mention for mention in mentions if mention not in subjects],
        not subjects and (bool(owner) or _names_a_thing(words[:first], is_first=not clause.joiner)),
        negations(words[:start], still_negated) + negations(words[start:], still_negated),
    )


def _owns_the_subject(mention: Mention, words: Sequence[Word], matches: Sequence[Match]) -> bool:
    """Return whether the person only owns the subject.

    Ben's dog is not Ben, but Ben's hands and Ben's wide grin are.
    """
    has_an_s = mention.end < len(words) and words[mention.end].lower == "'s"
    if not has_an_s and mention.pronoun not in WORDS["possessives"]:
        return False
    start = mention.end + has_an_s
    known = {index for match in matches for index in match.at}
    noun = words[start : start + 3]
    if not noun or start in known or noun[0].lower in GRAMMAR_WORDS:
        return False
    follows_an_adjective = start + 1 in known and not any(word.lower.endswith(("s", "ed")) for word in noun[:2])
    return not follows_an_adjective and not any(word.stem in BODY_PARTS for word in noun)


def _may_precede_a_subject(words: Sequence[Word]) -> bool:
    if not words or words[-1].lower in WORDS["prepositions"]:
        return not words
    is_an_opening = words[0].lower in WORDS["prepositions"] or words[0].lower in WORDS["negators"]
    return is_an_opening or all(word.lower in GRAMMAR_WORDS or word.lower.endswith("ly") for word in words)


def _names_a_thing(opening: Sequence[Word], *, is_first: bool) -> bool:
    """Whether the words before the first known one are 'the door', or a name that is not in the cast."""
    if not opening or opening[0].lower in WORDS["prepositions"]:
        return False
    unknown = [
        word
        for word in opening
        if word.lower not in GRAMMAR_WORDS and word.stem not in _SAYING and not word.lower.endswith(("ly", "ing"))
    ]
    leads = opening[0].lower in WORDS["articles"] or (is_first and opening[0].written[0].isupper())
    return opening[0].lower in ("it", "something") or (leads and bool(unknown))


def _is_body_language(match: Match, words: Sequence[Word], others: Sequence[Match]) -> bool:
    """Return whether a match really is body language.

    These only look like it: her face, a cold drink, leaves her bag, runs a hand.
    """
    if len(match.at) > 1:
        return True
    index, action = match.at[0], match.action
    is_determined = index > 0 and words[index - 1].lower in _DETERMINERS
    after = words[index + 1] if index + 1 < len(words) else None
    if action is None:
        is_known = after is None or after.lower in GRAMMAR_WORDS or after.stem in BODY_PARTS
        return not is_determined or is_known or any(index + 1 in other.at for other in others)
    if (action.pause or words[index].stem == "help") and after and after.lower.endswith("ing"):
        return False
    if action.move and after and after.lower in _DETERMINERS:
        is_of_the_body = any(word.stem in BODY_PARTS for word in words[index + 2 : index + 3])
        if action.move == "leave" or is_of_the_body or words[index].stem in WORDS["transitive"]:
            return False
    is_a_noun_too = action.face or action.head or action.pause or action.gesture or action.event in ("crash", "startle")
    return not is_determined or bool(is_a_noun_too)


def _noun_from(words: Sequence[Word], start: int) -> list[str]:
    noun = []
    for word in words[start : start + 4]:
        if word.lower in GRAMMAR_WORDS or word.lower.endswith("ly"):
            break
        noun.append(word.lower)
    return noun
