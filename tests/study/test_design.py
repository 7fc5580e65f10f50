import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from study_harness import GAME, HEAD, LIKING, MOODS, SMALL, written
from support import ROOT, realact

from realact.base.errors import InputError
from realact.character.personality import NAMED_TYPES
from realact.study.design import Design
from realact.study.questions import Question
from realact.study.study import Study

VIDEOS = '[[blocks]]\nname = "clips"\nkind = "videos"\nitems.wave = []\nquestionnaires = ["liking"]\n'


def test_the_game_study_crosses_the_four_named_types_and_asks_the_thesis_questions():
    study = Study(ROOT / "config/study-rps.toml")
    game = next(block for block in study.design.blocks if block.name == "game")
    personalities = [study.behaviour(game, each).character.personality for each in study.design.conditions.values()]
    assert personalities == [NAMED_TYPES[name] for name in ("LELS", "LEHS", "HELS", "HEHS")]
    pages = [study.design.questionnaires[name] for name in game.questionnaires]
    assert [len(page.questions) for page in pages] == [11, 2]
    assert "myself" not in pages[0].text
    assert [item.score(2) for item in pages[0].items_of("perceived_stability")] == [6, 2]


@pytest.mark.parametrize(("name", "line"), [("smile", "yoked, contingent"), ("videos", "10 trials, pairs")])
def test_check_outlines_the_shipped_designs(name, line):
    assert line in realact("study", "check", ROOT / f"config/study-{name}.toml").stdout


def test_settings_lie_over_the_site_in_layers_and_cloning_is_off(tmp_path):
    (tmp_path / "lab.toml").write_text(
        'sensors = ["none"]\ngame = { rounds = 9, pace = "thesis" }\ncharacter.expressivity.adopt = 0.8'
    )
    study = written(
        tmp_path,
        f'site = "lab.toml"\n{HEAD}Settings.Character.Personality = "hehs"\n'
        '[[factors]]\nname = "E"\nlevels = { low = { character.personality.Extraversion = -1 }, high = {} }\n'
        + GAME
        + LIKING,
    )
    config = study.behaviour(study.design.blocks[0], study.design.conditions["low"])
    assert config.character.personality == NAMED_TYPES["LEHS"]
    assert (config.game.rounds, config.game.pace, config.character.expressivity.adopt) == (2, "thesis", 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALL.replace('["liking"]', '["likin"]'), r"blocks\[1\]: there is no questionnaire 'likin'; did you mean"),
        (SMALL.replace("LELS", "LOLS"), "block 'game' in gloomy: character.personality: .*did you mean 'LELS'"),
        (SMALL.replace("game.rounds", "game.round"), "game.round: unknown key; did you mean 'rounds'"),
        (SMALL.replace("game.rounds = 2", 'sensors = ["webcam"]'), "Equipment belongs in the site file"),
        (SMALL.replace("game.rounds = 2", 'scenario = "mimicry"'), "is mimicry: give it seconds"),
        (SMALL.replace("game.rounds = 2", "character.expressivity.adopt = 1"), "remove `adopt`"),
        (SMALL.replace("game.rounds = 2", 'game.policy = "fixed"'), "outcomes"),
        (SMALL.replace("gloomy", "Sunny"), "the condition 'sunny' is given twice"),
        (SMALL.replace("levels.gloomy", 'levels."a/b"'), r"factors\[1\].levels.a/b.*letters, digits"),
        (SMALL.replace('"nice"', '"mood"'), "'mood' is given twice"),
        (SMALL.replace('"nice"', '"=1+1"'), "cannot name a column"),
        (SMALL.replace('"Nice?"', '"Nice?", labels = ["a", "b", "c"]'), "3 labels for 7 points"),
        (SMALL.replace('"Nice?"', '"Nice?", kind = "side"'), 'go with compare = "pairs"'),
        (SMALL + 'scores.total = ["-nise"]', "did you mean 'nice'"),
        (SMALL + 'based_on = "tpi"', "did you mean 'tipi'"),
        (HEAD + '[[blocks]]\nname = "x"', "this block is empty"),
        (HEAD + MOODS + VIDEOS + VIDEOS.replace("clips", "more").replace("[]", '["-x"]') + LIKING, "made differently"),
        (MOODS + GAME + LIKING, "title: this key is required"),
        (HEAD + "".join(MOODS.replace("mood", f"f{n}") for n in range(9)) + GAME + LIKING, "at most 8"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_is_named_with_its_remedy(tmp_path, text, message):
    with pytest.raises(InputError, match=f"study.toml: .*{message}"):
        written(tmp_path, text)


KEYS = st.sampled_from([*Design.model_fields, "name", "levels", "kind", "questions", "labels", "based_on", "scores"])
VALUES = st.recursive(
    st.sampled_from(["", "tipi", "videos", "x", 0, -1, 1.5, True]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=10,
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from(["factors", "blocks", "questionnaires", "consent"]), VALUES)
def test_any_table_is_a_design_or_an_input_error(key, value):
    table = {"title": "t", "consent": {"text": "c"}, "blocks": [{"name": "b", "text": "t"}], key: value}
    try:
        design = Design.from_table(table, "file")
    except InputError as error:
        assert str(error).startswith("file: ")
    else:
        assert Design.from_table(design.model_dump(mode="json"), "file") == design


@pytest.mark.parametrize(
    ("table", "good", "bad"),
    [
        ({}, 7, [0, 8, 1.5, "3", None]),
        ({"kind": "choice", "labels": ["a", "b"]}, 2, [3, "a"]),
        ({"kind": "number", "low": 0}, 0.5, [-1, float("inf")]),
        ({"kind": "text"}, "x", [" ", 3, "x" * 5001]),
        ({"kind": "side"}, -1, [2]),
    ],
)
def test_only_a_real_answer_is_taken(table, good, bad):
    question = Question.from_table({"name": "q", "text": "?", **table}, "file")
    assert good in question.reply(good)
    for each in bad:
        with pytest.raises(ValueError, match="not an answer"):
            question.reply(each)
