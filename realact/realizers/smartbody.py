"""The `smartbody://` link to SmartBody, by VHMsg over ActiveMQ.

The broker accepts messages whether or not SmartBody is there, and SmartBody ignores those for a character that it
lacks. So it is called until it names ours, and called again when a block gets no answer or it says it has restarted.
"""

import asyncio
import math
from dataclasses import dataclass
from urllib.parse import quote_plus, unquote_plus

from realact.bml.document import Block
from realact.bml.feedback import CANNOT_CREATE_BEHAVIOR, BlockProgress, BmlWarning
from realact.messages.sensing import Vec3
from realact.messages.style import Catalogue
from realact.messages.world import World
from realact.realizers.dialects.dialect import safe_id
from realact.realizers.dialects.motions import load_motions
from realact.realizers.dialects.smartbody import INTERRUPT_SECONDS, SmartBodyDialect, smartbody_document
from realact.realizers.settings import RealizerSettings
from realact.realizers.topics import SILENCE_SECONDS, Headers, StompLink
from realact.realizers.translating import TranslatingLink

DEFAULT_CHARACTER = "ChrBrad"
CALL_SECONDS = 1.5
NO_REPLY = "NO_REPLY"
PAWN_STEP_METRES = 0.02
# SmartBody keeps an interruption that comes after its block's end, against a later block of that name.
WORTH_INTERRUPTING_SECONDS = INTERRUPT_SECONDS + 0.1
MOST_CHARACTERS_NAMED = 10
HEARD = ("vrAgentBML", "vrComponent", "vrAllCall", "vrProcEnd")


@dataclass(slots=True)
class _Request:
    """A block that was sent to SmartBody, and should be over by `ends`."""

    block: str
    ends: float
    started: bool = False
    interrupted: bool = False


class SmartBodyLink(TranslatingLink, StompLink):
    """A link that sends translated blocks to one SmartBody character, and moves pawns to its gaze targets."""

    def __init__(self, settings: RealizerSettings, catalogue: Catalogue) -> None:
        self._character = character = settings.peer.path or DEFAULT_CHARACTER
        motions = load_motions("rachel" if "rachel" in character.lower() else "brad", settings.motions)
        dialect = SmartBodyDialect(motions, catalogue, character, settings.delay, self._to_scene)
        super().__init__(settings, dialect)
        self._pawns = dialect.pawns
        self._placed: dict[str, Vec3] = {}
        self._requests: dict[str, _Request] = {}
        self._sent = 0
        self._last_call = -math.inf
        self._others: set[str] | None = None

    async def begin(self) -> None:
        self.subscribe(self.settings.scope, " OR ".join(f"MESSAGE_PREFIX = '{prefix}'" for prefix in HEARD))
        while True:
            calling = not self.ready
            if calling:
                self._others, self._last_call = None, self.port.now()
                self._say("vrAllCall")
            await asyncio.sleep(CALL_SECONDS)
            if calling and not self.ready:
                self.lost(self._absence())
            self._give_up_on_silent_requests()

    def found(self) -> None:
        self._placed.clear()
        self._requests.clear()
        super().found()

    def follow(self, world: World) -> None:
        super().follow(world)
        if self.ready and self._placed:
            self._move_pawns()

    def send(self, block: Block, xml: str) -> None:
        if not self._placed:
            self._create_pawns()
        starts = self.port.now() + self.settings.delay
        translation = self.translate(block, self._wait_for_turn(block, starts))
        stopped = self._stopped_by(block, starts)
        if not (translation.content or stopped):
            return
        self._sent += 1
        message = f"{safe_id(block.id[:20])}{self.run_suffix}{self._sent}"
        document = smartbody_document(translation.content, self._character, stopped)
        self._say("vrSpeak", f"{self._character} ALL {message} {document}")
        self._requests[message] = _Request(block.id, starts + translation.duration)

    def receive(self, headers: Headers, body: bytes) -> None:
        match unquote_plus(body.decode(errors="replace")).split(maxsplit=5):
            case ["vrAgentBML", self._character, message, *progress] if message in self._requests:
                self._take_progress(message, progress)
            case ["vrAllCall", *_]:
                self._last_call = self.port.now()
            case ["vrComponent", "sbm", *names]:
                self._take_presence(names)
            case ["vrProcEnd", "sbm"]:
                self.lost("SmartBody has shut down")

    def _say(self, prefix: str, arguments: str = "") -> None:
        scope = self.settings.scope
        self.publish(scope, f"{prefix} {quote_plus(arguments)}", ELVISH_SCOPE=scope, MESSAGE_PREFIX=prefix)

    def _take_presence(self, names: list[str]) -> None:
        if not self.ready:
            self._others = set(sorted({*(self._others or ()), *names})[:MOST_CHARACTERS_NAMED])
            if names == [self._character]:
                self.found()
        elif self.port.now() > self._last_call + SILENCE_SECONDS:
            # Nobody asked, so it has just started, with none of our pawns or gazes.
            self.lost("SmartBody has restarted")

    def _absence(self) -> str:
        if self._others is None:
            return f"the broker answers, but no SmartBody does in the scope {self.settings.scope}"
        others = ", ".join(name[:40] for name in sorted(self._others)) or "none"
        return f"SmartBody has no character {self._character}; it has {others}"

    def _take_progress(self, message: str, progress: list[str]) -> None:
        request = self._requests[message]
        match progress:
            case ["start"]:
                request.started = True
                self.tell(BlockProgress(f"{request.block}:start", self.port.now()))
            case ["end", "error", *reason]:
                del self._requests[message]
                self.tell(BmlWarning(request.block, CANNOT_CREATE_BEHAVIOR, " ".join(reason)))
            case ["end", *_]:
                del self._requests[message]
                self.tell(BlockProgress(f"{request.block}:end", self.port.now()))

    def _give_up_on_silent_requests(self) -> None:
        now = self.port.now()
        overdue = [message for message, request in self._requests.items() if request.ends + SILENCE_SECONDS < now]
        silent = [self._requests.pop(message) for message in overdue]
        if self.ready and not all(request.started for request in silent):
            self.lost("SmartBody has stopped answering")
        for request in silent:
            self.tell(BmlWarning(request.block, NO_REPLY, "SmartBody did not report the block's end."))

    def _wait_for_turn(self, block: Block, starts: float) -> float:
        """Return the seconds by which to delay a block that should wait, since SmartBody merges every block."""
        if block.composition != "APPEND" and not block.after:
            return 0.0
        before = [each for each in self._requests.values() if each.block in block.after or not block.after]
        return max([0.0, *[each.ends - starts for each in before if not each.interrupted]])

    def _stopped_by(self, block: Block, starts: float) -> list[str]:
        # A clip that is sent early, to make up for the delay, also ends that much sooner than its block says.
        too_late = starts + self.settings.delay + WORTH_INTERRUPTING_SECONDS
        stopped = [
            message
            for message, request in self._requests.items()
            if request.block in block.interrupts or block.composition == "REPLACE"
            if not request.interrupted and request.ends > too_late
        ]
        for message in stopped:
            self._requests[message].interrupted = True
        return stopped

    def _create_pawns(self) -> None:
        """Create the pawns, and also move each, because one that already exists stays where it was."""
        for target, pawn in self._pawns.items():
            x, y, z = self._to_scene(self.dialect.world.targets[target])
            self._say("sbm", f"pawn {pawn} init loc {x:.3f} {y:.3f} {z:.3f}")
        self._move_pawns()

    def _move_pawns(self) -> None:
        for target, pawn in self._pawns.items():
            position = self.dialect.world.targets[target]
            if target not in self._placed or math.dist(position, self._placed[target]) >= PAWN_STEP_METRES:
                self._placed[target] = position
                x, y, z = self._to_scene(position)
                self._say("sbm", f"set pawn {pawn} world_offset x {x:.3f} y {y:.3f} z {z:.3f}")

    def _to_scene(self, position: Vec3) -> Vec3:
        scale, origin = self.settings.units_per_metre, self.settings.origin
        return origin[0] + scale * position[0], origin[1] + scale * position[1], origin[2] + scale * position[2]
