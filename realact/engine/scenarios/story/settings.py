"""The [story] table: a cast, and the steps of each scene. It holds nothing of how the script was worded."""

from typing import Literal, Self

from pydantic import Field, model_validator

from realact.base.settings import Settings
from realact.character.fuzzy_settings import FuzzySettings, Role, Warmth
from realact.character.personality import Personality
from realact.engine.scenarios.steps import ScriptStep
from realact.engine.scenarios.story.floor import Floor
from realact.messages.reflex import Reaction

Move = Literal["", "go", "behind", "follow", "back", "away", "enter", "leave", "face", "turn_away", "pace"]
Event = Literal["", "cry", "crash", "touch", "throw", "fall", "startle"]


class StoryStep(ScriptStep):
    """A step of a story, from this `line` of its script. It is a line of speech, a feeling, BML or an `action`.

    who: the character, or nobody if a thing does it.
    action: its name in the lexicon, which also gives `posture` (by body part), `move`, `event` and `mutual`.
    toward, place: the people, and the thing or direction, that its gesture, look and move are aimed at.
    joins: it starts with the step before.
    opens: it begins a paragraph, so spare time may go before it.
    in_a_crowd: it is written for everybody, and so not for somebody who is off the stage.
    unseen: it is part of a voice-over, which is only heard and needs nobody on the stage.
    """

    line: int
    who: str = ""
    action: str = ""
    toward: tuple[str, ...] = ()
    place: str = ""
    posture: dict[str, str] = {}  # noqa: RUF012 (pydantic copies it)
    move: Move = ""
    event: Event = ""
    mutual: bool = False
    joins: bool = False
    opens: bool = False
    in_a_crowd: bool = False
    unseen: bool = False

    def is_entrance_of(self, name: str) -> bool:
        return self.who == name and self.move == "enter"

    def brings_on(self, name: str) -> bool:
        """Return whether this step would bring them onto the stage by itself, if they were away."""
        return self.who == name and self.move in ("enter", "go", "behind")


class Scene(Settings):
    """One scene. If it `is_elsewhere`, those who have no part in it leave as it begins."""

    line: int
    title: str
    seconds: float | None = None
    is_elsewhere: bool = False
    steps: tuple[StoryStep, ...] = ()

    def first_needs(self) -> dict[str, StoryStep]:
        """Return who must be on the stage, each with the first step that says so. One may talk to a voice."""
        first: dict[str, StoryStep] = {}
        voices = set()
        for step in self.steps:
            if step.unseen:
                voices.add(step.who)
            elif not step.feel:
                doer = (step.who,) if step.who and not step.in_a_crowd else ()
                toward = step.toward if len(step.toward) < 3 else ()
                for name in *doer, *(each for each in toward if each not in voices):
                    first.setdefault(name, step)
        return first


class StoryCharacter(Settings):
    """One of the cast. `meanings` are what their part shows, the strongest first, and `given` is what the author set.

    `habits` are the idle gestures that they may make, and `place` is where they start.
    """

    name: str
    avatar: str
    skeleton: Literal["woman", "man"]
    eye_height: float
    colour: str
    personality: Personality
    role: Role
    warmth: Warmth
    reaction: Reaction
    place: str = ""
    meanings: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    habits: tuple[str, ...] = ()

    @property
    def has_a_spot(self) -> bool:
        return self.place not in ("", "offstage")


class StorySettings(Settings):
    """A story that is ready to play. `places` gives the author's spot for a thing, as a direction or as x and z.

    If it `waits`, it begins at the command `start`.
    """

    title: str = ""
    cast: tuple[StoryCharacter, ...] = ()
    places: dict[str, str] = Field(default_factory=dict)
    scenes: tuple[Scene, ...] = ()
    waits: bool = False

    @model_validator(mode="after")
    def _names_only_its_cast(self) -> Self:
        names = {each.name for each in self.cast}
        for step in (step for scene in self.scenes for step in scene.steps):
            if not names.issuperset(filter(None, (step.who, *step.toward))):
                raise ValueError(f"the step of line {step.line} names somebody who is not in the cast.")
        return self

    def floor(self) -> Floor:
        """Return a floor that is wide enough to show every spot that the author has given."""
        usual = Floor(len(self.cast))
        places = [*self.places.values(), *(each.place for each in self.cast if each.has_a_spot)]
        return Floor(len(self.cast), max((abs(usual.point(place)[0]) for place in places), default=0.0))


def overruled(rules: FuzzySettings, role: Role | None, warmth: Warmth | None) -> FuzzySettings:
    """Return the rules with an author's role or warmth as the verdict of every one."""
    verdicts = {key: (role or was, warmth or felt) for key, (was, felt) in rules.personality_rules.items()}
    return rules.model_copy(update={"personality_rules": verdicts})
