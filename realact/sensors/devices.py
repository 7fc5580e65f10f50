"""The entry points of each device's child process. A device's libraries are imported only in that process."""

from typing import TYPE_CHECKING

from realact.sensors.child import Channel
from realact.sensors.settings import SensorSettings

if TYPE_CHECKING:
    from realact.sensors.overhead import OverheadTracker


def watch_kinect_v2(settings: SensorSettings, face: bool, channel: Channel) -> None:
    from realact.sensors.kinect.skeleton_reader import watch
    from realact.sensors.kinect.v2 import KinectV2

    watch(channel, settings, KinectV2(), face)


def watch_azure_kinect(settings: SensorSettings, face: bool, channel: Channel) -> None:
    from realact.sensors.kinect.azure import AzureKinect
    from realact.sensors.kinect.skeleton_reader import watch

    watch(channel, settings, AzureKinect(settings.name, settings.where.number or 0, settings.library), face)


def listen_for_noise(settings: SensorSettings, _face: bool, channel: Channel) -> None:
    from realact.sensors.microphone import listen

    listen(channel, settings.name, settings.where.number, settings.sensitivity)


def overhead_tracker(settings: SensorSettings) -> "OverheadTracker":
    from realact.sensors.overhead import OverheadTracker

    return OverheadTracker(settings)
