"""The side-by-side: two opposite personalities meet the same scripted visitor.

It has engines and realizers of its own, so the real run and its recording know nothing of it. It is computed
once, when a page first asks, and after that it costs only its download.
"""

import asyncio
from typing import Any

from realact.character.personality import NAMED_TYPES
from realact.character.settings import CharacterSettings
from realact.engine.core import Engine, EngineSettings
from realact.realizers.stage import StageRealizer
from realact.runtime.stepping import Rig
from realact.sensors.visitor import Action, Script, ScriptedVisitor
from realact.site.loading import Site

OPPOSITES = ("HEHS", "LELS")
FRAMES_PER_SECOND = 30
SECONDS = 19

# What the page calls each action, if anything.
VISIT = (
    ("arrive", Action(after=1.0, do="arrive", position=(0.0, 1.6, 2.0))),
    ("wave", Action(after=2.0, do="wave")),
    ("smile", Action(after=3.5, do="smile")),
    ("too_close", Action(after=3.5, do="move", position=(0.0, 1.6, 0.4))),
    (None, Action(after=2.5, do="move", position=(0.0, 1.6, 2.0))),
    ("leave", Action(after=2.5, do="leave")),
)


def programme() -> dict[str, Any]:
    """What a page must know to play the poses."""
    events, t = [], 0.0
    for name, action in VISIT:
        t += action.after
        events += [{"t": t, "name": name}] if name else []
    return {"personalities": OPPOSITES, "rate": FRAMES_PER_SECOND, "seconds": SECONDS, "events": events}


class Comparison:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._poses = b""
        self._computing = asyncio.Lock()

    async def poses(self) -> bytes:
        """Every frame of the first personality, then every frame of the second."""
        async with self._computing:
            self._poses = self._poses or b"".join([await self._meet(name) for name in OPPOSITES])
        return self._poses

    async def _meet(self, personality: str) -> bytes:
        site, character = self._site, CharacterSettings(personality=NAMED_TYPES[personality])
        engine = Engine(EngineSettings(scenario="encounter", character=character), site.catalogue)
        stage = await asyncio.to_thread(StageRealizer, site.gesture_files, site.config.stage.skeleton)
        rig = Rig(engine, [stage, ScriptedVisitor(Script(actions=tuple(action for _, action in VISIT)))])
        poses = []
        for frame in range(SECONDS * FRAMES_PER_SECOND):
            rig.turn(frame / FRAMES_PER_SECOND, [])
            poses.append(stage.pose(rig.now).frame_bytes(0))
            await asyncio.sleep(0)  # The real engine waits for one frame's work at most.
        return b"".join(poses)
