"""A participant carries on where they stopped, after a pause or a crash."""

import shutil

import pytest
from study_harness import HEAD, LIKING, MEETING, MOODS, SMALL, lab_of, written

from realact.study.live.progress import progress
from realact.study.rows import AnswerRow, BlockRow, EventRow, ParticipantRow, RoundRow, TrialRow

WITH_COMMENT = SMALL.replace('"Nice?" }', '"Nice?" }, { name = "say", kind = "text", text = "?" }')
CLIPS = '[[blocks]]\nname = "clips"\nkind = "videos"\nitems = { a = [], b = [] }\nquestionnaires = ["liking"]\n'


def crash(lab):
    """Give the data as a kill at this moment would leave it."""
    data = lab.store.folder.parent
    return shutil.copytree(data, data.with_name(f"{data.name}-crashed"), ignore=shutil.ignore_patterns("lock", "*-shm"))


def attempts(lab):
    return [(row.position, row.status, row.resumed) for row in lab.store.rows(BlockRow)]


def crash_after_a_game(study):
    with lab_of(study) as lab:
        lab.begin()
        lab.throw("rock")
        lab.throw("paper")
        lab.run_to(None)
        lab.tap("answer", question="nice", given=6)
        lab.tap("draft", question="say", text="It loo")
        return crash(lab), lab.screen


def test_a_finished_game_its_answers_and_half_a_sentence_outlive_a_crash(tmp_path):
    study = written(tmp_path, WITH_COMMENT)
    data, before = crash_after_a_game(study)
    with lab_of(study, data=data) as lab:
        assert "session of P001" in progress(lab.procedure).activity
        lab.steer("resume", participant="P001")
        assert lab.screen == before and (before.answers, before.drafts) == ({"nice": 6}, {"say": "It loo"})
        lab.tap("proceed", answers={"say": "It looked kind."})
        assert attempts(lab) == [(1, "complete", False), (2, "running", False)]
        first = lab.store.rows(BlockRow)[0]
        assert (len(lab.store.rows(RoundRow, block=first.id)), first.drafts) == (2, None) and first.seconds > 10


@pytest.mark.parametrize(("change", "page"), [(("May we?", "Shall we?"), "questions"), (("Nice?", "Kind?"), "text")])
def test_an_amendment_starts_the_block_again_only_if_it_changes_its_pages(tmp_path, change, page):
    data, _ = crash_after_a_game(written(tmp_path, WITH_COMMENT))
    with lab_of(written(tmp_path, WITH_COMMENT.replace(*change)), data=data, amendment="wording") as lab:
        lab.steer("resume", participant="P001")
        assert lab.screen.kind == page and len(lab.store.rows(BlockRow, status="running")) == 1


def test_a_crash_on_the_last_clip_goes_back_to_that_clip(tmp_path):
    study = written(tmp_path, HEAD + MOODS + CLIPS + LIKING)
    (tmp_path / "clips").mkdir()
    for _, clip in study.clips():
        study.clip_file(clip).write_bytes(b"a clip")
    with lab_of(study) as lab:
        lab.tap("consent", agrees=True)
        for given in (1, 2, 3):
            lab.tap("watched", clip=0)
            lab.tap("proceed", answers={"nice": given})
        data = crash(lab)
    with lab_of(study, data=data) as lab:
        lab.steer("resume", participant="P001")
        assert (lab.screen.title, lab.screen.watched) == ("Clip 4 of 4", False)
        lab.tap("cannot_play", clip=0)
        assert ".webm" in progress(lab.procedure).alert
        lab.tap("watched", clip=0)
        assert not progress(lab.procedure).alert
        lab.tap("proceed", answers={"nice": 4})
        trials = [row.id for row in lab.store.rows(TrialRow)]
        assert [(row.trial, row.value) for row in lab.store.rows(AnswerRow)] == list(
            zip(trials, range(1, 5), strict=True)
        )
        assert attempts(lab) == [(1, "complete", False)]


def test_whoever_is_dropped_after_a_crash_or_crashes_on_the_debrief_gets_their_code(tmp_path):
    study = written(tmp_path, WITH_COMMENT)
    data, _ = crash_after_a_game(study)
    with lab_of(study, data=data) as lab:
        lab.steer("drop", participant="P001")
        assert "Your code is P001" in lab.screen.text and attempts(lab) == [(1, "interrupted", False)]
        data = crash(lab)
    with lab_of(study, data=data) as lab:
        assert "Your code is P001" in lab.screen.text
    with lab_of(study, data=data) as lab:
        assert lab.screen.kind == "consent", "an orderly stop closes the debrief"
        lab.steer("debrief", participant="P001")
        assert "Your code is P001" in lab.screen.text


def test_an_exclusion_can_be_undone(tmp_path):
    with lab_of(written(tmp_path, HEAD + '[[blocks]]\nname = "hello"\ntext = "Hello."')) as lab:
        lab.begin()
        lab.steer("exclude", participant="P001", reason="the wrong row")
        lab.steer("reinstate", participant="P001")
        assert [(row.status, row.note) for row in lab.store.rows(ParticipantRow)] == [("complete", "")]


@pytest.mark.parametrize("seconds", [0.5, 60])
def test_a_pause_during_a_games_greeting_only_holds_it(tmp_path, seconds):
    with lab_of(written(tmp_path)) as lab:
        lab.begin()
        lab.run_to("greet")
        lab.steer("pause")
        lab.pass_time(seconds)
        lab.steer("go_on")
        lab.throw("rock")
        lab.throw("paper")
        lab.run_to(None)
        assert attempts(lab) == [(1, "running", False)] and lab.store.rows(BlockRow)[0].seconds < 25
        assert [row.visitor for row in lab.store.rows(RoundRow)] == ["rock", "paper"]
        assert not lab.store.rows(EventRow, event="restarted")


def test_a_pause_during_a_timed_meetings_greeting_flags_nobody(tmp_path):
    with lab_of(written(tmp_path, HEAD + MEETING)) as lab:
        lab.begin()
        lab.steer("pause")
        lab.pass_time(30)
        lab.steer("go_on")
        assert lab.screen.stage
        lab.run_to(None)
        assert [(row.seconds, row.resumed) for row in lab.store.rows(BlockRow, status="complete")] == [(20, False)]


def test_shuffled_items_keep_their_order_after_a_crash_and_their_place_is_stored(tmp_path):
    block = (
        '[[blocks]]\nname = "q"\nquestionnaires = ["g"]\n[questionnaires.g]\nbased_on = "godspeed"\nshuffle = true\n'
    )
    study = written(tmp_path, HEAD + block)
    with lab_of(study) as lab:
        lab.tap("consent", agrees=True)
        shown, data = [question.name for question in lab.screen.questions], crash(lab)
    with lab_of(study, data=data) as lab:
        lab.steer("resume", participant="P001")
        lab.tap("proceed", answers=dict.fromkeys(study.design.questions, 3))
        stored = sorted(lab.store.rows(AnswerRow), key=lambda row: row.position)
        assert [row.question for row in stored] == shown != list(study.design.questions)
