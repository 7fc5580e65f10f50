"""The SmartBody link against its stand-in, in virtual time and without a broker."""

import asyncio
import math
from dataclasses import replace
from urllib.parse import unquote_plus

import pytest
from fake_smartbody import RACHEL_CLIPS, SmartBody
from hypothesis import given, settings
from hypothesis import strategies as st
from link_harness import LEANING, LOOKING, NODDING, PERSONALITIES, WAVING, Host, link_to, sent, whole_visit

from realact.bml import document as bml
from realact.bml.document import Speech
from realact.bml.reader import read_blocks
from realact.bml.sent import SentBlock
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.outputs import Display
from realact.messages.world import EMPTY_ROOM, World
from realact.motion.catalogue import build_catalogue
from realact.runtime.transport import StatusReporter


class Bench(Host):
    def __init__(self, smartbody=None, **keys):
        self.smartbody = smartbody or SmartBody()
        super().__init__(link_to(f"smartbody://127.0.0.1/{self.smartbody.character}", **keys))
        self.t, self.said = 0.0, []
        self.link.port, self.link.health = self, StatusReporter("smartbody", self)
        self.link.publish, self.link.unsent_bytes = self._publish, lambda: 0
        self.link.found()

    def now(self):
        return self.t

    def wait_until(self, moment):
        while (due := self.smartbody.next_due()) <= moment:
            self.t = due
            for _, message in self.smartbody.take(due):
                self.link.receive({}, message.encode())
        self.t = moment

    def play(self, steps):
        for step in steps:
            self.wait_until(step.t)
            self.link.observe(step)
        self.wait_until(self.t + 30)
        return self

    def perform(self, content, name="b1", attributes=""):
        self.show(sent(content, name, attributes))

    def performed(self, tag):
        return [each for each in self.smartbody.performed if each.tag == tag]

    def _publish(self, _topic, text, **_headers):
        self.said.append(unquote_plus(text))
        self.smartbody.receive(self.t, self.said[-1])


@pytest.mark.parametrize("personality", PERSONALITIES)
@pytest.mark.parametrize("who", [{}, {"character": "ChrRachel", "clips": RACHEL_CLIPS}], ids=["Brad", "Rachel"])
async def test_a_whole_game_raises_no_rejection_and_every_block_is_answered(personality, who):
    visit = whole_visit(personality)
    bench = Bench(SmartBody(**who)).play(visit.steps)
    await asyncio.sleep(0)

    assert len(visit.outputs(Round)) >= 3
    assert bench.smartbody.rejections == []
    expected = []
    for block in (each.block for each in visit.outputs(SentBlock)):
        # SmartBody gets no speech, which the stage says beside it. That gives a warning, and the rest is played.
        spoken = [each.id for each in block.behaviours if isinstance(each, Speech)]
        played = ("start", "end") if len(spoken) < len(block.behaviours) else ()
        expected += [f"{block.id}:{point}" for point in (*spoken, *played)]
    # A block that only interrupts is sent only if that is still worth it.
    empty = {each.block.id for each in visit.outputs(SentBlock) if not each.block.behaviours}
    assert sorted(each.id for each in bench.feedback if each.id.partition(":")[0] not in empty) == sorted(expected)


@pytest.mark.parametrize("personality", PERSONALITIES)
async def test_the_fist_and_the_throw_land_on_the_countdown(personality):
    visit = whole_visit(personality)
    beats = sorted({beat for display in visit.outputs(Display) for beat in display.beats})
    game = {each.block.id for each in visit.outputs(SentBlock) if each.source in ("game.countdown", "game.throw")}

    clips = Bench().play(visit.steps).performed("animation")

    strokes = [clip.shaped for clip in clips if clip.message.partition("_")[0] in game]
    assert len(beats) >= 12
    assert strokes == pytest.approx(beats, abs=0.01)


@pytest.mark.parametrize("who", [{}, {"character": "ChrRachel", "clips": RACHEL_CLIPS}], ids=["Brad", "Rachel"])
async def test_every_gesture_and_action_unit_of_ours_becomes_something(who):
    bench = Bench(SmartBody(**who))
    asked = [
        f'<gesture id="g" lexeme="{lexeme}" mode="{mode}"/>'
        for lexeme in build_catalogue({})
        for mode in ("LEFT_HAND", "RIGHT_HAND", "BOTH_HANDS")
    ]
    units = (1, 2, 4, 5, 6, 7, 9, 10, 12, 14, 15, 16, 17, 20, 23, 24, 25, 26, 43, 45)
    asked += [f'<faceFacs id="f" au="{au}" side="{side}"/>' for au in units for side in ("LEFT", "BOTH")]
    for content in asked:
        bench.perform(content)
    assert bench.smartbody.rejections == []
    assert len({each.message for each in bench.smartbody.performed}) == len(asked)


@pytest.mark.parametrize("influence", ["EYES", "HEAD"])
async def test_it_can_look_up(influence):
    bench = Bench()
    bench.perform(f'<gazeShift id="g" target="room" influence="{influence}" offsetDirection="UP" offsetAngle="20"/>')
    assert bench.smartbody.degrees()["eyeball_left"] == pytest.approx((0, 19), abs=1)


async def test_a_gaze_with_an_end_comes_back_to_each_joints_own_target():
    bench = Bench()
    bench.perform('<gazeShift id="g" target="bystander" influence="WAIST"/>')
    bench.perform(LOOKING)
    bench.perform('<gazeShift id="g" target="visitor" influence="EYES" offsetDirection="DOWN" offsetAngle="9"/>')
    before = bench.smartbody.degrees()

    bench.perform('<gaze id="g" target="score" influence="WAIST" start="1" ready="1.5" relax="3" end="3.5"/>')

    assert bench.smartbody.degrees(2.0)["skullbase"][0] > 20
    assert bench.smartbody.degrees() == before
    assert before["spine3"][0] < -15 < before["skullbase"][0]


async def test_the_head_takes_the_time_that_was_asked_for():
    bench = Bench()
    bench.perform('<gazeShift id="g" target="room" offsetDirection="LEFT" offsetAngle="24" start="0" end="0.6"/>')
    skull_degrees_a_second = 0.2 * float(bench.performed("gaze")[0].attributes["sbm:joint-speed"])
    assert bench.smartbody.degrees()["skullbase"][0] / skull_degrees_a_second == pytest.approx(0.6, abs=0.03)


async def test_a_head_that_is_turned_away_comes_back_in_time_while_the_torso_turns():
    bench = Bench()
    bench.perform('<gazeShift id="g" target="visitor" offsetDirection="LEFT" offsetAngle="24"/>')
    bench.perform('<gazeShift id="t" target="visitor_body" influence="WAIST"/>' + LOOKING)
    assert 0.2 * float(bench.performed("gaze")[-1].attributes["sbm:joint-speed"]) == pytest.approx(18 / 0.5, abs=1)


async def test_a_lean_outlasts_a_turn_of_the_torso_and_a_step_back_adds_to_it():
    bench = Bench()
    bench.perform(LEANING)
    bench.perform('<gazeShift id="g" target="visitor_body" influence="WAIST"/>')
    leaning = bench.smartbody.degrees()["spine3"][1]
    bench.perform('<locomotion id="l" target="back"/>')
    assert 3 < leaning < bench.smartbody.degrees()["spine3"][1] - 3


async def test_the_pawns_follow_the_room_in_the_scenes_own_units_but_not_its_jitter():
    bench = Bench(units_per_metre=100, origin=(50, 0, 0))
    bench.perform(LOOKING)
    bench.show(World(EMPTY_ROOM.targets | {"visitor": (0.4, 1.5, 2.0)}))
    told = len(bench.said)
    bench.show(World(EMPTY_ROOM.targets | {"visitor": (0.405, 1.5, 2.0)}))
    assert bench.smartbody.pawns[bench.performed("gaze")[0].attributes["target"]] == (90, 150, 200)
    assert len(bench.said) == told


async def test_a_cancel_interrupts_its_block_but_never_one_that_is_over():
    bench = Bench()
    bench.perform(WAVING, "wave")
    bench.wait_until(0.5)
    bench.perform("", "stop", 'xmlns:bmla="http://www.asap-project.org/bmla" bmla:interrupt="wave"')
    bench.wait_until(9)
    bench.perform("", "again", 'xmlns:bmla="http://www.asap-project.org/bmla" bmla:interrupt="wave"')
    bench.wait_until(20)
    assert {each.id: each.time for each in bench.feedback}["wave:end"] == pytest.approx(0.5 + 0.3 + 0.25)
    assert bench.smartbody.rejections == []


async def test_a_block_that_would_be_over_before_the_interruption_acts_is_left_to_end():
    bench = Bench()
    bench.perform('<gesture id="g" lexeme="WAVE" start="0" end="2"/>', "wave")
    bench.wait_until(1.8)
    bench.perform("", "stop", 'xmlns:bmla="http://www.asap-project.org/bmla" bmla:interrupt="wave"')
    bench.wait_until(9)
    assert bench.performed("sbm:interrupt") == bench.smartbody.rejections == []


@pytest.mark.parametrize("lexeme", ["ROCK", "PAPER", "SCISSORS"])
@pytest.mark.parametrize("who", [{}, {"character": "ChrRachel", "clips": RACHEL_CLIPS}], ids=["Brad", "Rachel"])
async def test_each_throw_has_its_shape_on_the_beat(lexeme, who):
    bench = Bench(SmartBody(**who))
    bench.perform(f'<gesture id="g" lexeme="{lexeme}" start="0" stroke="0.5" end="2.7"/>')
    assert bench.performed("animation")[0].shaped == pytest.approx(0.5)


async def test_forward_references_hyphens_and_append_keep_their_timing():
    bench = Bench()
    bench.perform('<head id="b" lexeme="SHAKE" start="a-1:end+1"/><head id="a-1" lexeme="NOD" start="0" end="1"/>')
    bench.perform(NODDING, "b2", 'composition="APPEND"')
    shake, nod, appended = bench.performed("head")
    assert shake.times["start"] == pytest.approx(nod.times["end"] + 1, abs=0.01)
    assert appended.times["start"] == pytest.approx(shake.times["end"], abs=0.01)


async def test_what_it_cannot_do_is_a_warning_and_the_rest_goes_on_unless_it_is_required():
    bench = Bench()
    speech = '<speech id="s"><text>Hello</text></speech>'
    bench.perform(speech + NODDING, "b1")
    bench.perform(f"<required>{speech}</required>{NODDING}", "b2")
    await asyncio.sleep(0)
    assert len(bench.performed("head")) == 1
    assert [each.id for each in bench.feedback if each.warning] == ["b1:s", "b2:s", "b2"]


async def test_an_error_from_it_is_a_warning_on_the_block():
    bench = Bench()
    bench.perform(NODDING, "my block")
    name = bench.said[-1].split()[3]
    bench.link.receive({}, f"vrAgentBML ChrBrad+{name}+end+error+No+BML+element+found%2e".encode())
    assert [(each.id, each.detail) for each in bench.feedback] == [("my block", "No BML element found.")]


async def test_an_announcement_that_nobody_asked_for_is_a_restart():
    bench = Bench()
    bench.perform(LEANING + LOOKING)
    bench.wait_until(10)
    bench.smartbody = SmartBody()
    for message in b"vrComponent sbm", b"vrComponent sbm+ChrBrad":
        bench.link.receive({}, message)
    assert [status.working for status in bench.statuses] == [True, False, True]
    assert bench.smartbody.degrees()["spine3"][1] > 3


async def test_other_peoples_bml_never_becomes_something_that_it_ignores(data):
    files = [file for file in (data / "bml").rglob("*") if file.suffix in (".xml", ".bml")]
    blocks = [each.block for file in files for each in read_blocks(file.read_text(errors="replace")) if each.block]
    bench = Bench()
    for block in blocks:
        bench.smartbody.pawns |= {getattr(each, "target", ""): (0, 1, 1) for each in block.behaviours}
        bench.show(SentBlock("character", block, "", "high", "operator", 0.0))
        bench.wait_until(bench.t + 4000)
    assert len(bench.smartbody.performed) > 400
    assert bench.smartbody.rejections == []


@settings(max_examples=60)
@given(st.text(min_size=1), st.sampled_from(['"); import os #', "\nsb print(1)", " C:\\x.xml", '"/><sbm:event ']))
def test_a_users_text_never_reaches_it(start, tail):
    text = start + tail
    behaviours = (
        bml.Gaze(id="1" + text, target=text),
        bml.Gesture(id="2" + text, lexeme=text),
        bml.Head(id="3" + text, lexeme=text),
        bml.Locomotion(id="4" + text, target=text, manner=text),
        bml.Pointing(id="5" + text, target=text),
        bml.Posture(id="6" + text, stance=text, poses=(bml.PostureElement(text, text),), shift=True),
        bml.Speech(id="7" + text, text=text),
    )

    async def perform():
        bench = Bench()
        bench.show(replace(sent(""), block=bml.Block(text, behaviours, character=text, interrupts=(text,))))
        return bench

    bench = asyncio.run(perform())
    assert bench.smartbody.rejections == []
    assert bench.said[-1].startswith("vrSpeak")
    assert not any(tail in message for message in bench.said)
    assert math.isfinite(bench.smartbody.next_due())
