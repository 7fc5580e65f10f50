"""Reads the bones and face shapes of a GLB or VRM file, without its geometry."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from realact.base.errors import InputError

MAX_FILE_BYTES = 500 * 2**20
MAX_CONTENTS_BYTES = 32 * 2**20

_HEADER = struct.Struct("<4sIII4s")
_UNREADABLE = {
    "KHR_draco_mesh_compression": "Draco compression; export it uncompressed or with meshopt",
    "KHR_texture_basisu": "KTX2 textures; export it with PNG, JPEG or WebP textures",
}
_VRM0_PRESETS = {
    "joy": "happy",
    "angry": "angry",
    "sorrow": "sad",
    "fun": "relaxed",
    "neutral": "neutral",
    "a": "aa",
    "e": "ee",
    "i": "ih",
    "o": "oh",
    "u": "ou",
    "blink": "blink",
    "blink_l": "blinkLeft",
    "blink_r": "blinkRight",
    **{f"look{way}": f"look{way.title()}" for way in ("up", "down", "left", "right")},
}
_VRM0_THUMB = {"Proximal": "Metacarpal", "Intermediate": "Proximal", "Distal": "Distal"}


@dataclass(frozen=True, slots=True)
class Model:
    """The names of the bones and face shapes in a GLB or VRM file.

    `bones` names each node that may be a bone. `humanoid` is a VRM's own list of bones, with VRM 1's names.

    `shapes` are the names of a VRM's expressions, and then of the meshes' morph targets.
    """

    path: Path
    bones: dict[int, str]
    humanoid: dict[str, int]
    shapes: tuple[str, ...]


class _Table(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class _Item(_Table):
    """A node, mesh, skin, buffer or image: the few fields that matter here."""

    name: str = ""
    joints: list[int] = []
    uri: str = "data:"
    extras: Any = None


class _HumanBone(_Table):
    bone: str = ""
    node: int = -1


class _Humanoid(_Table):
    human_bones: dict[str, _HumanBone] | list[_HumanBone] = []


class _BlendShape(_Table):
    name: str = ""
    preset_name: str = ""


class _Expressions(_Table):
    preset: dict[str, Any] = {}
    custom: dict[str, Any] = {}
    blend_shape_groups: list[_BlendShape] = []


class _Vrm(_Table):
    humanoid: _Humanoid = _Humanoid()
    expressions: _Expressions = _Expressions()
    blend_shape_master: _Expressions = _Expressions()


class _Extensions(_Table):
    vrm0: _Vrm | None = Field(None, alias="VRM")
    vrm1: _Vrm | None = Field(None, alias="VRMC_vrm")


class _Contents(_Table):
    nodes: list[_Item] = []
    meshes: list[_Item] = []
    skins: list[_Item] = []
    buffers: list[_Item] = []
    images: list[_Item] = []
    extensions_required: list[str] = []
    extensions: _Extensions = _Extensions()


def read_model(path: Path) -> Model:
    contents = _read_contents(path)
    for extension in _UNREADABLE.keys() & contents.extensions_required:
        raise InputError(f"{path}: it uses {_UNREADABLE[extension]}.")
    for item in (*contents.buffers, *contents.images):
        if not item.uri.startswith("data:"):
            raise InputError(f"{path}: it refers to '{item.uri:.80}'; export it with everything embedded.")
    vrm = contents.extensions.vrm1 or contents.extensions.vrm0 or _Vrm()
    names = dict(enumerate(node.name for node in contents.nodes))
    skinned = {joint for skin in contents.skins for joint in skin.joints}
    return Model(
        path,
        # Where a mesh is called Head too, the skin's joint comes first.
        bones=dict(sorted(names.items(), key=lambda item: item[0] not in skinned)),
        humanoid={name: node for name, node in _human_bones(vrm).items() if node in names},
        shapes=tuple(dict.fromkeys([*_expressions(vrm), *_morph_targets(contents)])),
    )


def _read_contents(path: Path) -> _Contents:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            magic, version, length, text_length, kind = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size))
            if (magic, version, kind) != (b"glTF", 2, b"JSON"):
                raise InputError(f"{path}: not a GLB or VRM file; export the avatar as binary glTF 2.")
            if size < length:
                raise InputError(f"{path}: cut off after {size} of {length} bytes; copy or export it again.")
            if size > MAX_FILE_BYTES or text_length > MAX_CONTENTS_BYTES:
                raise InputError(
                    f"{path}: over the limit of {MAX_FILE_BYTES >> 20} MB, or {MAX_CONTENTS_BYTES >> 20} MB "
                    "of JSON; export it with smaller textures and no animations."
                )
            return _Contents.model_validate_json(file.read(text_length))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its JSON"
        raise InputError(f"{path}: damaged at {place} ({first['msg']}); export it again.") from error


def _human_bones(vrm: _Vrm) -> dict[str, int]:
    bones = vrm.humanoid.human_bones
    if isinstance(bones, dict):
        return {name: bone.node for name, bone in bones.items()}
    nodes = {}
    for bone in bones:
        side, thumb, segment = bone.bone.partition("Thumb")
        nodes[side + thumb + _VRM0_THUMB.get(segment, segment)] = bone.node
    return nodes


def _expressions(vrm: _Vrm) -> list[str]:
    groups = vrm.blend_shape_master.blend_shape_groups
    from_vrm0 = [_VRM0_PRESETS.get(group.preset_name, group.name) for group in groups]
    return [*vrm.expressions.preset, *vrm.expressions.custom, *from_vrm0]


def _morph_targets(contents: _Contents) -> list[str]:
    lists = [mesh.extras.get("targetNames") for mesh in contents.meshes if isinstance(mesh.extras, dict)]
    return [str(name) for names in lists if isinstance(names, list) for name in names]
