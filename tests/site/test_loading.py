import pytest
from hypothesis import given
from hypothesis import strategies as st

from realact.base.errors import InputError
from realact.character.personality import NAMED_TYPES, Personality
from realact.site.loading import SiteConfig, load_site


@pytest.fixture
def load(tmp_path):
    def load(text, **flags):
        (tmp_path / "site.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        return load_site(tmp_path / "site.toml", **flags).config

    return load


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("senario = 'rps'", "senario: unknown key; did you mean 'scenario'?"),
        ("scenario = 'mimic'", "scenario: 'mimic' is not a choice; did you mean 'mimicry'?"),
        ("[game]\nronds = 3", "game.ronds: unknown key; did you mean 'rounds'?"),
        ("[game]\nrounds = 0", "game.rounds: 0 is out of range; the nearest valid value is 1."),
        ("[game]\nrounds = 'many'", "game.rounds: it should be a valid integer"),
        ("[game]\npolicy = 'sequence'", "game: policy"),
        ("[character]\npersonality = 'HELZ'", "character.personality: 'HELZ' is neither"),
        (
            "[character.personality]\nextraversion = 3",
            "personality.extraversion: 3 is out of range; the nearest valid value is 1.",
        ),
        ("[character.personality]\nextroversion = 1", "extroversion: unknown key; did you mean 'extraversion'?"),
        (
            "[emotion.triggers]\nclap = { need = 'estem' }",
            "emotion.triggers.clap.need: 'estem' is not a choice; did you mean 'esteem'?",
        ),
        ("[emotion.triggers]\nclap = { valence = 1 }", "emotion.triggers.clap.need: this key is required."),
        ("[emotion]\ninternal = nan", "emotion.internal: it should be a finite number"),
        ("[[sensors]]\naddress = 'webcam'\nhight = 1", "sensors[1].hight: unknown key; did you mean 'height'?"),
        ("personality = 'HEHS'", "personality: unknown key; it belongs under [character]."),
        ("seed = 1\nSeed = 2", "Seed: this key is given twice"),
        ("seed = ", "not valid TOML"),
        ("seed = 1".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_nearest_choice(load, text, message):
    with pytest.raises(InputError) as error:
        load(text)
    assert "site.toml: " in str(error.value)
    assert message in str(error.value)


def test_letter_case_line_ends_and_a_byte_order_mark_do_not_matter(load):
    clean = load("scenario = 'mimicry'\n[mimicry]\nsmiles = 'non-contingent'\n[emotion]\ndecay_seconds = 5")
    assert (
        load("\ufeffScenario = 'MIMICRY'\r\n[Mimicry]\r\nsmiles = 'Non_contingent'\r\n[emotion]\r\ndecay-seconds = 5")
        == clean
    )


@pytest.mark.parametrize(
    "written", ["'hels'", "[0, 0, 1, 0, 1]", "'0,0,1,0,1'", "{ extraversion = 1, neuroticism = 1 }"]
)
def test_ways_to_write_a_personality(load, written):
    assert load(f"character.personality = {written}").character.personality == NAMED_TYPES["HELS"]


def test_flags_replace_the_sites_values_and_a_chosen_sensor_keeps_its_calibration(load):
    text = "seed = 4\nrealizers = ['stage']\nsensors = [{ address = 'kinect', height = 2.2 }, 'webcam']"
    config = load(text, personality="0,0,0,1,0", sensors=["kinect"], realizers=["none"])
    assert (config.seed, config.character.personality) == (4, Personality(agreeableness=1))
    assert [(each.address, each.height) for each in config.sensors] == [("kinect", 2.2)]
    assert [each.address for each in config.realizers] == ["none"]


def test_a_simulation_leaves_out_the_sites_devices_and_links(load):
    config = load("sensors = ['webcam']\nrealizers = ['tcp://127.0.0.1:7500', 'stage']", simulated=True)
    assert [each.address for each in (*config.sensors, *config.realizers)] == ["visitor", "stage"]


def test_a_path_is_relative_to_its_file(load, tmp_path):
    assert load("sensors = ['clips/a.mp4']").sensors[0].where.path == tmp_path / "clips/a.mp4"


def test_what_a_recording_stores_reads_back_the_same(load):
    config = load("character.personality = 'LELS'\nemotion.triggers.clap = { need = 'esteem' }\ngame.beat = 0.4")
    assert SiteConfig.from_table(config.model_dump(mode="json"), "recording") == config


WORDS = [*SiteConfig.model_fields, "personality", "triggers", "need", "address", "rounds", "sequence", "smiles", "rps"]
leaves = st.booleans() | st.integers() | st.floats() | st.sampled_from(WORDS) | st.text(max_size=8)
values = st.recursive(
    leaves, lambda x: st.lists(x, max_size=5) | st.dictionaries(st.sampled_from(WORDS), x, max_size=3)
)


@given(st.dictionaries(st.sampled_from(list(SiteConfig.model_fields)), values, max_size=2))
def test_any_table_is_accepted_or_explained(table):
    try:
        assert SiteConfig.from_table(table, "site.toml").scenario in ("encounter", "rps", "mimicry")
    except InputError as error:
        assert str(error).startswith("site.toml: ")
