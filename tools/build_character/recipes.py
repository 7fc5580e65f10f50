"""Defines what the two characters look like. Every number here was chosen by eye."""

from dataclasses import dataclass

from tools.build_character.geometry import Colour


@dataclass(frozen=True)
class Complexion:
    """The colouring of a character's skin and face."""

    skin: Colour
    lips: Colour
    blush: float
    eye_shadow: float
    stubble: float


@dataclass(frozen=True)
class Hair:
    """A hairstyle.

    `volume` lifts it off the scalp. `contrast` is how much of the stock texture's shading is kept.
    """

    asset: str
    colour: Colour
    volume: float
    contrast: float
    rounded: bool
    swept_aside: bool = False


@dataclass(frozen=True)
class Outfit:
    """A character's clothes.

    The top and the trousers may come from different stock outfits. `rounded` smooths a coarse top.

    `undershirt` is painted on the chest, where a low neckline would show it.
    """

    top: str
    top_colour: Colour
    rounded: bool
    trousers: str
    trouser_colour: Colour
    shoes: str
    shoe_colour: Colour
    undershirt: Colour | None = None


@dataclass(frozen=True)
class Recipe:
    """The whole description of one character's appearance.

    `shape` mixes in MakeHuman's targets, where * stands for both sides. `resting_face` mixes in ARKit's.

    A trace of `child` gives a larger head and a softer face.
    """

    height: float
    female: float
    child: float
    origins: dict[str, float]
    shape: dict[str, float]
    resting_face: dict[str, float]
    complexion: Complexion
    iris: Colour
    brows: str
    brow_colour: Colour
    brow_density: float
    lash_density: float
    hair: Hair
    outfit: Outfit


# The stock face is stern and the stock shoulders are a swimmer's.
_APPROACHABLE = {
    "head/head-age-decr": 0.4,
    "eyebrows/eyebrows-angle-up": 0.35,
    "eyebrows/eyebrows-trans-up": 0.35,
    "eyes/*-eye-scale-incr": 0.8,
    "eyes/*-eye-bag-decr": 0.4,
    "ears/*-ear-flap-decr": 0.5,
    "ears/*-ear-scale-decr": 0.3,
    "nose/nose-scale-vert-decr": 0.2,
    "mouth/mouth-angles-up": 0.6,
    "mouth/mouth-lowerlip-volume-decr": 0.35,
    "mouth/mouth-scale-depth-decr": 0.15,
    "hands/*-hand-fingers-diameter-incr": 0.35,
    "torso/measure-shoulder-dist-decr": 0.5,
    "torso/torso-vshape-decr": 0.3,
    "arms/*-upperarm-shoulder-muscle-decr": 0.5,
}
_AT_EASE = {"mouthShrugLower": 0.2, "browInnerUp": 0.12, "eyeSquint": 0.08, "eyeBlink": 0.06, "mouthSmile": 0.2}

RECIPES = {
    "woman": Recipe(
        height=1.66,
        female=1.0,
        child=0.12,
        origins={"caucasian": 0.5, "african": 0.2, "asian": 0.3},
        shape=_APPROACHABLE
        | {
            "head/head-oval": 0.3,
            "mouth/mouth-upperlip-volume-decr": 0.2,
            "macrodetails/universal-female-young-averagemuscle-minweight": 0.15,
            "breast/breast-point-decr": 0.6,
            "hip/hip-scale-horiz-decr": 0.2,
            "legs/measure-calf-circ-incr": 0.5,
            "legs/measure-knee-circ-incr": 0.5,
            "feet/measure-ankle-circ-incr": 0.7,
            "arms/measure-upperarm-circ-incr": 0.3,
            "eyes/*-eye-corner2-down": 0.15,
            "eyebrows/eyebrows-angle-up": 0.5,
            "eyebrows/eyebrows-trans-up": 0.45,
            "cheek/*-cheek-bones-incr": 0.25,
            "chin/chin-width-decr": 0.2,
            "nose/nose-scale-horiz-decr": 0.25,
            "nose/nose-volume-decr": 0.2,
            "mouth/mouth-scale-horiz-incr": 0.05,
            "neck/neck-scale-horiz-decr": 0.5,
            "neck/neck-scale-vert-decr": 0.3,
        },
        resting_face=_AT_EASE,
        complexion=Complexion((222, 174, 146), (190, 104, 102), blush=0.45, eye_shadow=0.4, stubble=0),
        iris=(104, 74, 42),
        brows="eyebrow001",
        brow_colour=(62, 46, 38),
        brow_density=1.25,
        lash_density=2.6,
        hair=Hair("bob02", (72, 48, 37), volume=0.01, contrast=1.0, rounded=True, swept_aside=True),
        outfit=Outfit(
            "female_elegantsuit01",
            (40, 128, 140),
            True,
            "female_casualsuit01",
            (48, 58, 82),
            "shoes01",
            (70, 50, 42),
            (232, 234, 236),
        ),
    ),
    "man": Recipe(
        height=1.77,
        female=0.1,
        child=0.08,
        origins={"caucasian": 0.4, "african": 0.45, "asian": 0.15},
        shape=_APPROACHABLE
        | {
            "head/head-oval": 0.15,
            "arms/*-upperarm-shoulder-muscle-decr": 1.0,
            "arms/*-upperarm-muscle-decr": 0.4,
            "chin/chin-width-incr": 0.2,
            "forehead/forehead-scale-vert-decr": 0.3,
        },
        resting_face=_AT_EASE,
        complexion=Complexion((184, 134, 104), (158, 96, 88), blush=0.25, eye_shadow=0.2, stubble=0.14),
        iris=(84, 56, 34),
        brows="eyebrow009",
        brow_colour=(44, 37, 34),
        brow_density=1.15,
        lash_density=1.1,
        hair=Hair("short01", (44, 36, 33), volume=0.015, contrast=0.7, rounded=False),
        outfit=Outfit(
            "male_casualsuit01", (156, 180, 210), False, "male_casualsuit01", (56, 60, 74), "shoes01", (66, 48, 40)
        ),
    ),
}
