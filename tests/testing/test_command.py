"""`realact test` and the fixture, on real runs."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import etree
from support import ROOT, realact
from typer.testing import CliRunner

from realact.base.errors import InputError
from realact.cli.app import app
from realact.testing import cluster
from realact.testing.batch import run_batch
from realact.testing.collecting import Collector

WAVES_BACK = "within 0.3 s of a wave, a WAVE block"
MANUAL = re.findall(r"(?ms)^```(?:text|python)\n(.*?)^```", (ROOT / "docs/testing.md").read_text("utf-8"))


def run(*arguments, status=0):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


@pytest.fixture
def visit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("simulate", "--duration", 10, "--record", "visit.mcap", "--trace", "live.jsonl")
    return Path("visit.mcap")


def test_the_example_site_passes():
    assert "7 passed" in run("test", ROOT / "scenarios", "--seed", 1, "--personality", "HELS", "-j", 1)


def test_the_manuals_expectations_hold(tmp_path):
    (tmp_path / "first.expect").write_text(MANUAL[0])
    (tmp_path / "second.expect").write_text("run: visitor\n" + MANUAL[2])
    assert "5 passed" in run("test", tmp_path)


def test_a_failure_and_bad_input_give_their_status_and_junit(visit):
    Path("visit.expect").write_text(f"{WAVES_BACK}\n[<b> & \x01]\nnever a nod\n")
    assert re.search(r"First divergence at 1.6 s(.*\n)+.*\(greet, mid\) sent", realact("test", status=1).stdout)
    Path("visit.expect").write_text("[<b> & \x01]\nnever a nod\n[typo]\nnever a WAEV block\n[fine]\na nod")
    assert "did you mean 'wave'" in run("test", visit, "--junit", "out.xml", status=2)
    cases = etree.parse("out.xml").findall("testsuite/testcase")
    assert [[child.tag for child in each] for each in cases] == [["failure"], ["error"], []]
    assert cases[0].get("name").startswith("<b> &")
    with pytest.raises(InputError, match="--force"):
        run("test", visit, "--junit", "out.xml")


def test_a_saved_trace_is_overwritten_only_when_told(visit):
    with pytest.raises(InputError, match="nothing to check it against"):
        run("test", visit)
    run("test", "*.mcap", "--save")
    saved, live = Path("visit.mcap.trace.jsonl"), Path("live.jsonl").read_bytes()
    assert saved.read_bytes() == live
    saved.write_bytes(changed := live.replace(b'"WAVE', b'"CLAP'))
    assert 'had lexeme="CLAP", and now has lexeme="WAVE"' in run("test", visit, "--save", status=1)
    assert saved.read_bytes() == changed
    run("test", visit, "--update")
    assert saved.read_bytes() == live
    saved.write_bytes(b"\xef\xbb\xbf" + live.replace(b"\n", b"\r\n\r\n"))
    run("test", ".")
    saved.write_bytes(live[: live.rindex(b"\n{")])
    assert "ends, but the run goes on" in run("test", visit, status=1)


def test_a_trace_is_judged_as_it_is_unless_it_is_empty(visit):
    Path("rules.expect").write_text("never a warning")
    run("test", "live.jsonl", "rules.expect")
    Path("live.jsonl").write_text("")
    assert "this trace is empty" in run("test", "live.jsonl", "rules.expect", status=2)


def test_a_recording_meets_other_settings_and_faults(visit):
    Path("calm.toml").write_text('scenario = "encounter"')
    Path("same.toml").write_text("")
    Path("visit.expect").write_text(
        "with site same.toml, the same as live.jsonl\n"
        "with site calm.toml, no rounds and a WAVE block\n"
        "with personality LELS, the same as live.jsonl, only cues\n"
        "with drop 100%, no arrivals and a mismatch\n"
    )
    assert "4 passed" in run("test")
    assert "ocean was" in run("test", visit, "--against", "live.jsonl", "--personality", "LELS", status=1)


def test_a_recording_of_a_sites_own_scenario_needs_that_site(tmp_path):
    site, script = ROOT / "config/minesweeper.toml", ROOT / "scenarios/minesweeper-visitor.toml"
    files = tmp_path / "game.mcap", tmp_path / "game.jsonl"
    run("simulate", site, "--sensor", script, "--duration", 15, "--record", files[0], "--trace", files[1])
    assert "--site" in run("test", files[0], status=2)
    assert "Note" not in run("test", files[0], "--site", site)


def test_videos_and_skeletons_run(data, tmp_path):
    (rules := tmp_path / "waves.expect").write_text(f"duration: 6 s\n{WAVES_BACK}")
    inputs = data / "video/wave_close.mp4", data / "skeleton/msr/s01_e01_high_arm_wave.csv"
    assert "2 passed" in run("test", *inputs, rules, "-j", 1)
    assert "'a wave' never happened" in run("test", data / "skeleton/msr/s01_e01_bend.csv", rules, status=1)


def test_a_process_that_dies_fails_only_its_own_case(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os\nfrom realact import Encounter\nclass Mine(Encounter):\n    def begin(self): os._exit(9)"
    )
    (tmp_path / "a.expect").write_text("run: visitor\nduration: 3\nscenario: mine.py, rps\na nod")
    results = run_batch(Collector().collect([tmp_path / "a.expect"]), jobs=2)
    assert [(each.status, "died" in each.problem) for each in results] == [("failed", True), ("passed", False)]


def test_a_cluster_without_our_disk_gives_the_same_results(visit, monkeypatch):
    Path("a.expect").write_text("run: visit.mcap, visitor\nduration: 5\n[a]\nthe same as the saved trace\n[b]\nno nods")
    cases = Collector().collect(["a.expect"])
    cases += Collector().collect([ROOT / "scenarios/minesweeper.expect"])
    # Every file counts as large, and the worker's file at that path is not ours.
    monkeypatch.setattr(cluster, "SMALL_BYTES", 0)
    monkeypatch.setattr(cluster, "_checksum", lambda path: b"ours")
    with cluster.connect("local", jobs=1) as client:
        far = list(cluster.run_on_cluster(cases, client, "missing"))
    near = list(run_batch(cases, jobs=1))
    assert [each.status for each in near] == ["passed", "passed", "failed", "failed", "passed"]
    assert [(each.status, each.failures) for each in far] == [(each.status, each.failures) for each in near]
    assert len(list(Path("traces/a").iterdir())) == 2


def test_the_fixture_works_in_a_users_suite_and_loads_nothing_heavy(tmp_path):
    (tmp_path / "test_a.py").write_text(
        "import sys\ndef test_light():\n    assert 'realact.engine.core' not in sys.modules"
    )
    (tmp_path / "test_b.py").write_text(
        MANUAL[3] + "def test_fails(realact_test):\n    realact_test('visitor', 'never a nod', duration=3)\n"
        "def test_saved(realact_test):\n    realact_test('visitor', 'the same as the saved trace', duration=3)\n"
    )
    (tmp_path / "other.expect").write_text("another tool's file")
    command = [sys.executable, "-m", "pytest", "-q", "--realact-save"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "1 failed, 4 passed" in done.stdout, done.stdout
    assert "First divergence at 1.6 s" in done.stdout
    assert [each.name for each in tmp_path.glob("traces/test_b/*")] == ["test_saved_visitor_duration_3.trace.jsonl"]
