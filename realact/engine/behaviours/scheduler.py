"""Decides which requests reach the realizers, and when.

Queues are served high to low, and each in order of arrival. A request meets those that are live in one of
RealAct's four ways:

- parallel: they share no part, so it is sent.
- sequential: a part belongs to one that is at least as important, so it is held until that ends.
- interrupting: the parts belong to less important ones, which are cut short.
- switching: the same, but the one cut short is resumable, and goes back into its queue.

So a part never has two owners, and idle behaviour never cuts into anything. Ends are predicted, and corrected
by feedback. Every choice is reported as a Decision.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from realact.bml.document import Block, Gaze
from realact.bml.sent import SentBlock
from realact.bml.writer import write_block
from realact.engine.behaviours.attention import Flag
from realact.engine.behaviours.request import Channel, Part, Request
from realact.messages.inputs import Feedback
from realact.messages.outputs import Decision, Priority

QUEUE_LENGTH, QUEUED_LINES = 5, 32
RANK: dict[Priority, int] = {"high": 2, "mid": 1, "low": 0}
# A pose is taken up again only if this much of it was left, and within this long.
WORTH_RESUMING_SECONDS = 1.5
RESUME_WITHIN_SECONDS = 6.0

Report = Decision | SentBlock


@dataclass(slots=True)
class QueuedRequest:
    """A request that is waiting or live. `until` is when it goes stale or, once sent, when it ends."""

    id: str
    request: Request
    cause: float
    until: float
    held_for: str = ""

    @property
    def is_line(self) -> bool:
        return "voice" in self.request.parts

    @property
    def is_gaze_shift(self) -> bool:
        """Whether it only shifts the gaze. The next shift overrides that unasked, and the look outlasts its block."""
        return all(isinstance(each, Gaze) and each.shift for each in self.request.behaviours)


@dataclass(slots=True)
class Scheduler:
    """Queues one character's requests, and sends each as a block once its parts are free."""

    actor: str
    queues: dict[Priority, list[QueuedRequest]] = field(default_factory=lambda: {priority: [] for priority in RANK})
    live: list[QueuedRequest] = field(default_factory=list)
    issued: int = 0

    @property
    def last_id(self) -> str:
        """The id of the request that was submitted last."""
        return f"b{self.issued}"

    def submit(self, now: float, request: Request, cause: float) -> str:
        """Queue the request for the next `dispatch`, and return the id that its block will have."""
        self.issued += 1
        queued = QueuedRequest(self.last_id, request, cause, now + request.patience)
        self.queues[request.priority].append(queued)
        return queued.id

    def is_busy_with(self, now: float, source: str) -> bool:
        """Return whether a request from this source is live or waiting."""
        groups = self.live, *self.queues.values()
        return any(each.request.source == source and each.until > now for group in groups for each in group)

    def is_idle(self, now: float, parts: Collection[Part]) -> bool:
        """Return whether nothing but low requests has these parts or waits for them."""
        others = *self.live, *self.queues["high"], *self.queues["mid"]
        requests = [each.request for each in others if each.until > now and each.request.priority != "low"]
        return not any(part in request.parts for request in requests for part in parts)

    def waiting(self, name: str) -> QueuedRequest | None:
        return next((each for queue in self.queues.values() for each in queue if each.id == name), None)

    def lines(self, besides: str) -> list[str]:
        """Return the ids of the lines that are live or waiting, but for those from one source."""
        groups = self.live, *self.queues.values()
        return [each.id for group in groups for each in group if each.is_line and each.request.source != besides]

    def reserve(self, source: str, part: Part, until: float) -> str:
        """Keep a part for something that the scheduler does not send, and return an id for that."""
        self.issued += 1
        self.live.append(QueuedRequest(self.last_id, Request("high", source, (), (part,)), until, until))
        return self.last_id

    def cancel(self, now: float, names: Collection[str], source: str) -> list[Report]:
        """Drop the requests of these ids that are waiting, and stop those that are live."""
        reason, reports = f"{source} stops it", list[Report]()
        for queue in self.queues.values():
            reports += [self._decide(each, "dropped", reason) for each in queue if each.id in names]
            queue[:] = [each for each in queue if each.id not in names]
        stopped = [each for each in self.live if each.id in names and each.until > now]
        self.live = [each for each in self.live if each.id not in names]
        reports += [self._decide(each, "interrupted", reason) for each in stopped]
        if sent := tuple(each.id for each in stopped if each.request.behaviours):
            self.issued += 1
            block = Block(self.last_id, interrupts=sent)
            reports.append(SentBlock(self.actor, block, write_block(block), "high", source, now))
        return reports

    def next_due(self) -> float:
        waiting = [
            each.request.not_before if each.request.not_before and not each.held_for else each.until
            for queue in self.queues.values()
            for each in queue
        ]
        return min(waiting + [queued.until for queued in self.live]) if waiting else math.inf

    def correct(self, feedback: Feedback) -> bool:
        """Correct a block's predicted end from its feedback, and return whether it changed."""
        block_id, _, point = feedback.id.partition(":")
        queued = next((each for each in self.live if each.id == block_id and not each.is_gaze_shift), None)
        refused = feedback.warning is not None and not point
        if queued is None or not (refused or point in ("start", "end")):
            return False
        queued.until = feedback.time + (queued.request.duration if point == "start" else 0.0)
        return True

    def dispatch(self, now: float, attention: Mapping[Channel, Flag]) -> list[Report]:
        reports: list[Report] = []
        self.live = [queued for queued in self.live if queued.until > now]
        held: list[QueuedRequest] = []
        for queue in self.queues.values():
            if not queue:
                continue
            waiting, queue[:] = queue[:], []
            for queued in waiting:
                if now < queued.request.not_before:
                    queue.append(queued)
                elif queued.held_for and queued.until <= now:
                    reports.append(self._decide(queued, "dropped", f"stale: {queued.held_for}"))
                elif obstacle := self._obstacle(queued.request, attention, held):
                    if obstacle != queued.held_for:
                        reports.append(self._decide(queued, "held", obstacle))
                    queued.held_for = obstacle
                    held.append(queued)
                    queue.append(queued)
                else:
                    for stopped in [each for each in queue if _stops(queued.request, each.request)]:
                        queue.remove(stopped)
                        held = [each for each in held if each is not stopped]
                        reports.append(self._decide(stopped, "dropped", f"{queued.id} replaces it"))
                    reports += self._send(now, queued)
            lines, others = ([each for each in queue if each.is_line == kind] for kind in (True, False))
            for oldest in *lines[:-QUEUED_LINES], *others[:-QUEUE_LENGTH]:
                queue.remove(oldest)
                reports.append(self._decide(oldest, "dropped", "the oldest in a full queue"))
        return reports

    def _obstacle(self, request: Request, attention: Mapping[Channel, Flag], held: list[QueuedRequest]) -> str:
        if request.paused_by is not None and (flag := attention.get(request.paused_by)):
            return f"{request.paused_by} attention is on {flag.reason}"
        if request.awaits_voice:
            return "the voice is preparing it"
        strength = RANK[request.priority] + request.urgent
        for verb, queueds in ("belongs to", self.live), ("is promised to", held):
            for other in queueds:
                prevails = RANK[other.request.priority] >= strength or other.request.source == request.yields_to
                if prevails and (part := _shared_part(request, other.request)):
                    return f"{part} {verb} {other.id} ({other.request.source})"
        return ""

    def _send(self, now: float, queued: QueuedRequest) -> list[Report]:
        request = queued.request
        displaced = [
            other for other in self.live if _shared_part(request, other.request) or _stops(request, other.request)
        ]
        reports: list[Report] = [self._displace(now, other, queued) for other in displaced]
        if displaced:
            reason = "takes over from " + ", ".join([other.id for other in displaced])
        else:
            reason = f"no longer held: {queued.held_for}" if queued.held_for else "nothing is in its way"
        if request.parts or request.stoppable:
            queued.until = now + request.duration
            self.live.append(queued)
        interrupts = tuple([other.id for other in displaced if not other.is_gaze_shift])
        block = Block(queued.id, request.behaviours, request.constraints, interrupts=interrupts)
        # One that waited for its beat is no late reaction.
        cause = now if request.not_before > queued.cause else queued.cause
        sent = SentBlock(self.actor, block, write_block(block), request.priority, request.source, cause)
        return [*reports, self._decide(queued, "sent", reason), sent]

    def _displace(self, now: float, queued: QueuedRequest, by: QueuedRequest) -> Decision:
        self.live.remove(queued)
        request, left = queued.request, queued.until - now
        part = _shared_part(request, by.request)
        reason = f"{by.id} ({by.request.source}) " + (f"needs {part}" if part else "replaces it")
        if not request.resumable or left < WORTH_RESUMING_SECONDS:
            return self._decide(queued, "interrupted", reason)
        resumed = self.submit(now, replace(request, patience=RESUME_WITHIN_SECONDS, resumable=False), now)
        return self._decide(queued, "suspended", f"{reason}; resumes as {resumed}")

    def _decide(
        self,
        queued: QueuedRequest,
        decision: Literal["sent", "held", "dropped", "interrupted", "suspended"],
        reason: str,
    ) -> Decision:
        return Decision(self.actor, queued.id, queued.request.priority, queued.request.source, decision, reason)


def _stops(later: Request, earlier: Request) -> bool:
    return later.stops and earlier.stoppable


def _shared_part(one: Request, other: Request) -> str | None:
    for part in one.parts:
        if part in other.parts:
            return part
    return None
