"""Finds the missing clips of a study's videos blocks, and makes them with `realact render`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import tomlkit

from realact.base.errors import InputError, RunError
from realact.study.assignment import VideoClip
from realact.study.design import StudyBlock
from realact.study.study import Study, behaviour_keys


def missing_clips(study: Study) -> list[tuple[StudyBlock, VideoClip]]:
    """Return each clip whose file is missing, once. Blocks that share an item share its clips."""
    by_file = {study.clip_file(clip): (block, clip) for block, clip in study.clips()}
    return [wanted for file, wanted in by_file.items() if not file.is_file()]


def require_clips(study: Study) -> None:
    if missing := missing_clips(study):
        raise InputError(
            f"{study.clip_file(missing[0][1])}: this clip is missing ({len(missing)} in all); "
            f"make them with: realact study clips {study.path}"
        )


def render_clip(study: Study, block: StudyBlock, clip: VideoClip) -> None:
    """Render one clip to its file.

    Every condition gets the same seed, and so the same visitor. The file gets its name only once it is complete.
    """
    file, config = study.clip_file(clip), study.behaviour(block, study.design.conditions[clip.condition])
    if file.suffix.lower() != ".webm":
        raise InputError(f"{file}: RealAct renders only .webm clips; put your own there, or change `clips`.")
    site = config.model_dump(mode="json", include={"stage", "gestures", *behaviour_keys(config)}, exclude_none=True)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent.resolve()) as folder:
            site_file, unfinished = Path(folder, "site.toml"), Path(folder, "clip.webm")
            site_file.write_text(tomlkit.dumps({"seed": study.design.seed, **site}), encoding="utf-8")
            render = [sys.executable, "-P", "-m", "realact", "render", str(site_file), *block.items[clip.item]]
            done = subprocess.run(
                [*render, "--out", str(unfinished)], cwd=study.path.parent, capture_output=True, text=True, check=False
            )
            if done.returncode:
                error = InputError if done.returncode == 2 else RunError
                cause = done.stderr.strip() or "the rendering was stopped; run this again to go on."
                raise error(f"{study.path}: block '{block.name}', item '{clip.item}': {cause}")
            unfinished.replace(file)
    except OSError as error:
        raise RunError(f"{file}: {error.strerror}.") from error
