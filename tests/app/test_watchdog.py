import asyncio
import contextlib
import socket
import subprocess
import sys
from functools import partial

import child_work
import pytest
from link_harness import running
from page_harness import news_of, page_socket, theatre
from sensor_harness import running as listened_to

from realact.app import late_sensors, watchdog
from realact.app.kiosk.parts import open_kiosk
from realact.messages.inputs import Status
from realact.sensors.child import ChildSensor
from realact.site.loading import load_site


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")
@pytest.mark.parametrize("abstract", [False, True])
async def test_systemd_is_fed_only_while_the_engine_steps_and_frames_are_drawn(tmp_path, monkeypatch, abstract):
    monkeypatch.setattr(watchdog, "FEED_SECONDS", 0)
    monkeypatch.setenv("NOTIFY_SOCKET", "@" * abstract + str(tmp_path / "n"))

    async def told(*, steps):
        heard = set()
        for _ in range(5):
            if steps:
                dog.observe(None)
            await asyncio.sleep(0)
            with contextlib.suppress(BlockingIOError):
                while True:
                    heard.add(manager.recv(100))
        return heard

    async def page_says(report):
        await page.send_str(report)
        await page.send_str("nonsense")
        await news_of(page, "refused")

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("\0" * abstract + str(tmp_path / "n"))
        manager.setblocking(False)
        async with theatre(tmp_path, with_stage=False) as show, page_socket(show, "stage/socket") as page:
            (dog,) = open_kiosk(load_site(), lambda: show.pages, kiosk=True, browser=False)
            show.pages.drawings.follow("kiosk")
            async with running(dog.run(show)):
                assert await told(steps=True) == {b"READY=1"}
                await page_says("drawn laptop")
                await page_says("blank kiosk")
                assert not await told(steps=True)
                await page_says("drawn kiosk")
                assert await told(steps=True) == {b"WATCHDOG=1"}
                await told(steps=False)
                assert not await told(steps=False)
                show.pass_time(4)
                assert not await told(steps=True)


def test_without_a_service_there_is_no_watchdog(monkeypatch):
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    assert open_kiosk(load_site(), lambda: None, kiosk=True, browser=False) == []


def test_where_there_is_no_systemd_a_run_that_draws_nothing_ends_itself(tmp_path):
    program = (
        "import sys; from realact.app import watchdog; from realact.cli import unattended;"
        "watchdog.WATCHDOG_SECONDS = 2; sys.exit(unattended.main(sys.argv[1:]))"
    )
    (tmp_path / "site.toml").write_text('sensors = ["none"]\n[stage]\nport = 0')
    command = [sys.executable, "-c", program, tmp_path / "site.toml", "--kiosk", "--no-browser"]
    assert subprocess.run(command, timeout=120, check=False).returncode == 1
    assert "Timeout (0:00:02)" in (tmp_path / "site.failures.txt").read_text()


@pytest.mark.parametrize(
    ("stuck", "report"),
    [
        ("down = lambda n: n and eval('down(n - 1)')\nwhile True: down(10)", "Timeout (0:00:01)"),
        ("sum(itertools.repeat(0))", "Timeout (0:00:03)"),
    ],
    ids=["running", "holding the GIL"],
)
def test_the_timer_ends_a_process_that_is_stuck_and_says_where(stuck, report):
    program = (
        "import itertools; from realact.app import watchdog;"
        f"watchdog.WATCHDOG_SECONDS, watchdog.GRACE_SECONDS = 1, 2; watchdog.restart_watchdog_timer()\n{stuck}"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 1
    assert report in done.stderr
    assert "in <module>" in done.stderr


async def test_a_sensor_that_is_missing_at_boot_is_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(late_sensors, "RETRY_SECONDS", 0)
    sensor = ChildSensor("kinect", partial(child_work.need_a_device, tmp_path / "device"))
    async with listened_to(late_sensors.retry_until_open("kinect", sensor)) as heard:
        assert (await heard.working(False)).detail == "plug it in; trying again"
        (tmp_path / "device").touch()
        await heard.working()
    assert [status.part for status in heard.all(Status)] == ["kinect", "kinect"]
