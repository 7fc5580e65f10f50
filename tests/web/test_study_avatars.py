"""The avatar as a factor of a study."""

import shutil

import pytest
from playwright.async_api import expect
from study_harness import HEAD, lab_of, served_lab, written

from realact.base.errors import InputError
from realact.recording.reader import Recording
from realact.study.rows import BlockRow
from realact.web.avatar import STATIC

MEETING = '[[blocks]]\nname = "meet"\nkind = "interaction"\nseconds = 1\nsettings.scenario = "encounter"\n'
LOOKS = '[[factors]]\nname = "look"\nlevels.a.stage.avatar = "woman"\nlevels.b.stage.avatar = "man"\n'


@pytest.mark.asyncio(loop_scope="module")
async def test_each_condition_is_drawn_and_recorded_with_its_own_avatar(page, tmp_path):
    async with served_lab(written(tmp_path, HEAD + LOOKS + MEETING), realizer="stage") as lab:
        lab.tap("consent", agrees=True)
        sizes = []
        for number in range(2):
            async with page.expect_response("**/avatar") as loading:
                if number:
                    lab.tap("proceed")
                    lab.run_to(None)
                else:
                    await page.goto(lab.url)
            sizes.append(int((await loading.value).headers["content-length"]))
            await expect(page.get_by_role("button", name="Start")).to_be_visible()
        lab.tap("proceed")
        lab.run_to(None)
        recordings = [Recording(lab.store.folder / block.recording) for block in lab.store.rows(BlockRow)]
    assert sizes == [(STATIC / "characters" / f"{name}.glb").stat().st_size for name in ("woman", "man")]
    assert [each.site.config.stage.avatar for each in recordings] == ["woman", "man"]


def test_an_avatars_file_lies_beside_the_design_and_is_part_of_it(tmp_path):
    design = HEAD + LOOKS.replace('"man"', '"own.glb"') + MEETING
    shutil.copy(STATIC / "characters/man.glb", tmp_path / "own.glb")
    with lab_of(written(tmp_path, design)) as lab:
        lab.tap("consent", agrees=True)
    shutil.copy(STATIC / "characters/woman.glb", tmp_path / "own.glb")
    with pytest.raises(InputError, match=r"own\.glb: "), lab_of(written(tmp_path, design)):
        pass


def test_the_rest_of_the_stage_stays_equipment(tmp_path):
    with pytest.raises(InputError, match=r"stage\.port: a study sets only"):
        written(tmp_path, HEAD + "settings.stage.port = 1\n" + MEETING)
