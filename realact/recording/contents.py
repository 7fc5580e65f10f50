"""Summarises what a recording holds, without running the engine."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

from realact.messages.sensing import Cue, Frame
from realact.recording.entries import Snapshot
from realact.recording.reader import Recording
from realact.recording.seek import damage_report


def survey(recording: Recording, progress: Callable[[float], None]) -> dict[str, Any]:
    inputs, frames, cues, counts = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    end, most_bodies = recording.start, 0
    for entry in recording.entries():
        if isinstance(entry, Snapshot):
            counts["snapshots"] += 1
            continue
        progress(end := entry.t)
        counts["steps"] += 1
        for message in entry.inputs:
            inputs[message.type] += 1
            if isinstance(message, Frame):
                frames[message.sensor] += 1
                most_bodies = max(most_bodies, len(message.bodies))
        for event in entry.course:
            counts["rounds"] += event.type in ("round", "result")
            if isinstance(event, Cue):
                cues[event.cue] += 1
    config = recording.site.config.model_dump(mode="json")
    return {
        "file": str(recording.path),
        "format": recording.format,
        "made_by": recording.made_by,
        "date": _date(recording),
        "from": recording.start,
        "to": end,
        "seconds": round(end - recording.start, 3),
        "steps": counts["steps"],
        "snapshots": counts["snapshots"],
        "scenario": config["scenario"],
        "seed": config["seed"],
        "personality": config["character"]["personality"],
        "examine_all": config["perception"]["examine_all"],
        "inputs": inputs,
        "frames": frames,
        "most_bodies": most_bodies,
        "cues": cues,
        "rounds": counts["rounds"],
        "damage": damage_report(recording, end, "can be read"),
    }


def _date(recording: Recording) -> str | None:
    with suppress(OverflowError, OSError, ValueError):
        if recording.epoch:
            return (
                datetime.fromtimestamp(recording.epoch / 1e9 + recording.start).astimezone().isoformat("T", "seconds")
            )
    return None
