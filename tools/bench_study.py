"""Measures how a study's analysis scales, and how often it finds true and false effects.

python tools/bench_study.py [scale] [chance]
"""

import io
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np

from realact.cli import study_analysis
from realact.study.analysis.dataset import Dataset
from realact.study.analysis.findings import Finding, analyse, findings_of
from realact.study.analysis.layout import Layout, OutcomeSample
from realact.study.analysis.population import Population
from realact.study.analysis.power import p_values
from realact.study.analysis.simulation import StudySimulation
from realact.study.store import Store
from realact.study.study import Study

CONFIG = Path(__file__).parents[1] / "config"
SIZES, REPEATS, TARGET = (100, 1000), 3, 12
PARTICIPANTS, STORED_STUDIES, DRAWN_STUDIES, GAPPY_STUDIES, GAPS = 24, 100, 20_000, 1000, 0.1


def shipped(name: str) -> tuple[Study, Population]:
    study = Study(CONFIG / f"study-{name}.toml")
    return study, Population(study.design, study.design.simulate, str(study.path))


def rehearse(study: Study, population: Population, data: Path, participants: int, seed: int = 0) -> Dataset:
    with Store(data, "simulated", create=True) as store:
        StudySimulation(study, store, population, seed).run(participants)
        return Dataset(store, study.design.analysis)


def cost(command: Callable[..., None], study: Study, data: Path) -> float:
    """The least of several, so that imports, which would flatter the ratio, are left out."""
    times = []
    for _ in range(REPEATS):
        began = time.process_time()
        with redirect_stdout(io.StringIO()):
            command(study.path, data, force=True)
        times.append(time.process_time() - began)
    return min(times)


def scale(folder: Path) -> None:
    study, population = shipped("rps")
    for size in SIZES:
        rehearse(study, population, folder / str(size), size)
    for command in (study_analysis.export, study_analysis.report):
        few, many = (cost(command, study, folder / str(size)) for size in SIZES)
        print(
            f"{command.__name__}: {few:.2f} s of CPU for {SIZES[0]} participants and {many:.2f} s for {SIZES[1]}, "
            f"{many / few:.1f} times (target {TARGET})"
        )
    effects = {(each.label, *when): shift for each, when, shift in population.planted}
    with Store(folder / str(SIZES[1]), "simulated") as store:
        findings = findings_of(Dataset(store, study.design.analysis), str(study.path))
    for finding in (each for each in findings if each.primary):
        for pair, estimate in ((each.pair, each.estimate) for each in finding.comparisons if each.estimate):
            value, low, high = estimate.mean
            planted = effects.get((finding.outcome.label, pair.factor), 0)
            print(
                f"{finding.outcome.label}, {pair.factor}: planted {planted}, found {value:.2f} [{low:.2f}, {high:.2f}]"
            )


def chance(folder: Path) -> None:
    random = np.random.default_rng(0)
    found: defaultdict[str, list[float]] = defaultdict(list)
    for name in ("rps", "smile", "videos"):
        _, population = shipped(name)
        for outcome, _, _ in population.planted:
            for p in p_values(population.with_effects(), outcome, PARTICIPANTS, random, DRAWN_STUDIES).values():
                found[f"study-{name}, drawn in bulk"] += list(p)

    study, population = shipped("videos")
    for seed in range(STORED_STUDIES):
        data = rehearse(study, population.with_effects(), folder / f"chance-{seed}", PARTICIPANTS, seed)
        findings = findings_of(data, str(study.path))
        found["study-videos, through the database"] += [float(each.test.p) for f in findings for each in f.results]
        primary = [each.holm for f in findings if f.primary for each in f.results]
        found["study-videos, any primary test after Holm"].append(min(primary))

    outcome = population.outcomes[0]
    layout = Layout.of(study.design, outcome)
    for _ in range(GAPPY_STUDIES):
        values = random.standard_normal((PARTICIPANTS, 1)) + random.standard_normal((PARTICIPANTS, len(layout.cells)))
        values[random.random(values.shape) < GAPS] = np.nan
        finding = Finding(outcome, layout, OutcomeSample(values, np.zeros(PARTICIPANTS, dtype=np.intp)), primary=True)
        analyse(finding, 0.05)
        found[f"{finding.method}, {GAPS:.0%} missing"] += [float(each.test.p) for each in finding.results]
    for what, ps in found.items():
        print(f"No effect, {what}: {np.mean(np.array(ps) < 0.05):.1%} of {len(ps)} significant")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (scale, chance):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(scratch))
