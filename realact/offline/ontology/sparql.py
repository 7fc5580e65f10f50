"""Answers SPARQL: one of the named queries, a file, or the text itself."""

import csv
import io
from os.path import isfile
from pathlib import Path
from urllib.parse import unquote

from rdflib import Graph
from rdflib.query import ResultRow

from realact.base.errors import InputError, suggest
from realact.base.settings import read_text
from realact.offline.ontology.graph import NAMESPACE

NAMED = {file.stem: file for file in sorted(Path(__file__).with_name("queries").glob("*.rq"))}
MAX_QUERY_BYTES = 2**20


def answer(graph: Graph, query: str) -> str:
    """Run a query, and return CSV for SELECT, true or false for ASK, and Turtle for the others."""
    source, text = _read(query)
    try:
        result = graph.query(text)
        rows = [row for row in result if isinstance(row, ResultRow)]
    except Exception as error:  # rdflib raises plain Exception for an unknown prefix, and its parser's own for syntax.
        raise InputError(f"{source}: this SPARQL cannot be answered: {error!s:.200}") from error
    if result.type == "ASK":
        return f"{result.askAnswer}\n".lower()
    if result.graph is not None:
        result.graph.bind("", NAMESPACE)
        return result.graph.serialize(format="turtle")
    lines = io.StringIO()
    csv.writer(lines, lineterminator="\n").writerows([result.vars or (), *(map(_brief, row) for row in rows)])
    return lines.getvalue()


def _read(query: str) -> tuple[str, str]:
    if "{" in query or query.casefold().startswith("describe "):
        return "the query", query
    path = NAMED.get(query.casefold(), Path(query))
    if not path.suffix and not isfile(path):  # noqa: PTH113 (Path.is_file raises on a very long name)
        raise InputError(
            f"'{query:.60}' is no file and no SPARQL. As the name of a query, {suggest(query[:60], NAMED)}"
        )
    return str(path), read_text(path, MAX_QUERY_BYTES)


def _brief(term: object) -> str:
    """Return a term as text, without the namespace if it is RealAct's."""
    text = "" if term is None else str(term)
    return unquote(text.removeprefix(NAMESPACE)) if text.startswith(NAMESPACE) else text
