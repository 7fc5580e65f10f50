"""Ports, and opening the browser."""

import asyncio
import shlex
import socket
import sys

import aiohttp
import pytest
from page_harness import news_of, theatre, until
from support import REALACT
from yarl import URL

from realact.base.errors import RunError
from realact.web import listening


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


async def test_a_taken_usual_port_gives_way_to_a_free_one(tmp_path, taken, monkeypatch, capsys):
    monkeypatch.setattr(listening, "USUAL_PORTS", [taken])
    async with theatre(tmp_path, with_stage=False, port=None) as show:
        assert URL(show.url()).port != taken
        assert capsys.readouterr().err == f"Stage:   {show.url()}\nConsole: {show.url('console')}\n"


async def test_a_taken_port_that_was_asked_for_is_an_error(tmp_path, taken):
    for settings, flag in ((f"[stage]\nport = {taken}", None), ("", taken)):
        with pytest.raises(RunError, match=f"port {taken} is taken by another program; choose another with --port"):
            async with theatre(tmp_path, settings, with_stage=False, port=flag):
                pass


@pytest.mark.skipif(sys.platform == "win32", reason="BROWSER is split by POSIX rules")
@pytest.mark.parametrize(("with_stage", "path"), [(True, ""), (False, "console")])
async def test_the_browser_opens_with_no_terminal_and_is_not_waited_for(tmp_path, monkeypatch, with_stage, path):
    report, release = tmp_path / "opened", tmp_path / "release"
    (tmp_path / "browser.py").write_text(
        "import os, pathlib, sys, time\n"
        f"pathlib.Path({str(report)!r}).write_text(f'{{sys.argv[1]}} {{os.environ.get(\"TERM\")}}')\n"
        "for _ in range(2400):\n"
        f"    if os.path.exists({str(release)!r}): break\n"
        "    time.sleep(0.05)\n"
    )
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("BROWSER", shlex.join([sys.executable, str(tmp_path / "browser.py"), "%s"]))
    try:
        async with theatre(tmp_path, with_stage=with_stage, browser=True) as show:
            assert await until(lambda: report.exists() and report.read_text()) == f"{show.url(path)} None"
    finally:
        release.touch()


def test_linux_without_a_display_has_no_desktop(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)
    assert not listening.has_desktop()
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    assert listening.has_desktop()


@pytest.mark.skipif(sys.platform == "win32", reason="terminate() is not a signal there")
async def test_the_command_serves_at_the_address_it_prints_and_stops_with_a_page_open():
    arguments = "run", "--sensor", "none", "--port", "0", "--no-browser"
    run = await asyncio.create_subprocess_exec(*REALACT, *arguments, stderr=asyncio.subprocess.PIPE)
    try:
        await run.stderr.readuntil(b"Stage:")
        url = (await run.stderr.readline()).decode().strip()
        async with aiohttp.ClientSession() as session, session.ws_connect(url + "stage/socket") as page:
            await page.send_json({"do": "arrive"})
            while (await news_of(page, "phase"))["phase"] == "attract":
                pass
            run.terminate()
            assert b"Traceback" not in await run.stderr.read()
        assert await run.wait() == 0
    finally:
        if run.returncode is None:
            run.kill()
