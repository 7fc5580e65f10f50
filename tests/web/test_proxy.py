"""Signing in through a real nginx, set up as the manual says."""

import re
import socket
import subprocess
from contextlib import asynccontextmanager

import aiohttp
import pytest
from page_harness import theatre, until
from playwright.async_api import expect
from support import ROOT, free_port, need_program

pytestmark = pytest.mark.asyncio(loop_scope="module")

TOKEN = "correct-horse-battery-staple"
CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:%d; %s }
}
"""


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def start_nginx(folder, port, pages_port):
    (location,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/console.md").read_text(encoding="utf-8"), re.DOTALL)
    (folder / "nginx.conf").write_text(CONFIG % (port, location.replace("8770", str(pages_port))))
    return subprocess.Popen([need_program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"])


@asynccontextmanager
async def nginx(folder, pages_port):
    """Gives the proxy's address."""
    port = free_port()
    with start_nginx(folder, port, pages_port) as process:
        try:
            await until(lambda: is_listening(port) or process.poll() is not None)
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()


async def sign_in(page, token):
    await page.get_by_label("Enter the token").fill(token)
    await page.get_by_role("button", name="Sign in").click()


async def test_an_operator_signs_in_is_asked_for_a_changed_token_and_signs_out(page, tmp_path, monkeypatch):
    port = free_port()
    async with nginx(tmp_path, port) as proxy:
        monkeypatch.setenv("REALACT_TOKEN", TOKEN)
        async with theatre(tmp_path, with_stage=False, port=port):
            await page.goto(proxy + "console?from=bookmark")
            await expect(page.get_by_role("alert")).to_be_hidden()
            await sign_in(page, "a guess")
            await expect(page.get_by_role("alert")).to_contain_text("not the token")
            await sign_in(page, TOKEN)
            await page.get_by_role("button", name="Arrive").click()
            await expect(page.locator("#phase")).to_have_text("notice")
            assert page.url == proxy + "console?from=bookmark"

        monkeypatch.setenv("REALACT_TOKEN", TOKEN + "-changed")
        async with theatre(tmp_path, with_stage=False, port=port):
            await sign_in(page, TOKEN + "-changed")
            await expect(page.locator("#connection")).to_have_text("Live")
            await page.get_by_role("button", name="Sign out").click()
            await expect(page.get_by_label("Enter the token")).to_be_visible()
            assert (await page.goto(proxy + "console")).status == 401


async def test_without_a_token_a_proxy_gets_nothing(tmp_path):
    port = free_port()
    async with (
        nginx(tmp_path, port) as proxy,
        theatre(tmp_path, with_stage=False, port=port),
        aiohttp.ClientSession() as session,
        session.get(proxy + "console") as answer,
    ):
        assert answer.status == 403
        assert "REALACT_TOKEN" in await answer.text()
