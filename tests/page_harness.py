"""Runs the real engine, stage and pages on a manual clock, so that no test depends on speed."""

import asyncio
from contextlib import asynccontextmanager, closing, suppress

import aiohttp

from realact.app.build import open_stage
from realact.messages.outputs import Phase
from realact.recording.recorder import Recorder
from realact.runtime.ports import Observer
from realact.runtime.stepping import Stepper
from realact.site.loading import load_site
from realact.web.server import Pages


class PageHarness(Observer):
    """A harness that acts as the pages' Port, and logs every step."""

    def __init__(self, site, with_stage, record, options):
        engine = site.engine()
        self.stage = open_stage(site) if with_stage else None
        self.pages = Pages(site, self.stage, **{"port": 0, "browser": False, "kiosk": False} | options)
        recorder = Recorder(record, site, engine) if record else None
        self.rig = Stepper(engine, [part for part in (self.stage, self.pages, recorder, self) if part])
        self.inputs, self.outputs = [], []

    def observe(self, step):
        self.inputs += step.inputs
        self.outputs += step.outputs

    def now(self):
        return self.rig.now

    def submit(self, *inputs):
        self.rig.turn(self.now(), list(inputs))

    def url(self, path=""):
        return self.pages.url + path

    def got(self, kind):
        return [each for each in self.inputs if isinstance(each, kind)]

    def gave(self, kind):
        return [each for each in self.outputs if isinstance(each, kind)]

    def pass_time(self, seconds):
        end = self.now() + seconds
        while (due := self.rig.next_due()) < end:
            self.rig.turn(max(due, self.now()), [])
        self.rig.turn(end, [])

    def run_to(self, phase):
        end = self.now() + 60
        while self.gave(Phase)[-1].phase != phase:
            assert self.now() < end, f"{phase} never came"
            self.rig.turn(max(self.rig.next_due(), self.now()), [])


@asynccontextmanager
async def theatre(folder, settings="", *, sensor="none", with_stage=True, record=None, **options):
    """`settings` is the text of a site's file, and `options` are those of Pages."""
    (folder / "site.toml").write_text(settings, encoding="utf-8")
    site = load_site(folder / "site.toml", sensors=[sensor], realizers=["stage" if with_stage else "none"])
    show = PageHarness(site, with_stage, record, options)
    with closing(show.rig):
        await show.pages.open()
        serving = asyncio.create_task(show.pages.run(show))
        show.submit()
        try:
            yield show
        finally:
            serving.cancel()
            with suppress(asyncio.CancelledError):
                await serving


async def until(condition):
    """Wait for something that another process or task will bring about."""
    async with asyncio.timeout(120):
        while not (result := condition()):  # noqa: ASYNC110 (there is no event to wait on)
            await asyncio.sleep(0.01)
    return result


@asynccontextmanager
async def page_socket(show, path):
    async with aiohttp.ClientSession() as session, session.ws_connect(show.url(path), max_msg_size=0) as socket:
        yield socket


async def news_of(socket, kind):
    """The next message of this type that a page is sent."""
    async with asyncio.timeout(120):
        while True:
            for _, message in (await socket.receive_json())["news"]:
                if message["type"] == kind:
                    return message
