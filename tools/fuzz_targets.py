"""The fuzzer's targets. Each reads a file as its command would, and then briefly uses what it read."""

import asyncio
import json
import re
from collections.abc import Callable, Iterable
from contextlib import closing, redirect_stderr, redirect_stdout
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import fuzz_mutations as mutations
import numpy as np
import soundfile

from realact.app import build
from realact.base.errors import InputError
from realact.base.settings import read_text
from realact.bml import feedback
from realact.bml.writer import write_block
from realact.messages.inputs import Command, Perform, Status
from realact.messages.sensing import JOINTS, Cue
from realact.messages.speech import Line
from realact.motion.mocap.figure import read_figure
from realact.realizers.dialects.asap import AsapDialect
from realact.realizers.dialects.greta import GretaDialect
from realact.realizers.dialects.motions import load_motions
from realact.realizers.stage.file_player import FilePlayer, read_file, require_xml
from realact.recording.reader import Recording
from realact.recording.recorder import Recorder
from realact.recording.replay import Replay
from realact.runtime.stepping import Stepper
from realact.runtime.trace import trace_line
from realact.runtime.virtual_time import run_virtual, virtual_steps
from realact.sensors.network.osc_packets import OscReader
from realact.sensors.network.receiving import Receiver, read_json
from realact.sensors.settings import SensorSettings
from realact.sensors.skeleton_csv import read_frames
from realact.site.loading import load_site
from realact.site.story import load_story, with_story_gestures
from realact.story.report import describe
from realact.testing.events import events_of
from realact.testing.expectations import load_expectations
from realact.testing.rule_checker import RuleChecker
from realact.testing.rules import Rule, TraceMatch
from realact.testing.saved import TraceComparison, read_trace
from realact.voice.phonemes import english, tokens_of
from realact.voice.recordings import recorded
from realact.voice.synthesiser import MAX_CHARACTERS
from realact.web.api_socket import ApiClients

ROOT = Path(__file__).resolve().parent.parent
MOST_STEPS = 300
"""A valid input may ask for a day of work, so each is only begun."""
SEED_ROWS = 40


class Target(NamedTuple):
    """A parser to fuzz, with its seeds and mutations.

    `seeds` is given the folder of other people's data, which may be missing, and a scratch folder.
    """

    suffix: str
    feed: Callable[[Path], None]
    seeds: Callable[[Path, Path], Iterable[bytes]]
    mutations: tuple[Callable, ...]


@cache
def _site():
    return with_story_gestures(load_site(simulated=True))


def _begin(engine, parts):
    with closing(Stepper(engine, parts)) as rig:
        _trace(islice(virtual_steps(rig), MOST_STEPS))


def _trace(steps):
    for step in steps:
        for output in step.outputs:
            json.loads(trace_line(step.t, output), parse_constant=_refuse_constant)


def _refuse_constant(name):
    raise AssertionError(f"{name} reached the trace, which is then not JSON")


@cache
def _dialects():
    catalogue = _site().catalogue
    return GretaDialect(load_motions("camille"), catalogue), AsapDialect(load_motions("armandia"), catalogue)


def feed_bml(path):
    readings = read_file(path)
    require_xml(path, readings)
    for block in [each.block for each in readings[:3] if each.block]:
        write_block(block)
        for dialect in _dialects():
            dialect.translate(block)
    _site().engine().step(0.0, [Perform(read_text(path), 0.0)])
    stage, player = build.open_stage(_site()), FilePlayer(readings, _site().catalogue)
    run_virtual(player, [stage], 0.7)
    assert np.isfinite(stage.pose(0.7).rotations).all(), "the pose is not finite"


def feed_feedback(path):
    try:
        report = feedback.read_feedback(read_text(path))
    except ValueError as error:  # Its stated refusal, which a link reports.
        raise InputError(f"{path}: {error}") from error
    if message := feedback.as_input(report, "stage", 0.0):
        _site().engine().step(0.0, [message])


def feedback_seeds(data, scratch):
    yield b'<blockProgress id="b1:start" globalTime="1.5"/>'
    yield b'<syncPointProgress id="b1:nod:stroke" time="0.3" globalTime="1.8"/>'
    yield b'<warningFeedback id="b1:nod" type="PARSING_FAILURE">line 1: no lexeme</warningFeedback>'
    yield b'<predictionFeedback><bml id="b1" globalStart="1"/><head id="b1:nod" end="2"/></predictionFeedback>'


def feed_bvh(path):
    read_figure(path)


def bvh_seeds(data, scratch):
    for path in [*ROOT.glob("behaviours/*.bvh"), *sorted(data.glob("bvh/*.bvh"))]:
        head, rest = re.split(r"Frames:\s*\d+", path.read_text(errors="replace"), maxsplit=1)
        lines = rest.strip().splitlines()[:9]
        yield f"{head}Frames: {len(lines) - 1}\n{chr(10).join(lines)}\n".encode()


class _Host:
    """The engine behind a network sensor, with a visitor already there."""

    def __init__(self):
        self.time, self.engine, self.complaint = 0.0, _site().engine(), ""
        self.engine.step(0.0, [Cue("arrive", 0.0)])

    def now(self):
        return self.time

    def submit(self, *inputs):
        for output in self.engine.step(self.time, inputs):
            json.loads(trace_line(self.time, output), parse_constant=_refuse_constant)
            if isinstance(output, Status) and output.detail.startswith("messages dropped"):
                self.complaint = output.detail


async def _receive(path, read):
    host, packet = _Host(), path.read_bytes()
    with closing(Receiver(SensorSettings(address="osc://127.0.0.1:9000"), True, host)) as intake:
        for host.time in (0.1, 0.1, 0.4, 0.8, 1.2):
            intake.receive(packet, read)
    _site().engine(snapshot=host.engine.snapshot())
    if host.complaint:
        raise InputError(f"{path}: {host.complaint}")


def feed_json_message(path):
    asyncio.run(_receive(path, read_json))


def feed_osc(path):
    asyncio.run(_receive(path, OscReader(lambda: 0.0, lambda reason: None).read))


def message_seeds(data, scratch):
    for example in _examples("sensor-messages.md", "json"):
        yield from (b" ".join(each.split()) for each in re.split(rb"\n(?=\{)", example))
    joints = {name: [0.02 * index, 1.7 - 0.05 * index, 2.0] for index, name in enumerate(JOINTS)}
    yield json.dumps({"type": "frame", "bodies": [{"track": 1, "joints": joints}]}).encode()


def osc_seeds(data, scratch):
    yield from (mutations.osc_message("/realact/json", each.decode()) for each in message_seeds(data, scratch))
    yield mutations.osc_message("/realact/cue", "throw", "rock")
    yield mutations.osc_message("/realact/cue/ball/left", 1)
    yield mutations.osc_message("/realact/smile", 0.8)
    yield mutations.osc_message("/realact/place", 0.5, 1.6, 2.0)
    yield mutations.osc_message("/realact/body", 1, 0.5, 1.6, 2.0)
    yield mutations.osc_message("/realact/body", 1, *[0.1, 1.2, 2.0] * len(JOINTS))
    yield mutations.osc_message("/realact/emg", 100, *[0.01, -0.02] * 30)
    yield mutations.osc_message("/realact/nobody")


def feed_story(path):
    site, story = load_story(path, _site())
    describe(story, explain=True)
    _begin(site.engine(), [])


def story_seeds(data, scratch):
    return _files(ROOT, "scenarios/*.story", "tests/**/*.story", "tests/**/*.fountain")


def feed_script(path):
    with redirect_stderr(None), redirect_stdout(None):  # It reports each phase that nobody can reach.
        site = load_site(scenario=str(path), simulated=True)
    engine = site.engine()
    _begin(engine, build.open_sensors(site, live=False))
    site.engine(snapshot=engine.snapshot())


def script_seeds(data, scratch):
    return [*_files(ROOT, "tools/soaking/talk.toml"), _examples("scripts.md", "toml")[0]]


def feed_api(path):
    host, clients = _Host(), ApiClients(_site(), None)
    for host.time in (0.1, 4.0):
        inputs, _ = clients._inputs("client", path.read_text(errors="replace"), host.time)
        host.submit(*inputs)
    for host.time in (4.5, 8.0, 20.0):
        host.submit()
    _site().engine(snapshot=host.engine.snapshot())


def api_seeds(data, scratch):
    commands = [
        {"do": "say", "id": 1, "text": "It begins there.", "point": "door", "feel": "happy", "level": 0.5},
        {"do": "say", "id": "a", "text": "Well, it is", "more": True},
        {"do": "steps", "steps": [{"gesture": "WAVE", "hand": "left", "pace": 1.2}, {"wait": 1, "show": "Hi"}]},
        {"do": "step", "bml": '<bml id="a"><head lexeme="NOD"/></bml>', "osc": ["/light", 2]},
        {
            "do": "ask",
            "text": "Which?",
            "answers": ["no", {"name": "a", "cues": ["nod"], "phrases": ["A"]}],
            "timeout": 2,
        },
        {"do": "cue", "name": "heard", "text": "yes"},
        {"do": "personality", "personality": [0, 0.5, 1, -1, 0]},
        {"do": "stop", "command": 1},
    ]
    return [json.dumps(each).encode() for each in commands]


def feed_line(path):
    """A line's way to the voice's phonemes, which needs no model."""
    english(tokens_of(read_text(path)[:MAX_CHARACTERS], {"van Gogh": "van go"}), british=True)


def line_seeds(data, scratch):
    yield b"Dr. Lee paid $1,200.50 on 3/4/2020 at 10:30pm, for 1/2 of a van Gogh from the 1880s."
    yield "The 21st is -5°C, 12% of 3.5 km & £2m; see www.example.org or call 555-0100.".encode()


def feed_sound(path):
    recorded(Line("Yes please"), path, english(tokens_of("Yes please", {}), british=False))


def sound_seeds(data, scratch):
    for kind in "wav", "flac":
        soundfile.write(path := scratch / f"seed.{kind}", 0.5 * np.sin(np.arange(1000) / 5), 8000)
        yield path.read_bytes()


def feed_recording(path):
    recording = Recording(path)
    for personality in None, _site().config.character.personality:
        with closing(Replay(recording, personality).steps()) as steps:
            _trace(islice(steps, MOST_STEPS))


def recording_seeds(data, scratch):
    yield from _files(ROOT, "tests/**/*.mcap")
    site, table = _site(), scratch / "seed.csv"
    table.write_bytes(next(skeleton_seeds(ROOT, scratch)))
    inputs = [Cue("arrive", 0.0), Cue("wave", 0.0), Cue("throw", 0.0, "rock"), Command("proceed", 0.0)]
    inputs += [Status("camera", True, 0.0), Perform('<bml id="a"><head lexeme="NOD"/></bml>', 0.0), site.as_input(0.0)]
    for steps in inputs, list(read_frames(table, SensorSettings(address="none"))):
        engine = site.engine()
        with closing(Stepper(engine, [Recorder(scratch / "seed.mcap", site, engine)])) as rig:
            for index, message in enumerate(steps):
                rig.turn(index / 10, [message])
        yield (scratch / "seed.mcap").read_bytes()


def feed_sensor_file(path):
    site = load_site(sensors=[str(path)], simulated=True)
    _begin(site.engine(), build.open_sensors(site, live=False))


def skeleton_seeds(data, scratch):
    body = {"head": 1.7, "right_shoulder": 1.45, "right_elbow": 1.2, "right_hand": 0.95, "spine_base": 1.0}
    wide = ["t," + ",".join(f"{joint}_{axis}" for joint in body for axis in "xyz")]
    tall = ["frame;track;joint;x;y;z"]
    for frame in range(SEED_ROWS // 2):
        wide.append(f"{frame / 10}," + ",".join(f"0.{frame % 3},{y - 1:.2f},2" for y in body.values()))
        tall += [f"{frame};7;{joint};100;{1000 * y:.0f};2000" for joint, y in body.items()]
    yield from ("\n".join(lines).encode() for lines in (wide, tall))
    for pattern in "skeleton/msr/*wave.csv", "skeleton/utkinect/*.csv", "emg/*.csv":
        yield from (b"\n".join(each.split(b"\n")[:SEED_ROWS]) for each in _files(data, pattern)[:2])


def ntu_seeds(data, scratch):
    joints = "".join(f"0.{index} {0.8 - 0.06 * index:.2f} 3 0 0 0 0 0 0 0 0 2\n" for index in range(len(JOINTS)))
    yield ("3\n" + 3 * f"1\n72 0 1 2 1 3 0 0 0 2\n{len(JOINTS)}\n{joints}").encode()


def feed_expectations(path):
    for group in load_expectations(path)[:5]:
        judge = RuleChecker([each for each in group.checks if isinstance(each, Rule)][:50])
        for event in _visit():
            judge.see(event)
        judge.finish()


def expectation_seeds(data, scratch):
    return [*_files(ROOT, "scenarios/*.expect"), *_examples("testing.md", "text")[:2]]


@cache
def _visit():
    with closing(Stepper(_site().engine(), build.open_sensors(_site(), live=False))) as rig:
        return list(events_of(virtual_steps(rig, 10.0)))


def feed_trace(path):
    """Both as the run that is judged, and as the saved trace."""
    (group,) = load_expectations(ROOT / "scenarios/pushy-visitor.expect")
    judge = RuleChecker(group.checks)
    with closing(TraceComparison(TraceMatch(tolerance=0.01), path, judge.history)) as comparison:
        for _, event in read_trace(path):
            judge.see(event)
        for event in _visit():
            comparison.see(event)
        comparison.finish()
    judge.finish()


def _files(folder, *patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(folder.glob(pattern))]


def _examples(page, language):
    return re.findall(rb"(?ms)^```%b\r?\n(.*?)^```" % language.encode(), (ROOT / "docs" / page).read_bytes())


_TEXT, _XML, _JSON = (mutations.mutate_text,), (mutations.mutate_xml,), (mutations.mutate_json,)
_TABLE = *_TEXT, *_TEXT, mutations.mutate_table
TARGETS = {
    "bml": Target(
        ".bml", feed_bml, lambda data, _: _files(ROOT, "bml/*.bml") + _files(data, "bml/**/*.[xb]ml"), 2 * _XML + _TEXT
    ),
    "feedback": Target(".xml", feed_feedback, feedback_seeds, _XML + _TEXT),
    "bvh": Target(".bvh", feed_bvh, bvh_seeds, _TABLE),
    "message": Target(".json", feed_json_message, message_seeds, 3 * _JSON + _TEXT),
    "osc": Target(".osc", feed_osc, osc_seeds, (mutations.mutate_osc,)),
    "story": Target(".story", feed_story, story_seeds, _TEXT),
    "script": Target(".toml", feed_script, script_seeds, _TEXT),
    "api": Target(".json", feed_api, api_seeds, 3 * _JSON + _TEXT),
    "line": Target(".txt", feed_line, line_seeds, _TEXT),
    "sound": Target(".wav", feed_sound, sound_seeds, (mutations.mutate_bytes,)),
    "recording": Target(".mcap", feed_recording, recording_seeds, (mutations.mutate_recording,)),
    "skeleton": Target(".csv", feed_sensor_file, skeleton_seeds, _TABLE),
    "ntu": Target(".skeleton", feed_sensor_file, ntu_seeds, _TABLE),
    "expect": Target(".expect", feed_expectations, expectation_seeds, _TEXT),
    "trace": Target(".jsonl", feed_trace, lambda *_: [b"".join(each.line for each in _visit()[:50])], _JSON + _TEXT),
    "visitor": Target(".toml", feed_sensor_file, lambda *_: _files(ROOT, "scenarios/*visitor*.toml"), _TEXT),
}
