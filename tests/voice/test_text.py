"""From written text to phonemes."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import need_program

from realact.base.errors import RunError
from realact.voice import espeak
from realact.voice.normalise import normalise
from realact.voice.phonemes import english, lexicon, tokens_of


def phones(text, pronunciations=None):
    spelled = english(tokens_of(text, pronunciations or {}), british=False)
    return [" ".join(each.phone for each in token if each.phone) for token in spelled]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("1,250,013 3.14 007 -4", "one million two hundred and fifty thousand and thirteen three point one four "
         "zero zero seven minus four"),
        ("1905 2007 1980s 1914\u20131918", "nineteen oh five two thousand and seven nineteen eighties "
         "nineteen fourteen to nineteen eighteen"),
        ("On 3 May, or Jan. 22nd", "On the third of may or january twenty second"),
        ("2024-05-03", "the third of may twenty twenty four"),
        ("25/12/1999", "the twenty fifth of december nineteen ninety nine"),
        ("3/4/2020", "three four twenty twenty"),
        ("9:00 14:05 9am-5pm", "nine o'clock fourteen oh five nine A. M. to five P. M."),
        ("$5 million, £1.01, $0.50", "five million dollars one pound and one penny fifty cents"),
        ("1 km, 5km, 20 °C, 3.5%, 1½", "one kilometer five kilometers twenty degrees celsius "
         "three point five percent one and one half"),
        ("Dr. Lee of Baker St. in St. Louis", "doctor Lee of Baker street in saint Louis"),
        ("Henry VIII's wives, World War II", "Henry the eighth's wives World War two"),
        ("Plan A, e.g. No. 5 & the U.S.A.", "Plan A. for example number five and the U. S. A."),
        ("Café 😀 don\u2019t www.museum.org", "Cafe don't W. W. W. dot museum dot org"),
    ],
)  # fmt: skip
def test_text_is_read_as_a_person_would(written, said):
    assert " ".join(normalise(written.split())).split() == said.split()


@settings(max_examples=60)
@given(st.text(max_size=20) | st.text("0123456789$.,:/-%' AVIXapmst", max_size=30))
def test_any_text_gives_phonemes_for_each_token(text):
    assert len(english(tokens_of(text, {"a b": "c"}), british=True)) == len(text.split())


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("Zorbin", "Z AO R B IH N"),
        ("blickets", "B L IH K AH T S"),
        ("XKCD", "EH K S K EY S IY D IY"),
        ("Nooooo", "N OW"),
        ("flavour", "F L EY V ER"),
    ],
)
def test_a_word_outside_the_dictionary_is_still_said(word, expected):
    assert [phone.rstrip("012") for phone in lexicon().phones(word)] == expected.split()


def test_neighbours_choose_between_homographs():
    assert phones("I live here")[1] == "L IH1 V"
    assert phones("a live show")[1] == "L AY1 V"
    assert phones("Please close it")[1].endswith("Z")
    assert phones("too close")[1].endswith("S")


def test_a_site_respells_words_and_phrases():
    table = {"Siobhan": "shiv on", "van Gogh": "van go", "WHO": "W.H.O."}
    assert phones("SIOBHAN's van Gogh!", table) == [" ".join(phones("shiv on's")), " ".join(phones("van go")), ""]
    assert phones("who", table) == phones("who") != phones("WHO", table)


def test_only_real_pauses_are_marked():
    tokens = tokens_of('Dr. Lee (a friend) - said "why?" Then, nothing', {})
    assert [token.mark for token in tokens] == ["", ",", "", ",", ",", "", "?", ",", "."]
    assert [token.say for token in tokens if token.ends_sentence] == ['"why?"', "nothing"]


def test_espeak_keeps_each_tokens_sounds_together():
    need_program(espeak.PROGRAM)
    spelled = espeak.phonemes(tokens_of("Ich habe 21 Äpfel - [[ja]]", {}), "de")
    said = ["".join(each.phone for each in token) for token in spelled]
    assert "tsvants" in said[2]
    assert said[3].endswith("l")
    assert not said[4]


def test_a_missing_espeak_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(RunError, match="needs the espeak-ng program"):
        espeak.phonemes(tokens_of("Bonjour", {}), "fr")
