import asyncio
import json
import socket
import sys

import pytest
from sensor_harness import listening
from stage_harness import Listener
from support import free_port, realact

from realact.app.build import open_stage
from realact.bml.reader import read_blocks
from realact.messages.sensing import Cue
from realact.realizers.stage.file_player import FilePlayer
from realact.runtime.virtual_time import run_virtual
from realact.site.loading import load_site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("init") / "my gallery" / "Süd"
    assert "realact run config" in realact("init", folder).stdout
    return folder


def test_the_site_works_as_it_stands(site):
    made = {path.name for path in site.iterdir()}
    assert made == {"config", "sensors", "behaviours", "bml", "scenarios", "privacy-sign.txt"}
    rehearsal = ("config/site.toml", "--sensor", "scenarios/rehearsal.toml", "--trace", "-")
    lines = map(json.loads, realact("simulate", *rehearsal, cwd=site).stdout.splitlines())
    assert sum(line["type"] == "round" for line in lines) == 3
    config = load_site(site / "config/site.toml").config
    assert config.storage.recordings is None
    assert config.stage.host == "127.0.0.1"


def test_its_block_plays_its_gesture(site):
    loaded, heard = load_site(site / "config/site.toml"), Listener()
    player = FilePlayer(read_blocks((site / "bml/welcome.bml").read_text()), loaded.catalogue)
    run_virtual(player, [open_stage(loaded), player.ending, heard])
    assert not heard.warnings
    assert "welcome:arms:stroke" in dict(heard.progress)


def test_every_line_that_is_commented_out_works(site, tmp_path):
    text = (site / "config/site.toml").read_text()
    lines = [line.removeprefix("# ") if " = " in line else line for line in text.splitlines()]
    (tmp_path / "behaviours").mkdir()
    (tmp_path / "config").mkdir()
    (tmp_path / "config/site.toml").write_text("\n".join(lines))
    config = load_site(tmp_path / "config/site.toml").config
    assert (config.kiosk.display, config.hours.monday, config.staff.name) == (2, "closed", "Main hall")


def test_it_overwrites_nothing_and_the_sign_follows_the_site_that_is_there(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/site.toml").write_text(own := 'sensors = ["microphone"]')
    assert "kept  config" in realact("init", cwd=tmp_path).stdout
    assert (tmp_path / "config/site.toml").read_text() == own
    assert "A microphone" in (tmp_path / "privacy-sign.txt").read_text()


def test_a_file_in_the_way_stops_it_before_anything_is_made(tmp_path):
    (tmp_path / "sensors").write_text("mine")
    assert "sensors: this is a file" in realact("init", tmp_path, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["sensors"]


async def test_its_sensor_sends_what_is_typed(site):
    port = free_port(socket.SOCK_DGRAM)
    async with listening(f"osc://127.0.0.1:{port}") as heard:
        await heard.working()
        typing = await asyncio.create_subprocess_exec(
            sys.executable, site / "sensors/keyboard.py", str(port), stdin=asyncio.subprocess.PIPE
        )
        await typing.communicate(b"\nthrow rock\n")
        await heard.until(Cue)
    assert [(cue.cue, cue.hand) for cue in heard.all(Cue)] == [("throw", "rock")]
