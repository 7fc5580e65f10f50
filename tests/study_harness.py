"""Runs a study on a manual clock."""

import asyncio
import math
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager, suppress

from realact.messages.sensing import Body, Cue, Face, Frame
from realact.runtime.ports import Observer
from realact.runtime.stepping import Stepper
from realact.site.loading import load_site
from realact.study.live import actions
from realact.study.live.pages import ServingOptions
from realact.study.live.screens import screen
from realact.study.live.setup import RunOptions, open_study
from realact.study.study import Study

HEAD = 'title = "A study"\nconsent.text = "May we?"\n'
MOODS = """
[[factors]]
name = "mood"
levels.sunny = { character.personality = "HEHS" }
levels.gloomy = { character.personality = "LELS" }
"""
LIKING = '[questionnaires.liking]\nquestions = [{ name = "nice", text = "Nice?" }]\n'
GAME = '[[blocks]]\nname = "game"\nkind = "interaction"\nquestionnaires = ["liking"]\nsettings.game.rounds = 2\n'
MEETING = '[[blocks]]\nname = "meeting"\nkind = "interaction"\nseconds = 20\nsettings.scenario = "mimicry"\n'
SMALL = HEAD + MOODS + GAME + LIKING


def written(folder, text=SMALL):
    (folder / "study.toml").write_text(text, encoding="utf-8")
    return Study(folder / "study.toml")


class StudyHarness(Observer):
    """A harness that acts as the parts' Port, logs every output, and acts for the people in the room."""

    def __init__(self, opened):
        self.procedure, self.pages, self.store = opened.procedure, opened.pages, opened.procedure.store
        self.rig = Stepper(opened.procedure, [*opened.parts, self])
        self.outputs = []

    def observe(self, step):
        self.outputs += step.outputs

    def now(self):
        return self.rig.now

    def submit(self, *inputs):
        self.rig.turn(self.now(), list(inputs))

    def gave(self, kind):
        return [each for each in self.outputs if isinstance(each, kind)]

    @property
    def screen(self):
        return screen(self.procedure)

    @property
    def phase(self):
        return self.procedure.interaction and self.procedure.interaction.phase

    def pass_time(self, seconds):
        end = self.now() + seconds
        while (due := self.rig.next_due()) < end:
            self.rig.turn(max(due, self.now()), [])
        self.rig.turn(end, [])

    def run_to(self, phase):
        """None is the end of the interaction."""
        end = self.now() + 300
        while self.phase != phase:
            assert self.now() < end and self.rig.next_due() < math.inf, f"{phase} never came"
            self.rig.turn(max(self.rig.next_due(), self.now()), [])

    def tap(self, do, **fields):
        self._ask(actions.PARTICIPANT_ACTIONS, {"do": do, "page": self.screen.page, **fields})

    def steer(self, do, **fields):
        self._ask(actions.EXPERIMENTER_ACTIONS, {"do": do, **fields})

    def begin(self, video=False):
        self.tap("consent", agrees=True, video=video)
        self.tap("proceed")

    def throw(self, hand, after=0.2):
        self.run_to("hands")
        self.pass_time(after)
        self.submit(*([Cue("throw", self.now(), hand)] if hand else []))
        if hand:
            self.run_to("result")

    def stand(self, seconds, metres, smile=0.0, others=()):
        """A camera sees the participant, unless `metres` is None, and any `others`, ten times a second."""
        own = (Body(1, (0.0, 1.6, metres), face=Face(smile)),) if metres else ()
        for _ in range(round(10 * seconds)):
            self.pass_time(0.1)
            self.submit(Frame("camera", self.now(), (*own, *others)))

    def play_block(self):
        """From the start of a block of SMALL to that of the next."""
        self.tap("proceed")
        self.throw("rock")
        self.throw("paper")
        self.run_to(None)
        self.tap("proceed", answers={"nice": 5})

    def _ask(self, kinds, action):
        self.procedure.ask(kinds.validate_python(action))
        self.submit()


@contextmanager
def _opened(study, sensor, realizer, hosting, **run_options):
    site = load_site(study.site_file, sensors=[sensor], realizers=[realizer])
    run_options = RunOptions(**{"data": study.path.parent / "data", "kind": "real"} | run_options)
    with ExitStack() as stack:
        lab = StudyHarness(stack.enter_context(open_study(study, site, run_options, hosting)))
        stack.enter_context(closing(lab.rig))
        yield lab


@contextmanager
def lab_of(study, *, sensor="none", realizer="none", **run_options):
    """With no server."""
    with _opened(study, sensor, realizer, ServingOptions(), **run_options) as lab:
        lab.submit()
        yield lab


@asynccontextmanager
async def served_lab(study, *, sensor="none", realizer="none", tablet=None, **run_options):
    with _opened(study, sensor, realizer, ServingOptions(port=0, tablet=tablet), **run_options) as lab:
        for link in lab.rig.links:
            await link.open()
        running = asyncio.gather(*(link.run(lab) for link in lab.rig.links))
        await asyncio.sleep(0)
        lab.submit()
        lab.url = lab.pages.server.url
        try:
            yield lab
        finally:
            running.cancel()
            with suppress(asyncio.CancelledError):
                await running
