import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from story_harness import deeds, feelings, member, read, reading, site, steps
from support import SHARED, need

from realact.base.errors import InputError
from realact.story.lexicon import Lexicon

THREE = "Cast: Ann (woman), Ben (man), Cy (man)\nScene 1\n"


@pytest.mark.parametrize(
    "text",
    [
        "Ann folds her arms.",
        "Ann folded her long thin arms.",
        "Ann is folding her arms.",
        "Ann's arms are crossed.",
        "ANN CROSSES HER ARMS.",
        "ann crosses her arms",
    ],
)
def test_any_form_of_a_phrase(text):
    assert deeds(text) == [("Ann", "fold_arms")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann shook her head and wrung her hands.", [("Ann", "shake_head"), ("Ann", "wring_hands")]),
        ("Ann's hands shake.", [("Ann", "tremble")]),
        ("Ann and Ben shake hands.", [("Ann", "shake_hands", "Ben")]),
        ("Ann waves cheerfully.", [("Ann", "wave")]),
        ("Ann, Ben and Cy nod.", [("Ann", "nod"), ("Ben", "nod"), ("Cy", "nod")]),
        ("Ann waves at Ben and Cy.", [("Ann", "wave", "Ben", "Cy")]),
        ("Ann waves at Ben and Cy nods.", [("Ann", "wave", "Ben"), ("Cy", "nod")]),
        ("Ann looks at Cy. He nods at her.", [("Ann", "look_at", "Cy"), ("Cy", "nod", "Ann")]),
        ("Ben waves at Cy, who nods.", [("Ben", "wave", "Cy"), ("Cy", "nod")]),
        ("Ann nods. Ben taps her shoulder.", [("Ann", "nod"), ("Ben", "touch", "Ann")]),
        ("Ben and Cy bow. They grin.", [("Ben", "bow"), ("Cy", "bow"), ("Ben", "grin"), ("Cy", "grin")]),
        ("Ann bows. The others clap.", [("Ann", "bow"), ("Ben", "clap"), ("Cy", "clap")]),
        ("Ann and Ben smile at each other.", [("Ann", "smile", "Ben"), ("Ben", "smile", "Ann")]),
        ("Ann nods. Smiling, Ben waves.", [("Ann", "nod"), ("Ben", "smile"), ("Ben", "wave")]),
        ("Ben nods. Tears run down her cheeks.", [("Ben", "nod"), ("Ann", "weep")]),
        ("Ann nods. A door slams.", [("Ann", "nod"), ("", "slam")]),
        ("Ann left. Ben looks left.", [("Ann", "leave"), ("Ben", "look_at")]),
        ("Ann does not smile or wave.", []),
        ("Ann neither nods nor bows, but she shrugs.", [("Ann", "shrug")]),
        ("Without smiling Ann waves.", [("Ann", "wave")]),
        ("Nobody laughs.", []),
        ("Ann stops laughing.", []),
        ("Neither Ann nor Ben smiles.", []),
        ("Ann can't help giggling.", [("Ann", "chuckle")]),
        ("(Enter ANN and BEN.) Exit Cy.", [("Ann", "enter"), ("Ben", "enter"), ("Cy", "leave")]),
        ("Ann wants to leave. She might cry.", []),
        ("Ben sees Ann wave.", [("Ben", "look_at", "Ann"), ("Ann", "wave")]),
        ("Ann turns the page. Ben passes the salt.", []),
        ("Exeunt.", [("Ann", "leave"), ("Ben", "leave"), ("Cy", "leave")]),
        ("Ben nods. His sister Ann hugs him.", [("Ben", "nod"), ("Ann", "touch", "Ben")]),
        ("Ben nods. His mother waves.", [("Ben", "nod")]),
        (
            "Cy nods. Ann taps Ben. They both bow.",
            [("Cy", "nod"), ("Ann", "touch", "Ben"), ("Ben", "bow"), ("Ann", "bow")],
        ),
        ("CLOSE ON Ann. She nods.", [("Ann", "nod")]),
        ("Ann can't stop laughing.", [("Ann", "laugh")]),
        ("Ann, not Ben, waves.", [("Ann", "wave")]),
        ("Not Ann but Ben waves.", [("Ben", "wave")]),
        ("Not only Ann but also Ben waves.", [("Ann", "wave"), ("Ben", "wave")]),
        ("Everyone but Ben waves.", [("Ann", "wave"), ("Cy", "wave")]),
        ("Everyone waves, except for Ben and Cy.", [("Ann", "wave")]),
        ("Nobody except Ben waves.", [("Ben", "wave")]),
        ("Ann waves at everyone but Ben.", [("Ann", "wave", "Cy")]),
        ("Ann waves at everyone but Ben nods.", [("Ann", "wave", "Ben", "Cy"), ("Ben", "nod")]),
        ("Ann waves not at Ben but at Cy.", [("Ann", "wave", "Cy")]),
        ("Ann, without Ben, leaves.", [("Ann", "leave")]),
        ("Ann, as Ben nods, waves.", [("Ben", "nod"), ("Ann", "wave")]),
        ("Ann nods rather than waves.", [("Ann", "nod")]),
        ("Ann is hugged by Ben.", [("Ben", "touch", "Ann")]),
        ("Ann makes Ben laugh.", [("Ben", "laugh")]),
        ("Ann tells Ben to leave.", []),
        ("Ann is about to leave.", []),
        ("Ben nods. Her wide grin widens.", [("Ben", "nod"), ("Ann", "grin")]),
    ],
)
def test_who_does_what_to_whom(text, expected):
    assert deeds(THREE + text) == expected


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Ann or Ben waves.", "Ann or Ben waves."),
        ("Ben's dog jumps.", "Ben's dog jumps"),
        ("His dog jumps.", "His dog jumps"),
        ("Ann waves. So does Ben.", "does Ben"),
    ],
)
def test_a_doubtful_doer_is_reported(text, phrase):
    assert [each.phrase for each in reading(THREE + text).not_understood] == [phrase]


def test_no_pronoun_means_a_narrator():
    text = "Ben nods. Ann nods.\nNarrator (V.O.): It was late.\nShe waves. Everyone bows."
    assert deeds(text)[2:] == [("Ann", "wave"), ("Ben", "bow"), ("Ann", "bow")]


def test_a_cast_is_found_without_a_list():
    story = read(
        "Zed waves at Ann. He bows. Rain falls on London. Mrs Oyelaran, a stern nurse, frowns. A tall man nods."
    )
    found = {each.name: each.avatar for each in story.cast}
    assert found == {"Zed": "man", "Ann": "woman", "Mrs Oyelaran": "woman", "Man": "man"}


def test_a_screenplay_introduces_people_by_full_name_and_age():
    made = reading("INT. HALL\n\nEDNA HOLT (50s, severe) waits. Her son DEV (20) enters.\n\nEDNA\nLate.\n\nHe nods.")
    assert [(each.name, each.avatar) for each in made.story.cast] == [("Edna Holt", "woman"), ("Dev", "man")]
    assert made.not_understood == []


def test_they_are_those_of_the_present_place():
    text = "INT. HALL\nCy nods.\n\nEXT. ROAD\nAnn nods. Ben nods. They bow."
    assert [each[0] for each in deeds(text) if each[1] == "bow"] == ["Ann", "Ben"]


def test_an_accent_is_the_same_however_it_is_saved():
    assert deeds("Cast: Zo\u00eb\nZoe\u0308 waves.") == [("Zo\u00eb", "wave")]


def test_a_printed_play():
    story = read("The Garden\n\nKIT. Shh! No.\nMR. LEE [grinning]: Why?\nKIT (softly). Because.\nBANG. Kit jumps.")
    said = [(each.who, each.say) for each in steps(story, "say")]
    assert (story.title, said) == ("The Garden", [("Kit", "Shh! No."), ("Mr Lee", "Why?"), ("Kit", "Because.")])


def test_who_is_said_to_catch_a_ball_intercepts():
    text = "Cast: Ann (LLLLH), Ben\nBen throws a ball to Ann"
    assert [member(text + end, "Ann").reaction for end in (".", ", who catches it.")] == ["protect", "intercept"]


def test_what_is_not_understood_is_reported_and_not_acted():
    text = THREE + "Ann juggles and bows wistfully.\nThe train leaves.\nDora waves.\nAnn leaves her bag."
    missed = [(each.line, each.phrase) for each in reading(text).not_understood]
    assert missed == [
        (3, "Ann juggles"),
        (3, "wistfully"),
        (4, "The train leaves"),
        (5, "Dora waves"),
        (6, "Ann leaves her bag"),
    ]
    assert deeds(text) == [("Ann", "bow")]


def test_directions_places_and_pace():
    first, second = steps(read("Ann slowly walks to the left. She points at the old clock."), "action")
    assert (first.place, second.place) == ("left", "clock")
    assert first.pace < second.pace


def test_whom_a_line_is_said_to():
    said = steps(read(THREE + 'Ann: Cy, listen.\nAnn (to Ben): You too.\n"No," Ben tells Cy.'), "say")
    assert [(each.who, each.toward) for each in said] == [("Ann", ("Cy",)), ("Ann", ("Ben",)), ("Ben", ("Cy",))]


def test_negation_reverses_the_evidence():
    assert member("Ann smiles.", "Ann").personality.agreeableness > 0.2
    assert member("Ann does not smile.", "Ann").personality.agreeableness < -0.2
    assert member("Ann isn't nervous.", "Ann").personality.neuroticism < 0
    assert feelings("Ann is not angry.") == []


def test_an_ambiguous_action_takes_the_meaning_that_recurs():
    assert member("Ann folds her arms. She ponders.", "Ann").meanings[0] == "thinking"
    assert feelings("Ann folds her arms.\nScene 2\nAnn scowls.")[0] == ("Ann", "angry")


def test_each_scene_has_its_own_emotion():
    text = "Scene 1\nAnn weeps.\nScene 2\nBen frightens Ann.\nScene 3\nAnn waits."
    assert feelings(text) == [("Ann", "sad"), ("Ann", "fear")]
    slight, strong = (steps(read(f"Ann is {how} angry."), "feel")[0].level for how in ("slightly", "very"))
    assert slight < 0.5 < strong


def test_the_author_overrides_every_inference():
    cast = "Cast:\nAnn: man, LLHHL, openness 0.3, role antagonist, warmth very cold, intercepts, in red\nScene 1\n"
    text = cast + "Ann weeps and trembles.\n[Ann: happy 0.4]"
    ann = member(text, "Ann")
    assert ann.personality.ocean == (0.3, -0.8, 0.8, 0.8, -0.8)
    assert (ann.role, ann.warmth, ann.reaction) == ("antagonist", "very cold", "intercept")
    assert (ann.avatar, ann.colour) == ("man", "#b83a3a")
    assert [(each.feel, each.level) for each in steps(read(text), "feel")] == [("happy", 0.4)]


def test_habits_suit_the_personality():
    warm, tense = (member(f"Cast: Ann ({each})\nAnn waits.", "Ann").habits for each in ("HHHHL", "LLLLH"))
    assert {"FOLD_ARMS", "WRING_HANDS"} <= {*tense} - {*warm}


def test_a_lexicon_of_ones_own_adds_and_replaces(tmp_path):
    (tmp_path / "mine.toml").write_text(
        '[meanings]\nwistful = { traits = "O++", emotion = "sad" }\n'
        '[actions]\njuggle = { phrases = "juggle", means = "playful", gesture = "beat_both" }\n'
        'salute = { phrases = ["wave"], means = "wistful", gesture = "BOW" }\n'
    )
    made = reading("Lexicon: mine.toml\nAnn juggled, and waves wistfully.", tmp_path / "a.story")
    story = made.story
    assert [each.gesture for each in steps(story, "action")] == ["BEAT_BOTH", "BOW"]
    assert (story.cast[0].meanings[0], made.not_understood) == ("wistful", [])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('[actions.x]\nphrases = "x"\ngesture = "WAVY"', "actions.x.gesture: there is no 'WAVY'; did you mean 'WAVE'?"),
        (
            '[actions.x]\nphrases = "x"\nmeans = "nervus"',
            "actions.x.means: there is no 'nervus'; did you mean 'nervous'?",
        ),
        ('[actions.x]\nphrases = "a||b"', "words, with | between alternatives"),
        ('[meanings.x]\ntraits = "Q+"', "meanings.x.traits: 'Q+' should be letters of OCEAN"),
    ],
)
def test_a_mistake_in_a_lexicon(tmp_path, entry, message):
    (tmp_path / "mine.toml").write_text(entry)
    with pytest.raises(InputError) as error:
        read("Lexicon: mine.toml\nAnn waves.", tmp_path / "a.story")
    assert "mine.toml" in str(error.value)
    assert message in str(error.value)


ACTIONS = Lexicon([], site().catalogue).actions
PHRASES = [(name, phrase) for name, action in ACTIONS.items() for phrase in action.phrases]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.sampled_from(PHRASES), st.data())
def test_a_built_in_phrase_is_acted_unless_it_is_negated(entry, data):
    name, phrase = entry
    words = " ".join(data.draw(st.sampled_from(place.split("|"))) for place in phrase.split())
    assert deeds(f"Cast: Ann\nAnn does {words}.") == [("Ann", name)]
    assert deeds(f"Cast: Ann\nAnn does not {words}.") == []


def table_of_the_paper(number):
    paper = SHARED / "papers" / "story-characters.txt"
    need(paper.exists(), "the paper's text")
    rows = paper.read_text().partition(f"TABLE {number}")[2].partition("\n\n")[2].partition("\n\n")[0]
    return rows.splitlines()[1:]


def test_the_papers_story_is_understood():
    made = reading("\n".join(table_of_the_paper(8)))
    story = made.story
    assert made.not_understood == []
    assert [each.seconds for each in story.scenes] == [90, 60, 60, 40, 60]
    ally, man = story.cast
    assert {"careful", "nervous", "defensive"} <= set(ally.meanings)
    assert (man.role, man.warmth) == ("helper", "very warm")
    assert [each.who for each in steps(story, "say")] == ["Man", "Ally", "Man", "Ally"]


def test_the_two_rows_of_table_9_give_different_people():
    tense, bashful = (member(row, "Ally") for row in table_of_the_paper(9))
    assert {"nervous", "anxious", "ill tempered"} <= set(tense.meanings)
    assert bashful.meanings[0] == "shy"
    assert tense.personality.agreeableness < -0.4 < 0.2 < bashful.personality.agreeableness
    assert tense.personality.neuroticism > 0.4 > 0 > bashful.personality.neuroticism
    assert "cold" in tense.warmth
    assert "warm" in bashful.warmth
