"""Tells when a participant has walked from the tablet to the character, so that no block begins without them."""

from collections.abc import Sequence

from realact.engine.perception.proxemics import distance
from realact.messages.inputs import Input, Status
from realact.messages.sensing import Frame
from realact.site.loading import SiteConfig


class ArrivalDetector:
    """Detects a participant in front of the character.

    A network sensor may send only cues, so it is relied on only once it has placed somebody. `failed` has the parts
    that are not working.
    """

    def __init__(self, config: SiteConfig) -> None:
        self._perception = config.perception
        self._placing = {each.name for each in config.sensors if each.gives_positions and not each.where.network}
        self.failed: set[str] = set()

    def watch(self, inputs: Sequence[Input]) -> bool:
        """Return whether these inputs show somebody within playing distance, or no sensor could."""
        near = False
        for message in inputs:
            if isinstance(message, Status):
                (self.failed.discard if message.working else self.failed.add)(message.part)
            elif isinstance(message, Frame):
                heads = [body.position for body in message.bodies if body.position]
                self._placing |= {message.sensor} if heads else set()
                seen = (head for head in heads if not self._perception.ignores(head))
                near = near or any(distance(head) < self._perception.too_far for head in seen)
        return near or self._placing <= self.failed
