"""Collects test cases from the files, folders and globs that a user names."""

import glob
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from realact.base.errors import InputError
from realact.sensors.addresses import SensorAddress
from realact.sensors.settings import SensorSettings
from realact.sensors.skeleton_settings import SKELETON_SUFFIXES
from realact.sensors.vision.settings import VIDEO_SUFFIXES
from realact.site.loading import Site, load_site
from realact.testing.cases import RECORDING, TRACE, Case
from realact.testing.expectations import SUFFIX, ExpectationGroup, load_expectations
from realact.testing.rules import Rule, TraceMatch
from realact.testing.setups import MAX_VARIATIONS, Choices, Setup, setups

VISITOR = "visitor"
SAVED_SUFFIX = f".trace{TRACE}"
NOT_SEARCHED = "node_modules", "site-packages", "__pycache__"
_INPUTS = RECORDING, *VIDEO_SUFFIXES, *SKELETON_SUFFIXES
_SCRIPT = re.compile(rb"(?im)^\W*actions\s*(?:=|\]\])")


@dataclass(frozen=True)
class Entry:
    """A file that was named, or that `was_found` by a folder or glob. No path stands for the built-in visitor."""

    path: Path | None
    was_found: bool = False

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower() if self.path else ""


def find(names: Iterable[str | Path], folder: Path = Path()) -> list[Entry]:
    """Expand files, folders and globs into entries. Windows' shells and expectations files leave globs to us."""
    entries: dict[Path | None, Entry] = {}
    for name in names:
        path = Path(os.path.normpath(folder / os.path.expanduser(name)))  # noqa: PTH111 (Path's raises on ~draft.csv)
        if os.path.isfile(path):  # noqa: PTH113 (Path's raises on a name that is too long)
            entries[path.resolve()] = Entry(path)
        elif str(name).lower() == VISITOR:
            entries[None] = Entry(None)
        else:
            is_folder = os.path.isdir(path)  # noqa: PTH112
            globbed = [] if is_folder else glob.glob(str(name), root_dir=folder, recursive=True)  # noqa: PTH207
            matched = [path] if is_folder else [folder / each for each in globbed]
            if not matched:
                raise InputError(f"{path!s:.300}: there is no such file or folder.")
            files = [file for each in sorted(matched) for file in _walk(each) if _is_of_use(file, not is_folder)]
            if not files:
                raise InputError(f"{path}: no recording, video, table, visitor or {SUFFIX} file is here.")
            for file in files:
                entries.setdefault(file.resolve(), Entry(file, was_found=True))
    return list(entries.values())


def _walk(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for parent, folders, files in os.walk(path):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in NOT_SEARCHED)
        yield from (Path(parent, name) for name in sorted(files) if name[0] != ".")


def _is_of_use(path: Path, by_glob: bool) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".toml" and path.is_file() and os.access(path, os.R_OK):
        return bool(_SCRIPT.search(path.read_bytes()))
    return suffix in (SUFFIX, *_INPUTS) or (by_glob and suffix in (TRACE, ".jpg", ".jpeg", ".png"))


class Collector:
    """Builds test cases from inputs and expectations files.

    `flags` replace the files' settings. `notes` says what was left out.
    """

    def __init__(self, flags: Choices | None = None) -> None:
        self.notes: list[str] = []
        self._flags = dict(flags or {})
        self._sites: dict[tuple[Path | None, str | None], Site] = {}

    def collect(
        self,
        names: Sequence[str | Path],
        *,
        folder: Path = Path(),
        expect: Sequence[Path] = (),
        against: Path | None = None,
        saving: bool = False,
    ) -> list[Case]:
        """Return the cases for the files, folders and globs in `names`.

        `expect` and `against` apply to every input named. When `saving`, an unchecked input gets a saved trace.
        """
        entries = find(names, folder)
        files = [each for each in entries if each.suffix == SUFFIX]
        inputs, against = _inputs_and_trace([each for each in entries if each.suffix != SUFFIX], against, bool(files))
        cases: list[Case] = []
        for path in expect:
            cases += self.of_groups(load_expectations(path), str(path), path, inputs, overriding=bool(inputs))
        for file in files:
            if file.path and not any(file.path.samefile(path) for path in expect) and not (expect and file.was_found):
                cases += self.of_file(file.path, inputs, file.was_found)
        if against:
            if len(inputs) != 1:
                raise InputError(f"{against}: a trace is that of one run; name one input with it, not {len(inputs)}.")
            return _checked([*cases, *self._of_saved(inputs[0], against)])
        return _checked(cases + self._of_the_rest(inputs, cases, saving))

    def of_file(self, path: Path, inputs: Sequence[Entry] = (), was_found: bool = False) -> list[Case]:
        """Return the cases of one expectations file.

        Without a `run` line, it applies to the input of the same name, or else to the inputs named with it or in its
        folder.
        """
        groups = load_expectations(path)
        if all("run" in group.choices for group in groups):
            inputs = []
        elif not inputs:
            inputs = [Entry(file, True) for file in _walk(path.parent) if _is_of_use(file, False)]
            inputs = [each for each in inputs if each.suffix != SUFFIX]
        elif was_found:
            inputs = [
                each for each in inputs if each.path and each.path.resolve().is_relative_to(path.parent.resolve())
            ]
        namesakes = [each for each in inputs if each.path and _is_named_after(each.path, path)]
        return self.of_groups(groups, str(path), path, namesakes or inputs)

    def of_groups(
        self,
        groups: list[ExpectationGroup],
        source: str,
        path: Path,
        inputs: Sequence[Entry],
        *,
        overriding: bool = False,
    ) -> list[Case]:
        """Return the cases of these groups. Their inputs and saved traces are beside `path`, the file that holds
        them.
        """
        cases: list[Case] = []
        for group in groups:
            try:
                own = inputs if overriding or "run" not in group.choices else find(group.choices["run"], path.parent)
                if not (own := [each for each in own if each.suffix != SUFFIX]):
                    raise ValueError("nothing to run this on; add a line like 'run: visit.mcap', or 'run: visitor'.")
                for case in self._of_group(group, source, path, own):
                    if len(cases) == MAX_VARIATIONS:
                        raise ValueError(f"it makes more than the limit of {MAX_VARIATIONS:,} cases; split it.")
                    cases.append(case)
            except (ValueError, InputError) as error:
                place = f"{source}, line {group.line}" if group.name else source
                raise InputError(f"{place}: {error}") from error
        return cases

    def _of_group(self, group: ExpectationGroup, source: str, path: Path, inputs: Sequence[Entry]) -> Iterator[Case]:
        choices = {**group.choices, **self._flags}
        telling = {key: values for key, values in choices.items() if len(values) > 1 or key in self._flags}
        rules = tuple(each for each in group.checks if isinstance(each, Rule))
        trace_matches = (each for each in group.checks if isinstance(each, TraceMatch))
        trace_match = next(trace_matches, None)
        if next(trace_matches, None):
            raise ValueError("a case has one saved trace; put the other under a [heading] of its own.")
        for entry in inputs:
            for setup in setups(choices):
                title = ", ".join(filter(None, (group.name, _label(entry, path.parent), *setup.describe(telling))))
                saved = None
                if trace_match:
                    saved = path.parent / (trace_match.file or f"traces/{path.stem}/{_slug(title)}{SAVED_SUFFIX}")
                site = self._site(setup)
                yield Case(
                    source,
                    title,
                    entry.path,
                    setup,
                    site,
                    _sensor(site, entry),
                    rules,
                    trace_match,
                    saved,
                    entry.was_found,
                )

    def _of_the_rest(self, inputs: list[Entry], cases: list[Case], saving: bool) -> list[Case]:
        """Return the cases that check each input against the expectations and the trace of the same name."""
        covered, sources = {each.input and each.input.resolve() for each in cases}, {each.source for each in cases}
        rest: list[Case] = []
        unchecked = []
        for entry in inputs:
            path = entry.path or Path(VISITOR)
            is_covered = (entry.path and path.resolve()) in covered
            if not is_covered and (own := path.with_suffix(SUFFIX)).is_file() and str(own) not in sources:
                rest += self.of_groups(load_expectations(own), str(own), own, [entry], overriding=True)
                is_covered = True
            compared = [] if entry.suffix == TRACE else list(self._of_saved(entry))
            kept = [each for each in compared if (each.saved and each.saved.exists()) or (saving and not is_covered)]
            rest += kept
            if not (kept or is_covered):
                unchecked.append(entry)
        remedy = f"write a {SUFFIX} file, or use --save to keep today's trace."
        for entry in unchecked:
            if not entry.was_found or not (cases or rest):
                raise InputError(f"{entry.path or VISITOR}: there is nothing to check it against; {remedy}")
        if unchecked:
            others = f" and {len(unchecked) - 1} more" if len(unchecked) > 1 else ""
            self.notes.append(f"Not run, with nothing to check against: {unchecked[0].path}{others}.")
        return rest

    def _of_saved(self, entry: Entry, given: Path | None = None) -> Iterator[Case]:
        path = entry.path or Path(VISITOR)
        for setup in setups(self._flags):
            told = setup.describe(self._flags)
            # A site is what a recording of its own scenario needs to run at all, so it makes no other trace.
            variation = setup.describe(
                {key: each for key, each in self._flags.items() if key != "site" or len(each) > 1}
            )
            saved = given or path.with_name(".".join([path.name, *map(_slug, variation)]) + SAVED_SUFFIX)
            if not (given or variation or saved.exists()) and path.with_suffix(TRACE).is_file():
                saved = path.with_suffix(TRACE)
            site = self._site(setup)
            yield Case(
                str(path),
                ", ".join(told),
                entry.path,
                setup,
                site,
                _sensor(site, entry),
                (),
                TraceMatch(),
                saved,
                entry.was_found,
            )

    def _site(self, setup: Setup) -> Site:
        if (key := (setup.site, setup.scenario)) not in self._sites:
            loaded = load_site(setup.site, scenario=setup.scenario, simulated=True)
            # A site's own classes cannot be sent to a worker, which loads them itself.
            name = loaded.own_scenario.TABLE if loaded.own_scenario else None
            table = {name: loaded.scenario_settings.model_dump(mode="json")} if name else {}
            self._sites[key] = replace(loaded, config=loaded.config.model_copy(update=table), own_scenario=None)
        return self._sites[key]


def _sensor(site: Site, entry: Entry) -> SensorSettings:
    """Return an input's sensor settings. As in `realact simulate`, one of the site's own sensors keeps its table."""
    if entry.path is None or entry.suffix in (RECORDING, TRACE):
        return SensorSettings(address=VISITOR)
    try:
        where = SensorAddress.parse(str(entry.path))
    except ValueError as error:
        raise InputError(f"{error} A recording ends in {RECORDING}, and expectations in {SUFFIX}.") from error
    own = (
        each for each in site.config.sensors if each.where.path and each.where.path.resolve() == entry.path.resolve()
    )
    return next(own, None) or SensorSettings(address=where.text)


def _inputs_and_trace(entries: list[Entry], against: Path | None, expected: bool) -> tuple[list[Entry], Path | None]:
    """Separate the inputs from the trace to compare with.

    A trace that is named alone is checked. One that is named with an input is what that input is compared with.
    """
    runs = [each for each in entries if each.suffix != TRACE]
    traces = [each for each in entries if each.path and each.suffix == TRACE]
    strays = [
        each
        for each in traces
        if not any(run.path and each.path and _is_named_after(run.path, each.path) for run in runs)
    ]
    if len(runs) == len(strays) == 1 and not (against or expected):
        return runs, strays[0].path
    return runs + strays, against


def _is_named_after(path: Path, other: Path) -> bool:
    """Return whether `other` is named after `path`, as visit.expect and visit.mcap.trace.jsonl are after visit.mcap."""
    is_alike = other.stem == path.stem or other.name.startswith(f"{path.name}.")
    return is_alike and path.parent.resolve() == other.parent.resolve()


def _label(entry: Entry, folder: Path) -> str:
    if entry.path is None:
        return VISITOR
    path, folder = entry.path.absolute(), folder.absolute()
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()


def _slug(text: str) -> str:
    return re.sub(r"[^\w.-]+", "_", text).strip("_.")[-180:]


def _checked(cases: list[Case]) -> list[Case]:
    for path in {each.saved for each in cases if each.saved}:
        if path.suffix.lower() != TRACE:
            raise InputError(f"{path}: a saved trace's name ends in {TRACE}.")
    return cases


def refuse_shared_traces(cases: Sequence[Case]) -> None:
    """Raise InputError if several cases would write the same saved trace.

    Several may be compared with one. Letter case is ignored, as it is on some disks.
    """
    writers = Counter(str(each.saved.resolve()).lower() for each in cases if each.saved)
    for case in cases:
        if case.saved and writers[str(case.saved.resolve()).lower()] > 1:
            raise InputError(f"{case.saved}: several cases would write this trace; save it from one of them alone.")
