"""Parses durations as writers give them: 1'30", 40", 1:30, 90 s, 2 minutes."""

import re

_NUMBER = r"\d{1,9}(?:[.,]\d{1,3})?"
_MINUTES = r"(?:['\u2019\u2032](?!['\u2019])|m(?:in(?:ute)?s?)?(?![a-z])\.?)"
_SECONDS = r"""(?:["\u201d\u2033]|['\u2019]{2}|s(?:ec(?:ond)?s?)?(?![a-z])\.?)"""
_DURATION = re.compile(
    rf"(?P<clock>\d{{1,4}}):(?P<past>[0-5]\d)"
    rf"|(?P<minutes>{_NUMBER}) ?{_MINUTES}(?: ?(?:and )?(?P<more>{_NUMBER}) ?{_SECONDS}?)?"
    rf"|(?P<seconds>{_NUMBER}) ?{_SECONDS}",
    re.IGNORECASE,
)
_AT_THE_END = re.compile(rf"(?<![\w:.'-])[(\[]?(?P<duration>{_DURATION.pattern})[)\]]?\.?$", re.IGNORECASE)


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
    minutes = found["clock"] or found["minutes"] or "0"
    seconds = found["past"] or found["more"] or found["seconds"] or "0"
    return 60 * float(minutes.replace(",", ".")) + float(seconds.replace(",", "."))
