"""The descriptor of a type of sensor, and the entry points that hold one each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from realact.base.plugins import PartSettings, Plugins
from realact.runtime.ports import Link, Source

if TYPE_CHECKING:
    from realact.engine.scenarios.registry import ScenarioClass


@dataclass(frozen=True, slots=True)
class SensorContext:
    """The run that a sensor is opened for. Without `live` it is in virtual time. `face` allows reading faces."""

    live: bool
    face: bool
    seed: int
    scenario: "ScenarioClass | None" = None


@dataclass(frozen=True, kw_only=True, eq=False)
class SensorType:
    """Describes a type of sensor. Its scheme, which begins its addresses, is the name of its entry point."""

    title: str
    """What staff call it."""
    cues: tuple[str, ...] | Callable[[Any], tuple[str, ...]]
    """The cues that it can deliver, or a function from its settings to them."""
    privacy: str
    """The sentence that tells visitors what it senses. It is left off the sign for files and scripts."""
    open: Callable[[Any, SensorContext], Source | Link | None]
    """Creates the sensor from its settings. In virtual time that must be a Source."""
    address: Literal["word", "numbered", "network", "file"] = "word"
    """The form of its address: `scheme`, `scheme[:N]`, `scheme://HOST:PORT`, or only a file."""
    suffixes: tuple[str, ...] = ()
    """The files that it plays, as `scheme:FILE`. Unless it is numbered, the file's name alone is enough."""
    port: int | None = None
    """The port of a network address that names none."""
    settings: type[PartSettings] | None = None
    """A subclass of SensorSettings with keys of its own."""
    scripted: bool = False
    """Whether it makes its visitors up, and so runs in virtual time too."""
    needs_models: bool = False
    """Whether it runs RealAct's vision models."""

    def __post_init__(self) -> None:
        if not (self.privacy.strip() or self.scripted or self.address == "file" or self.cues == ()):
            raise ValueError("a sensor that watches visitors needs a sentence for the privacy sign")


SENSORS = Plugins("realact.sensors", SensorType)
