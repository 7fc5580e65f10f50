"""Controls who may reach the pages.

Any web site that the user has open can aim requests at this machine. So a request must name this machine
as its Host, which defeats DNS rebinding, and must not come from another origin. If a token is set, it must also
bring that: as a bearer token from a program, or as the cookie that a browser gets by signing in. Other machines,
whether they come directly or through a proxy, are let in only if one is set. embedding.py has the only exceptions.
"""

import hmac
import os
import secrets
import socket
from collections.abc import Iterable, Sequence
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from realact.base.errors import InputError
from realact.web.embedding import Embedding

TOKEN_VARIABLE = "REALACT_TOKEN"
MIN_TOKEN_LENGTH = 16
EMBEDDED = web.RequestKey("embedded", bool)
"""Set on a request from one of the origins that may embed the character."""
COOKIE = "realact"
COOKIE_SECONDS = 400 * 24 * 3600
SIGN_IN_PAGE = Path(__file__).with_name("static") / "sign-in.html"
PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")

HEADERS = {
    "Cache-Control": "no-cache",
    # Avatars hold their textures inside them, and their mesh decoder is WebAssembly.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; connect-src 'self' blob: data:; "
    "script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def read_token(needed_for: str | None) -> str | None:
    """Read the token from the environment, so that no config, log or recording has it.

    `needed_for` is the setting that lets other machines in, if there is one.
    """
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if len(token) >= MIN_TOKEN_LENGTH:
        return token
    remedy = f"Set {TOKEN_VARIABLE} to a secret of at least {MIN_TOKEN_LENGTH} characters"
    if needed_for:
        raise InputError(
            f"{needed_for} lets other machines in, so the pages need a token. {remedy}, or remove {needed_for}."
        )
    if token:
        raise InputError(f"the token is too short to guard the pages. {remedy}, or unset it.")
    return None


class AccessControl:
    """Admits or refuses each request, and signs browsers in and out.

    `names` are those that this machine goes by, besides loopback's and the address a request came to.
    """

    def __init__(self, names: Iterable[str], token: str | None, sign_in_page: Path = SIGN_IN_PAGE) -> None:
        own = (socket.gethostname(), f"{socket.gethostname()}.local") if token else ()
        self._names = {name.lower() for name in ("localhost", "127.0.0.1", "::1", *own, *names)}
        self._token, self._sign_in_page = token, sign_in_page.read_text(encoding="utf-8")
        self._cookie = hmac.new(_bytes(token or ""), b"realact cookie", "sha256").hexdigest()
        self._one_time_key: str | None = None
        self._embedding = Embedding((), token)

    def one_time_sign_in_query(self) -> str:
        """Return a query string that signs in once, or "" if no token is set.

        Other users can read a browser's command line, so it does not hold the token.
        """
        if self._token is None:
            return ""
        self._one_time_key = secrets.token_urlsafe()
        return f"?key={self._one_time_key}"

    def allow_embedding(self, app: web.Application, origins: Sequence[str]) -> None:
        """Let these web sites embed the character. Their requests are marked as `embedded`."""
        self._embedding = Embedding(origins, self._token)
        app.router.add_get("/embed/key", self._embedding.send_key)

    def guard(self, app: web.Application) -> None:
        app.middlewares.append(self._admit)
        app.on_response_prepare.append(self._add_headers)
        app.router.add_get("/session", self._describe_session)
        app.router.add_delete("/session", _sign_out)

    async def _describe_session(self, _request: web.Request) -> web.Response:
        return web.json_response({"guarded": self._token is not None})

    @web.middleware
    async def _admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not self._names_this_machine(request):
            raise web.HTTPForbidden(text="Unknown host name. If it is yours, list it in stage.host_names.")
        request[EMBEDDED] = _from_another_origin(request)
        if request[EMBEDDED] and not self._embedding.welcomes(request):
            raise web.HTTPForbidden(
                text="Requests from other web sites are refused. To embed the character, list yours in "
                "stage.embed_origins. A proxy must pass on the Host header, with its port."
            )
        if self._token is None:
            if any(name in request.headers for name in PROXY_HEADERS):
                raise web.HTTPForbidden(text=f"Through a proxy, the pages need a token. Set {TOKEN_VARIABLE}.")
            return await handler(request)
        typed = await _typed_token(request)
        if self._redeem_key(request) or (typed is not None and _same(typed, self._token)):
            return self._sign_in(request)
        if typed is None and self._signed_in(request):
            return await handler(request)
        if self._embedding.needs_no_token(request):
            request[EMBEDDED] = True
            return await handler(request)
        return self._ask_for_token(was_wrong=typed is not None)

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        # The sign-in form must never show in another site's frame.
        if response.status < 400:
            self._embedding.loosen(request, response)

    def _sign_in(self, request: web.Request) -> web.Response:
        """Set the cookie, and go on to the page that was asked for."""
        # To a browser, a second slash would begin the name of another site.
        page = "/" + request.rel_url.without_query_params("key").raw_path_qs.lstrip("/\\")
        onward = web.Response(status=303, headers={"Location": page})
        is_https = request.headers.get("Origin", "").startswith("https:")
        # A Strict cookie would be left off this very redirect when another app, such as a QR scanner, opened the link.
        onward.set_cookie(COOKIE, self._cookie, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax", secure=is_https)
        return onward

    def _ask_for_token(self, *, was_wrong: bool) -> web.Response:
        page = self._sign_in_page.replace('role="alert" hidden', 'role="alert"') if was_wrong else self._sign_in_page
        return web.Response(status=401, text=page, content_type="text/html", headers={"WWW-Authenticate": "Bearer"})

    def _names_this_machine(self, request: web.Request) -> bool:
        try:
            name = request.url.host
        except ValueError:
            return False
        return name in self._names or name == request.get_extra_info("sockname", [""])[0]

    def _signed_in(self, request: web.Request) -> bool:
        return _same(request.cookies.get(COOKIE, ""), self._cookie) or _same(
            request.headers.get("Authorization", ""), f"Bearer {self._token}"
        )

    def _redeem_key(self, request: web.Request) -> bool:
        if fits := _same(request.query.get("key", ""), self._one_time_key):
            self._one_time_key = None
        return fits


async def _typed_token(request: web.Request) -> str | None:
    """Give what was entered in the sign-in form, or None if this is another request."""
    if request.content_type != "application/x-www-form-urlencoded":
        return None
    try:
        typed = (await request.post()).get("token")
    except (ValueError, LookupError):  # not text in the character set that it claims
        return None
    return None if typed is None else str(typed).strip()


async def _sign_out(_request: web.Request) -> web.Response:
    answer = web.Response(status=204)
    answer.del_cookie(COOKIE)
    return answer


def _from_another_origin(request: web.Request) -> bool:
    if (origin := request.headers.get("Origin")) is not None:
        return origin.lower().partition("://")[2] != request.host.lower()
    # Images and scripts are fetched with no Origin. Following a link to here is harmless.
    elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    return elsewhere and request.headers.get("Sec-Fetch-Dest") != "document"


def _same(given: str, secret: str | None) -> bool:
    return secret is not None and hmac.compare_digest(_bytes(given), _bytes(secret))


def _bytes(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
