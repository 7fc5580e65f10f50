"""A web server with access control, shared by all kinds of pages."""

import asyncio
import logging
import socket
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Self

from aiohttp import web
from aiohttp.http import HttpProcessingError

from realact.realizers.stage_settings import StageSettings
from realact.web.access import AccessControl, read_token
from realact.web.files import CONTENT_TYPES
from realact.web.listening import Interface

SHUTDOWN_SECONDS = 0.05
MAX_REQUEST_BYTES = 4096

# A malformed request is the sender's problem, and its text may hold the token.
_log = logging.getLogger(__name__)
_log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


class Server:
    """A web server on one port, behind access control. `url` is set once it listens."""

    url: str

    def __init__(self, interface: Interface, port: int | None, gate: AccessControl) -> None:
        self.gate, self._interface, self._port = gate, interface, port
        self._listener: socket.socket | None = None

    @classmethod
    def of_stage(cls, settings: StageSettings, port: int | None) -> Self:
        """Make a server from the stage's settings. A `port` of None leaves the choice to the settings."""
        interface = Interface.named(settings.host)
        proxy_setting = "stage.host_names" if settings.host_names else None
        token = read_token(proxy_setting if interface.address.is_loopback else "stage.host")
        gate = AccessControl((settings.host, *settings.host_names), token)
        return cls(interface, settings.port if port is None else port, gate)

    def listen(self) -> None:
        self._listener = self._interface.listen(self._port)
        self.url = self._interface.url(self._listener.getsockname()[1])

    def app(self, files: Mapping[str, Path]) -> web.Application:
        """Return an application that serves `files`, keyed by URL path, behind the access control."""
        app = web.Application(client_max_size=MAX_REQUEST_BYTES)
        self.gate.guard(app)
        add_files(app, files)
        return app

    async def serve(self, app: web.Application) -> None:
        """Serve `app` until cancelled."""
        assert self._listener, "the host opens a link before it runs it"
        runner = web.AppRunner(app, access_log=None, logger=_log, shutdown_timeout=SHUTDOWN_SECONDS)
        await runner.setup()
        # A start that is cancelled halfway leaves its descriptor with the loop, and the next listener deaf.
        starting = asyncio.create_task(web.SockSite(runner, self._listener).start())
        try:
            await asyncio.shield(starting)
            await asyncio.Event().wait()
        finally:
            await asyncio.wait([starting])
            await runner.cleanup()

    def close(self) -> None:
        if self._listener:
            self._listener.close()


def add_files(app: web.Application, files: Mapping[str, Path]) -> None:
    for path, file in files.items():
        # add_get would take braces in a file's name for a pattern.
        app.router.register_resource(resource := web.PlainResource(path))
        for method in "GET", "HEAD":
            resource.add_route(method, partial(_send_file, file))


async def _send_file(file: Path, _request: web.Request) -> web.FileResponse:
    return web.FileResponse(file, headers={"Content-Type": CONTENT_TYPES[file.suffix.lower()]})
