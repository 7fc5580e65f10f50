"""Helpers for the tests of recordings."""

import json
from contextlib import closing

from realact.messages.world import World
from realact.recording.reader import Recording
from realact.recording.recorder import Recorder
from realact.recording.replay import Replay
from realact.runtime.ports import Observer
from realact.runtime.stepping import Stepper
from realact.runtime.trace import trace_line
from realact.runtime.virtual_time import run_virtual
from realact.sensors.visitor import ScriptedVisitor


class StepCollector(Observer):
    """An observer that keeps every step."""

    def __init__(self):
        self.steps = []

    def observe(self, step):
        self.steps.append(step)


def lines_of(steps):
    lines = [trace_line(step.t, each) for step in steps for each in step.outputs if not isinstance(each, World)]
    return b"".join(lines).decode()


def of_type(trace, kind):
    return [line for line in map(json.loads, trace.splitlines()) if line["type"] == kind]


def trace_of(path, *arguments, **keywords):
    return lines_of(Replay(Recording(path), *arguments, **keywords).steps())


def record_visits(path, site, seconds):
    """The scripted visitor's. Gives the steps."""
    engine, kept = site.engine(), StepCollector()
    run_virtual(engine, [ScriptedVisitor(), Recorder(path, site, engine), kept], seconds)
    return kept.steps


def pass_time(rig, until, *inputs):
    while (due := max(rig.now, rig.next_due())) < until:
        rig.turn(due, [])
    rig.turn(float(until), list(inputs))


def record_inputs(path, site, inputs, parts=()):
    """Each at its own time. Gives the steps."""
    engine, kept = site.engine(), StepCollector()
    with closing(Stepper(engine, [*parts, Recorder(path, site, engine), kept])) as rig:
        rig.turn(0.0, [])
        for message in inputs:
            pass_time(rig, message.time, message)
    return kept.steps
