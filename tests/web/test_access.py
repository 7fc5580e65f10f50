"""Who gets in, and what they can fetch."""

import asyncio
import logging

import aiohttp
import pytest
from page_harness import theatre
from yarl import URL

from realact.base.errors import InputError

TOKEN = "correct-horse-battery-staple"
EVERYWHERE = '[stage]\nhost = "0.0.0.0"\nhost_names = ["Kiosk.example"]'
SOCKETS = ("stage/socket", "console/socket", "bml")


@pytest.fixture
async def session():
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.fixture
async def show(tmp_path):
    async with theatre(tmp_path) as show:
        yield show


@pytest.fixture
async def shared_show(tmp_path, monkeypatch):
    monkeypatch.setenv("REALACT_TOKEN", TOKEN)
    async with theatre(tmp_path, EVERYWHERE) as show:
        yield show


async def status(session, url, **headers):
    async with session.get(url, headers={name.replace("_", "-"): value for name, value in headers.items()}) as answer:
        return answer.status


async def test_pages_are_on_loopback_and_cannot_be_framed(show, session):
    assert URL(show.url()).host == "127.0.0.1"
    for path in ("", "console"):
        async with session.get(show.url(path)) as answer:
            assert answer.content_type == "text/html"
            assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]
    async with session.get(show.url("static/stage/main.js")) as answer:
        assert answer.content_type == "text/javascript"


async def test_only_this_machines_names_are_accepted(show, session):
    port = URL(show.url()).port
    for host in ("localhost", "LOCALHOST", "127.0.0.1", "[::1]"):
        assert await status(session, show.url(), Host=f"{host}:{port}") == 200
    for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example", "localhost:x", "[", ""):
        assert await status(session, show.url(), Host=f"{host}:{port}") in (400, 403), host


async def test_another_origin_is_refused_everywhere(show, session):
    own = show.url().rstrip("/")
    for origin in ("http://other.example", "null", "http://127.0.0.1", own + "0", own + ".other.example"):
        assert await status(session, show.url("avatar"), Origin=origin) == 403
        for path in SOCKETS:
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await session.ws_connect(show.url(path), origin=origin)
    for path in SOCKETS:
        async with session.ws_connect(show.url(path), origin=own) as socket:
            assert not socket.closed


async def test_another_site_may_link_to_the_pages_but_not_load_from_them(show, session):
    assert await status(session, show.url(), Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document") == 200
    assert await status(session, show.url("avatar"), Sec_Fetch_Site="same-site", Sec_Fetch_Dest="image") == 403


async def test_only_our_files_and_the_avatar_are_served(tmp_path, session, data):
    avatar = tmp_path / "Me.GLB"
    avatar.write_bytes((data / "avatars" / "valid_Black_F_1_Casual.glb").read_bytes())
    async with theatre(tmp_path, '[stage]\navatar = "Me.GLB"') as show:
        async with session.get(show.url("avatar")) as answer:
            assert await answer.read() == avatar.read_bytes()
        for path in ("site.toml", "avatar/../site.toml", "static/", "static/../server.py", "static/%2e%2e/server.py"):
            assert await status(session, URL(show.url(path), encoded=True)) == 404, path


@pytest.mark.parametrize("token", ["", "short"])
async def test_listening_beyond_loopback_needs_a_token(tmp_path, monkeypatch, token):
    monkeypatch.setenv("REALACT_TOKEN", token)
    with pytest.raises(InputError, match="Set REALACT_TOKEN to a secret of at least 16"):
        async with theatre(tmp_path, EVERYWHERE):
            pass


async def test_a_token_that_is_set_guards_loopback_too(tmp_path, monkeypatch, session):
    monkeypatch.setenv("REALACT_TOKEN", TOKEN)
    async with theatre(tmp_path) as show:
        for path in ("", "console", "session", *SOCKETS):
            assert await status(session, show.url(path)) == 401
        async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as browser:
            assert await status(browser, show.pages.own_browser_url()) == 200


@pytest.mark.parametrize(
    ("token", "settings", "cause"),
    [("short", "", "too short"), ("", '[stage]\nhost_names = ["kiosk.example"]', "stage.host_names lets other")],
)
async def test_a_short_token_or_a_proxy_without_one_is_refused(tmp_path, monkeypatch, token, settings, cause):
    monkeypatch.setenv("REALACT_TOKEN", token)
    with pytest.raises(InputError, match=cause):
        async with theatre(tmp_path, settings):
            pass


async def test_a_proxy_that_the_site_does_not_name_needs_a_token_too(show, session):
    assert await status(session, show.url("console"), X_Forwarded_For="192.0.2.7") == 403


@pytest.mark.parametrize(
    ("asked", "given"), [("health/sign?a=1", "/health/sign?a=1"), ("?key=used", "/"), ("/x.example/", "/x.example/")]
)
async def test_signing_in_leads_to_the_page_asked_for_and_never_to_another_site(shared_show, session, asked, given):
    for _ in ("signed out", "signed in by another tab"):
        async with session.post(shared_show.url(asked), data={"token": TOKEN}, allow_redirects=False) as answer:
            assert (answer.status, answer.headers["Location"]) == (303, given)


async def test_nothing_is_served_without_the_token(shared_show, session):
    for path in ("", "console", "avatar", "comparison", "static/stage/main.js", "?key=", *SOCKETS):
        url = shared_show.url(path)
        assert await status(session, url) == 401
        assert await status(session, url, Authorization=f"Bearer {TOKEN}é", Cookie="realact=") == 401


async def test_a_program_brings_the_token_and_still_needs_a_known_host(shared_show, session):
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    async with session.ws_connect(shared_show.url("bml"), headers=bearer) as socket:
        assert not socket.closed
    assert await status(session, shared_show.url(), Host="kiosk.example", **bearer) == 200
    assert await status(session, shared_show.url(), Host="other.example", **bearer) == 403


async def test_a_browser_signs_in_once(shared_show, session):
    async with session.post(shared_show.url("console"), data={"token": "wrong"}) as answer:
        assert answer.status == 401
    async with session.post(shared_show.url("console"), data={"token": TOKEN}) as answer:
        assert (answer.status, answer.url.path) == (200, "/console")
    (cookie,) = session.cookie_jar
    assert cookie["httponly"]
    assert TOKEN not in cookie.value
    assert await status(session, shared_show.url("avatar")) == 200


async def test_the_own_browser_gets_a_pass_that_works_once(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setenv("REALACT_TOKEN", TOKEN)
    monkeypatch.setattr("realact.web.server.open_browser", opened.append)
    async with theatre(tmp_path, EVERYWHERE, browser=True):
        assert TOKEN not in opened[0]
        for expected in (200, 401):
            async with aiohttp.ClientSession() as browser:
                assert await status(browser, opened[0]) == expected


async def test_the_token_is_in_no_output_even_from_a_broken_request(shared_show, session, caplog, capsys):
    caplog.set_level(logging.DEBUG)
    await session.post(shared_show.url(), data={"token": TOKEN})
    reader, writer = await asyncio.open_connection("127.0.0.1", URL(shared_show.url()).port)
    writer.write(f"GET / HTTP/1.1\r\nHost: localhost\r\nAuthorization Bearer {TOKEN}\r\n\r\n".encode())
    assert b" 400 " in await reader.readline()
    writer.close()
    assert TOKEN not in caplog.text + repr(capsys.readouterr()) + repr(shared_show.inputs)
