"""The routes of the health page, privacy sign and metrics. They have the same access control as the console."""

from collections.abc import Callable

from aiohttp import web
from pydantic_core import to_json

from realact.app.monitoring.metrics import CONTENT_TYPE
from realact.app.monitoring.monitor import SiteMonitor
from realact.app.monitoring.summary_file import as_csv
from realact.web.avatar import STATIC
from realact.web.files import CONTENT_TYPES


def monitoring_routes(staff: SiteMonitor) -> list[web.RouteDef]:
    def summary() -> bytes:
        return as_csv(staff.counting.ledger.days(), staff.config.staff.separator)

    return [
        _get("/health", CONTENT_TYPES[".html"], (STATIC / "health" / "index.html").read_bytes),
        _get("/health.json", CONTENT_TYPES[".json"], lambda: to_json(staff.report())),
        _get("/health/sign", CONTENT_TYPES[".html"], (STATIC / "health" / "sign.html").read_bytes),
        _get("/health/sign.json", CONTENT_TYPES[".json"], lambda: to_json(staff.sign())),
        _get("/health/sign.txt", "text/plain; charset=utf-8", lambda: staff.sign().as_text().encode()),
        _get("/health/daily.csv", "text/csv; charset=utf-8", summary),
        _get("/metrics", CONTENT_TYPE, staff.metrics),
    ]


def _get(path: str, content_type: str, body: Callable[[], bytes]) -> web.RouteDef:
    async def answer(_request: web.Request) -> web.Response:
        return web.Response(body=body(), headers={"Content-Type": content_type})

    return web.get(path, answer)
