"""Lists the cues that each kind of sensor can deliver."""

from realact.sensors.addresses import Kind
from realact.sensors.emg.table import is_emg_table
from realact.sensors.settings import SensorSettings

FROM_POSITION = ("arrive", "leave", "too_close", "startle")
EVERY_CUE = (*FROM_POSITION, "wave", "smile", "throw")

_CUES: dict[Kind, tuple[str, ...]] = {
    "none": (),
    "overhead": FROM_POSITION,
    "microphone": ("startle",),
    "photo": ("smile", "throw"),
    "table": (*FROM_POSITION, "wave"),
}


def cues_of(settings: SensorSettings, face: bool) -> tuple[str, ...]:
    """Return the cues that a sensor can deliver. For a network sensor, those that its messages can carry."""
    where = settings.where
    is_emg = where.kind == "table" and where.path and is_emg_table(where.path, settings)
    cues = ("smile",) if is_emg else _CUES.get(where.kind, EVERY_CUE)
    return tuple(cue for cue in cues if face or cue != "smile")


def gives_positions(settings: SensorSettings) -> bool:
    return settings.where.kind != "visitor" and "too_close" in cues_of(settings, face=False)
