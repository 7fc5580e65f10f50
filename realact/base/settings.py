"""The base of everything that users write in TOML, and the one place that explains their mistakes."""

import io
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, ValidationInfo, model_validator
from pydantic_core import ErrorDetails

from realact.base.errors import InputError, suggest

MAX_TEXT_BYTES = 64 * 2**20


def beside_its_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context["folder"] if info.context else Path()
    if any(character < " " for character in str(path)):
        raise ValueError("a backslash in double quotes starts an escape; put the path in 'single quotes', or use /.")
    with suppress(RuntimeError):  # A name such as ~notes is nobody's home.
        path = path.expanduser()
    return folder / path


SitePath = Annotated[Path, AfterValidator(beside_its_file)]
"""A path in a settings file, which is relative to that file."""


class _KeyedError(ValueError):
    """A mistake that a whole table's validator found in one of its keys."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


class Settings(BaseModel):
    """The base class of every TOML table. Keys and choices match in any letter case; anything unknown is refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _spell_as_declared(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        spelled = {}
        for written, value in table.items():
            key = fold_key(written)
            if key not in cls.model_fields:
                raise _KeyedError(written, f"unknown key; {cls._remedy_for(key)}")
            if key in spelled:
                raise _KeyedError(written, "this key is given twice; remove one.")
            spelled[key] = _declared_choice(written, value, cls.model_fields[key].annotation)
        return spelled

    @classmethod
    def _remedy_for(cls, unknown_key: str) -> str:
        for name, field in cls.model_fields.items():
            if isinstance(field.default, Settings) and unknown_key in type(field.default).model_fields:
                return f"it belongs under [{name}]."
        return suggest(unknown_key, cls.model_fields)

    @classmethod
    def from_table(cls, table: Any, source: str, folder: Path = Path()) -> Self:
        """Validate `table`. An InputError names `source`, the key and the nearest valid choice."""
        try:
            return cls.model_validate(table, context={"folder": folder})
        except ValidationError as error:
            raise InputError("\n".join(f"{source}: {_explain(each)}" for each in error.errors())) from error

    @classmethod
    def from_file(cls, path: Path) -> Self:
        return cls.from_table(parse_toml(read_text(path), str(path)), str(path), path.parent)


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a user's file of at most `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise InputError(f"{path}: larger than the limit of {limit / 2**20:g} MB for this kind of file.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """Read a user's UTF-8 file of at most `limit` bytes, with or without a byte-order mark."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, limit)), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text (at byte {error.start}); save it as UTF-8.") from error


def parse_toml(text: str, source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"{source}: not valid TOML: {error}.") from error
    except RecursionError as error:
        raise InputError(f"{source}: nested too deeply to be settings.") from error


def fold_key(word: str) -> str:
    """Return a key or choice as it is declared: in lower case, with underscores."""
    return word.strip().lower().replace("-", "_")


def _declared_choice(key: str, value: Any, annotation: Any) -> Any:
    if get_origin(annotation) is not Literal or not isinstance(value, str):
        return value
    choices = {fold_key(str(choice)): choice for choice in get_args(annotation)}
    if fold_key(value) not in choices:
        raise _KeyedError(key, f"'{value:.60}' is not a choice; {suggest(value, map(str, choices.values()))}")
    return choices[fold_key(value)]


def _explain(error: ErrorDetails) -> str:
    place, context = list(error["loc"]), error.get("ctx", {})
    if isinstance(cause := context.get("error"), ValueError):
        place += [cause.key] if isinstance(cause, _KeyedError) else []
        problem = str(cause)
    elif (bound := context.get("ge", context.get("le"))) is not None:
        problem = f"{error['input']!s:.60} is out of range; the nearest valid value is {bound:g}."
    elif error["type"] == "missing":
        problem = "this key is required."
    else:
        problem = f"{error['msg'].replace('Input should', 'it should')}, not {error['input']!r:.60}."
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part:.60}" for part in place).lstrip(".")
    return f"{key}: {problem}" if key else problem
