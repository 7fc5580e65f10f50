"""The stage, stories and BVH files give a personality the same speed, extent and Effort."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from mocap_checks import BvhMeasures
from typer.testing import CliRunner

from realact import Cue, Personality, SentBlock, load_site
from realact.character.affect import CALM
from realact.character.style import style_of
from realact.cli.app import app
from realact.messages.style import Style
from realact.motion.laban.clips import Mover, perform
from realact.motion.mocap.figure import read_figure

CLIP = "bandai_wave_right_hand_normal.bvh"
PERSONALITIES = ["0,0,0,0,1", "0,0,0,0,-1", "0,0,1,0,0", "0,0,-1,0,1", "0.5,-0.8,-0.4,0.6,0.3"]


def run(*arguments):
    done = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def restyled(data, out, *options):
    run("motion", "style", data / "bvh" / CLIP, out, *options)
    return BvhMeasures(out, CLIP)


def style_of_the_wave(blocks):
    wave = etree.fromstring(next(xml for xml in blocks if '"WAVE"' in xml))
    values = wave.find(".//{*}gesture[@lexeme='WAVE']//{*}style").attrib
    return Style(**{name: float(value) for name, value in values.items()})


def on_the_stage(personality):
    engine = load_site(personality=personality, scenario="encounter").engine()
    outputs = [*engine.step(0.0, [Cue("arrive", 0.0)]), *engine.step(0.0, [Cue("wave", 0.0)])]
    return style_of_the_wave(each.xml for each in outputs if isinstance(each, SentBlock))


def in_a_story(personality, folder):
    script, trace = folder / "wave.story", folder / "wave.jsonl"
    script.write_text(f"Cast:\n  Nora: {personality.replace(',', ' ')}\n\nScene 1\n\n[Nora: calm]\nNora waves.\n")
    run("story", script, "--virtual", "--trace", trace)
    return style_of_the_wave(json.loads(line).get("xml", "") for line in trace.read_text().splitlines())


@pytest.mark.parametrize("personality", PERSONALITIES)
def test_stage_story_and_file_agree(personality, data, tmp_path):
    calm = style_of(Personality.parse(personality), CALM)
    for live in on_the_stage(personality), in_a_story(personality, tmp_path):
        assert live.extent == pytest.approx(calm.extent, abs=1e-3)
        # A live character is never quite calm.
        assert live.speed == pytest.approx(calm.speed, rel=0.04)
        assert live.effort == pytest.approx(calm.effort, abs=0.2)

    take, source = restyled(data, tmp_path / "out.bvh", "--personality", personality), data / "bvh" / CLIP
    assert BvhMeasures(source).seconds / take.seconds == pytest.approx(calm.speed, rel=0.01)
    expected = perform(read_figure(source), Mover(calm.effort, calm.speed, calm.extent))
    np.testing.assert_allclose(take.values, expected.bvh.values, atol=1e-5)


def test_a_clone_replaces_speed_and_extent_in_a_file_as_on_the_stage(data, tmp_path):
    clone = "--expressivity", "0.3,-0.5,0"
    alone = restyled(data, tmp_path / "alone.bvh", *clone)
    # These two have nearly the same Effort, and the tables' opposite speeds and extents.
    bold, shy = (restyled(data, tmp_path / f"{each}.bvh", "--personality", each, *clone) for each in ("HEHS", "LELS"))
    assert (bold.seconds, shy.seconds) == pytest.approx((alone.seconds, alone.seconds), rel=0.1)
    assert bold.hand_speed() == pytest.approx(shy.hand_speed(), rel=0.1)


@pytest.mark.parametrize(
    ("trait", "sudden"), [("conscientiousness", -1), ("extraversion", 1), ("agreeableness", -1), ("neuroticism", 1)]
)
def test_each_trait_alone_is_sudden_and_sustained_as_table_ii_says(trait, sudden):
    quick, slow = (style_of(Personality(**{trait: level}), CALM).speed for level in (sudden, -sudden))
    assert slow < 0.9 and quick > 1.15


@given(st.lists(st.floats(-1, 1), min_size=5, max_size=5), st.sampled_from([2, 4]), st.floats(0, 1))
def test_more_extraversion_or_neuroticism_is_never_slower(traits, trait, share):
    more = [value + share * (1 - value) * (index == trait) for index, value in enumerate(traits)]
    before, after = (style_of(Personality(*np.clip(each, -1, 1)), CALM).speed for each in (traits, more))
    assert after > before - 1e-9
