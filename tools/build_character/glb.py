"""Writes skinned parts as one binary glTF file."""

import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from realact.motion.pose import Floats
from tools.build_character.coarse import coarse_triangles
from tools.build_character.geometry import Indices, Mask
from tools.build_character.mesh import Material, Part
from tools.build_character.pictures import as_webp
from tools.build_character.rig import BONES, TWIST_BONES, TWIST_LAG, Rig

Json = dict[str, Any]

_ASSET = {
    "version": "2.0",
    "generator": "RealAct",
    "copyright": "CC0. Made from MakeHuman's assets and Mika Suominen's face shapes.",
}
_WEBP = "EXT_texture_webp"
_COMPONENTS = {"float32": 5126, "uint16": 5123, "uint8": 5121}
_SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTEX_DATA, _INDEX_DATA = 34962, 34963
_SIMPLIFIED = ("Hands", "Teeth", "Hair", "Top", "Trousers", "Shoes")
_LEAST_MOVE, _LEAST_TURN = 3e-5, 6e-3


def write_glb(rig: Rig, parts: Sequence[Part]) -> bytes:
    file = _File()
    _add_skeleton(file, rig)
    materials = {part.material.name: part.material for part in parts}
    numbers = {name: file.add("materials", _material(file, each)) for name, each in materials.items()}
    meshes = [file.add("meshes", _mesh(file, part, numbers[part.material.name])) for part in parts]
    nodes = [
        file.add("nodes", {"name": f"{part.name}Mesh", "mesh": mesh, "skin": 0})
        for part, mesh in zip(parts, meshes, strict=True)
    ]
    file.add("scenes", {"nodes": [0, *nodes]})
    return file.finish()


class _File:
    def __init__(self) -> None:
        self._tables: dict[str, list[Json]] = defaultdict(list)
        self._binary = bytearray()

    def add(self, table: str, item: Json) -> int:
        self._tables[table].append(item)
        return len(self._tables[table]) - 1

    def array(self, values: NDArray[Any], **view: int) -> int:
        return self.add("accessors", _describe(values) | {"bufferView": self._view(values.tobytes(), **view)})

    def attribute(self, values: NDArray[Any], normalized: bool = False) -> int:
        number = self.array(values, target=_VERTEX_DATA)
        self._tables["accessors"][number]["normalized"] = normalized
        return number

    def sparse(self, offsets: Floats, kept: Mask) -> int:
        values = np.where(kept[:, None], offsets, 0).astype(np.float32)
        accessor = _describe(values)
        if kept.any():
            indices = self._view(np.flatnonzero(kept).astype(np.uint16).tobytes())
            accessor["sparse"] = {
                "count": int(kept.sum()),
                "indices": {"bufferView": indices, "componentType": _COMPONENTS["uint16"]},
                "values": {"bufferView": self._view(values[kept].tobytes())},
            }
        return self.add("accessors", accessor)

    def texture(self, picture: Floats, lossless: bool = False) -> Json:
        view = self._view(as_webp(picture, lossless))
        image = self.add("images", {"bufferView": view, "mimeType": "image/webp"})
        return {"index": self.add("textures", {"extensions": {_WEBP: {"source": image}}})}

    def finish(self) -> bytes:
        self.add("buffers", {"byteLength": len(self._binary)})
        contents = {"asset": _ASSET, "extensionsUsed": [_WEBP], "extensionsRequired": [_WEBP], "scene": 0}
        text = json.dumps(contents | self._tables, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = b"".join(
            struct.pack("<I4s", len(data), kind) + data for kind, data in ((b"JSON", text), (b"BIN", self._binary))
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _view(self, data: bytes, **fields: int) -> int:
        place = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)}
        self._binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", place | fields)


def _describe(values: NDArray[Any]) -> Json:
    shape = _SHAPES[values[0].size]
    bounds = {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()} if shape == "VEC3" else {}
    return {"componentType": _COMPONENTS[values.dtype.name], "count": len(values), "type": shape, **bounds}


def _add_skeleton(file: _File, rig: Rig) -> None:
    binds = np.tile(np.eye(4), (len(BONES), 1, 1))
    for bind, (name, bone) in zip(binds, rig.bones.items(), strict=True):
        bind[:3, :3], bind[:3, 3] = bone.rotation.T, -bone.rotation.T @ bone.head
        node: Json = {"name": name, "translation": bone.offset.round(5).tolist()}
        if children := [number for number, child in enumerate(rig.bones.values()) if child.parent == name]:
            node["children"] = children
        if name in TWIST_BONES:
            node["extras"] = {"twistLag": TWIST_LAG}
        file.add("nodes", node)
    by_columns = binds.transpose(0, 2, 1).reshape(-1, 16).astype(np.float32)
    file.add("skins", {"joints": list(range(len(BONES))), "inverseBindMatrices": file.array(by_columns)})


def _material(file: _File, material: Material) -> Json:
    linear = [round((channel / 255) ** 2.2, 5) for channel in material.colour]
    surface: Json = {"baseColorFactor": [*linear, 1], "metallicFactor": 0, "roughnessFactor": material.roughness}
    entry: Json = {"name": material.name, "pbrMetallicRoughness": surface, "doubleSided": material.two_sided}
    entry["extras"] = {"finish": material.finish}
    if material.picture is not None:
        surface["baseColorTexture"] = file.texture(material.picture)
        if material.picture.shape[2] == 4:
            entry |= {"alphaMode": "BLEND", "doubleSided": True}
    if material.bumps is not None:
        entry["normalTexture"] = file.texture(material.bumps[..., :3], lossless=True)
    if material.wrinkles is not None:
        entry["extras"]["wrinkles"] = file.texture(material.wrinkles, lossless=True)
    return entry


def _mesh(file: _File, part: Part, material: int) -> Json:
    mesh, whole = part.mesh, part.whole or part.mesh
    # A vertex on a seam of the texture is stored once for each side, but both get the same normal.
    corners = np.column_stack([mesh.quads.ravel(), mesh.uvs.reshape(-1, 2).round(6)])
    stored, quads = np.unique(corners, axis=0, return_inverse=True)
    vertices, normals = stored[:, 0].astype(np.intp), whole.normals()
    triangles = quads.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].ravel().astype(np.uint16)
    bones, weights = _strongest_four(mesh.weights[vertices])
    attributes = {
        "POSITION": file.attribute(mesh.positions[vertices].astype(np.float32)),
        "NORMAL": file.attribute(normals[vertices].astype(np.float32)),
        "TEXCOORD_0": file.attribute(stored[:, 1:].astype(np.float32)),
        "JOINTS_0": file.attribute(bones.astype(np.uint8)),
        "WEIGHTS_0": file.attribute(weights.astype(np.uint8), normalized=True),
    }
    if part.shade is not None:
        shade = np.column_stack([part.shade[vertices].clip(0, 1), np.ones(len(vertices))])
        attributes["COLOR_0"] = file.attribute(np.rint(255 * shade).astype(np.uint8), normalized=True)
    primitive: Json = {"attributes": attributes, "indices": file.array(triangles, target=_INDEX_DATA)}
    primitive["material"] = material
    if part.name in _SIMPLIFIED:
        tones = np.ones(len(vertices)) if part.shade is None else part.shade[vertices].clip(0, 1)
        coarse = coarse_triangles(triangles, mesh.positions[vertices], normals[vertices], tones, mesh.weights[vertices])
        primitive["extras"] = {"coarse": file.array(coarse.astype(np.uint16), target=_INDEX_DATA)}

    targets = {}
    for name, offsets in mesh.morphs.items():
        if (moving := abs(offsets[vertices]).max(axis=1) > _LEAST_MOVE).any():
            turns = (whole.moved(offsets).normals() - normals)[vertices]
            targets[name] = {
                "POSITION": file.sparse(offsets[vertices], moving),
                "NORMAL": file.sparse(turns, abs(turns).max(axis=1) > _LEAST_TURN),
            }
    if not targets:
        return {"name": part.name, "primitives": [primitive]}
    primitive["targets"] = list(targets.values())
    return {"name": part.name, "primitives": [primitive], "extras": {"targetNames": list(targets)}}


def _strongest_four(weights: Floats) -> tuple[Indices, Floats]:
    """Each vertex's bones, with weights in whole 255ths that sum exactly."""
    bones = np.argsort(-weights, axis=1, kind="stable")[:, :4]
    shares = np.take_along_axis(weights, bones, axis=1)
    shares = np.rint(255 * shares / shares.sum(axis=1, keepdims=True))
    shares[:, 0] += 255 - shares.sum(axis=1)
    return np.where(shares > 0, bones, 0), shares
