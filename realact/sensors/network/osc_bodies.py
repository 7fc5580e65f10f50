"""Joins bodies that are sent one to a datagram into frames of everybody.

OSC has no message for the end of a frame. So a frame is complete when everybody who is sent about as often has
been heard again, and somebody has gone when a few of their own messages have failed to come.
"""

from dataclasses import dataclass

from realact.sensors.network.schema import MAX_BODIES, BadMessageError, BodyPart

SHORTEST_HOLD_SECONDS, LONGEST_HOLD_SECONDS = 0.12, 1.5
MISSED_MESSAGES = 3
SIMILAR_INTERVAL = 1.5


@dataclass(slots=True)
class _Latest:
    """The last message about one person. `interval` is the time since the one before, or 0 after their first."""

    body: BodyPart
    time: float
    interval: float
    delivered: bool = False

    def is_present(self, now: float) -> bool:
        return now - self.time <= max(SHORTEST_HOLD_SECONDS, MISSED_MESSAGES * self.interval)

    def deliver(self) -> BodyPart:
        """Give the body once in full, and then only its place, so that no look at a hand counts twice."""
        body = self.body
        if not self.delivered:
            head = body.joints.get("head") if isinstance(body.joints, dict) else None
            self.body, self.delivered = BodyPart(track=body.track, position=body.position or head), True
        return body


class FrameAssembler:
    """Assembles frames from bodies that arrive one at a time, by remembering who was sent recently."""

    def __init__(self) -> None:
        self._latest: dict[int, _Latest] = {}

    def clear(self) -> None:
        self._latest = {}

    def add(self, body: BodyPart, now: float) -> list[BodyPart] | None:
        """Return everybody who is present, or None while the rest of this frame is still to come."""
        self._latest = {track: each for track, each in self._latest.items() if now - each.time <= LONGEST_HOLD_SECONDS}
        before = self._latest.get(body.track)
        if before is None and len(self._latest) == MAX_BODIES:
            raise BadMessageError(f"more than {MAX_BODIES} bodies at once")
        latest = self._latest[body.track] = _Latest(body, now, now - before.time if before else 0.0)
        present = [each for each in self._latest.values() if each.is_present(now)]
        awaited = any(each.delivered and each.interval < SIMILAR_INTERVAL * latest.interval for each in present)
        if awaited and before and before.delivered and before.is_present(now):
            return None
        return [each.deliver() for each in present]
