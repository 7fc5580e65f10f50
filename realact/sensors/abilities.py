"""Tells what a sensor can deliver."""

from realact.sensors.settings import SensorSettings


def gives_positions(settings: SensorSettings) -> bool:
    return settings.gives_positions
