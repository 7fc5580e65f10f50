"""`realact study export`, `report` and `simulate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from realact.cli.options import Data, Force, Pilot, StudyFile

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
    from realact.study.analysis.results import export_tables

    export_tables(study_file, data, out, separator, rate, participants, pilot=pilot, simulated=simulated, force=force)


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
    from realact.study.analysis.results import report_results

    report_results(study_file, data, out, participants, pilot=pilot, simulated=simulated, force=force)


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
    from realact.study.analysis.rehearsal import rehearse

    rehearse(study_file, data, out, participants, seed, no_effect=no_effect, force=force)
