"""Reads an avatar's file, and works out which of its bones and face shapes play each part of a pose.

Matching names is done here, so that a file's faults are told at start-up. The viewer only does the geometry.
"""

import hashlib
import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from realact.motion.pose import MORPHS
from realact.realizers.stage_settings import StageSettings
from realact.web.avatar.bones import match_bones, missing_bones
from realact.web.avatar.face import match_face, missing_shapes
from realact.web.avatar.gltf import read_model

STATIC = Path(__file__).parent.parent / "static"


@dataclass(frozen=True, slots=True)
class Avatar:
    """An avatar's file, with its bones and face shapes matched to ours.

    `description` is what the viewer's `add` takes beside the file. `notes` say what the avatar lacks.
    """

    file: Path
    description: dict[str, Any]
    notes: tuple[str, ...]


def open_avatar(stage: StageSettings) -> Avatar:
    file = stage.avatar_file or STATIC / "characters" / f"{stage.avatar}.glb"
    model = read_model(file)
    bones, face = match_bones(model), match_face(model, stage.morphs)
    skeleton = json.loads((files("realact.motion") / "skeletons" / f"{stage.skeleton}.json").read_bytes())
    with file.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    description = {
        "digest": digest,  # A page reloads when its setup changes, and so when the file is replaced.
        "joints": [{"name": name, **joint, "node": bones.get(name)} for name, joint in skeleton.items()],
        "shapes": [{"name": shape, "targets": face.get(shape, {})} for shape in MORPHS],
    }
    notes = (*missing_bones(model, bones), *missing_shapes(face))
    return Avatar(file, description, tuple(f"{file.name}: {note}" for note in notes))
