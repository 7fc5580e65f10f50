"""`tcp://`: connects out and writes one BML 1.0 block per line. Feedback may come back the same way."""

from realact.bml.document import Block
from realact.realizers.link import BmlLink
from realact.realizers.tcp_connection import Wire, connect


class TcpLink(BmlLink):
    wire: Wire

    async def converse(self) -> None:
        async with connect(self.peer) as self.wire:
            self.found()
            await self.hear_stream(self.wire.reader)

    def send(self, block: Block, xml: str) -> None:
        self.wire.write(xml.encode() + b"\n")

    def unsent_bytes(self) -> int:
        return self.wire.unsent_bytes()
