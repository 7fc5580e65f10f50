"""Opens the adapter for a sensor's settings. Only the adapter that is asked for gets imported."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from realact.base.errors import InputError
from realact.messages.ports import Link, Source
from realact.runtime.transport import Address
from realact.sensors.addresses import SensorAddress
from realact.sensors.settings import SensorSettings

if TYPE_CHECKING:
    from realact.sensors.vision.cameras import TrackerFactory


def open_sensor(settings: SensorSettings, *, live: bool, face: bool, seed: int = 0) -> Source | Link | None:
    """Return the adapter for a sensor, or None for the sensor "none". `face` allows smiles.

    Without `live` it is a Source, since virtual time cannot wait for a device.
    """
    where = settings.where
    if where.kind == "none":
        return None
    if where.path and not where.path.is_file():
        raise InputError(f"{where.path}: there is no such file.")
    if where.kind == "visitor":
        from realact.sensors.visitor import ScriptedVisitor

        return ScriptedVisitor(where.path, seed)
    if where.path:
        return _open_file(where.path, settings, live, face)
    if not live:
        raise InputError(
            f"{settings.name}: this sensor only works in real time; use `realact run`, or name a file or "
            "'visitor' with --sensor."
        )
    if where.network:
        return _open_network(where.network, settings, face)
    return _open_device(where, settings, face)


def _open_file(path: Path, settings: SensorSettings, live: bool, face: bool) -> Source | Link:
    match settings.where.kind:
        case "video" | "overhead":
            from realact.sensors.vision.cameras import open_video

            return open_video(path, settings, live=live, face=face, tracker=_own_tracker(settings))
        case "photo":
            from realact.sensors.vision.cameras import open_photo

            return open_photo(path, settings, face=face)
        case _:
            from realact.sensors.emg.table import EmgFile, is_emg_table
            from realact.sensors.skeleton_csv import SkeletonFile

            if not is_emg_table(path, settings):
                return SkeletonFile(path, settings)
            if not face:
                raise InputError(f"{path}: EMG gives only smiles, and those are off; set `face` in [perception].")
            return EmgFile(path, settings)


def _open_network(address: Address, settings: SensorSettings, face: bool) -> Link:
    match address.scheme:
        case "osc":
            from realact.sensors.network.osc import OscSensor

            return OscSensor(settings, address, face)
        case "zmq":
            from realact.sensors.network.zeromq import ZmqSensor

            return ZmqSensor(settings, address, face)
        case _:
            from realact.sensors.network.mqtt import MqttSensor

            return MqttSensor(settings, address, face)


def _open_device(where: SensorAddress, settings: SensorSettings, face: bool) -> Link:
    from realact.sensors import devices
    from realact.sensors.child import ChildSensor
    from realact.sensors.vision.cameras import open_webcam

    match where.kind:
        case "kinect" | "azure":
            return ChildSensor(settings.name, partial(devices.watch_kinect, settings, face))
        case "microphone":
            return ChildSensor(settings.name, partial(devices.listen_for_noise, settings))
        case _:
            return open_webcam(settings.name, where.number or 0, settings, face=face, tracker=_own_tracker(settings))


def _own_tracker(settings: SensorSettings) -> "TrackerFactory | None":
    from realact.sensors.devices import overhead_tracker

    return partial(overhead_tracker, settings) if settings.where.kind == "overhead" else None
