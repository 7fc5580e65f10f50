"""Defines a recording's contents: an MCAP file of JSON messages, from which the engine can be run again.

/site       the config and the data files that it used: first, and again after each edit
/snapshot   the engine's state between two steps: at the start, each minute and after each edit
/step       every step, with its inputs
"""

import math
import platform
import re
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, TypeAdapter

from realact import __version__
from realact.base.serialization import to_json
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.inputs import Input, Reconfigure
from realact.messages.outputs import Emotion, Phase, Result
from realact.messages.sensing import Cue, Interest
from realact.messages.style import GestureInfo
from realact.messages.world import World
from realact.runtime.ports import Step
from realact.site.loading import Site, SiteConfig

FORMAT_VERSION = 2
"""Format 2 added kinds of input, which a reader of format 1 would take for damage. Format 1 is a subset of it."""
MADE_BY = f"RealAct {__version__} on {platform.system()} {platform.machine()}"
MAX_SECONDS = 1e9
SIGNALS = ("valence", "arousal", "distance")


@dataclass(frozen=True, slots=True)
class RecordedResult:
    """A result of any scenario but the game, whose rounds the format stores whole. Reading it needs no site's code."""

    outcome: str
    type: Literal["result"] = "result"


Event = Annotated[Phase | Interest | Cue | Round | RecordedResult, Field(discriminator="type")]


@dataclass(frozen=True, slots=True)
class RecordedSite:
    """A site as a recording stores it: its config, gesture files and gesture catalogue."""

    config: dict[str, Any]
    gesture_files: dict[str, str]
    catalogue: dict[str, GestureInfo]


@dataclass(frozen=True, slots=True)
class RecordedStep:
    """One engine step as a recording stores it.

    `course` is how the encounter went, for a changed replay to be compared with. It is never an input.

    `signals` is for plotting in a viewer, and has those of SIGNALS that this step changed.
    """

    t: float
    inputs: list[Input]
    course: list[Event] = field(default_factory=list)
    signals: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, step: Step) -> Self:
        course: list[Event] = []
        signals: dict[str, float] = {}
        for output in step.outputs:
            if isinstance(output, Phase | Interest | Cue | Round):
                course.append(output)
            elif isinstance(output, Result):
                course.append(RecordedResult(output.outcome()))
            elif isinstance(output, Emotion):
                signals |= {"valence": round(output.valence, 3), "arousal": round(output.arousal, 3)}
            elif isinstance(output, World) and output.partner:
                x, _, z = output.partner.position
                signals["distance"] = round(math.hypot(x, z), 3)
        return cls(step.t, list(step.inputs), course, signals)

    def message(self) -> bytes:
        return to_json(RecordedStep, self)


class Snapshot(NamedTuple):
    """The engine's state between two steps, with the site that was in force.

    `state` and `site` are JSON. No step before it is later than `t`, and none after it is earlier.
    """

    t: float
    state: bytes
    site: bytes

    def message(self) -> bytes:
        return b'{"t":%r,"state":%b}' % (float(self.t), self.state)

    @classmethod
    def from_message(cls, message: bytes, site: bytes) -> Self:
        """Parse a /snapshot message. The state stays as JSON, since only the engine knows its layout. Raises
        ValueError.
        """
        if not (opening := re.match(rb'\{"t":([-+.\de]+),"state":', message)):
            raise ValueError("not a snapshot")
        return cls(float(opening[1]), message[opening.end() : -1], site)


Entry = Snapshot | RecordedStep

_SITE, STEP = TypeAdapter(RecordedSite), TypeAdapter(RecordedStep)


def site_json(site: Site | Reconfigure) -> bytes:
    edit = site.as_input(0.0) if isinstance(site, Site) else site
    return _SITE.dump_json(RecordedSite(edit.config, edit.gesture_files, edit.catalogue))


def read_site(json: bytes, source: str) -> Site:
    """Parse a recorded site. Raises ValueError if it is no site at all, and InputError if its config is invalid."""
    recorded = _SITE.validate_json(json)
    if isinstance(character := recorded.config.get("character"), dict):
        character.setdefault("speaks", False)  # It was recorded before characters had lines.
    return Site(SiteConfig.from_table(recorded.config, source), recorded.gesture_files, recorded.catalogue)


@cache
def schemas() -> dict[str, dict[str, Any]]:
    """Give each topic's JSON Schema.

    Foxglove and Lichtblick drop a topic whose `properties` have a union, a reference or an object without
    `properties`. So those list only plain fields, and the exact schema stands in `allOf`, which they ignore.
    """
    number, text = {"type": "number"}, {"type": "string"}
    step = _object(
        t=number,
        inputs={"type": "array", "items": _object(type=text, time=number, sensor=text, cue=text)},
        course={"type": "array", "items": _object(type=text, phase=text, cue=text)},
        signals=_object(**dict.fromkeys(SIGNALS, number)),
    )
    site = _object(config=_object(scenario=text), gesture_files=_object(), catalogue=_object())
    return {
        "/site": site | _exactly(_SITE) | {"title": "realact.Site"},
        "/snapshot": _object(t=number, state=_object()) | {"title": "realact.Snapshot"},
        "/step": step | _exactly(STEP) | {"title": "realact.Step"},
    }


def _object(**properties: object) -> dict[str, Any]:
    return {"type": "object", "properties": properties}


def _exactly(adapter: TypeAdapter[Any]) -> dict[str, Any]:
    schema = adapter.json_schema()
    return {"$defs": schema.pop("$defs"), "allOf": [schema]}
