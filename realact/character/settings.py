"""The [character] and [emotion] tables."""

import math
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from realact.base.settings import Settings
from realact.character.affect import BasicEmotion, basic_emotion
from realact.character.expressivity_scales import MOST_REPEATS
from realact.character.personality import NEUTRAL, Personality
from realact.character.reflex_tree import STAND_IN, Tree
from realact.character.repertoire import Repertoire, language_code

Signed = Annotated[float, Field(ge=-1, le=1)]
Need = Literal["safety", "belonging", "esteem"]


class Trigger(Settings):
    """An event's effect on emotion: a push that lasts `seconds`, weighted by the need that it touches."""

    need: Need
    valence: Signed = 0.0
    arousal: Signed = 0.0
    seconds: float = Field(0.6, ge=0.05, le=60)


# By the name of a cue, a phase or an event of the game. The signs are RealAct's; the sizes are stand-ins,
# because its model's own sizes contradict its ranking of the needs.
TRIGGERS = {
    "too_close": Trigger(need="safety", valence=-1, arousal=1),
    "startle": Trigger(need="safety", valence=-0.3, arousal=1),
    "arrive": Trigger(need="belonging", valence=0.2, arousal=0.4),
    "smile": Trigger(need="belonging", valence=1),
    "wave": Trigger(need="belonging", valence=1),
    "visitor_wins": Trigger(need="belonging", valence=1),
    "visitor_loses": Trigger(need="belonging", valence=-0.6),
    "win": Trigger(need="esteem", valence=1),
    "lose": Trigger(need="esteem", valence=-1),
    "ready": Trigger(need="esteem", arousal=0.4),
    "go": Trigger(need="esteem", arousal=0.6),
    "wait": Trigger(need="esteem", arousal=-0.5),
    "rally": Trigger(need="esteem", valence=0.9, arousal=0.6),
    "withdraw": Trigger(need="esteem", valence=-0.4, arousal=-1),
}


Weight = Annotated[float, Field(ge=-10, le=10)]
Influence = dict[Annotated[BasicEmotion, BeforeValidator(basic_emotion)], tuple[Weight, Weight, Weight, Weight, Weight]]
# Stand-in for García-Rojas's personality-emotion matrix, which is lost: each emotion's weights on O, C, E, A and N.
INFLUENCE: Influence = {
    "happy": (0.0, 0.0, 1.0, 0.5, -0.5),
    "sad": (0.0, 0.0, -0.5, 0.0, 1.0),
    "angry": (0.0, 0.0, 0.0, -1.0, 0.5),
    "fear": (0.0, 0.0, 0.0, 0.0, 1.0),
    "disgust": (0.0, 0.0, 0.0, -0.5, 0.5),
    "surprise": (0.5, 0.0, 0.0, 0.0, 0.5),
}


class NeedWeights(Settings):
    """The weight that each need gives to its triggers."""

    safety: float = Field(0.8, ge=0, le=10)
    belonging: float = Field(0.5, ge=0, le=10)
    esteem: float = Field(0.42, ge=0, le=10)


class EmotionSettings(Settings):
    """The [emotion] table."""

    decay_seconds: float = Field(7.0, ge=0.1, le=3600)
    habituation: float = Field(0.15, ge=0, le=10)
    internal: float = Field(0.12, ge=0, le=1)
    mood: float = Field(0.04, ge=0, le=1)
    mood_seconds: float = Field(60.0, ge=1, le=86400)
    needs: NeedWeights = NeedWeights()
    influence: Influence = INFLUENCE
    triggers: dict[str, Trigger] = TRIGGERS

    @field_validator("triggers")
    @classmethod
    def _add_to_built_in(cls, triggers: dict[str, Trigger]) -> dict[str, Trigger]:
        return TRIGGERS | {name.lower(): trigger for name, trigger in triggers.items()}

    @field_validator("influence")
    @classmethod
    def _over_built_in(cls, rows: Influence) -> Influence:
        return INFLUENCE | rows

    def proneness(self, personality: Personality, emotion: BasicEmotion) -> float:
        """Return how prone a personality is to an emotion, which is 1 for the neutral one."""
        pull = math.fsum(
            weight * trait for weight, trait in zip(self.influence[emotion], personality.ocean, strict=True)
        )
        return max(0.0, 1 + 0.5 * pull)


class _Traits(Settings):
    openness: Signed = 0.0
    conscientiousness: Signed = 0.0
    extraversion: Signed = 0.0
    agreeableness: Signed = 0.0
    neuroticism: Signed = 0.0


def _read_personality(written: Any) -> Any:
    if isinstance(written, dict):
        return Personality(**_Traits.model_validate(written).model_dump())
    if isinstance(written, Personality):
        return written
    return Personality.parse(",".join(map(str, written)) if isinstance(written, list) else str(written))


class PersonalityEffects(Settings):
    """Switches for what personality affects. A part that is switched off behaves as the neutral type does."""

    emotion: bool = True
    gaze: bool = True
    gesture: bool = True
    face: bool = True


class ExpressivitySettings(Settings):
    """A cloned expressivity. What is left out comes from the personality. `adopt` is how far it copies its partner."""

    spatial_extent: Signed | None = None
    temporal_extent: Signed | None = None
    repetition: Annotated[int, Field(ge=0, le=MOST_REPEATS)] | None = None
    power: Signed | None = None
    fluidity: Signed | None = None
    activation: Signed | None = None
    adopt: float = Field(0.0, ge=0, le=1)


class CharacterSettings(Repertoire):
    """The [character] table. `speaks` switches its lines on, and they are in `language`, by default the stage's."""

    name: str = Field("character", pattern=r"^[\w.-]{1,64}$")
    personality: Annotated[Personality, BeforeValidator(_read_personality)] = NEUTRAL
    personality_affects: PersonalityEffects = PersonalityEffects()
    expressivity: ExpressivitySettings = ExpressivitySettings()
    # Table 3.3 and the thesis's text disagree on this.
    stable_leans: Literal["forward", "back"] = "forward"
    reflex_tree: Tree = STAND_IN
    eye_follow: float = Field(0.15, ge=0, le=1)
    speaks: bool = True
    language: Annotated[str, AfterValidator(language_code)] | None = None
