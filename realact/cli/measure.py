"""`realact motion measure`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from realact.base.errors import InputError
from realact.base.outputs import check_outputs
from realact.cli import options


def measure(
    file: Annotated[Path, Argument(metavar="FILE", help="A BVH clip, a skeleton table, a video or a recording.")],
    reference: Annotated[
        Path | None, Option(metavar="FILE", help="The same gestures made in a neutral way, to count from.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="SITE.toml", help="Write a character that moves like this, for `realact run`.")
    ] = None,
    plot: Annotated[Path | None, Option(metavar="FILE.svg", help="Draw what was found.")] = None,
    person: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Whom to measure, by order of appearance. Default: the longest seen."),
    ] = None,
    joint: options.Joints = None,
    site: Annotated[Path | None, Option(metavar="SITE.toml", help="Use the keys of this site's first sensor.")] = None,
    force: options.Force = False,
) -> None:
    """Print the expressivity of somebody's gestures, as JSON.

    Repetition counts extra strokes, and the others are in -1..1. Without --reference, 0 is the character's own
    neutral gesturing.

    Example: realact motion measure lecture.mp4 --save lecturer.toml --plot lecturer.svg
    """
    from realact.offline.measure.measuring import measure_file

    for option, path, suffix in ("--save", save, ".toml"), ("--plot", plot, ".svg"):
        if path and path.suffix.lower() != suffix:
            raise InputError(f"{option}: {path}: give it a name that ends in {suffix}.")
    check_outputs(save, plot, force=force, inputs=(file, reference, site))
    joints = options.named_joints(joint)
    print(json.dumps(measure_file(file, reference, person, joints, site, save=save, plot=plot)))
