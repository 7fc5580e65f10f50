"""Reads, filters and encodes textures, as rows of RGB or RGBA in 0..255."""

from pathlib import Path

import cv2
import numpy as np

from realact.motion.pose import Floats
from tools.build_character.geometry import Colour, ramp

_WEBP_QUALITY = 90


def read_picture(path: Path) -> Floats:
    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    return cv2.cvtColor(np.asarray(picture), cv2.COLOR_BGRA2RGBA).astype(float)


def as_webp(picture: Floats, lossless: bool = False) -> bytes:
    pixels = np.rint(picture).clip(0, 255).astype(np.uint8)[..., [2, 1, 0, 3][: picture.shape[2]]]
    quality = 101 if lossless else _WEBP_QUALITY
    return cv2.imencode(".webp", pixels, [cv2.IMWRITE_WEBP_QUALITY, quality])[1].tobytes()


def resized(picture: Floats, size: int) -> Floats:
    return np.asarray(cv2.resize(picture, (size, size), interpolation=cv2.INTER_CUBIC), dtype=float)


def blurred(picture: Floats, pixels: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), pixels), dtype=float)


def noise(size: int, grain: float, seed: int) -> Floats:
    """Blotches of about `grain` pixels, with a standard deviation of 1."""
    blotches = blurred(np.random.default_rng(seed).standard_normal((size, size)), grain)
    return np.asarray(blotches / blotches.std())


def lightness(picture: Floats) -> Floats:
    """Relative to the mean of what is opaque, and 1 where nothing is."""
    grey, alpha = picture[..., :3].mean(axis=-1) + 8, picture[..., 3]
    return np.asarray(1 + (grey / grey[alpha > 128].mean() - 1) * ramp(alpha, 20, 120))


def dyed(colour: Colour, shading: Floats, alpha: Floats) -> Floats:
    return np.dstack([shading[..., None] * colour, alpha])
