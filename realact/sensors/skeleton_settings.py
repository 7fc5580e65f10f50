"""The keys of a [[sensors]] table that tell how to read a skeleton file."""

from typing import Literal

from pydantic import Field

from realact.sensors.placement import Placement

SKELETON_SUFFIXES = (".csv", ".tsv", ".txt", ".skeleton")
Unit = Literal["m", "cm", "mm"]


class SkeletonSettings(Placement):
    """The settings for reading a skeleton file.

    What is left out is inferred from the file. `columns` maps a name in the file to RealAct's.
    """

    unit: Unit | None = None
    rate: float | None = Field(None, ge=1, le=1000)
    columns: dict[str, str] = Field(default_factory=dict)
