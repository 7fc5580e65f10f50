"""`realact reflexes`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from realact.base.outputs import check_outputs
from realact.cli.options import Force, write_or_print

app = Typer(help="Spontaneous reactions: fit the tree that chooses among them.", rich_markup_mode=None)

LINES_NAMED = 10


@app.command()
def fit(
    table: Annotated[Path, Argument(metavar="FILE.csv", help="A row for each person: O, C, E, A, N and reaction.")],
    scale: Annotated[
        str | None, Option(metavar="LOW..HIGH", help="The lowest and highest possible score, such as 1..5.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="TREE.toml", help="Write the tree here instead of printing it.")] = None,
    force: Force = False,
) -> None:
    """Fit a reflex tree to observed people with C4.5, and give it as settings for a site.

    Each reaction is intercept, avoid or protect. The accuracy is in a comment at the top.

    Example: realact reflexes fit people.csv --scale 1..5 --out tree.toml
    """
    from realact.character.reflex_tree import write_tree
    from realact.offline import reflex_fit
    from realact.offline.reflex_observations import Scale, read_observations

    check_outputs(out, force=force, inputs=(table,))
    people, scale_used, incomplete = read_observations(table, Scale.parse(scale) if scale else None)
    if incomplete:
        lines = ", ".join(map(str, incomplete[:LINES_NAMED])) + ", ..." * (len(incomplete) > LINES_NAMED)
        print(f"realact: {table}: left out for lack of a score or a reaction: line {lines}.", file=sys.stderr)
    tree = reflex_fit.fit(people)
    report = reflex_fit.describe_fit(tree, people, str(scale_used))
    write_or_print(out, "".join(f"# {line}\n" for line in report) + write_tree(tree))
    if out and str(out) != "-":
        print(*report, f"Wrote {out}. Run it as a site, or copy it into yours.", sep="\n")
