"""The [stage] table and the files that it names."""

import re
from typing import get_args

import pytest

from realact.base.errors import InputError
from realact.engine.scenarios.rps.game import ROUND_PROMPTS
from realact.messages.world import Hint
from realact.realizers.stage_settings import StageSettings
from realact.site.loading import SiteConfig, load_site
from realact.web.avatar import STATIC
from realact.web.comparison import comparison_setup
from realact.web.files import named_blocks


def test_an_avatar_is_built_in_or_a_file_beside_the_settings(tmp_path):
    built_in = StageSettings.from_table({"Avatar": "Man"}, "site.toml", tmp_path)
    own = StageSettings.from_table({"avatar": "me.VRM"}, "site.toml", tmp_path)
    assert (built_in.skeleton, built_in.avatar_file) == ("man", None)
    assert (own.skeleton, own.avatar_file) == ("woman", tmp_path / "me.VRM")
    for settings in (built_in, own):
        assert StageSettings.model_validate(settings.model_dump(mode="json")) == settings


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"avatar": "women"}, "avatar: 'women' is neither a .glb or .vrm file nor built in; did you mean 'woman'?"),
        ({"texts": {"scisors": "Schere"}}, "texts.scisors: unknown key; did you mean 'scissors'?"),
        ({"texts": {"round": "Runde {runde}"}}, "texts.round: {runde} stands for nothing"),
        ({"texts": {"language": "Deutsch!"}}, "texts.language: 'Deutsch!' is not a language code such as"),
        ({"screen": {"width": 110, "height": 1.9, "bottom": 0}}, "screen.width: 110 is out of range"),
    ],
)
def test_a_mistake_names_its_key_and_the_remedy(table, message):
    with pytest.raises(InputError, match=re.escape(f"site.toml: stage.{message}")):
        SiteConfig.from_table({"stage": table}, "site.toml")


def test_everything_that_the_stage_can_say_has_a_text():
    sources = "".join(file.read_text(encoding="utf-8") for file in (STATIC / "stage").iterdir())
    named = {*re.findall(r'(?:texts\.|data-(?:text|label)=")(\w+)', sources)}
    sent = {
        *ROUND_PROMPTS.values(),
        *get_args(Hint),
        *(f"compare_{event['name']}" for event in comparison_setup()["events"]),
    }
    assert named | sent <= set(load_site().texts)


def test_named_blocks_are_read_however_they_were_saved(tmp_path):
    (tmp_path / "bow.bml").write_bytes(b"\xef\xbb\xbf<bml>\r\n</bml>")
    for name in ("nod.BML", "nod.xml", "notes.txt", "._bow.bml"):
        (tmp_path / name).write_text("<bml/>")
    blocks = {name: text.splitlines() for name, text in named_blocks(tmp_path).items()}
    assert blocks == {"bow": ["<bml>", "</bml>"], "nod.BML": ["<bml/>"], "nod.xml": ["<bml/>"]}
    with pytest.raises(InputError, match=r"stage\.blocks: .*missing is not a folder"):
        named_blocks(tmp_path / "missing")
