"""The settings in a [[sensors]] table."""

from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from realact.base.plugins import PartSettings
from realact.base.settings import SitePath
from realact.sensors.addresses import SensorAddress
from realact.sensors.descriptor import SENSORS, SensorType
from realact.sensors.skeleton_settings import SkeletonSettings
from realact.sensors.vision.settings import CameraSettings

EmgSignal = Literal["raw", "envelope", "power"]


class SensorSettings(PartSettings, SkeletonSettings, CameraSettings):
    """One sensor's settings.

    `sensitivity` is for the overhead camera, the microphone and EMG: at 2, half the signal is enough.
    """

    sensitivity: float = Field(1.0, ge=0.1, le=10)
    emg: EmgSignal | None = None
    library: SitePath | None = None

    @classmethod
    def class_for(cls, address: str) -> type[PartSettings] | None:
        return SensorAddress.parse(address).descriptor.settings

    @field_validator("address")
    @classmethod
    def _known_address(cls, text: str, info: ValidationInfo) -> str:
        if cls is RecordedSensor:
            return text
        return SensorAddress.parse(text, info.context["folder"] if info.context else Path()).text

    @property
    def where(self) -> SensorAddress:
        return SensorAddress.parse(self.address)

    @property
    def name(self) -> str:
        """The sensor's name in Frames and Statuses: its address, or a file's name without the folder."""
        path = self.where.path
        return path.name if path else self.address

    @property
    def file(self) -> Path:
        """The file that the sensor plays, for a type whose address is always one."""
        path = self.where.path
        assert path
        return path

    @property
    def added_by(self) -> str | None:
        return SENSORS.package(self.where.kind)

    def cues(self, *, face: bool = True) -> tuple[str, ...]:
        """Return the cues that the sensor can deliver. For a network sensor, those that its messages can carry."""
        declared = self.where.descriptor.cues
        cues = declared(self.specialised()) if callable(declared) else declared
        return tuple(cue for cue in cues if face or cue not in ("smile", "nod", "shake"))

    @property
    def gives_positions(self) -> bool:
        return not self.where.descriptor.scripted and "too_close" in self.cues()

    @property
    def sees_hands_or_faces(self) -> bool:
        return not {"wave", "smile", "throw"}.isdisjoint(self.cues())


_NOT_INSTALLED = SensorType(title="Sensor", cues=(), privacy="", open=lambda settings, run: None)


class RecordedSensor(SensorSettings):
    """What a recording keeps of another package's sensor: its name, and none of its keys, which may be secret."""

    recorded_from: str

    @property
    def where(self) -> SensorAddress:
        return SensorAddress("recorded", _NOT_INSTALLED, self.address)

    @property
    def added_by(self) -> str:
        return self.recorded_from


SensorSettings.recorded = RecordedSensor
