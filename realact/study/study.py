"""A design together with the site that it runs on, and the settings of each of its blocks."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cache, reduce
from pathlib import Path, PureWindowsPath
from typing import Any

from realact.base.errors import InputError
from realact.base.settings import parse_toml, read_text
from realact.character.personality import Personality
from realact.engine.scenarios.registry import SCENARIOS, ScenarioClass, find_scenario, is_file
from realact.engine.scenarios.rps.settings import GameSettings
from realact.engine.scenarios.settings import installed
from realact.motion.catalogue import build_catalogue, read_gesture_files
from realact.site.loading import Site, SiteConfig, load_site, without_own_keys
from realact.site.own_scenario import load_scenario
from realact.site.repertoire import check_repertoire
from realact.site.script import check_script
from realact.study.assignment import VideoClip
from realact.study.design import Condition, Design, StudyBlock, Table

MAX_FILE_BYTES = 4 * 2**20
# What may differ between blocks, with the scenarios' tables. The rest of a site is the laboratory's equipment.
BEHAVIOUR = ("scenario", "character", "emotion", "fuzzy")
APPEARANCE = ("avatar", "morphs")
"""The keys of [stage] that may differ too."""
STUDY_DEFAULTS = {"character": {"expressivity": {"adopt": 0.0}, "speaks": False}}
"""What a study changes in its site: the character copies nobody, and is silent unless the design says otherwise."""
# These change nothing that a participant meets.
NOT_FROZEN = {"site", "lsl", "analysis", "simulate"}


class Study:
    """A design and its site, read from their files and checked for every block in every condition."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.design = Design.from_table(parse_toml(read_text(path, MAX_FILE_BYTES), str(path)), str(path))
        site = self.design.site and os.path.expanduser(self.design.site)  # noqa: PTH111 (Path's raises on ~x)
        self.site_file = (path.parent / site).absolute() if site else None
        self.equipment = SiteConfig.from_file(self.site_file) if self.site_file else SiteConfig()
        self._own_scenarios: dict[str, ScenarioClass] = {}
        folder = (self.site_file or path).parent
        base = self.equipment.checked(self.scenario_of(self.equipment), str(self.site_file), folder)
        self._base = _over(base.model_dump(mode="json", include=behaviour_keys(base)), STUDY_DEFAULTS)
        if base.character.language is None and self.design.language != "en":
            self._base = _over(self._base, {"character": {"language": self.design.language}})
        self._check()

    def scenario_of(self, config: SiteConfig) -> ScenarioClass:
        """Return the scenario that these settings name. A file is read once."""
        name = config.scenario
        if is_file(name) and name not in self._own_scenarios:
            self._own_scenarios[name] = load_scenario(Path(name))
        own = self._own_scenarios.get(name)
        return config.descriptor() if config.script else find_scenario(name, own)

    def behaviour(self, block: StudyBlock | None, condition: Condition | None) -> SiteConfig:
        """Return the site's settings under the design's, the condition's levels and the block's own."""
        levels = [factor.levels[condition.levels[factor.name]] for factor in self.design.factors] if condition else []
        layers = [self.design.settings, *levels, block.settings if block else {}]
        place = " in ".join([*([f"block '{block.name}'"] if block else []), *([condition.name] if condition else [])])
        source = f"{self.path}: {place or 'settings'}"
        try:
            merged = reduce(_over, layers, self._base)
        except ValueError as error:
            raise InputError(f"{source}: character.personality: {error}") from error
        scenario, folder = self._scenario_in(merged, source), self.path.parent.absolute()
        others = {each.TABLE for each in self._own_scenarios.values()} - {scenario.TABLE, *SiteConfig().tables}
        table = {key: value for key, value in merged.items() if _folded(key) not in others}
        config = SiteConfig.from_table(table, source, folder).checked(scenario, source, folder)
        if config.character.expressivity.adopt:
            raise InputError(f"{source}: a character that copies its visitor differs for each; remove `adopt`.")
        # The site's names for face shapes belong to the site's avatar.
        looks = APPEARANCE if "avatar" in config.stage.model_fields_set else config.stage.model_fields_set
        site = without_own_keys(self.equipment, scenario) if is_file(self.equipment.scenario) else self.equipment
        stage = site.stage.model_copy(update={key: getattr(config.stage, key) for key in looks})
        return site.model_copy(update={key: getattr(config, key) for key in behaviour_keys(config)} | {"stage": stage})

    def site_with(self, config: SiteConfig, laboratory: Site) -> Site:
        """Return the site with this config. Files were read once, so editing one during a run changes nothing."""
        return replace(laboratory, config=config, own_scenario=self._own_scenarios.get(config.scenario))

    def site_that_recorded(self, recorded: SiteConfig) -> Site:
        """Return the site with this design's code and avatar for one of its recordings, wherever it was made."""
        name = _file_name(recorded.scenario)
        configs = [config for config in self.interactions() if _file_name(config.scenario) == name]
        if not configs:
            raise InputError(f"{self.path}: no block here runs {name}; name the study that recorded it.")
        if len(files := sorted({config.scenario for config in configs})) > 1:
            raise InputError(
                f"{self.path}: the recording's {name} could be {' or '.join(files)}; "
                'name a site file with the line scenario = "..." that chooses one.'
            )
        config = max(configs, key=lambda each: _file_name(each.stage.avatar) == _file_name(recorded.stage.avatar))
        return self.site_with(config, load_site(self.site_file))

    def interactions(self) -> Iterator[SiteConfig]:
        """Yield the settings of every interaction that a participant could have."""
        return (config for block, config in self._settings_in_use() if block.kind == "interaction")

    def clip_file(self, clip: VideoClip) -> Path:
        return self.path.parent / self.design.clips.replace("{item}", clip.item).replace("{condition}", clip.condition)

    def clips(self) -> Iterator[tuple[StudyBlock, VideoClip]]:
        for block in self.design.blocks:
            yield from ((block, VideoClip(item, name)) for item in block.items for name in self.design.conditions)

    def frozen(self) -> dict[str, Any]:
        """Return all that must stay the same once there is real data."""
        site = self.equipment.model_dump(mode="json", include=behaviour_keys(self.equipment), exclude_defaults=True)
        # A language that comes from the stage's texts is frozen with those.
        if self.equipment.character.language == self.equipment.stage.texts.language != "en":
            del site["character"]["language"]
            site = {key: value for key, value in site.items() if value or key != "character"}
        site["stage"] = self.equipment.stage.model_dump(mode="json", include={"texts", "sound"}, exclude_defaults=True)
        site["stage"]["avatar"] = Path(self.equipment.stage.avatar).name
        # Names and checksums, not paths, so that a study's folder can move.
        if "scenario" in site:
            site["scenario"] = Path(site["scenario"]).name
        own = read_gesture_files(self.equipment.gestures)
        own |= {
            name: read_text(Path(name)) for name in filter(is_file, (each.scenario for each in self.interactions()))
        }
        site.pop("script", None)
        scripts = filter(None, (each.script for each in self.interactions()))
        own |= {str(each.file): each.model_dump_json(exclude={"file"}) for each in scripts}
        site |= {Path(name).name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in own.items()}
        avatars = {config.stage.avatar_file for _, config in self._settings_in_use()} - {
            self.equipment.stage.avatar_file
        }
        site |= {file.name: _checksum(file) for file in sorted(filter(None, avatars))}
        files = {f"{clip.item}-{clip.condition}": self.clip_file(clip) for _, clip in self.clips()}
        clips = {name: _checksum(file) for name, file in files.items() if file.is_file()}
        return {"design": frozen_design(self.design), "site": site, "clip": clips}

    def _check(self) -> None:
        design = self.design
        tables = {"settings": design.settings}
        for number, factor in enumerate(design.factors, 1):
            tables |= {f"factors[{number}].levels.{name}": table for name, table in factor.levels.items()}
        tables |= {f"blocks[{number}].settings": block.settings for number, block in enumerate(design.blocks, 1)}
        named = [self._scenario_in(table, f"{self.path}: {place}") for place, table in tables.items()]
        scenarios = [*installed(SCENARIOS), *named, *self._own_scenarios.values()]
        allowed = [*BEHAVIOUR, *sorted({each.TABLE for each in scenarios if each.TABLE})]
        for place, table in tables.items():
            for key in _equipment_keys(table, allowed):
                raise InputError(
                    f"{self.path}: {place}.{key}: a study sets only {', '.join(allowed)} and the stage's avatar. "
                    'Equipment belongs in the site file that site = "..." names.'
                )
        self.behaviour(None, None)
        catalogue = cache(lambda: build_catalogue(read_gesture_files(self.equipment.gestures)))
        for block, config in self._settings_in_use():
            scenario = self.scenario_of(config)
            if config.script:
                check_script(config.script, catalogue(), config.stage, config.character.language)
            if config.character.repertoire or config.character.lines:
                check_repertoire(config.character, scenario, catalogue(), str(self.path))
            if block.kind == "interaction" and not (block.seconds or scenario.END_PHASE or scenario.FINISHES):
                raise InputError(f"{self.path}: block '{block.name}' is {config.scenario}: give it seconds.")
            restyled = any(getattr(config.stage, key) != getattr(self.equipment.stage, key) for key in APPEARANCE)
            if restyled and block.kind == "interaction" and not config.has_stage:
                raise InputError(f"{self.path}: block '{block.name}' sets an avatar, which only the stage can show.")
            if "smile" in scenario.NEEDS and not config.perception.face:
                raise InputError(f"{self.path}: block '{block.name}' is about smiles; set `face` in [perception].")

    def _scenario_in(self, table: Table, source: str) -> ScenarioClass:
        choice = {key: value for key, value in table.items() if _folded(key) == "scenario"}
        return self.scenario_of(SiteConfig.from_table(choice, source, self.path.parent.absolute()))

    def _settings_in_use(self) -> Iterator[tuple[StudyBlock, SiteConfig]]:
        for block in (block for block in self.design.blocks if block.kind != "page"):
            varied = block.in_each_condition or block.kind == "videos"
            for condition in self.design.conditions.values() if varied else [None]:
                yield block, self.behaviour(block, condition)


def behaviour_keys(config: SiteConfig) -> set[str]:
    """Return the keys of these settings that may differ between blocks."""
    return {*BEHAVIOUR, *config.tables}


def policy_of(site: Site) -> str | None:
    """Return how the character chooses its throws, if the scenario is rock-paper-scissors."""
    settings = site.scenario_settings
    return settings.policy if isinstance(settings, GameSettings) else None


def frozen_design(design: Design) -> Table:
    """Return the part of a design that participants meet, as plain data."""
    return design.model_dump(mode="json", exclude=NOT_FROZEN)


def _equipment_keys(table: Table, allowed: list[str]) -> Iterator[str]:
    for key, value in table.items():
        if _folded(key) == "stage" and isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in value if _folded(inner) not in APPEARANCE)
        elif _folded(key) not in allowed:
            yield key


def _file_name(path: str | Path) -> str:
    """Give the last part of a path that may have been written on another system."""
    return PureWindowsPath(path).name


def _checksum(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()[:16]
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}.") from error


def _folded(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _over(below: Table, above: Table) -> Table:
    merged = dict(below)
    for written, value in above.items():
        key = next((known for known in merged if _folded(known) == _folded(written)), written)
        if key == "personality" and isinstance(value, dict) and not isinstance(merged.get(key), dict):
            merged[key] = _traits(merged.get(key))
        both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = _over(merged[key], value) if both_tables else value
    return merged


def _traits(personality: Any) -> Table:
    """Return a personality as a table of traits, so that a level can change one trait of a named type."""
    written = ",".join(map(str, personality)) if isinstance(personality, list) else str(personality)
    return asdict(Personality.parse(written))
