"""A real `realact run`, whose site file is edited under it."""

import asyncio
import json
import socket
import subprocess
import time
from contextlib import contextmanager
from datetime import date, timedelta
from urllib.request import urlopen

import aiohttp
import pytest
from engine_harness import CATALOGUE, EngineHarness
from page_harness import news_of
from pythonosc.udp_client import SimpleUDPClient
from support import REALACT, free_port, realact

from realact.messages.inputs import SetPersonality
from realact.messages.outputs import Display, Traits
from realact.site.loading import Site, SiteConfig


class Run:
    def __init__(self, folder):
        self.site, self.trace, self.seen = folder / "site.toml", folder / "trace.jsonl", 0

    def until(self, meanwhile=lambda: None, **fields):
        """The next line of the trace that has these fields."""
        for _ in range(600):
            lines = self.trace.read_text().split("\n")[:-1] if self.trace.exists() else []
            for number, line in enumerate(map(json.loads, lines[self.seen :]), self.seen):
                if fields.items() <= line.items():
                    self.seen = number + 1
                    return line
            meanwhile()
            time.sleep(0.1)
        pytest.fail(f"never saw {fields}")

    def edit(self, text, *, taken=True):
        self.site.write_text(text)
        status = self.until(part="config")
        assert status["working"] == taken, status["detail"]
        return status["detail"]


@contextmanager
def running(folder, text, *flags):
    """At the end its recording must replay to its trace."""
    run = Run(folder)
    run.site.write_text(text)
    files = ["--trace", run.trace, "--record", folder / "run.mcap"]
    with subprocess.Popen([*REALACT, "run", run.site, "--no-browser", *files, *flags]) as process:
        try:
            run.until(phase="attract")
            yield run
        finally:
            process.terminate()
    assert process.returncode == 0
    assert realact("replay", folder / "run.mcap").stdout == run.trace.read_text()


def waving_at(port):
    return lambda: SimpleUDPClient("127.0.0.1", port).send_message("/realact/cue", "wave")


def test_good_edits_apply_and_broken_ones_leave_the_old_site(tmp_path):
    first, second, pages = free_port(socket.SOCK_DGRAM), free_port(socket.SOCK_DGRAM), free_port()
    with running(tmp_path, f'sensors = ["osc://127.0.0.1:{first}"]', "--port", str(pages)) as run:
        run.until(waving_at(first), cue="wave")
        good = f'scenario = "encounter"\nsensors = ["osc://127.0.0.1:{second}"]\ncharacter.personality = "HEHS"\n'
        run.site.write_text(good)
        assert run.until(type="personality")["ocean"][2] == 1
        run.until(part="config", working=True)
        run.until(waving_at(second), cue="wave")

        assert "site.toml: game.rounds" in run.edit(good + "game.rounds = 0", taken=False)
        run.edit(f'stage.blocks = "{"x" * 300}"', taken=False)
        run.edit('storage.logs = "a\\u0000b"', taken=False)
        assert "it is empty" in run.edit("", taken=False)
        assert "no such file" in run.edit('sensors = ["gone.mp4"]', taken=False)
        with socket.socket(type=socket.SOCK_DGRAM) as squatter:
            squatter.bind(("127.0.0.1", first))
            assert str(first) in run.edit(good.replace(str(second), str(first)).replace("HEHS", "LELS"), taken=False)
        refused_at = run.seen
        run.until(waving_at(second), cue="wave")
        with urlopen(f"http://127.0.0.1:{pages}/", timeout=30) as page:
            assert page.status == 200
        assert '"ocean":[0.0,0.0,-1' not in "".join(run.trace.read_text().split("\n")[:refused_at])

        run.edit('sensors = ["visitor"]')
        wave = run.until(cue="smile")
        assert wave["time"] == pytest.approx(wave["t"], abs=2)


def test_outside_opening_hours_the_sensors_are_off(tmp_path):
    port = free_port(socket.SOCK_DGRAM)
    site = f'sensors = ["osc://127.0.0.1:{port}"]\nrealizers = ["none"]\n'
    days = "".join(f'{date.today() + timedelta(days=ahead)} = "closed"\n' for ahead in (0, 1))
    with running(tmp_path, f"{site}[hours.dates]\n{days}") as run:
        run.until(phase="closed")
        with socket.socket(type=socket.SOCK_DGRAM) as squatter:
            squatter.bind(("127.0.0.1", port))
            run.edit(site)
            run.until(phase="attract")
            run.until(part="opening", working=False)
        run.until(waving_at(port), cue="wave")


def edited(play, **table):
    play.step(Site(SiteConfig.from_table(table, "test"), {}, CATALOGUE).as_input(play.now))


def test_an_edit_leaves_the_game_and_the_operators_traits_alone():
    play = EngineHarness()
    play.cue("arrive")
    play.round("rock").step(SetPersonality((0, 0, 0.5, 0, 0), play.now))
    edited(play, game={"rounds": 2})
    play.round("rock").until("finish")
    assert play.outputs(Display)[-1].rounds == 2
    assert play.outputs(Traits)[-1].ocean[2] == 0.5


def test_another_scenario_greets_the_visitor_who_is_there():
    play = EngineHarness()
    play.cue("arrive")
    edited(play.until("go"), scenario="mimicry")
    assert play.wait(20).phases[-4:] == ["attract", "notice", "greet", "engage"]


def parts_on_console(port):
    async def read():
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"http://127.0.0.1:{port}/console/socket") as console,
        ):
            return {part["name"]: part["working"] for part in (await news_of(console, "health"))["parts"]}

    return asyncio.run(read())


def test_the_console_drops_a_removed_sensor_and_has_a_new_link(tmp_path):
    old, new = (f"osc://127.0.0.1:{free_port(socket.SOCK_DGRAM)}" for _ in range(2))
    port = free_port()
    with (
        socket.create_server(("127.0.0.1", 0)) as realizer,
        running(tmp_path, f'sensors = ["{old}"]', "--port", str(port)) as run,
    ):
        link = f"tcp://127.0.0.1:{realizer.getsockname()[1]}"
        assert old in parts_on_console(port)
        run.edit(f'sensors = ["{new}"]\nrealizers = ["stage", "{link}"]')
        parts = parts_on_console(port)
    assert old not in parts
    assert new in parts
    assert parts[link] is True


def test_an_edited_script_applies_at_the_next_visit(tmp_path):
    port, script = free_port(socket.SOCK_DGRAM), tmp_path / "script.toml"
    script.write_text('start = "old"\n[phases.old]')

    def cue(name):
        SimpleUDPClient("127.0.0.1", port).send_message("/realact/cue", name)

    with running(tmp_path, f'scenario = "script.toml"\nsensors = ["osc://127.0.0.1:{port}"]\nrealizers = []') as run:
        run.until(lambda: cue("arrive"), phase="old")
        script.write_text('start = "nwe"\n[phases.new]')
        assert "did you mean 'new'" in run.until(part="config", working=False)["detail"]
        script.write_text('start = "new"\n[phases.new]')
        assert "next visit" in run.until(part="config", working=True)["detail"]
        cue("leave")
        assert run.until(type="phase")["phase"] == "farewell"
        run.until(part="config", detail="The edit was applied.")
        cue("arrive")
        run.until(phase="new")
