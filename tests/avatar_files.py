"""Small GLB files, and the test avatars."""

import json
import struct

from realact.motion.pose import JOINTS

VALID, VRM0, VRM1 = "valid_Black_F_1_Casual.glb", "crimsom_vrm0.vrm", "isBinary_overrides_vrm1.vrm"


def read_contents(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])


def write_glb(path, contents, binary_chunk=b""):
    text = json.dumps(contents).encode()
    text += b" " * (-len(text) % 4)
    length = 20 + len(text) + len(binary_chunk)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, length, len(text), b"JSON") + text + binary_chunk)
    return path


def rewritten(source, path, change):
    """A copy of a real avatar, with `change` applied to its JSON."""
    data, contents = source.read_bytes(), read_contents(source)
    change(contents)
    return write_glb(path, contents, data[20 + int.from_bytes(data[12:16], "little") :])


def named(path, bones=JOINTS, shapes=(), **more):
    """A file with nothing but names in it."""
    meshes = [{"extras": {"targetNames": list(shapes)}}]
    return write_glb(path, {"nodes": [{"name": name} for name in bones], "meshes": meshes, **more})
