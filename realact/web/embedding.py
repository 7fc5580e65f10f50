"""Lets the web sites in `stage.embed_origins` show the character and use the API, and nothing else.

Such a site loads /embed.js, frames /embed and opens /api. The frame has RealAct's own origin, so the site cannot read
what it loads. Where a token guards the pages, the site proves itself with a key that opens only these parts: it will
stand in a web page, so it must not be the token.
"""

import hmac
from collections.abc import Sequence
from urllib.parse import parse_qs

from aiohttp import web

from realact.web.avatar import STATIC

SCRIPT, FRAME, API = "/embed.js", "/embed", "/api"
FILES = {FRAME: STATIC / "stage" / "index.html", SCRIPT: STATIC / "embed" / "element.js"}
KEY_PARAMETER = "embed_key"
OPENED_BY_KEY = (FRAME, API, "/stage/socket", "/avatar", "/session")


class Embedding:
    """The exceptions that access control makes for the sites that embed the character."""

    def __init__(self, origins: Sequence[str], token: str | None) -> None:
        self._origins = origins
        self._key = hmac.new(token.encode(errors="backslashreplace"), b"embed", "sha256").hexdigest() if token else ""

    def welcomes(self, request: web.Request) -> bool:
        """Return whether this request may come from another origin."""
        if (origin := request.headers.get("Origin")) is not None:
            return origin.lower() in self._origins and request.path in (SCRIPT, FRAME, API)
        # A frame's request does not say whose it is. The browser itself enforces frame-ancestors.
        return bool(self._origins) and request.path in (SCRIPT, FRAME)

    def needs_no_token(self, request: web.Request) -> bool:
        """Return whether it is for one of the package's public files, or brings the key for a part that it opens."""
        if not self._origins or request.method != "GET":
            return False
        if request.path == SCRIPT or request.path.startswith("/static/"):
            return True
        # What the frame loads names the frame as its referrer, and so brings the key too.
        referred = parse_qs(request.headers.get("Referer", "").partition("?")[2]).get(KEY_PARAMETER, [""])[0]
        given = request.query.get(KEY_PARAMETER, referred)
        is_opened = request.path in OPENED_BY_KEY or request.path.startswith("/look/")
        return is_opened and given.isascii() and hmac.compare_digest(given, self._key)

    def loosen(self, request: web.Request, response: web.StreamResponse) -> None:
        """Change the headers that would keep the listed sites from loading the frame and the script."""
        if not self._origins or request.path not in FILES:
            return
        headers = response.headers
        headers["Cross-Origin-Resource-Policy"] = "cross-origin"
        headers["Content-Security-Policy"] = headers["Content-Security-Policy"].replace(
            "frame-ancestors 'none'", f"frame-ancestors {' '.join(self._origins)}"
        )
        if request.path == SCRIPT and self.welcomes(request) and "Origin" in request.headers:
            headers["Access-Control-Allow-Origin"] = request.headers["Origin"]

    async def send_key(self, _request: web.Request) -> web.Response:
        return web.Response(text=self._key or "No key is needed, because no token is set.")
