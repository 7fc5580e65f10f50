"""Reads the script that a site names into its settings, and checks it against the rest of the site."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from realact.base.errors import InputError
from realact.base.settings import fold_key, parse_toml, read_text
from realact.engine.scenarios.step_player import ANY_LANGUAGE
from realact.messages.style import Catalogue
from realact.messages.world import EMPTY_ROOM
from realact.realizers.stage_settings import StageSettings

if TYPE_CHECKING:
    from realact.engine.scenarios.script.settings import ScriptSettings

MAX_SCRIPT_BYTES = 2**20
MAX_BLOCK_BYTES = 2**18


def read_script(path: Path) -> "ScriptSettings":
    """Read a script, with the text of each BML file in place of its name. Raises InputError."""
    from realact.engine.scenarios.script.settings import ScriptSettings

    table = parse_toml(read_text(path, MAX_SCRIPT_BYTES), str(path))
    script, blocks = ScriptSettings.from_table(table, str(path)), dict[Path, str]()
    for place, step in script.steps():
        if step.bml and not step.bml.lstrip().startswith("<"):
            file = path.parent / step.bml
            try:
                blocks[file] = blocks.get(file) or read_text(file, MAX_BLOCK_BYTES)
            except (InputError, ValueError) as error:
                raise InputError(f"{path}: {place}.bml: {error}") from error
            object.__setattr__(step, "bml", blocks[file] or " ")
    return script.model_copy(update={"file": path, "blocks": tuple(blocks)})


def with_script(table: dict[str, Any], file: Path | None) -> dict[str, Any]:
    """Return a site's table with the script in `file`, or with none. A recorded table has its script already."""
    held = table.get("script")
    held_file = held.get("file") if isinstance(held, dict) else None
    if file and held_file is None and any(fold_key(key) == "script" for key in table):
        raise ValueError(f"script: the script is in {file.name}; remove this table.")
    if held_file is not None and file != Path(str(held_file)):
        table = {key: value for key, value in table.items() if key != "script"}
    return table | {"script": read_script(file)} if file and "script" not in table else table


def check_script(script: "ScriptSettings", catalogue: Catalogue, stage: StageSettings, language: str | None) -> None:
    """Raise InputError for all that the script names and the site lacks. Warn of phases that nobody can reach.

    `language` is the character's own, if it has one.
    """
    known, pictures = [*stage.all_targets, *EMPTY_ROOM.targets], stage.pictures
    languages = dict.fromkeys([language or "en", *stage.languages])
    mistakes = [
        f"{place}.{key}: {problem}"
        for place, step in script.steps()
        for key, problem in step.mistakes(catalogue, known, pictures)
    ]
    for place, wordings in script.texts():
        for code in map(str.lower, languages):
            if wordings.keys().isdisjoint((code, code.partition("-")[0], ANY_LANGUAGE)):
                mistakes.append(f'{place}: the site speaks {code}, and this has no wording in it; add {code} = "...".')
    if mistakes:
        raise InputError("\n".join(f"{script.file}: {mistake}" for mistake in mistakes[:20]))
    reachable = script.reachable()
    for name in (name for name in script.phases if name not in reachable):
        logging.getLogger(__name__).warning(
            "%s: phases.%s: unreachable; no way leads here from start.", script.file, name
        )
