"""Recordings in other people's MCAP viewers, and their files in ours."""

import json
import math

import pytest
from mcap.reader import SeekingReader
from mcap.writer import Writer
from recording_helpers import record_inputs

from realact.base.errors import InputError
from realact.messages.outputs import Emotion
from realact.messages.sensing import Cue, Place
from realact.recording import editing
from realact.recording.reader import Recording
from realact.site.loading import load_site


def fields_of(schema, path=""):
    """The paths that Lichtblick offers. It fails on a schema where Lichtblick's parser would."""
    assert "oneOf" not in schema
    if schema["type"] == "object":
        return [each for name, field in schema["properties"].items() for each in fields_of(field, f"{path}.{name}")]
    if schema["type"] == "array":
        assert schema["items"]["type"] != "array"
        return fields_of(schema["items"], f"{path}[:]")
    assert schema["type"] in ("number", "integer", "string", "boolean")
    return [path]


def test_a_viewer_can_plot_valence_and_distance_even_in_a_trimmed_file(tmp_path):
    inputs = [Cue("arrive", 1.0), Place((0.9, 1.6, 1.2), 2.0), Cue("smile", 3.0), Cue("wave", 6.0)]
    steps = record_inputs(tmp_path / "a.mcap", load_site(), inputs)
    editing.trim(Recording(tmp_path / "a.mcap"), tmp_path / "b.mcap", None, 9, None, [], lambda _: None)
    with (tmp_path / "b.mcap").open("rb") as file:
        reader = SeekingReader(file)
        schemas = reader.get_summary().schemas.values()
        offered = {schema.name: fields_of(json.loads(schema.data)) for schema in schemas}
        signals = [json.loads(message.data)["signals"] for _, _, message in reader.iter_messages(["/step"])]
    assert {".signals.valence", ".signals.distance"} <= set(offered["realact.Step"])
    felt = [each.valence for step in steps for each in step.outputs if isinstance(each, Emotion)]
    assert [each["valence"] for each in signals if "valence" in each] == pytest.approx(felt, abs=0.001)
    assert max(felt) > min(felt)
    assert [each["distance"] for each in signals if "distance" in each][-1] == pytest.approx(math.hypot(0.9, 1.2))


@pytest.mark.parametrize("messages", [0, 3, 500])
def test_a_ros_bag_is_not_ours(tmp_path, messages):
    with (tmp_path / "bag.mcap").open("wb") as file:
        writer = Writer(file)
        writer.start("ros2", "libmcap 0.8.0")
        channel = writer.register_channel("/chatter", "cdr", 0)
        for number in range(messages):
            writer.add_message(channel, number, b"hello", number)
        writer.finish()
    with pytest.raises(InputError, match="not a RealAct recording but a ROS bag"):
        Recording(tmp_path / "bag.mcap")
