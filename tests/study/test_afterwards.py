"""Erasing, exporting, checking and replaying, as a researcher does once the participants have gone."""

import errno
import os
import shutil

import pytest
from study_harness import HEAD, LIKING, SMALL, lab_of, written
from typer.testing import CliRunner

from realact.base.errors import InputError, RunError
from realact.cli.app import app


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options).output


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def take_part(study):
    with lab_of(study, data=study.path.with_name("study-data")) as lab:
        lab.tap("consent", agrees=True)
        lab.play_block()
        lab.play_block()


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    take_part(written(folder))
    return folder


@pytest.fixture
def design(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "lab") / "study.toml"


def test_erasing_deletes_or_names_every_copy_and_touches_nothing_else(design, tmp_path):
    before, out = tmp_path / "before", tmp_path / "out"
    run("study", "export", design, "--out", before)
    take_part(written(design.parent))
    run("study", "export", design, "--out", out, "--rate", 1)
    run("study", "export", design, "--separator", "tab")
    # The folder may move, and its results with it.
    design = design.parent.rename(tmp_path / "moved") / design.name
    real = design.with_name("study-data") / "real"
    own = [real / "results/analysis.R", real / "results/report.html", real / "P002/notes.txt", out / "blocks.csv"]
    for path in (*own, real / "results/ratings.csv"):
        path.write_text("P002")
    (out / "rounds.csv").rename(tmp_path / "elsewhere.csv")
    untouched = contents(before) | contents(real / "P001") | dict.fromkeys(own, b"P002")

    erase = "study", "erase", design, "--participant", "P002"
    assert str(out / "ratings.csv") in run(*erase, input="n\n") and (out / "ratings.csv").exists()
    said = run(*erase, "--yes")
    folders = before, out, real / "results", real / "P001", real / "P002"
    assert {path: data for folder in folders for path, data in contents(folder).items()} == untouched
    named = {line.split()[1] for line in said.splitlines() if line.startswith("Check")}
    assert named == set(map(str, [*own, out / "rounds.csv"]))
    run("study", "erase", design, "--participant", "P001", "--yes")
    assert not contents(before) and not (real / "P001").exists()


def test_a_new_rehearsal_keeps_the_users_files(tmp_path):
    design = written(tmp_path, HEAD + '[[blocks]]\nname = "ask"\nquestionnaires = ["liking"]\n' + LIKING).path
    run("study", "simulate", design, "--participants", 1)
    script = design.with_name("study-data") / "simulated/results/analysis.R"
    script.write_text("mine")
    run("study", "simulate", design, "--participants", 1, "--force")
    assert script.read_text() == "mine"


@pytest.mark.parametrize("command", ["export", "report"])
def test_a_full_disk_leaves_the_earlier_files_and_they_can_still_be_erased(design, tmp_path, monkeypatch, command):
    out = tmp_path / "out"
    run("study", command, design, "--out", out)
    earlier = contents(out)
    take_part(written(design.parent))

    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(RunError, match="No space left on device"):
        patch.setattr(os, "fsync", full)
        run("study", command, design, "--out", out, "--force")
    assert contents(out) == earlier
    run("study", "erase", design, "--participant", "P001", "--yes")
    assert not contents(out)


def test_a_read_only_archive_is_exported_and_left_as_it_is(design, tmp_path, monkeypatch):
    archive, access = contents(design.parent), os.access
    # Permissions do not bind the superuser, whom CI may run as.
    monkeypatch.setattr(
        os, "access", lambda path, mode: access(path, mode) and (mode != os.W_OK or "study-data" not in str(path))
    )
    with pytest.raises(InputError, match=r"read-only.*--out"):
        run("study", "export", design)
    assert "will not know of this copy" in run("study", "export", design, "--out", tmp_path / "out")
    assert b"P001" in (tmp_path / "out/ratings.csv").read_bytes()
    assert contents(design.parent) == archive


@pytest.mark.parametrize("rate", ["0", "-1", "nan", "1e9"])
def test_a_rate_has_limits(design, rate):
    with pytest.raises(InputError, match="--rate"):
        run("study", "export", design, "--rate", rate)


@pytest.mark.parametrize(
    "table",
    [
        '[analysis]\nprimary = ["gaze_seconds"]',
        '[simulate]\neffects = [{ outcome = "gaze_seconds", when = { mood = "sunny" }, shift = 1 }]',
    ],
)
def test_check_refuses_an_outcome_that_does_not_exist(tmp_path, table):
    with pytest.raises(InputError, match="'gaze_seconds' is no score"):
        run("study", "check", written(tmp_path, SMALL + table).path)


def test_a_recording_is_replayed_with_its_own_conditions_scenario_after_the_study_has_moved(tmp_path):
    first = tmp_path / "first"
    for name in ("a", "b"):
        (first / name).mkdir(parents=True)
        (first / name / f"{name}.py").write_text(
            f"import realact\nclass Own(realact.Encounter):\n"
            f"    def begin(self):\n        print('scenario {name}')\n        super().begin()\n"
            f"    def on_cue(self, cue):\n        print('scenario {name}')\n        super().on_cue(cue)\n"
        )
    factor = '[[factors]]\nname = "code"\nlevels = { a.scenario = "a/a.py", b.scenario = "b/b.py" }\n'
    block = '[[blocks]]\nname = "meet"\nkind = "interaction"\nseconds = 2\n'
    with lab_of(written(first, HEAD + factor + block + LIKING)) as lab:
        lab.begin()
        lab.run_to(None)
        lab.tap("proceed")
        lab.run_to(None)
    moved = first.rename(tmp_path / "moved")
    for name, recording in zip("ab", sorted(moved.rglob("*.mcap")), strict=True):
        said = run("replay", recording, "--site", moved / "study.toml")
        assert {line for line in said.splitlines() if line.startswith("scenario")} == {f"scenario {name}"}
        assert '"phase"' in said
    shutil.copy(moved / "a/a.py", moved / "a/b.py")
    twins = written(moved, HEAD + factor.replace("a/a.py", "a/b.py") + block)
    with pytest.raises(InputError, match="could be"):
        run("replay", recording, "--site", twins.path)
    with pytest.raises(InputError, match="no block here runs"):
        run("replay", recording, "--site", written(tmp_path).path)
