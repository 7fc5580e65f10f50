"""A site's own look and languages, on the stage page and in the engine."""

import cv2
import numpy as np
import pytest
from page_harness import news_of, page_socket, theatre
from playwright.async_api import expect
from support import realact

from realact.app.monitoring.privacy import privacy_sign
from realact.base.errors import InputError
from realact.messages.inputs import Language, SetLanguage
from realact.messages.sensing import Cue
from realact.messages.speech import SpeechBegan, VoiceReady, VoiceRequest
from realact.site.loading import SiteConfig
from realact.voice.availability import voice_name
from realact.voice.settings import VoiceSettings

in_loop = pytest.mark.asyncio(loop_scope="module")

SCRIPT = """start = "tell"
[phases.tell]
do = [{ say = { de = "Die Vase.", en = "The vase." }, picture = "vase", point = "vase", show = "<b>1750</b>" }]
"""
SITE = """scenario = "host.toml"
[stage.texts]
language = "de"
leave = "Gehen"
[stage.languages.en]
[stage.look]
backdrop = "Hall.PNG"
logo = "Hall.PNG"
stylesheet = "own.css"
files = ["a {b} ü.png"]
colours = { panel = "FFF" }
[stage.pictures]
vase = "Hall.PNG"
"""


@pytest.fixture
def folder(tmp_path):
    for name in "Hall.PNG", "a {b} ü.png":
        (tmp_path / name).write_bytes(cv2.imencode(".png", np.full((8, 8, 3), (0, 200, 0), np.uint8))[1].tobytes())
    (tmp_path / "own.css").write_text("#logo { opacity: 0.5 }")
    (tmp_path / "host.toml").write_text(SCRIPT)
    return tmp_path


def test_render_draws_the_backdrop_and_the_picture_that_a_script_shows(folder, chromium):
    (folder / "vase.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><rect width="2" height="2" fill="red"/></svg>'
    )
    (site := folder / "site.toml").write_text(SITE.replace('vase = "Hall.PNG"', 'vase = "vase.svg"'))
    sheet = "--duration", 12, "--tiles", 2, "--size", "120x90", "--quality", "low", "--no-text"
    realact("render", site, "--record", folder / "visit.mcap", "-o", folder / "site.png", *sheet)
    picture = cv2.imread(str(folder / "site.png"))
    before, shown = picture[:90, :120], picture[-118:-28, -120:]
    assert [tuple(each[60, 115]) for each in (before, shown)] == [(0, 200, 0)] * 2
    assert [(each == (0, 0, 255)).all(axis=2).sum() > 500 for each in (before, shown)] == [False, True]

    realact("render", folder / "visit.mcap", "--site", site, "-o", folder / "again.png", *sheet)
    assert (cv2.imread(str(folder / "again.png")) == picture).all()
    (folder / "vase.svg").write_text("damaged")
    assert "vase.svg: the browser cannot show it" in realact("render", site, "-o", folder / "a.png", status=2).stderr


@in_loop
async def test_the_stage_shows_a_sites_look_and_a_visitor_switches_its_language(page, folder):
    async with theatre(folder, SITE, with_stage=False, kiosk=True) as show:
        await page.goto(show.url())
        vase, leave = page.locator("[data-picture=vase]"), page.locator("[data-does=leave] span")
        await expect(page.locator("#logo")).to_have_css("opacity", "0.5")
        await expect(page.locator("#backdrop")).to_have_js_property("naturalWidth", 8)
        await expect(page.locator("body")).to_have_css("color", "rgb(15, 20, 28)")
        assert (await page.request.get(show.url("look/a {b} ü.png"))).ok
        await expect(vase).to_be_hidden()
        show.submit(Cue("arrive", show.now()))
        show.run_to("tell")
        await expect(vase).to_be_visible()
        box = await vase.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] < 320
        await expect(page.locator("#shown-text")).to_have_text("<b>1750</b>")

        await page.get_by_role("button", name="English").click()
        await expect(leave).to_have_text("Leave")
        await page.reload()
        await expect(page.locator("html")).to_have_attribute("lang", "en")
        show.submit(Cue("leave", show.now()))
        show.run_to("attract")
        await expect(leave).to_have_text("Gehen")
        async with page_socket(show, "stage/socket") as socket:
            await socket.send_json({"do": "language", "language": "fr"})
            assert "language" in (await news_of(socket, "refused"))["reason"]


@in_loop
async def test_a_switch_repeats_the_line_in_the_other_languages_voice(folder):
    async with theatre(folder, SITE) as show:
        show.submit(Cue("arrive", show.now()))
        show.run_to("tell")
        show.pass_time(0.5)
        show.submit(VoiceReady(True, show.now()), SetLanguage("EN", show.now()), SetLanguage("en", show.now()))
        show.pass_time(20)
        assert show.gave(Language) == [Language("en")]
        assert [each.text for each in show.gave(SpeechBegan) if "ase" in each.text] == ["Die Vase.", "The vase."]
        assert {each.line.language for each in show.gave(VoiceRequest) if each.line.text == "The vase."} == {"en"}
    voices = VoiceSettings(name="de.onnx", languages={"FR": "fr.onnx"})
    assert voice_name(voices, "", "man", "de") == "de.onnx"
    assert [voice_name(voices, "", "man", code, is_first=False) for code in ("en", "fr-ch")] == ["john", "fr.onnx"]


@in_loop
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('look.backdrop = "gone.jpg"', "stage.look.backdrop: .*gone.jpg was not found"),
        ('pictures.vase = "gone.jpg"', "stage.pictures.vase: .*not found"),
        ('look.logo = "logo.pdf"', "save it as .png"),
        ('look.colours.text = "red; x: y"', "not a colour"),
        ('pictures.visitor = "a.png"', "name of a target"),
        ("languages.EN = {}", "given twice"),
        ('languages.de.invit = "x"', "stage.languages.de.invit: .*invite"),
        ('embed_origins = ["*"]', "not an origin"),
        ('embed_origins = ["https://a.example; script-src *"]', "not an origin"),
    ],
)
async def test_a_mistake_is_named_before_the_show(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        async with theatre(tmp_path, f"[stage]\n{settings}", with_stage=False):
            pass


@pytest.mark.parametrize("own_files", [False, True])
@pytest.mark.parametrize(
    "settings",
    [
        {"sensors": ["none"]},
        {"hearing": {"enabled": True}, "perception": {"face": False}, "storage": {"logs": "logs"}},
        {"sensors": ["kinect", "osc://0.0.0.0:9000"], "storage": {"recordings": "kept"}},
        {"hearing": {"enabled": True, "free_text": True, "transcripts": True}},
    ],
)
def test_the_sign_is_whole_in_german_and_names_what_another_language_lacks(settings, own_files):
    stage = {"languages": {"de-CH": {}, "fr": {}}, "embed_origins": ["http://a.example"]}
    staff = {"operator": "St. Anna e. V.", "sign": {"FR": {"Contact: {}": "Contact : {}"}}}
    config = SiteConfig.from_table(settings | {"stage": stage, "staff": staff}, "site")
    sign = privacy_sign(config, own_files=own_files)
    assert [each.language for each in (sign, *sign.translations)] == ["en", "de-ch", "fr"]
    assert [note[:16] for note in sign.notes if "partly" in note] == ["The sign in 'fr'"]
    assert '"What it senses" = "..."' in sign.notes
    for text in "betrieben von: St. Anna e. V.", "run by St. Anna e. V.", "Contact : ___":
        assert text in sign.as_text()
