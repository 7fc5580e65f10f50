"""The [storage] table: recordings and logs that rotate."""

from pathlib import Path

from pydantic import Field, field_validator

from realact.base.settings import Settings, SitePath


class StorageSettings(Settings):
    """The settings for storing and rotating recordings and logs.

    `recordings` and `logs` are folders. Nothing is stored unless one is named, and each has the limits to itself.

    A file's age counts from when it was closed. A megabyte is a million bytes.
    """

    recordings: SitePath | None = None
    logs: SitePath | None = None
    rotate_mb: float = Field(100, ge=0.01, le=1e6)
    rotate_hours: float = Field(24, ge=0.001, le=1e5)
    keep_mb: float = Field(10_000, ge=0.01, le=1e9)
    keep_days: float = Field(30, ge=0.0001, le=1e5)
    min_free_mb: float = Field(1000, ge=0, le=1e9)

    @field_validator("recordings", "logs", mode="before")
    @classmethod
    def _is_a_folder(cls, folder: object) -> object:
        if isinstance(folder, str | Path | None) and folder != "":
            return folder
        raise ValueError('name a folder in quotes, such as "data", or leave the key out to store nothing.')
