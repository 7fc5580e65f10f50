"""The checks of `realact doctor`. Each opens its part as `realact run` would."""

import asyncio
import io
import os
import platform
import shutil
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import closing, redirect_stderr, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from realact import __version__
from realact.app import build
from realact.base.disk import MB
from realact.base.errors import InputError, RunError
from realact.engine.scenarios.registry import SCENARIOS
from realact.realizers.descriptor import REALIZERS
from realact.realizers.settings import RealizerSettings
from realact.runtime.host import run_live
from realact.runtime.ports import Link
from realact.runtime.stepping import Stepper
from realact.runtime.transport import Address, mqtt_connection
from realact.runtime.virtual_time import run_virtual
from realact.sensors.descriptor import SENSORS
from realact.sensors.probe import Probe
from realact.sensors.registry import open_sensor
from realact.sensors.relay import SensorRelay, StopRun
from realact.sensors.settings import SensorSettings
from realact.site.loading import Site
from realact.voice.availability import missing


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """The result of one check. A verdict of "note" is worth knowing, but is not a failure."""

    part: str
    verdict: Literal["ok", "note", "failed"]
    text: str


def check_site(site: Site, port: int | None, kiosk: bool) -> Iterator[Diagnosis]:
    config = site.config
    yield Diagnosis(
        "settings",
        "ok",
        f"RealAct {__version__} on Python {platform.python_version()}, {platform.system()}; "
        f"scenario {config.scenario}, {len(site.catalogue)} gestures",
    )
    for plugins in SENSORS, REALIZERS, SCENARIOS:
        for name, package, problem in plugins.added():
            yield Diagnosis(f"package {package}", "note" if problem else "ok", problem or f"it adds '{name}'")
    if any(each.where.descriptor.needs_models for each in config.sensors):
        yield _try("models", partial(_load_models, config.perception.face))
    cues: set[str] = set()
    for sensor in (each for each in config.sensors if each.where.kind != "none"):
        finding = _try(f"sensor {sensor.name}", partial(_try_sensor, site, sensor))
        own = sensor.cues(face=config.perception.face)
        cues |= set(own) if finding.verdict == "ok" else set()
        lead_in = "cues, if the sender gives them" if sensor.where.network else "cues"
        yield Diagnosis(finding.part, finding.verdict, f"{finding.text}\n{lead_in}: {', '.join(own) or 'none'}")
    for needed in (cue for cue in site.scenario.NEEDS if cue not in cues):
        yield Diagnosis("cues", "note", f"no working sensor delivers '{needed}', which {config.scenario} needs; "
                      "until then only a button can give it")  # fmt: skip
    for realizer in (each for each in config.realizers if each.kind != "none"):
        yield _try(f"realizer {realizer.address}", partial(_try_realizer, site, realizer))
    if config.has_stage or port is not None or config.stage.port is not None:
        yield _try("pages and ports", partial(_open_pages, site, port))
        yield _try("browser", _find_kiosk_browser) if kiosk else _find_browser()
    if config.has_stage and config.voice.enabled:
        yield _check_voice(site)
    if config.hearing.enabled:
        yield _try("hearing", partial(_try_hearing, site))
    storage, summary = config.storage, config.staff.summary
    for part, folder, least_mb in (
        ("recordings", storage.recordings, storage.min_free_mb),
        ("logs", storage.logs, storage.min_free_mb),
        ("daily summary", summary and summary.parent, 1),
    ):
        if folder:
            yield _try(part, partial(_try_folder, folder.resolve(), least_mb))
    if broker := config.staff.broker:
        yield _try("reports", partial(_try_broker, broker))


def _try(part: str, check: Callable[[], str]) -> Diagnosis:
    try:
        return Diagnosis(part, "ok", check())
    except (InputError, RunError) as error:
        return Diagnosis(part, "failed", str(error))


def _load_models(face: bool) -> str:
    from realact.sensors.vision.settings import CameraSettings
    from realact.sensors.vision.tracker import Tracker

    try:
        Tracker("", CameraSettings(), face=face).load()
    except ValueError as error:
        raise RunError(f"a model is damaged ({error}); install RealAct again.") from error
    return f"the body, hand{' and face' if face else ''} models load and run"


def _check_voice(site: Site) -> Diagnosis:
    config = site.config
    voice = config.voice, config.stage.skeleton, config.character.language or "en"
    problem = missing(*voice)

    def load() -> str:
        from realact.voice.synthesiser import Synthesiser

        Synthesiser(*voice).load()
        return "it loads and speaks; `realact say Hello` tries the loudspeaker"

    found = _try("voice", load)
    return Diagnosis("voice", "note", problem) if problem and found.verdict == "ok" else found


def _try_hearing(site: Site) -> str:
    from realact.sensors.microphone import open_microphone
    from realact.voice.listener import Listener

    config = site.config
    Listener(config.voice.models)
    if not config.hearing.uses_page:
        with open_microphone("hearing", config.hearing.device):
            return "its models load, and the microphone opens"
    if not config.has_stage and config.stage.port is None:
        raise InputError('there is no stage page to listen; set microphone = "microphone" under [hearing].')
    return "its models load; the health page will say whether the stage's microphone works"


def _try_sensor(site: Site, settings: SensorSettings) -> str:
    is_file = settings.where.is_stand_in
    sensor = open_sensor(settings, live=not is_file, face=site.config.perception.face)
    assert sensor
    probe = Probe()
    with suppress(StopRun):
        if isinstance(sensor, Link):
            run_live(probe, [sensor])
            raise KeyboardInterrupt  # Nothing else ends a live run without the probe's say.
        run_virtual(probe, [sensor])
    if probe.working is False or (probe.working is None and not is_file):
        raise RunError(probe.finding)
    return probe.finding if probe.working else "it is ready to play"


def _try_realizer(site: Site, settings: RealizerSettings) -> str:
    from realact.realizers.probe import probe

    if settings.kind == "stage":
        build.open_stage(site).pose(0.0)
        return f"it poses the avatar {site.config.stage.avatar}"
    status = probe(settings)
    if not status.working:
        raise RunError(status.detail)
    return status.detail or "it answers"


def _open_pages(site: Site, port: int | None) -> str:
    from realact.web.avatar import STATIC

    if not (STATIC / "vendor" / "three.js").is_file():
        raise RunError("three.js is missing from this copy; install RealAct again.")
    stage = build.open_stage(site) if site.config.has_stage else None
    parts = build.open_pages(site, stage, port=port, browser=False)
    with (
        closing(Stepper(SensorRelay(), parts)) as rig,
        redirect_stderr(io.StringIO()) as announced,
        _runner() as runner,
    ):
        for link in rig.links:
            runner.run(link.open())
    return announced.getvalue().strip()


def _find_browser() -> Diagnosis:
    from realact.web.browser import find_browser

    try:
        return Diagnosis("browser", "ok", find_browser())
    except InputError as error:
        return Diagnosis("browser", "failed", str(error))
    except RunError as error:
        with suppress(webbrowser.Error):
            webbrowser.get()
            more = f"For --kiosk and `realact render`, {error}"
            return Diagnosis("browser", "note", f"the default browser will show the stage. {more}")
        return Diagnosis("browser", "note", f"open the stage from another machine, or on this one: {error}")


def _find_kiosk_browser() -> str:
    from realact.web.browser import find_browser
    from realact.web.listening import has_desktop

    browser = find_browser()
    if not has_desktop():
        raise RunError(f"there is no desktop for {browser} to fill; run this in a terminal on the kiosk's own screen.")
    return browser


def _try_folder(folder: Path, least_mb: float) -> str:
    """Check that a folder is writable and has room, leaving nothing behind.

    A run creates the folder, so the nearest one that exists is tried.
    """
    nearest = next((each for each in (folder, *folder.parents) if os.path.lexists(each)), folder)
    # Not tempfile, which on Windows tries for ever in a folder that refuses it.
    trial = nearest / f".realact-doctor-{os.getpid()}"
    try:
        trial.touch(exist_ok=False)
        trial.unlink()
        free_mb = shutil.disk_usage(nearest).free / MB
    except OSError as error:
        raise RunError(f"{nearest}: {error.strerror}; name a folder that this user can write to.") from error
    if free_mb < least_mb:
        raise RunError(
            f"{folder}: only {free_mb:,.0f} MB are free, and nothing is stored below {least_mb:,.0f} MB; "
            "free some space, or name a folder on another disk."
        )
    return f"{folder} can be written, with {free_mb:,.0f} MB free"


def _try_broker(broker: Address) -> str:
    async def connect() -> str:
        async with mqtt_connection(broker):
            return f"the broker at {broker.host}:{broker.port} answers"

    try:
        with _runner() as runner:
            return runner.run(connect())
    except OSError as error:
        raise RunError(f"{broker.host}:{broker.port}: {error}.") from error


def _runner() -> asyncio.Runner:
    """Return a runner with the kind of event loop that a run has. Windows' default loop cannot serve MQTT."""
    return asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
