"""Takes folders out of recordings. They get shared, and a path holds its user's name."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from pydantic_core import to_jsonable_python

from realact.messages.inputs import Input, Reconfigure, Status
from realact.runtime.redaction import redact_status
from realact.site.loading import Site

# No replay reads these tables, and they name people, computers and folders.
LOCAL_TABLES = {"kiosk", "staff", "storage"}


def redact_site(site: Site) -> Site:
    """Return the site with a bare file name in place of each path, and without the keys of other packages."""
    from realact.motion.catalogue import CLIP_OF

    table = site.config.model_dump(exclude=LOCAL_TABLES)
    table["scenario"] = _name(site.config.scenario)
    for sensor, settings in zip(table["sensors"], site.config.sensors, strict=True):
        if path := settings.where.path:
            sensor["address"] = settings.address.replace(str(path), _name(path))
    for key in "sensors", "realizers":
        for index, part in enumerate(getattr(site.config, key)):
            if part.added_by:
                table[key][index] = {"address": getattr(part, "name", part.address), "recorded_from": part.added_by}
    config = type(site.config).from_table(to_jsonable_python(_with_bare_names(table)), "the recorded config")
    # Files of two folders may share a name, so each folder becomes a number.
    numbers: dict[PureWindowsPath, int] = {}
    gesture_files = {}
    for key, text in site.gesture_files.items():
        file, mark, clip = key.partition(CLIP_OF)
        number = numbers.setdefault(PureWindowsPath(file).parent, len(numbers) + 1)
        gesture_files[f"{number}/{_name(file)}{mark}{clip}"] = text
    return replace(site, config=config, gesture_files=gesture_files)


def redact_input(message: Input) -> Input:
    if isinstance(message, Status):
        return redact_status(message)
    if isinstance(message, Reconfigure):
        edit = redact_site(Site.from_input(message)).as_input(message.time)
        return replace(message, config=edit.config, gesture_files=edit.gesture_files)
    return message


def _with_bare_names(value: Any) -> Any:
    match value:
        case Path():
            return _name(value)
        case dict():
            return {key: _with_bare_names(each) for key, each in value.items()}
        case list() | tuple():
            return [_with_bare_names(each) for each in value]
    return value


def _name(path: Path | str) -> str:
    """Return a path's file name. Either slash separates, since the recording may come from another system."""
    return PureWindowsPath(path).name or "."
