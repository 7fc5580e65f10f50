import json
import math
import os
import random
import subprocess
import time
import tracemalloc
from bisect import bisect_right
from typing import get_args

import make_format_fixture
import pytest
from jsonschema import Draft202012Validator
from mcap.reader import NonSeekingReader, SeekingReader
from mcap.writer import Writer
from recording_helpers import lines_of, of_type, record_inputs, record_visits, trace_of
from support import REALACT, ROOT, realact

from realact.base.errors import InputError
from realact.messages.inputs import Input
from realact.messages.sensing import Cue, Place
from realact.recording import editing, entries
from realact.recording.entries import RecordedStep, Snapshot
from realact.recording.reader import Recording
from realact.recording.recorder import RecordingFile
from realact.recording.replay import Replay
from realact.site.loading import load_site

FIXTURE = ROOT / "tests/fixtures/format-1.mcap"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A simulated recording of two visits, and its trace."""
    folder = tmp_path_factory.mktemp("run")
    realact("simulate", "--personality", "HELS", "--duration", 130, "--record", "a.mcap", "--trace", "a", cwd=folder)
    return folder / "a.mcap", (folder / "a").read_text()


def indexed_messages(path, **which):
    with path.open("rb") as file:
        reader = SeekingReader(file, validate_crcs=True)
        assert reader.get_summary().chunk_indexes
        return list(reader.iter_messages(**which))


def ignore(_):
    pass


@pytest.mark.parametrize(("hash_seed", "speed"), [("0", []), ("random", ["--speed", 200])])
def test_replay_is_byte_identical_at_any_speed_and_hash_seed(run, hash_seed, speed):
    replayed = realact("replay", run[0], *speed, env=os.environ | {"PYTHONHASHSEED": hash_seed})
    assert replayed.stdout == run[1]
    assert replayed.stderr == ""


def test_standard_readers_open_it_and_every_message_fits_its_schema(run):
    messages = indexed_messages(FIXTURE) + indexed_messages(run[0], topics=["/snapshot", "/site"])
    validators = {schema.name: Draft202012Validator(json.loads(schema.data)) for schema, _, _ in messages}
    for schema, _, message in messages:
        validators[schema.name].validate(json.loads(message.data))
    assert validators.keys() == {"realact.Site", "realact.Snapshot", "realact.Step"}
    assert not validators["realact.Step"].is_valid({"t": 1, "inputs": [{"type": "cue"}]})

    with run[0].open("rb") as file:
        in_order = [message.data for _, _, message in NonSeekingReader(file, validate_crcs=True).iter_messages()]
    assert in_order == [message.data for _, _, message in indexed_messages(run[0])]


def test_a_copy_that_another_tool_has_written_replays_and_seeks(run, tmp_path):
    with run[0].open("rb") as old, (tmp_path / "copy.mcap").open("wb") as new:
        reader, writer = SeekingReader(old), Writer(new, use_chunking=False)
        writer.start()
        for about in reader.iter_metadata():
            writer.add_metadata(about.name, about.metadata)
        ids = {
            each.id: writer.register_channel(each.topic, "json", 0) for each in reader.get_summary().channels.values()
        }
        for _, _, each in reader.iter_messages():
            writer.add_message(ids[each.channel_id], each.log_time, each.data, each.publish_time, each.sequence)
        writer.finish()
    assert trace_of(tmp_path / "copy.mcap", start=125) == trace_of(run[0], start=125) != ""


def steps_in(path):
    try:
        recording = Recording(path)
    except InputError as error:
        assert f"{path.name}: it was cut short, and the recording ends before its first step" in str(error)
        return []
    steps = list(recording.steps())
    assert recording.damage == "it was cut short"
    return steps


def test_a_cut_at_any_byte_loses_only_the_step_that_it_falls_in(tmp_path):
    whole, cut = FIXTURE.read_bytes(), tmp_path / "cut.mcap"
    steps = list(Recording(FIXTURE).steps())
    with FIXTURE.open("rb") as file:
        last_chunk = SeekingReader(file).get_summary().chunk_indexes[-1]
    end = last_chunk.chunk_start_offset + last_chunk.chunk_length
    every_byte = range(end - 250, end + 10)
    places = sorted({*range(100), *every_byte, *random.Random(1).sample(range(len(whole)), 60), len(whole) - 1})
    counts = []
    for place in places:
        cut.write_bytes(whole[:place])
        found = steps_in(cut)
        assert found == steps[: len(found)]
        counts.append(len(found))
    assert counts == sorted(counts)
    # Within the chunk, the steps come back one at a time, and all are there as soon as its last byte is.
    within = {count for place, count in zip(places, counts, strict=True) if place in every_byte}
    assert len(within) > 3
    assert within == set(range(min(within), len(steps) + 1))
    assert counts[bisect_right(places, end) - 1] == len(steps)


def test_damage_anywhere_gives_a_true_beginning_with_a_notice_or_a_clear_error(tmp_path):
    whole, dice, damaged = FIXTURE.read_bytes(), random.Random(2), tmp_path / "damaged.mcap"
    steps, lengths = list(Recording(FIXTURE).steps()), set()
    for place in dice.sample(range(len(whole) - 40), 150):
        junk = dice.choice([dice.randbytes(1), dice.randbytes(4), bytes(32), b"\xff" * 8])
        if whole.startswith(junk, place):
            continue
        damaged.write_bytes(whole[:place] + junk + whole[place + len(junk) :])
        try:
            recording = Recording(damaged)
        except InputError as error:
            assert "damaged.mcap" in str(error)
            continue
        found = list(recording.steps())
        assert found == steps[: len(found)]
        assert recording.damage
        lengths.add(len(found))
    assert len(lengths) > 1


def test_after_kill_9_at_most_the_last_second_is_lost(tmp_path):
    command = [*REALACT, "run", "--sensor", "visitor", "--realizer", "none", "--record", "a.mcap", "--trace", "a"]
    trace = tmp_path / "a"
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        while not (trace.exists() and '"phase":"ready"' in trace.read_text()):
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    live = trace.read_text().rpartition("\n")[0] + "\n"
    replayed = realact("replay", "a.mcap", cwd=tmp_path)
    assert "cut short" in replayed.stderr
    assert live.startswith(replayed.stdout) or replayed.stdout.startswith(live)
    lost = live.removeprefix(replayed.stdout).splitlines() if len(live) > len(replayed.stdout) else []
    assert not lost or json.loads(lost[-1])["t"] - json.loads(lost[0])["t"] <= 1
    assert abs(Recording(tmp_path / "a.mcap").epoch / 1e9 - time.time()) < 300


def test_the_index_of_a_long_run_is_not_kept_in_memory(tmp_path):
    first, path = next(Recording(FIXTURE).entries()), tmp_path / "long.mcap"
    file = RecordingFile(path.open("wb"), tmp_path, 0)
    file.add(first)
    tracemalloc.start()
    for number in range(4000):
        file.add(RecordedStep(number / 2, []))
        file.flush(to_disk=False)
        if number == 1000:
            early, _ = tracemalloc.get_traced_memory()
    late, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    file.finish()
    assert late - early < 30_000
    assert len(indexed_messages(path, topics=["/step"])) == 4000
    assert list(tmp_path.iterdir()) == [path]


def test_a_position_that_is_no_number_does_not_end_the_recording(tmp_path):
    inputs = [Cue("arrive", 1.0), Place((math.nan, 1.0, math.inf), 2.0), Cue("wave", 3.0)]
    steps = record_inputs(tmp_path / "a.mcap", load_site(), inputs)
    assert trace_of(tmp_path / "a.mcap") == lines_of(steps)


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(entries, "FORMAT_VERSION", 99)
        record_visits(tmp_path / "new.mcap", load_site(), 1)
    assert "format 99" in realact("recording", "repair", tmp_path / "new.mcap", status=2).stderr
    with pytest.raises(InputError, match=r"format 99.*upgrade it"):
        Recording(tmp_path / "new.mcap")


def test_a_file_that_is_no_recording_is_refused(tmp_path):
    (tmp_path / "notes.mcap").write_text("not a recording at all")
    assert "not a RealAct recording" in realact("replay", tmp_path / "notes.mcap", status=2).stderr
    with pytest.raises(InputError, match="No such file"):
        Recording(tmp_path / "missing.mcap")


def test_format_1_opens_whole():
    recording = Recording(FIXTURE)
    steps = list(Replay(recording).steps())
    assert recording.damage is None
    assert steps[-1].t == 20
    assert {each.type for step in steps for each in step.inputs} == {
        "frame", "cue", "place", "feedback", "status", "set_personality", "perform", "command", "reconfigure", "hours",
    }  # fmt: skip
    assert {"arrive", "wave", "smile", "throw"} <= {line["cue"] for line in of_type(lines_of(steps), "cue")}


def test_format_2_opens_whole_and_has_every_kind_of_input():
    """If this fails for a new kind of input, and format 2 is released, that input needs a new format and fixture."""
    recording = Recording(FIXTURE.with_name("format-2.mcap"))
    steps = list(Replay(recording).steps())
    assert (Recording(FIXTURE).format, recording.format, recording.damage, steps[-1].t) == (1, 2, None, 20)
    assert {type(each) for step in steps for each in step.inputs} == set(get_args(get_args(Input)[0]))
    assert "Look here." in [line["text"] for line in of_type(lines_of(steps), "speech")]
    assert "refused" in [line["outcome"] for line in of_type(lines_of(steps), "done")]


def test_info_tells_what_it_holds(run):
    about = json.loads(realact("recording", "info", run[0]).stdout)
    assert (about["format"], about["from"], about["to"], about["snapshots"], about["damage"]) == (2, 0, 130, 3, None)
    assert about["rounds"] == len(of_type(run[1], "round")) > 0
    assert sum(about["cues"].values()) == len(of_type(run[1], "cue"))


def test_trimmed_parts_replay_alone_and_join_to_the_whole(run, tmp_path):
    realact("recording", "trim", run[0], "--from", "0:09.3", "--to", 70, "--out", tmp_path / "2.mcap")
    editing.trim(Recording(run[0]), tmp_path / "1.mcap", None, 9.3, None, [], ignore)
    editing.trim(Recording(run[0]), tmp_path / "3.mcap", 70, None, None, [], ignore)
    assert "".join(trace_of(tmp_path / f"{number}.mcap") for number in "123") == run[1]
    times = [json.loads(message.data).get("t", 9.3) for _, _, message in indexed_messages(tmp_path / "2.mcap")]
    assert min(times) == 9.3
    assert max(times) < 70


def test_a_trim_after_an_edit_starts_from_the_edited_site(tmp_path):
    # Made afresh, since the fixture's snapshots are those of the version and platform that wrote it.
    make_format_fixture.main(whole := tmp_path / "whole.mcap")
    editing.trim(Recording(whole), tmp_path / "late.mcap", 10.5, None, None, [], ignore)
    assert Recording(tmp_path / "late.mcap").site.config.character.personality.extraversion == -1
    assert trace_of(whole).endswith(trace_of(tmp_path / "late.mcap"))


def test_repair_gives_a_whole_indexed_file_and_leaves_the_original_alone(run, tmp_path):
    cut = tmp_path / "cut.mcap"
    cut.write_bytes(before := run[0].read_bytes()[:50_000])
    assert "cut short" in realact("recording", "repair", cut).stderr
    mended = Replay(Recording(tmp_path / "cut-repaired.mcap"))
    assert lines_of(mended.steps()) == trace_of(cut) != ""
    assert mended.notices == []
    assert len(indexed_messages(tmp_path / "cut-repaired.mcap", topics=["/step"])) == len(steps_in(cut))

    assert "add --force" in realact("recording", "repair", cut, status=2).stderr
    os.link(cut, tmp_path / "same.mcap")
    assert (
        "the original"
        in realact("recording", "repair", cut, "--out", tmp_path / "same.mcap", "--force", status=2).stderr
    )
    assert cut.read_bytes() == before
    assert len(list(tmp_path.iterdir())) == 3


def test_what_follows_a_hole_can_be_sought_and_is_repaired_into_a_second_file(run, tmp_path):
    holed, whole = tmp_path / "holed.mcap", run[0].read_bytes()
    with run[0].open("rb") as file:
        chunks = SeekingReader(file).get_summary().chunk_indexes
    hole = max(each.chunk_start_offset for each in chunks if each.message_end_time <= 60e9) + 100
    holed.write_bytes(whole[:hole] + bytes(512) + whole[hole + 512 :])
    replay = Replay(Recording(holed))
    assert run[1].startswith(lines_of(replay.steps()))
    assert "goes on at 61 s" in replay.notices[0]
    assert trace_of(holed, start=61) == trace_of(run[0], start=61)

    first, second = editing.repair(Recording(holed), tmp_path / "out.mcap", ignore, ignore)
    assert (first.start, second.path.name, second.end) == (0, "out-2.mcap", 130)
    assert isinstance(next(Recording(second.path).entries()), Snapshot)
    assert run[1].endswith(trace_of(second.path))
    assert len(trace_of(second.path)) >= len(trace_of(holed, start=61))
