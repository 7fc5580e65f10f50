"""The [hours] table: when the installation is open, by the machine's local time."""

import re
from datetime import date, datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, Field

from realact.base.settings import Settings

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAY_MINUTES = 24 * 60
_TIME = r"(\d{1,2})(?:[:.h](\d\d))? *(?:([ap])\.?m\.?)?"
_SPAN = re.compile(rf"{_TIME} *(?:[-\u2013\u2014]|to) *{_TIME}")


def spans(written: str) -> list[tuple[int, int]]:
    """Parse a day's hours into opening and closing times, in minutes. A span that passes midnight ends after 24:00."""
    text = written.strip().lower()
    return [] if text == "closed" else [_span(part.strip()) for part in re.split(r"[,;]|\band\b", text)]


def _span(text: str) -> tuple[int, int]:
    if not (found := _SPAN.fullmatch(text)):
        raise ValueError(f'\'{text:.40}\' is not a time span; write it as "10:00-17:30", or "closed".')
    opens, closes = _minutes(*found.groups()[:3]), _minutes(*found.groups()[3:])
    if bool(found[3]) != bool(found[6]) or (closes < opens and len(found[4]) == 1 and not found[6]):
        raise ValueError(f"'{text}' could mean morning or evening; use the 24-hour clock, as in 17:00 or 05:00.")
    if opens == closes:
        raise ValueError(f'\'{text}\' opens and closes at once; write "00:00-24:00" or "closed".')
    return opens, closes + DAY_MINUTES * (closes < opens)


def _minutes(hour: str, minute: str | None, half: str | None) -> int:
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    minutes = 60 * hours + int(minute or 0)
    if minutes > DAY_MINUTES or int(minute or 0) > 59 or (half and int(hour) > 12):
        raise ValueError(f"{hour}:{minute or '00'}{f' {half}m' if half else ''} is not a time of day.")
    return minutes


def _checked(written: str) -> str:
    spans(written)
    return written


Day = Annotated[str, Field(max_length=200), AfterValidator(_checked)]


class OpeningHours(Settings):
    """The installation's opening hours.

    A weekday that is left out follows `daily`. `dates` has the exceptions, such as holidays.
    """

    daily: Day = "00:00-24:00"
    monday: Day | None = None
    tuesday: Day | None = None
    wednesday: Day | None = None
    thursday: Day | None = None
    friday: Day | None = None
    saturday: Day | None = None
    sunday: Day | None = None
    dates: dict[date, Day] = Field({}, max_length=10_000)

    def is_open(self, moment: datetime) -> bool:
        today, minute = moment.date(), 60 * moment.hour + moment.minute
        days = ((today, minute), (today - timedelta(days=1), minute + DAY_MINUTES))
        return any(opens <= at < closes for day, at in days for opens, closes in spans(self._hours_of(day)))

    def _hours_of(self, day: date) -> str:
        return self.dates.get(day) or getattr(self, DAYS[day.weekday()]) or self.daily
