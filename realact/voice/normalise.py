"""Turns written English into the words that a person would read aloud.

Each token, a run of text between spaces, gives its own words, so that captions and sync marks keep their places.
A rule may look at the tokens on either side. No text is ever taken for markup or for phonemes.
"""

import re
from collections.abc import Callable

from anyascii import anyascii

from realact.voice.numbers import cardinal, decimal, digits, from_roman, ordinal, two_digits, year


def _table(entries: str) -> dict[str, str]:
    return {key: value for key, _, value in (entry.strip().partition(" ") for entry in entries.split(","))}


MONTHS = _table(
    "jan january, feb february, mar march, apr april, may may, jun june, jul july, aug august, sep september, "
    "oct october, nov november, dec december"
)
_MONTH_NAMES = MONTHS | {name: name for name in MONTHS.values()} | {"sept": "september"}
_ALWAYS = _table(
    "mr mister, mrs missus, prof professor, capt captain, lt lieutenant, sgt sergeant, mt mount, jr junior, "
    "sr senior, etc et cetera, e.g for example, i.e that is, vs versus, approx approximately, cf compare, "
    "dept department, ltd limited, inc incorporated, rd road, blvd boulevard, ok okay, mme madame, w/ with"
)
_WITH_A_DOT = _table("gen general, col colonel, rev reverend, ave avenue, co company, tel telephone")
_BEFORE_A_NUMBER = _table("no number, nr number, c circa, ca circa, p page, pp pages, fig figure, vol volume")
_UNITS = _table(
    "km kilometer, m meter, cm centimeter, mm millimeter, kg kilogram, g gram, mg milligram, l liter, ml milliliter, "
    "lb pound, lbs pound, oz ounce, ft foot, mi mile, h hour, hr hour, hrs hour, min minute, mins minute, s second, "
    "sec second, ms millisecond, mph mile per hour, km/h kilometer per hour, m/s meter per second, kW kilowatt, "
    "MB megabyte, GB gigabyte, m2 square_meter, km2 square_kilometer, degC degree celsius, degF degree fahrenheit, "
    "deg degree"
)
_CURRENCIES = {"$": ("dollar", "cent"), "£": ("pound", "penny"), "€": ("euro", "cent"), "¥": ("yen", "sen")}
_PLURALS = {"foot": "feet", "penny": "pence", "yen": "yen"}
_MAGNITUDES = _table("k thousand, m million, bn billion, thousand thousand, million million, billion billion")
_SYMBOLS = _table("& and, % percent, + plus, = equals, @ at, \u00d7 times, ÷ divided by, $ dollars, £ pounds, € euros")
_REGNAL = re.compile(r"(?=[IVX]{2}|V)X{0,2}(?:IX|IV|V?I{0,3})")
_COUNTED = frozenset(("war", "part", "chapter", "act", "room", "hall", "gallery", "volume", "book", "phase", "level"))
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)*|(?<!\w)\.\d+"
_OPENING, _CLOSING = "\"'([{<*_`", "\"')]}>*_`,;:!?."


def normalise(tokens: list[str]) -> list[str]:
    """Return each token's words, with spaces between. A word in capitals may be an initialism, and 'B.' is a letter."""
    plain = [_ascii(token).lstrip(_OPENING) for token in tokens]
    bare = [token.rstrip(_CLOSING) for token in plain]
    # A rule does not look across a comma or the end of a sentence.
    before = ["", *(word if token in (word, f"{word}.") else "" for token, word in zip(plain, bare, strict=True))]
    after = [*bare[1:], ""]
    spoken = []
    for at, word in enumerate(bare):
        dotted = plain[at] == f"{word}."
        said = _in_context(word, dotted, before[at], after[at] if dotted or plain[at] == word else "")
        spoken.append(" ".join(re.findall(r"(?<![\w'])[A-Z]\.|[A-Za-z]+(?:'[A-Za-z]+)*", said or _alone(word))))
    return spoken


def _ascii(token: str) -> str:
    """Strip accents and straighten quotes. Pictures are left out, since their names were not meant to be read."""
    token = re.sub(r"(?<=\d)(?=[¼½¾])", " and ", token).replace("\u2212", "-")
    letters = [each if each.isascii() or each in _SYMBOLS or each in _CURRENCIES else anyascii(each) for each in token]
    return "".join(" " if len(each) > 2 and each[0] == ":" else each for each in letters).strip()


def _in_context(word: str, dotted: bool, before: str, after: str) -> str:
    """Return the reading that a token's neighbours decide, or nothing."""
    lower, follows_number = word.lower(), bool(re.fullmatch(r"[-\d.,:/]*\d", before))
    if lower in ("st", "dr"):
        is_place = before[:1].isdigit() or (before.istitle() and not after.istitle())
        return {"st": ("saint", "street"), "dr": ("doctor", "drive")}[lower][is_place]
    if follows_number and word in _UNITS:
        return _counted(_UNITS[word], before)
    if follows_number and lower in ("am", "pm", "ad", "bc", "bce", "ce"):
        return _letters(word)
    if word in ("Ms", "ms"):
        return "miz"
    if lower in _ALWAYS or (dotted and word.istitle() and lower in _WITH_A_DOT):
        return (_ALWAYS | _WITH_A_DOT)[lower]
    if dotted and after[:1].isdigit() and lower in _BEFORE_A_NUMBER:
        return _BEFORE_A_NUMBER[lower]
    if word.istitle() and lower in _MONTH_NAMES and (follows_number or after[:1].isdigit()):
        return _MONTH_NAMES[lower]
    if re.fullmatch(r"(0?[1-9]|[12]\d|3[01])(st|nd|rd|th)?", word):
        day = ordinal(int(word.rstrip("stndrh")))
        if after.istitle() and after.lower() in _MONTH_NAMES and not dotted:
            return f"{'the ' * (before.lower() != 'the')}{day} of"
        if before.istitle() and before.lower() in _MONTH_NAMES:
            return day
    if word[:1] in _CURRENCIES and after in _MAGNITUDES and re.fullmatch(_NUMBER, word[1:]):
        return decimal(word[1:])
    if before[:1] in _CURRENCIES and word in _MAGNITUDES and re.fullmatch(_NUMBER, before[1:]):
        return f"{_MAGNITUDES[word]} {_counted(_CURRENCIES[before[0]][0], '')}"
    if before.lower() in _COUNTED and before.istitle() and (word == "I" or _REGNAL.fullmatch(word)):
        return cardinal(from_roman(word))
    if before.istitle() and _REGNAL.fullmatch(numeral := word.removesuffix("'s")):
        return f"the {ordinal(from_roman(numeral))}{word.removeprefix(numeral)}"
    if word == "A" and (dotted or not after or before.istitle()):
        return "A."
    if re.fullmatch(r"\d{4}", word) and (after in _UNITS or after in ("people", "years", "visitors", "points")):
        return decimal(word)
    return ""


def _alone(word: str) -> str:
    for pattern, reading in _RULES:
        word = pattern.sub(lambda found: f" {reading(found)} ", word)  # noqa: B023 (called at once)
    return "".join(f" {_SYMBOLS[each]} " if each in _SYMBOLS else each for each in word)


def _counted(unit: str, number: str) -> str:
    noun, *rest = unit.split()
    return " ".join([noun if number == "1" else _PLURALS.get(noun, f"{noun}s"), *rest]).replace("_", " ")


def _letters(word: str) -> str:
    return " ".join(f"{letter.upper()}." for letter in word if letter.isalpha())


def _date(day: int, month: int, in_year: str) -> str:
    return f"the {ordinal(day)} of {list(MONTHS.values())[month - 1]} {year(int(in_year))}"


def _slashed_date(found: re.Match[str]) -> str:
    """Read 25/12/2024 or 12/25/2024. Where either could be the month, read the numbers, which is never wrong."""
    first, second = int(found[1]), int(found[2])
    low, high = sorted((first, second))
    if 1 <= low <= 12 and (12 < high <= 31 or low == high):
        return _date(high, low, found[3])
    return f"{cardinal(first)} {cardinal(second)} {year(int(found[3]))}"


def _time(found: re.Match[str]) -> str:
    hour, minute, half = int(found[1]), int(found[2] or 0), found[3] or ""
    on_the_hour = "" if half else "o'clock" if 0 < hour <= 12 else "hundred"
    return f"{cardinal(hour)} {two_digits(minute) if minute else on_the_hour} {_letters(half)}"


def _money(symbol: str, amount: str, magnitude: str | None) -> str:
    unit, small = _CURRENCIES[symbol]
    whole, _, cents = amount.partition(".")
    if magnitude or len(cents) != 2:
        count = f"{decimal(amount)} {_MAGNITUDES[magnitude.lower()] if magnitude else ''}"
        return f"{count} {_counted(unit, '' if magnitude else amount)}"
    parts = [(whole.lstrip("0"), unit), (cents.lstrip("0"), small)]
    return " and ".join(f"{decimal(n)} {_counted(name, n)}" for n, name in parts if n) or f"zero {_counted(unit, '')}"


def _fraction(found: re.Match[str]) -> str:
    top, bottom = int(found[1]), int(found[2])
    if not top < bottom <= 10:
        return f"{cardinal(top)} {cardinal(bottom)}"
    return f"{cardinal(top)} {_counted({2: 'half', 4: 'quarter'}.get(bottom) or ordinal(bottom), found[1])}"


def _decade(found: re.Match[str]) -> str:
    return re.sub("y$", "ie", year(int(found[1]))) + "s"


_CURRENCY = f"[{''.join(_CURRENCIES)}]"
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
_READINGS: dict[str, Callable[[re.Match[str]], str]] = {
    r"^https?://": lambda _: "",
    r"\bwww\b": lambda found: _letters(found[0]),
    r"(?<![\w.])(?:[A-Za-z]\.)+[A-Za-z](?!\w)": lambda found: _letters(found[0]),
    r"(?<=\w\w)\.(?=[a-z]{2})|(?<= )\.(?=[a-z]{2})": lambda _: "dot",
    r"\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)\b": lambda found: _date(int(found[3]), int(found[2]), found[1]),
    r"\b(\d\d?)[/.](\d\d?)[/.](\d{4})\b": _slashed_date,
    r"\b\d{3}-(?:\d{3}-)?\d{4}\b": lambda found: digits(found[0]),
    r"(?<=\d)-(?=[$£€]?\d)|(?<=\d[ap]m)-(?=\d)": lambda _: "to",
    r"^-(?=[$£€.]?\d)": lambda _: "minus",
    r"#(?=\d)": lambda _: "number",
    r"\b([012]?\d)(?:[:.]([0-5]\d))?(?i:([ap]\.?m))\b": _time,
    r"\b([012]?\d):([0-5]\d)()\b": _time,
    rf"({_CURRENCY})({_NUMBER})(?i:(k|m|bn)\b)?": lambda found: _money(found[1], found[2], found[3]),
    rf"({_NUMBER})({_CURRENCY})": lambda found: _money(found[2], found[1], None),
    r"\b(\d{1,9})(?i:st|nd|rd|th)\b": lambda found: ordinal(int(found[1])),
    r"\b((?:[12]\d)?[1-9]0|[12]\d00)'?s\b": _decade,
    rf"\b({_NUMBER})({_UNIT})\b": lambda found: f"{decimal(found[1])} {_counted(_UNITS[found[2]], found[1])}",
    r"\b(\d\d?)/(\d\d?)\b": _fraction,
    r"(?<![\d.,])(1\d|20)\d\d(?![\d%]|[.,]\d)": lambda found: year(int(found[0])),
    r"(?<![A-Za-z])A(?=\d)|(?<=\d)[Aa](?![A-Za-z])": lambda _: "A.",
    _NUMBER: lambda found: decimal(found[0]),
}
_RULES = [(re.compile(pattern), reading) for pattern, reading in _READINGS.items()]
