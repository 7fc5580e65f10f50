import shutil

import pytest
from support import realact
from typer.testing import CliRunner

from realact.base.errors import InputError
from realact.cli.app import app

WALK, WAVE = "mixamo_beta_walk.bvh", "bandai_bye_normal.bvh"


@pytest.fixture
def clips(data, tmp_path):
    (tmp_path / "clips" / "more").mkdir(parents=True)
    shutil.copyfile(data / "bvh" / WALK, tmp_path / "clips" / WALK)
    shutil.copyfile(data / "bvh" / WAVE, tmp_path / "clips" / "more" / WAVE.upper())
    return tmp_path / "clips"


def style(*arguments):
    """The options that each written file was made with."""
    done = CliRunner().invoke(app, ["motion", "style", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return [line.split(": ")[-1] for line in done.stdout.splitlines()]


def test_a_personality_is_its_effort_and_nothing_is_overwritten_unasked(clips, tmp_path):
    out = tmp_path / "out.bvh"
    realact("motion", "style", clips / WALK, out, "--personality", "-1,0,0,0,0")
    by_personality = out.read_bytes()
    assert "--force" in realact("motion", "style", clips / WALK, out, "--effort", "1,0,0,0", status=2).stderr
    style(clips / WALK, out, "--effort", "0.921,0,0,0.931", "--force")
    assert out.read_bytes() == by_personality


def test_a_personalitys_effort_shows_beside_an_expressivity(clips, tmp_path):
    manners = ["--personality", "HEHS"], ["--expressivity", "0.5,0,0"]
    for name, options in enumerate([*manners, manners[0] + manners[1]]):
        style(clips / "more" / WAVE.upper(), tmp_path / f"{name}.bvh", *options)
    assert len({path.read_bytes() for path in tmp_path.glob("*.bvh")}) == 3


def test_a_clip_with_no_stroke_to_repeat_is_pointed_out(clips, tmp_path):
    (note,) = realact("motion", "style", clips, tmp_path / "out", "--expressivity", "0,0,1").stderr.splitlines()
    assert WALK in note and "no stroke to repeat" in note


def test_a_crowd_has_different_movers_who_are_each_the_same_in_every_clip(clips, tmp_path):
    made = style(clips, tmp_path / "crowd", "--personality", "0,0,1,0,0", "--movers", 3, "--variation", 0.2)
    assert made[:3] == made[3:] and len(set(made)) == 3
    for options in made:
        traits = [float(each) for each in options.split()[1].split(",")]
        assert traits == pytest.approx([0, 0, 1, 0, 0], abs=0.2)
    assert len({path.read_bytes() for path in (tmp_path / "crowd").glob(f"mover*/{WALK}")}) == 3
    assert (tmp_path / "crowd" / "mover003" / "more" / WAVE.upper()).is_file()

    style(clips / WALK, tmp_path / "again.bvh", *made[1].split())
    assert (tmp_path / "again.bvh").read_bytes() == (tmp_path / "crowd" / "mover002" / WALK).read_bytes()


def test_with_variation_alone_each_file_has_a_mover_of_its_own_by_the_seed(clips):
    first, again, other = (style(clips, clips / "out", "--variation", 0.5, "--force", "--seed", n) for n in (1, 1, 2))
    assert first == again and len({*first, *other}) == 4


def test_a_bad_file_does_not_stop_a_folder(clips, tmp_path):
    (clips / "broken.bvh").write_text("HIERARCHY")
    error = realact("motion", "style", clips, tmp_path / "out", "--effort", "0,1,0,0", status=2).stderr
    assert "broken.bvh: no MOTION" in error and "1 of 3" in error
    assert sorted(path.name for path in (tmp_path / "out").rglob("*.*")) == [WAVE.upper(), WALK]


def test_joints_can_be_named(clips, tmp_path):
    (clips / WALK).write_text((clips / WALK).read_text().replace("Beta:LeftForeArm", "Beta:Unterarm"))
    with pytest.raises(InputError, match="--joint LeftForeArm="):
        style(clips / WALK, tmp_path / "out.bvh", "--personality", "LELS")
    assert style(clips / WALK, tmp_path / "out.bvh", "--personality", "LELS", "--joint", "LeftForeArm=Beta:Unterarm")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "say how to style it"),
        ("--personality HEHX", "did you mean"),
        ("--personality HEHS --effort 0,0,0,0", "either"),
        ("--effort 1,0,0", "four numbers"),
        ("--effort 0,2,0,0", "weight must be from -1 to 1"),
        ("--effort nan,0,0,0", "space must be"),
        ("--expressivity 0,0,0.5", "whole number"),
        ("--variation 3", "outside 0..1"),
        ("--movers 2", "name a folder"),
        ("--effort 1,0,0,0 --joint LeftHand", "our name and the file's"),
    ],
)
def test_bad_options_are_explained_and_write_nothing(clips, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        style(clips / WALK, tmp_path / "out.bvh", *options.split())
    assert list(tmp_path.iterdir()) == [clips]


def test_the_input_is_never_overwritten(clips):
    with pytest.raises(InputError, match="already uses"):
        style(clips, clips, "--effort", "1,0,0,0", "--force")
