"""`realact run` as staff and their scripts meet it, with a real broker."""

import asyncio
import json
import os
import re
import socket
from contextlib import asynccontextmanager

import aiohttp
import aiomqtt
from brokers import Mosquitto
from page_harness import until
from prometheus_client.parser import text_string_to_metric_families
from pythonosc.udp_client import SimpleUDPClient
from support import REALACT, free_port, realact

from realact.app.monitoring.figures import Figures
from realact.app.monitoring.summary_file import read_days

LOGIN = "gallery", "not-in-any-report"


class Running:
    def __init__(self, folder, staff, patience=600):
        self.patience = patience
        self.folder, self.port, self.osc = folder, free_port(), free_port(socket.SOCK_DGRAM)
        self.edit(staff)

    def edit(self, staff, top=""):
        (self.folder / "site.toml").write_text(
            f'sensors = ["osc://127.0.0.1:{self.osc}"]\nrealizers = ["none"]\n{top}\n[stage]\nport = {self.port}\n'
            f"[storage]\nmin_free_mb = 0\n[staff]\nsilence_seconds = {self.patience}\n{staff}"
        )

    @asynccontextmanager
    async def started(self):
        env = os.environ | dict(zip(("REALACT_BROKER_USER", "REALACT_BROKER_PASSWORD"), LOGIN, strict=True))
        with (self.folder / "stderr").open("w") as errors:
            command = [*REALACT, "run", self.folder / "site.toml", "--no-browser"]
            self.process = await asyncio.create_subprocess_exec(*command, stderr=errors, env=env)
        try:
            await self.report(is_listening)
            yield self
        finally:
            if self.process.returncode is None:
                self.process.kill()
            await self.process.wait()
        assert "Traceback" not in (self.folder / "stderr").read_text()

    def cue(self, name):
        self.send("/realact/cue", name)

    def send(self, address, arguments):
        with SimpleUDPClient("127.0.0.1", self.osc) as client:
            client.send_message(address, arguments)

    async def get(self, path):
        async with aiohttp.request("GET", f"http://127.0.0.1:{self.port}{path}", raise_for_status=True) as answer:
            return await answer.text()

    async def report(self, test):
        async with asyncio.timeout(120):
            while True:
                assert self.process.returncode is None, (self.folder / "stderr").read_text()
                try:
                    if test(report := json.loads(await self.get("/health.json"))):
                        return report
                except aiohttp.ClientError:
                    pass
                await asyncio.sleep(0.1)

    def saved(self, name="daily.csv"):
        path = self.folder / name
        return sum(read_days(path.read_bytes()).values(), Figures()) if path.exists() else Figures()


def state_of(report, part):
    return next((check["state"] for check in report["checks"] if check["part"] == part), None)


def is_listening(report):
    return any(each["says"].startswith(("Waiting for its first", "Nothing has been")) for each in report["checks"])


def visits(report):
    """Of yesterday too, as a test may run across midnight."""
    return sum(day["visits"] for day in (report["today"], *report["days"]))


async def retained(broker, test):
    """What a newcomer to the broker is told, once that passes the test."""
    async with asyncio.timeout(120):
        while True:
            async with aiomqtt.Client("127.0.0.1", broker.port, username=LOGIN[0], password=LOGIN[1]) as client:
                await client.subscribe("realact/sites/+")
                message = await anext(client.messages)
            assert LOGIN[1].encode() not in message.payload
            if message.retain and test(report := json.loads(message.payload)):
                assert message.topic.value == f"realact/sites/{report['site']}"
                return report
            await asyncio.sleep(0.1)


async def test_figures_and_reports_outlast_a_lost_broker_and_a_kill(tmp_path):
    with Mosquitto(tmp_path, LOGIN) as broker:
        site = Running(tmp_path, f'name = "Süd hall"\nsummary = "daily.csv"\nmqtt = "mqtt://127.0.0.1:{broker.port}"')
        async with site.started():
            await retained(broker, lambda report: (report["site"], report["state"]) == ("Süd hall", "ok"))
            broker.kill()
            report = await site.report(lambda report: report["state"] == "attention")
            assert "Reports to the broker" in report["headline"]
            site.cue("arrive")
            await until(lambda: site.saved().visits == 1)
            broker.start()
            await retained(broker, lambda report: report["state"] == "ok" and visits(report) == 1)
            site.process.kill()
            await retained(broker, lambda report: report["state"] == "offline")
        async with site.started():
            site.cue("arrive")
            await site.report(lambda report: visits(report) == 2 and state_of(report, "reports") == "ok")
            site.process.terminate()
            await site.process.wait()
        if os.name != "nt":
            await retained(broker, lambda report: report["state"] == "stopped")
            assert (site.saved().visits, site.saved().starts, site.saved().faults) == (2, 2, 1)


async def test_edits_closing_and_a_summary_that_cannot_be_written(tmp_path):
    (tmp_path / "data").write_text("a file where the folder should be")
    site = Running(tmp_path, staff := 'summary = "data/daily.csv"\n')
    sensor = f"osc://127.0.0.1:{site.osc}"
    async with site.started():
        site.cue("arrive")
        await site.report(lambda report: state_of(report, "summary") == "attention" and visits(report) == 1)

        site.edit(staff + "nmae = 1")
        report = await site.report(lambda report: state_of(report, "config") == "attention")
        assert "did you mean 'name'" in report["events"][0]["detail"]

        site.edit(staff + 'name = "Renamed"')
        report = await site.report(lambda report: report["site"] == "Renamed" and state_of(report, "config") == "ok")
        assert (visits(report), state_of(report, sensor), state_of(report, "summary")) == (1, "ok", "attention")
        families = text_string_to_metric_families(await site.get("/metrics"))
        samples = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
        assert samples["realact_visits_total",] == samples["realact_part_ok", sensor] == 1
        assert samples["realact_part_ok", "summary"] == samples["realact_state", "ok"] == 0

        (tmp_path / "data").unlink()
        site.cue("leave")
        site.edit(staff + '[hours]\ndaily = "closed"')
        report = await site.report(lambda report: report["headline"] == "Closed for now. All is well")
        assert state_of(report, sensor) == "resting"
        assert site.saved("data/daily.csv").visits == 1
        assert read_days((await site.get("/health/daily.csv")).encode())
        assert "While the exhibit is closed" in await site.get("/health/sign.txt")
    assert re.search(r"Health: +http://\S+/health\n.*closed until", (tmp_path / "stderr").read_text(), re.DOTALL)


async def test_a_silent_sender_is_never_all_well(tmp_path):
    site = Running(tmp_path, "", patience=1.5)
    sensor = f"osc://127.0.0.1:{site.osc}"
    async with site.started():
        assert (await site.report(bool))["headline"] != "All is well"
        report = await site.report(lambda report: state_of(report, sensor) == "attention")
        assert (report["events"][0]["part"], report["today"]["faults"]) == (sensor, 0)
        for _ in range(3):
            site.send("/realact/nobody", [])
        await site.report(lambda report: report["headline"] == "All is well")
        report = await site.report(lambda report: report["state"] == "problem")
    assert report["events"][0]["says"] == f"Sensor at {sensor}: stopped working"
    assert report["today"]["faults"] == 1


def test_a_rehearsal_leaves_the_days_figures_alone(tmp_path):
    (tmp_path / "site.toml").write_text('realizers = ["none"]\nstaff.summary = "daily.csv"')
    (tmp_path / "guest.toml").write_text('actions = [{ after = 0.1, do = "arrive" }]')
    run = "run", tmp_path / "site.toml", "--duration", 1.5, "--sensor"
    realact(*run, "none")
    before = (tmp_path / "daily.csv").read_bytes()
    assert "arrive" in realact(*run, tmp_path / "guest.toml").stderr
    assert read_days(before) and (tmp_path / "daily.csv").read_bytes() == before
