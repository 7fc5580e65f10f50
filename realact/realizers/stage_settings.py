"""The [stage] table: the built-in realizer and how its page looks."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from realact.base.errors import suggest
from realact.base.settings import Settings, SitePath
from realact.messages.sensing import Vec3

BUILT_IN_AVATARS = ("woman", "man")
AVATAR_SUFFIXES = (".glb", ".vrm")

Text = Annotated[str, Field(max_length=300)]


class Screen(Settings):
    """The picture's size, and the height of its lower edge above the floor, in metres."""

    width: float = Field(ge=0.1, le=30)
    height: float = Field(ge=0.1, le=30)
    bottom: float = Field(ge=0, le=20)


class Texts(Settings):
    """The texts on the stage page. One that ends in `_by_buttons` is used instead when there is no camera."""

    language: str = "en"
    title: Text = "RealAct"
    loading: Text = "One moment…"

    invite: Text = "Step up and wave to play rock, paper, scissors"
    invite_by_buttons: Text = "Press Start to play rock, paper, scissors"
    invite_no_game: Text = "Step up and wave"
    invite_no_game_by_buttons: Text = "Press Start to meet me"
    hello: Text = "Hello!"
    ready: Text = "Hold up your fist"
    ready_by_buttons: Text = "Choose your hand"
    show: Text = "Show your hand!"
    show_by_buttons: Text = "Choose now!"
    round_won: Text = "Your point!"
    round_lost: Text = "My point!"
    round_drawn: Text = "A draw"
    unseen: Text = "I could not see your hand"
    unseen_by_buttons: Text = "You did not choose a hand"
    game_won: Text = "You win the game!"
    game_lost: Text = "I win the game!"
    game_drawn: Text = "The game is a draw"
    gave_up: Text = "Let us stop here"
    play_again: Text = "Wave to play again"
    play_again_by_buttons: Text = "Press Wave to play again"
    goodbye: Text = "Goodbye!"
    closed: Text = "I am resting. See you soon!"

    rock: Text = "Rock"
    paper: Text = "Paper"
    scissors: Text = "Scissors"
    shoot: Text = "Shoot!"
    round: Text = "Round {round} of {rounds}"
    visitor: Text = "You"
    character: Text = "Me"
    late: Text = "A little late"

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

    @field_validator("language")
    @classmethod
    def _language_code(cls, code: str) -> str:
        if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", code):
            raise ValueError(f"'{code}' is not a language code such as de or pt-BR.")
        return code.replace("_", "-")

    @field_validator("round")
    @classmethod
    def _known_placeholders(cls, text: str) -> str:
        for name in re.findall(r"\{(.*?)\}", text):
            if name not in ("round", "rounds"):
                raise ValueError(f"{{{name}}} stands for nothing; {suggest(name, ('round', 'rounds'))}")
        return text


class StageSettings(Settings):
    """The settings of the built-in realizer and its page.

    `avatar` is woman, man or a file. `morphs` gives that file's own name for each ARKit face shape.

    Without a `port` the pages take the usual one, or a free one if that is taken. `bml_port` is where other
    programs can send BML over TCP. `blocks` is a folder of BML files, each a button on the console.
    `targets` are points in stage space that BML can name.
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
