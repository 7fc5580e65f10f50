"""Computes the side-by-side comparison, in which two opposite personalities meet the same scripted visitor.

It has engines and realizers of its own, so the real run and its recording know nothing of it. It is computed
once, when a page first asks, and after that it costs only its download.
"""

import asyncio
from typing import Any

from realact.character.personality import NAMED_TYPES
from realact.character.settings import CharacterSettings
from realact.engine.core import Engine, EngineSettings
from realact.realizers.stage import StageRealizer
from realact.runtime.stepping import Stepper
from realact.sensors.visitor import ScriptedVisitor, VisitorAction, VisitorScript
from realact.site.loading import Site

OPPOSITES = ("HEHS", "LELS")
FRAMES_PER_SECOND = 30
SECONDS = 19

# What the page calls each action, if anything.
VISIT = (
    ("arrive", VisitorAction(after=1.0, do="arrive", position=(0.0, 1.6, 2.0))),
    ("wave", VisitorAction(after=2.0, do="wave")),
    ("smile", VisitorAction(after=3.5, do="smile")),
    ("too_close", VisitorAction(after=3.5, do="move", position=(0.0, 1.6, 0.4))),
    (None, VisitorAction(after=2.5, do="move", position=(0.0, 1.6, 2.0))),
    ("leave", VisitorAction(after=2.5, do="leave")),
)


def comparison_setup() -> dict[str, Any]:
    """Return what a page needs to play the poses: the personalities, frame rate, length and events."""
    events, t = [], 0.0
    for name, action in VISIT:
        t += action.after
        events += [{"t": t, "name": name}] if name else []
    return {"personalities": OPPOSITES, "rate": FRAMES_PER_SECOND, "seconds": SECONDS, "events": events}


class SideBySide:
    """The comparison's poses, computed on first request and then cached."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._poses = b""
        self._computing = asyncio.Lock()

    async def poses(self) -> bytes:
        """Return every frame of the first personality, then every frame of the second."""
        async with self._computing:
            self._poses = self._poses or b"".join([await self._meet(name) for name in OPPOSITES])
        return self._poses

    async def _meet(self, personality: str) -> bytes:
        site, character = self._site, CharacterSettings(personality=NAMED_TYPES[personality])
        engine = Engine(EngineSettings(scenario="encounter", character=character), site.catalogue)
        stage = await asyncio.to_thread(StageRealizer, site.gesture_files, site.config.stage.skeleton)
        rig = Stepper(engine, [stage, ScriptedVisitor(VisitorScript(actions=tuple(action for _, action in VISIT)))])
        poses = []
        for frame in range(SECONDS * FRAMES_PER_SECOND):
            rig.turn(frame / FRAMES_PER_SECOND, [])
            poses.append(stage.pose(rig.now).frame_bytes(0))
            await asyncio.sleep(0)  # The real engine waits for one frame's work at most.
        return b"".join(poses)
