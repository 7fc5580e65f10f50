"""Writes a study's results from its data folder: the tables and the report."""

import sys
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from realact.base.errors import InputError
from realact.base.outputs import check_outputs, make_folder
from realact.base.settings import parse_toml, read_text
from realact.study.analysis import export as tables
from realact.study.analysis.dataset import Dataset
from realact.study.copies import write_copies
from realact.study.design import Design
from realact.study.store import DERIVED, KINDS, Kind, Store, data_folder
from realact.study.study import MAX_FILE_BYTES

REPORT = "report.html"
MIN_RATE, MAX_RATE = 0.01, 100


def export_tables(
    study_file: Path,
    data: Path | None,
    out: Path | None,
    separator: str = "comma",
    rate: float | None = None,
    participants: int | None = None,
    *,
    pilot: bool,
    simulated: bool = False,
    force: bool,
) -> None:
    """Write the CSV files and their codebook. With `rate`, also write the time series at that many rows a second."""
    if rate is not None and not MIN_RATE <= rate <= MAX_RATE:
        raise InputError(f"--rate: give from {MIN_RATE:g} to {MAX_RATE:g} rows a second.")
    form, folder = tables.format_named(separator), data_folder(study_file, data)
    with Store(folder, choose_kind(folder, pilot, simulated)) as store:
        dataset = read_dataset(study_file, store, participants, series=bool(rate))
        out = out or _results_folder(store)
        prepare_outputs(form.files(out, series=bool(rate)).values(), folder, dataset.kind, force)
        tables.export(dataset, out, form, rate, partial(write_listed, store))
    print(f"Exported the {describe(dataset)} to {out}")
    if rate and (lacking := dataset.interactions_without_samples()):
        print(f"Interactions that were stored without a time series: {lacking}.", file=sys.stderr)


def report_results(
    study_file: Path,
    data: Path | None,
    out: Path | None,
    participants: int | None,
    *,
    pilot: bool,
    simulated: bool,
    force: bool,
) -> None:
    """Analyse the data, or that of the first `participants`, and write the report."""
    from realact.study.analysis.report import check_extra, write_report

    check_extra()
    folder = data_folder(study_file, data)
    with Store(folder, choose_kind(folder, pilot, simulated)) as store:
        dataset = read_dataset(study_file, store, participants)
        page = report_path(out or _results_folder(store))
        prepare_outputs([page], folder, dataset.kind, force)
        write_report(dataset, str(study_file), page, write=partial(write_listed, store))
    print(f"Reported on the {describe(dataset)} in {page}")


def choose_kind(folder: Path, pilot: bool, simulated: bool) -> Kind:
    """Return the kind of data asked for, or else the first that has participants. Kinds are never read together."""

    if pilot and simulated:
        raise InputError("--pilot and --simulated name different data; give one of them.")
    if pilot or simulated:
        return "pilot" if pilot else "simulated"
    for kind in (kind for kind in KINDS if Store.exists(folder, kind)):
        with Store(folder, kind) as store:
            if store.query("SELECT 1 FROM participants LIMIT 1"):
                return kind
    raise InputError(f"{folder}: nobody's data is here; name the folder with --data, or try `realact study simulate`.")


def read_dataset(study_file: Path, store: Store, first: int | None = None, *, series: bool = False) -> Dataset:
    """Load the dataset. Only the analysis plan comes from the design, so its site and clips need not be here."""

    design = Design.from_table(parse_toml(read_text(study_file, MAX_FILE_BYTES), str(study_file)), str(study_file))
    return Dataset(store, design.analysis, first, series=series)


def _results_folder(store: Store) -> Path:

    if store.read_only:
        raise InputError(f"{store.folder}: this data is read-only; name a place for the results with --out.")
    return store.folder / DERIVED


def write_listed(store: Store, contents: Mapping[Path, bytes]) -> None:
    """Write files, and list them in the store so that erasing a participant finds them."""

    write_copies(store, contents)
    if store.read_only:
        print(f"{store.folder} is read-only, so `study erase` will not know of this copy.", file=sys.stderr)


def report_path(out: Path) -> Path:
    return out if out.suffix.lower() in (".html", ".htm") else out / REPORT


def prepare_outputs(files: Iterable[Path], folder: Path, kind: Kind, force: bool) -> None:
    """Make the folders for result files. Refuse a file that exists, or that would lie among another kind of data."""

    for path in files:
        if any(path.resolve().is_relative_to((folder / other).resolve()) for other in KINDS if other != kind):
            raise InputError(f"{path}: {kind} results must not lie among other data; choose another --out.")
        make_folder(path.parent)
        check_outputs(path, force=force)


def describe(dataset: Dataset) -> str:
    kind = dataset.kind if dataset.kind == "real" else dataset.kind.upper()
    return f"{kind} data ({len(dataset.participants)} enrolled, {len(dataset.included)} included)"
