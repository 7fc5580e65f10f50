"""The committed characters, and the parts of their builder that need no download."""

import json

import numpy as np
import pytest
from avatar_files import read_contents
from support import ROOT

from realact.realizers.stage_settings import BUILT_IN_AVATARS
from realact.web.avatar import STATIC


@pytest.fixture(autouse=True)
def _tools_can_be_imported(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)


@pytest.mark.parametrize("name", BUILT_IN_AVATARS)
def test_a_character_is_small_and_has_the_skeleton_that_motion_is_computed_on(name):
    file = STATIC / "characters" / f"{name}.glb"
    offsets = {node["name"]: node.get("translation") for node in read_contents(file)["nodes"]}
    skeleton = json.loads((ROOT / f"realact/motion/skeletons/{name}.json").read_bytes())
    assert {joint: offsets[joint] for joint in skeleton} == {joint: each["offset"] for joint, each in skeleton.items()}
    assert file.stat().st_size < 5_000_000


def test_only_cc0_accessories_and_only_the_pinned_packages_are_used(tmp_path):
    from tools.build_character.sources import ANNY, Sources

    assert Sources(tmp_path).accessory("Eyelashes01").name == "Eyelashes01.json"
    with pytest.raises(ValueError, match="CC0"):
        Sources(tmp_path).accessory("Eyelashes_01")
    (tmp_path / ANNY.file).write_bytes(b"another release")
    with pytest.raises(SystemExit, match="not the pinned package"):
        ANNY.fetch(tmp_path)


def test_subdividing_a_cube_gives_catmull_and_clarks_points():
    from tools.build_character.mesh import Mesh

    corners = np.array([(x, y, z) for x in (-1.0, 1.0) for y in (-1.0, 1.0) for z in (-1.0, 1.0)])
    quads = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
    rounded = Mesh(corners, quads, np.zeros((6, 4, 2)), np.ones((8, 1))).subdivided()
    kinds = np.unique(np.sort(abs(rounded.positions), axis=1).round(9), axis=0)
    assert kinds == pytest.approx(np.array([(0, 0, 1), (0, 0.75, 0.75), (5 / 9, 5 / 9, 5 / 9)]))
    assert (np.sum(rounded.normals() * rounded.positions, axis=1) > 0).all()
    assert rounded.weights == pytest.approx(1)
