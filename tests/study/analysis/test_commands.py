"""`study simulate`, `export` and `report` as a user types them."""

import shutil
import subprocess
import sys

import pytest
from analysis_data import GAME, RATING, WITHIN, read_table, rehearse, write_study
from support import ROOT, realact
from typer.testing import CliRunner

from realact.base.errors import InputError
from realact.cli.app import app
from realact.study import amendments
from realact.study.store import Store
from realact.study.study import Study


def study(*arguments):
    return CliRunner().invoke(app, ["study", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.fixture
def design(tmp_path):
    return write_study(tmp_path, WITHIN, RATING)


def enrol(design, kind):
    with Store(design.with_name("study-data"), kind, create=True) as store:
        amendments.register(store, Study(design))
        store.enrol(Study(design).design)
        return store.path


def test_the_shipped_game_study_is_rehearsed_through_to_its_report(tmp_path):
    design, out = ROOT / "config/study-rps.toml", tmp_path / "out"
    said = realact("study", "simulate", design, "--data", tmp_path, "--participants", 8, "--out", out).stdout
    assert "perceived_extraversion, extraversion:" in said
    assert "TIPI score" in (out / "report.html").read_text(encoding="utf-8")
    assert sum(row["included"] == "1" for row in read_table(out / "rounds.csv")) == 8 * 4 * 5


def test_nothing_is_overwritten_unasked(design, tmp_path):
    results = tmp_path / "study-data/simulated/results"
    for command in ("simulate", "export", "report"):
        assert "SIMULATED" in study(command, design, "--participants", 4)
        with pytest.raises(InputError, match="--force"):
            study(command, design)
    assert len(read_table(results / "participants.csv")) == 4
    study("simulate", design, "--participants", 6, "--force", "--out", tmp_path / "page.html")
    assert (tmp_path / "page.html").is_file()
    assert not (results / "report.html").exists()
    study("export", design, "--participants", 5, "--separator", ";")
    assert len(read_table(results / "participants.csv", ";")) == 5


def test_real_data_comes_first_and_simulating_leaves_it_alone(design, tmp_path):
    real = enrol(design, "real")
    enrol(design, "pilot")
    before = real.read_bytes()
    study("simulate", design, "--participants", 3)
    assert real.read_bytes() == before
    for flags, kind, code in (((), "real", "P001"), (["--pilot"], "pilot", "PILOT001")):
        study("export", design, *flags, "--out", tmp_path / kind)
        rows = read_table(tmp_path / kind / "participants.csv")
        assert [(row["source"], row["participant"]) for row in rows] == [(kind, code)]
    with pytest.raises(InputError, match="among other data"):
        study("export", design, "--simulated", "--out", real.parent / "results")


def test_a_run_exports_when_it_ends(design, tmp_path):
    run = "run", design, "--port", 0, "--no-browser", "--duration", 0.1, "--out", tmp_path / "out"
    assert "nothing to export" in study(*run)
    enrol(design, "real")
    study(*run)
    (row,) = read_table(tmp_path / "out/participants.csv")
    assert (row["participant"], row["slot"]) == ("P001", "1")
    with pytest.raises(InputError, match="--force"):
        study(*run)


def test_a_scripted_visitor_never_makes_real_data(tmp_path):
    design = write_study(tmp_path, WITHIN, GAME)
    study("run", design, "--sensor", "visitor", "--realizer", "none", "--port", 0, "--no-browser", "--duration", 0.1)
    assert [folder.name for folder in (tmp_path / "study-data").iterdir()] == ["pilot"]


def test_real_data_in_the_simulated_folder_is_not_replaced(design):
    real = enrol(design, "real")
    moved = shutil.move(real.parent, real.parent.with_name("simulated"))
    with pytest.raises(InputError, match="holds real data"):
        study("simulate", design, "--force")
    assert (moved / real.name).is_file()


def test_missing_data_and_bad_places_are_explained(design):
    with pytest.raises(InputError, match="--data"):
        study("export", design)
    rehearse(design, 1)
    with pytest.raises(InputError, match="no pilot data"):
        study("report", design, "--pilot")
    with pytest.raises(InputError, match="no folder can be made"):
        study("export", design, "--out", design)


def test_export_needs_no_extra(design, tmp_path):
    rehearse(design, 1)
    blocked = "import sys; sys.modules.update(dict.fromkeys(['pandas', 'statsmodels', 'matplotlib', 'jinja2']))"
    program = f"{blocked}; from realact.cli import main; main()"
    subprocess.run([sys.executable, "-P", "-c", program, "study", "export", design, "--out", tmp_path], check=True)
    assert len(read_table(tmp_path / "ratings.csv")) == 6
