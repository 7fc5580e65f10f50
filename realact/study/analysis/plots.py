"""Draws the report's figures, as SVG data URLs."""

import warnings
from base64 import b64encode
from collections.abc import Callable, Sequence
from io import BytesIO
from itertools import cycle

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from realact.study.analysis.anova import Interval
from realact.study.analysis.dataset import grouped
from realact.study.analysis.findings import Finding
from realact.study.analysis.power import TARGET, PowerCurve

# Okabe and Ito's colours, which stay apart under colour blindness. Markers tell them apart in print.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
MARKERS = "osD^vP"
MAX_DOTS = 60
MAX_SERIES = 6
WIDTH, HEIGHT = 5.4, 3.2
CHARACTERS_ACROSS = 60


def plot_finding(finding: Finding) -> str | None:
    if not len(finding.sample.values):
        return None
    if finding.outcome.kind == "side":
        return _drawn(lambda axes: _preferences(axes, finding), 1.1 + 0.55 * len(finding.comparisons))
    return _drawn(lambda axes: _means(axes, finding), HEIGHT)


def plot_power(curves: Sequence[PowerCurve]) -> str:
    def draw(axes: Axes) -> None:
        for curve, colour, marker in zip(curves, cycle(COLOURS), cycle(MARKERS)):
            label = f"{curve.outcome}: {curve.term}"
            axes.plot(*zip(*curve.corrected.items(), strict=True), color=colour, marker=marker, label=label)
        axes.axhline(TARGET, color="grey", linestyle=":")
        axes.set(xlabel="Included participants", ylabel="Power, corrected", ylim=(0, 1.03))
        axes.figure.legend(loc="outside lower center", frameon=False)

    return _drawn(draw, HEIGHT + 0.2 * len(curves))


def _means(axes: Axes, finding: Finding) -> None:
    """Plot the cells' means. The last of several factors becomes the colours, and the others go along the axis."""
    layout, sample = finding.layout, finding.sample
    factors = layout.factors
    last = next(reversed(factors), "")
    coloured = last if len(factors) > 1 and len(factors[last]) <= MAX_SERIES else ""
    along = [name for name in factors if name != coloured]
    places = list(grouped(finding.cells, lambda cell: "\n".join(cell.levels[name] for name in along)))
    series = grouped(finding.cells, lambda cell: cell.levels.get(coloured, ""))
    step, jitter = 0.56 / len(series), np.random.default_rng(0)
    for number, (level, cells) in enumerate(series.items()):
        colour, offset = COLOURS[number], step * (number - (len(series) - 1) / 2)
        xs = [places.index("\n".join(cell.levels[name] for name in along)) + offset for cell in cells]
        for x, cell in zip(xs, cells, strict=True):
            values = sample.values[sample.groups == layout.group_of(cell.levels), layout.cell_of(cell.levels)]
            if len(values) <= MAX_DOTS:
                across = x + jitter.uniform(-0.25, 0.25, len(values)) * min(step, 0.3)
                axes.plot(across, values, ".", color=colour, alpha=0.25, markeredgewidth=0, markersize=7)
        means, errors = _bars([cell.estimate.mean if cell.estimate else None for cell in cells])
        line = "-" if len(along) == 1 and coloured else ""
        axes.errorbar(xs, means, errors, color=colour, marker=MARKERS[number], linestyle=line, capsize=4, label=level)
    crowded = len(places) * max(len(word) for place in places for word in place.split("\n")) > CHARACTERS_ACROSS
    axes.set_xticks(range(len(places)), [place.replace("\n", "-") for place in places] if crowded else places)
    axes.tick_params(axis="x", labelrotation=90 if crowded else 0)
    axes.set(xlim=(-0.5, len(places) - 0.5), xlabel=", ".join(along), ylabel=finding.outcome.name)
    if scale := finding.outcome.scale:
        axes.set_ylim(scale[0] - 0.25, scale[1] + 0.25)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    if coloured:
        axes.figure.legend(title=coloured, loc="outside right upper", frameon=False)


def _preferences(axes: Axes, finding: Finding) -> None:
    rows = range(len(finding.comparisons))
    means, errors = _bars([each.estimate.mean if each.estimate else None for each in finding.comparisons])
    axes.axvline(0, color="grey", linestyle=":")
    axes.errorbar(means, rows, xerr=errors, color=COLOURS[0], marker="o", linestyle="", capsize=4)
    axes.set(xlim=(-1.05, 1.05), ylim=(len(rows) - 0.5, -0.5), xticks=(-1, -0.5, 0, 0.5, 1), xlabel="Mean preference")
    axes.set_yticks(rows, [each.pair.first for each in finding.comparisons])
    axes.secondary_yaxis("right").set_yticks(rows, [each.pair.second for each in finding.comparisons])


def _bars(intervals: Sequence[Interval | None]) -> tuple[list[float], list[float]]:
    known = [each or Interval(np.nan, np.nan, np.nan) for each in intervals]
    return [each.value for each in known], [each.high - each.value for each in known]


def _drawn(draw: Callable[[Axes], None], height: float) -> str:
    # Text stays text, so the browser's fonts show every script, and the fixed salt makes the file repeatable.
    style = {"svg.fonttype": "none", "svg.hashsalt": "realact", "text.parse_math": False, "text.usetex": False}
    file = BytesIO()
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.simplefilter("ignore", UserWarning)
        figure = Figure(figsize=(WIDTH, height), layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        draw(axes)
        figure.savefig(file, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(file.getvalue()).decode()}"
