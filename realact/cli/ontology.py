"""`realact ontology`."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from realact.base.errors import RunError
from realact.base.outputs import check_outputs
from realact.cli.options import Force, SiteFile, write_or_print

if TYPE_CHECKING:
    from rdflib import Graph

app = Typer(help="The gestures and characters as an OWL ontology.", rich_markup_mode=None)

StoryFile = Annotated[
    Path | None, Option("--story", metavar="FILE.story", help="Describe this story's cast, and add its gestures.")
]


@app.command()
def export(
    site: SiteFile = None,
    story: StoryFile = None,
    out: Annotated[Path | None, Option(metavar="FILE.ttl", help="Write it here instead of printing it.")] = None,
    force: Force = False,
) -> None:
    """Give the ontology as Turtle, for Protégé or a triple store.

    Example: realact ontology export config/site.toml --out realact.ttl
    """
    check_outputs(out, force=force, inputs=(site, story))
    write_or_print(out, _graph(site, story).serialize(format="turtle"))


@app.command()
def query(
    sparql: Annotated[str, Argument(metavar="QUERY", help="expressions, categories, characters, a file, or SPARQL.")],
    site: SiteFile = None,
    story: StoryFile = None,
) -> None:
    """Answer a SPARQL query, as CSV. The prefix ':' is the ontology's.

    Example: realact ontology query "SELECT ?who WHERE { ?who :reactsBy :Protect }"
    """
    graph = _graph(site, story)
    from realact.offline.ontology.sparql import answer

    print(answer(graph, sparql), end="")


def _graph(site_file: Path | None, story: Path | None) -> "Graph":
    if find_spec("rdflib") is None:
        raise RunError("the ontology needs rdflib; install it with: pip install 'realact[rdf]'")
    from realact.offline.ontology.graph import build_graph
    from realact.site.loading import load_site
    from realact.site.story import load_story

    site = load_site(site_file)
    if story is None:
        return build_graph(site)
    site, reading = load_story(story, site)
    return build_graph(site, reading.story.cast)
