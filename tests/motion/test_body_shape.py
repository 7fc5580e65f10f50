"""The shortcuts that one frame takes past the body's solids must agree with the full test on a clip."""

import numpy as np
import pytest

from realact.motion.arms import _HEAD_BOUND, _WRIST_RADIUS
from realact.motion.body_shape import load_body_shape


@pytest.mark.parametrize("skeleton", ["woman", "man"])
@pytest.mark.parametrize("margin", [0.01, _WRIST_RADIUS])
def test_one_point_leaves_the_trunk_as_it_does_among_many(skeleton, margin):
    body = load_body_shape(skeleton)
    points = np.random.default_rng(0).uniform((-0.3, 0.6, -0.2), (0.3, 1.6, 0.3), (4000, 3))
    singly = [body.escape_trunk(tuple(point), margin) or (0.0, 0.0, 0.0) for point in points.tolist()]
    together = np.transpose(body.escape_trunk(tuple(points.T), margin))
    assert together.any(1).mean() > 0.1
    np.testing.assert_allclose(singly, together, atol=1e-12)


@pytest.mark.parametrize("skeleton", ["woman", "man"])
def test_nothing_touches_the_head_from_beyond_its_bound(skeleton):
    ways = np.random.default_rng(0).normal(size=(3, 4000))
    points = _HEAD_BOUND * ways / np.linalg.norm(ways, axis=0)
    assert load_body_shape(skeleton).head.escape(tuple(points), _WRIST_RADIUS) is None
