"""The descriptors of RealAct's own sensors, which pyproject.toml lists. An adapter is imported only when opened."""

from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from realact.base.errors import InputError
from realact.messages.sensing import HEAD_CUES, POINTING_CUES, THUMB_CUES
from realact.runtime.ports import Link, Source
from realact.sensors.addresses import MQTT_PORT
from realact.sensors.descriptor import SensorContext, SensorType
from realact.sensors.settings import SensorSettings
from realact.sensors.skeleton_settings import SKELETON_SUFFIXES
from realact.sensors.vision.settings import PHOTO_SUFFIXES, VIDEO_SUFFIXES

if TYPE_CHECKING:
    from realact.sensors.vision.frame_tracker import TrackerFactory

FROM_POSITION = ("arrive", "leave", "too_close", "startle")
EVERY_CUE = (*FROM_POSITION, "wave", "smile", "throw", *HEAD_CUES, *THUMB_CUES, *POINTING_CUES)
_BODY = "where you stand, how you move and the shape of your hands"


def _open_camera(
    settings: SensorSettings, run: SensorContext, tracker: "TrackerFactory | None" = None
) -> Source | Link:
    from realact.sensors.vision.cameras import open_video, open_webcam

    where = settings.where
    if where.path:
        return open_video(where.path, settings, live=run.live, face=run.face, tracker=tracker)
    return open_webcam(settings.name, where.number or 0, settings, face=run.face, tracker=tracker)


def _open_overhead(settings: SensorSettings, run: SensorContext) -> Source | Link:
    from realact.sensors.devices import overhead_tracker

    return _open_camera(settings, run, partial(overhead_tracker, settings))


def _open_photo(settings: SensorSettings, run: SensorContext) -> Source:
    from realact.sensors.vision.photo import PhotoFile

    return PhotoFile(settings.file, settings, face=run.face)


def _open_device(work: str, settings: SensorSettings, run: SensorContext) -> Link:
    from realact.sensors.child import ChildSensor

    return ChildSensor(settings.name, partial(resolve_name(f"realact.sensors.devices:{work}"), settings, run.face))


def _open_network(adapter: str, settings: SensorSettings, run: SensorContext) -> Link:
    link: Link = resolve_name(f"realact.sensors.network.{adapter}")(settings, settings.where.network, run.face)
    return link


def _open_table(settings: SensorSettings, run: SensorContext) -> Source:
    from realact.sensors.emg.table import EmgFile, is_emg_table
    from realact.sensors.skeleton_csv import SkeletonFile

    path = settings.file
    if not is_emg_table(path, settings):
        return SkeletonFile(path, settings)
    if not run.face:
        raise InputError(f"{path}: EMG gives only smiles, and those are off; set `face` in [perception].")
    return EmgFile(path, settings)


def _cues_of_table(settings: SensorSettings) -> tuple[str, ...]:
    from realact.sensors.emg.table import is_emg_table

    return ("smile",) if is_emg_table(settings.file, settings) else (*FROM_POSITION, "wave", *POINTING_CUES)


def _open_visitor(settings: SensorSettings, run: SensorContext) -> Source:
    from realact.sensors.visitor import ScriptedVisitor

    return ScriptedVisitor(settings.where.path, run.seed, run.scenario)


WEBCAM = SensorType(
    title="Camera",
    cues=EVERY_CUE,
    privacy=f"A camera finds {_BODY}.",
    open=_open_camera,
    address="numbered",
    needs_models=True,
)
KINECT = SensorType(
    title="Depth camera",
    cues=EVERY_CUE,
    privacy=f"A depth camera finds {_BODY}.",
    open=partial(_open_device, "watch_kinect_v2"),
    needs_models=True,
)
AZURE_KINECT = replace(KINECT, open=partial(_open_device, "watch_azure_kinect"), address="numbered")
OVERHEAD = SensorType(
    title="Overhead camera",
    cues=FROM_POSITION,
    privacy="A camera above you finds where you stand.",
    open=_open_overhead,
    address="numbered",
    suffixes=VIDEO_SUFFIXES,
)
MICROPHONE = SensorType(
    title="Microphone",
    cues=("startle",),
    privacy="A microphone measures how loud the room is, to notice sudden noises. It does not understand speech.",
    open=partial(_open_device, "listen_for_noise"),
    address="numbered",
)
OSC = SensorType(
    title="Sensor",
    cues=EVERY_CUE,
    privacy=f"Separate sensors can tell it {_BODY}.",
    open=partial(_open_network, "osc:OscSensor"),
    address="network",
)
ZMQ = replace(OSC, open=partial(_open_network, "zeromq:ZmqSensor"))
MQTT = replace(OSC, open=partial(_open_network, "mqtt:MqttSensor"), port=MQTT_PORT)
VIDEO = replace(WEBCAM, title="Video", address="file", suffixes=VIDEO_SUFFIXES)
PHOTO = replace(
    VIDEO,
    title="Photo",
    cues=("smile", "throw", *THUMB_CUES, *POINTING_CUES),
    open=_open_photo,
    suffixes=PHOTO_SUFFIXES,
)
TABLE = SensorType(
    title="Table", cues=_cues_of_table, privacy="", open=_open_table, address="file", suffixes=SKELETON_SUFFIXES
)
VISITOR = SensorType(
    title="Scripted visitor", cues=EVERY_CUE, privacy="", open=_open_visitor, suffixes=(".toml",), scripted=True
)
NONE = SensorType(title="Nothing", cues=(), privacy="", open=lambda settings, run: None)
