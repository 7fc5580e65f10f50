"""The settings in a [[sensors]] table."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationInfo, field_validator, model_validator

from realact.base.settings import SitePath
from realact.sensors.addresses import SensorAddress
from realact.sensors.skeleton_settings import SkeletonSettings
from realact.sensors.vision.settings import CameraSettings

EmgSignal = Literal["raw", "envelope", "power"]


class SensorSettings(SkeletonSettings, CameraSettings):
    """One sensor's settings.

    `sensitivity` is for the overhead camera, the microphone and EMG: at 2, half the signal is enough.
    """

    address: str
    sensitivity: float = Field(1.0, ge=0.1, le=10)
    emg: EmgSignal | None = None
    library: SitePath | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_bare_address(cls, table: Any) -> Any:
        return {"address": table} if isinstance(table, str) else table

    @field_validator("address")
    @classmethod
    def _known_address(cls, text: str, info: ValidationInfo) -> str:
        return SensorAddress.parse(text, info.context["folder"] if info.context else Path()).text

    @property
    def where(self) -> SensorAddress:
        return SensorAddress.parse(self.address)

    @property
    def name(self) -> str:
        """The sensor's name in Frames and Statuses: its address, or a file's name without the folder."""
        path = self.where.path
        return path.name if path else self.address
