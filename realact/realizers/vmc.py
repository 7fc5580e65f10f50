"""The `vmc://` link, which sends the built-in realizer's pose to a game engine or VTuber program."""

import asyncio
import math
from dataclasses import replace

from realact.messages.inputs import Feedback
from realact.motion.pose import Clip
from realact.motion.skeleton import load_skeleton
from realact.realizers.datagrams import DatagramLink
from realact.realizers.settings import RealizerSettings
from realact.realizers.stage import StageRealizer
from realact.realizers.vmc_packets import VmcEncoder
from realact.runtime.ports import Port, Step


class VmcLink(DatagramLink):
    """A link that streams poses as VMC packets. It has its own `stage`, so it runs with or without the page."""

    def __init__(self, settings: RealizerSettings, stage: StageRealizer) -> None:
        super().__init__(settings)
        self.stage = stage
        self._encoder = VmcEncoder(load_skeleton(stage.skeleton), arkit=settings.face == "arkit")
        self._port: Port | None = None

    async def run(self, port: Port) -> None:
        self._port = port
        await super().run(port)

    def observe(self, step: Step) -> None:
        self.stage.observe(step)
        self._pass_on_feedback(step.t)

    async def stream(self, port: Port) -> None:
        rate, frame = self.settings.rate, 0
        while True:
            now = port.now()
            self.send_pose(self.stage.pose(now), now)
            self._pass_on_feedback(now)
            # Frames keep to one grid, and those that there was no time for are skipped. They are counted,
            # because on Windows a sleep can end early, which would send one twice.
            frame = max(frame, math.floor(port.now() * rate)) + 1
            await asyncio.sleep(frame / rate - port.now())

    def send_pose(self, pose: Clip, now: float) -> None:
        for packet in self._encoder.packets(pose, now):
            self.send(packet)

    def _pass_on_feedback(self, now: float) -> None:
        if self._port and self.stage.next_due() <= now:
            heard = [each for each in self.stage.take(now) if isinstance(each, Feedback)]
            if heard:
                self._port.submit(*[replace(each, realizer=self.settings.address) for each in heard])
