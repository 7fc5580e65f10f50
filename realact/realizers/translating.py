"""The shared base of the links to realizers that have a BML dialect of their own."""

import asyncio
import secrets
import sys
import textwrap

from realact.bml.document import Block
from realact.messages.world import World
from realact.realizers.dialects.dialect import Dialect, Translation
from realact.realizers.link import BmlLink
from realact.realizers.settings import RealizerSettings


class TranslatingLink(BmlLink):
    """The base class for links that translate each block into a dialect, and report its warnings."""

    def __init__(self, settings: RealizerSettings, dialect: Dialect) -> None:
        super().__init__(settings)
        self.dialect = dialect
        self.run_suffix = f"_{secrets.token_hex(3)}"
        """Sets this run's ids apart from those that the realizer still holds from an earlier one."""

    async def open(self) -> None:
        """Print, once, the gestures and action units that the realizer's character lacks."""
        if compromises := self.dialect.motions.compromises(self.dialect.catalogue):
            lines = [textwrap.fill(line, 100, initial_indent="  ", subsequent_indent="    ") for line in compromises]
            heading = f"{self.settings.address} substitutes these; a `motions` file changes them:"
            print(heading, *lines, sep="\n", file=sys.stderr)

    def follow(self, world: World) -> None:
        self.dialect.world = world

    def translate(self, block: Block, wait: float = 0.0) -> Translation:
        translation = self.dialect.translate(block, wait)
        for warning in translation.warnings:
            # Not at once: that could step the engine, and send its new blocks ahead of this one.
            asyncio.get_running_loop().call_soon(self.tell, warning)
        return translation
