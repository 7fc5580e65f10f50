"""Keeps each part's latest status, and when it stopped or started working."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime

from realact.messages.inputs import Status

MAX_PARTS = 256
MAX_CHANGES = 20
MAX_DETAIL = 600
# The show goes on unharmed after a refused edit, or without the sleep blocker that a machine never had.
NO_FAULTS = ("config", "sleep")


@dataclass(frozen=True, slots=True)
class LatestStatus:
    """A part's latest status. `since` is the engine time from which it has been working, or not."""

    working: bool
    detail: str
    since: float


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong that the health page has found, and that no part has reported. A `fault` spoils the show."""

    title: str
    says: str
    fault: bool


@dataclass(frozen=True, slots=True)
class Change:
    """A record that a part stopped or started working, or that the config was edited."""

    when: datetime
    part: str
    working: bool
    detail: str
    finding: Problem | None = None


class PartStatuses:
    """The latest status of each part, and the most recent changes."""

    def __init__(self) -> None:
        self.words: dict[str, LatestStatus] = {}
        self._findings: dict[str, Problem] = {}
        self.changes: deque[Change] = deque(maxlen=MAX_CHANGES)

    def note(self, status: Status, now: float, when: datetime) -> bool:
        """Record a status, and return whether it begins a fault."""
        before, detail = self.words.get(status.part), status.detail[:MAX_DETAIL]
        if before is None and len(self.words) >= MAX_PARTS:
            return False
        same = before is not None and before.working == status.working
        self.words[status.part] = LatestStatus(status.working, detail, before.since if before and same else now)
        changed = not same and (before is not None or not status.working)
        if changed and not status.working and (found := self._findings.pop(status.part, None)) and found.fault:
            return False  # It is listed and counted already.
        if changed or status.part == "config":
            self.changes.appendleft(Change(when, status.part, status.working, detail))
        return changed and not status.working and status.part not in NO_FAULTS

    def find(self, judged: Mapping[str, Problem | None], when: datetime) -> int:
        """Take what is wrong with each part, or None if it is well. Give the number of faults that this begins."""
        before, begun = self._findings, 0
        reported = {part for part, word in self.words.items() if not word.working}
        self._findings = {part: found for part, found in judged.items() if found and part not in reported}
        for part, found in before.items():
            if part in judged and judged[part] is None:
                self.changes.appendleft(Change(when, part, True, "", found))
        for part, found in self._findings.items():
            if part not in before or found.fault > before[part].fault:
                self.changes.appendleft(Change(when, part, False, found.says, found))
                begun += found.fault
        return begun

    def any_fault(self) -> bool:
        reported = any(not word.working and part not in NO_FAULTS for part, word in self.words.items())
        return reported or any(found.fault for found in self._findings.values())

    def forget(self, is_gone: Callable[[str], bool]) -> None:
        self.words = {part: word for part, word in self.words.items() if not is_gone(part)}
