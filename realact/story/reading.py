"""Reads a script's English into steps to act, and into evidence of what each character is like."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from realact.bml.document import Locomotion
from realact.bml.reader import read_block
from realact.engine.scenarios.story.settings import StoryStep
from realact.messages.reflex import Reaction
from realact.motion.performer import POSTURES
from realact.story.clauses import ParsedClause, parse
from realact.story.english import GRAMMAR_WORDS, WORDS, is_addressed, negations, quotations_of, sentences_of, words_of
from realact.story.inference import Evidence
from realact.story.lexicon import Lexicon, Match
from realact.story.notes import Notes, items_of, read_feeling, read_place
from realact.story.people import CROWDS, People, StoryPerson, gender_in
from realact.story.script import Paragraph, Script

# Stand-ins: the votes of an adjective in the cast list, of words that are spoken, and of what is denied.
LISTED_WEIGHT, SAID_WEIGHT, DENIED_WEIGHT = 3.0, 0.5, -0.5
MAX_SENTENCE_WORDS = 250
FEELING_SECONDS = 1.2
"""Time for a feeling to show, where a clause only states it."""
_AGE = re.compile(r"(?:(?:aged?|about|early|mid|late) )?\d{1,3}(?:'?s)?(?: years old)?", re.IGNORECASE)
_WITHOUT_A_DOER = ("crash", "fall", "throw")


@dataclass(frozen=True, slots=True)
class Gloss:
    """A phrase and how it was interpreted. With no `name`, it was not understood."""

    line: int
    phrase: str
    who: str = ""
    name: str = ""
    meanings: tuple[str, ...] = ()


class Reader:
    """Reads the whole script at once. `scenes` has each scene's steps, with only the author's own feelings."""

    def __init__(self, script: Script, lexicon: Lexicon) -> None:
        self.people = People(script, lexicon)
        self.scenes: list[list[StoryStep]] = []
        self.notes: defaultdict[StoryPerson, Notes] = defaultdict(Notes)
        self.evidence: defaultdict[StoryPerson, list[Evidence]] = defaultdict(list)
        self.reactions: dict[StoryPerson, Reaction | None] = {}
        self.places: dict[str, str] = {}
        self.glosses: list[Gloss] = []
        self._script, self._lexicon = script, lexicon
        self._steps: list[StoryStep] = []
        self._subjects: tuple[StoryPerson, ...] = ()
        self._objects: tuple[StoryPerson, ...] = ()
        self._addressed: tuple[StoryPerson, ...] = ()
        self._speakers: list[StoryPerson] = []
        self._in_a_crowd = False
        self._line = 0
        for entry in script.places:
            with self._reading(entry):
                self._place(entry)
        for entry in script.cast:
            with self._reading(entry):
                self._note(self.people.named(entry.name, entry.line), entry.text, listed=True)
        for scene in script.scenes:
            self._steps = []
            self.scenes.append(self._steps)
            if scene.is_elsewhere:
                self.people.forget()
            for paragraph in scene.paragraphs:
                with self._reading(paragraph):
                    self._read(paragraph)

    @contextmanager
    def _reading(self, paragraph: Paragraph) -> Iterator[None]:
        self._line, self._addressed = paragraph.line, ()
        try:
            yield
        except ValueError as error:
            raise self._script.error(paragraph.line, f"{paragraph.name}: {error}") from error

    def _read(self, paragraph: Paragraph) -> None:
        first = len(self._steps)
        if paragraph.kind == "action":
            self._prose(paragraph.text)
        elif paragraph.kind == "note":
            self._note(self.people.named(paragraph.name, paragraph.line), paragraph.text, listed=False)
        else:
            self._speech(self.people.named(paragraph.name, paragraph.line), paragraph.text)
        if paragraph.unseen:
            self._steps[first:] = [each.model_copy(update={"unseen": True}) for each in self._steps[first:]]
        if len(self._steps) > first:
            self._steps[first] = self._steps[first].model_copy(update={"opens": True})

    def _place(self, entry: Paragraph) -> None:
        place = read_place(entry.text.strip(" .)"))
        if not place:
            raise ValueError("say where it is: left, right, front, back, centre, or x and z in metres.")
        self.places[entry.name.lower().removeprefix("the ")] = place

    def _note(self, person: StoryPerson, text: str, listed: bool) -> None:
        if text.startswith("<") and not listed:
            reading = read_block(text)
            if reading.warnings:
                raise ValueError(reading.warnings[0].detail)
            if reading.block and any(isinstance(each, Locomotion) for each in reading.block.behaviours):
                raise ValueError("write a walk in words, so that the others can keep clear of it.")
            self._steps.append(StoryStep(line=self._line, who=person.name, bml=text))
            return
        for item in items_of(text):
            if not listed and (feeling := read_feeling(item)):
                emotion, level = feeling
                self._steps.append(StoryStep(line=self._line, who=person.name, feel=emotion or "calm", level=level))
            elif self.notes[person].take(item, self._script.path.parent):
                continue
            elif listed:
                self._describe(person, item)
            else:
                self._turn_to(person)
                self._sentence(item)

    def _describe(self, person: StoryPerson, item: str) -> None:
        words = words_of(item)
        denied, stated = negations(words), [each for each in self._lexicon.described.find(words) if not each.action]
        for match in stated:
            weight = LISTED_WEIGHT * (DENIED_WEIGHT if denied[match.at[0]] else 1)
            self.evidence[person].append(Evidence(self._line, (match.name,), weight))
            self.glosses.append(Gloss(self._line, item, person.name, f"{'not ' * (weight < 0)}{match.name}"))
        is_somebody = gender_in(words) or any(each.lower in WORDS["people"] for each in words)
        if not (stated or is_somebody or _AGE.fullmatch(item)):
            self.glosses.append(Gloss(self._line, item))

    def _speech(self, speaker: StoryPerson, text: str) -> None:
        first = len(self._steps)
        for index, piece in enumerate(re.split(r"\(([^()]*)\)", text)):
            self._turn_to(speaker)
            if index % 2:
                first = len(self._steps)
                self._sentence(piece[:1].lower() + piece[1:])
            else:
                self._say(speaker, re.sub('["\u201c\u201d]', "", piece), goes_with=self._steps[first:])

    def _prose(self, text: str) -> None:
        pieces, narrated = list(quotations_of(text)), ""
        waiting, first = "", len(self._steps)
        for index, (piece, quoted) in enumerate(pieces):
            if not quoted:
                narrated = piece
                for sentence in sentences_of(piece):
                    first = len(self._steps)
                    self._narrate(sentence, waiting)
                    waiting = ""
                continue
            leads_in = bool(narrated) and not narrated.endswith((".", "!", "?"))
            after = pieces[index + 1][0] if index + 1 < len(pieces) and not pieces[index + 1][1] else ""
            if after and not leads_in and (not narrated or piece.endswith(",") or _attributes(after)):
                waiting = piece
            else:
                speaker = self._subjects[0] if narrated and self._subjects else self._next_speaker()
                self._say(speaker, piece, goes_with=self._steps[first:] if leads_in else ())

    def _narrate(self, sentence: str, quotation: str) -> None:
        """Read a sentence of narration.

        `quotation` came just before the sentence, and its speaker is that sentence's subject.
        """
        first, is_spoken = len(self._steps), is_addressed(sentence) or sentence.endswith("?")
        if not is_spoken:
            self._sentence(sentence, after_a_quotation=bool(quotation))
        speaker = self._subjects[0] if self._subjects else self._next_speaker()
        if quotation:
            deeds, self._steps[first:] = self._steps[first:], []
            self._say(speaker, quotation)
            if deeds and not deeds[0].move:
                deeds[0] = deeds[0].model_copy(update={"joins": True})
            self._steps += deeds
        if is_spoken:
            self._say(speaker, sentence)

    def _next_speaker(self) -> StoryPerson:
        """Return who speaks where no speaker is named. Two people take turns."""
        others = (each for each in (*self._speakers[::-1], *self.people.cast) if each not in self._speakers[-1:])
        return next(others, self.people.cast[0])

    def _say(self, speaker: StoryPerson, text: str, goes_with: Sequence[StoryStep] = ()) -> None:
        text, words = re.sub(",$", ".", " ".join(text.split())), words_of(text)
        if not words:
            return
        for match in self._lexicon.said.find(words):
            is_denied = match.at[0] > 0 and words[match.at[0] - 1].lower in WORDS["negators"]
            if match.at[-1] - match.at[0] <= len(match.at) and not is_denied:
                self._weigh(speaker, (match.name,), SAID_WEIGHT)
                phrase = " ".join(words[index].written for index in match.at)
                self.glosses.append(Gloss(self._line, f'"{phrase}"', speaker.name, match.name))
        # A name is a call only at either end of a line.
        ends = [each for each in self.people.mentions(words) if each.start <= 2 or each.end == len(words)]
        called = [person for each in ends if each.end - each.start == 1 and "," in text for person in each.people]
        toward = tuple(each.name for each in self._addressed or called[:1] if each is not speaker)
        joins = bool(goes_with) and not goes_with[-1].move
        self._steps.append(StoryStep(line=self._line, who=speaker.name, say=text, toward=toward, joins=joins))
        self._speakers = [*(each for each in self._speakers[-2:] if each is not speaker), speaker]
        self._turn_to(speaker)

    def _turn_to(self, person: StoryPerson) -> None:
        self._subjects, self._in_a_crowd = (person,), False
        self.people.speak_of(self._subjects)

    def _sentence(self, text: str, after_a_quotation: bool = False) -> None:
        if len(words := words_of(text)) > MAX_SENTENCE_WORDS:
            raise self._script.error(self._line, f"a sentence has at most {MAX_SENTENCE_WORDS} words; break it up.")
        clauses = parse(words, self.people, self._lexicon, after_a_quotation)
        # 'Smiling, Ben waves' has its subject in a later clause.
        if clauses and not (clauses[0].subjects or clauses[0].of_a_thing):
            later = next((each for each in clauses[1:2] if each.subjects and each.clause.joiner == ","), None)
            self._take_subjects(later)
        of_a_thing = False
        # The subject of 'Ann, as Ben nods, waves' waits for its verb. That of 'Ann or Ben waves' waits in vain.
        waiting: tuple[StoryPerson, ...] = ()
        for number, parsed in enumerate(clauses):
            of_a_thing = parsed.of_a_thing or parsed.clause.joiner == "which" or (of_a_thing and not parsed.subjects)
            if parsed.clause.joiner == "who" and self._objects:
                self._subjects = self._objects
            elif waiting and not parsed.subjects and parsed.clause.joiner in (",", ")"):
                self._subjects, of_a_thing = waiting, parsed.of_a_thing
            self._take_subjects(parsed)
            if parsed.is_bare_subject:
                waiting = waiting or self._subjects
            elif not of_a_thing and set(waiting) <= set(self._subjects) and not parsed.is_alongside:
                waiting = ()
            is_alongside = number > 0 and parsed.is_alongside
            self._clause(
                parsed, () if of_a_thing else self._subjects, is_alongside or parsed.clause.joiner == "meanwhile"
            )
        if not set(waiting) <= set(self._subjects):
            self.glosses.append(Gloss(self._line, text))

    def _take_subjects(self, parsed: ParsedClause | None) -> None:
        if parsed and parsed.subjects:
            self._subjects = tuple(dict.fromkeys(who for each in parsed.subjects for who in self.people.resolve(each)))
            self._in_a_crowd = parsed.subjects[0].pronoun in CROWDS

    def _clause(self, parsed: ParsedClause, doers: tuple[StoryPerson, ...], is_alongside: bool) -> None:
        self._objects = objects = self._objects_of(parsed, doers)
        self.people.speak_of(objects)
        self.people.speak_of(doers)
        if parsed.is_attribution or any(match.action and match.action.event == "cry" for match in parsed.matches):
            self._addressed = objects or self._addressed
        matches = [
            match
            for match in parsed.matches
            if doers
            or (match.action and (match.action.event in _WITHOUT_A_DOER or match.action.pause))
            or (objects and parsed.applies_to_object(match))
        ]
        first = len(self._steps)
        for match in matches:
            # What one clause says happens at once, but for two walks.
            is_a_second_walk = match.action and match.action.move and any(each.move for each in self._steps[first:])
            joins = not is_a_second_walk if len(self._steps) > first else is_alongside
            if objects and parsed.is_passive(match):
                self._match(parsed, match, objects, doers, joins)
            else:
                is_theirs = objects and parsed.applies_to_object(match)
                self._match(parsed, match, objects if is_theirs else doers, objects, joins)
        if matches and parsed.subjects and not (parsed.is_attribution or any(match.action for match in matches)):
            self._steps += [
                StoryStep(line=self._line, who=each.name, action="feel", wait=FEELING_SECONDS) for each in doers[:1]
            ]
        if matches or (doers and (parsed.is_attribution or parsed.is_bare_subject)):
            self.glosses += [Gloss(self._line, adverb) for adverb in parsed.unknown_adverbs]
        elif any(word.lower not in GRAMMAR_WORDS for word in parsed.clause.words):
            self.glosses += [] if _AGE.fullmatch(parsed.clause.text) else [Gloss(self._line, parsed.clause.text)]

    def _objects_of(self, parsed: ParsedClause, doers: tuple[StoryPerson, ...]) -> tuple[StoryPerson, ...]:
        objects: list[StoryPerson] = []
        for mention in parsed.objects:
            gender = {"his": "man", "her": "woman"}.get(mention.pronoun)
            is_own = not gender or any(each.gender in (gender, None) for each in doers)
            if not (parsed.is_possessive(mention) and is_own):
                objects += self.people.resolve(mention, doers)
        return tuple(dict.fromkeys(objects))

    def _match(
        self,
        parsed: ParsedClause,
        match: Match,
        doers: tuple[StoryPerson, ...],
        objects: tuple[StoryPerson, ...],
        joins: bool,
    ) -> None:
        action, denied, weight = match.action, parsed.negated[match.at[0]], parsed.strength(match)
        meanings = action.means if action else (match.name,)
        is_asked = parsed.is_asked(match)
        if is_asked:
            meanings = ()
        elif denied and action and action.negated is not None:
            meanings = action.negated
        elif denied:
            weight *= DENIED_WEIGHT
        for doer in doers:
            self._weigh(doer, meanings, weight)
        who, name = ", ".join(each.name for each in doers), f"{'not ' * denied}{match.name}"
        is_hypothetical = action is not None and (is_asked or parsed.is_hypothetical(match))
        name += " (not acted)" * is_hypothetical
        shown = tuple(f"{'not ' * (weight < 0)}{each}" for each in meanings if action and doers)
        self.glosses.append(Gloss(self._line, parsed.clause.text, who, name, shown))
        if action is None or denied or is_hypothetical:
            return
        for doer in doers if action.reaction else ():
            self.reactions.setdefault(doer, action.reaction)
        if action.move == "leave" and not self._steps and self._script.scenes[len(self.scenes) - 1].is_elsewhere:
            # Who 'walks out' as a new place is shown has walked out into it.
            action = action.model_copy(update={"move": "enter"})
        deed = StoryStep(
            **action.model_dump(include={"gesture", "head", "look", "move", "event", "mutual"}),
            line=self._line,
            action=match.name,
            face=action.face or "",
            posture={POSTURES[lexeme]: lexeme for lexeme in action.posture},
            wait=action.pause,
            place=parsed.place(match, self.places),
            pace=action.pace * parsed.pace,
            in_a_crowd=self._in_a_crowd and bool(doers),
        )
        for number, who in enumerate([each.name for each in doers[: 1 if action.mutual else None]] or [""]):
            toward = tuple(each.name for each in objects or doers * action.mutual if each.name != who)
            self._steps.append(deed.model_copy(update={"who": who, "toward": toward, "joins": joins or number > 0}))

    def _weigh(self, person: StoryPerson, meanings: tuple[str, ...], weight: float) -> None:
        if meanings:
            self.evidence[person].append(Evidence(self._line, meanings, weight, len(self.scenes) - 1, len(self._steps)))


def _attributes(narration: str) -> bool:
    return narration[0].islower() or any(word.stem in WORDS["saying"] for word in words_of(narration)[:3])
