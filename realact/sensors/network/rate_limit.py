"""Limits on how much a peer may send."""

from collections.abc import Hashable

MAX_ACCOUNTS = 256


class RateLimit:
    """A token bucket for each key, so that one flooding sender or cue does not use up the others' share."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second, self._burst = per_second, burst
        self._full_at: dict[Hashable, float] = {}

    def spend(self, key: Hashable, now: float, amount: float = 1.0) -> bool:
        full_at = max(self._full_at.get(key, now), now) + amount / self._per_second
        if (full_at - now) * self._per_second > self._burst:
            return False
        if key not in self._full_at and len(self._full_at) == MAX_ACCOUNTS:
            del self._full_at[next(iter(self._full_at))]
        self._full_at[key] = full_at
        return True
