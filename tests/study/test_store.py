import shutil
import sqlite3
from contextlib import closing
from dataclasses import fields
from pathlib import Path

import pytest
from study_harness import SMALL, lab_of, written
from support import realact

from realact.base.errors import InputError, RunError
from realact.study.amendments import register
from realact.study.rows import AnswerRow, BlockRow, DesignRow, EventRow, ParticipantRow, RoundRow, Row
from realact.study.store import SCHEMA_VERSION, Store

WITH_COMMENT = SMALL.replace('"Nice?" }', '"Nice?" }, { name = "say", kind = "text", text = "?", optional = true }')


def enrolled(folder, kind="real"):
    study, store = written(folder), Store(folder / "data", kind, create=True)
    register(store, study)
    store.enrol(study.design)
    return store


def schema_of(store):
    tables = [row["name"] for row in store.query("SELECT name FROM sqlite_master WHERE type = 'table'")]
    described = {
        (pragma, table): [tuple(row) for row in store.query(f"PRAGMA {pragma}({table})")]
        for pragma in ("table_info", "foreign_key_list")
        for table in tables
    }
    return described, {row["sql"] for row in store.query("SELECT sql FROM sqlite_master WHERE type = 'index'")}


def restore(data, fixture):
    """Make a database of a fixture, and give each of its tables' rows."""
    (data / "real").mkdir(parents=True)
    with closing(sqlite3.connect(data / "real/study.sqlite")) as old:
        old.row_factory = sqlite3.Row
        old.executescript(Path(__file__).with_name(fixture).read_text("utf-8"))
        tables = [row["name"] for row in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {table: [dict(row) for row in old.execute(f"SELECT * FROM {table}")] for table in tables}


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize(
    "fixture", ["schema-1.sql", "schema-1-cut.sql", "schema-2.sql", "schema-3.sql", f"schema-{SCHEMA_VERSION}.sql"]
)
def test_a_stored_database_opens_whole_with_todays_schema(tmp_path, fixture, read_only):
    tables = restore(tmp_path / "old", fixture)
    before = (tmp_path / "old/real/study.sqlite").read_bytes()
    with Store(tmp_path / "old", "real", read_only=read_only) as old, Store(tmp_path, "real", create=True) as new:
        assert list(old.design().conditions) == ["sunny", "gloomy"]
        assert old.rows(RoundRow) and old.rows(AnswerRow)
        assert schema_of(old) == schema_of(new)
        for table, rows in tables.items():
            kept = old.query(f"SELECT * FROM {table}")
            assert [{name: now[name] for name in then} for then, now in zip(rows, kept, strict=True)] == rows
    assert not read_only or (tmp_path / "old/real/study.sqlite").read_bytes() == before


@pytest.mark.parametrize(("fixture", "page"), [("schema-1-cut.sql", "text"), ("schema-2.sql", "questions")])
def test_a_session_that_an_earlier_version_left_can_be_resumed(tmp_path, fixture, page):
    restore(tmp_path / "data", fixture)
    with lab_of(written(tmp_path, WITH_COMMENT)) as lab:
        lab.steer("resume", participant="P001")
        assert (lab.screen.progress, lab.screen.kind) == ("Part 2 of 2", page)


def test_each_row_has_its_tables_columns(tmp_path):
    with Store(tmp_path, "real", create=True) as store:
        for kind in {kind.table: kind for kind in Row.__subclasses__()}.values():
            columns = {row["name"] for row in store.query(f"PRAGMA table_info({kind.table})")}
            assert columns == {field.name for field in fields(kind)}


def test_a_database_that_is_not_this_ones_is_refused(tmp_path):
    with enrolled(tmp_path, "simulated") as store:
        assert store.rows(ParticipantRow)[0].id == "SIM001"
    shutil.copytree(tmp_path / "data/simulated", tmp_path / "data/real")
    with pytest.raises(InputError, match="holds simulated data"):
        Store(tmp_path / "data", "real")
    with Store(tmp_path / "data", "simulated") as store:
        store.query("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="version 99, from a newer RealAct"):
        Store(tmp_path / "data", "simulated")
    (tmp_path / "data/real/study.sqlite").write_text("participant,condition\n" * 50)
    with pytest.raises(InputError, match="cannot be used as a study's database"):
        Store(tmp_path / "data", "real")


def test_a_changed_design_is_refused_with_the_difference_unless_it_is_an_amendment(tmp_path):
    with enrolled(tmp_path) as store:
        assert register(store, written(tmp_path, "# A comment changes nothing.\nlsl = true\n" + SMALL)).id == 1
        changed = written(tmp_path, SMALL.replace("Nice?", "Kind?").replace("rounds = 2", "rounds = 3"))
        with pytest.raises(InputError) as refusal:
            register(store, changed)
        assert "blocks[1].settings.game.rounds: 2 -> 3" in str(refusal.value)
        assert 'questionnaires.liking.questions[1].text: "Nice?" -> "Kind?"' in str(refusal.value)
        assert register(store, changed, "clearer wording").note == "clearer wording"
        assert "2 -> 3" in store.rows(EventRow, event="amendment")[0].detail
        assert [store.enrol(changed.design).design, store.rows(ParticipantRow)[0].design] == [2, 1]
        with pytest.raises(InputError, match="another study"):
            register(store, written(tmp_path, SMALL.replace("gloomy", "grey")), "renamed")


def test_the_sites_behaviour_is_part_of_the_design_but_its_equipment_is_not(tmp_path):
    def on_site(text):
        (tmp_path / "lab.toml").write_text(text)
        return written(tmp_path, 'site = "lab.toml"\n' + SMALL)

    with enrolled(tmp_path) as store:
        assert register(store, on_site('sensors = ["webcam:1"]\nstage.port = 9000')).id == 1
        with pytest.raises(InputError, match=r'site.game: nothing -> \{"pace": "thesis"'):
            register(store, on_site('game.pace = "thesis"'))


def test_a_clip_that_was_made_again_is_a_change(tmp_path):
    study = written(tmp_path, SMALL.replace('"interaction"', '"videos"\nitems.wave = []'))
    (tmp_path / "clips").mkdir()
    with pytest.raises(InputError, match=r"wave-sunny.webm: this clip is missing \(2 in all\)"), lab_of(study):
        pass
    for _, clip in study.clips():
        study.clip_file(clip).write_bytes(b"first")
    with lab_of(study) as lab:
        lab.tap("consent", agrees=True)
    (tmp_path / "clips/wave-gloomy.webm").write_bytes(b"second")
    with pytest.raises(InputError, match=r"clip\.wave-gloomy: "), lab_of(study):
        pass


def test_a_pilot_is_kept_apart_and_may_be_edited(tmp_path):
    with enrolled(tmp_path, "pilot") as store:
        register(store, written(tmp_path, SMALL.replace("gloomy", "grey")))
        assert len(store.rows(DesignRow)) == 2
    assert not Store.exists(tmp_path / "data", "real")


def test_two_runs_cannot_share_their_data(tmp_path):
    with lab_of(written(tmp_path)), pytest.raises(RunError, match="is using this data"), lab_of(written(tmp_path)):
        pass


def test_erasing_leaves_no_byte_of_the_participant_and_all_of_the_others(tmp_path):
    study, data = written(tmp_path, WITH_COMMENT), tmp_path / "data"
    with lab_of(study) as lab:
        for secret in ("zebra-secret", "okapi-secret"):
            lab.begin()
            lab.throw("rock")
            lab.throw("rock")
            lab.run_to(None)
            lab.tap("answer", question="say", given=f"first-{secret} " * 200)
            lab.tap("proceed", answers={"nice": 1, "say": secret})
            lab.steer("drop", participant=lab.procedure.latest, reason=f"why-{secret}")
            lab.steer("next_participant")
    (data / "real/results").mkdir()
    (data / "real/results/ratings.csv").write_text("P001,zebra-secret")
    erase = "study", "erase", study.path, "--data", data, "--participant"
    realact(*erase, "P001", input="n\n", status=1)
    assert (data / "real/P001").is_dir()
    realact(*erase, "p001", "--yes")
    everything = b"".join(bytes(file) + file.read_bytes() for file in data.rglob("*") if file.is_file())
    assert b"zebra" not in everything and b"P001" not in everything.replace(bytes(data), b"")
    assert b"okapi-secret" in everything
    assert "no participant P001" in realact(*erase, "P001", "--yes", status=2).stderr
    with Store(data, "real") as store:
        assert store.query("PRAGMA freelist_count")[0][0] == 0
        assert len(store.rows(RoundRow)) == 2
        assert all((store.folder / block.recording).is_file() for block in store.rows(BlockRow) if block.recording)
        assert store.enrol(study.design).id == "P003"
