"""Creates the link that a realizer's settings describe."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from realact.motion.catalogue import GestureFiles, build_catalogue
from realact.realizers.descriptor import RealizerContext
from realact.realizers.settings import RealizerSettings
from realact.runtime.guarded_link import open_guarded
from realact.runtime.ports import Link

if TYPE_CHECKING:
    from realact.realizers.stage import StageRealizer


def open_realizer(
    settings: RealizerSettings,
    gesture_files: GestureFiles,
    make_stage: Callable[[], "StageRealizer"],
    *,
    probing: bool = False,
) -> Link:
    """Create the link to any external realizer. It connects only when run. Raises InputError for a bad motion map."""
    factory = (probing and settings.descriptor.probe) or settings.descriptor.open
    create = partial(
        factory, settings.specialised(), RealizerContext(partial(build_catalogue, gesture_files), make_stage)
    )
    package = settings.added_by
    return cast(Link, open_guarded(settings.address, package, create, Link) if package else create())
