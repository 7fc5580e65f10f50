"""`realact study export`, `report` and `simulate`."""

import sys
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from realact.base.errors import InputError
from realact.base.outputs import check_outputs
from realact.cli.options import Force
from realact.cli.study import Data, Pilot, StudyFile

if TYPE_CHECKING:
    from realact.study.analysis.dataset import Dataset
    from realact.study.analysis.power import Power
    from realact.study.store import Kind, Store

REPORT = "report.html"
MIN_RATE, MAX_RATE = 0.01, 100

Simulated = Annotated[bool, Option("--simulated", help="Use the simulated data, which is kept apart.")]
First = Annotated[int | None, Option("--participants", metavar="N", min=1, help="Only the first N who enrolled.")]
Separator = Annotated[
    str, Option(metavar="NAME", help="comma, tab, or semicolon (with decimal commas, as Excel in much of Europe).")
]


def export(
    study_file: StudyFile,
    data: Data = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder: results, beside the data, if not given.")
    ] = None,
    separator: Separator = "comma",
    rate: Annotated[
        float | None,
        Option(metavar="HZ", help="Also write each interaction's time series, at this many rows a second."),
    ] = None,
    participants: First = None,
    pilot: Pilot = False,
    simulated: Simulated = False,
    force: Force = False,
) -> None:
    """Write the data as tidy CSV files with a codebook: the real data, or else the pilot or simulated data.

    Example: realact study export config/study-rps.toml --out tables
    """
    from realact.study.analysis import export as tables
    from realact.study.store import Store, data_folder

    if rate is not None and not MIN_RATE <= rate <= MAX_RATE:
        raise InputError(f"--rate: give from {MIN_RATE:g} to {MAX_RATE:g} rows a second.")
    form, folder = tables.format_named(separator), data_folder(study_file, data)
    with Store(folder, choose_kind(folder, pilot, simulated)) as store:
        dataset = _read(study_file, store, participants, series=bool(rate))
        out = out or _results_folder(store)
        prepare_outputs(form.files(out, series=bool(rate)).values(), folder, dataset.kind, force)
        tables.export(dataset, out, form, rate, partial(_write, store))
    print(f"Exported the {_described(dataset)} to {out}")
    if rate and (lacking := dataset.interactions_without_samples()):
        print(f"Interactions that were stored without a time series: {lacking}.", file=sys.stderr)


def report(
    study_file: StudyFile,
    data: Data = None,
    out: Annotated[
        Path | None, Option(metavar="FILE.html", help="results/report.html, beside the data, if not given.")
    ] = None,
    participants: First = None,
    pilot: Pilot = False,
    simulated: Simulated = False,
    force: Force = False,
) -> None:
    """Analyse the data into one HTML page: the real data, or else the pilot or simulated data.

    Example: realact study report config/study-rps.toml --out report.html
    """
    from realact.study.analysis.report import check_extra, write_report
    from realact.study.store import Store, data_folder

    check_extra()
    folder = data_folder(study_file, data)
    with Store(folder, choose_kind(folder, pilot, simulated)) as store:
        dataset = _read(study_file, store, participants)
        page = _page(out or _results_folder(store))
        prepare_outputs([page], folder, dataset.kind, force)
        write_report(dataset, str(study_file), page, write=partial(_write, store))
    print(f"Reported on the {_described(dataset)} in {page}")


def simulate(
    study_file: StudyFile,
    data: Data = None,
    participants: Annotated[
        int | None, Option(metavar="N", min=1, help="How many finish: 24, or as in [simulate].")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="PATH", help="A folder for the report and the tables, or FILE.html for the report.")
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", min=0, help="Other participants; the design's seed if not given.")
    ] = None,
    no_effect: Annotated[bool, Option("--no-effect", help="Plant nothing, to see what chance alone gives.")] = False,
    force: Annotated[bool, Option("--force", help="Replace the earlier simulation and its report.")] = False,
) -> None:
    """Rehearse the study with simulated participants, through to the report, and estimate its power.

    Example: realact study simulate config/study-rps.toml --participants 24
    """
    from rich.console import Console
    from rich.progress import track

    from realact.study.analysis import export as tables
    from realact.study.analysis.outcomes import tested_outcomes
    from realact.study.analysis.population import Population
    from realact.study.analysis.power import estimate_power
    from realact.study.analysis.report import write_report
    from realact.study.analysis.settings import MAX_SIMULATED
    from realact.study.analysis.simulation import StudySimulation, clear_simulation, refuse_earlier_simulation
    from realact.study.store import DERIVED, Store, data_folder
    from realact.study.study import Study

    study, folder, source = Study(study_file), data_folder(study_file, data), str(study_file)
    design = study.design
    tested_outcomes(design, design.analysis, source)
    population = Population(design, design.simulate, source)
    count, seed = participants or design.simulate.participants, design.seed if seed is None else seed
    if count > MAX_SIMULATED:
        raise InputError(f"--participants: the limit is {MAX_SIMULATED}.")
    own = folder / "simulated" / DERIVED / "rehearsal"
    page = _page(out or own)
    beside = own if page == out else page.parent
    outputs = [page, *tables.FORMATS["comma"].files(beside).values()]
    if not force:
        refuse_earlier_simulation(folder)
    prepare_outputs(outputs, folder, "simulated", force)
    clear_simulation(folder)
    with Store(folder, "simulated", create=True) as store:
        people = track(range(count), "", console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
        StudySimulation(study, store, population.with_effects() if no_effect else population, seed).run(people)
        dataset = _read(study_file, store)
        tables.export(dataset, beside, write=partial(_write, store))
        print(f"Exported the {_described(dataset)} to {beside}")
        power = estimate_power(population, count, seed)
        print(_in_words(power))
        write_report(dataset, source, page, power, partial(_write, store))
    print(f"The report is {page}")


def choose_kind(folder: Path, pilot: bool, simulated: bool) -> "Kind":
    """Return the kind of data asked for, or else the first that has participants. Kinds are never read together."""
    from realact.study.store import KINDS, Store

    if pilot and simulated:
        raise InputError("--pilot and --simulated name different data; give one of them.")
    if pilot or simulated:
        return "pilot" if pilot else "simulated"
    for kind in (kind for kind in KINDS if Store.exists(folder, kind)):
        with Store(folder, kind) as store:
            if store.query("SELECT 1 FROM participants LIMIT 1"):
                return kind
    raise InputError(f"{folder}: nobody's data is here; name the folder with --data, or try `realact study simulate`.")


def _read(study_file: Path, store: "Store", first: int | None = None, *, series: bool = False) -> "Dataset":
    """Load the dataset. Only the analysis plan comes from the design, so its site and clips need not be here."""
    from realact.base.settings import parse_toml, read_text
    from realact.study.analysis.dataset import Dataset
    from realact.study.design import Design
    from realact.study.study import MAX_FILE_BYTES

    design = Design.from_table(parse_toml(read_text(study_file, MAX_FILE_BYTES), str(study_file)), str(study_file))
    return Dataset(store, design.analysis, first, series=series)


def _results_folder(store: "Store") -> Path:
    from realact.study.store import DERIVED

    if store.read_only:
        raise InputError(f"{store.folder}: this data is read-only; name a place for the results with --out.")
    return store.folder / DERIVED


def _write(store: "Store", contents: Mapping[Path, bytes]) -> None:
    from realact.study.copies import write_copies

    write_copies(store, contents)
    if store.read_only:
        print(f"{store.folder} is read-only, so `study erase` will not know of this copy.", file=sys.stderr)


def _page(out: Path) -> Path:
    return out if out.suffix.lower() in (".html", ".htm") else out / REPORT


def prepare_outputs(files: Iterable[Path], folder: Path, kind: "Kind", force: bool) -> None:
    from realact.study.store import KINDS

    for path in files:
        if any(path.resolve().is_relative_to((folder / other).resolve()) for other in KINDS if other != kind):
            raise InputError(f"{path}: {kind} results must not lie among other data; choose another --out.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{path.parent}: no folder can be made here ({error.strerror}); name another.") from error
        check_outputs(path, force=force)


def _described(dataset: "Dataset") -> str:
    kind = dataset.kind if dataset.kind == "real" else dataset.kind.upper()
    return f"{kind} data ({len(dataset.participants)} enrolled, {len(dataset.included)} included)"


def _in_words(power: "Power | None") -> str:
    from realact.study.analysis.power import STUDIES, TARGET

    if power is None:
        return "There is no power to estimate: no outcome differs between the design's conditions."
    lines = [f"Power with {power.planned} included participants, corrected for all tests, in {STUDIES} studies:"]
    for curve in power.curves:
        enough = curve.enough or f"more than {max(curve.power)}"
        lines.append(
            f"  {curve.outcome}, {curve.term}: {curve.corrected[power.planned]:.0%}, and {enough} give {TARGET:.0%} "
            f"(uncorrected {curve.power[power.planned]:.0%}, or {curve.false_alarms:.1%} with no effect)"
        )
    return "\n".join([*lines, "Assuming, as [simulate] can change:", *(f"  {each}" for each in power.assumptions)])
