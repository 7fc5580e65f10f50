"""The rules for what a stage page may do to the game."""

from realact.engine.scenarios.rps.game import HOLD, RELEASE
from realact.engine.scenarios.rps.outputs import GameDisplay
from realact.messages.inputs import Command, Input
from realact.messages.sensing import Cue
from realact.runtime.ports import Port
from realact.web.broadcast import Broadcast


class StagePort:
    """One stage page's Port. It refuses a throw once the character's hand shows, and tracks the page's hold.

    `holders` is shared by all stage pages: the game waits for as long as any of them holds it.
    """

    def __init__(self, port: Port, broadcaster: Broadcast, holders: set["StagePort"]) -> None:
        self._port, self._broadcaster, self._holders = port, broadcaster, holders

    def now(self) -> float:
        return self._port.now()

    def submit(self, *inputs: Input) -> None:
        for message in inputs:
            match message:
                case Command(name=name) if name in (HOLD, RELEASE):
                    self._hold(name == HOLD)
                case Cue(cue="throw") if self._character_hand_shows():
                    pass
                case _:
                    self._port.submit(message)

    def close(self) -> None:
        """Let the game go on, since a page that has gone cannot release it."""
        self._hold(False)

    def _hold(self, holds: bool) -> None:
        was_held = bool(self._holders)
        (self._holders.add if holds else self._holders.discard)(self)
        if bool(self._holders) != was_held:
            self._port.submit(Command(RELEASE if was_held else HOLD, self.now()))

    def _character_hand_shows(self) -> bool:
        display = self._broadcaster.latest("display")
        return isinstance(display, GameDisplay) and display.character_hand is not None
