import pytest
from link_harness import WAVING, block, link_to

from realact.base.errors import InputError
from realact.motion.catalogue import build_catalogue
from realact.realizers.dialects.motions import load_motions

CATALOGUE = build_catalogue({})


@pytest.fixture
def own(tmp_path):
    def write(text):
        (tmp_path / "map.toml").write_text(text)
        return tmp_path / "map.toml"

    return write


def test_a_users_map_changes_only_what_it_names(own):
    motions = load_motions("brad", own('units = [1, 4, 15]\n[Gestures]\nwave = { left = "L", right = "R" }'))
    assert motions.gesture("WAVE", CATALOGUE).named("LEFT_HAND") == "L"
    assert motions.gesture("SHRUG", CATALOGUE).named(None) == "ChrBrad@Idle01_Shrug01"
    assert motions.action_units(15) == {15: 1.0}
    assert motions.action_units(9) == {4: 0.4}
    gestures, units = motions.compromises(CATALOGUE)
    assert "WAVE" not in gestures
    assert "for 15" not in units


def test_a_map_can_start_from_another_character_or_from_none(own):
    assert load_motions("rachel", own('base = "Brad"')).gestures == load_motions("brad").gestures
    asap = link_to("asap://127.0.0.1", motions=own('base = "none"')).dialect
    assert 'lexeme="WAVE"' in asap.translate(block(WAVING)).content


def test_smartbody_takes_a_maps_idles_targets_and_walk(own):
    text = 'walks = true\n[postures]\nARMS_CROSSED = "ChrBrad@Idle03"\n[targets]\nscore = "board"'
    dialect = link_to("smartbody://127.0.0.1", motions=own(text)).dialect
    posture = '<postureShift id="p"><pose part="ARMS" lexeme="ARMS_CROSSED"/></postureShift>'
    xml = dialect.translate(block(posture + '<gazeShift id="g" target="score"/><locomotion id="l" target="back"/>'))
    for expected in '<body posture="ChrBrad@Idle03"', '<gaze target="board"', '<locomotion target="0 -0.6"':
        assert expected in xml.content
    assert "score" not in dialect.pawns


def test_a_gesture_mapped_to_nothing_is_left_out_with_a_warning(own):
    dialect = link_to("smartbody://127.0.0.1", motions=own('[substitutes]\nWAVE = ""')).dialect
    translation = dialect.translate(block(WAVING))
    assert (translation.content, [warning.id for warning in translation.warnings]) == ("", ["b1:w"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[gesture]", "did you mean 'gestures'"),
        ('[gestures]\nWAVE = { lefts = "x" }', "gestures.WAVE.lefts"),
        ('base = "bard"', "did you mean 'brad'"),
        ("[unit_substitutes]\n15 = { 17 = 1 }", "lacks 17"),
        ('[kinds]\nemblems = "x"', "emblem"),
        ("units = [0]", "nearest valid value is 1"),
    ],
)
def test_a_mistake_names_the_file_and_the_remedy(own, text, message):
    with pytest.raises(InputError, match=rf"map\.toml.*{message}"):
        load_motions("brad", own(text))
