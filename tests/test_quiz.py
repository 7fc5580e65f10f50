"""Runs the example quiz through everything that must work for any scenario."""

import csv
import json
from datetime import datetime
from pathlib import Path

import pytest
from study_harness import HEAD, lab_of, written
from support import realact

from realact.app.monitoring.counting import ActivityCounter
from realact.base.errors import InputError
from realact.messages.outputs import Display, Result
from realact.messages.sensing import Cue
from realact.realizers.osc import encode
from realact.recording.reader import Recording
from realact.runtime.event_log import EventLogger
from realact.runtime.stepping import Stepper
from realact.runtime.virtual_time import virtual_steps
from realact.sensors.visitor import ScriptedVisitor
from realact.site.loading import load_site
from realact.study.rows import BlockRow, ResultRow
from realact.web.render.shots import Shot
from realact.web.render.text_overlay import words

ROOT = Path(__file__).parents[1]
SITE, VISITOR = ROOT / "config/quiz.toml", ROOT / "scenarios/quiz-visitor.toml"
QUIZ = f"'{ROOT / 'scenarios/quiz.py'}'"
BLOCK = '[[blocks]]\nname = "{}"\nkind = "interaction"\n{}\n'


def test_a_visit_is_counted_logged_sent_and_drawn():
    site = load_site(SITE)
    counter, logger = ActivityCounter(lambda: datetime(2027, 3, 1, 12), site.scenario), EventLogger()
    steps = list(virtual_steps(Stepper(site.engine(), [ScriptedVisitor(VISITOR), counter]), 45))
    total, outputs = counter.ledger.total, [each for step in steps for each in step.outputs]
    assert (total.games, total.games_finished, total.games_won_by_visitors, total.rounds) == (1, 1, 0, 3)
    assert [note for step in steps for note in logger.notes(step)][-1].endswith("rounds: 1 right, 2 wrong")
    first = next(each for each in outputs if isinstance(each, Result))
    assert encode(first) == b"/realact/result\0,s\0\0right\0\0\0"
    last = next(each for each in outputs if isinstance(each, Display) and each.prompt == "total")
    assert words(Shot(None, display=last), site.texts) == (["You  1", "Question 3 of 3"], ["You got 1 of 3"])


@pytest.mark.parametrize(
    ("sentence", "status", "said"),
    [
        ("exactly 2 results with correct false and a THUMBS_UP block", 0, ""),
        ("at least 2 results with correct true", 1, "only 1 of 2"),
        ("never a result with corect true", 2, "correct"),
        ("never prompt totl", 2, "total"),
    ],
)
def test_expectations_know_its_results_and_prompts(tmp_path, sentence, status, said):
    (tmp_path / "a.expect").write_text(f'site: "{SITE}"\nrun: "{VISITOR}"\n{sentence}\n')
    done = realact("test", tmp_path / "a.expect", status=status)
    assert said in done.stdout + done.stderr


def test_a_study_stores_its_results_and_can_go_on_to_another_scenario(tmp_path):
    blocks = BLOCK.format("quiz", "settings.quiz.questions = 2") + BLOCK.format("game", 'settings.scenario = "rps"')
    with lab_of(written(tmp_path, f"site = '{SITE}'\n{HEAD}{blocks}")) as lab:
        lab.begin()
        for given in ("yes", "no"):
            lab.run_to("ask")
            lab.submit(Cue(given, lab.now()))
        lab.run_to(None)
        lab.tap("proceed")
        lab.throw("rock")
        results = [(json.loads(row.fields), row.visitor_points) for row in lab.store.rows(ResultRow)]
        recordings = [lab.store.folder / row.recording for row in lab.store.rows(BlockRow)]
    assert results == [
        ({"question": 1, "given": "yes", "correct": True}, 1),
        ({"question": 2, "given": "no", "correct": True}, 1),
    ]
    assert Recording(recordings[0]).site.config.tables["quiz"] == {"questions": 2, "seconds": 15}
    assert "quiz" not in Recording(recordings[1]).site.config.tables
    for recording in recordings:
        realact("replay", recording, "--site", tmp_path / "study.toml")


@pytest.mark.parametrize(
    ("setting", "said"), [("quiz.secs = 3", r"quiz\.secs.*seconds"), ("quizz.seconds = 3", "sets only .*quiz")]
)
def test_a_study_checks_its_table(tmp_path, setting, said):
    with pytest.raises(InputError, match=said):
        written(tmp_path, HEAD + BLOCK.format("quiz", f"settings.scenario = {QUIZ}\nsettings.{setting}"))


def test_a_rehearsal_exports_and_analyses_its_points(tmp_path):
    pytest.importorskip("matplotlib")
    realact("study", "simulate", ROOT / "config/study-quiz.toml", "--participants", 6, "--data", tmp_path)
    (folder,) = tmp_path.glob("simulated/results/*")
    results, blocks = (
        list(csv.DictReader((folder / name).read_text("utf-8-sig").splitlines()))
        for name in ("results.csv", "blocks.csv")
    )
    assert len(results) == 18
    assert {row["given"] for row in results} == {"yes", "no"}
    for block in blocks:
        correct = [int(row["correct"]) for row in results if row["block_id"] == block["block_id"]]
        assert int(block["visitor_points"]) == sum(correct)
    assert "visitor_points" in (folder / "report.html").read_text("utf-8")
