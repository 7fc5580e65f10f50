"""What an interaction leaves in the database."""

import pytest
from pytest import approx
from study_harness import HEAD, MEETING, SMALL, lab_of, written

from realact.bml.document import Head
from realact.bml.sent import SentBlock
from realact.messages.inputs import Status
from realact.messages.sensing import Body, Cue, Face, Frame
from realact.study.live.progress import progress
from realact.study.rows import BlockRow, EventRow, RoundRow, SampleRow

EXPERIMENTER = Body(7, (1.2, 1.3, 2.08), face=Face(0.0))


@pytest.fixture
def lab(tmp_path):
    with lab_of(written(tmp_path, HEAD + MEETING)) as lab:
        lab.begin()
        yield lab


def finished(lab):
    lab.run_to(None)
    (block,) = lab.store.rows(BlockRow)
    return block


def test_distance_and_smiling_are_weighed_by_time(lab):
    lab.stand(11, 2.0)
    lab.stand(4, 2.0, smile=0.9)
    lab.stand(5.5, 1.6)
    block = finished(lab)
    assert (block.seconds, block.visitor_smiles, block.character_smiles, block.partner_changes) == (20, 1, 1, 0)
    assert (block.distance_mean, block.distance_min) == approx((1.9, 1.6), abs=0.05)
    assert block.smiling_seconds == approx(4, abs=0.6)
    assert (block.distance_observed_seconds, block.smile_observed_seconds) == approx((20, 20), abs=0.5)
    series = lab.store.rows(SampleRow)
    during = [row for row in series if row.t <= 14][-1]
    assert (during.distance, during.smiling, during.phase) == (2.0, True, "engage")
    assert during.valence > series[0].valence and (series[0].t, series[-1].t) == (0, 20)


def test_a_sensor_that_falls_silent_measures_nothing_more(lab):
    lab.stand(2, 2.0, smile=0.9)
    block = finished(lab)
    assert block.smiling_seconds <= block.smile_observed_seconds == approx(2, abs=1)
    assert block.distance_observed_seconds == approx(2, abs=1)
    assert {(row.distance, row.smiling) for row in lab.store.rows(SampleRow) if row.t > 3.1} == {(None, None)}


def test_an_unplugged_sensor_gives_no_value_rather_than_zero(lab):
    lab.submit(Status("camera", False, lab.now(), "unplugged"))
    block = finished(lab)
    assert (block.smiling_seconds, block.visitor_smiles, block.distance_mean) == (None, None, None)
    assert (block.smile_observed_seconds, block.distance_observed_seconds) == (0, 0)
    assert [row.detail for row in lab.store.rows(EventRow, event="not_working")] == ["camera"]


def test_a_bystanders_face_is_no_look_at_the_participants(lab):
    for _ in range(100):
        lab.pass_time(0.2)
        lab.submit(Frame("camera", lab.now(), (Body(1, (0.0, 1.6, 1.5)), EXPERIMENTER)))
    block = finished(lab)
    assert (block.distance_mean, block.smiling_seconds, block.partner_changes) == (1.5, None, 0)


def test_the_measures_are_the_participants_though_the_experimenter_was_seen_first(lab):
    lab.stand(1, None, others=[EXPERIMENTER])
    lab.stand(19.5, 1.2, smile=0.9, others=[EXPERIMENTER])
    block = finished(lab)
    assert (block.distance_mean, block.visitor_smiles, block.partner_changes) == (1.2, 1, 1)
    assert block.smiling_seconds == approx(17.5, abs=1.5)
    assert progress(lab.procedure).blocks[0].other_person


def test_the_experimenter_does_not_stand_in_for_a_participant_who_walks_off(lab):
    lab.stand(8, 1.2, others=[EXPERIMENTER])
    lab.stand(12.5, None, others=[EXPERIMENTER])
    block = finished(lab)
    assert (block.distance_mean, block.partner_changes) == (1.2, 1)
    assert block.distance_observed_seconds == approx(8, abs=1)


def test_a_participant_who_is_lost_and_found_again_is_one_person(lab):
    lab.stand(5, 2.0)
    lab.stand(8, None)
    lab.stand(7.5, None, others=[Body(2, (0.0, 1.6, 2.0))])
    block = finished(lab)
    assert (block.partner_changes, block.distance_observed_seconds) == (0, approx(12, abs=1))


def test_a_key_pressed_before_the_beat_has_no_response_time(tmp_path):
    with lab_of(written(tmp_path)) as lab:
        lab.begin()
        lab.run_to("ready")
        lab.submit(Cue("throw", lab.now(), "rock"))
        lab.run_to("result")
        lab.throw("paper", after=0.3)
        assert [(row.visitor, row.response_seconds) for row in lab.store.rows(RoundRow)] == [
            ("rock", None),
            ("paper", 0.3),
        ]


def test_a_game_that_starts_again_has_other_hands(tmp_path):
    with lab_of(written(tmp_path, SMALL.replace("rounds = 2", "rounds = 6"))) as lab:
        lab.tap("consent", agrees=True)
        for _ in range(3):
            lab.tap("proceed")
            for _ in range(5):
                lab.throw("rock")
            lab.steer("restart_block")
        attempts = lab.store.rows(BlockRow, status="interrupted")
        assert len({tuple(row.character for row in lab.store.rows(RoundRow, block=each.id)) for each in attempts}) == 3


def test_the_events_hold_all_that_the_character_did(lab):
    lab.stand(20.5, 2.0, smile=0.9)
    events, sent = lab.store.rows(EventRow, block=finished(lab).id), lab.gave(SentBlock)
    nods = [
        each for block in sent for each in block.block.behaviours if isinstance(each, Head) and each.lexeme == "NOD"
    ]
    assert len(nods) == sum(row.event == "character_nod" for row in events) > 0
    named = {row.detail.rpartition("(")[2].rstrip(")") for row in events} | {"face.smile", "gaze.blink"}
    assert {block.source for block in sent if block.block.behaviours} <= named
    assert {"character_smile", "character_blink", "character_gaze", "phase"} <= {row.event for row in events}
