"""The `realact_test` fixture, and .expect files as tests. Every pytest run loads this, so it imports only pytest."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from realact.testing.cases import Saving
    from realact.testing.fixture import Tester


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("realact")
    group.addoption("--realact-save", action="store_true", help="Write the saved traces that are missing.")
    group.addoption("--realact-update", action="store_true", help="Also overwrite the saved traces that differ.")
    parser.addini("realact_expect", "Collect RealAct's .expect files as tests.", type="bool", default=False)


def saving_of(config: pytest.Config) -> "Saving":
    return "changed" if config.getoption("realact_update") else "missing" if config.getoption("realact_save") else "no"


@pytest.fixture
def realact_test(request: pytest.FixtureRequest) -> "Tester":
    """Return a function that runs an input against RealAct expectations.

    realact_test("visit.mcap", "within 0.3 s of a wave, a WAVE block", personality="HEHS")
    """
    from realact.testing.fixture import Tester

    name = "::".join(request.node.nodeid.split("::")[1:])
    return Tester(request.path, name, saving_of(request.config))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # Other tools use this suffix too, so a folder is searched only on request.
    if file_path.suffix == ".expect" and (
        parent.config.getini("realact_expect") or parent.session.isinitpath(file_path)
    ):
        return ExpectFile.from_parent(parent, path=file_path)
    return None


class ExpectFile(pytest.File):
    """A pytest collector for an .expect file."""

    def collect(self) -> Iterator[pytest.Item]:
        from realact.base.errors import InputError
        from realact.testing.collecting import Collector, refuse_shared_traces

        try:
            cases = Collector().of_file(self.path)
            if saving_of(self.config) != "no":
                refuse_shared_traces(cases)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        return (ExpectCase.from_parent(self, name=case.title, case=case) for case in cases)


class ExpectCase(pytest.Item):
    """A pytest item that runs one case of an .expect file."""

    def __init__(self, *, case: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._case = case

    def runtest(self) -> None:
        from realact.testing.fixture import require

        require([self._case], saving_of(self.config))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
