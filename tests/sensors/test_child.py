import os
import subprocess
import sys
from functools import partial

import child_work
import pytest
from sensor_harness import CollectingPort, running
from support import ROOT

from realact.base.errors import InputError, RunError
from realact.messages.inputs import Status
from realact.messages.sensing import Cue, Interest
from realact.messages.world import Partner, World
from realact.runtime.ports import Step
from realact.sensors import child
from realact.sensors.child import ChildSensor


async def test_messages_come_from_another_process_in_engine_time():
    link, heard = ChildSensor("probe", child_work.send_an_old_cue, finite=True), CollectingPort(time=5000.0)
    await link.open()
    await link.run(heard)
    (cue,) = heard.all(Cue)
    assert cue.cue != str(os.getpid())
    assert 3000 < cue.time <= 4000


async def test_the_child_follows_the_engines_interest():
    link = ChildSensor("probe", child_work.echo_focus)
    async with running(link) as heard:
        await heard.until(Cue, lambda cue: cue.cue == "everything")
        link.observe(Step(1.0, [], [Interest("throw")]))
        await heard.until(Cue, lambda cue: cue.cue == "throw")


async def test_an_error_before_ready_stops_start_up():
    with pytest.raises(InputError, match="no such thing"):
        await ChildSensor("probe", child_work.refuse).open()


async def test_an_unawaited_childs_early_error_is_a_status():
    async with running(ChildSensor("probe", child_work.refuse, unawaited=True)) as heard:
        assert "no such thing" in (await heard.working(False)).detail


@pytest.mark.parametrize(("mishap", "said"), [("crash", "died"), ("hang", "no sign of life"), ("raise", "KeyError")])
async def test_a_child_that_fails_is_reported_and_replaced(tmp_path, mishap, said):
    async with running(ChildSensor("probe", partial(child_work.fail_once, tmp_path / "failed", mishap))) as heard:
        await heard.working()
    failure, recovery = heard.all(Status)
    assert (failure.part, failure.working, recovery.working) == ("probe", False, True)
    assert said in failure.detail


async def test_a_file_that_fails_is_not_played_again(tmp_path):
    link = ChildSensor("clip.mp4", partial(child_work.fail_once, tmp_path / "failed", "raise"), finite=True)
    await link.open()
    with pytest.raises(RunError, match=r"clip\.mp4: KeyError"):
        await link.run(CollectingPort())


async def test_a_file_whose_process_is_lost_goes_on_from_later():
    link, heard = ChildSensor("clip.mp4", child_work.crash_in_the_first_life, finite=True), CollectingPort()
    await link.open()
    await link.run(heard)
    assert [status.working for status in heard.all(Status)] == [False, True]


@pytest.mark.parametrize("then", [World({}), Interest("120")], ids=["the visitor leaves", "it leaks on"])
async def test_a_child_that_leaks_is_replaced_but_not_lightly_under_a_visitors_eyes(monkeypatch, then):
    monkeypatch.setattr(child, "LEAK_MEGABYTES", 40)
    monkeypatch.setattr(child, "WEIGH_SECONDS", 0)
    link = ChildSensor("probe", child_work.leak_by_focus)
    async with running(link) as heard:
        await heard.until(Cue)
        link.observe(Step(1.0, [], [World({}, Partner((0, 1.6, 2))), Interest("60")]))
        await heard.until(Cue, lambda cue: cue.cue == "60")
        assert not heard.all(Status)
        link.observe(Step(2.0, [], [then]))
        assert "its memory grew by" in (await heard.working(False)).detail


def test_the_child_ends_with_a_parent_that_is_killed():
    program = "import child_work; child_work.be_a_parent()"
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT / "tests", stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"running"
        parent.kill()
        # The child shares this pipe, so it closes only once both have gone.
        assert parent.communicate(timeout=120)[0] == b""
