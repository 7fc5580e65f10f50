"""Paints the skin, and the wrinkles that the viewer fades in with an expression.

Paint is laid on by where each pixel of the texture lies on the body, so the same rules fit any face.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.spatial import KDTree

from realact.motion.pose import Floats
from tools.build_character.accessory import Fitter
from tools.build_character.geometry import Colour, blend, mirrored_left, ramp
from tools.build_character.mesh import Mesh
from tools.build_character.pictures import blurred, noise, read_picture, resized
from tools.build_character.recipes import Recipe

_SIZE = 2048
_FLAT = 128
_CENTIMETRE = 0.01

Line = Sequence[tuple[float, float]]


class SkinPainter:
    """Paints the skin's colour and wrinkle textures.

    Places are in centimetres on the left half of the face: outward from the nose, and up from the eyes.
    """

    def __init__(self, fitter: Fitter, skin: Mesh) -> None:
        self._masks = fitter.sources.body / "textures"
        between_the_eyes = fitter.rig.at("LeftEye") * (0, 1, 1)
        places = _unwrap(skin, (skin.positions - between_the_eyes) / _CENTIMETRE)
        self._painted = ~np.isnan(places[..., 0])
        self._x, self._y, self._z = mirrored_left(places[self._painted]).T
        self._front = ramp(self._z, -3, -1)
        self._eye = fitter.rig.at("LeftEye")[0] / _CENTIMETRE
        self._lips = self._mask("lips", 2)
        lips = self._lips > 0.6
        self._mouth_corner, self._mouth = float(self._x[lips].max()), float(np.median(self._y[lips]))

    def colours(self, recipe: Recipe) -> Floats:
        complexion, undershirt = recipe.complexion, recipe.outfit.undershirt
        mottle = 0.006 * noise(_SIZE, 5, seed=2) + 0.008 * noise(_SIZE, 0.8, seed=3)
        paint = (1 + mottle[self._painted, None]) * complexion.skin
        flush = np.multiply(complexion.skin, (1.0, 0.76, 0.76))
        shadow = np.multiply(complexion.skin, (0.7, 0.6, 0.58))
        coats = (
            (flush, complexion.blush * self._spot((self._eye + 1.2, -3.2), (2.3, 1.9))),
            (flush, 0.3 * self._spot((0, -3.4), (1.6, 1.2))),
            (flush, 0.15 * self._spot((0, self._mouth - 3), (2, 1.4))),
            (flush, 0.35 * self._mask("ears", 6)),
            (shadow, complexion.eye_shadow * self._spot((self._eye + 0.5, 0.7), (1.6, 0.6))),
            (recipe.hair.colour, complexion.stubble * self._beard()),
            (complexion.lips, 0.85 * self._lips),
            (0.6 * shadow, 0.45 * self._spot((self._mouth_corner, self._mouth + 0.15), (0.35, 0.25))),
            ((232, 188, 176), 0.55 * self._mask("fingernails", 1)),
            ((120, 48, 48), self._mask("inside-mouth", 2)),
        )
        for colour, amount in coats:
            paint = blend(paint, colour, amount)
        if undershirt:
            neckline = self._mouth - 14 + 0.08 * self._x**2
            paint = blend(paint, undershirt, ramp(self._y - neckline, 0.1, -0.1) * (self._x < 12))
        return self._picture(paint, complexion.skin)

    def wrinkles(self) -> Floats:
        """Darker or lighter than mid-grey: red for a frown, green for raised brows, blue for a smile."""
        eye, corner, mouth = self._eye, self._mouth_corner, self._mouth
        frown = (
            self._crease([(0.4, 0.7), (0.5, 1.5), (0.55, 2.2), (0.8, 3.3)], 0.13)
            + 0.5 * self._crease([(-0.9, 0.25), (0, 0.45), (0.9, 0.25)], 0.1)
            + 0.15 * self._crease([(1.1, 2.2), (1.4, 2.9), (2, 3.5)], 0.16)
            + 0.3 * self._spot((1.4, 0.7), (1, 0.7))
        )
        forehead = sum(
            depth * self._crease([(-reach, y - 0.1), (0, y), (2.2, y + 0.2), (reach, y - 0.1)], 0.12)
            for y, reach, depth in ((3.5, 3.6, 0.4), (4.4, 4.6, 0.5), (5.3, 4, 0.35))
        )
        beside_the_mouth = [
            (1.7, mouth + 3.3),
            (corner, mouth + 2.2),
            (corner + 0.6, mouth + 0.7),
            (corner + 0.5, mouth - 1),
        ]
        smile = 0.4 * self._crease(beside_the_mouth, 0.2) + sum(
            0.3 * self._crease([(eye + 1.45, fan * 0.2 - 0.1), (eye + 2.4, fan * 0.7 - 0.2)], 0.07)
            for fan in (-1, 0, 1)
        )
        depths = np.stack(np.broadcast_arrays(frown, forehead, smile), axis=-1)
        return self._picture(_FLAT * (1 - depths), (_FLAT, _FLAT, _FLAT))

    def _beard(self) -> Floats:
        below_the_cheeks = ramp(self._y - (self._mouth + 1.5) - 0.09 * np.maximum(self._x - 3, 0) ** 2, 0.6, -0.8)
        above_the_throat = ramp(self._y, self._mouth - 6.5, self._mouth - 4) * ramp(self._z, -7, -4.5)
        bristles = 1 + 0.45 * noise(_SIZE, 0.6, seed=4)[self._painted]
        return np.asarray(below_the_cheeks * above_the_throat * bristles * (1 - self._mask("lips", 6)))

    def _spot(self, centre: tuple[float, float], radii: tuple[float, float]) -> Floats:
        x, y = (self._x - centre[0]) / radii[0], (self._y - centre[1]) / radii[1]
        return np.asarray(np.exp(-(x**2) - y**2) * self._front)

    def _crease(self, line: Line, width: float) -> Floats:
        """A dark groove between two light ridges, fading out at both ends."""
        near = np.flatnonzero((self._front > 0) & (abs(self._y) < 12) & (self._x < 8))
        places = np.stack([self._x[near], self._y[near]], axis=-1)
        points = np.concatenate([np.linspace(start, end, 16, endpoint=False) for start, end in pairwise(line)])
        distances, nearest = KDTree(points).query(places)
        across, taper = distances / width, np.sqrt(np.sin(np.pi * nearest / (len(points) - 1)).clip(0))
        depth = np.zeros(len(self._x))
        depth[near] = taper * (1.25 * np.exp(-(across**2)) - 0.25 * np.exp(-((across / 3) ** 2)))
        return depth

    def _mask(self, name: str, softness: float) -> Floats:
        stock = resized(read_picture(self._masks / f"mpfb_{name}.jpg")[..., 0], _SIZE)
        return np.asarray(blurred(stock, softness)[self._painted] / 255)

    def _picture(self, paint: Floats, background: Colour) -> Floats:
        picture = np.full((_SIZE, _SIZE, 3), background, dtype=float)
        picture[self._painted] = paint
        return picture


def _unwrap(mesh: Mesh, values: Floats) -> Floats:
    """A value of each vertex at each pixel of the texture, a little past every seam, and NaN elsewhere."""
    picture = np.full((_SIZE, _SIZE, 3), np.nan)
    for half in ([0, 1, 2], [0, 2, 3]):
        for uvs, corners in zip(mesh.uvs[:, half] * _SIZE - 0.5, values[mesh.quads[:, half]], strict=True):
            (left, top), (right, bottom) = np.floor(uvs.min(axis=0)), np.ceil(uvs.max(axis=0))
            rows, columns = np.mgrid[int(top) : int(bottom) + 1, int(left) : int(right) + 1]
            pixels = np.stack([columns, rows, np.ones_like(rows)], axis=-1)
            shares = pixels @ np.linalg.pinv(np.column_stack([uvs, np.ones(3)]))
            inside = (shares > -1e-6).all(axis=-1)
            picture[rows[inside], columns[inside]] = shares[inside] @ corners
    distance, nearest = distance_transform_edt(np.isnan(picture[..., 0]), return_indices=True)
    return np.where(distance[..., None] < 6, picture[*nearest], np.nan)
