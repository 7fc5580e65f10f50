"""The decision tree that picks a spontaneous reaction (García-Rojas, Gutiérrez and Thalmann 2008)."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field

from realact.base.errors import suggest
from realact.base.settings import Settings
from realact.character.personality import Personality
from realact.messages.reflex import Reaction

REACTIONS: tuple[Reaction, ...] = get_args(Reaction)
MOST_LEVELS = 32


def _read_branch(written: Any) -> Any:
    if isinstance(written, dict):
        level = [written]
        for _ in range(MOST_LEVELS):
            level = [branch for table in level for branch in table.values() if isinstance(branch, dict)]
        if level:
            raise ValueError(f"it has more than the limit of {MOST_LEVELS} levels; prune it.")
        return Split.model_validate(written)
    if isinstance(written, Split):
        return written
    if str(written).lower() not in REACTIONS:
        raise ValueError(f"'{written}' is not a reaction; {suggest(str(written), REACTIONS)}")
    return str(written).lower()


class Split(Settings):
    """A node of the tree, which goes to `high` if the trait's score is `above` the threshold.

    Scores run from 0 to 100, as in the paper.
    """

    trait: Literal["openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism"]
    above: float = Field(ge=0, le=100)
    high: "Tree"
    low: "Tree"


Tree = Annotated[Split | Reaction, BeforeValidator(_read_branch)]

# Stand-in: the paper's tree is lost. The anxious flinch, and the outgoing and self-controlled approach.
STAND_IN = Split(
    trait="neuroticism",
    above=60,
    high="protect",
    low=Split(
        trait="extraversion",
        above=50,
        high=Split(trait="conscientiousness", above=40, high="intercept", low="avoid"),
        low="avoid",
    ),
)


def reaction_of(personality: Personality, tree: Tree = STAND_IN) -> Reaction:
    while isinstance(tree, Split):
        score = round(50 * (getattr(personality, tree.trait) + 1), 9)
        tree = tree.high if score > tree.above else tree.low
    return tree


def write_tree(tree: Tree, table: str = "character.reflex_tree") -> str:
    """Write the tree as TOML for a site's file."""
    if not isinstance(tree, Split):
        return f'\n[character]\nreflex_tree = "{tree}"\n'
    branches = {"high": tree.high, "low": tree.low}
    leaves = [f'{name} = "{branch}"\n' for name, branch in branches.items() if not isinstance(branch, Split)]
    splits = [write_tree(branch, f"{table}.{name}") for name, branch in branches.items() if isinstance(branch, Split)]
    return "".join([f'\n[{table}]\ntrait = "{tree.trait}"\nabove = {tree.above:.12g}\n', *leaves, *splits])
