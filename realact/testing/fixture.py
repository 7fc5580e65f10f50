"""Implements the `realact_test` fixture. Paths are relative to the test's file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from realact.base.errors import InputError
from realact.testing import report
from realact.testing.batch import run_batch
from realact.testing.cases import Case, CaseResult, Saving
from realact.testing.collecting import VISITOR, Collector, find, refuse_shared_traces
from realact.testing.expectations import SUFFIX, ExpectationGroup, read_expectations
from realact.testing.running import Run
from realact.testing.setups import read_flags


class Tester:
    """The callable that the `realact_test` fixture returns, which runs an input against expectations.

    Keywords are the settings of an expectations file. A list, or a range of seeds, makes a case of each value.
    """

    def __init__(self, test_file: Path, test_name: str, saving: Saving) -> None:
        self._file, self._name, self._saving = test_file, test_name, saving
        self._calls = 0

    def __call__(self, run: str | Path, *expectations: str | Path, jobs: int = 1, **settings: Any) -> list[CaseResult]:
        """Run the cases, and fail the test unless all pass. An expectation is sentences, or an .expect file's name."""
        __tracebackhide__ = True
        self._calls += 1
        try:
            cases = self._cases(run, expectations, self._collector(settings))
            if self._saving != "no":
                refuse_shared_traces(cases)
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        return require(cases, self._saving, jobs)

    def trace(self, run: str | Path = VISITOR, **settings: Any) -> Iterator[dict[str, Any]]:
        """Yield the lines of one run's trace, for checks of your own."""
        cases = self._collector(settings).of_groups(
            [ExpectationGroup("", 1)], self._name, self._file, find([run], self._file.parent)
        )
        if len(cases) != 1:
            raise InputError(f"{run}: a trace is that of one run, and this makes {len(cases)}.")
        return (event.fields for event in Run(cases[0]).events())

    def _collector(self, settings: dict[str, Any]) -> Collector:
        listed = {key: value if isinstance(value, list | range) else [value] for key, value in settings.items()}
        return Collector(read_flags(listed, self._file.parent))

    def _cases(self, run: str | Path, expectations: Sequence[str | Path], collector: Collector) -> list[Case]:
        folder = self._file.parent
        files = [folder / each for each in expectations if str(each).lower().endswith(SUFFIX)]
        text = "\n".join(str(each) for each in expectations if not str(each).lower().endswith(SUFFIX))
        if not text:
            return collector.collect([run], folder=folder, expect=files, saving=self._saving != "no")
        # The name tells this call's saved traces from those of the file's other tests.
        name = self._name if self._calls == 1 else f"{self._name} {self._calls}"
        groups = read_expectations(text, "the expectations", folder)
        groups = [replace(each, name=", ".join(filter(None, (name, each.name)))) for each in groups]
        cases = collector.of_groups(groups, self._file.name, self._file, find([run], folder))
        return cases + (collector.collect([run], folder=folder, expect=files) if files else [])


def require(cases: Sequence[Case], saving: Saving, jobs: int = 1) -> list[CaseResult]:
    __tracebackhide__ = True
    results = list(run_batch(cases, saving, jobs))
    told = "\n".join(report.describe(each) for each in results if each.status != "passed" or each.notes or each.wrote)
    told = told.replace("with --save", "with --realact-save").replace("use --save", "use --realact-save")
    if all(each.status == "skipped" for each in results) and len(results) == 1:
        pytest.skip(results[0].problem)
    if report.exit_status(results):
        pytest.fail(told, pytrace=False)
    print(told, end="\n" if told else "")
    return results
