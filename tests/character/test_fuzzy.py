import json

import pytest
from bench_fuzzy import SkfuzzyModel, cases, evaluate
from support import realact

from realact.base.errors import InputError
from realact.character.affect import BASIC_EMOTIONS, Affect
from realact.character.fuzzy import shape_of, story_role_of
from realact.character.fuzzy_settings import FuzzySettings
from realact.character.personality import Personality
from realact.character.style import Manner
from realact.site.loading import SiteConfig

RULES = FuzzySettings()
# The paper's examples, with traits from 0 to 1 as it gives them.
CHEERFUL, HOSTILE, ALLY = (1, 0.1, 1, 1, 0), (0.9, 0.6, 0.1, 0.1, 0.86), (1, 1, 1, 1, 0)


def personality(unit_traits):
    return Personality(*(2 * trait - 1 for trait in unit_traits))


def test_there_are_32_rules_and_48_for_each_emotion_with_the_two_that_the_paper_prints():
    assert len(RULES.personality_rules) == 32
    assert {name: 3 * len(rules) for name, rules in RULES.emotion_rules.items()} == dict.fromkeys(BASIC_EMOTIONS, 48)
    assert RULES.personality_rules["LLLLL"] == ("hinder", "cold")
    assert RULES.emotion_rules["happy"]["protagonist, very warm"][2] == (2, 1, -2)


def test_the_labels_of_examples_1_and_4():
    first, fourth = (story_role_of(personality(each), RULES) for each in (CHEERFUL, ALLY))
    assert (first.role_label, first.warmth_label) == ("hinder", "very warm")
    assert (fourth.role_label, fourth.warmth_label) == ("protagonist", "very warm")
    assert fourth == pytest.approx((0.9338, 0.7498), abs=0.005)


@pytest.mark.parametrize(
    ("traits", "emotion", "level", "printed"),
    [
        (CHEERFUL, "happy", 1, (0.61, 0.36, -0.36)),
        (HOSTILE, "happy", 1, (0.36, 0.67, -0.37)),
        (HOSTILE, "sad", 1, (-0.62, -0.62, 0.62)),
        (ALLY, "angry", 0.3, (-0.2139, -0.4998, 0.2139)),
        (ALLY, "happy", 0.3, (0.69, 0.69, -0.3)),
    ],
)
def test_the_signs_of_shape_in_all_five_examples(traits, emotion, level, printed):
    shape = Manner(personality(traits)).shape(Affect.of({emotion: level}))
    assert all(ours * theirs > 0.04 for ours, theirs in zip(shape, printed, strict=True))


@pytest.mark.parametrize("emotion", ["happy", "disgust"])
def test_inference_agrees_with_scikit_fuzzy(emotion):
    peer = SkfuzzyModel(RULES, emotion)
    for case in cases(12):
        assert evaluate(RULES, emotion, *case) == pytest.approx(peer.evaluate(*case), abs=0.005)


def test_the_live_characters_interpolated_shape_is_close_to_exact_inference():
    for who, level in cases(40):
        exact = shape_of(story_role_of(who, RULES), "fear", level, RULES)
        assert Manner(who).shape(Affect.of({"fear": level})) == pytest.approx(exact, abs=0.05)


def test_a_site_replaces_single_rules_and_a_recording_keeps_them_all():
    rules = {
        "personality_rules": {"hhhhl": ["Helper", "very_cold"]},
        "emotion_rules": {"Sadness": {"helper,Very Cold": [[0, 0, 0], [2, 2, 2], [2, 2, 2]]}},
    }
    config = SiteConfig.from_table({"fuzzy": rules}, "site.toml")
    manner = Manner(personality(ALLY), config.fuzzy)
    assert (manner.part.role_label, manner.part.warmth_label) == ("helper", "very cold")
    assert min(manner.shape(Affect.of({"sad": 1}))) > 0.5
    assert SiteConfig.from_table(config.model_dump(mode="json"), "recording") == config


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"fuzzy": {"personality_rules": {"HHH": ["helper", "warm"]}}}, "L or H for each"),
        ({"fuzzy": {"personality_rules": {"HHHHH": ["helpr", "warm"]}}}, "did you mean 'helper'"),
        ({"fuzzy": {"emotion_rules": {"hapy": {}}}}, "did you mean 'happy'"),
        ({"character": {"reflex_tree": {"trait": "openness", "above": 5, "high": "avod", "low": "avoid"}}}, "'avoid'"),
    ],
)
def test_a_bad_rule_is_explained(table, message):
    with pytest.raises(InputError, match=message):
        SiteConfig.from_table(table, "site.toml")


def test_the_character_command_prints_what_a_personality_comes_to():
    report = json.loads(realact("character", "-1,-1,-1,-1,-1", "--emotion", "Sadness=1").stdout)
    assert (report["reaction"], report["role"], report["warmth"]) == ("avoid", "hinder", "cold")
    assert [value > 0 for value in report["shape"]] == [False, False, True]
    assert len(report["effort"]) == 4
    assert "0 to 1" in realact("character", "HEHS", "--emotion", "sad=2", status=2).stderr
