"""Chooses the nods, brows, gestures and looks that go with a line of plain text.

The word rules follow NVBG (Lee and Marsella 2006), and know English only. Beats on new words and the gaze follow
BEAT (Cassell et al. 2001), and work in any language. Rates and sizes are stand-ins.
"""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from realact.base.dice import Dice
from realact.bml import document as bml
from realact.character.expressivity_scales import sync_times
from realact.engine.behaviours.gestures import gesture
from realact.engine.behaviours.request import Request, Situation
from realact.messages.speech import SpokenWord
from realact.messages.style import Catalogue, Style

Accompaniment = Literal["gesture", "head", "face", "gaze"]
ACCOMPANIMENTS: tuple[Accompaniment, ...] = ("gesture", "head", "face", "gaze")

STROKE_LEAD_SECONDS = 0.05
"""Viewers forgive an early stroke, and notice a late one."""
SHORTEST_PREPARATION_SECONDS, SHORTEST_NOD_SECONDS = 0.34, 0.1
GESTURE_GAP_SECONDS, HEAD_GAP_SECONDS, BROW_GAP_SECONDS = 1.5, 1.0, 1.4
"""The least time between two strokes, for a character who is neither extravert nor introvert."""
CONVERSATIONAL_EXTENT = 0.8
"""A gesture that goes with words is smaller than the same one made by itself."""
LONGEST_HOLD_SECONDS = 1.0
LOOKS_AWAY = 0.7
SHORTEST_LOOK_AWAY_SECONDS, TURN_END_SECONDS = 0.6, 0.8


class Rule(NamedTuple):
    """What a word calls for. In a clash the lower `rank` wins. `brows` is 1 for up and -1 for a frown."""

    rank: int
    head: str = ""
    amount: float = 0.2
    brows: int = 0
    gesture: str = ""


_WORD_RULES = {
    "oh wow ah aha hello hi hey welcome thanks thank goodbye bye congratulations": Rule(1, "NOD", 0.4, 1),
    "yes yeah yep okay ok sure indeed exactly absolutely": Rule(2, "NOD", 0.45),
    "no not nothing never none nobody nowhere cannot nope": Rule(2, "SHAKE", 0.25, -1, "REFUSE"),
    "maybe perhaps possibly probably guess suppose": Rule(3, "TILT", 0.3, 1, "SHRUG"),
    "but however although instead": Rule(4, "TILT", 0.3, 1, "CHOP"),
    "all everything everyone everybody everywhere whole huge enormous": Rule(4, "SHAKE", 0.12, 0, "WIDE"),
    "tiny little small": Rule(4, gesture="TINY"),
    "really very quite extremely great wonderful": Rule(4, "NOD", 0.3, 1, "BEAT"),
    "must should": Rule(5, "NOD", 0.3, -1, "CHOP"),
    "i me my mine myself": Rule(5, gesture="POINT_SELF"),
    "you your yours yourself": Rule(5, gesture="POINT_YOU"),
    "um uh er hmm": Rule(3, "TILT", 0.3, 1),
}
WORD_RULES = {word: rule for words, rule in _WORD_RULES.items() for word in words.split()}
QUESTION_WORD, QUESTION_END = Rule(1, brows=1, gesture="OFFER"), Rule(3, "TILT", 0.25, 1, "OFFER")
PLACE, LIST_ITEM = Rule(3, gesture="POINT"), Rule(5, "TILT", 0.18, 0, "BEAT")
CLAUSE_FOCUS, NEW_WORD = Rule(6, "NOD", 0.22, 1, "BEAT"), Rule(7, "NOD", 0.14, 0, "BEAT")
_QUESTION_WORDS = ("what", "where", "who", "how", "when", "why", "which")
_UNSTRESSED = """about after also been before being could does from have here into just like many more much only onto
    over shall some such than that their them then there these they this those upon were what when where which while
    will with would"""
UNSTRESSED = frozenset(_UNSTRESSED.split())
_CLAUSE_END = re.compile(r"[,;:.!?\u2014\u2026\u3002\uff0c\uff01\uff1f]\W*$")
_AVERSIONS: tuple[bml.Direction, ...] = ("UPLEFT", "UPRIGHT", "LEFT", "RIGHT", "DOWNLEFT", "DOWNRIGHT")


@dataclass(slots=True)
class Move:
    """Something that goes with a line, to begin at the engine time `due`.

    A look has no `request`. It lasts `seconds`, and goes in `direction` from the listener, or else to the listener.
    """

    due: float
    kind: Accompaniment
    request: Request | None = None
    seconds: float = 0.0
    direction: bml.Direction | None = None


class _Accent(NamedTuple):
    """A rule, with the engine time of its stroke."""

    time: float
    rule: Rule


def accompany(
    words: Sequence[SpokenWord],
    kinds: Collection[Accompaniment],
    situation: Situation,
    catalogue: Catalogue,
    dice: Dice,
) -> list[Move]:
    """Return the moves of these kinds for words with engine times, in the order in which they begin."""
    clauses = _clauses(words)
    accents = sorted(_accents(clauses), key=lambda accent: accent.rule.rank)
    moves = [
        *(_gestures(accents, situation, catalogue, dice) if "gesture" in kinds else ()),
        *(_head_moves(accents, situation, dice) if "head" in kinds else ()),
        *(_brows(accents, situation, dice) if "face" in kinds else ()),
        *(_looks(clauses, situation, dice) if "gaze" in kinds and clauses else ()),
    ]
    return sorted(moves, key=lambda move: move.due)


def _clauses(words: Sequence[SpokenWord]) -> list[list[SpokenWord]]:
    clauses: list[list[SpokenWord]] = [[]]
    for word in words:
        if _bare(word):
            clauses[-1].append(word)
        if _CLAUSE_END.search(word.text):
            clauses.append([])
    return [clause for clause in clauses if clause]


def _bare(word: SpokenWord) -> str:
    return re.sub(r"^\W+|\W+$", "", word.text.lower().replace("\u2019", "'"))


def _accents(clauses: list[list[SpokenWord]]) -> Iterator[_Accent]:
    said: set[str] = set()
    for number, clause in enumerate(clauses):
        names, asks = [_bare(word) for word in clause], "?" in clause[-1].text
        new = [name for name in names if _is_content(name) and name not in said]
        said.update(names)
        for index, (name, word) in enumerate(zip(names, clause, strict=True)):
            is_last, time = index == len(names) - 1, word.stress - STROKE_LEAD_SECONDS
            if name.endswith("n't"):
                # "Isn't it lovely?" denies nothing.
                rule = None if asks else WORD_RULES["not"]
            elif name in _QUESTION_WORDS:
                rule = QUESTION_WORD if asks else None
            elif name == "there":
                # Not in "there is", "hello there" or "are you there?".
                rule = PLACE if index and names[index - 1] in ("over", "up", "down", "back", "right") else None
            else:
                rule = WORD_RULES.get(name.partition("'")[0])
            if rule:
                yield _Accent(time, rule)
            if is_last and asks:
                yield _Accent(time, QUESTION_END)
            elif is_last and number and len(names) <= 2 and word.text.endswith(","):
                yield _Accent(time, LIST_ITEM)
            elif name in new and not rule:
                yield _Accent(time, CLAUSE_FOCUS if name == new[-1] else NEW_WORD)


def _is_content(name: str) -> bool:
    return (len(name) > 3 or not name.isascii() or name[0].isdigit()) and name not in UNSTRESSED and "'" not in name


def _spaced(accents: Sequence[_Accent], gap: float, chance: float, dice: Dice) -> list[_Accent]:
    """Choose accents, the best ranked first, that are `gap` seconds apart. A weak one is taken only by chance."""
    chosen: list[_Accent] = []
    for accent in accents:
        is_clear = all(abs(accent.time - other.time) >= gap for other in chosen)
        if is_clear and (accent.rule.rank <= 2 or dice.chance(chance)):
            chosen.append(accent)
    return sorted(chosen)


def _gestures(accents: Sequence[_Accent], situation: Situation, catalogue: Catalogue, dice: Dice) -> Iterator[Move]:
    """Yield the hand gestures. Where one soon follows another, the hands stay up until it takes over."""
    style, outgoing = replace(situation.style, repetition=0.0), situation.personality.extraversion
    style = replace(style, extent=CONVERSATIONAL_EXTENT * style.extent).bounded()
    gap = GESTURE_GAP_SECONDS * math.pow(2, -0.65 * outgoing - 0.2 * situation.affect.arousal)
    earliest, last = situation.now + SHORTEST_PREPARATION_SECONDS, ""
    able = [each for each in accents if each.rule.gesture in catalogue and each.time >= earliest]
    beats = [info.lexeme for info in catalogue.values() if info.kind == "beat"]
    hand: bml.Mode = "LEFT_HAND" if dice.chance(0.3) else "RIGHT_HAND"
    free, planned = situation.now, list[tuple[float, str, list[float]]]()
    for time, rule in _spaced(able, gap, 0.6 + 0.35 * outgoing, dice):
        lexeme = rule.gesture
        # A sign that is made at every chance looks like mime, so weak ones are often just beats.
        if lexeme in (last, "BEAT") or (rule.rank >= 5 and dice.chance(0.35)):
            two_handed = {name: "left_arm" in catalogue[name].parts for name in beats}
            lexeme = dice.weighted({name: 1 + 0.9 * outgoing if both else 1.0 for name, both in two_handed.items()})
        times = sync_times(catalogue[lexeme], style)
        lead = min(times[3], time - free)
        if lead < SHORTEST_PREPARATION_SECONDS:
            continue
        times = [*(each * lead / times[3] for each in times[:3]), *(each - times[3] + lead for each in times[3:])]
        planned.append((time - lead, lexeme, times))
        free, last = time - lead + times[4], lexeme
    for (due, lexeme, times), following in zip(planned, [*(each[0] for each in planned[1:]), math.inf], strict=False):
        if 0 < (hold := following - due - times[5]) < LONGEST_HOLD_SECONDS:
            times = [*times[:5], times[5] + hold + 0.05, times[6] + hold + 0.05]
        request = gesture(catalogue[lexeme], style, "low", "speech.gesture", hand, times)
        request.urgent, request.patience = True, 0.0
        yield Move(due, "gesture", request)


def _head_moves(accents: Sequence[_Accent], situation: Situation, dice: Dice) -> Iterator[Move]:
    style, free = situation.style, situation.now
    able = [each for each in accents if each.rule.head and (each.rule.rank <= 2 or each.time >= free + 0.2)]
    for time, rule in _spaced(able, HEAD_GAP_SECONDS / style.speed, 0.75, dice):
        # A line may open on its stressed vowel, as "Yes" does. Its nod is then as early as a head can be.
        lead = max(SHORTEST_NOD_SECONDS, min(0.22 / math.sqrt(style.speed), time - free))
        due, seconds = max(free, time - lead), lead + (0.35 if rule.head == "NOD" else 0.65) / math.sqrt(style.speed)
        sync: dict[str, bml.Time] = {"start": 0.0, "stroke": lead, "end": seconds}
        amount = round(rule.amount * style.extent * dice.uniform(0.8, 1.2), 3)
        head = bml.Head(id="head", lexeme=rule.head, amount=amount, sync=sync)
        yield Move(due, "head", Request("low", "speech.head", (head,), ("head",), seconds, patience=0.0, urgent=True))


def _brows(accents: Sequence[_Accent], situation: Situation, dice: Dice) -> Iterator[Move]:
    for time, rule in _spaced([each for each in accents if each.rule.brows], BROW_GAP_SECONDS, 0.6, dice):
        due = max(situation.now, time - 0.18)
        peak = max(SHORTEST_NOD_SECONDS, time - due)
        sync: dict[str, bml.Time] = {"start": 0.0, "attackPeak": peak, "relax": peak + 0.3, "end": peak + 0.65}
        units = tuple(
            bml.FaceFacs(id=f"au{unit}", au=unit, amount=_brow_amount(rule, situation.style), sync=sync)
            for unit in ((1, 2) if rule.brows > 0 else (4,))
        )
        yield Move(due, "face", Request("low", "speech.brows", units))


def _brow_amount(rule: Rule, style: Style) -> float:
    return round((0.5 if rule.rank <= 3 and rule.brows > 0 else 0.32) * style.extent, 2)


def _looks(clauses: list[list[SpokenWord]], situation: Situation, dice: Dice) -> Iterator[Move]:
    """Yield a look away as a long clause opens, and a look at the listener that hands over the turn."""
    end, back = clauses[-1][-1].end, situation.now
    handover = max(situation.now, end - TURN_END_SECONDS)
    for clause in clauses:
        start = max(situation.now, clause[0].start - 0.1)
        seconds = min(1.3, 0.5 * (clause[-1].end - start), handover - start - 0.3)
        chance = LOOKS_AWAY - 0.25 * situation.personality.extraversion
        if start >= back and seconds >= SHORTEST_LOOK_AWAY_SECONDS and dice.chance(chance):
            back = start + seconds + 1.0
            yield Move(start, "gaze", seconds=seconds, direction=dice.choice(_AVERSIONS))
    yield Move(handover, "gaze", seconds=end - handover + TURN_END_SECONDS)
