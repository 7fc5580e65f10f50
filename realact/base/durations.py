"""Parses durations as writers give them: 1'30", 40", 1:30, 90 s, 2 minutes."""

import re

_NUMBER = r"\d{1,9}(?:[.,]\d{1,3})?"
_MINUTES = r"(?:['\u2019\u2032](?!['\u2019])|m(?:in(?:ute)?s?)?(?![a-z])\.?)"
_SECONDS = r"""(?:["\u201d\u2033]|['\u2019]{2}|s(?:ec(?:ond)?s?)?(?![a-z])\.?)"""
_CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d{1,8}):(\d{1,2}(?:[.,]\d*)?)")
_DURATION = re.compile(
    r"(?P<clock>\d{1,4}:[0-5]\d)"
    rf"|(?P<minutes>{_NUMBER}) ?{_MINUTES}(?: ?(?:and )?(?P<more>{_NUMBER}) ?{_SECONDS}?)?"
    rf"|(?P<seconds>{_NUMBER}) ?{_SECONDS}",
    re.IGNORECASE,
)
_AT_THE_END = re.compile(rf"(?<![\w:.'-])[(\[]?(?P<duration>{_DURATION.pattern})[)\]]?\.?$", re.IGNORECASE)


def read_clock(text: str) -> float | None:
    """Return the seconds if `text` is written as on a clock, such as 1:30, 1:30.5 or 2:01:30, or else None."""
    if not (found := _CLOCK.fullmatch(text)):
        return None
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
    return round(3600 * hours + 60 * minutes + seconds, 9)


def read_duration(text: str) -> float | None:
    """Return the seconds if `text` is a duration and nothing else, or else None."""
    found = _DURATION.fullmatch(text.strip(" ()[]").removesuffix("."))
    return _seconds(found) if found else None


def split_duration(heading: str) -> tuple[str, float | None]:
    """Split a heading from the duration at its end. A bare 9:30 there is a time of day, so it needs brackets."""
    found = _AT_THE_END.search(heading)
    if not found or (found["clock"] and found[0][0].isdigit()):
        return heading, None
    return heading[: found.start()].rstrip(" ,;:-\u2013\u2014"), _seconds(found)


def _seconds(found: re.Match[str]) -> float:
    if (clock := read_clock(found[0].strip("()[]."))) is not None:
        return clock
    minutes, seconds = found["minutes"] or "0", found["more"] or found["seconds"] or "0"
    return 60 * float(minutes.replace(",", ".")) + float(seconds.replace(",", "."))
