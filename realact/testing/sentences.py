"""Reads one expectation, such as "within 0.3 s of a wave, a WAVE block".

A sentence is a claim, with windows before or after it. Each window begins with one of a few words, so the sentence
is cut at those words and at commas, and every piece must then make sense: nothing that was written is passed over.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from realact.base.durations import read_clock
from realact.base.errors import suggest
from realact.testing.events import EventShape, FieldCondition, Name, Pattern
from realact.testing.phrases import (
    FIELDS,
    NUMBER,
    as_written,
    mask_spoken,
    number,
    read_event,
    read_level,
    split_unquoted,
)
from realact.testing.rules import Claim, Count, Level, Order, Rule, Scope, TraceMatch

MAX_LENGTH = 400
UNITS = {
    "ms": 0.001,
    "millisecond": 0.001,
    "s": 1,
    "sec": 1,
    "second": 1,
    "min": 60,
    "minute": 60,
    "h": 3600,
    "hour": 3600,
}
NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_UNIT = rf"(?:{'|'.join(sorted(UNITS, key=len, reverse=True))})s?\b"
_TIME = rf"(?:{NUMBER} ?{_UNIT}|\d{{1,4}}(?::\d\d){{1,2}})"
_RANGE = rf"(?:between |from )?({NUMBER}|{_TIME}) ?(?:and|to|\.\.|-) ?({_TIME})"
_WINDOW = (
    rf"(?:within|for|by|at|in(?: the first| any)?|every|no later than|less than) {_TIME}|(?:between|from) [\d.]"
    rf"(?=[\w.,: ]{{0,24}}?(?:and|to|\.\.|-) ?{_TIME})|between (?![-+.\d])|at the end|"
    r"(?:after|before|until|when|whenever|if|during|while|per|for each|in (?:each|every|phase|the \S+ phase))\b"
)
_OPTIONAL = re.compile(r",? \(?(?:if any|if (?:it|that|this) (?:ever )?happens|if there (?:is one|are any))\)?")
_QUANTITY = (
    r"(?:(?P<how>at least|at most|no more than|not more than|up to|more than|fewer than|less than|exactly|only|just) )?"
    r"(?:between )?(?P<count>\d{1,9})(?: ?(?:to|and|\.\.|-) ?(?P<upper>\d{1,9})| or (?P<open>more|fewer|less))?"
)
_LEVEL = re.compile(
    r"(?P<before>always |never )?(?:the |its )?(?P<field>valence|arousal|mood) ?(?:must |should |is )?"
    r"(?P<adverb>always |never |not )?(?P<verb>(?:stay|remain|reache?|rise|fall|drop|goe?|get|become|end)s?\b ?)?"
    r"(?P<rest>.*)"
)
_TRACE_MATCH = re.compile(
    r"(?:(?:the )?trace (?:is )?)?(?:(?:the )?same(?: trace)? as|matche?s?|equals?) "
    r"(?:(?:the |its )?saved(?: trace| one)?|(?:the )?(?:saved )?(?:trace )?(?P<file>\"[^\"]+\"|.+?\.jsonl))"
    r"(?P<rest>(?:[ ,].*)?)",
    re.IGNORECASE,
)


def _phases(*names: str) -> tuple[EventShape, ...]:
    return tuple(EventShape("phase", (FieldCondition("phase", "=", name),)) for name in names)


_FIRST_ROUND = EventShape("display", (FieldCondition("round", "=", 1.0), FieldCondition("prompt", "!=", "play_again")))
_SPANS = {
    "visit": (read_event("an arrival"), read_event("a departure")),
    "game": (
        Pattern("a game", (*_phases("ready"), _FIRST_ROUND)),
        Pattern("its end", _phases("engage", "farewell", "attract", "closed")),
    ),
    "round": (
        Pattern("a round", _phases("ready")),
        Pattern("its end", _phases("wait", "finish", "engage", "farewell", "attract", "closed")),
    ),
}


def read_sentence(sentence: str, line: int = 1) -> list[Rule] | list[TraceMatch]:
    """Parse an expectation into one rule for each claim that "and" joins. Raises ValueError with the remedy."""
    if len(sentence) > MAX_LENGTH:
        raise ValueError(f"longer than the limit of {MAX_LENGTH} characters; write one expectation to a line.")
    if trace_match := _TRACE_MATCH.fullmatch(sentence.rstrip(".")):
        return [
            read_trace_match(
                trace_match["rest"], TraceMatch(line, sentence, trace_match["file"] and trace_match["file"].strip('"'))
            )
        ]
    text, optional = _OPTIONAL.subn("", _normal(mask_spoken(sentence)))
    scopes, claimed = _windows(text)
    is_capped = re.search(r"\b(?:at most|more than|fewer than|exactly|up to)\b", claimed)
    if (
        is_capped
        and (bare := re.search(rf"\b(?:with)?in ({_TIME})(?:$|,)", text))
        and not any(s and s.trigger for s in scopes)
    ):
        raise ValueError(
            f"'{bare[0].rstrip(',')}' could mean two things; write 'in any {bare[1]}' or 'in the first {bare[1]}'."
        )
    if not claimed:
        raise ValueError("it says when, but not what; after a comma, add what should happen, as in: a WAVE block.")
    return [
        Rule(line, sentence, *each, optional=bool(optional))
        for claim in _claims(claimed)
        for each in _placed(claim, scopes)
    ]


def read_trace_match(text: str, trace_match: TraceMatch) -> TraceMatch:
    """Adds what follows the trace's name: "only cues and rounds", "ignoring emotion", "give or take 0.01"."""
    words = "only|ignoring|except|apart from|give or take|within|to within"
    before, *clauses = re.split(rf"\b({words})\b", text.lower())
    if before.strip(" ,") not in ("", "but", "in"):
        raise ValueError(f"'{before.strip(' ,'):.60}' means nothing here; go on with only, ignoring or give or take.")
    for word, rest in zip(clauses[::2], clauses[1::2], strict=True):
        listed = [
            each for each in re.split(r"[ ,]+(?!\d)| ", rest.strip(" ,")) if each not in ("and", "in", "for", "the")
        ]
        if word in ("give or take", "within", "to within"):
            amount = " ".join(listed)
            tolerance = abs(number(amount)) if re.fullmatch(NUMBER, amount) else seconds(amount)
            trace_match = replace(trace_match, tolerance=tolerance)
        elif word == "only":
            trace_match = replace(trace_match, only=_among(listed, list(FIELDS)))
        else:
            fields = [field for each in FIELDS.values() for field in each.split()]
            trace_match = replace(trace_match, ignored=_among(listed, [*FIELDS, *fields, "t", "beats", "partner"]))
    return trace_match


def _among(words: list[str], choices: list[str]) -> frozenset[str]:
    singular = {f"{each}{ending}": each for ending in ("es", "s") for each in FIELDS}
    for word in words:
        if word not in choices and word not in singular:
            raise ValueError(f"a trace has no '{word:.60}'; {suggest(word[:60], choices)}")
    return frozenset(singular.get(word, word) for word in words)


def seconds(text: str, unit_from: str = "") -> float:
    """Parse a duration such as 0.3 s, 300 ms, 2 minutes or 1:30. A bare number takes the unit of `unit_from`."""
    if (clock := read_clock(text)) is not None:
        return clock
    found = re.fullmatch(rf"({NUMBER}) ?({_UNIT})?", text)
    unit = found and (found[2] or unit_from.lstrip("0123456789., "))
    if not found or not unit or number(found[1]) < 0 or not re.fullmatch(_UNIT, unit):
        raise ValueError(f"'{text:.60}' is not a length of time; write it like 0.3 s, 300 ms or 2 min.")
    return number(found[1]) * UNITS[unit if unit in UNITS else unit[:-1]]


def _normal(sentence: str) -> str:
    """Return the sentence in lower case and digits, with a ^ before each word that stood out in capitals."""
    if not sentence.isupper():
        sentence = re.sub(
            r'"[^"]*"|\b([A-Z][A-Z_\d]+)s?\b', lambda word: f"^{word[1]}" if word[1] else word[0], sentence
        )
    text = " ".join(sentence.lower().replace("\N{MINUS SIGN}", "-").rstrip(".!;").split())
    text = re.sub(r"\^(never|no|not|always|and|or|then|before|after|within|at|least|most|exactly)\b", r"\1", text)
    for pattern, plain in (
        (r"^(?:expect|assert|check)(?: that)?:? ", ""),
        (r" ?(?:->|→|=>) ?", ", then "),
        (r"^never: ", "never "),
        (r": ", ", "),
        (r"^(?:up)?on ", "after "),
        (r"\beventually,? ", ""),
        (r"^(.+?) (?:is|must be|should be) (?:always )?(?:followed|answered) (?:by|with) ", r"after \1, "),
        (rf"({NUMBER}) ?<= ?(valence|arousal|mood) ?<= ?({NUMBER})", r"\2 between \1 and \3"),
        (r"\bhalf a (?=second|minute)", "0.5 "),
        (r"\b(within|for|in|than) an? (?=second|minute|hour)", r"\1 1 "),
        (r"\b(?:per|every|each|in any|an?) (?=(?:second|minute|hour)\b(?! \S+ block))", "in any 1 "),
        (r"\bonce\b", "1 times"),
        (r"\btwice\b", "2 times"),
        (r"\bdoesn't\b|\b(?:does|do|must|should) not\b", "never"),
        (r"\b(?:must|should) (?!be\b)", ""),
        (r"\bnever more than\b", "at most"),
        *((rf"(?<![\w\"-]){word}\b", str(value)) for value, word in enumerate(NUMERALS)),
    ):
        text = re.sub(pattern, plain, text)
    return text


def _windows(text: str) -> tuple[list[Scope | None], str]:
    """The windows, with None for "at the end", and the rest of the sentence."""
    pieces = split_unquoted(rf", |(?<!\d),|,(?!\d)| (?={_WINDOW})", text)
    clauses: list[str] = []
    claimed: list[str] = []
    for piece in filter(None, map(str.strip, pieces)):
        if not re.match(_WINDOW, piece):
            claimed.append(piece)
        elif clauses and _continues(clauses[-1], piece):
            clauses[-1] += f" {piece}"
        else:
            clauses.append(piece)
    # "After a wave, a WAVE block within 0.3 s" names its window's two halves apart.
    if len(clauses) > 1 and _continues(clauses[-1], clauses[-2]):
        clauses[-2:] = [f"{clauses[-1]} {clauses[-2]}"]
    return [_scope(each) for each in clauses], ", ".join(claimed).removeprefix("then ")


def _continues(clause: str, piece: str) -> bool:
    if piece.startswith("until "):
        return clause.startswith("after ")
    is_length = re.fullmatch(rf"(?:within|for|in|no later than|less than) {_TIME}|{_RANGE}", clause)
    return bool(is_length and re.match(rf"(?:after|before|when|whenever|if) (?!{_TIME}$)", piece))


def _scope(clause: str) -> Scope | None:
    def fits(pattern: str) -> tuple[str, ...]:
        found = re.fullmatch(pattern, clause)
        return found.groups("") if found else ()

    after, within = "of|after|from|when|whenever|if", "within|for|in|no later than|less than"
    if clause in ("at the end", "at the end of the run"):
        return None
    if got := fits(rf"(?:(?:within|in|for)(?: the first)?|during the first) ({_TIME})(?: of the (?:start|run))?"):
        return Scope(end=seconds(got[0]))
    if got := fits(rf"({within}) ({_TIME}) (?:{after}) (.+)"):
        return replace(_after(got[2]), end=seconds(got[1]), lasts=False, holds=got[0] == "for")
    if got := fits(rf"({within}) ({_TIME}) before (.+)"):
        return replace(_after(got[2]), start=-seconds(got[1]), end=0.0, holds=got[0] == "for")
    if got := fits(rf"{_RANGE}(?: (?:{after}) (.+))?"):
        start, end = seconds(got[0], got[1]), seconds(got[1])
        if start >= end:
            raise ValueError(f"'{clause:.60}' is no time at all; give the earlier time first.")
        return replace(_after(got[2]) if got[2] else Scope(absolute=True), start=start, end=end, holds=True)
    if got := fits(rf"(?:in any|every|per) ({_TIME})"):
        return Scope(end=seconds(got[0]), also_at_start=True)
    if got := fits(rf"(by|before|until|no later than|at) ({_TIME})"):
        if got[0] == "at":
            raise ValueError(f"one moment is too exact; give a stretch, as in: between {got[1]} and ...")
        return Scope(end=seconds(got[1]), absolute=True, holds=got[0] in ("before", "until"))
    if got := fits(rf"after ({_TIME})"):
        return Scope(start=seconds(got[0]), absolute=True, holds=True)
    if got := fits(r"(?:during|per|for|in) (?:an? |the |each |every |any )?(visit|game|round)s?"):
        trigger, until = _SPANS[got[0]]
        return Scope(trigger, until=until, lasts=True, holds=True)
    if fits(r"while (nobody|no 1) is (?:there|here|present)"):
        return Scope(_SPANS["visit"][1], until=_SPANS["visit"][0], lasts=True, holds=True, also_at_start=True)
    if got := fits(r"(?:during|while in|while|in) (?:each |every )?(?:the )?(?:phase (?:is )?(\S+)|(\S+?)(?: phase)?)"):
        phase = ("go" if got[1] == "countdown" else got[0] or got[1]).strip("^")
        entered = Pattern(f"phase {phase}", _phases(phase), (Name("phase", phase),))
        left = Pattern("the next phase", (EventShape("phase", (FieldCondition("phase", "!=", phase),)),))
        return Scope(entered, until=left, lasts=True, holds=True)
    if got := fits(r"between (.+?) and (?:the next )?(.+)") or fits(r"after (.+) until (?:the next )?(.+)"):
        return replace(_after(got[0]), until=read_event(got[1]), lasts=True, holds=True)
    if got := fits(r"(?:before|until) (?:the first )?(.+)"):
        return Scope(until=read_event(got[0]), lasts=True, holds=True)
    if got := fits(r"per (.+)"):
        return Scope(each := read_event(got[0]), until=each, lasts=True, holds=True)
    if got := fits(r"(?:after|when|whenever|if|for each) (.+)"):
        return _after(got[0])
    raise ValueError(
        f"'{as_written(clause):.80}' is no window that I know; write one like within 0.3 s of a wave, "
        "in the first 10 s or during phase greet, and end it with a comma."
    )


def _after(text: str) -> Scope:
    if re.match(_TIME, text):
        raise ValueError(f"'{as_written(text):.60}' needs a comma after its time.")
    if re.match(
        r"(?!(?:the )?(?:visitor|character) )(?:(?:an?|the) \S+|\S+ (?:cue|phase)) (?:an?|the|no|never) ", text
    ):
        raise ValueError("put a comma between when and what, as in: within 0.3 s of a wave, a WAVE block.")
    event, first = re.subn(r"^the first ", "a ", text)
    return Scope(read_event(event), first_only=bool(first))


def _claims(text: str) -> list[Claim]:
    if phases := re.fullmatch(
        r"(?:the )?phases,? (?:are |go |in order,? )?(.+?)(?:,? in (?:this |that )?order)?", text
    ):
        names = re.split(r",? (?:and then |then |and )|,? ", phases[1])
        return [Order([read_event(f"phase {name}") for name in names])]
    steps, listed = re.subn(r"^in (?:this )?order,? |,? in (?:this |that )?order$", "", text)
    parts = split_unquoted(r",? (?:and then|then|followed by) " + (r"|,? and |, " if listed else ""), steps)
    if len(parts) > 1:
        return [Order([read_event(each.removeprefix("first ")) for each in parts])]
    # Commas that lead up to an "or" list alternatives.
    text = re.sub(
        r"(?<!\d), (?:or )?(?=(?:(?!\b(?:and|but|no|never)\b).)*\bor (?!more|fewer|less))|, or ", " or ", text
    )
    if (
        re.match(r"(?:never \S.*?(?: and|,)|no \S.*?,) (?!no |never |but |and |valence|arousal|mood)", text)
        and " with " not in text
        and "between" not in text
    ):
        raise ValueError("it is unclear how far the 'no' or 'never' reaches; join with 'or', or use two lines.")
    claims: list[str] = []
    for part in split_unquoted(r",? (?:and|but) |, ", text):
        # The "and" of a range, or between the fields of one event, joins no claims.
        is_field = re.match(r"\w+ ", part) and any(part.split()[0] in each.split() for each in FIELDS.values())
        if claims and re.search(r"\bresults? with ", claims[-1]):
            is_field = not _is_claim(part)
        if claims and (re.search(rf"between {NUMBER}$", claims[-1]) or (is_field and " with " in claims[-1])):
            claims[-1] += f" and {part}"
        else:
            claims.append(part)
    return [_level(each) or _count(each) for each in claims]


def _is_claim(text: str) -> bool:
    try:
        return bool(_level(text) or _count(text))
    except ValueError:
        return False


def _level(text: str) -> Level | None:
    found = _LEVEL.fullmatch(text)
    if not found:
        return None
    field, verb, rest = found["field"], (found["verb"] or "").strip(), found["rest"]
    adverb = (found["before"] or found["adverb"] or "").strip().replace("not", "never")
    change = None
    if verb.startswith(("rise", "fall", "drop")):
        falls = not verb.startswith("rise")
        if change := re.fullmatch(rf"(?:by (?:at least |more than )?({NUMBER}))?", rest):
            rest = f"{'<' if falls else '>'} {'-' * falls}{change[1] or 0}"
        rest = re.sub("^to ", "<= " if falls else ">= ", rest)
    elif verb.startswith("reach") and re.fullmatch(NUMBER, rest):
        rest = f"{'<=' if rest.startswith('-') else '>='} {rest}"
    bounds = read_level(f"{field} {rest}")
    assert bounds
    when: Literal["always", "ever", "never", "last", "unsaid"] = "ever" if verb or "exceed" in rest else "unsaid"
    if adverb == "never":
        when = "never"
    elif adverb == "always" or verb.startswith(("stay", "remain")):
        when = "always"
    elif verb.startswith("end"):
        when = "last"
    return Level(text, bounds, when, bool(change))


def _count(text: str) -> Count:
    text = re.sub(r"^there (?:is|are|must be|should be) ", "", text)
    positive, denied = re.subn(r"^(?:never|not|no(?! more than)) |(?<= )never | never$|(?<=^)nothing$", "", text)
    if denied:
        return Count(read_event(positive or "a block"), 0, 0)
    if found := re.fullmatch(rf"(?P<what>.+?) {_QUANTITY} times?", text) or re.fullmatch(
        rf"{_QUANTITY} (?:times? )?(?P<what>.+)", text
    ):
        return Count(read_event(found["what"]), *_bounds(found))
    if found := re.fullmatch(rf"(?P<what>.+ (?:wins|loses)) {_QUANTITY} rounds?", text):
        return Count(read_event(found["what"]), *_bounds(found))
    return Count(read_event(text.removeprefix("always ")))


def _bounds(found: re.Match[str]) -> tuple[int, float]:
    count = int(found["count"])
    match found["how"] or found["open"]:
        case "at least" | "more":
            bounds = count, math.inf
        case "more than":
            bounds = count + 1, math.inf
        case "at most" | "no more than" | "not more than" | "up to" | "fewer" | "less":
            bounds = 0, count
        case "fewer than" | "less than":
            bounds = 0, count - 1
        case _:
            bounds = count, int(found["upper"] or count)
    if bounds[0] > bounds[1] or bounds == (0, math.inf):
        raise ValueError(
            f"'{as_written(found[0]):.60}' is {'always' if bounds[1] > count else 'never'} true; correct the number."
        )
    return bounds


def _placed(claim: Claim, windows: list[Scope | None]) -> Sequence[tuple[Claim, Scope, Scope | None]]:
    """The claim with its own window, and the window that its trigger must lie in."""
    if None in windows:
        if not isinstance(claim, Level) or claim.when == "never" or len(windows) > 1:
            raise ValueError("'at the end' goes with a level alone, as in: at the end, valence above 0.")
        return [(replace(claim, when="last"), Scope(), None)]
    scopes = sorted(filter(None, windows), key=lambda each: not (each.trigger and not each.lasts))
    scope, *gates = scopes or [Scope(holds=True)]
    if len(gates) > 1 or (gates and (not scope.trigger or scope.lasts or not gates[0].is_a_stretch)):
        raise ValueError(
            "it has too many windows. One that follows an event may lie within one other, as in: "
            "during phase engage, within 0.3 s of a wave, a WAVE block."
        )
    if isinstance(claim, Level) and claim.change and scope.trigger and not scope.lasts and scope.end == math.inf:
        raise ValueError("say how soon, as in: within 2 s of a smile, valence rises.")
    if isinstance(claim, Level) and claim.when == "unsaid":
        claim = replace(claim, when="always" if scope.holds or scope.also_at_start else "ever")
    if scope.trigger or not scope.also_at_start:
        return [(claim, scope, gates[0] if gates else None)]
    if not isinstance(claim, Count):
        raise ValueError("a rate goes with a count, as in: at most 20 blinks per minute.")
    # The emptiest stretch begins just after an event, and the fullest on one.
    sliding = replace(scope, trigger=claim.what)
    least = replace(claim, most=math.inf), sliding, None
    most = replace(claim, least=0), replace(sliding, counts_trigger=True), None
    return [least] * (claim.least > 0) + [most] * (claim.most < math.inf)
