"""Cuts a top, trousers and shoes from MakeHuman's outfits, and keeps the skin that they leave bare."""

from dataclasses import dataclass, replace

import numpy as np

from tools.build_character.accessory import Accessory, Fitter
from tools.build_character.geometry import Mask, Y, Z, blend, mirrored_left, ramp
from tools.build_character.mesh import Material, Mesh, Part
from tools.build_character.pictures import lightness
from tools.build_character.recipes import Outfit
from tools.build_character.rig import Rig

_SHOULDER_TRIM = 0.22
_DRAPING_ROUNDS = 150
_BUTTON_RADIUS, _BUTTON_SPACING = 0.005, 0.08


@dataclass(frozen=True)
class Dressed:
    """The clothes and the bare skin. There is no body under the clothes, so nothing can poke through them."""

    top: Part
    buttons: Part
    trousers: Part
    shoes: Part
    skin: Mesh


def dress(fitter: Fitter, outfit: Outfit) -> Dressed:
    top, trousers, shoes = map(fitter.fit, (outfit.top, outfit.trousers, outfit.shoes))
    rig = fitter.rig
    shirt = _with_soft_shoulders(top.mesh.only(_upper_garment(top.mesh, rig)), rig)
    shirt = _lengthened(_draped(shirt.subdivided(), rig), rig) if outfit.rounded else shirt
    plain = Material("Top", "cloth", 0.85, outfit.top_colour, bumps=top.picture("Normal"), two_sided=True)
    legs = trousers.mesh.only(~_upper_garment(trousers.mesh, rig))
    denim = Material(
        "Trousers",
        "cloth",
        0.9,
        picture=lightness(trousers.picture())[..., None] ** 0.6 * outfit.trouser_colour,
        bumps=trousers.picture("Normal"),
    )
    below_the_socks = shoes.mesh.only(shoes.mesh.corners[..., 1].max(axis=1) < rig.at("LeftFoot")[1] + 0.045)
    heights = below_the_socks.corners[..., 1]
    on_the_floor = -heights.min() * ramp(shoes.mesh.positions[:, 1:2], heights.min() + 0.05, heights.min()) * Y
    leather = lightness(shoes.picture())[..., None] ** 0.7 * outfit.shoe_colour
    return Dressed(
        Part("Top", shirt, plain),
        _buttons(shirt, rig),
        Part("Trousers", legs, denim),
        Part("Shoes", below_the_socks.moved(on_the_floor), Material("Shoes", "plain", 0.55, picture=leather)),
        _bare_skin(fitter, top),
    )


def _upper_garment(outfit: Mesh, rig: Rig) -> Mask:
    """The panels that reach above the waist or out along the arms."""
    panels, (x, y, _) = outfit.panels(), outfit.centres.T
    return np.isin(panels, panels[(y > rig.at("Spine")[1] + 0.06) | (abs(x) > 0.3)])


def _with_soft_shoulders(shirt: Mesh, rig: Rig) -> Mesh:
    """A hanging arm swings the cloth above its joint outward, like a pad. Less cloth and softer weights help."""
    from_joint = mirrored_left(shirt.positions) - rig.at("LeftArm")
    near = ramp(np.linalg.norm(from_joint, axis=1), 0.17, 0.08)
    cap = near * ramp(from_joint @ (0.5, 0.85, 0), -0.01, 0.05) * ramp(from_joint[:, 0], -0.06, 0.01)
    inward = -from_joint * np.where(shirt.positions[:, :1] < 0, (-1, 1, 1), 1)
    shirt = shirt.moved(_SHOULDER_TRIM * cap[:, None] * inward)
    edge = np.linalg.norm(shirt.corners[:, 0] - shirt.corners[:, 1], axis=1).mean()
    rounds = round((0.03 / edge) ** 2)
    return replace(shirt, weights=blend(shirt.weights, shirt.smooth(shirt.weights, rounds), near))


def _draped(shirt: Mesh, rig: Rig) -> Mesh:
    """Fills the hollows of the front, as hanging cloth does."""
    x, y, z = shirt.positions.T
    front = ramp(abs(x), 0.15, 0.11) * ramp(y, rig.at("Spine2")[1] + 0.02, rig.at("Spine2")[1] - 0.02) * (z > 0.03)
    depths = z
    for _ in range(_DRAPING_ROUNDS):
        depths = depths + front * np.maximum(shirt.smooth(depths) - depths, 0)
    return shirt.moved((shirt.smooth(depths - z, 3))[:, None] * Z)


def _lengthened(shirt: Mesh, rig: Rig) -> Mesh:
    """Lets the hem down over the trousers. Smoothing draws it up, and there is no body behind the gap."""
    x, y, _ = shirt.positions.T
    waist = rig.at("Spine")[1]
    low = (ramp(y, waist + 0.04, waist - 0.04) * (abs(x) < 0.3))[:, None]
    return shirt.moved(low * (0.006 * shirt.normals() - 0.022 * Y))


def _buttons(shirt: Mesh, rig: Rig) -> Part:
    front = np.unique(shirt.quads[(abs(shirt.centres[:, 0]) < 0.008) & (shirt.centres[:, 2] > rig.at("Spine")[2])])
    _, y, z = shirt.positions[front].T
    heights = np.arange(rig.at("Spine2")[1] - 0.02, y.min() + 0.04, -_BUTTON_SPACING)
    nearest = np.argsort(abs(y - heights[:, None]), axis=1, kind="stable")[:, :8]
    seats = front[nearest[:, 0]]
    centres = heights[:, None] * Y + (z[nearest].max(axis=1, keepdims=True) + 0.002) * Z
    around = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    rim = _BUTTON_RADIUS * np.column_stack([np.cos(around), np.sin(around), np.full(12, -0.2)])
    button = np.vstack([rim, np.zeros(3)])
    fan = np.array([(12, corner, corner + 1, (corner + 2) % 12) for corner in range(0, 12, 2)])
    quads = np.concatenate([fan + number * len(button) for number in range(len(seats))])
    weights = np.repeat(shirt.weights[seats], len(button), axis=0)
    mesh = Mesh((centres[:, None] + button).reshape(-1, 3), quads, np.zeros((len(quads), 4, 2)), weights)
    return Part("Buttons", mesh, Material("Buttons", "plain", 0.35, (214, 216, 214)))


def _bare_skin(fitter: Fitter, top: Accessory) -> Mesh:
    human = fitter.human
    body = Mesh(human.positions, human.quads, human.uvs, fitter.rig.weights, human.morphs)
    x, y, _ = body.centres.T
    in_trousers = (y < fitter.rig.at("Spine")[1]) & (abs(x) < 0.3)
    # The stock outfits leave more of the chest than shows, and a shrug would push it through the cloth.
    across, height, _ = mirrored_left(body.positions - fitter.rig.at("Neck")).T
    under_the_collar = ramp(height, 0.01, -0.06) * (across < 0.2)
    body = body.moved(-0.011 * under_the_collar[:, None] * body.normals())
    return body.only(~(np.isin(body.quads, top.covers).all(axis=1) | in_trousers))
