"""What a study takes from a site, and what it must leave alone."""

import shutil

import pytest
from analysis_data import rehearse
from study_harness import HEAD, LIKING, MOODS, SMALL, lab_of, written

from realact.base.errors import InputError
from realact.study.rows import DesignRow, RoundRow

MEETING = '[[blocks]]\nname = "meet"\nkind = "interaction"\nseconds = 5\nquestionnaires = ["liking"]\n'
OWN = HEAD + 'settings.scenario = "own.py"\n' + MOODS + MEETING + LIKING
SCENARIO = """
from realact.engine.scenarios.encounter import Encounter


class Own(Encounter):
    def begin(self):
        print("the design's own scenario")
        super().begin()
"""


def test_a_gallerys_storage_keeps_nothing_in_a_study(tmp_path):
    (tmp_path / "site.toml").write_text('storage = { recordings = "kept", logs = "logs" }')
    with lab_of(written(tmp_path, 'site = "site.toml"\n' + SMALL)) as lab:
        lab.tap("consent", agrees=True)
        lab.play_block()
        assert len(lab.store.rows(RoundRow)) == 2
    assert {path.name for path in tmp_path.iterdir()} == {"site.toml", "study.toml", "data"}


def test_a_scenario_of_ones_own_is_run_and_rehearsed(tmp_path, capsys):
    (tmp_path / "own.py").write_text(SCENARIO)
    with lab_of(written(tmp_path, OWN)) as lab:
        lab.begin()
        lab.run_to(None)
    assert capsys.readouterr().out.count("own scenario") == 1
    rehearse(tmp_path / "study.toml", 1)
    assert capsys.readouterr().out.count("own scenario") == 2


@pytest.mark.parametrize("name", ["own.py", "more.toml"])
def test_scenarios_and_gestures_are_part_of_the_design_wherever_its_folder_lies(tmp_path, name):
    first, moved, design = tmp_path / "first", tmp_path / "moved", 'site = "site.toml"\n' + OWN
    first.mkdir()
    (first / "own.py").write_text(SCENARIO)
    (first / "more.toml").write_text("")
    (first / "site.toml").write_text('scenario = "own.py"\ngestures = ["more.toml"]')
    with lab_of(written(first, design)) as lab:
        lab.tap("consent", agrees=True)
    shutil.move(first, moved)
    with lab_of(written(moved, design)) as lab:
        assert len(lab.store.rows(DesignRow)) == 1
    (moved / name).write_text((moved / name).read_text() + "# edited\n")
    with pytest.raises(InputError, match=f"site.{name}: "), lab_of(written(moved, design)):
        pass
