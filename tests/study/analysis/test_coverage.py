"""Only what was observed, and of the right person, reaches the tables and the tests."""

import sqlite3
from contextlib import closing

from analysis_data import GAME, WITHIN, finding, read_table, rehearse, write_study
from support import ROOT

from realact.study.analysis.dataset import Dataset
from realact.study.analysis.export import export
from realact.study.analysis.overview import cautions
from realact.study.analysis.report import write_report
from realact.study.analysis.series import resampled
from realact.study.analysis.settings import AnalysisSettings
from realact.study.rows import SampleRow
from realact.study.store import Store

UNPLUGGED = "INSERT INTO events (participant, block, event, detail, at) SELECT participant, id, 'not_working', 'webcam', '' FROM blocks WHERE id = 1"  # noqa: E501


def tables(data, folder):
    export(data, folder)
    return read_table(folder / "blocks.csv"), read_table(folder / "rounds.csv")


def said(data):
    return "\n".join(cautions(data))


def test_a_measure_that_was_hardly_observed_is_missing_and_the_report_says_so(tmp_path):
    silent = "UPDATE blocks SET seconds = 20, smile_observed_seconds = 2, distance_observed_seconds = 16 WHERE id = 1"
    data = rehearse(write_study(tmp_path, WITHIN, GAME), 2, silent, UNPLUGGED)
    (first, second, *_), _ = tables(data, tmp_path)
    assert (first["smiling_seconds"], first["visitor_smiles"], first["smile_observed_seconds"]) == ("", "", "2")
    assert first["distance_mean"] and second["smiling_seconds"]
    assert (first["not_working"], second["not_working"]) == ("webcam", "")
    assert sum(cell.n for cell in finding(data, "smiling_seconds").cells) == 3
    write_report(data, "study.toml", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Smiling is missing in 1 of 4 interactions (SIM001)" in page and "Distance is missing" not in page
    assert "webcam was not working during 1 of 4 interactions (SIM001)" in page


def test_a_change_of_person_is_flagged(tmp_path):
    data = rehearse(write_study(tmp_path, GAME), 1, "UPDATE blocks SET partner_changes = 1")
    ((block,), _) = tables(data, tmp_path)
    assert block["partner_changes"] == "1" and block["distance_mean"]
    assert "another person in 1 of 1 interactions (SIM001)" in said(data)


def test_a_released_database_loses_its_negative_times_and_its_unplugged_zeros(tmp_path):
    (tmp_path / "real").mkdir()
    with closing(sqlite3.connect(tmp_path / "real/study.sqlite")) as old:
        old.executescript(
            (ROOT / "tests/study/schema-1.sql").read_text(encoding="utf-8")
            + f"""; PRAGMA application_id = {int.from_bytes(b"RAct")}; PRAGMA user_version = 1; {UNPLUGGED};
            UPDATE rounds SET response_seconds = -3 WHERE id = 1; UPDATE blocks SET smiling_seconds = 0"""
        )
    with Store(tmp_path, "real") as store:
        data = Dataset(store, AnalysisSettings())
    blocks, rounds = tables(data, tmp_path)
    assert [row["response_seconds"] for row in rounds[:2]] == ["", "0.2"]
    assert [(row["response_seconds"], row["smiling_seconds"]) for row in blocks] == [("0.2", ""), ("0.2", "0")]
    assert "which have no response time: 1 of 4." in said(data)
    assert "did not keep how long the participant was observed" in said(data)


def test_a_series_holds_each_sample_and_keeps_the_gaps():
    samples = [
        SampleRow(1, t, metres, None, 0, 0, "engage") for t, metres in [(0, 2), (0.3, 1), (0.45, None), (0.7, 3)]
    ]
    assert [(each.t, each.distance) for each in resampled(samples, 10)] == [
        *[(0, 2), (0.1, 2), (0.2, 2), (0.3, 1), (0.4, 1), (0.5, None), (0.6, None), (0.7, 3)]
    ]
    assert [each.t for each in resampled(samples, 0.5)] == [0]
