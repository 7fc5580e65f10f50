"""Reads the name of an event in English, such as "a wave", "a high WAVE block" or "the character wins".

Phrases come in lower case, with a ^ before each word that stood out in capitals: a wave is the visitor's, and a
WAVE the character's.
"""

import re
from collections.abc import Callable

from realact.base.errors import suggest
from realact.messages.questions import PRESSED
from realact.messages.sensing import ANSWER_CUES, PASSER_CUES, POSTURE_CUES, SPEECH_CUES, THROWS
from realact.testing.events import Comparison, EventShape, FieldCondition, Name, Pattern

NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9})"
WORD = r'(?:\^?[\w.:-]+|"[^"]*")'
COMPARISONS: dict[str, Comparison] = {
    **dict.fromkeys((">=", "at least", "no less than"), ">="),
    **dict.fromkeys(("<=", "at most", "no more than"), "<="),
    **dict.fromkeys((">", "above", "over", "more than", "greater than", "higher than", "exceeds", "exceed"), ">"),
    **dict.fromkeys(("<", "below", "under", "less than", "lower than"), "<"),
    **dict.fromkeys(("!=", "is not", "not", "other than"), "!="),
    **dict.fromkeys(("containing", "contains"), "contains"),
    **dict.fromkeys(("==", "=", "is", "of"), "="),
}
_NAMED_CUES = *ANSWER_CUES, *SPEECH_CUES, *PASSER_CUES, *POSTURE_CUES, PRESSED
CUES = {
    **dict.fromkeys(("arrive", "arriving", "arrival", "visit", "visitor"), "arrive"),
    **dict.fromkeys(("leave", "leaving", "departure"), "leave"),
    "waving": "wave",
    "smiling": "smile",
    "throwing": "throw",
    **dict.fromkeys(("too_close", "too close", "too-close"), "too_close"),
    **{cue: cue for cue in ("wave", "smile", "throw", "startle", "handover")},
    # A nod alone is the character's, so the visitor's is "the visitor nods" or "a nod cue".
    **{cue: cue for cue in _NAMED_CUES if cue != "nod"},
    **{cue.replace("_", " "): cue for cue in _NAMED_CUES if "_" in cue},
    "passer-by": "passer_by",
    "head shake": "shake",
    "nodding": "nod",
}
FIELDS = {
    "cue": "cue hand confidence stimulus side time answer",
    "question": "id text free_text",
    "answer": "answer by latency outcome companion question",
    "phase": "phase commands",
    "emotion": "valence arousal mood triggers actor",
    "personality": "ocean actor",
    "attention": "channel phase reason actor",
    "decision": "id decision reason priority source actor",
    "block": "id priority source cause xml actor lexeme mode target influence au amount side repetition speed extent",
    "feedback": "realizer id warning detail",
    "round": "round character visitor winner confidence",
    "result": "",  # Each scenario names its own.
    "display": "prompt round rounds character_score visitor_score character_hand visitor_hand",
    "interest": "focus",
    "followed": "person placed face facing",
    "status": "part working detail",
    "mismatch": "kind detail",
    "scene": "title line",
    "speech": "actor id text seconds voiced source",
    "speech_end": "actor id text outcome",
    "line": "actor text to line unseen",
    "action": "actor action line",
    "position": "actor x z heading on_stage",
    "sensed": "actor sense event source",
    "overrun": "scene line given taken",
}
CHOICES = {
    **dict.fromkeys(("hand", "character", "visitor", "character_hand", "visitor_hand"), THROWS),
    "winner": ("character", "visitor", "draw"),
    "priority": ("high", "mid", "low"),
    "decision": ("sent", "held", "dropped", "interrupted", "suspended"),
    "outcome": ("finished", "interrupted", "dropped", "answered", "timeout", "left", "withdrawn"),
    "by": ("head", "thumb", "pointing", "voice", "button", "cue"),
    "mode": ("left_hand", "right_hand", "both_hands"),
}
LIKE = "a wave, a WAVE block, phase greet, a round won by the visitor or valence above 0.5"

_NAME_IN = {"does": "behaviour", "lexeme": "behaviour"} | {name: name for name in ("cue", "phase", "source", "prompt")}
_HAND, _RANK, _DECIDED = ("|".join(CHOICES[field]) for field in ("hand", "priority", "decision"))
_COMPARED = "|".join(COMPARISONS)
_ARTICLE = re.compile(r"^(?:(?:an?|the|any|each|every|some|another|there (?:is|are|must be|should be)) )+")
_HAPPENS = re.compile(
    r" (?:happens?|occurs?|follows?|comes?|begins?|starts?|(?:is|are) (?:played|seen|shown|reached|sent))$"
)
_SPOKEN = re.compile(r'\b((?:says?|saying|text (?:is |contains |containing )?) ?)["\u201c]([^"\u201d]*)["\u201d]', re.I)
_VISITOR = r"(?:visitor|player|person|someone|somebody|they)"
_CHARACTER = r"(?:character|agent|it|she|he)"
_PRIORITY = rf"(?:(?P<priority>{_RANK})(?:[ -]priority)? )?"
_SOURCE = rf"(?: (?:from|for) (?P<source>{WORD}))?"

Fields = dict[str, str | None]
"""What a phrase asks of each field, as written. None asks for null."""

_PHRASES: list[tuple[str, str, Fields]] = [
    (rf"{_VISITOR} (?:comes|coming|gets|getting|stands|standing|is|being) too close", "cue", {"cue": "too_close"}),
    (rf"(?:{_VISITOR} throws?|throws?(?: of)?) (?P<hand>{_HAND})", "cue", {"cue": "throw"}),
    (rf"(?P<hand>{_HAND}) throws?", "cue", {"cue": "throw"}),
    (rf"{_VISITOR} (?P<cue>arrive|leave|wave|smile|throw)s?", "cue", {}),
    (rf"{_VISITOR} (?P<cue>arriving|leaving|waving|smiling|throwing)", "cue", {}),
    (rf"{_VISITOR} (?P<cue>nod|shake)s?(?: their head)?", "cue", {}),
    (rf"{_VISITOR} points? (?:to the )?left", "cue", {"cue": "point_left"}),
    (rf"{_VISITOR} points? (?:to the )?right", "cue", {"cue": "point_right"}),
    (rf"(?:{_VISITOR} answers?|answer(?: is)?) (?P<answer>{WORD})(?: by (?P<by>\w+))?", "answer", {}),
    (rf"answers?|{_VISITOR} answers?", "answer", {"outcome": "answered"}),
    (r"unanswered questions?|question times out", "answer", {"outcome": "timeout"}),
    (rf"{_CHARACTER} asks?(?: a question)?", "question", {}),
    (rf"(?P<cue>{'|'.join(CUES)})s?(?: cues?)?", "cue", {}),
    (rf"cue (?P<cue>{WORD})", "cue", {}),
    (rf"(?P<cue>{WORD}) cues?", "cue", {}),
    (r"phase changes?", "phase", {}),
    (rf"phase (?:is |becomes |reaches )?(?P<phase>{WORD})", "phase", {}),
    (rf"(?P<phase>{WORD}) phases?", "phase", {}),
    (r"(?P<phase>attract|notice|greet|engage|ready|finish|farewell)", "phase", {}),
    (r"games?(?: ends?| over)?|end of (?:a|the) game", "phase", {"phase": "finish"}),
    (r"countdowns?", "phase", {"phase": "go"}),
    (r"round (?P<round>\d{1,6})", "round", {}),
    (r"(?:rounds? won|wins?) (?:by|for) (?:the )?(?P<winner>character|visitor)", "round", {}),
    (rf"{_VISITOR} wins?(?: (?:a |the )?rounds?| round (?P<round>\d{{1,6}}))?", "round", {"winner": "visitor"}),
    (rf"{_CHARACTER} wins?(?: (?:a |the )?rounds?| round (?P<round>\d{{1,6}}))?", "round", {"winner": "character"}),
    (rf"{_VISITOR} loses?(?: (?:a |the )?rounds?| round (?P<round>\d{{1,6}}))?", "round", {"winner": "character"}),
    (rf"{_CHARACTER} loses?(?: (?:a |the )?rounds?| round (?P<round>\d{{1,6}}))?", "round", {"winner": "visitor"}),
    (r"draws?|ties?|drawn rounds?|round (?P<round>\d{1,6}) is (?:a draw|drawn)", "round", {"winner": "draw"}),
    (r"unseen (?:round|throw|hand)s?", "round", {"visitor": None}),
    (rf"(?P<decision>{_DECIDED}) {_PRIORITY}(?:request|block)s?{_SOURCE}", "decision", {}),
    (rf"{_PRIORITY}(?:request|block)s?{_SOURCE} (?:(?:is|are|gets?) )?(?P<decision>{_DECIDED})", "decision", {}),
    (rf"{_PRIORITY}blocks?{_SOURCE}", "block", {}),
    (rf"(?:{_CHARACTER} )?(?:gaze|look|glance)s? at (?:the )?(?P<target>{WORD})", "block", {"does": "gaze"}),
    (rf"(?:{_CHARACTER} )?(?:looks? away|gaze aversions?)", "block", {"source": "gaze.avert"}),
    (rf"(?:{_CHARACTER} )?steps? (?P<target>back|forward|home)", "block", {"does": "locomotion"}),
    (rf"{_CHARACTER} throws? \^?(?P<does>{_HAND})", "block", {}),
    (rf"{_CHARACTER} throws?", "block", {"source": "game.throw"}),
    (rf"(?:{_CHARACTER} |^)(?P<does>wave|smile|nod)s? back", "block", {}),
    (rf'(?:{_CHARACTER} )?(?:says?|saying) (?P<text>"[^"]*")', "speech", {}),
    (rf"{_CHARACTER} (?:speaks?|talks?|says? (?:something|anything))|spoken lines?", "speech", {}),
    (rf"speech(?:es)?{_SOURCE}", "speech", {}),
    (rf"{_CHARACTER} (?:is|gets) interrupted", "speech_end", {"outcome": "interrupted"}),
    (rf"{_CHARACTER} (?:stops|finishes) (?:speaking|talking)", "speech_end", {}),
    (rf"{_CHARACTER} (?P<does>\w+?)s?", "block", {}),
    (rf"{_PRIORITY}\^?au ?(?P<au>\d\d?)(?: blocks?)?{_SOURCE}", "block", {}),
    (rf"{_PRIORITY}(?P<does>{WORD}) (?:block|gesture)s?{_SOURCE}", "block", {}),
    (rf"{_PRIORITY}(?P<does>blink|nod|gaze|gesture|posture|speech)s?{_SOURCE}", "block", {}),
    (rf"{_PRIORITY}(?P<does>\^\w+){_SOURCE}", "block", {}),
    (rf"prompt (?:is )?(?P<prompt>{WORD})", "display", {}),
    (rf"(?P<prompt>{WORD}) prompt", "display", {}),
]


def number(text: str) -> float:
    return float(text.replace(",", "."))


def as_written(text: str) -> str:
    return unmask(re.sub(r"\^(\w+)", lambda word: word[1].upper(), text))


def mask_spoken(sentence: str) -> str:
    """Hide the quoted words of a line, so that a "three" or "never" among them is not read as part of the rule."""
    return _SPOKEN.sub(lambda found: f'{found[1]}"\u00a7{found[2].lower().encode().hex()}"', sentence)


def unmask(text: str) -> str:
    return re.sub("\u00a7((?:[0-9a-f]{2})*)", lambda found: bytes.fromhex(found[1]).decode(errors="replace"), text)


def split_unquoted(separator: str, text: str) -> list[str]:
    return re.split(rf'(?:{separator})(?=[^"]*(?:"[^"]*"[^"]*)*$)', text)


def read_event(text: str) -> Pattern:
    """Parse a phrase that names an event. Raises ValueError with the remedy."""
    text, names = text.strip(" ,"), list[Name]()
    shapes = tuple(_shape(each, names.append) for each in split_unquoted(" or ", text))
    if EventShape("result") in shapes and re.search(r"\bresult\b", text):
        # Rock-paper-scissors reports rounds, and there "the result" is a phase.
        shapes += (EventShape("phase", (FieldCondition("phase", "=", "result"),)),)
    return Pattern(as_written(text), shapes, tuple(names))


def read_level(text: str) -> EventShape | None:
    """Parse a range of valence, arousal or mood. Return None if the text is about none of them."""
    found = re.fullmatch(r"(?:the |its )?(valence|arousal|mood) ?(?:is |be )?(.+)", text)
    if not found:
        return None
    field, bounds = found[1], {"positive": "> 0", "negative": "< 0"}.get(found[2], found[2])
    if ends := re.fullmatch(rf"(?:between |from |within |in )?({NUMBER}) ?(?:and|to|\.\.) ?({NUMBER})", bounds):
        low, high = sorted(map(number, ends.groups()))
        conditions = [FieldCondition(field, ">=", low), FieldCondition(field, "<=", high)]
    elif (end := re.fullmatch(rf"({_COMPARED}) ?({NUMBER})", bounds)) and end[1] not in ("containing", "contains"):
        conditions = [FieldCondition(field, COMPARISONS[end[1]], number(end[2]))]
    else:
        raise ValueError(f"'{text:.60}' needs a bound, as in {field} above 0.2 or {field} between -0.5 and 0.5.")
    if any(isinstance(each.value, float) and abs(each.value) > 1 for each in conditions):
        raise ValueError(f"{field} lies in -1..1, so '{text:.60}' says nothing; correct the number.")
    return EventShape("emotion", tuple(conditions))


def _shape(text: str, note: Callable[[Name], None]) -> EventShape:
    if level := read_level(text):
        return level
    head, *details = split_unquoted(" (?:with|where) ", _ARTICLE.sub("", text))
    kind, conditions = _head(_HAPPENS.sub("", head), note)
    for detail in details:
        conditions += [_detail(kind, each, note) for each in split_unquoted(" and ", detail)]
    return EventShape(kind, tuple(conditions))


def _head(text: str, note: Callable[[Name], None]) -> tuple[str, list[FieldCondition]]:
    if text in ("warning", "warnings"):
        return "feedback", [FieldCondition("warning", "!=", None)]
    for phrase, kind, implied in _PHRASES:
        if found := re.fullmatch(phrase, text):
            fields = {field: word for field, word in found.groupdict().items() if word} | implied
            how: dict[str, Comparison] = {"text": "contains"}
            return kind, [_condition(kind, field, how.get(field, "="), word, note) for field, word in fields.items()]
    for kind in FIELDS:
        if re.fullmatch(rf"{kind}(?:e?s)?", text):
            return kind, []
    if re.fullmatch(r"[a-z_]+", text):
        others = suggest(text[:60], [*CUES.values(), *FIELDS])
        remedy = f" A gesture is written {text.upper():.60} block, and a site's own cue {text:.60} cue."
        raise ValueError(f"'{text:.60}' is no event; {others if others.endswith('?') else 'say which kind.' + remedy}")
    raise ValueError(f"'{as_written(text):.80}' is no event that I know; write one like {LIKE}.")


def _detail(kind: str, text: str, note: Callable[[Name], None]) -> FieldCondition:
    found = re.fullmatch(rf"(?:an? |the )?\^?(\w+)(?: ?({_COMPARED}) ?| )({NUMBER}|{WORD})", text)
    if found and kind == "result":
        note(Name("value", found[1]))
    elif not found or found[1] not in FIELDS[kind].split():
        field = found[1] if found else text
        raise ValueError(f"a {kind} has no '{field:.60}' to compare; {suggest(field[:60], FIELDS[kind].split())}")
    return _condition(kind, found[1], COMPARISONS[found[2] or "="], found[3], note)


def _condition(
    kind: str, field: str, how: Comparison, word: str | None, note: Callable[[Name], None]
) -> FieldCondition:
    """Build a condition on a field. Unless quoted, its word is checked, since a misspelt one would `never` happen."""
    if word is None or word in ("null", "none"):
        return FieldCondition(field, how, None)
    if re.fullmatch(NUMBER, word) and how != "contains":
        return FieldCondition(field, how, number(word))
    if how not in ("=", "!=", "contains"):
        raise ValueError(f"{field} can only be {how} a number, not '{word:.60}'.")
    plain = unmask(word.strip('"^'))
    if kind == "result":
        return FieldCondition(field, how, plain)
    plain = CUES.get(plain, plain) if field == "cue" else plain
    if not word.startswith('"') and how != "contains":
        if field in CHOICES and plain not in CHOICES[field]:
            raise ValueError(f"'{plain:.60}' is no {field}; {suggest(plain[:60], CHOICES[field])}")
        if field in _NAME_IN and kind != "attention":
            note(Name(_NAME_IN[field], plain))
    return FieldCondition(field, "under" if (field, how) == ("source", "=") else how, plain)
