import json

import pytest
from study_harness import HEAD, LIKING, MEETING, MOODS, SMALL, lab_of, written

from realact.bml.sent import SentBlock
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.inputs import SetPersonality, Status
from realact.messages.outputs import Display, Emotion, Traits
from realact.messages.sensing import Cue
from realact.recording.entries import MADE_BY
from realact.recording.reader import Recording
from realact.recording.replay import Replay
from realact.study.rows import AnswerRow, BlockRow, EventRow, ParticipantRow, RoundRow

FIXED = SMALL.replace("rounds = 2", 'rounds = 2\nsettings.game.policy = "fixed"\nsettings.game.outcomes = ["visitor"]')
SMILES = (
    '[[factors]]\nname = "smiles"\n'
    'levels = { contingent = { mimicry.smiles = "contingent" }, yoked = { mimicry.smiles = "yoked" } }\n'
)


def replayed(lab, block, kind):
    steps = Replay(Recording(lab.store.folder / block.recording)).steps()
    return [(step.t, output) for step in steps for output in step.outputs if isinstance(output, kind)]


def test_nothing_is_kept_before_consent_or_after_a_refusal(tmp_path):
    with lab_of(written(tmp_path)) as lab:
        lab.stand(1, 2.0, smile=1.0)
        lab.submit(Cue("wave", lab.now()), Status("camera", False, lab.now()))
        lab.tap("proceed")
        lab.tap("consent", agrees=False)
        lab.tap("consent", agrees=True)
        assert "Nothing has been recorded" in lab.screen.text
        assert not lab.store.rows(ParticipantRow) + lab.store.rows(EventRow) + lab.gave(Cue)
        assert all(file.name.startswith(("study.sqlite", "lock")) for file in lab.store.folder.iterdir())


def test_each_block_starts_afresh_and_its_recording_replays_what_was_shown(tmp_path):
    with lab_of(written(tmp_path), realizer="stage") as lab:
        lab.pass_time(1234.5678)
        lab.tap("consent", agrees=True)
        shown = []
        for _ in range(2):
            lab.outputs.clear()
            lab.play_block()
            shown.append([sent.xml for sent in lab.gave(SentBlock)])
            assert lab.gave(Emotion)[0].mood == pytest.approx(0, abs=0.01)
        assert "P001" in lab.screen.text and "decided beforehand" not in lab.screen.text
        blocks = lab.store.rows(BlockRow, status="complete")
        assert [[sent.xml for _, sent in replayed(lab, block, SentBlock)] for block in blocks] == shown
        for block in blocks:
            config = json.loads(block.config)
            assert (config["seed"], block.version, block.policy) == (block.seed, MADE_BY, "fair")
            assert config["character"]["personality"]["extraversion"] == {"sunny": 1, "gloomy": -1}[block.condition]
            assert (block.distance_mean, block.smiling_seconds) == (None, None)
        assert {row.response_seconds for row in lab.store.rows(RoundRow)} == {0.2}
        assert lab.store.rows(ParticipantRow)[0].status == "complete"


def test_a_stale_tap_a_wrong_answer_and_a_missing_one_change_nothing(tmp_path):
    with lab_of(written(tmp_path, HEAD + '[[blocks]]\nname = "q"\nquestionnaires = ["liking"]\n' + LIKING)) as lab:
        consent_page = lab.screen.page
        lab.tap("consent", agrees=True)
        lab.tap("answer", question="nice", given=3, page=consent_page)
        lab.tap("answer", question="nice", given=9)
        lab.tap("proceed")
        assert (lab.screen.kind, lab.store.rows(AnswerRow)) == ("questions", [])
        lab.pass_time(2.5)
        lab.tap("answer", question="nice", given=3)
        lab.pass_time(1)
        lab.tap("answer", question="nice", given=4)
        assert [(row.value, row.response_seconds) for row in lab.store.rows(AnswerRow)] == [(4, 2.5)]


def test_a_block_waits_for_the_walk_from_the_tablet_and_walking_away_does_not_end_it(tmp_path):
    with lab_of(written(tmp_path)) as lab:
        lab.stand(1, 4.0)
        lab.begin()
        lab.stand(5, 4.0)
        assert not lab.screen.stage
        lab.stand(3, 2.0)
        assert lab.screen.stage
        lab.throw("rock")
        lab.steer("pause")
        lab.stand(3, None)
        lab.submit(Cue("leave", lab.now()), SetPersonality((0, 0, 0, 0, 0), lab.now()))
        lab.pass_time(120)
        lab.steer("go_on")
        lab.throw("paper")
        lab.run_to(None)
        assert [row.round for row in lab.store.rows(RoundRow)] == [1, 2]
        assert "leave" not in [cue.cue for cue in lab.gave(Cue)] and len(lab.gave(Traits)) == 1
        assert lab.store.rows(BlockRow)[0].seconds < 30


def test_a_repeated_round_and_a_corrected_throw_keep_what_was_read(tmp_path):
    with lab_of(written(tmp_path, FIXED)) as lab:
        lab.begin()
        lab.throw("rock")
        lab.throw("paper")
        lab.run_to("finish")
        lab.steer("repeat", round=1)
        assert lab.phase == "finish", "only the last round can be repeated"
        lab.steer("repeat", round=2)
        assert (lab.gave(Display)[-1].round, lab.gave(Display)[-1].visitor_score) == (2, 1)
        lab.throw("scissors")
        lab.run_to(None)
        lab.steer("correct", round=1, hand="paper")
        rounds = lab.store.rows(RoundRow)
        assert [(row.round, row.visitor, row.repeated) for row in rounds] == [
            (1, "rock", False),
            (2, "paper", True),
            (2, "scissors", False),
        ]
        assert (rounds[0].winner, rounds[0].corrected_visitor, rounds[0].corrected_winner) == (
            "visitor",
            "paper",
            "character",
        )
        assert {"repeated", "corrected"} <= {event.event for event in lab.store.rows(EventRow)}
        block = lab.store.rows(BlockRow)[0]
        assert [played for _, played in replayed(lab, block, Round)] == lab.gave(Round)
        lab.steer("drop", participant="P001", reason="felt unwell")
        assert block.policy == "fixed" and "decided beforehand" in lab.screen.text


def test_three_unseen_throws_pause_the_game_instead_of_ending_it(tmp_path):
    with lab_of(written(tmp_path)) as lab:
        lab.begin()
        lab.run_to("paused")
        assert "not seen" in lab.procedure.alert and not lab.screen.stage
        lab.steer("go_on")
        lab.throw("rock")
        assert [row.visitor for row in lab.store.rows(RoundRow)] == [None, None, None, "rock"]
        assert not lab.procedure.paused


def test_a_game_that_was_cut_is_played_again_flagged(tmp_path):
    study = written(tmp_path)
    with lab_of(study) as lab:
        lab.tap("consent", agrees=True)
        lab.play_block()
        lab.tap("proceed")
        lab.throw("rock")
    with lab_of(study, wanted=1) as lab:
        assert "The experimenter will start" in lab.screen.text
        lab.steer("resume", participant="P001")
        lab.play_block()
        attempts = [(row.position, row.status, row.resumed) for row in lab.store.rows(BlockRow)]
        assert attempts == [(1, "complete", False), (2, "interrupted", False), (2, "complete", True)]
        assert len(lab.store.rows(RoundRow)) == 5
        lab.steer("next_participant")
        assert lab.screen.kind == "notice", "there are enough participants"
        lab.steer("exclude", participant="P001", reason="knew the hypothesis")
        lab.steer("next_participant")
        lab.tap("consent", agrees=True)
        assert [(row.id, row.slot) for row in lab.store.rows(ParticipantRow)] == [("P001", 0), ("P002", 0)]


def test_pausing_a_timed_meeting_starts_it_again(tmp_path):
    with lab_of(written(tmp_path, HEAD + MOODS + MEETING)) as lab:
        lab.begin()
        lab.pass_time(5)
        lab.steer("pause")
        lab.steer("go_on")
        lab.tap("proceed")
        lab.run_to(None)
        attempts = [(row.status, row.resumed, row.seconds) for row in lab.store.rows(BlockRow, position=1)]
        assert attempts == [("interrupted", False, pytest.approx(5, abs=1)), ("complete", True, 20)]


def test_yoked_smiles_come_when_another_participant_was_answered(tmp_path):
    smiles = {"P001": (4.0, 3.5, 7.0), "P002": (9.0,)}
    with lab_of(written(tmp_path, HEAD + SMILES + MEETING)) as lab:
        for gaps in smiles.values():
            lab.tap("consent", agrees=True)
            for _ in range(2):
                lab.tap("proceed")
                for gap in gaps:
                    lab.pass_time(gap)
                    lab.submit(Cue("smile", lab.now()))
                lab.run_to(None)
            lab.steer("next_participant")
        (donor,) = lab.store.rows(BlockRow, participant="P001", condition="contingent")
        (yoked,) = lab.store.rows(BlockRow, participant="P002", condition="yoked")
        assert yoked.yoked_to == donor.id
        assert [t for t, sent in replayed(lab, yoked, SentBlock) if sent.source == "face.smile"] == [4.0, 7.5, 14.5]
        assert (yoked.visitor_smiles, yoked.character_smiles) == (1, 3)
