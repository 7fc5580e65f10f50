"""Loads a site: its config file, the flags that override it, and the data files that it names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from pydantic import ModelWrapValidatorHandler, ValidationInfo, model_validator

from realact.base.errors import InputError
from realact.base.settings import SitePath, beside_its_file, fold_key, parse_toml, read_text
from realact.character.personality import Personality
from realact.engine.core import Engine, EngineSettings
from realact.engine.scenarios.registry import BUILT_IN, ScenarioClass, find_scenario, is_file, is_script
from realact.engine.scenarios.settings import installed
from realact.messages.inputs import Reconfigure
from realact.messages.style import Catalogue
from realact.motion.catalogue import GestureFiles, build_catalogue, read_gesture_files
from realact.realizers.settings import RealizerSettings
from realact.realizers.stage_settings import StageSettings
from realact.sensors.settings import SensorSettings
from realact.site.hours import OpeningHours
from realact.site.kiosk import KioskSettings
from realact.site.own_scenario import load_scenario
from realact.site.repertoire import check_repertoire
from realact.site.script import check_script, with_script
from realact.site.staff import StaffSettings
from realact.site.storage import StorageSettings
from realact.site.texts import check_stage_texts, resolve_texts
from realact.voice.settings import VoiceSettings


class SiteConfig(EngineSettings):
    """All the settings in a site's TOML file."""

    sensors: list[SensorSettings] = [SensorSettings(address="webcam")]  # noqa: RUF012 (pydantic copies it)
    realizers: list[RealizerSettings] = [RealizerSettings(address="stage")]  # noqa: RUF012
    stage: StageSettings = StageSettings()
    gestures: tuple[SitePath, ...] = ()
    hours: OpeningHours = OpeningHours()
    kiosk: KioskSettings = KioskSettings()
    staff: StaffSettings = StaffSettings()
    storage: StorageSettings = StorageSettings()
    voice: VoiceSettings = VoiceSettings()

    @model_validator(mode="wrap")
    @classmethod
    def _read_script(cls, given: Any, read: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        if not isinstance(given, dict):
            return read(given)
        name = next((str(value).strip() for key, value in given.items() if fold_key(key) == "scenario"), "")
        return read(with_script(given, beside_its_file(Path(name), info) if is_script(name) else None))

    @model_validator(mode="after")
    def _known_texts(self) -> Self:
        if not is_file(self.scenario):
            check_stage_texts(self.stage, find_scenario(self.scenario))
        return self

    @model_validator(mode="after")
    def _speaks_the_stages_language(self) -> Self:
        if self.character.language is None and (language := self.stage.texts.language) != "en":
            object.__setattr__(self, "character", self.character.model_copy(update={"language": language}))
        return self

    @model_validator(mode="after")
    def _can_hear(self) -> Self:
        language = self.character.language or self.stage.texts.language
        offered = language, *self.stage.languages
        if self.hearing.enabled and not any(each.lower().startswith("en") for each in offered):
            raise ValueError(f"hearing understands only English, and this site is in '{language}'; turn it off.")
        return self

    def checked(self, scenario: ScenarioClass, source: str, folder: Path = Path()) -> Self:
        try:
            check_stage_texts(self.stage, scenario)
        except ValueError as error:
            raise InputError(f"{source}: {error}") from error
        return super().checked(scenario, source, folder)

    @property
    def has_stage(self) -> bool:
        return any(each.kind == "stage" for each in self.realizers)

    @property
    def lead_realizer(self) -> str | None:
        return self.realizers[0].address if self.realizers else None

    def with_scenario_of(self, other: "SiteConfig") -> "SiteConfig":
        """Return these settings with the other's choice of scenario, and its script if it has one."""
        config = self.model_copy(
            update={"scenario": other.scenario, **({"script": other.script} if other.script else {})}
        )
        if self.script and not other.script:
            del config.tables["script"]
        return config

    def with_personality(self, personality: Personality) -> "SiteConfig":
        return self.model_copy(update={"character": self.character.model_copy(update={"personality": personality})})


@dataclass(frozen=True)
class Site:
    """A loaded site: its settings, its gestures, and its own scenario if it has one."""

    config: SiteConfig
    gesture_files: GestureFiles
    catalogue: Catalogue
    own_scenario: ScenarioClass | None = None

    @classmethod
    def from_input(cls, edit: Reconfigure) -> "Site":
        return cls(SiteConfig.from_table(edit.config, "the recorded config"), edit.gesture_files, edit.catalogue)

    def as_input(self, now: float) -> Reconfigure:
        config, lead = self.config.model_dump(mode="json"), self.config.lead_realizer
        return Reconfigure(config, dict(self.gesture_files), dict(self.catalogue), now, lead)

    def with_code_of(self, other: "Site") -> "Site":
        """Return this site with the scenario code of `other`.

        A recording names its scenario's file, but only a site that the user names may supply the code.
        """
        return replace(self, own_scenario=other.own_scenario)

    @property
    def scenario(self) -> ScenarioClass:
        """The scenario's descriptor. Raises InputError if it is a site's own Python, and that was not loaded."""
        if self.config.script:
            return self.config.descriptor()
        return find_scenario(self.config.scenario, self.own_scenario)

    @property
    def scenario_settings(self) -> Any:
        return self.config.table(self.scenario)

    @property
    def texts(self) -> dict[str, str]:
        return resolve_texts(self.config.stage.texts, self.scenario)

    @property
    def sensor_files(self) -> list[Path]:
        return [path for sensor in self.config.sensors if (path := sensor.where.path)]

    def engine(self, personality: Personality | None = None, snapshot: bytes | None = None) -> Engine:
        config = self.config if personality is None else self.config.with_personality(personality)
        return Engine(config, self.catalogue, config.lead_realizer, snapshot, self.own_scenario)


def load_site(
    path: Path | None = None,
    *,
    scenario: str | None = None,
    seed: int | None = None,
    personality: str | None = None,
    sensors: Sequence[str] | None = None,
    realizers: Sequence[str] | None = None,
    examine_all: bool = False,
    simulated: bool = False,
) -> Site:
    """Load the site at `path`, or the defaults. The keywords are flags, and replace the site's values.

    A `simulated` site leaves out its own devices and links, and gets the scripted visitor if no file is left.
    """
    config = _read_site(path) if path else SiteConfig()
    named_in_file = config.scenario
    own_tables = {key: {each.address: each for each in getattr(config, key)} for key in ("sensors", "realizers")}
    if simulated:
        files = [each for each in config.sensors if each.where.path or each.where.kind == "visitor"]
        stage = [each for each in config.realizers if each.kind == "stage"]
        config = config.model_copy(update={"sensors": files or [SensorSettings(address="visitor")], "realizers": stage})
    flags: dict[str, Any] = {
        "scenario": scenario,
        "seed": seed,
        "sensors": sensors or None,
        "realizers": realizers or None,
    }
    given = {key: value for key, value in flags.items() if value is not None}
    checked = SiteConfig.from_table(given, "command line")
    update = {key: getattr(checked, key) for key in given}
    # A flag that picks one of the site's own sensors or realizers keeps its table, and so its calibration.
    for key in given.keys() & own_tables.keys():
        update[key] = [own_tables[key].get(each.address, each) for each in update[key]]
    if examine_all:
        update["perception"] = config.perception.model_copy(update={"examine_all": True})
    config = (config if scenario is None else config.with_scenario_of(checked)).model_copy(update=update)
    _refuse_cue_loop(config)
    if personality is not None:
        config = config.with_personality(parse_personality(personality))
    gesture_files = read_gesture_files(config.gestures)
    own_scenario = load_scenario(Path(config.scenario)) if is_file(config.scenario) else None
    if is_file(named_in_file) and config.scenario != named_in_file:
        config = without_own_keys(config, find_scenario(config.scenario, own_scenario))
    source, folder = (str(path), path.parent) if path else ("command line", Path())
    config = config.checked(find_scenario(config.scenario, own_scenario), source, folder)
    site = Site(config, gesture_files, build_catalogue(gesture_files), own_scenario)
    check_repertoire(config.character, site.scenario, site.catalogue, source)
    if config.script:
        check_script(config.script, site.catalogue, config.stage, config.character.language)
    return site


def _read_site(path: Path) -> SiteConfig:
    """Read a site's file. A script in its place stands for the default site with that script."""
    table = parse_toml(read_text(path), str(path))
    return SiteConfig.from_table({"scenario": path.name} if "phases" in table else table, str(path), path.parent)


def without_own_keys(config: SiteConfig, scenario: ScenarioClass) -> SiteConfig:
    """Drop the table and texts of a site's own scenario, now that a flag has put `scenario` in its place."""
    config, known = (
        config.model_copy(deep=True),
        {key for each in (*installed(BUILT_IN), scenario) for key in each.TEXTS},
    )
    for each in config.stage.texts, *config.stage.languages.values():
        texts = each.model_extra or {}
        for key in texts.keys() - known:
            del texts[key]
    for key in [key for key, table in config.tables.items() if isinstance(table, dict) and key != scenario.TABLE]:
        del config.tables[key]
    return config


def parse_personality(flag: str) -> Personality:
    try:
        return Personality.parse(flag)
    except ValueError as error:
        raise InputError(f"--personality: {error}") from error


def _refuse_cue_loop(config: SiteConfig) -> None:
    heard = {where.port for each in config.sensors if (where := each.where.network) and where.scheme == "osc"}
    for realizer in config.realizers:
        if realizer.kind == "osc" and realizer.peer.port in heard and realizer.peer.host in ("127.0.0.1", "localhost"):
            raise InputError(f"{realizer.address} is a sensor and a realizer, so cues would loop; use two ports.")
