import pytest
from hypothesis import given
from hypothesis import strategies as st
from story_harness import deeds, lines, read

from realact.base.errors import InputError
from realact.base.sentences import sentence_spans
from realact.bml.document import Speech
from realact.bml.speech import Utterance, natural_times

FABLE = "A Fox met a Crow. The Fox bowed and smiled. The Crow nodded.\n\nVanity deceives the proud."
PLAY = """THE KETTLE

ACT I

[A kitchen.  Tom enters and
folds his arms.]

Tom.  Is the kettle on?  I asked
Mr. Gray to see to it.
How slow he is.

Mrs. Brook.  [_Smiling_.]  Yes, dear.  [She nods.]  It has been on since
Monday.  Have some tea.

Maid (bowing).  Tea, sir.

Tom.  Good.  [Exit Tom.
"""


def cast(text):
    return [each.name for each in read(text).cast]


@pytest.mark.parametrize("wife", ["MRS BROOK", "Mrs. Brook", "Lady Brook"])
def test_a_surname_alone_is_not_the_wife(wife):
    text = f"{wife} enters.\n\nBROOK: The gate is open.\n\nBROOK: I will shut it."
    assert cast(text) == [wife.title().replace(".", ""), "Brook"]
    assert [who for who, _ in lines(text)] == ["Brook", "Brook"]


def test_a_surname_alone_is_the_one_man_who_has_it():
    assert lines("DR WATSON enters.\n\nWATSON: Hello.") == [("Dr Watson", "Hello.")]


def test_two_titled_people_are_not_mixed_up():
    assert deeds("Mr Brook waves.\n\nMr Gray nods.") == [("Mr Brook", "wave"), ("Mr Gray", "nod")]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_printed_play_keeps_every_speech(gap):
    speeches = ["Tom.  Is the kettle on?", "Ada.  Yes, dear.  How tired you look!", "Tom.  No, madam."]
    text = gap.join(["[Tom enters.]", *speeches, "Ada.  [Smiling.]  Good."])
    assert cast(text) == ["Tom", "Ada"]
    assert lines(text) == [
        ("Tom", "Is the kettle on?"),
        ("Ada", "Yes, dear. How tired you look!"),
        ("Tom", "No, madam."),
        ("Ada", "Good."),
    ]
    assert ("Ada", "smile") in deeds(text)


def test_wrapped_speeches_and_directions_invent_nobody():
    assert cast(PLAY) == ["Tom", "Mrs Brook", "Maid"]
    assert lines(PLAY) == [
        ("Tom", "Is the kettle on? I asked Mr. Gray to see to it. How slow he is."),
        ("Mrs Brook", "Yes, dear."),
        ("Mrs Brook", "It has been on since Monday. Have some tea."),
        ("Maid", "Tea, sir."),
        ("Tom", "Good."),
    ]
    assert {("Mrs Brook", "smile"), ("Mrs Brook", "nod"), ("Maid", "bow")} <= set(deeds(PLAY))


def test_a_word_with_a_full_stop_in_prose_is_no_speaker():
    assert cast("Ann waves.\n\nThunder. Ann jumps.\n\nAnn nods.\n\nThunder. Ann frowns.") == ["Ann"]


@pytest.mark.parametrize("mark", ["_", "*"])
def test_directions_in_italics_are_acted(mark):
    plain = "ADA: ({0}rubbing her hands{0}) It is cold.\n\nTOM: ({0}looking about{0}) So it is."
    assert deeds(plain.format(mark)) == deeds(plain.format(""))
    assert [each[0] for each in deeds(plain.format(mark))] == ["Ada", "Tom"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FABLE, "line 1: cannot tell whether 'The Fox' is a character; add a line such as 'Cast:"),
        (FABLE.replace("Fox", "fox").replace("Crow", "crow"), "line 3: cannot tell whether 'Vanity' is a character"),
        ("Cast: Ann Holt, Tom Holt\nHOLT: Hello.", "line 2: more than one person is called HOLT"),
    ],
)
def test_a_doubtful_cast_is_asked_for(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_cast_list_settles_a_fable():
    assert deeds(f"Cast: Fox, Crow\n\n{FABLE}")[-3:] == [("Fox", "bow"), ("Fox", "smile"), ("Crow", "nod")]


@pytest.mark.parametrize(
    "sentences",
    [
        ["The T. rex lived here long before us.", "Dr. Lee found it in the year 1902."],
        [
            "It is approx. twelve metres long, e.g. a bus.",
            "See No. 4 at 3 p.m. today, and so will I.",
            "Is that not so?",
        ],
    ],
)
def test_captions_break_only_between_sentences(sentences):
    speech = Speech(id="s", text=" ".join(sentences))
    spoken = Utterance(speech, natural_times(speech))
    shown = [spoken.caption(tick / 10) for tick in range(int(spoken.end * 10))]
    assert list(dict.fromkeys(shown)) == sentences


@given(st.text("aT. !?\n)\u3002", max_size=40))
def test_sentences_lose_nothing(text):
    assert "".join("".join(text[start:end] for start, end in sentence_spans(text)).split()) == "".join(text.split())
