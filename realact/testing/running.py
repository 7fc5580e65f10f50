"""Runs one case: what `realact replay` or `realact simulate` would run, with the trace going to the checks."""

import shutil
import threading
import time
import traceback
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, nullcontext
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from realact.app import build
from realact.base.atomic_files import replacing
from realact.base.errors import InputError, RunError
from realact.character.personality import Personality
from realact.engine.core import EngineSettings
from realact.engine.scenarios.registry import is_file
from realact.recording.reader import Recording
from realact.recording.replay import Replay
from realact.runtime.ports import Step
from realact.runtime.stepping import Stepper
from realact.runtime.virtual_time import SIMULATED_SECONDS, virtual_steps
from realact.sensors.skeleton_table import NoJointsError
from realact.site.loading import Site
from realact.site.own_scenario import load_scenario
from realact.testing.cases import RECORDING, TRACE, Case, CaseResult, Saving
from realact.testing.events import TraceEvent, events_of
from realact.testing.rule_checker import RuleChecker
from realact.testing.saved import TraceComparison, read_trace
from realact.testing.setups import Setup
from realact.testing.vocabulary import Vocabulary

_VISION_LOCK = threading.Lock()
"""A process has one set of vision models, and a cluster's worker may have several threads."""


class Run:
    """The run of one case, as a stream of trace events.

    `ended` and `notes` are known once the events have run out, and the rest from the first event on.
    """

    def __init__(self, case: Case) -> None:
        self.site, self.ended, self.notes = case.site, 0.0, list[str]()
        self.has_feedback = not case.setup.faults
        self._path, self._setup, self._sensor = case.input, case.setup, case.sensor

    def events(self) -> Generator[TraceEvent, None, None]:
        path = self._path
        if path and path.suffix.lower() == TRACE:
            if replace(self._setup, site=None, scenario=None) != Setup():
                raise InputError(f"{path}: a trace cannot be run another way; name the recording that it came from.")
            self.site = _with_code(self.site)
            yield from (event for _, event in read_trace(path))
            return
        is_recording = path and path.suffix.lower() == RECORDING
        with closing(self._replayed(path) if path and is_recording else self._simulated()) as steps:
            yield from events_of(self._timed(steps))

    def _timed(self, steps: Iterator[Step]) -> Iterator[Step]:
        for step in steps:
            self.ended = step.t
            yield step

    def _simulated(self) -> Generator[Step, None, None]:
        self.site = site = _with_code(_varied(self.site, self._setup))
        address = str(self._path or "visitor")
        if self._sensor.address.startswith("overhead:"):
            address = f"overhead:{address}"
        sensors = [self._sensor.model_copy(update={"address": address})]
        site = replace(site, config=site.config.model_copy(update={"sensors": sensors}))
        if not self._setup.faults:
            yield from self._virtual(site, None)
            return
        # Faults go into a replay, so there must first be a recording.
        with TemporaryDirectory() as folder:
            for _ in self._virtual(site, clean := Path(folder, f"clean{RECORDING}")):
                pass
            replay = Replay(Recording(clean), site=site, faults=self._setup.faults)
            yield from replay.steps()
            self.notes += replay.notices

    def _virtual(self, site: Site, record: Path | None) -> Generator[Step, None, None]:
        sees = any(each.where.kind in ("video", "photo", "overhead") for each in site.config.sensors)
        with _VISION_LOCK if sees else nullcontext():
            engine = site.engine()
            parts, _ = build.open_realizers(site)
            parts += build.open_sensors(site, live=False)
            parts += build.open_files(build.OutputFiles(record), site, engine, live=False)
            with closing(Stepper(engine, parts)) as rig:
                yield from virtual_steps(rig, self._setup.duration, SIMULATED_SECONDS)
            self.ended = rig.now

    def _replayed(self, path: Path) -> Generator[Step, None, None]:
        """Yield the steps of a replay, which is exact unless the case asks for other settings than the recorded
        ones.
        """
        recording, setup = Recording(path), self._setup
        recorded, code = recording.site, _with_code(self.site) if setup.site or setup.scenario else None
        wanted = _varied(_under(recorded, code, setup) if code else recorded, setup)
        self.site = wanted.with_code_of(code) if code else wanted
        changes = _changes(recorded, wanted)
        personality = wanted.config.character.personality
        only_traits = not _changes(replace(recorded, config=recorded.config.with_personality(personality)), wanted)
        if changes and setup.site:
            self.notes.append(f"It ran with other settings than the recorded ones: {', '.join(changes)}.")
        replay = Replay(
            recording,
            personality if changes else None,
            site=code,
            instead=None if only_traits else self.site,
            end=setup.duration and recording.start + setup.duration,
            faults=setup.faults,
        )
        self.has_feedback = not replay.changed
        yield from replay.steps()
        self.notes += [f"{path}: {notice}" for notice in replay.notices]


def _with_code(site: Site) -> Site:
    scenario = site.config.scenario
    return replace(site, own_scenario=load_scenario(Path(scenario))) if is_file(scenario) else site


def _varied(site: Site, setup: Setup) -> Site:
    config = site.config if setup.seed is None else site.config.model_copy(update={"seed": setup.seed})
    if setup.personality:
        config = config.with_personality(Personality.parse(setup.personality))
    return replace(site, config=config)


def _under(recorded: Site, named: Site, setup: Setup) -> Site:
    """Return the recorded site with the named site's settings. Recorded flags stay if the site does not set them."""
    keys = {"scenario"} if setup.scenario else set()
    if setup.site:
        keys |= EngineSettings.model_fields.keys() - ({"seed", "scenario"} - named.config.model_fields_set)
        keys |= named.config.tables.keys()
    update = {key: getattr(named.config, key) for key in keys}
    if setup.site:
        examined = {"examine_all": recorded.config.perception.examine_all}
        update["perception"] = named.config.perception.model_copy(update=examined)
    config = recorded.config.with_scenario_of(named.config) if "scenario" in keys else recorded.config
    return replace(named if setup.site else recorded, config=config.model_copy(update=update))


def _changes(recorded: Site, wanted: Site) -> list[str]:
    """Return the names of the settings that differ. A scenario file that has only moved counts as the same."""
    keys = {*EngineSettings.model_fields, *wanted.config.tables}
    tables = [each.config.model_dump(mode="json", include=keys) for each in (recorded, wanted)]
    for table in tables:
        table["scenario"] = table["scenario"].replace("\\", "/").rpartition("/")[2]
        table.get("script", {}).pop("file", None)
    changed = [key for key in tables[1] if tables[0].get(key) != tables[1][key]]
    return changed + ["gestures"] * (dict(recorded.catalogue) != dict(wanted.catalogue))


def run_case(case: Case, saving: Saving = "no", draft: Path | None = None) -> CaseResult:
    """Run one case and return its result, without ever raising.

    It writes only `draft`, which it needs when `saving`. `keep_draft` then puts that in place.
    """
    result, began = CaseResult(case.source, case.title), time.perf_counter()
    try:
        _check(case, result, saving, draft)
    except NoJointsError as error:
        result.status, result.problem = "skipped" if case.was_found else "error", str(error)
    except InputError as error:
        result.status, result.problem = "error", str(error)
    except (RunError, OSError) as error:
        result.status, result.problem = "failed", str(error)
    except Exception as error:  # A fault in a site's scenario, or in RealAct, must not end the other cases.
        place = traceback.extract_tb(error.__traceback__)[-1]
        result.status = "failed"
        result.problem = f"The run broke down at {place.filename}, line {place.lineno}: {type(error).__name__}: {error}"
    result.seconds = time.perf_counter() - began
    return result


def _check(case: Case, result: CaseResult, saving: Saving, draft: Path | None) -> None:
    run, judge, vocabulary = Run(case), RuleChecker(case.rules), Vocabulary(case.rules)
    is_missing = case.saved is not None and not case.saved.exists()
    if is_missing and saving == "no":
        raise InputError(f"{case.saved}: there is no such saved trace; make it with --save.")
    with ExitStack() as stack:
        events, comparison = stack.enter_context(closing(run.events())), None
        first = list(islice(events, 1))
        if (trace_match := case.trace_match) and case.saved and not is_missing:
            if not run.has_feedback:
                # A changed replay has none, which would hide the difference that the change made.
                trace_match = replace(trace_match, ignored=trace_match.ignored | {"feedback"})
            comparison = stack.enter_context(closing(TraceComparison(trace_match, case.saved, judge.history)))
        may_write = is_missing or (comparison and saving == "changed")
        copy: BinaryIO | None = stack.enter_context(draft.open("wb")) if draft and may_write else None
        for event in chain(first, events):
            judge.see(event)
            vocabulary.see(event)
            if comparison:
                comparison.see(event)
            if copy:
                copy.write(event.line)
        divergence = comparison.finish() if comparison else None
    vocabulary.check(run.site, case.source)
    result.failures, result.notes = judge.finish(run.ended), run.notes
    result.tested = sum(each.tested for each in judge.watches) + bool(case.trace_match)
    untested = dict.fromkeys(each.rule.line for each in judge.watches if not (each.tested or each.failure))
    result.notes += [f"Line {line} was never put to the test, which it allows." for line in untested]
    if copy and (is_missing or divergence) and not result.failures:
        result.draft, divergence = draft, None
    elif copy and (is_missing or divergence):
        result.notes.append("Its trace was not saved, as the run failed its other expectations.")
    result.failures = sorted([*result.failures, *filter(None, [divergence])], key=lambda each: (each.t, each.line))
    result.status = "failed" if result.failures else "passed"


def keep_draft(case: Case, result: CaseResult) -> CaseResult:
    """Replace the saved trace with the result's draft, in one step, so that a full disk or a crash leaves the old
    one.
    """
    if result.draft and case.saved:
        try:
            case.saved.parent.mkdir(parents=True, exist_ok=True)
            with result.draft.open("rb") as draft, replacing(case.saved) as file:
                shutil.copyfileobj(draft, file)
            result.draft.unlink()
            result.wrote = case.saved
        except OSError as error:
            result.status, result.problem = "failed", f"{case.saved}: {error.strerror}, so it was not saved."
    result.draft = None
    return result
