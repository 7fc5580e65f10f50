"""Publishes health reports to an MQTT broker, which retains each site's latest one for later subscribers."""

import asyncio
import math
import secrets
from collections.abc import Callable
from contextlib import suppress

import aiomqtt
from pydantic_core import to_json

from realact.app.monitoring.report import FORMAT, Report
from realact.runtime.ports import Port
from realact.runtime.transport import Address, StatusReporter, keep_connected, mqtt_connection

LOOK_SECONDS = 0.5
FAREWELL_SECONDS = 1.0


class BrokerReports:
    """Publishes a health report every `period` seconds, and at once when a state changes."""

    def __init__(self, broker: Address, site: str, period: float, report: Callable[[], Report], port: Port) -> None:
        self._broker, self._site, self._period, self._report, self._port = broker, site, period, report, port
        self._health = StatusReporter("reports", port)
        # With the same id the broker ends a half-dead session at once, and its will cannot follow our new report.
        self._identifier = f"realact{secrets.token_hex(8)}"

    async def run(self) -> None:
        await keep_connected(self._converse, self._health)

    async def _converse(self) -> None:
        will = aiomqtt.Will(self._broker.path, self._final_report("offline", "Contact was lost"), qos=1, retain=True)
        async with mqtt_connection(self._broker, will=will, identifier=self._identifier) as client:
            # No message comes, but waiting for one is what notices a lost broker at once.
            work = [asyncio.create_task(self._publish(client)), asyncio.ensure_future(anext(client.messages))]
            try:
                done, _ = await asyncio.wait(work, return_when=asyncio.FIRST_COMPLETED)
                done.pop().result()
            except asyncio.CancelledError:
                work[0].cancel()
                with suppress(aiomqtt.MqttError):
                    word = self._final_report("stopped", "Stopped on purpose")
                    await client.publish(self._broker.path, word, qos=1, retain=True, timeout=FAREWELL_SECONDS)
                raise
            finally:
                for task in work:
                    task.cancel()
                await asyncio.gather(*work, return_exceptions=True)

    async def _publish(self, client: aiomqtt.Client) -> None:
        self._health.report(True)
        told, due = None, -math.inf
        while True:
            report = self._report()
            if report.gist != told or self._port.now() >= due:
                told, due = report.gist, self._port.now() + self._period
                await client.publish(self._broker.path, to_json(report), qos=1, retain=True)
            await asyncio.sleep(LOOK_SECONDS)

    def _final_report(self, state: str, headline: str) -> bytes:
        return to_json({"format": FORMAT, "site": self._site, "state": state, "headline": headline})
