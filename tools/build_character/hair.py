"""Builds hair from a stock style, rounded off and given strands finer than its small texture has."""

from dataclasses import replace

import cv2
import numpy as np

from realact.motion.pose import Floats
from tools.build_character.accessory import Fitter
from tools.build_character.geometry import Y, Z, ramp
from tools.build_character.mesh import Material, Part
from tools.build_character.pictures import blurred, dyed, lightness, noise, resized
from tools.build_character.recipes import Hair
from tools.build_character.rig import rigid

_SIZE = 1024
_STRAND_PIXELS = 18
_SKULL_BEHIND_EYES = 0.07
_SKULL_OVAL = 1.2  # Its length over its width.
_SWEEP = (-0.08, -0.03, 0, 0.025, 0.05, 0.075, 0.1), (8, 26, 42, 44, 28, 8, 0)  # Height over the eyes: degrees.


def hair(fitter: Fitter, style: Hair) -> Part:
    """Both styles end above the collar, so they can follow the head alone and never cut through it."""
    accessory = fitter.fit(style.asset)
    mesh = accessory.mesh.subdivided() if style.rounded else accessory.mesh
    skull = fitter.rig.at("LeftEye") * (Y + Z) - _SKULL_BEHIND_EYES * Z
    around_skull = (mesh.positions - skull) * (1 + style.volume)
    if style.swept_aside:
        around_skull = _fringe_swept_aside(around_skull)
    mesh = replace(mesh, positions=skull + around_skull, weights=rigid("Head", len(around_skull)))
    return Part("Hair", mesh, Material("Hair", "hair", 0.6, picture=_with_strands(accessory.picture(), style)))


def _fringe_swept_aside(points: Floats) -> Floats:
    """The stock bob hides the right eye and brow. This slides its fringe round the head, towards the ear."""
    x, y, z = points.T
    radius, bearing = np.hypot(x * _SKULL_OVAL, z), np.degrees(np.arctan2(x * _SKULL_OVAL, z))
    in_fringe = ramp(bearing, -125, -15) * ramp(bearing, 34, 22)
    bearing = np.radians(bearing - in_fringe * np.interp(y, *_SWEEP))
    return np.column_stack([radius * np.sin(bearing) / _SKULL_OVAL, y, radius * np.cos(bearing)])


def _with_strands(stock: Floats, style: Hair) -> Floats:
    shading, alpha = resized(lightness(stock), _SIZE).clip(0.05), resized(stock[..., 3], _SIZE) / 255
    strands = _combed(noise(_SIZE, 0.7, seed=1), _grain(shading))
    # Strands run on past the edge and gaps run in from it, which breaks up a hairline that is too neat.
    edge = blurred(alpha, 2.5)
    alpha = ramp(edge + 0.8 * edge * (1 - edge) * strands, 0.05, 0.95)
    return dyed(style.colour, shading**style.contrast * (1 + 0.11 * strands), 255 * alpha)


def _grain(shading: Floats) -> Floats:
    """The direction in which the picture changes least, which is the way the hair lies."""
    down, across = np.array(np.gradient(shading))
    angle = 0.5 * np.arctan2(blurred(2 * across * down, 10), blurred(across**2 - down**2, 10)) + np.pi / 2
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def _combed(speckle: Floats, grain: Floats) -> Floats:
    pixels = np.stack(np.meshgrid(np.arange(_SIZE), np.arange(_SIZE)), axis=-1)
    smeared = np.zeros_like(speckle)
    for step in range(-_STRAND_PIXELS, _STRAND_PIXELS + 1):
        x, y = np.moveaxis(pixels + step * grain, -1, 0).astype(np.float32)
        smeared += cv2.remap(speckle, x, y, cv2.INTER_LINEAR)
    return np.asarray(smeared / smeared.std())
