"""A recording or a trace can be shared without its maker's name."""

import shutil

import pytest
from mcap.reader import SeekingReader
from recording_helpers import lines_of, record_inputs, trace_of
from support import ROOT

from realact.messages.inputs import Status
from realact.messages.sensing import Cue
from realact.motion.catalogue import build_catalogue
from realact.recording.reader import Recording
from realact.runtime.redaction import redact_status
from realact.site.loading import load_site

SITE = """
scenario = "minesweeper.py"
sensors = ["walk.csv", "overhead:above.mp4", { address = "femto", library = "k4a.dll" }]
realizers = [{ address = "greta://127.0.0.1", motions = "map.toml" }]
gestures = ["behaviours", "more"]
stage = { avatar = "me.glb", blocks = "bml" }
storage = { recordings = "kept", logs = "." }
staff = { summary = "daily.csv", operator = "Ada Quill" }
"""


def test_no_folder_and_no_name_is_in_a_recording_and_it_still_replays_exactly(tmp_path):
    home = tmp_path / "Ada Quill"
    shutil.copytree(ROOT / "behaviours", home / "behaviours")
    (home / "more").mkdir()
    (home / "more" / "salute.toml").write_text((home / "behaviours/salute.toml").read_text().replace("SALUTE", "HAIL"))
    shutil.copy(ROOT / "scenarios/minesweeper.py", home)
    (home / "site.toml").write_text(SITE)
    site = load_site(home / "site.toml")
    inputs = [
        Cue("arrive", 1.0),
        site.as_input(2.0),
        Status("config", False, 3.0, f"{home / 'site.toml'}: it is empty"),
    ]
    steps = record_inputs(path := tmp_path / "a.mcap", site, inputs)
    with path.open("rb") as file:
        held = b"".join(message.data for _, _, message in SeekingReader(file).iter_messages()).decode()
    for text in held, lines_of(steps):
        assert "Quill" not in text
        assert tmp_path.name not in text
        assert "site.toml: it is empty" in text
    assert trace_of(path, site=site) == lines_of(steps)
    recorded = Recording(path).site
    assert [each.name for each in recorded.config.sensors] == [each.name for each in site.config.sensors]
    assert build_catalogue(recorded.gesture_files) == site.catalogue


@pytest.mark.parametrize(
    ("detail", "kept"),
    [
        (r"C:\Users\Ada Quill\site.toml: it is empty", "site.toml: it is empty"),
        (r"cannot open '\\server\ada\a.csv'", "cannot open 'a.csv'"),
        ("no /home/ada/a.csv or /media/ada/b.csv", "no a.csv or b.csv"),
        ("overhead:/home/ada/a.mp4 has ended", "overhead:a.mp4 has ended"),
        ("/home/ada: the disk is too full", "~: the disk is too full"),
        ("mqtt://127.0.0.1/a/b/c is away", None),
        ("/realact/cue/wave takes 1/2/3 of /dev/v4l/by-id/x", None),
    ],
)
def test_a_message_loses_its_folders_and_nothing_else(detail, kept, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ada")
    once = redact_status(Status("part", False, 0, detail))
    assert once.detail == (kept or detail)
    assert redact_status(once) == once
