"""Drives an engine through literal times and inputs, so that a test reads as a scenario."""

from realact.bml.document import FaceFacs, Gesture
from realact.bml.sent import SentBlock
from realact.engine.core import Engine
from realact.messages.outputs import Phase
from realact.messages.sensing import Cue
from realact.site.loading import SiteConfig, load_site

CATALOGUE = load_site().catalogue


class EngineHarness:
    """Steps an engine through literal times and inputs, and keeps its outputs."""

    def __init__(self, personality="neutral", character=None, **table):
        table["character"] = {"personality": personality, **(character or {})}
        self.config = SiteConfig.from_table(table, "test")
        self.engine = Engine(self.config, CATALOGUE, "stage")
        self.now, self.log = 0.0, []
        self.step()

    def step(self, *inputs):
        outputs = self.engine.step(self.now, inputs)
        self.log += [(self.now, output) for output in outputs]
        return outputs

    def wait(self, seconds):
        end = self.now + seconds
        while self.engine.next_due() <= end:
            self.now = max(self.now, self.engine.next_due())
            self.step()
        self.now = end
        return self

    def until(self, phase):
        limit = self.now + 120
        while not any(isinstance(each, Phase) and each.phase == phase for each in self._next_step()):
            assert self.now < limit, f"never reached {phase}"
        return self

    def cue(self, name, hand=None):
        return self.step(Cue(name, self.now, hand))

    def round(self, hand):
        self.until("hands").wait(0.2)
        if hand:
            self.cue("throw", hand)
        return self.until("result")

    def outputs(self, kind, since=0.0):
        return [output for t, output in self.log if isinstance(output, kind) and t >= since]

    def behaviours(self, kind, since=0.0):
        return behaviours(self.outputs(SentBlock, since), kind)

    def sources(self, since=0.0):
        return [sent.source for sent in self.outputs(SentBlock, since)]

    @property
    def phases(self):
        return [each.phase for each in self.outputs(Phase)]

    def _next_step(self):
        self.now = max(self.now, self.engine.next_due())
        return self.step()


def behaviours(outputs, kind):
    blocks = [each.block for each in outputs if isinstance(each, SentBlock)]
    return [each for block in blocks for each in block.behaviours if isinstance(each, kind)]


def lexemes(outputs):
    return [each.lexeme for each in behaviours(outputs, Gesture)]


def amounts(outputs, au):
    return [each.amount for each in behaviours(outputs, FaceFacs) if each.au == au]
