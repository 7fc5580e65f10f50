"""A day's figures. They are totals, so they say nothing of any one visitor."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Self


@dataclass(frozen=True, slots=True)
class Figures:
    """The totals for one day. Times are in seconds. Faults count only during opening hours."""

    visits: float = 0
    dwell_seconds: float = 0
    longest_visit_seconds: float = 0
    games: float = 0
    games_finished: float = 0
    games_won_by_visitors: float = 0
    rounds: float = 0
    unseen_throws: float = 0
    faults: float = 0
    fault_seconds: float = 0
    open_seconds: float = 0
    running_seconds: float = 0
    starts: float = 0
    passers_by: float = 0

    def __add__(self, other: Self) -> Self:
        sums = {name: getattr(self, name) + getattr(other, name) for name in NAMES}
        sums["longest_visit_seconds"] = max(self.longest_visit_seconds, other.longest_visit_seconds)
        return replace(self, **sums)

    def __sub__(self, other: Self) -> Self:
        """Return what is left to add once `other` has been. A longest visit may be added any number of times."""
        rest = {name: getattr(self, name) - getattr(other, name) for name in NAMES}
        longer = round(self.longest_visit_seconds) > other.longest_visit_seconds
        rest["longest_visit_seconds"] = self.longest_visit_seconds if longer else 0
        return replace(self, **rest)

    def rounded(self) -> Self:
        return replace(self, **{name: round(getattr(self, name)) for name in NAMES})

    def row(self) -> dict[str, int]:
        """Return the figures as whole numbers, which every spreadsheet reads alike whatever its decimal mark."""
        whole = {name: round(getattr(self, name)) for name in NAMES}
        mean = round(whole["dwell_seconds"] / whole["visits"]) if whole["visits"] else 0
        return {"visits": whole["visits"], "mean_dwell_seconds": mean} | whole


NAMES = tuple(field.name for field in fields(Figures))
NOTHING = Figures()
Days = Mapping[date, Figures]


def together(some: Days, more: Days) -> dict[date, Figures]:
    return {**some, **{day: some.get(day, NOTHING) + figures for day, figures in more.items()}}
