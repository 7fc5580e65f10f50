"""Writes the report: one HTML page that needs no other file and no network."""

import math
from importlib.util import find_spec
from pathlib import Path

from realact import __version__
from realact.base.atomic_files import write_files
from realact.base.errors import RunError
from realact.study.analysis import overview
from realact.study.analysis.anova import Interval
from realact.study.analysis.dataset import Dataset
from realact.study.analysis.findings import Finding, findings_of
from realact.study.analysis.power import STUDIES, TARGET, Power
from realact.study.copies import Writer
from realact.study.rows import timestamp

TEMPLATE = Path(__file__).with_name("report.html")
NEEDED = ("jinja2", "matplotlib")
NOTHING = "\N{EN DASH}"


def check_extra() -> None:
    if missing := [name for name in NEEDED if find_spec(name) is None]:
        raise RunError(f'The report needs {", ".join(missing)}; in RealAct\'s folder, run: pip install ".[report]"')


def write_report(
    data: Dataset, source: str, path: Path, power: Power | None = None, write: Writer = write_files
) -> None:
    """Analyse the data and write the page. `source` names the design's file."""
    check_extra()
    write({path: _page(data, findings_of(data, source), power).encode(errors="replace")})


def _page(data: Dataset, findings: list[Finding], power: Power | None) -> str:
    import jinja2

    from realact.study.analysis.plots import plot_finding, plot_power

    templates = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    templates.filters |= {"number": _number, "fraction": _fraction, "p": _p, "limits": _limits}
    return templates.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
        data=data,
        alpha=data.plan.alpha,
        findings=findings if data.included else [],
        cautions=overview.cautions(data),
        scores=overview.scores(findings),
        participants=overview.participants(data),
        interactions=[grid for grid in overview.interactions(data) if grid.rows],
        others=[grid for grid in overview.other_answers(data, [each.outcome for each in findings]) if grid.rows],
        comments=[grid for grid in overview.comments(data) if grid.rows],
        reliability=lambda finding: overview.reliability(data, finding.outcome),
        power=power,
        power_target=TARGET,
        power_studies=STUDIES,
        plot_finding=plot_finding,
        plot_power=plot_power,
        version=__version__,
        made=timestamp()[:16].replace("T", " "),
    )


def _number(value: float, decimals: int = 2) -> str:
    return f"{float(value):z.{decimals}f}".replace("-", "\N{MINUS SIGN}") if math.isfinite(value) else NOTHING


def _fraction(value: float, decimals: int = 2) -> str:
    """Format a number without its leading zero, as APA style does for what cannot exceed 1."""
    return _number(value, decimals).replace("0.", ".", 1) if abs(value) < 1 else _number(value, decimals)


def _p(value: float) -> str:
    return "< .001" if value < 0.001 else "> .999" if value > 0.999 else _fraction(value, 3)


def _limits(interval: Interval, fractions: bool = False) -> str:
    written = _fraction if fractions else _number
    return f"[{written(interval.low)}, {written(interval.high)}]" if math.isfinite(interval.low) else NOTHING
