"""Runs one block's interaction with the character: a fresh engine and stage, on a clock that starts at 0.

So a block's recording replays by itself, and nothing of one condition carries over into the next. The sensors and
pages keep the host's clock, and times are converted on the way in and out.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from realact.app.build import open_stage
from realact.base.errors import RunError
from realact.bml.sent import SentBlock
from realact.messages.inputs import Command, Feedback, Input, Status
from realact.messages.outputs import Display, Finished, Output, Phase, Result
from realact.messages.sensing import Cue, Frame, Place
from realact.messages.speech import VoiceReady, VoiceReply
from realact.recording.recorder import Recorder
from realact.runtime.stepping import Stepper
from realact.sensors.child import ChildSensor
from realact.site.loading import Site, SiteConfig
from realact.study.live.meter import Meter
from realact.study.live.scorer import Scorer
from realact.study.live.session import Session
from realact.study.live.yoking import yoke
from realact.study.study import BEHAVIOUR, behaviour_keys, policy_of

END_SECONDS = 5.0
"""How long the last phase shows, if the scenario never leaves it."""
FINISHED_SECONDS = 1.5


@dataclass(frozen=True, slots=True)
class InteractionSetup:
    """The site and equipment that interactions use. `camera` is the sensor that can film, if there is one."""

    site: Site
    camera: ChildSensor | None = None
    has_voice: bool = False


class Interaction:
    """One block's engine, which begins at `now` on the host's clock. It is `over` when its scenario or time ends."""

    def __init__(self, session: Session, laboratory: InteractionSetup, now: float) -> None:
        self._store, self._origin = session.store, now
        self._seconds = session.planned.block.seconds or math.inf
        behaviour = session.study.behaviour(session.planned.block, session.planned.condition)
        equipment = SiteConfig.model_fields.keys() - {*BEHAVIOUR, "stage"}
        given = {key: getattr(laboratory.site.config, key) for key in equipment} | {"seed": session.block.seed}
        config, donor = yoke(behaviour.model_copy(update=given), self._store, session.block)
        site = session.study.site_with(config, laboratory.site)
        self._camera = laboratory.camera if session.participant.video_consent else None
        name = f"{session.participant.id}/{session.block.position:02}-{session.block.name}-{session.block.id}"
        recording = self._store.folder / f"{name}.mcap"
        try:
            recording.parent.mkdir(exist_ok=True)
        except OSError as error:
            raise RunError(f"{recording.parent}: {error.strerror}.") from error
        if self._camera:
            self._camera.film(self._store.folder / f"{name}.avi")
        self._block = self._store.update(
            session.block,
            policy=policy_of(site),
            yoked_to=donor,
            config=config.model_dump_json(include={"seed", "perception", *behaviour_keys(config)}),
            recording=f"{name}.mcap",
            video=f"{name}.avi" if self._camera else None,
        )
        engine, self.meter = site.engine(), Meter()
        self.stage = open_stage(site) if config.has_stage else None
        observers = Scorer(self._store, self._block), self.meter, Recorder(recording, site, engine, live=True)
        self._rig = Stepper(engine, [self.stage, *observers] if self.stage else observers)
        # A visit that is announced lasts until it is ended, wherever the participant walks.
        self._waiting: list[Input] = [VoiceReady(True, 0.0)] if laboratory.has_voice else []
        self._waiting.append(Cue("arrive", 0.0))
        self.phase, self.over, self.unseen_in_a_row = "attract", False, 0
        self._scenario, self._pause_wanted = site.scenario, False
        self.can_pause = bool(site.scenario.END_PHASE) and any(
            way.trigger == "pause" for way in site.scenario.TRANSITIONS
        )

    @property
    def in_game(self) -> bool:
        return self.phase in (*self._scenario.PLAY_PHASES, self._scenario.END_PHASE)

    @property
    def is_greeting(self) -> bool:
        return self.phase in ("attract", "notice", "greet")

    def pause(self) -> None:
        """Pause the scenario, now or in the first phase that allows it."""
        self._pause_wanted = self.meter.paused = True
        self.command("pause")

    def go_on(self) -> None:
        self._pause_wanted = self.meter.paused = False
        self.command("resume")

    def own_time(self, now: float) -> float:
        return max(self._rig.now, round(now - self._origin, 6))

    def next_due(self) -> float:
        return self._origin + self._own_due()

    def command(self, *names: str) -> None:
        """Queue commands for the scenario. They take effect in the next step."""
        self._waiting += [Command(name, self._rig.now) for name in names]

    def step(self, now: float, inputs: Sequence[Input]) -> list[Output]:
        # Rounding must not leave the block's clock just short of a deadline that the host's has reached.
        t = max(self.own_time(now), self._own_due() if now >= self.next_due() else 0.0)
        sensed = [replace(each, time=round(each.time - self._origin, 6)) for each in inputs if _is_allowed_input(each)]
        waiting, self._waiting = self._waiting, []
        outputs = self._rig.turn(t, waiting + sensed).outputs
        self.over = self.over or t >= self._seconds
        for output in outputs:
            if isinstance(output, Phase):
                end = None if self._scenario.FINISHES else self._scenario.END_PHASE
                self.over = self.over or (self.phase == end and output.phase != "paused")
                if output.phase == end and "proceed" not in output.commands:
                    self._seconds = min(self._seconds, t + END_SECONDS)
                self.phase = output.phase
                self.unseen_in_a_row = 0 if output.phase == "paused" else self.unseen_in_a_row
            elif isinstance(output, Finished):
                self._seconds = min(self._seconds, t + FINISHED_SECONDS)
            elif isinstance(output, Result):
                self.unseen_in_a_row = self.unseen_in_a_row + 1 if output.outcome() == "unseen" else 0
        if self._pause_wanted and any(isinstance(each, Phase) and "pause" in each.commands for each in outputs):
            self.command("pause")
        return [self._on_the_hosts_clock(output) for output in outputs]

    def close(self) -> None:
        if self._camera:
            self._camera.film(None)
        # A camera that was away has filmed nothing.
        video = self._block.video if self._block.video and (self._store.folder / self._block.video).exists() else None
        with self._store.transaction():
            self._store.update(self._block, video=video, **asdict(self.meter.measures()))
            self._store.add_all(self.meter.samples(self._block.id))
        self._rig.close()

    def _own_due(self) -> float:
        return self._rig.now if self._waiting else min(self._rig.next_due(), self._seconds)

    def _on_the_hosts_clock(self, output: Any) -> Output:
        match output:
            case Display(beats=beats):
                return replace(output, beats=tuple(beat + self._origin for beat in beats))
            case SentBlock(cause=cause):
                return replace(output, cause=cause + self._origin)
            case Cue(time=time) | Feedback(time=time) | Status(time=time):
                return replace(output, time=time + self._origin)
        same: Output = output
        return same


def _is_allowed_input(message: Input) -> bool:
    """Return whether an input may reach the engine. Nothing may end the visit, or change the character."""
    if isinstance(message, Cue):
        return message.cue != "leave"
    return isinstance(message, Frame | Place | Feedback | Status | VoiceReply)
