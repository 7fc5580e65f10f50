"""Builds the eyes, brows, lashes, teeth and tongue."""

import numpy as np

from realact.motion.pose import Floats
from tools.build_character.accessory import Fitter
from tools.build_character.geometry import Colour, Y, Z, blend, ramp
from tools.build_character.mesh import Material, Mesh, Part
from tools.build_character.pictures import blurred, dyed
from tools.build_character.recipes import Recipe
from tools.build_character.rig import SIDES, rigid

_IRIS = 0.47  # Of the eyeball's radius: a little larger than life, which reads as friendly.
_EYE_SEGMENTS = 24
_EYE_PIXELS = 512


def eyes(fitter: Fitter, colour: Colour) -> Part:
    """The stock eyes have no texture to speak of, so these are the front of two spheres."""
    from_front = np.concatenate([np.linspace(1e-3, 0.6, 7), np.linspace(0.78, 2, 7)])
    polar, around = np.meshgrid(from_front, np.arange(_EYE_SEGMENTS) * 2 * np.pi / _EYE_SEGMENTS, indexing="ij")
    sphere = np.stack([np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)], axis=-1)
    grid = np.arange(polar.size).reshape(polar.shape)
    beside = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], grid[1:], beside[1:], beside[:-1]], axis=-1).reshape(-1, 4)

    human, at = fitter.human, fitter.rig.at
    socket = np.linalg.norm(human.positions[human.groups["helper-l-eye"]] - at("LeftEye"), axis=1).mean()
    cornea = 1 + 0.03 * ramp(polar, 0.6, 0)
    ball = (0.96 * socket * cornea[..., None] * sphere).reshape(-1, 3)
    uvs = (0.5 + sphere[..., :2] * (0.5, -0.5)).reshape(-1, 2)[quads]
    mesh = Mesh(
        np.concatenate([at(f"{side}Eye") + ball for side in SIDES]),
        np.concatenate([quads, quads + len(ball)]),
        np.concatenate([uvs, uvs]),
        np.concatenate([rigid(f"{side}Eye", len(ball)) for side in SIDES]),
    )
    return Part("Eyes", mesh, Material("Eyes", "eye", 0.15, picture=_eye_picture(colour)))


def _eye_picture(colour: Colour) -> Floats:
    across, down = np.meshgrid(*[np.linspace(-1, 1, _EYE_PIXELS)] * 2)
    radius, angle = np.hypot(across, down) / _IRIS, np.arctan2(down, across)
    random = np.random.default_rng(1)
    waves = [np.sin(n * angle + random.uniform(0, 7) + radius * random.uniform(-2, 2)) for n in range(11, 110, 7)]
    lit_from_above = 1 + 0.7 * down  # Light that enters at the top lands on the bottom of the iris.
    iris = (1.25 - 0.35 * radius + 0.5 * np.mean(waves, axis=0)) * (1 - 0.65 * ramp(radius, 0.78, 1))
    picture = (iris * lit_from_above)[..., None] * colour
    picture = blend(picture, (8, 6, 6), ramp(radius, 0.47, 0.39))
    picture = blend(picture, (226, 223, 220), ramp(radius, 0.96, 1.07))
    return blend(picture, (216, 180, 172), ramp(radius, 1.5, 2.3))


def brows(fitter: Fitter, recipe: Recipe) -> Part:
    accessory = fitter.fit(recipe.brows, on_face=True)
    # Brows carry half of an expression, so they are thickened until they read from across a room.
    alpha = np.minimum(recipe.brow_density * blurred(accessory.picture()[..., 3], 0.8), 228)
    picture = dyed(recipe.brow_colour, np.ones_like(alpha), alpha)
    clear_of_the_skin = accessory.mesh.moved(0.0012 * Z)
    return Part("Brows", clear_of_the_skin, Material("Brows", "card", 1, picture=picture))


def lashes(fitter: Fitter, recipe: Recipe) -> Part:
    accessory = fitter.fit("Eyelashes01", on_face=True)
    mesh, alpha = accessory.mesh, recipe.lash_density * blurred(accessory.picture()[..., 3], 5)
    blink = mesh.morphs["eyeBlinkLeft"] + mesh.morphs["eyeBlinkRight"]
    upper = mesh.only(blink[mesh.quads, 1].mean(axis=1) < -0.0008)  # Lower lashes read as tired eyes.
    picture = dyed((28, 20, 17), np.ones_like(alpha), alpha)
    return Part("Lashes", upper, Material("Lashes", "card", 1, picture=picture))


def mouth(fitter: Fitter) -> list[Part]:
    teeth, tongue = fitter.fit("Teeth_Base", on_face=True), fitter.fit("tongue01", on_face=True)
    # A grin should show the upper row from gum to edge, and little else. The stock teeth are short and sit low,
    # so they are lengthened upward, and rise toward the back as the corners of a smile do.
    lower_row = teeth.mesh.morphs["jawOpen"][:, 1:2] < -0.002
    _, height, depth = teeth.mesh.positions.T
    incisors = ~lower_row[:, 0] & (depth > depth.max() - 0.004)
    lift = -0.0013 + 0.5 * (height - height[incisors].min()).clip(0, 0.008) + 0.14 * (depth.max() - depth)
    rows = teeth.mesh.moved(np.where(lower_row, (0, -0.004, -0.002), lift[:, None] * Y + 0.0015 * Z))
    front = rows.positions[:, 2].max()
    rows = rows.only(rows.centres[:, 2] > front - 0.034)  # The molars never show.

    def in_shadow(mesh: Mesh, light: float) -> Floats:
        near_the_lips = ramp(mesh.positions[:, 2:] - front, -0.032, -0.001) ** 1.5
        return np.asarray(light * (0.04 + 0.96 * near_the_lips) * np.ones(3))

    enamel = teeth.picture()[..., :3] * (1.22, 1.2, 1.14)
    flesh = tongue.picture()[..., :3]
    return [
        Part("Teeth", rows, Material("Teeth", "plain", 0.35, picture=enamel), in_shadow(rows, 1)),
        Part("Tongue", tongue.mesh, Material("Tongue", "plain", 0.4, picture=flesh), in_shadow(tongue.mesh, 0.6)),
    ]
