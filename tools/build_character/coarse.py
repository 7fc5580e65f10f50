"""Chooses fewer triangles over the same vertices, which the viewer draws below its highest quality."""

from ctypes import c_float, c_size_t

import meshoptimizer
import numpy as np

from realact.motion.pose import Floats
from tools.build_character.geometry import Indices

_MOST_ERROR = 0.001
"""Metres. The weights below say how many metres a unit of each other difference counts as."""
_NORMAL, _SHADE, _BONES = 0.004, 0.008, 0.01


def coarse_triangles(triangles: Indices, positions: Floats, normals: Floats, shade: Floats, weights: Floats) -> Indices:
    """Return a simpler index list that keeps the outline, the seams, the shading and the bends at joints."""
    # The simplifier takes few attributes, so each bone is stood for by a random point.
    bones = weights @ np.random.default_rng(0).normal(size=(weights.shape[1], 4))
    attributes = np.column_stack([_NORMAL * normals, _SHADE * shade, _BONES * bones]).astype(np.float32, order="C")
    extent = np.ptp(positions, axis=0).max()
    kept = np.zeros(len(triangles), np.uint32)
    count = meshoptimizer.simplify_with_attributes(
        kept,
        triangles.astype(np.uint32),
        positions.astype(np.float32, order="C"),
        attributes,
        np.full(attributes.shape[1], 1 / extent, np.float32),
        # The wrapper declares no argument types for this function.
        vertex_attributes_stride=c_size_t(attributes.strides[0]),
        attribute_count=c_size_t(attributes.shape[1]),
        target_index_count=c_size_t(0),
        target_error=c_float(_MOST_ERROR / extent),
        options=meshoptimizer.SIMPLIFY_LOCK_BORDER,
    )
    return kept[:count].astype(np.intp)
