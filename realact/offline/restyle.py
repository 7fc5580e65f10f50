"""Applies the character's style to BVH clips, and plans which files `realact motion style` writes."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from realact.base.dice import Dice
from realact.base.errors import InputError
from realact.base.outputs import check_outputs
from realact.character.affect import CALM
from realact.character.expressivity_scales import Expressivity
from realact.character.personality import Personality
from realact.character.style import style_of
from realact.messages.style import Effort
from realact.motion.bvh_reader import Bvh
from realact.motion.expressivity.synthesis import express
from realact.motion.laban.clips import Mover, perform
from realact.motion.mocap.figure import Figure

CROWD_VARIATION = 0.3


@dataclass(frozen=True, slots=True)
class RestyleJob:
    """One output file. Jobs with the same `mover` get the same style."""

    out: Path
    mover: str


@dataclass(frozen=True, slots=True)
class RestylePlan:
    """The style to apply to clips, and how far each mover may vary from it."""

    personality: tuple[float, ...] = ()
    effort: tuple[float, ...] = ()
    expressivity: tuple[float, ...] = ()
    variation: float = 0.0
    seed: int = 0

    @classmethod
    def from_options(
        cls,
        personality: str | None,
        effort: str | None,
        expressivity: str | None,
        variation: float | None,
        crowd: bool,
        seed: int,
    ) -> Self:
        if personality is not None and effort is not None:
            raise InputError("give either --personality or --effort: a personality comes to an Effort of its own.")
        if variation is None:
            variation = CROWD_VARIATION if crowd else 0.0
        if not 0 <= variation <= 1:
            raise InputError(f"--variation: {variation:g} is outside 0..1; try {CROWD_VARIATION}.")
        if personality is None and effort is None and expressivity is None:
            if not variation:
                raise InputError(
                    "say how to style it: --personality P, --effort S,W,T,F or --expressivity SPC,TMP,REP."
                )
            personality = "neutral"
        try:
            traits = () if personality is None else Personality.parse(personality).ocean
        except ValueError as error:
            raise InputError(f"--personality: {error}") from error
        try:
            extents = () if expressivity is None else Expressivity.parse(expressivity)
        except ValueError as error:
            raise InputError(f"--expressivity: {error}") from error
        return cls(traits, () if effort is None else _effort(effort), extents, variation, seed)

    def varied(self, mover: str) -> Self:
        """Return one mover's variation of this style, which is the same for the same name and seed."""
        dice = Dice(f"{self.seed}:{mover}")

        def near(values: tuple[float, ...]) -> tuple[float, ...]:
            bounds = [(max(-1.0, value - self.variation), min(1.0, value + self.variation)) for value in values]
            return tuple(round(dice.uniform(*each), 3) for each in bounds) if self.variation else values

        expressivity = near(self.expressivity[:2]) + self.expressivity[2:]
        return replace(self, personality=near(self.personality), effort=near(self.effort), expressivity=expressivity)

    def apply(self, figure: Figure) -> Bvh:
        """Return the clip in this style."""
        mover = mover_of(Personality(*self.personality)) if self.personality else Mover(Effort(*self.effort))
        if not self.expressivity:
            return perform(figure, mover).bvh
        # As on the stage, a clone's two extents replace speed and extent, and only the Effort stays.
        return express(perform(figure, Mover(mover.effort, speed=1.0)), Expressivity(*self.expressivity)).bvh

    def __str__(self) -> str:
        """Return the command-line options that reproduce this style."""
        given = {"personality": self.personality, "effort": self.effort, "expressivity": self.expressivity}
        return " ".join(f"--{name} {','.join(f'{each:g}' for each in row)}" for name, row in given.items() if row)


def _effort(written: str) -> Effort:
    try:
        space, weight, time, flow = map(float, written.split(","))
    except ValueError:
        raise InputError(f"--effort: '{written:.60}' is not four numbers S,W,T,F; write it as 1,0,-0.5,0.") from None
    effort = Effort(space, weight, time, flow)
    for factor, value in zip(effort._fields, effort, strict=True):
        if not -1 <= value <= 1:
            raise InputError(f"--effort: {factor} must be from -1 to 1, not {value:g}.")
    return effort


def mover_of(personality: Personality) -> Mover:
    """Return the Effort, speed and extent that a calm character of this personality has on the stage."""
    style = style_of(personality, CALM)
    return Mover(style.effort, style.speed, style.extent)


def plan(source: Path, out: Path, movers: int | None) -> dict[Path, list[RestyleJob]]:
    """Return the jobs for each clip. Without a number of `movers`, each clip has a mover of its own."""
    names = {source: Path(source.name)}
    if source.is_dir():
        found = [path for path in sorted(source.rglob("*")) if path.suffix.lower() == ".bvh" and path.is_file()]
        names = {path: path.relative_to(source) for path in found if not path.name.startswith(".")}
        if out.resolve() != source.resolve() and out.resolve().is_relative_to(source.resolve()):
            names = {path: name for path, name in names.items() if not path.resolve().is_relative_to(out.resolve())}
        if not names:
            raise InputError(f"{source}: this folder has no .bvh files.")
    elif not source.exists():
        raise InputError(f"{source}: no such file or folder.")
    elif not movers and not out.is_dir():
        return {source: [RestyleJob(out, source.name)]}
    if out.suffix.lower() == ".bvh" or out.is_file():
        raise InputError(f"{out}: several files will be written; name a folder.")
    if movers:
        crowd = [f"mover{number:03}" for number in range(1, movers + 1)]
        return {clip: [RestyleJob(out / mover / name, mover) for mover in crowd] for clip, name in names.items()}
    return {clip: [RestyleJob(out / name, name.as_posix())] for clip, name in names.items()}


def check(jobs: list[RestyleJob], out: Path, force: bool, inputs: set[Path]) -> None:
    """Check every output path before any work starts, and make the folders."""
    taken = {path.resolve() for path in inputs}
    for job in jobs:
        if job.out != out:
            try:
                job.out.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"{job.out.parent}: {error.strerror}; name another folder.") from error
        check_outputs(job.out, force=force, inputs=(job.out,) if job.out.resolve() in taken else ())
