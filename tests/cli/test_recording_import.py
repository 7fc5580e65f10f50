import json

import pytest
from fake_people import ntu_text, person, skeleton_csv, sway
from support import realact

WAVING = [person(right=(0.1 + sway(n / 30, 2, 0.1), 0.05, 0.2)) for n in range(60)]


def replayed_cues(recording):
    lines = map(json.loads, realact("replay", recording).stdout.splitlines())
    return [line["cue"] for line in lines if line["type"] == "cue"]


def test_a_folder_becomes_recordings_that_replay_and_are_not_overwritten(tmp_path):
    (tmp_path / "clips" / "ntu").mkdir(parents=True)
    (tmp_path / "clips" / "a.csv").write_text(skeleton_csv(WAVING, rate=30))
    (tmp_path / "clips" / "labels.csv").write_text("file,label\na.csv,wave\n")
    (tmp_path / "clips" / "ntu" / "b.skeleton").write_text(ntu_text([[body] for body in WAVING]))
    assert "passed over" in realact("recording", "import", "clips", cwd=tmp_path).stderr
    for name in "a.mcap", "ntu/b.mcap":
        assert replayed_cues(tmp_path / "recordings" / name) == ["arrive", "wave"]
    about = json.loads(realact("recording", "info", tmp_path / "recordings" / "a.mcap").stdout)
    assert (about["frames"], about["seconds"], about["damage"]) == ({"a.csv": 60}, 1.967, None)
    assert "--force" in realact("recording", "import", "clips", cwd=tmp_path, status=2).stderr


def test_a_rate_and_a_column_map_make_a_foreign_file_readable(tmp_path):
    rows = skeleton_csv(WAVING).replace("right_hand", "Main droite").splitlines()
    (tmp_path / "a.csv").write_text("\n".join(row.partition(",")[2] for row in rows))
    (tmp_path / "names.txt").write_text("\ufeff# ours on the right\r\nmain droite = right_hand\r\n", encoding="utf-8")
    command = "recording", "import", "a.csv", "--out", "a.mcap", "--map", "names.txt"
    assert "--rate" in realact(*command, cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "a.mcap").exists()
    realact(*command, "--rate", 30, cwd=tmp_path)
    assert replayed_cues(tmp_path / "a.mcap") == ["arrive", "wave"]


def test_one_bad_file_does_not_stop_the_others(tmp_path):
    (tmp_path / "a.csv").write_text(skeleton_csv(WAVING).replace("1.650", "tall"))
    (tmp_path / "b.csv").write_text(skeleton_csv(WAVING))
    done = realact("recording", "import", tmp_path, "--out", tmp_path / "out", status=2)
    assert "a.csv, line 2" in done.stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["b.mcap"]


@pytest.mark.parametrize(("name", "advice"), [("take.xef", "Kinect Studio"), ("take.mkv", "offline_processor")])
def test_it_says_how_to_get_skeletons_out_of_kinect_recordings(tmp_path, name, advice):
    (tmp_path / name).touch()
    assert advice in realact("recording", "import", name, cwd=tmp_path, status=2).stderr
