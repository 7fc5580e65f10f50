"""The descriptor of a type of realizer, and the entry points that hold one each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from realact.base.plugins import PartSettings, Plugins
from realact.messages.style import Catalogue
from realact.runtime.ports import Link, Source

if TYPE_CHECKING:
    from realact.realizers.stage import StageRealizer

# These travel in broker headers, selectors and space-separated commands, where there is no way to quote them.
NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}"


@dataclass(frozen=True, slots=True)
class RealizerContext:
    """What a realizer may ask of the site: its gestures, and a built-in realizer of its own to compute poses."""

    catalogue: Callable[[], Catalogue]
    stage: Callable[[], "StageRealizer"]


@dataclass(frozen=True, kw_only=True, eq=False)
class RealizerType:
    """Describes a type of realizer. Its scheme, which begins its addresses, is the name of its entry point."""

    open: Callable[[Any, RealizerContext], Link | Source | None]
    """Creates the realizer from its settings. Any but the built-in stage is a Link, which connects only when run."""
    form: str = "HOST:PORT"
    """What follows `scheme://` in its address, for error messages. If it is empty, the scheme is the whole address."""
    port: int | None = None
    """The port of an address that names none."""
    path: str = ""
    """A regular expression for the address's path, and for `feedback_topic`."""
    keys: tuple[str, ...] = ()
    """The optional keys of RealizerSettings that it takes."""
    settings: type[PartSettings] | None = None
    """A subclass of RealizerSettings with keys of its own."""
    privacy: str = ""
    """A sentence that tells visitors where it sends what it learns of them."""
    speaks: bool = False
    """Whether it is sent speech, and so may have a voice of its own. The stage then only captions."""
    probe: Callable[[Any, RealizerContext], Link] | None = None
    """Creates the link that `realact doctor` tries, if the usual one would move the character."""


REALIZERS = Plugins("realact.realizers", RealizerType)
