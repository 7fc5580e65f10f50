"""The [stage] table: the built-in realizer and how its page looks."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    TypeAdapter,
    field_validator,
    model_validator,
)

from realact.base.errors import suggest
from realact.base.settings import Settings, SitePath, fold_key
from realact.character.repertoire import language_code
from realact.messages.sensing import Vec3
from realact.messages.world import EMPTY_ROOM
from realact.realizers.stage_look import Look, Picture

BUILT_IN_AVATARS = ("woman", "man")
DOOR = (2.5, 1.4, 0.8)
AVATAR_SUFFIXES = (".glb", ".vrm")

LanguageCode = Annotated[str, AfterValidator(language_code)]
Text = Annotated[str, Field(max_length=300)]
_SCENARIO_TEXTS = TypeAdapter(dict[str, Text], config=ConfigDict(defer_build=True))


class Screen(Settings):
    """The picture's size, and the height of its lower edge above the floor, in metres."""

    width: float = Field(ge=0.1, le=30)
    height: float = Field(ge=0.1, le=30)
    bottom: float = Field(ge=0, le=20)


class Texts(Settings):
    """The stage page's own texts. Any other key replaces one of the scenario's, and the site checks it."""

    model_config = ConfigDict(extra="allow")

    language: LanguageCode = "en"
    title: Text = "RealAct"
    loading: Text = "One moment…"

    step_back: Text = "Step back a little"
    come_closer: Text = "Come closer"
    hand_higher: Text = "Hold your hand higher"
    hand_seen: Text = "I see your hand"
    hand_not_seen: Text = "Raise your hand"
    self_view: Text = "How I see you"
    no_camera: Text = "No camera: play with the buttons or the keyboard"
    no_webgl: Text = "This browser cannot draw the character: switch on WebGL"
    no_avatar: Text = "The character cannot be shown: its avatar file is damaged or missing"
    story_over: Text = "The story is over"

    controls: Text = "Play"
    start: Text = "Start"
    wave: Text = "Wave"
    smile: Text = "Smile"
    leave: Text = "Leave"
    space_key: Text = "Space"
    sound: Text = "Sound"
    console: Text = "Console"

    personality: Text = "Personality"
    hehs: Text = "Outgoing, calm"
    hels: Text = "Outgoing, nervous"
    neutral: Text = "Neutral"
    lehs: Text = "Shy, calm"
    lels: Text = "Shy, nervous"

    compare: Text = "Compare two"
    compare_title: Text = "One visitor, two personalities"
    compare_arrive: Text = "The visitor walks up"
    compare_wave: Text = "The visitor waves"
    compare_smile: Text = "The visitor smiles"
    compare_too_close: Text = "The visitor comes too close"
    compare_leave: Text = "The visitor leaves"
    close: Text = "Close"

    @model_validator(mode="wrap")
    @classmethod
    def _keep_scenario_texts(cls, given: Any, read: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(given, dict):
            return read(given)
        keys = {written: fold_key(written) for written in given}
        texts = read({written: given[written] for written, key in keys.items() if key in cls.model_fields})
        others = {key: given[written] for written, key in keys.items() if key not in cls.model_fields}
        object.__setattr__(texts, "__pydantic_extra__", _SCENARIO_TEXTS.validate_python(others))
        return texts


def _origin(written: str) -> str:
    """Return an origin as browsers send it: in lower case, with no path and no default port."""
    found = re.fullmatch(r"(https?)://([a-z0-9._-]+)(?::([0-9]{1,5}))?/?", written.strip().lower())
    if not found:
        raise ValueError(
            f"'{written:.60}' is not an origin; write one with no path or *, such as https://example.org or "
            "http://localhost:8000."
        )
    scheme, host, port = found.groups()
    return f"{scheme}://{host}" + ("" if port in (None, {"http": "80", "https": "443"}[scheme]) else f":{port}")


class StageSettings(Settings):
    """The settings of the built-in realizer and its page.

    `avatar` is woman, man or a file. `morphs` gives that file's own name for each ARKit face shape.

    Without a `port` the pages take the usual one, or a free one if that is taken. `bml_port` is where other
    programs can send BML over TCP. `blocks` is a folder of BML files, each a button on the console.
    `targets` are points in stage space that BML can name. `texts` are in the site's first language, and `languages`
    has those of each other one that a visitor can choose. `embed_origins` are the sites that may show the character.
    """

    avatar: Literal["woman", "man"] | SitePath = Field("woman", union_mode="left_to_right")
    morphs: dict[str, str] = Field(default_factory=dict)
    host: str = Field("127.0.0.1", min_length=1)
    host_names: tuple[str, ...] = ()
    port: int | None = Field(None, ge=0, le=65535)
    bml_port: int | None = Field(None, ge=0, le=65535)
    screen: Screen | None = None
    sound: bool = True
    self_view: bool = True
    blocks: SitePath | None = None
    targets: dict[str, Vec3] = Field(default_factory=dict)
    texts: Texts = Field(default_factory=Texts)
    languages: dict[LanguageCode, Texts] = Field(default_factory=dict, max_length=12)
    look: Look = Look()
    pictures: dict[str, Picture] = Field(default_factory=dict, max_length=200)
    embed_origins: tuple[Annotated[str, AfterValidator(_origin)], ...] = Field((), max_length=50)

    @field_validator("pictures", mode="before")
    @classmethod
    def _file_alone(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: {"file": each} if isinstance(each, str) else each for name, each in given.items()}

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        for name in self.pictures:
            if name in self.targets or name in EMPTY_ROOM.targets:
                raise ValueError(f"the picture '{name}' has the name of a target; rename it.")
        if len(self.texts_by_language) <= len(self.languages):
            raise ValueError(
                f"a language is given twice. [stage.texts] is in '{self.texts.language}', so list only the others "
                "under [stage.languages]."
            )
        return self

    @property
    def all_targets(self) -> dict[str, Vec3]:
        """The site's own targets, one for each of its pictures, and a door unless it places its own."""
        return {"door": DOOR} | self.targets | {name: picture.target for name, picture in self.pictures.items()}

    @property
    def texts_by_language(self) -> dict[str, Texts]:
        """The texts of each language by its code in lower case, beginning with the site's first."""
        others = {code.lower(): texts.model_copy(update={"language": code}) for code, texts in self.languages.items()}
        return {self.texts.language.lower(): self.texts} | others

    @field_validator("avatar", mode="before")
    @classmethod
    def _built_in_or_file(cls, avatar: object) -> str:
        name = str(avatar)
        if name.lower() in BUILT_IN_AVATARS:
            return name.lower()
        if not name.lower().endswith(AVATAR_SUFFIXES):
            raise ValueError(f"'{name}' is neither a .glb or .vrm file nor built in; {suggest(name, BUILT_IN_AVATARS)}")
        return name

    @property
    def avatar_file(self) -> Path | None:
        """The user's own avatar, or None for a built-in one."""
        return self.avatar if isinstance(self.avatar, Path) else None

    @property
    def skeleton(self) -> str:
        """The skeleton that poses are computed on. The page retargets them to a user's own avatar."""
        return BUILT_IN_AVATARS[0] if isinstance(self.avatar, Path) else self.avatar
