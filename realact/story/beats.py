"""A story once it has been read: its cast, and the beats of each scene. It holds nothing of how it was written."""

from dataclasses import dataclass
from pathlib import Path

from realact.character.affect import BasicEmotion
from realact.character.fuzzy import StoryRole
from realact.character.fuzzy_settings import FuzzySettings
from realact.character.personality import Personality
from realact.messages.reflex import Reaction
from realact.messages.style import Catalogue
from realact.realizers.stage_settings import StageSettings
from realact.story.lexicon import LexiconAction


@dataclass(frozen=True, slots=True, kw_only=True)
class _Beat:
    """joins: it starts with the beat before.
    opens: it begins a paragraph, so spare time may go before it.
    in_a_crowd: it is written for everybody, and so not for somebody who is off the stage.
    unseen: it is part of a voice-over, which is only heard and needs nobody on the stage.
    """

    line: int
    who: str
    joins: bool = False
    opens: bool = False
    in_a_crowd: bool = False
    unseen: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Deed(_Beat):
    """`who` is empty when a thing does it. `toward` has people, and `place` is a thing's name or a direction."""

    name: str
    action: LexiconAction
    toward: tuple[str, ...] = ()
    place: str = ""
    pace: float = 1.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Line(_Beat):
    text: str
    toward: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Feeling(_Beat):
    """It lasts until the scene ends or another replaces it. No `emotion` is calm."""

    emotion: BasicEmotion | None
    level: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Direction(_Beat):
    """The author's own BML."""

    xml: str


Beat = Deed | Line | Feeling | Direction


@dataclass(frozen=True, slots=True)
class Scene:
    """If it `is_elsewhere`, those who have no part in it leave as it begins."""

    line: int
    title: str
    seconds: float | None
    is_elsewhere: bool
    beats: tuple[Beat, ...]


@dataclass(frozen=True, slots=True)
class Member:
    """`meanings` are what their part shows, the strongest first, and `given` is what the author set.

    `habits` are the idle gestures that they may make.
    """

    name: str
    avatar: str
    colour: str
    personality: Personality
    rules: FuzzySettings
    part: StoryRole
    reaction: Reaction
    place: str
    meanings: tuple[str, ...]
    given: tuple[str, ...]
    habits: Catalogue

    @property
    def stage(self) -> StageSettings:
        return StageSettings.from_table({"avatar": self.avatar}, self.name)

    @property
    def skeleton(self) -> str:
        return self.stage.skeleton


@dataclass(frozen=True, slots=True)
class Gloss:
    """A phrase and what was made of it. With no `name`, it was not understood."""

    line: int
    phrase: str
    who: str = ""
    name: str = ""
    meanings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Story:
    """`places` gives the author's spot for a thing, as a direction or as x and z."""

    path: Path
    title: str
    cast: tuple[Member, ...]
    places: dict[str, str]
    scenes: tuple[Scene, ...]
    glosses: tuple[Gloss, ...]

    @property
    def not_understood(self) -> list[Gloss]:
        return [gloss for gloss in self.glosses if not gloss.name]
