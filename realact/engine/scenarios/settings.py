"""The choice of scenario in a site's file, and the tables that scenarios declare, such as [game]."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import (
    AfterValidator,
    ConfigDict,
    ModelWrapValidatorHandler,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    create_model,
    model_serializer,
    model_validator,
)

from realact.base.errors import InputError, suggest
from realact.base.plugins import PluginError
from realact.base.settings import Settings, beside_its_file, fold_key
from realact.engine.scenarios.registry import (
    BUILT_IN,
    DEFAULT,
    SCENARIOS,
    ScenarioClass,
    find_scenario,
    is_file,
    is_script,
)

if TYPE_CHECKING:
    from realact.engine.scenarios.script.settings import ScriptSettings


def _installed_or_file(written: str, info: ValidationInfo) -> str:
    name = written.strip().lower()
    if is_file(name) or is_script(name):
        return str(beside_its_file(Path(written.strip()), info))
    if name not in SCENARIOS:
        raise ValueError(f"'{written:.60}' is not a choice; {suggest(written, SCENARIOS)}")
    find_scenario(name)
    return name


class ScenarioSettings(Settings):
    """Settings that name a scenario, and hold scenarios' tables beside their own keys.

    A recording is read without a site's own Python, so the table of such a scenario stays as written until `checked`.
    """

    model_config = ConfigDict(extra="allow")

    scenario: Annotated[str, AfterValidator(_installed_or_file)] = DEFAULT

    @property
    def tables(self) -> dict[str, Any]:
        """The scenarios' tables by name: the built-in ones, the chosen scenario's, and any other that was given."""
        return self.model_extra or {}

    @property
    def script(self) -> "ScriptSettings | None":
        """The script that is the scenario, if one is."""
        return self.tables.get("script") if is_script(self.scenario) else None

    @classmethod
    def keys_for(cls, scenario: str) -> set[str]:
        """Return the keys of these settings, and the tables that they have with this scenario."""
        return {*cls.model_fields, *_tables_of((*BUILT_IN, scenario))}

    def table(self, scenario: ScenarioClass, source: str = "the config", folder: Path = Path()) -> Any:
        """Return a scenario's settings. Raises InputError, naming `source`, if its table is invalid."""
        if (name := scenario.TABLE) is None:
            return Settings()
        if isinstance(table := self.tables.get(name, {}), scenario.SETTINGS):
            return table
        return getattr(_holder(name, scenario.SETTINGS).from_table({name: table}, source, folder), name)

    def descriptor(self, own: ScenarioClass | None = None) -> ScenarioClass:
        """Return the class that declares the chosen scenario. `own` is the class in a site's Python file."""
        found = find_scenario(self.scenario, own)
        return found.descriptor(self.table(found))

    def checked(self, scenario: ScenarioClass, source: str, folder: Path = Path()) -> Self:
        """Return these settings with the table of a site's own `scenario` validated, or raise InputError."""
        name = scenario.TABLE
        if name in type(self).model_fields or _tables_of(BUILT_IN).get(name, scenario.SETTINGS) != scenario.SETTINGS:
            raise InputError(f"{self.scenario}: RealAct has a table [{name}] of its own; choose another TABLE.")
        for key, table in self.tables.items():
            if key != name and not isinstance(table, Settings):
                raise InputError(f"{source}: {key:.60}: unknown key; {self._remedy_for(key, *filter(None, [name]))}")
        return self.model_copy(update={name: self.table(scenario, source, folder)}) if name else self

    @model_validator(mode="wrap")
    @classmethod
    def _read_tables(cls, given: Any, read: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        if not isinstance(given, dict):
            return read(given)
        keys = {written: fold_key(written) for written in given}
        chosen = next((str(given[each]).strip().lower() for each in given if keys[each] == "scenario"), "")
        known = _tables_of((*BUILT_IN, chosen))
        tables: dict[str, Any] = {name: {} for name in known}
        if not {*keys.values()} <= {*cls.model_fields, *known}:
            known = _tables_of(SCENARIOS) | known
        rest, found = dict(given), set()
        for written, key in keys.items():
            is_table = key in known or (is_file(chosen) and isinstance(given[written], dict))
            if is_table and key not in cls.model_fields:
                if key in found:
                    raise ValueError(f"{written}: this key is given twice; remove one.")
                found.add(key)
                tables[key] = rest.pop(written)
        settings = read(rest)
        for name in known.keys() & tables.keys():
            holder = _holder(name, known[name]).model_validate({name: tables[name]}, context=info.context)
            tables[name] = getattr(holder, name)
        object.__setattr__(settings, "__pydantic_extra__", tables)
        settings.model_fields_set.update(found)
        return settings

    @model_serializer(mode="wrap")
    def _omit_default_tables(self, write: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
        """Leave out a table that has nothing but defaults where pydantic would, were the table a field."""
        omitted = self.tables if info.exclude_defaults or info.exclude_unset else ()
        return {key: value for key, value in write(self).items() if value or key not in omitted}

    @classmethod
    def _remedy_for(cls, unknown_key: str, *own_tables: str) -> str:
        tables = _tables_of(BUILT_IN)
        for name, settings in tables.items():
            if unknown_key in settings.model_fields:
                return f"it belongs under [{name}]."
        remedy = super()._remedy_for(unknown_key)
        return remedy if "belongs" in remedy else suggest(unknown_key, [*cls.model_fields, *tables, *own_tables])


def installed(names: Iterable[str]) -> Iterator[ScenarioClass]:
    """Yield those of the named scenarios that are installed and usable."""
    for name in names:
        if name in SCENARIOS or is_script(name):
            with suppress(PluginError):
                yield find_scenario(name)


def _tables_of(names: Iterable[str]) -> dict[Any, type[Settings]]:
    tables: dict[Any, type[Settings]] = {}
    for scenario in installed(names):
        if scenario.TABLE:
            tables.setdefault(scenario.TABLE, scenario.SETTINGS)
    return tables


@cache
def _holder(name: str, settings: type[Settings]) -> type[Settings]:
    """Return a model with one key, so that a mistake in the table is reported under the table's name."""
    field: dict[str, Any] = {name: (settings, ...)}
    return create_model("Tables", __base__=Settings, **field)
