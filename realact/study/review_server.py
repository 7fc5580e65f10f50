"""Serves the review page alone, for when no session is running."""

import asyncio
import sys
from contextlib import closing, suppress

from aiohttp import web

from realact.realizers.stage_settings import StageSettings
from realact.study.review import PAGE, review_routes
from realact.study.store import Store
from realact.web.files import served_files
from realact.web.listening import open_browser
from realact.web.serving import Server


def serve_review(store: Store, port: int | None, *, browser: bool) -> None:
    """Serve on loopback until Ctrl-C."""
    with closing(Server.of_stage(StageSettings(), port)) as server, suppress(KeyboardInterrupt):
        server.listen()
        print(f"Review: {server.url}review", "Ctrl-C ends it.", sep="\n", file=sys.stderr)
        if browser:
            open_browser(f"{server.url}review")
        asyncio.run(server.serve(review_app(server, store)))


def review_app(server: Server, store: Store) -> web.Application:
    static = {url: file for url, file in served_files(None).items() if url.startswith("/static/")}
    app = server.app(static | {"/": PAGE})
    app.add_routes(review_routes(store))
    return app
