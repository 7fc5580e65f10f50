"""The headline, the events, the day's faults and the sign agree with each other, and with what is on the disk."""

import asyncio
import os
import shutil
import time
from contextlib import asynccontextmanager, closing
from types import SimpleNamespace

import pytest
from page_harness import until

from realact.app.monitoring import SiteMonitor, monitor
from realact.messages.inputs import Status
from realact.recording.retention import DAY, RetentionFolder
from realact.runtime.ports import Step
from realact.site.loading import SiteConfig


@asynccontextmanager
async def attended(folder, storage="", drawing=None):
    (file := folder / "site.toml").write_text(f'sensors = ["none"]\n[storage]\nmin_free_mb = 0\n{storage}')
    port = SimpleNamespace(t=0.0, now=lambda: port.t, submit=lambda *_: None)
    running = SiteMonitor(file)
    running.attend(SiteConfig.from_file(file), drawing)
    task = asyncio.create_task(running.run(port))
    await asyncio.sleep(0)
    try:
        yield running, port
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


@pytest.fixture(autouse=True)
def quick_looks(monkeypatch):
    monkeypatch.setattr(monitor, "DISK_SECONDS", 0.02)
    monkeypatch.setattr(monitor, "CHECK_SECONDS", 0.02)


def recorded(folder, config):
    with closing(RetentionFolder(folder, ".mcap", config.storage, 0.0)) as shelf:
        file, item = shelf.begin(time.time())
        with file:
            file.write(item.token.encode())
        shelf.end(item)
    return folder / item.name


def retention(running):
    return next((check for check in running.report().checks if check.part == "retention"), None)


def sign(running):
    return " ".join(running.sign().sections["What it keeps"])


async def test_a_dark_screen_is_one_event_and_one_fault_even_if_nobody_looks(tmp_path):
    async with attended(tmp_path, drawing=lambda now: now > 50) as (running, port):
        for port.t in 39.0, 40.0:
            running.observe(Step(port.t, (), ()))
            await until(lambda: running.counting.ledger.total.faults == 1)
        assert running.counting.ledger.total.fault_seconds == 1
        assert running.report().headline == "Not working: Screen"
        running.observe(Step(40.0, [Status("browser", False, 40.0, "it has hung")], ()))
        assert [event.says for event in running.report().events] == ["Screen: stopped working"]
        port.t = 60.0
        running.observe(Step(60.0, [Status("browser", True, 60.0)], ()))
        report = running.report()
    assert [event.says for event in report.events] == ["Screen: working again", "Screen: stopped working"]
    assert (report.headline, report.today["faults"]) == ("All is well", 1)


async def test_a_folder_taken_out_of_the_config_is_owned_up_to_and_emptied_on_time(tmp_path, monkeypatch):
    async with attended(tmp_path, 'recordings = "kept"\nkeep_days = 7') as (running, _):
        path = recorded(tmp_path / "kept", running.config)
        await until(lambda: retention(running))
    async with attended(tmp_path) as (running, _):
        await until(lambda: retention(running))
        assert "from earlier visits are still stored. They are deleted after about 7 days" in sign(running)
        assert path.exists()
        later = time.time() + 7.1 * DAY
        monkeypatch.setattr(time, "time", lambda: later)
        await until(lambda: not retention(running))
        assert not path.exists()
        assert "earlier" not in sign(running)


@pytest.mark.parametrize("cause", ["made elsewhere", "a clock that jumped by years"])
async def test_an_old_file_that_stays_is_on_the_health_page_and_the_sign(tmp_path, monkeypatch, cause):
    async with attended(tmp_path, 'recordings = "kept"') as (running, _):
        path = recorded(tmp_path / "kept", running.config)
        await until(lambda: retention(running))
        assert (retention(running).state, "not been deleted" in sign(running)) == ("ok", False)
        if cause == "made elsewhere":
            path = shutil.copy(path, path.with_name(f"000009{path.name[6:]}"))
            os.utime(path, (time.time() - 40 * DAY,) * 2)
        else:
            later = time.time() + 4000 * DAY
            monkeypatch.setattr(time, "time", lambda: later)
        with closing(RetentionFolder(tmp_path / "kept", ".mcap", running.config.storage, 0.0)) as shelf:
            shelf.tidy(0.0)
        await until(lambda: retention(running).state == "attention")
        assert retention(running).says.startswith("1 stored file is older")
        assert running.report().events[0].says == "Deleting old files: needs a look"
        assert "have not been deleted yet" in sign(running)
        assert path.exists()
