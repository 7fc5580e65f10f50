"""Reports dropped messages in a part's Status."""

import asyncio

from realact.runtime.ports import Port
from realact.runtime.transport import StatusReporter

FIRST_QUIET_SECONDS, LONGEST_QUIET_SECONDS = 1.0, 60.0
MAX_REASON = 300


class DropStatus(StatusReporter):
    """Adds the count of dropped messages to the detail. While drops go on, it is updated less and less often."""

    def __init__(self, part: str, port: Port) -> None:
        super().__init__(part, port)
        self._connection = True, ""
        self._dropped = 0
        self._reason = self._summary = ""
        self._quiet: asyncio.TimerHandle | None = None

    def report(self, working: bool, detail: str = "") -> None:
        self._connection = working, detail
        text = "; ".join(filter(None, (detail, self._summary)))
        # A peer's words reach terminals and logs, where control characters would act.
        super().report(working, "".join(letter if letter.isprintable() else " " for letter in text))

    def drop(self, reason: str) -> None:
        self._dropped += 1
        self._reason = reason
        if self._quiet is None:
            self._summarise(FIRST_QUIET_SECONDS)

    def close(self) -> None:
        if self._quiet:
            self._quiet.cancel()

    def _summarise(self, quiet_seconds: float) -> None:
        summary = f"messages dropped: {self._dropped} (the last: {self._reason[:MAX_REASON]})"
        self._quiet = None
        if summary != self._summary:
            self._summary = summary
            longer = min(2 * quiet_seconds, LONGEST_QUIET_SECONDS)
            self._quiet = asyncio.get_running_loop().call_later(quiet_seconds, self._summarise, longer)
            self.report(*self._connection)
