"""Mirrored nods, head tilt and lean, from Frames to the study's database."""

import math

from engine_harness import EngineHarness
from pytest import approx
from study_harness import HEAD, MEETING, lab_of, written

from realact.bml.document import Head, Posture
from realact.bml.sent import SentBlock
from realact.messages.outputs import Decision
from realact.messages.sensing import POSTURE_CUES, Body, Cue, Frame, HeadDirection
from realact.study.rows import BlockRow, EventRow

CONDITIONS = """
[[factors]]
name = "movements"
varies = "within"
levels.contingent = { mimicry.movements = "contingent", mimicry.delay = 1 }
levels.yoked = { mimicry.movements = "yoked" }
"""


def body(roll=0.0, lean=0.0, z=2.0, yaw=0.0):
    ahead = 0.5 * math.tan(math.radians(lean))
    joints = {
        f"{side}_{joint}": (x, y, depth)
        for side, x in (("left", -0.18), ("right", 0.18))
        for joint, y, depth in (("hip", 0.9, z), ("shoulder", 1.4, z - ahead))
    }
    return Body(1, (0.0, 1.6, z - ahead), joints, head_direction=HeadDirection(yaw, 0, roll))


def show(run, seconds, **pose):
    for _ in range(round(10 * seconds)):
        run.wait(0.1).step(Frame("camera", run.now, (body(**pose),)))


def mirrored(run):
    blocks = [(t, each.source) for t, each in run.log if isinstance(each, SentBlock)]
    return [(t, source.removeprefix("mirror.")) for t, source in blocks if source.startswith("mirror.")]


def test_tilt_and_lean_come_back_mirrored_after_the_delay():
    run = EngineHarness(scenario="mimicry", mimicry={"movements": "contingent", "delay": 2})
    show(run, 6, lean=12)  # A camera that is tipped.
    for pose in {"roll": 18}, {}, {"lean": 28}, {}, {"z": 1.8}:
        show(run, 2.5, **{"lean": 12} | pose)
    seen = [(each.time + 2, each.cue) for each in run.outputs(Cue) if each.cue in POSTURE_CUES]
    assert [cue for _, cue in seen] == ["tilt_right", "tilt_level", "lean_forward", "lean_upright"]
    assert mirrored(run) == seen
    assert "Aside_Left" in [each.lexeme for each in run.behaviours(Head)]
    assert any(each.decision == "interrupted" and each.source == "mirror.tilt_right" for each in run.outputs(Decision))
    leans = [pose.lexeme for each in run.behaviours(Posture, 4) for pose in each.poses if pose.part == "WHOLEBODY"]
    assert leans == ["LEAN_FORWARD", "UPRIGHT"]


def test_only_the_chosen_kinds_are_mirrored_and_nothing_once_the_visitor_has_gone():
    run = EngineHarness(scenario="mimicry", mimicry={"movements": "contingent", "mirror": ["nod"]})
    run.cue("arrive")
    start = run.until("engage").now
    for cue in "nod", "tilt_left":
        run.cue(cue)
    run.wait(5).cue("nod")
    run.cue("leave")
    run.cue("arrive")
    assert mirrored(run.wait(10)) == [(start + 4, "nod")]


def test_random_movements_take_no_notice_of_the_visitor():
    runs = [EngineHarness(scenario="mimicry", mimicry={"movements": "non-contingent"}) for _ in range(2)]
    for run in runs:
        run.cue("arrive")
        run.until("engage")
    runs[0].cue("nod")
    assert mirrored(runs[0].wait(60)) == mirrored(runs[1].wait(60))
    assert len(mirrored(runs[0])) >= 4


def test_yoked_movements_are_those_of_an_earlier_block_and_facing_is_timed(tmp_path):
    with lab_of(written(tmp_path, HEAD + CONDITIONS + MEETING)) as lab:
        for cues in ("nod", "lean_back"), ("tilt_left",):
            lab.tap("consent", agrees=True)
            for _ in range(2):
                lab.tap("proceed")
                for yaw in [0] * 30 + [50] * 20:
                    lab.pass_time(0.1)
                    lab.submit(Frame("camera", lab.now(), (body(yaw=yaw),)))
                for cue in cues:
                    lab.pass_time(2)
                    lab.submit(Cue(cue, lab.now()))
                lab.run_to(None)
            lab.steer("next_participant")
        (donor,) = lab.store.rows(BlockRow, participant="P001", condition="contingent")
        (yoked,) = lab.store.rows(BlockRow, participant="P002", condition="yoked")
        assert yoked.yoked_to == donor.id
        for block in donor, yoked:
            events = lab.store.rows(EventRow, block=block.id, event="character_mirror")
            assert [(each.t, each.detail) for each in events] == [(approx(8), "nod"), (approx(10), "lean_back")]
        assert (yoked.facing_seconds, yoked.facing_observed_seconds) == approx((3, 6), abs=0.6)
