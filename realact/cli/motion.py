"""`realact motion style`, and the group that it shares with `measure`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from realact.base.errors import InputError
from realact.cli import options
from realact.cli.measure import measure

if TYPE_CHECKING:
    from realact.offline.restyle import RestyleJob, RestylePlan

app = Typer(help="Give BVH clips a personality, and measure how people move.", rich_markup_mode=None)


@app.command()
def style(
    source: Annotated[Path, Argument(metavar="IN.bvh", help="Any humanoid BVH file, or a folder of them.")],
    out: Annotated[Path, Argument(metavar="OUT.bvh", help="The styled file, or a folder for several.")],
    personality: options.Personality = None,
    effort: Annotated[
        str | None, Option(metavar="S,W,T,F", help="Each in -1..1; at 1 they are Direct, Strong, Sudden and Bound.")
    ] = None,
    expressivity: Annotated[
        str | None, Option(metavar="SPC,TMP,REP", help="Spatial and temporal extent in -1..1, and extra strokes.")
    ] = None,
    variation: Annotated[
        float | None, Option(metavar="0..1", help="How far each mover may differ from that. With --movers, 0.3.")
    ] = None,
    movers: Annotated[
        int | None, Option(metavar="N", min=1, max=10_000, help="Make a crowd: a folder of all the clips for each.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="The same seed gives the same movers.")] = 0,
    joint: options.Joints = None,
    force: options.Force = False,
) -> None:
    """Restyle motion capture by personality, Laban Effort or expressivity. It keeps its skeleton.

    Example: realact motion style walk.bvh shy.bvh --personality 0,0,-1,0,0
    """
    from realact.offline.restyle import RestylePlan, check, plan

    styling = RestylePlan.from_options(personality, effort, expressivity, variation, bool(movers), seed)
    joints, jobs = options.named_joints(joint), plan(source, out, movers)
    check([job for each in jobs.values() for job in each], out, force, inputs=set(jobs))
    failures = 0
    for clip, its_jobs in jobs.items():
        try:
            _style_clip(clip, its_jobs, styling, joints)
        except InputError as error:
            if not source.is_dir():
                raise
            print(f"realact: {error}", file=sys.stderr)
            failures += 1
    if failures:
        raise InputError(f"{source}: {failures} of {len(jobs)} files could not be styled; the others are in {out}.")


def _style_clip(clip: Path, jobs: "list[RestyleJob]", styling: "RestylePlan", joints: dict[str, str]) -> None:
    from realact.motion.expressivity.synthesis import has_strokes
    from realact.motion.mocap.figure import read_figure
    from realact.motion.mocap.writing import write_bvh

    figure = read_figure(clip, joints)
    if any(styling.expressivity[2:3]) and not has_strokes(figure):
        print(f"realact: {clip}: no hand is lifted, so there is no stroke to repeat.", file=sys.stderr)
    for job in jobs:
        own = styling.varied(job.mover)
        write_bvh(job.out, own.apply(figure))
        print(f"{job.out}: {own}")


app.command()(measure)
