"""Makes a shot of every gesture and expression at its peak, as the site's character would show it."""

from realact.character.affect import BASIC_EMOTIONS, CALM, Affect
from realact.character.style import style_of
from realact.engine.behaviours.expression import INTENSITY, ActionUnits, action_units, with_teeth
from realact.engine.behaviours.face import SIGNALS
from realact.motion.performer import Performer, Span
from realact.site.loading import Site
from realact.web.render.shots import Shot

_SETTLED = 2.0
_FROM_THE_START = Span(0.0, 0.5)


def gesture_shots(site: Site) -> list[Shot]:
    shots = []
    for lexeme, gesture in site.catalogue.items():
        performer = _at_rest(site)
        performer.gesture(lexeme, [_SETTLED + time for time in gesture.sync.values()])
        shots.append(Shot(performer.pose(_SETTLED + gesture.sync["stroke"]), lexeme))
    return shots


def emotion_shots(site: Site) -> list[Shot]:
    personality = site.config.character.personality
    faces: dict[str, ActionUnits] = {"calm": {}}
    faces |= {name: action_units(personality, Affect.of({name: 1.0})) for name in BASIC_EMOTIONS}
    for name, signal in SIGNALS.items():
        units = {au: amount * INTENSITY.at(personality) for au, amount in signal.units.items()}
        faces[name.replace("_", " ")] = with_teeth(units)
    shots = []
    for name, units in faces.items():
        performer = _at_rest(site)
        performer.face(units, _FROM_THE_START)
        shots.append(Shot(performer.pose(_SETTLED), name))
    return shots


def _at_rest(site: Site) -> Performer:
    config = site.config
    performer = Performer(site.gesture_files, config.stage.skeleton, config.seed)
    performer.rest(style_of(config.character.personality, CALM), _FROM_THE_START)
    performer.gaze("visitor", _FROM_THE_START)
    # After one blink of ours the performer holds back its own, which would spoil a picture.
    performer.face({45: 1.0}, Span(0.0, 0.1, 0.1, 0.2))
    return performer
