"""A case and its result. Both are plain data, as they travel between processes and machines."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from realact.sensors.settings import SensorSettings
from realact.site.loading import Site
from realact.testing.rule_checker import Failure
from realact.testing.rules import Rule, TraceMatch
from realact.testing.setups import Setup

RECORDING, TRACE = ".mcap", ".jsonl"

Saving = Literal["no", "missing", "changed"]
"""Which saved traces may be written."""


@dataclass(frozen=True)
class Case:
    """One test run: an input, its setup, and what is expected. `input` is None for the built-in visitor.

    `source` is where the expectations stand. `site` has the setup's site and scenario, but not the scenario's code.
    `sensor` says how to read the input, if that is no recording.
    An input that `was_found` in a folder is passed over if it turns out to be some other table.
    """

    source: str
    title: str
    input: Path | None
    setup: Setup
    site: Site
    sensor: SensorSettings
    rules: tuple[Rule, ...] = ()
    trace_match: TraceMatch | None = None
    saved: Path | None = None
    was_found: bool = False

    @property
    def name(self) -> str:
        return ": ".join(filter(None, (self.source, self.title)))


@dataclass
class CaseResult:
    """The outcome of one case.

    The status `error` means bad input, and `problem` then has the message. A run that broke down has `failed`.

    `draft` is a trace that is still to be saved. Once it has been, `wrote` says where.
    """

    source: str
    title: str
    status: Literal["passed", "failed", "error", "skipped"] = "passed"
    failures: list[Failure] = field(default_factory=list)
    problem: str = ""
    notes: list[str] = field(default_factory=list)
    tested: int = 0
    seconds: float = 0.0
    draft: Path | None = None
    wrote: Path | None = None

    @property
    def name(self) -> str:
        return ": ".join(filter(None, (self.source, self.title)))
