"""Rehearses a study with simulated participants, through to the report and an estimate of its power."""

from functools import partial
from pathlib import Path

from realact.base.errors import InputError
from realact.study.analysis import export as tables
from realact.study.analysis.outcomes import tested_outcomes
from realact.study.analysis.population import Population
from realact.study.analysis.power import STUDIES, TARGET, Power, estimate_power
from realact.study.analysis.report import write_report
from realact.study.analysis.results import describe, prepare_outputs, read_dataset, report_path, write_listed
from realact.study.analysis.settings import MAX_SIMULATED
from realact.study.analysis.simulation import StudySimulation, clear_simulation, refuse_earlier_simulation
from realact.study.store import DERIVED, Store, data_folder
from realact.study.study import Study


def rehearse(
    study_file: Path,
    data: Path | None,
    out: Path | None,
    participants: int | None,
    seed: int | None,
    *,
    no_effect: bool,
    force: bool,
) -> None:
    """Simulate the study, and write its tables and report. The design gives whatever is None."""
    study, folder, source = Study(study_file), data_folder(study_file, data), str(study_file)
    design = study.design
    tested_outcomes(design, design.analysis, source)
    population = Population(design, design.simulate, source)
    count, seed = participants or design.simulate.participants, design.seed if seed is None else seed
    if count > MAX_SIMULATED:
        raise InputError(f"--participants: the limit is {MAX_SIMULATED}.")
    own = folder / "simulated" / DERIVED / "rehearsal"
    page = report_path(out or own)
    beside = own if page == out else page.parent
    outputs = [page, *tables.FORMATS["comma"].files(beside).values()]
    if not force:
        refuse_earlier_simulation(folder)
    prepare_outputs(outputs, folder, "simulated", force)
    clear_simulation(folder)
    with Store(folder, "simulated", create=True) as store:
        StudySimulation(study, store, population.with_effects() if no_effect else population, seed).run(count)
        dataset = read_dataset(study_file, store)
        tables.export(dataset, beside, write=partial(write_listed, store))
        print(f"Exported the {describe(dataset)} to {beside}")
        power = estimate_power(population, count, seed)
        print(_in_words(power))
        write_report(dataset, source, page, power, partial(write_listed, store))
    print(f"The report is {page}")


def _in_words(power: Power | None) -> str:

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
