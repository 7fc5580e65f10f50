"""Works out the health of the sensors and links from what they deliver."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median
from typing import Literal

from realact.messages.inputs import Status
from realact.sensors.settings import SensorSettings
from realact.site.statuses import Statuses

WINDOW_SECONDS = 3.0
MAX_SAMPLES = 256
MAX_PARTS = 64


@dataclass(frozen=True, slots=True)
class PartHealth:
    """The health of one sensor, link or page.

    `working` is None until it has reported. `latency` is the median age of its frames on arrival.
    """

    name: str
    working: bool | None
    detail: str
    rate: float | None
    latency: float | None


@dataclass(frozen=True, slots=True)
class HealthSummary:
    """A message that gives the console the health of every part."""

    parts: list[PartHealth]
    type: Literal["health"] = "health"


@dataclass(frozen=True, slots=True)
class SensorView:
    """A message that says whether any sensor can watch the visitor. If none can, the stage offers its buttons."""

    watching: bool
    type: Literal["sight"] = "sight"


@dataclass(slots=True)
class _Part:
    status: Status | None = None
    expected: bool = False
    is_sensor: bool = False
    arrivals: deque[tuple[float, float | None]] = field(default_factory=lambda: deque(maxlen=MAX_SAMPLES))

    def health(self, name: str, now: float) -> PartHealth:
        """Work it out from the last WINDOW_SECONDS alone, so that it is the same after a seek in a replay."""
        recent = [(arrived, age) for arrived, age in self.arrivals if now - arrived < WINDOW_SECONDS]
        ages = [age for _, age in recent if age is not None]
        span = now - recent[0][0] if len(recent) > 1 else 0.0
        rate = (len(recent) - 1) / span if span > 0 else len(recent) / WINDOW_SECONDS
        return PartHealth(
            name,
            self.status.working if self.status else bool(recent) or None,
            self.status.detail if self.status else "",
            rate if recent or self.is_sensor else None,
            median(ages) if ages else None,
        )


class HealthMeter:
    """Collects the statuses and frames of all parts."""

    def __init__(self, sensors: Iterable[SensorSettings]) -> None:
        self._watchers = [sensor.name for sensor in sensors if sensor.sees_hands_or_faces]
        self._parts: dict[str, _Part] = {}

    def start_from(self, statuses: Statuses) -> None:
        """Take over what is known already. The site's sensors and links are listed even while they are silent."""
        for name in *statuses.sensors, *statuses.links:
            part = self._part(name)
            part.expected, part.is_sensor = True, name in statuses.sensors
        for status in statuses.latest:
            self.note_status(status)

    def note_status(self, status: Status) -> None:
        self._part(status.part).status = status

    def note_frame(self, name: str, now: float, age: float | None = None) -> None:
        self._part(name).arrivals.append((now, age))

    def health(self, now: float) -> HealthSummary:
        parts = [(part.health(name, now), part.expected) for name, part in sorted(self._parts.items())]
        return HealthSummary([health for health, expected in parts if expected or health.working is not None])

    def sight(self) -> SensorView:
        failed = {name for name, part in self._parts.items() if part.status and not part.status.working}
        return SensorView(not failed.issuperset(self._watchers))

    def _part(self, name: str) -> _Part:
        if name not in self._parts:
            if len(self._parts) == MAX_PARTS:
                del self._parts[next(reversed(self._parts))]
            self._parts[name] = _Part()
        return self._parts[name]
