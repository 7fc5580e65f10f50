import gc
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from bml_blocks import tangles
from hypothesis import given, settings
from stage_harness import Listener

from realact.bml.document import FaceLexeme, PostureElement
from realact.bml.reader import read_block, read_blocks
from realact.bml.sent import SentBlock
from realact.messages.world import World
from realact.motion.pose import JOINTS
from realact.realizers.stage import StageRealizer
from realact.realizers.stage.bvh import BvhExport
from realact.realizers.stage.file_player import FilePlayer
from realact.runtime.ports import Step
from realact.runtime.stepping import Stepper
from realact.runtime.virtual_time import run_virtual, virtual_steps
from realact.sensors.visitor import ScriptedVisitor
from realact.site.loading import load_site


def send(stage, now, xml):
    stage.observe(Step(now, [], [SentBlock("a", read_block(xml).block, xml, "high", "test", now)]))


@pytest.mark.parametrize("personality", ["HEHS", "LELS"])
def test_it_performs_all_that_the_engine_sends(personality):
    listener = Listener()
    engine = load_site(personality=personality, simulated=True).engine()
    run_virtual(engine, [StageRealizer({}), ScriptedVisitor(None, 1), listener], 240)
    assert listener.warnings == []
    assert len(dict(listener.progress)) == len(listener.progress) > 1000


def test_memory_stays_flat():
    rig = Stepper(load_site(simulated=True).engine(), [StageRealizer({}), ScriptedVisitor(None, 1)])
    steps, counts = virtual_steps(rig, 1e6), []
    for _ in range(2):
        assert sum(1 for _ in islice(steps, 8000)) == 8000
        gc.collect()
        counts.append(len(gc.get_objects()))
    assert counts[1] - counts[0] < 1500


def test_a_reaction_moves_in_the_next_frame():
    still, reacting = StageRealizer({}), StageRealizer({})
    send(reacting, 1.0, '<gesture lexeme="WAVE"/>')
    arm = JOINTS.index("RightForeArm")
    change = [
        np.abs(reacting.pose(now).rotations - still.pose(now).rotations)[0, arm].max() for now in (1.0, 1 + 1 / 60)
    ]
    assert change[0] == 0 < change[1]


def test_a_gaze_follows_the_world():
    stage = StageRealizer({})
    send(stage, 0, '<gazeShift target="visitor"/>')
    head = JOINTS.index("Head")
    before = stage.pose(2).rotations[0, head, 1]
    stage.observe(Step(2, [], [World({"visitor": (2.0, 1.6, 2.0)})]))
    assert stage.pose(4).rotations[0, head, 1] > before + 0.1


def test_captions_follow_the_speech_and_go_when_it_is_interrupted():
    stage = StageRealizer({})
    send(stage, 0, '<bml id="a"><speech start="1">One two three four. Five six seven eight nine ten.</speech></bml>')
    assert [stage.caption(now) for now in (0.5, 1.1, 3)] == [
        "",
        "One two three four.",
        "Five six seven eight nine ten.",
    ]
    send(stage, 3, '<bml id="stop" bmla:interrupt="a"/>')
    assert stage.caption(3.01) == ""


def test_asking_for_a_pose_loses_no_feedback():
    stage = StageRealizer({})
    send(stage, 0, '<bml id="a"><wait id="w" duration="1"/></bml>')
    stage.pose(2)
    assert stage.next_due() == 0
    assert [(each.id, each.time) for each in stage.take(2)][-2:] == [("a:w:end", 1), ("a:end", 1)]


def test_the_film_is_what_a_page_would_have_shown():
    live, filmed, clips = StageRealizer({}), StageRealizer({}), []
    filmed.film(30, clips.append, frames=70)
    frames = []
    for frame in range(400):
        for stage in live, filmed:
            if frame % 50 == 0:
                lexeme = "WAVE" if frame % 100 else "SHRUG"
                send(stage, frame / 30, f'<bml id="b{frame}"><gesture lexeme="{lexeme}"/><gaze target="score"/></bml>')
        frames.append(live.pose(frame / 30).rotations[0])
    filmed.close(399 / 30)
    assert np.allclose(np.concatenate([clip.rotations for clip in clips]), frames, atol=1e-6)


def test_bvh_is_the_same_with_and_without_the_stage_among_the_realizers(tmp_path):
    for alone in False, True:
        stage, player = StageRealizer({}), FilePlayer(read_blocks('<gesture lexeme="WAVE" start="9"/>'), {})
        export = BvhExport(tmp_path / f"{alone}.bvh", stage, alone=alone)
        run_virtual(player, [export] if alone else [stage, export], 12)
    text = (tmp_path / "True.bvh").read_text()
    assert text == (tmp_path / "False.bvh").read_text()
    count, _, *rows = text.partition("Frames:")[2].splitlines()
    assert int(count) == len(rows) == 361


@settings(max_examples=40)
@given(tangles())
def test_any_block_ends_or_is_dropped_and_leaves_the_pose_finite(block):
    stage = StageRealizer({})
    stage.observe(Step(0, [], [SentBlock("a", playable(block), "", "high", "test", 0)]))
    assert all(np.isfinite(stage.pose(now).rotations).all() for now in np.arange(0, 12, 0.37))
    assert stage.take(3600)[-1].id in ("block:end", "block")


def playable(block):
    """With names that the realizer knows, in place of the strategy's random words."""
    known = {
        "target": "back",
        "lexemes": (FaceLexeme("OPEN_MOUTH"),),
        "poses": (PostureElement("ARMS", "ARMS_CROSSED"),),
    }
    behaviours = []
    for each in block.behaviours:
        names = known | {"lexeme": "NOD" if each.kind == "head" else "CLAP"}
        behaviours.append(replace(each, **{name: value for name, value in names.items() if hasattr(each, name)}))
    return replace(block, behaviours=tuple(behaviours))
