"""The `osc://` link, which sends emotion, phases, cues, results and a script's messages to lights and sound."""

import asyncio
import struct

from pythonosc.osc_message_builder import build_msg
from pythonosc.parsing.osc_types import write_string

from realact.engine.scenarios.rps.outputs import Round
from realact.messages.outputs import Emotion, OscMessage, Output, Phase, Result
from realact.messages.sensing import Cue
from realact.realizers.datagrams import DatagramLink
from realact.realizers.settings import RealizerSettings
from realact.runtime.ports import Port, Step

_EMOTION = write_string("/realact/emotion") + write_string(",ff")


class OscLink(DatagramLink):
    """A link that sends the engine's outputs as OSC messages over UDP."""

    def __init__(self, settings: RealizerSettings) -> None:
        super().__init__(settings)
        self._latest: dict[str, bytes] = {}

    async def stream(self, port: Port) -> None:
        """Send the latest packet of each kind that came during the host name lookup, then wait until cancelled."""
        for packet in self._latest.values():
            self.send(packet)
        await asyncio.Event().wait()

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if packet := encode(output):
                self.send(packet)
                self._latest[output.type] = packet


def encode(output: Output) -> bytes | None:
    match output:
        case Emotion():
            return _EMOTION + struct.pack(">ff", output.valence, output.arousal)
        case OscMessage():
            return build_msg(output.address, list(output.arguments)).dgram
        case Phase():
            return _texts("/realact/phase", output.phase)
        case Cue(cue=cue, hand=hand):
            return _texts("/realact/cue", cue, *([hand] if hand else []))
        case Round():
            return _texts("/realact/round", output.character, output.visitor or "unseen", output.winner or "none")
        case Result():
            return _texts("/realact/result", output.outcome())
    return None


def _texts(address: str, *texts: str) -> bytes:
    return b"".join([write_string(part.replace("\0", "")) for part in (address, "," + "s" * len(texts), *texts)])
