"""Tracks whether the stage pages are drawing. A page that is connected, or asks for poses, may show nothing."""

from dataclasses import dataclass

REPORTS = ("drawn", "blank")
FRESH_SECONDS = 3.0


@dataclass(slots=True)
class DrawStatus:
    """A stage page's drawing status.

    `drawn_at` is when a frame was last finished. A `blank` page runs, but has lost its WebGL context.
    """

    drawn_at: float | None = None
    blank: bool = False

    def note(self, report: str, now: float) -> None:
        self.blank = report == "blank"
        if not self.blank:
            self.drawn_at = now

    def is_fresh(self, now: float) -> bool:
        return self.drawn_at is not None and now - self.drawn_at < FRESH_SECONDS


class DrawStatuses:
    """The drawing status of all stage pages together, and of one followed page.

    A page is identified by its mark, which follows # in its URL, so that staff who watch from a laptop are never
    mistaken for the kiosk.
    """

    def __init__(self) -> None:
        self.of_any_page = DrawStatus()
        self._followed: tuple[str, DrawStatus] | None = None

    def follow(self, mark: str) -> DrawStatus:
        """Start following the page with this mark, in place of the one followed so far."""
        self._followed = mark, DrawStatus()
        return self._followed[1]

    def note(self, report: str, mark: str, now: float) -> None:
        self.of_any_page.note(report, now)
        if self._followed and self._followed[0] == mark:
            self._followed[1].note(report, now)

    def is_fresh(self, now: float) -> bool:
        """Return whether the followed page drew recently or, if none is followed, whether any page did."""
        return (self._followed[1] if self._followed else self.of_any_page).is_fresh(now)
