"""The two dialects against the rules of their real parsers, and against what the real programs were seen to do."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from link_harness import LEANING, PERSONALITIES, block, whole_visit

from realact.bml.document import Posture
from realact.bml.reader import read_block, read_blocks
from realact.bml.sent import SentBlock
from realact.bml.writer import CORE, EXTENSIONS
from realact.messages.world import EMPTY_ROOM, World
from realact.motion.catalogue import build_catalogue
from realact.realizers.dialects.asap import AsapDialect, asap_document
from realact.realizers.dialects.dialect import original_id, safe_id
from realact.realizers.dialects.greta import GretaDialect, greta_document
from realact.realizers.dialects.motions import load_motions

CATALOGUE = build_catalogue({})
SEVEN = ("start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end")
ASAP_REQUIRES = {
    **dict.fromkeys(("gaze", "gazeShift", "pointing", "locomotion"), ("target",)),
    **dict.fromkeys(("head", "gesture"), ("lexeme",)),
    **dict.fromkeys(("posture", "postureShift", "speech", "wait"), ()),
    "faceFacs": ("au",),
}
GRETA_READS = {"speech", "gesture", "head", "gaze", "gazeShift", "faceFacs", "torso"}
CAMILLE_LACKS_UNITS = {"9", "11", "13", "45"}
CAMILLE_LACKS_GESTURES = {"emotion=Anger_Signal_5", "emotion=anxiety_signal_10", "iconic=Tiny_Ges_R"}


def for_asap(read, world=EMPTY_ROOM):
    dialect = AsapDialect(ARMANDIA, CATALOGUE)
    dialect.world = world
    return ElementTree.fromstring(asap_document(read, dialect.translate(read).content, "_run", None))


def for_greta(read):
    return greta_document(read, GretaDialect(CAMILLE, CATALOGUE).translate(read).content)


ARMANDIA, CAMILLE = load_motions("armandia"), load_motions("camille")


def name(element):
    return element.tag.rpartition("}")[2]


def check_references(root):
    ids = [each.get("id") for each in root]
    assert len(set(ids)) == len(ids)
    assert all(re.fullmatch(r"[A-Za-z]\w*", each, re.ASCII) and each != "bml" for each in [root.get("id"), *ids])
    for each in root:
        times = [value for sync, value in each.items() if sync in (*SEVEN, "attackPeak")]
        assert times
        assert all(time.partition(":")[0] in ids for time in times if ":" in time)
        seconds = [float(time) for time in times if ":" not in time]
        assert seconds == sorted(seconds)


def check_as_asap_would(root):
    assert root.tag == f"{{{CORE}}}bml"
    assert "characterId" in root.attrib, "the block never starts"
    assert not any("LEAN_" in pose.get("lexeme") for pose in root.iterfind(".//{*}pose")), "all leans look alike"
    check_references(root)
    for each in root:
        assert each.tag == f"{{{EXTENSIONS if name(each) == 'faceFacs' else CORE}}}{name(each)}"
        assert all(each.get(required) for required in ASAP_REQUIRES[name(each)])
        assert each.get("influence", "EYES") in ("EYES", "NECK", "SHOULDER", "WAIST")
        assert each.get("side", "BOTH") in ("LEFT", "RIGHT", "BOTH")


def check_as_greta_would(root):
    assert root.get("composition") in ("blend", "append", "replace")
    check_references(root)
    for each in root:
        assert name(each) in GRETA_READS
        assert each.get("influence", "EYES") in ("EYES", "HEAD", "SHOULDER", "TORSO", "WHOLE")
        assert each.get("au") not in CAMILLE_LACKS_UNITS
        if name(each) in ("gaze", "gazeShift"):
            assert each.get("modality") in ("EYES", "HEAD")
            assert float(each.get("offsetAngle", 0)) and each.get("offsetDirection"), "the head turns 71 degrees away"
        if name(each) == "gesture":
            assert "strokeEnd" not in each.attrib, "the stroke collapses"
            assert "=" in reference(each) and reference(each) not in CAMILLE_LACKS_GESTURES


def reference(gesture):
    return gesture.findtext("{*}description[@type='gretabml']/{*}reference")


@pytest.mark.parametrize("personality", PERSONALITIES)
def test_a_whole_game_suits_both_and_uses_only_targets_that_they_have(personality):
    for each in whole_visit(personality).outputs(SentBlock):
        asap, greta = for_asap(each.block), ElementTree.fromstring(for_greta(each.block))
        check_as_asap_would(asap)
        check_as_greta_would(greta)
        assert {part.get("target") for part in asap} <= {None, "camera"}
        assert {part.get("target") for part in greta} <= {None, "gaze_target"}
        only_leans = all(isinstance(part, Posture) for part in each.block.behaviours)
        only_stops = each.block.interrupts and not each.block.behaviours
        assert ((len(asap) or only_leans) and len(greta)) or only_stops or each.source.startswith("distance")


def test_every_gesture_and_action_unit_becomes_one_that_camille_has():
    asked = [f'<gesture id="g" lexeme="{lexeme}"/>' for lexeme in CATALOGUE]
    asked += [f'<faceFacs id="f" au="{au}"/>' for au in CAMILLE_LACKS_UNITS]
    for content in *asked, '<pointing id="p" target="visitor"/>':
        root = ElementTree.fromstring(for_greta(block(content)))
        assert len(root), content
        check_as_greta_would(root)


def test_gretas_throws_are_a_fist_an_open_hand_and_two_fingers_on_the_beat():
    shapes = {"ROCK": "emotion=Anger_Signal_6", "PAPER": "beat=Beat_Ges_R_Open", "SCISSORS": "adjectival=Two_Ges_R"}
    for lexeme, shape in shapes.items():
        (throw,) = ElementTree.fromstring(for_greta(block(f'<gesture id="g" lexeme="{lexeme}" stroke="0.6"/>')))
        assert (reference(throw), throw.get("stroke"), throw.get("strokeStart")) == (shape, "0.6", None)


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        ('influence="HEAD"', ["HEAD", "LEFT", "0.01"]),
        ('influence="WAIST"', ["HEAD", "LEFT", "0.01"]),
        ('influence="EYES" offsetDirection="DOWN" offsetAngle="9"', ["EYES", "DOWN", "9"]),
    ],
)
def test_gretas_gaze_names_its_joints_and_always_has_an_offset(asked, written):
    (gaze,) = ElementTree.fromstring(for_greta(block(f'<gazeShift id="g" target="visitor" {asked}/>')))
    assert [gaze.get(key) for key in ("modality", "offsetDirection", "offsetAngle")] == written


def test_asaps_nod_is_as_deep_as_ours():
    (nod,) = for_asap(block('<head id="h" lexeme="NOD" amount="0.5"/>'))
    assert float(nod.get("amount")) * 29 / 0.5 == pytest.approx(12, abs=0.5)


def test_asap_gets_a_lean_only_if_the_map_names_a_pose_for_it(tmp_path):
    left_out = AsapDialect(ARMANDIA, CATALOGUE).translate(block(LEANING))
    assert (left_out.content, [warning.id for warning in left_out.warnings]) == ("", ["b1:p"])
    (tmp_path / "map.toml").write_text('[postures]\nLEAN_BACK = "RECLINE"')
    dialect = AsapDialect(load_motions("armandia", tmp_path / "map.toml"), CATALOGUE)
    assert 'lexeme="RECLINE"' in dialect.translate(block(LEANING)).content


def test_other_peoples_bml_suits_both(data):
    files = [file for file in (data / "bml").rglob("*") if file.suffix in (".xml", ".bml")]
    blocks = [each.block for file in files for each in read_blocks(file.read_text(errors="replace")) if each.block]
    assert len(blocks) > 200
    for each in blocks:
        check_as_asap_would(for_asap(each))
        check_as_greta_would(ElementTree.fromstring(for_greta(each)))


def test_a_target_that_the_scene_lacks_becomes_an_offset_toward_it():
    world = World(EMPTY_ROOM.targets | {"bystander": (-2.0, 1.6, 2.0)})
    (gaze,) = for_asap(block('<gazeShift id="g" target="bystander"/>'), world)
    assert [gaze.get(key) for key in ("target", "offsetDirection", "offsetAngle")] == ["camera", "RIGHT", "45"]


def test_the_countdown_is_three_strokes_on_its_beats():
    pump = block('<gesture id="g" lexeme="PUMP" start="0" strokeStart="0.6" stroke="1.1" strokeEnd="1.6" end="2"/>')
    assert [each.get("stroke") for each in for_asap(pump)] == ["0.6", "1.1", "1.6"]
    beats = [(each.get("stroke"), reference(each)) for each in ElementTree.fromstring(for_greta(pump))]
    assert beats == [(time, "emotion=Anger_Signal_6") for time in ("0.6", "1.1", "1.6")]


def test_a_tie_to_a_spoken_word_is_left_for_the_realizers_own_voice():
    speech = '<speech id="s-1"><text>A &lt;b&gt; <sync id="m"/>c</text></speech>'
    tied = block(speech + '<head id="h" lexeme="NOD" start="s-1:m+0.5"/>')
    for root in for_asap(tied), ElementTree.fromstring(for_greta(tied)):
        assert root[1].get("start") == f"{root[0].get('id')}:m+0.5"
        assert "".join(root[0].itertext()) == "A <b> c"


def test_asap_gets_interruptions_under_this_runs_ids_and_a_wait_as_times():
    root = for_asap(
        block('<wait id="w" duration="2"/>', "b2", 'xmlns:a="http://www.asap-project.org/bmla" a:interrupt="b1"')
    )
    assert list(root.attrib.values()) == ["b2_run", "", "b1_run"]
    assert root[0].attrib == {"id": "w", "start": "0", "end": "2"}


def test_style_survives_the_trip_through_gretas_expressivity():
    style = (
        '<description type="application/x-realact-style"><style speed="2" extent="0.6" tension="0.5"/></description>'
    )
    asked = block(f'<gesture id="g" lexeme="WAVE">{style}</gesture>')
    assert read_block(for_greta(asked)).block.behaviours[0].style == asked.behaviours[0].style


def test_greta_leans_with_its_torso_and_does_what_was_required():
    root = ElementTree.fromstring(for_greta(block(f"<required>{LEANING}</required>", "b1", 'composition="APPEND"')))
    assert (root.get("composition"), name(root[0]), root[0].get("lexeme")) == ("append", "torso", "BodyRecline")


@given(st.text(min_size=1) | st.sampled_from(["bml", "X2dX", "1", "_"]))
def test_any_id_is_made_safe_and_comes_back(text):
    assert re.fullmatch(r"(?!bml\Z)[A-Za-z]\w*", safe_id(text), re.ASCII)
    assert original_id(safe_id(text)) == text
