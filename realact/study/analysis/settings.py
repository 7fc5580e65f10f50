"""The [analysis] and [simulate] tables of a design. Both may change after data has been collected."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from realact.base.settings import Settings
from realact.study.questions import Label

MAX_SIMULATED = 10_000

Folded = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=100)]
Code = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, max_length=40)]
Share = Annotated[float, Field(ge=0, le=0.5)]
Spread = Annotated[float, Field(ge=0, le=10)]


class AnalysisSettings(Settings):
    """The [analysis] table.

    `primary` names the outcomes that the study was planned for. `exclude` gives a reason for each participant.

    Distance and smiling count only if they were observed for the share `min_observed` of an interaction.
    """

    primary: tuple[Folded, ...] = Field((), max_length=500)
    alpha: float = Field(0.05, ge=0.0001, le=0.2)
    exclude: dict[Code, Label] = Field(default_factory=dict)
    allowed_failed_checks: int = Field(0, ge=0)
    unfinished: Literal["exclude", "keep"] = "exclude"
    resumed: Literal["exclude", "keep"] = "keep"
    min_observed: float = Field(0.8, gt=0, le=1)


class Effect(Settings):
    """An effect to plant in simulated data.

    `shift` is added to the outcome, in its own units, wherever the factors have the levels in `when`.
    """

    outcome: Folded
    when: dict[Folded, Folded] = Field(min_length=1)
    shift: float = Field(ge=-1e6, le=1e6)


class SimulateSettings(Settings):
    """The [simulate] table. Spreads are standard deviations, in points of a seven-point scale."""

    participants: int = Field(24, ge=1, le=MAX_SIMULATED)
    effects: tuple[Effect, ...] = Field((), max_length=200)
    participant_sd: Spread = 0.7
    occasion_sd: Spread = 0.7
    answer_sd: Spread = 0.7
    drop_out: Share = 0.0
    interrupted: Share = 0.0
    inattentive: Share = 0.05
    skipped: Share = 0.1
    unseen: Share = 0.05
    misread: Share = 0.03
