"""The review page, in a browser, after the participants have gone."""

import asyncio
import struct
from contextlib import asynccontextmanager, closing, suppress

import aiohttp
import cv2
import numpy as np
import pytest
from playwright.async_api import expect
from study_harness import lab_of, written

from realact.realizers.stage_settings import StageSettings
from realact.sensors.child import FilmRequest
from realact.sensors.vision.filming import FilmWriter
from realact.study.review_server import review_app
from realact.study.rows import BlockRow, EventRow, ParticipantRow, RoundRow
from realact.study.store import Store
from realact.web.serving import Server

pytestmark = pytest.mark.asyncio(loop_scope="module")
MARKUP = "<img src=x> & more"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """P001 has finished, and P002 has consented since.

    The first game's film is 10 shades lighter each second, and lacks its index and length, as after a kill.
    """
    folder = tmp_path_factory.mktemp("review")
    with lab_of(written(folder)) as lab:
        lab.tap("consent", agrees=True)
        lab.play_block()
        lab.play_block()
        lab.store.enrol(lab.procedure.study.design)
        lab.store.update(lab.store.rows(BlockRow)[0], video="P001/film.avi")
        film = FilmRequest(lab.store.folder / "P001/film.avi", began=0.0)
    with closing(FilmWriter()) as filming:
        for second in range(10):
            filming.take(film, second, np.full((10, 80, 3), 10 * second, np.uint8))
    cut = bytearray(film.path.read_bytes().rpartition(b"idx1")[0])
    for header, place in ((b"avih", 24), (b"strh", 40)):
        struct.pack_into("<I", cut, cut.index(header) + place, 0)
    film.path.write_bytes(cut)
    return folder / "data"


@asynccontextmanager
async def reviewing(folder, **options):
    with Store(folder, "real", **options) as store, closing(Server.of_stage(StageSettings(), 0)) as server:
        server.listen()
        serving = asyncio.create_task(server.serve(review_app(server, store)))
        try:
            yield store, f"{server.url}review"
        finally:
            serving.cancel()
            with suppress(asyncio.CancelledError):
                await serving


async def test_an_earlier_participants_throw_is_corrected_and_an_exclusion_undone(page, folder):
    async with reviewing(folder) as (store, url):
        await page.goto(url)
        first, played = page.get_by_role("article").first, store.rows(RoundRow)[0]
        await expect(first.locator("figcaption")).to_have_text("At the verdict")
        await expect(first.get_by_role("img")).to_have_attribute("src", f"/review/picture/1/{round(1000 * played.t)}")
        await first.get_by_role("slider").fill("-15")
        await expect(first.locator("figcaption")).to_have_text("1.00 s before the verdict")
        await expect(page.locator("figcaption").last).to_have_text("This moment was not filmed.")

        await first.get_by_role("button", name="scissors").dblclick()
        await expect(first).to_contain_text("Corrected to scissors")
        page.once("dialog", lambda dialog: dialog.accept(MARKUP))
        await page.get_by_role("button", name="Exclude").click()
        await expect(page.locator("#standing")).to_contain_text(MARKUP)
        await page.reload()
        await page.get_by_role("button", name="Undo the exclusion").click()
        await expect(page.locator("#log li")).to_have_count(3)
        await page.get_by_label("Participant").select_option("P002")
        await expect(page.locator("#games")).to_have_text("P002 has played no rounds.")

        (corrected,) = store.rows(RoundRow, id=played.id)
        assert (corrected.visitor, corrected.corrected_visitor) == ("rock", "scissors")
        assert [event.event for event in store.rows(EventRow)[-3:]] == ["corrected", "excluded", "reinstated"]
        assert store.rows(ParticipantRow)[0].status == "complete"


async def test_a_picture_is_of_its_moment_and_bad_requests_change_nothing(folder):
    async with reviewing(folder) as (store, url), aiohttp.ClientSession() as client:
        events = store.rows(EventRow)
        picture = await client.get(f"{url}/picture/1/7500")
        assert cv2.imdecode(np.frombuffer(await picture.read(), np.uint8), 0).mean() == pytest.approx(70, abs=3)
        assert picture.headers["Cache-Control"] == "no-store"
        for path in ("picture/2/0", "picture/99/0", "participants/P009"):
            assert (await client.get(f"{url}/{path}")).status == 404
        for change, status in [
            ({"do": "correct", "round": 1, "hand": "lizard"}, 400),
            ({"do": "correct", "round": 99, "hand": "rock"}, 409),
            ({"do": "exclude", "participant": "P002"}, 409),
            ({"do": "reinstate", "participant": "P002"}, 409),
        ]:
            assert (await client.post(f"{url}/change", json=change)).status == status
        assert store.rows(EventRow) == events
    async with reviewing(folder, read_only=True) as (_, url), aiohttp.ClientSession() as client:
        refused = await client.post(f"{url}/change", json={"do": "exclude", "participant": "P001"})
        assert "read-only" in await refused.text()
