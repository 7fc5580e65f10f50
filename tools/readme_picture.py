"""Draws the README's picture again: python tools/readme_picture.py"""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from realact.character.affect import CALM
from realact.character.personality import Personality
from realact.character.style import style_of
from realact.engine.behaviours.face import SIGNALS
from realact.motion.performer import Performer, Span
from realact.web.render import Studio
from realact.web.render.renderer import Image, Size
from realact.web.render.text_overlay import write

PICTURE = Path(__file__).resolve().parent.parent / "docs/images/characters.jpg"


class Panel(NamedTuple):
    avatar: str
    face: dict[int, float]
    personality: str = "neutral"
    gesture: str | None = None
    label: str = ""


GESTURES = (
    Panel("woman", SIGNALS["smile"].units, "HEHS", "WAVE", "An extravert waves"),
    Panel("woman", {1: 0.3, 12: 0.2}, "LELS", "WAVE", "An introvert waves"),
    Panel("man", SIGNALS["greeting"].units, "neutral", "SCISSORS", "Scissors"),
    Panel("man", {2: 0.4, 6: 0.6, 12: 0.8, 25: 0.7, 26: 0.2}, "HEHS", "CHEER", "A win"),
)
FACES = (
    *(Panel("woman", SIGNALS[name].units) for name in ("glad_for_you", "alarm", "grudging")),
    *(Panel("man", SIGNALS[name].units) for name in ("withdraw", "puzzled", "glad_for_you")),
)


def draw(studio: Studio, panel: Panel, view: str, size: Size) -> Image:
    performer, settled, moment = Performer(skeleton=panel.avatar), Span(0.0, 0.5), 2.0
    performer.rest(style_of(Personality.parse(panel.personality), CALM), settled)
    performer.gaze("visitor", settled)
    performer.face(panel.face, settled)
    if panel.gesture:
        sync = performer.catalogue[panel.gesture].sync
        performer.gesture(panel.gesture, list(sync.values()))
        moment = sync["strokeEnd"]
    studio.load(panel.avatar)
    # Drawn at twice the size, for smoother hair and lashes.
    large = studio.draw(performer.pose(moment), 0, view, (2 * size[0], 2 * size[1]))
    picture = cv2.resize(large, size, interpolation=cv2.INTER_AREA).astype(np.uint8)
    write(picture, [panel.label], "bottom", 16)
    return picture


if __name__ == "__main__":
    with Studio() as studio:
        gestures = [draw(studio, panel, "front", (360, 400)) for panel in GESTURES]
        faces = [draw(studio, panel, "face", (240, 250)) for panel in FACES]
    cv2.imwrite(str(PICTURE), np.vstack([np.hstack(gestures), np.hstack(faces)]), [cv2.IMWRITE_JPEG_QUALITY, 90])
