from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from story_harness import lines, read, reading, site
from support import ROOT

from realact.base.durations import read_duration, split_duration
from realact.base.errors import InputError
from realact.site.story import load_story
from realact.story import script
from realact.story.report import describe

DIALOGUE = [("Ann", "Good morning."), ("Ben", "Is it?")]


@pytest.mark.parametrize(
    "text",
    [
        "Ann: Good morning.\nBen: Is it?",
        "ANN\nGood morning.\n\nBEN (V.O.)\nIs it?",
        "          ANN\n     Good\n     morning.\n\n          BEN\n     (frowning)\n     Is it?",
        "ANN\n\nGood morning.\n\nBEN\n\nIs it?",
        "<Ann> Good morning.\n< Ben >Is it?",
        "<Ann>: \u201cGood morning.\u201d <Action>: She waves. <Ben> Is it?",
        "**Ann:** Good morning.\r\n\r\n**Ben:** Is it?\r\n",
        "ann: Good morning.\rben: Is it?",
        '"Good morning," says Ann.\nBen frowns. "Is it?"',
        "Ann says, 'Good morning.'\n'Is it?' asked Ben.",
        'Ann waves at Ben. "Good morning."\n"Is it?"',
        "Scene\tScript\tActions\tTime\n1\t<Ann> Good morning.\tShe waves.\t10\"\n2\t<Ben> Is it?\t\t1'",
        "| Scene | Script | Actions |\n|---|---|---|\n| 1 | <Ann> Good morning. | She waves. |\n| 2 | <Ben> Is it? | |",
        "MORNING\nby Some One\n\nFADE IN:\n\nINT. HALL - DAY\n\nANN\nGood morning.\n\nBEN\nIs it?\n\nTHE END",
    ],
)
def test_every_layout_gives_the_same_dialogue(text):
    assert lines(text) == DIALOGUE


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("1'30\"", 90),
        ("1\u201930\u201d", 90),
        ('40"', 40),
        ("40''", 40),
        ("1'", 60),
        ("(1:30)", 90),
        ("90 s", 90),
        ("2 minutes and 5 seconds", 125),
        ("1,5 min", 90),
        ("40", None),
        ("4 men", None),
    ],
)
def test_durations(text, seconds):
    assert read_duration(text) == seconds


def test_a_time_of_day_in_a_heading_is_no_duration():
    assert split_duration("INT. BAR - 9:30") == ("INT. BAR - 9:30", None)
    assert split_duration("Scene 2 - 1'30\"") == ("Scene 2", 90)


def test_scenes_have_titles_and_durations():
    story = read(
        'Act I\nScene 1: Dawn (20")\nAnn waves.\n\n## Noon\nDuration: 1 min\nAnn nods.\nSCENE THREE\nAnn bows.\n5 s'
    )
    assert [(each.title, each.seconds) for each in story.scenes] == [
        ("Scene 1: Dawn", 20),
        ("Noon", 60),
        ("SCENE THREE", 5),
    ]


def test_a_cast_list_ends_where_the_story_begins():
    story = read("Cast:\n- Ann, a woman\n\n- Old Tom (man)\nAnn: Hello.\nTom nods.")
    assert [(each.name, each.avatar) for each in story.cast] == [("Ann", "woman"), ("Old Tom", "man")]
    assert [(step.who, step.line) for step in story.scenes[0].steps] == [("Ann", 5), ("Old Tom", 6)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "nothing happens in it"),
        ("It is dark.", "line 1: nobody is in this story"),
        ("Cast: Ann, Ben\nAnne: Hello.", "line 2: Anne is not in the cast; add them to it, or did you mean 'Ann'?"),
        ("Ann waves.\nDuration: soon", "line 2: 'soon' is not a duration"),
        ("Scene 1 (61 min)\nAnn waves.", "line 1: a scene must last"),
        ('Scene 1 (5")\nAnn waves.\n10"', "line 3: this scene has a duration already"),
        ("Ann waves.\n[Ann: angry 2]", "line 2: Ann: angry needs a number from 0 to 1"),
        ("Ann waves.\n[Ann: angri 0.5]", "line 2: Ann: 'angri' is not an emotion; did you mean 'angry'?"),
        ("Cast:\nAnn: 2, 0, 0, 0, 0\nScene 1\nAnn waves.", "line 2: Ann: openness 2 is outside -1..1"),
        ("Cast:\nAnn: role villain\nScene 1\nAnn waves.", "line 2: Ann: 'villain' is not a role"),
        ("Cast:\nAnn: at 50 0\nScene 1\nAnn waves.", "line 2: Ann: 'at 50 0' is off the stage"),
        ("Places:\ndoor: yonder\nScene 1\nAnn waves.", "line 2: door: say where it is"),
        ('Ann waves.\n[Ann: <locomotion target="1 1"/>]', "line 2: Ann: write a walk in words"),
        ("Ann waves.\n[Ann: <gesture]", "line 2: Ann: "),
        ("Ann waves" + " and waves" * 200, "line 1: a sentence has at most 250 words"),
        ("Ann waves" + " and waves" * 1000, "line 1: a paragraph has at most 10000 letters"),
        ("".join(f"P{number}: Hi.\n" for number in range(21)), "line 21: P20 is one too many"),
    ],
)
def test_a_mistake_names_the_file_and_the_line(text, message):
    with pytest.raises(InputError) as error:
        read(text)
    assert str(error.value).startswith("test.story: ")
    assert message in str(error.value)


def test_a_script_as_windows_saves_it(tmp_path):
    original = ROOT / "scenarios" / "strangers.story"
    saved = tmp_path / "saved.story"
    saved.write_bytes(original.read_text().replace("\n", " \r\n").encode("utf-8-sig"))
    assert load_story(saved, site())[1].story.scenes == load_story(original, site())[1].story.scenes


PIECES = [
    *("Ann", "Ben", "ANN", "she", "He", "they", "the man", "a girl", "his", "'s", "Everyone", "each other", "who"),
    *("waves", "folds her arms", "not", "n't", "and", "then", "at", "to the left", "says", "nervously", "left", "face"),
    *(
        "Cast:",
        "Places:",
        "Scene 1",
        "Title:",
        "<Ann>",
        "<Action>",
        "Ann:",
        "[Ann:",
        "angry 0.5",
        "HHHHL",
        "at 1 2",
        "1",
    ),
    *("\n", "\n", "\n\n", "\t", "|", ",", ".", ":", "(", ")", "[", "]", '"', "'", "\u201c", "#", "-", '40"', "<", "?"),
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30), st.sampled_from([" ", ""]))
def test_any_text_is_a_story_or_one_clear_error(pieces, between):
    try:
        story = read(between.join(pieces), Path("any.story"))
    except InputError as error:
        assert str(error).startswith("any.story: ")
    else:
        names = {each.name for each in story.cast}
        assert len(names) == len(story.cast)
        assert all(step.who in names | {""} for scene in story.scenes for step in scene.steps)
        assert "Cast" in describe(reading(between.join(pieces)), explain=True)


def test_a_list_has_a_limit():
    with pytest.raises(InputError, match="line 202: a list has at most 200 entries"):
        lines("Places:\n" + "".join(f"door{number}: left\n" for number in range(300)) + "Scene 1\nAnn waves.")


def test_the_opening_is_judged_as_a_title_page_only_once(monkeypatch):
    searched, ended = [], script._ENDED
    monkeypatch.setattr(
        script, "_ENDED", SimpleNamespace(search=lambda text: searched.append(text) or ended.search(text))
    )
    read("Lights up\n\nAnn waves.\n\n" + "Cast:\n" * 200)
    assert len(searched) < 20
