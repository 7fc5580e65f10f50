"""A design together with the site that it runs on, and the settings of each of its blocks."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import reduce
from pathlib import Path, PureWindowsPath
from typing import Any

from realact.base.errors import InputError
from realact.base.settings import parse_toml, read_text
from realact.character.personality import Personality
from realact.engine.scenarios.registry import BUILT_IN
from realact.motion.catalogue import read_gesture_files
from realact.site.loading import Site, SiteConfig, load_site
from realact.site.own_scenario import load_scenario
from realact.study.assignment import VideoClip
from realact.study.design import Condition, Design, StudyBlock, Table

MAX_FILE_BYTES = 4 * 2**20
# What may differ between blocks. The rest of a site is the laboratory's equipment.
BEHAVIOUR = ("scenario", "character", "emotion", "fuzzy", "game", "mimicry")
APPEARANCE = ("avatar", "morphs")
"""The keys of [stage] that may differ too."""
NO_CLONING = {"character": {"expressivity": {"adopt": 0.0}}}
# These change nothing that a participant meets.
NOT_FROZEN = {"site", "lsl", "analysis", "simulate"}


class Study:
    """Reads the design and its site, and checks the settings of every block in every condition."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.design = Design.from_table(parse_toml(read_text(path, MAX_FILE_BYTES), str(path)), str(path))
        site = self.design.site and os.path.expanduser(self.design.site)  # noqa: PTH111 (Path's raises on ~x)
        self.site_file = (path.parent / site).absolute() if site else None
        self.equipment = SiteConfig.from_file(self.site_file) if self.site_file else SiteConfig()
        self._base = _over(self.equipment.model_dump(mode="json", include=set(BEHAVIOUR)), NO_CLONING)
        self._check()
        scenarios = dict.fromkeys(config.scenario for config in self.interactions())
        self._own_scenarios = {name: load_scenario(Path(name)) for name in scenarios if name not in BUILT_IN}

    def behaviour(self, block: StudyBlock | None, condition: Condition | None) -> SiteConfig:
        """The site with, one over the other, the design's settings, the condition's levels and the block's own."""
        levels = [factor.levels[condition.levels[factor.name]] for factor in self.design.factors] if condition else []
        layers = [self.design.settings, *levels, block.settings if block else {}]
        place = " in ".join([*([f"block '{block.name}'"] if block else []), *([condition.name] if condition else [])])
        source = f"{self.path}: {place or 'settings'}"
        try:
            config = SiteConfig.from_table(reduce(_over, layers, self._base), source, self.path.parent.absolute())
        except ValueError as error:
            raise InputError(f"{source}: character.personality: {error}") from error
        if config.character.expressivity.adopt:
            raise InputError(f"{source}: a character that copies its visitor differs for each; remove `adopt`.")
        # The site's names for face shapes belong to the site's avatar.
        looks = APPEARANCE if "avatar" in config.stage.model_fields_set else config.stage.model_fields_set
        stage = self.equipment.stage.model_copy(update={key: getattr(config.stage, key) for key in looks})
        return self.equipment.model_copy(update={key: getattr(config, key) for key in BEHAVIOUR} | {"stage": stage})

    def site_with(self, config: SiteConfig, laboratory: Site) -> Site:
        """Files were read once, so editing one during a run changes nothing."""
        return replace(laboratory, config=config, own_scenario=self._own_scenarios.get(config.scenario))

    def site_that_recorded(self, recorded: SiteConfig) -> Site:
        """Give the site with this design's own code and avatar for one of its recordings, wherever it was made."""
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
        """The settings of every interaction that a participant could have."""
        return (config for block, config in self._settings_in_use() if block.kind == "interaction")

    def clip_file(self, clip: VideoClip) -> Path:
        return self.path.parent / self.design.clips.replace("{item}", clip.item).replace("{condition}", clip.condition)

    def clips(self) -> Iterator[tuple[StudyBlock, VideoClip]]:
        for block in self.design.blocks:
            yield from ((block, VideoClip(item, name)) for item in block.items for name in self.design.conditions)

    def frozen(self) -> dict[str, Any]:
        """All that must stay the same once there is real data."""
        site = self.equipment.model_dump(mode="json", include=set(BEHAVIOUR), exclude_defaults=True)
        site["stage"] = self.equipment.stage.model_dump(mode="json", include={"texts", "sound"}, exclude_defaults=True)
        site["stage"]["avatar"] = Path(self.equipment.stage.avatar).name
        # Names and checksums, not paths, so that a study's folder can move.
        if "scenario" in site:
            site["scenario"] = Path(site["scenario"]).name
        own = read_gesture_files(self.equipment.gestures)
        own |= {name: read_text(Path(name)) for name in self._own_scenarios}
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
        for place, table in tables.items():
            for key in _equipment_keys(table):
                raise InputError(
                    f"{self.path}: {place}.{key}: a study sets only {', '.join(BEHAVIOUR)} and the stage's avatar. "
                    'Equipment belongs in the site file that site = "..." names.'
                )
        self.behaviour(None, None)
        for block, config in self._settings_in_use():
            if block.kind == "interaction" and (config.scenario == "rps") != (block.seconds is None):
                remedy = "a game ends after game.rounds; remove seconds" if block.seconds else "give it seconds"
                raise InputError(f"{self.path}: block '{block.name}' is {config.scenario}: {remedy}.")
            if config.stage != self.equipment.stage and block.kind == "interaction" and not config.has_stage:
                raise InputError(f"{self.path}: block '{block.name}' sets an avatar, which only the stage can show.")
            if config.scenario == "mimicry" and not config.perception.face:
                raise InputError(f"{self.path}: block '{block.name}' is about smiles; set `face` in [perception].")

    def _settings_in_use(self) -> Iterator[tuple[StudyBlock, SiteConfig]]:
        for block in (block for block in self.design.blocks if block.kind != "page"):
            varied = block.in_each_condition or block.kind == "videos"
            for condition in self.design.conditions.values() if varied else [None]:
                yield block, self.behaviour(block, condition)


def frozen_design(design: Design) -> Table:
    """The part of a design that participants meet, as plain data."""
    return design.model_dump(mode="json", exclude=NOT_FROZEN)


def _equipment_keys(table: Table) -> Iterator[str]:
    for key, value in table.items():
        if _folded(key) == "stage" and isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in value if _folded(inner) not in APPEARANCE)
        elif _folded(key) not in BEHAVIOUR:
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
    """So that a level can change one trait of a named type."""
    written = ",".join(map(str, personality)) if isinstance(personality, list) else str(personality)
    return asdict(Personality.parse(written))
