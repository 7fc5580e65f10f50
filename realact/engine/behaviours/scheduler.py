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
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from realact.bml.document import Block, Gaze
from realact.bml.sent import SentBlock
from realact.bml.writer import write_block
from realact.engine.behaviours.attention import Flag
from realact.engine.behaviours.request import Channel, Request
from realact.messages.inputs import Feedback
from realact.messages.outputs import Decision, Priority

QUEUE_LENGTH = 5
RANK: dict[Priority, int] = {"high": 2, "mid": 1, "low": 0}
# A pose is taken up again only if this much of it was left, and within this long.
WORTH_RESUMING_SECONDS = 1.5
RESUME_WITHIN_SECONDS = 6.0

Report = Decision | SentBlock


@dataclass(slots=True)
class QueuedRequest:
    """A request in the scheduler's hands. `until` is when it goes stale or, once sent, when it ends."""

    id: str
    request: Request
    cause: float
    until: float
    held_for: str = ""

    @property
    def is_gaze_shift(self) -> bool:
        """The next shift overrides it unasked, and its block's end is not the end of the look."""
        return all(isinstance(each, Gaze) and each.shift for each in self.request.behaviours)


@dataclass(slots=True)
class Scheduler:
    actor: str
    queues: dict[Priority, list[QueuedRequest]] = field(default_factory=lambda: {priority: [] for priority in RANK})
    live: list[QueuedRequest] = field(default_factory=list)
    issued: int = 0

    @property
    def last_id(self) -> str:
        """The id of the request that was submitted last."""
        return f"b{self.issued}"

    def submit(self, now: float, request: Request, cause: float) -> str:
        """Queue it for the next `dispatch`, and give the id that its block will have."""
        self.issued += 1
        ticket = QueuedRequest(self.last_id, request, cause, now + request.patience)
        self.queues[request.priority].append(ticket)
        return ticket.id

    def is_busy_with(self, now: float, source: str) -> bool:
        """Whether a request from this source is live or waiting."""
        groups = self.live, *self.queues.values()
        return any(each.request.source == source and each.until > now for group in groups for each in group)

    def next_due(self) -> float:
        waiting = [ticket.until for queue in self.queues.values() for ticket in queue]
        return min(waiting + [ticket.until for ticket in self.live]) if waiting else math.inf

    def correct(self, feedback: Feedback) -> bool:
        """Returns whether it changed a predicted end."""
        block_id, _, point = feedback.id.partition(":")
        ticket = next((each for each in self.live if each.id == block_id and not each.is_gaze_shift), None)
        refused = feedback.warning is not None and not point
        if ticket is None or not (refused or point in ("start", "end")):
            return False
        ticket.until = feedback.time + (ticket.request.duration if point == "start" else 0.0)
        return True

    def dispatch(self, now: float, attention: Mapping[Channel, Flag]) -> list[Report]:
        reports: list[Report] = []
        self.live = [ticket for ticket in self.live if ticket.until > now]
        held: list[QueuedRequest] = []
        for queue in self.queues.values():
            if not queue:
                continue
            waiting, queue[:] = queue[:], []
            for ticket in waiting:
                if ticket.held_for and ticket.until <= now:
                    reports.append(self._decide(ticket, "dropped", f"stale: {ticket.held_for}"))
                elif obstacle := self._obstacle(ticket.request, attention, held):
                    if obstacle != ticket.held_for:
                        reports.append(self._decide(ticket, "held", obstacle))
                    ticket.held_for = obstacle
                    held.append(ticket)
                    queue.append(ticket)
                else:
                    for stopped in [each for each in queue if _stops(ticket.request, each.request)]:
                        queue.remove(stopped)
                        held.remove(stopped)
                        reports.append(self._decide(stopped, "dropped", f"{ticket.id} replaces it"))
                    reports += self._send(now, ticket)
            while len(queue) > QUEUE_LENGTH:
                reports.append(self._decide(queue.pop(0), "dropped", "the oldest in a full queue"))
        return reports

    def _obstacle(self, request: Request, attention: Mapping[Channel, Flag], held: list[QueuedRequest]) -> str:
        if request.paused_by is not None and (flag := attention.get(request.paused_by)):
            return f"{request.paused_by} attention is on {flag.reason}"
        strength = RANK[request.priority] + request.urgent
        for verb, tickets in ("belongs to", self.live), ("is promised to", held):
            for other in tickets:
                prevails = RANK[other.request.priority] >= strength or other.request.source == request.yields_to
                if prevails and (part := _shared_part(request, other.request)):
                    return f"{part} {verb} {other.id} ({other.request.source})"
        return ""

    def _send(self, now: float, ticket: QueuedRequest) -> list[Report]:
        request = ticket.request
        displaced = [
            other for other in self.live if _shared_part(request, other.request) or _stops(request, other.request)
        ]
        reports: list[Report] = [self._displace(now, other, ticket) for other in displaced]
        if displaced:
            reason = "takes over from " + ", ".join([other.id for other in displaced])
        else:
            reason = f"no longer held: {ticket.held_for}" if ticket.held_for else "nothing is in its way"
        if request.parts or request.stoppable:
            ticket.until = now + request.duration
            self.live.append(ticket)
        interrupts = tuple([other.id for other in displaced if not other.is_gaze_shift])
        block = Block(ticket.id, request.behaviours, request.constraints, interrupts=interrupts)
        sent = SentBlock(self.actor, block, write_block(block), request.priority, request.source, ticket.cause)
        return [*reports, self._decide(ticket, "sent", reason), sent]

    def _displace(self, now: float, ticket: QueuedRequest, by: QueuedRequest) -> Decision:
        self.live.remove(ticket)
        request, left = ticket.request, ticket.until - now
        part = _shared_part(request, by.request)
        reason = f"{by.id} ({by.request.source}) " + (f"needs {part}" if part else "replaces it")
        if not request.resumable or left < WORTH_RESUMING_SECONDS:
            return self._decide(ticket, "interrupted", reason)
        resumed = self.submit(now, replace(request, patience=RESUME_WITHIN_SECONDS, resumable=False), now)
        return self._decide(ticket, "suspended", f"{reason}; resumes as {resumed}")

    def _decide(
        self,
        ticket: QueuedRequest,
        decision: Literal["sent", "held", "dropped", "interrupted", "suspended"],
        reason: str,
    ) -> Decision:
        return Decision(self.actor, ticket.id, ticket.request.priority, ticket.request.source, decision, reason)


def _stops(later: Request, earlier: Request) -> bool:
    return later.stops and earlier.stoppable


def _shared_part(one: Request, other: Request) -> str | None:
    for part in one.parts:
        if part in other.parts:
            return part
    return None
