"""A site's BVH clip with its legs."""

import numpy as np
import pytest
from motion_checks import FPS, Motion, standing, sync_of

from realact.base.errors import InputError
from realact.motion.catalogue import build_catalogue, read_gesture_files


def files_of(data, name, keys=""):
    (text,) = read_gesture_files([data / "bvh" / f"{name}.bvh"]).values()
    return {"a.toml": f'[A]\nclip = "a.bvh"\n{keys}', "a.toml::a.bvh": text}


def played(files, hand=None, cut=None):
    performer = standing(files=files)
    movement = performer.gesture("A", sync := sync_of(performer, "A"), hand)
    if cut:
        performer.stop(movement, cut)
    return Motion(performer.clip(np.arange(0, (cut + 1.5 if cut else sync[-1] + 0.1), 1 / FPS)))


def both_in_the_air(motion):
    return np.minimum(motion["LeftFoot"][:, 1], motion["RightFoot"][:, 1]) > motion["LeftFoot"][0, 1] + 0.01


@pytest.mark.parametrize("cut", [None, 0.3, 3.0])
def test_a_boxer_takes_a_stance_and_steps_back_one_foot_at_a_time(data, cut):
    motion = played(files_of(data, "bandai_punch_normal"), cut=cut)
    if cut != 0.3:
        assert np.linalg.norm(motion["LeftFoot"] - motion["RightFoot"], axis=1).max() > 0.45
        assert np.ptp(motion["Hips"][:, 1]) > 0.06
    assert motion.foot_slide() < 0.005
    in_the_air = both_in_the_air(motion)
    assert not in_the_air[:27].any() and not in_the_air[-35:].any()
    for foot in "LeftFoot", "RightFoot":
        np.testing.assert_allclose(motion[foot][-1], motion[foot][0], atol=0.002)


def test_the_other_hand_mirrors_the_legs(data):
    files = files_of(data, "bandai_punch_normal")
    right, left = (played(files, hand) for hand in ("right", "left"))
    np.testing.assert_allclose(left["LeftFoot"][60:200] * (-1, 1, 1), right["RightFoot"][60:200], atol=0.002)


def test_the_legs_are_left_out_when_asked_and_when_the_clip_walks_away(data):
    assert "legs" in build_catalogue(files_of(data, "bandai_guide_active"))["A"].parts
    assert "legs" not in build_catalogue(files_of(data, "bandai_guide_active", "legs = false"))["A"].parts
    assert "legs" not in build_catalogue(files_of(data, "cmu_12_01_walk"))["A"].parts
    with pytest.raises(InputError, match=r"legs cannot be used.* within 0\.6 m"):
        build_catalogue(files_of(data, "cmu_12_01_walk", "legs = true"))


def test_a_skeleton_without_hands_gives_an_idle(data):
    text = (data / "idle" / "000_genuine.bvh").read_text()
    motion = played(
        {"a.toml": '[A]\nclip = "a.bvh"\nlegs = true\nclip_start = 10\nclip_end = 16', "a.toml::a.bvh": text}
    )
    assert motion.past_limits() == {}
    assert motion.foot_slide() < 0.005
