"""The `tcp://` link, which connects out and writes one BML 1.0 block per line. Feedback may come back on it."""

from realact.bml.document import Block
from realact.realizers.link import BmlLink
from realact.realizers.tcp_connection import TcpConnection, connect


class TcpLink(BmlLink):
    """A link that sends blocks and reads feedback on one outgoing TCP connection."""

    wire: TcpConnection

    async def converse(self) -> None:
        async with connect(self.peer) as self.wire:
            self.found()
            await self.read_feedback_stream(self.wire.reader)

    def send(self, block: Block, xml: str) -> None:
        self.wire.write(xml.encode() + b"\n")

    def unsent_bytes(self) -> int:
        return self.wire.unsent_bytes()
