"""Carries out the live API's commands beside the scenario, and reports the end of each exactly once.

A command that speaks or asks waits for its client's earlier ones that do, and ends with them if they are cut short or
the visitor leaves. Any other starts in the step in which it arrives.
Streamed text is spoken a clause at a time.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from realact.base.errors import InputError
from realact.base.sentences import split_clauses
from realact.engine.behaviours.actor import Actor
from realact.engine.scenarios.api_commands import VERBS, Ask, Steps, Stop, TextPiece, read_command
from realact.engine.scenarios.asking import Asker
from realact.engine.scenarios.step_player import Step, StepPlayer, StepState
from realact.messages.api import ApiCommand, ApiDisconnect, CommandId, Done, Outcome
from realact.messages.outputs import Output
from realact.messages.questions import Answer
from realact.messages.sensing import Cue
from realact.messages.speech import SpeechEnded

MAX_PER_CLIENT, MAX_COMMANDS = 32, 128
MAX_UNSPOKEN_CHARACTERS = 20_000
STREAM_PATIENCE_SECONDS = 30.0
CLAUSES_AHEAD = 2
"""The voice prepares so many clauses, so that each is ready when the one before it ends."""


@dataclass(slots=True)
class Job:
    """A command that has not ended. `name` is that of its steps' plan and of its question's source.

    A streamed text has the `line` that is being said and the `clauses` to come, of which some are `prepared`.
    """

    client: str
    id: CommandId
    name: str
    speaks: bool = True
    steps: tuple[Step, ...] = ()
    ask: Ask | None = None
    clauses: list[str] = field(default_factory=list)
    prepared: int = 0
    line: str | None = None
    started: bool = False


@dataclass(slots=True)
class Stream:
    """A text whose last piece has not come. It outlasts a `job` that is cut short, to swallow the late pieces."""

    client: str
    id: CommandId
    job: str
    rest: str = ""
    deadline: float = math.inf


@dataclass(slots=True)
class ApiState:
    """The saved state of the API's commands, in order of arrival."""

    received: int = 0
    jobs: list[Job] = field(default_factory=list)
    streams: list[Stream] = field(default_factory=list)
    steps: StepState = field(default_factory=StepState)


class ApiPlayer:
    """Plays the API's commands on one character. Call `run` in every step, before the character advances."""

    def __init__(self, actor: Actor, asker: Asker, state: ApiState, show: Callable[..., None], seed: str) -> None:
        self._actor, self._asker, self._state = actor, asker, state
        self._player = StepPlayer(actor, state.steps, show, seed)

    def next_due(self) -> float:
        state = self._state
        if not (state.jobs or state.streams):
            return math.inf
        return min([self._player.next_due(), *(each.deadline for each in state.streams)])

    def receive(self, message: ApiCommand | ApiDisconnect) -> None:
        if isinstance(message, ApiDisconnect):
            self._disconnect(message.client)
            return
        state, command = self._state, message.command
        state.received += 1
        job = Job(message.client, message.id, f"api.{state.received}")
        stream = next((each for each in state.streams if (each.client, each.id) == (job.client, job.id)), None)
        if stream and command.get("do") == "say":
            self._continue(stream, message)
            return
        try:
            self._accept(job, message)
        except InputError as error:
            self._actor.report(Done(job.client, job.id, "refused", reason=str(error)))
        if command.get("do") == "say" and "more" in command and len(state.streams) < MAX_COMMANDS:
            state.streams.append(stream := Stream(job.client, job.id, job.name))
            self._continue(stream, message)
        self.drop_impossible()

    def drop_impossible(self) -> None:
        """Refuse the commands that need a gesture which the site no longer has."""
        for job in self._state.jobs.copy():
            if lost := [step.gesture for step in job.steps if step.gesture not in ("", *self._actor.catalogue)]:
                self._end(job, "refused", reason=f"there is no gesture '{lost[0]:.60}'.")

    def end_line(self, line: SpeechEnded) -> None:
        state, event = self._state, f"{line.actor}/{line.id}"
        if not state.jobs or line.actor != self._actor.name:
            return
        plans = [track.name for track in state.steps.runner.tracks if track.awaits == event]
        self._player.end_line(line)
        if job := next((each for each in state.jobs if each.name in plans or line.id == each.line), None):
            job.line = None
            if line.outcome != "finished":
                self._cut_short(job, "interrupted")

    def run(self, outputs: list[Output]) -> None:
        """Start and end whatever can be. `outputs` are those of this step, with its answers and cues."""
        state = self._state
        if not (state.jobs or state.streams):
            return
        for output in outputs.copy():
            if isinstance(output, Answer):
                self._take_answer(output)
            elif isinstance(output, Cue) and output.cue in ("leave", "handover"):
                for spoken in [each for each in state.jobs if each.speaks]:
                    self._end(spoken, "left")
        for stream in [each for each in state.streams if self._actor.now >= each.deadline]:
            state.streams.remove(stream)
            if job := self._job(stream.job):
                self._end(job, "timeout", reason=f"no text came for {STREAM_PATIENCE_SECONDS:g} s.")
        while self._advance():
            pass

    def _accept(self, job: Job, message: ApiCommand) -> None:
        jobs = self._state.jobs
        if message.refusal:
            raise InputError(message.refusal)
        # Any other command came with the input that carries it out.
        command = read_command(message.command) if message.command.get("do") in VERBS else None
        match command:
            case Stop(command=wanted):
                for each in [each for each in jobs if wanted is None or (each.client, each.id) == (job.client, wanted)]:
                    self._end(each, "interrupted")
            case Steps(steps=steps):
                job.steps, job.speaks = steps, any(step.say for step in steps)
            case Ask():
                job.ask = command
        if command is None or isinstance(command, Stop):
            self._actor.report(Done(job.client, job.id))
            return
        unfinished = [each for each in jobs if each.client == job.client]
        if len(unfinished) >= MAX_PER_CLIENT or max(len(jobs), len(self._state.streams)) >= MAX_COMMANDS:
            raise InputError(
                f"a client may have {MAX_PER_CLIENT} unfinished commands, and all together {MAX_COMMANDS}; "
                "wait for some to be done, or send stop."
            )
        if job.speaks and sum(each.speaks for each in unfinished) == 1:
            self._player.prepare(job.steps[:1])
        jobs.append(job)

    def _continue(self, stream: Stream, message: ApiCommand) -> None:
        stream.deadline, job = self._actor.now + STREAM_PATIENCE_SECONDS, self._job(stream.job)
        more = bool(message.command.get("more"))
        if not more:
            self._state.streams.remove(stream)
        if job is None:
            return
        try:
            if message.refusal:
                raise InputError(message.refusal)
            piece = TextPiece.from_table({k: v for k, v in message.command.items() if k != "do"}, "streamed say")
        except InputError as error:
            self._end(job, "refused", reason=str(error))
            return
        clauses, stream.rest = split_clauses(stream.rest + piece.text, is_whole=not more)
        job.clauses += clauses
        if sum(map(len, job.clauses)) > MAX_UNSPOKEN_CHARACTERS:
            self._end(job, "refused", reason=f"over {MAX_UNSPOKEN_CHARACTERS} characters wait to be spoken.")

    def _disconnect(self, client: str) -> None:
        """Withdraw the questions, whose answers nobody would get. The rest plays on, so a client may send and go."""
        for stream in [each for each in self._state.streams if each.client == client]:
            self._continue(stream, ApiCommand(client, stream.id, {}, self._actor.now))
        for job in [each for each in self._state.jobs if each.client == client and each.ask]:
            self._end(job, "interrupted")

    def _advance(self) -> bool:
        """Give each job its turn, and return whether any ended."""
        state, speaking, finished = self._state, set[str](), list[Job]()
        streaming = {each.job for each in state.streams}
        for job in state.jobs:
            if job.speaks:
                if job.client in speaking:
                    continue
                speaking.add(job.client)
            if not job.started:
                self._start(job)
            if job.clauses:
                self._feed_voice(job)
            if not (job.steps or job.ask or job.line or job.name in streaming):
                finished.append(job)
        finished += filter(None, map(self._job, self._player.run()))
        for job in finished:
            self._end(job, "finished")
        return bool(finished)

    def _start(self, job: Job) -> None:
        job.started = True
        if job.steps:
            self._player.start(job.steps, job.name)
        elif ask := job.ask:
            self._asker.ask(ask.text, ask.choices(), timeout=ask.timeout, free_text=ask.free_text, source=job.name)

    def _feed_voice(self, job: Job) -> None:
        if job.line is None:
            job.line, job.prepared = self._actor.say(job.clauses.pop(0), "api.speech"), max(0, job.prepared - 1)
        self._actor.prepare(*job.clauses[job.prepared : CLAUSES_AHEAD])
        job.prepared = min(len(job.clauses), CLAUSES_AHEAD)

    def _take_answer(self, answer: Answer) -> None:
        if (job := self._job(answer.source)) is None:
            return
        if answer.outcome == "answered" or answer.outcome == "timeout":
            self._state.jobs.remove(job)
            self._actor.report(Done(job.client, job.id, answer.outcome, answer.answer, answer.by, text=answer.text))
        else:
            self._cut_short(job, "left" if answer.outcome == "left" else "interrupted")

    def _cut_short(self, job: Job, outcome: Outcome) -> None:
        for each in [each for each in self._state.jobs if each.client == job.client and each.speaks]:
            self._end(each, outcome)

    def _end(self, job: Job, outcome: Outcome, reason: str | None = None) -> None:
        self._state.jobs.remove(job)
        self._player.stop(job.name)
        self._asker.withdraw(job.name)
        if job.line:
            self._actor.speaker.hush("api", [job.line])
        self._actor.report(Done(job.client, job.id, outcome, reason=reason))

    def _job(self, name: str) -> Job | None:
        return next((each for each in self._state.jobs if each.name == name), None)
