"""Builds a study's procedure and the parts around it."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from realact.app import build
from realact.app.hearing import open_hearing
from realact.app.kiosk.parts import open_kiosk
from realact.app.voice import VoiceLink, can_speak, tell_once, why_silent
from realact.realizers.stage import StageRealizer
from realact.runtime.ports import Observer
from realact.sensors.child import ChildSensor
from realact.site.loading import Site
from realact.study.amendments import register
from realact.study.clips import require_clips
from realact.study.live.interaction import InteractionSetup
from realact.study.live.markers import Markers, open_outlet
from realact.study.live.pages import ServingOptions, StudyPages
from realact.study.live.procedure import Procedure
from realact.study.store import Kind, Store
from realact.study.study import Study

FILMING_SENSORS = ("webcam", "video")


@dataclass(frozen=True, slots=True)
class RunOptions:
    """The options for one run of a study.

    `wanted` is how many complete participants are enough. `amendment` is the reason for a changed design.
    """

    data: Path
    kind: Kind
    wanted: int | None = None
    amendment: str | None = None


@dataclass(frozen=True, slots=True)
class OpenStudy:
    """A study that is ready to run: its procedure, its pages and the host's parts."""

    procedure: Procedure
    pages: StudyPages
    parts: list[Observer]


def kind_of_data(study: Study, site: Site, *, pilot: bool) -> Kind:
    """Return whether the run's data is real or pilot.

    What a scripted visitor or a file does must never pass for a participant's behaviour.
    """
    stand_ins = [each.address for each in site.config.sensors if each.where.is_stand_in]
    if pilot or not (stand_ins and any(study.interactions())):
        return "pilot" if pilot else "real"
    print(f"The sensor {stand_ins[0]} does not watch a participant, so this run is a pilot.", file=sys.stderr)
    return "pilot"


@contextmanager
def open_study(study: Study, site: Site, run_options: RunOptions, hosting: ServingOptions) -> Iterator[OpenStudy]:
    """Open the study's store, sensors, realizers and pages.

    A study of videos alone opens no sensor and no realizer.
    """
    require_clips(study)
    meets = any(study.interactions())
    sensors = build.open_sensors(site, live=True) if meets else []
    realizers, resting = build.open_realizers(site) if meets else ([], None)
    links = [each for each in realizers if each is not resting]
    markers = Markers(open_outlet(), site.config.lead_realizer) if study.design.lsl else None
    with Store(run_options.data, run_options.kind, create=True) as store, store.sole_use():
        version = register(store, study, run_options.amendment)
        speaks = any(each.character.speaks for each in study.interactions())
        if speaks and (problem := why_silent(site.config)):
            tell_once(problem)
        laboratory = InteractionSetup(site, _camera(site, sensors), speaks and can_speak(site.config))
        with closing(Procedure(study, store, version.id, laboratory, run_options.wanted)) as procedure:
            links += [_voice(study, site, procedure)] if laboratory.has_voice else []
            pages = StudyPages(procedure, site, resting, hosting, markers)
            links += open_hearing(site.config, lambda: pages) if meets else []
            print(f"{run_options.kind.capitalize()} data goes to {store.folder}.", file=sys.stderr)
            if study.design.consent.video and not procedure.offers_video:
                print("No webcam is among the sensors, so nobody is asked about video, or filmed.", file=sys.stderr)
            screen = open_kiosk(site, lambda: pages, kiosk=True, browser=hosting.browser) if hosting.kiosk else []
            yield OpenStudy(procedure, pages, [*links, *sensors, *([markers] if markers else []), pages, *screen])


def _voice(study: Study, site: Site, procedure: Procedure) -> VoiceLink:
    """Build a voice that follows the interaction under way, whose avatar may be of the other sex than the site's."""

    def stage() -> StageRealizer | None:
        return procedure.interaction.stage if procedure.interaction else None

    def voice() -> str:
        return shown.skeleton if (shown := stage()) and shown.skeleton != site.config.stage.skeleton else ""

    # Loading a voice in the first participant's block would cost them a line that everybody else hears.
    others = {each.stage.skeleton for each in study.interactions() if each.character.speaks}
    return VoiceLink(site.config, stage, voice, tuple(others - {site.config.stage.skeleton}))


def _camera(site: Site, sensors: list[Observer]) -> ChildSensor | None:
    kinds = [each.where.kind for each in site.config.sensors if each.where.kind != "none"]
    cameras = (sensor for sensor, kind in zip(sensors, kinds, strict=False) if kind in FILMING_SENSORS)
    return next((camera for camera in cameras if isinstance(camera, ChildSensor)), None)
