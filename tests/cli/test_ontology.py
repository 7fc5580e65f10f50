"""The gesture library and the characters as OWL."""

import csv
import subprocess
import sys

import pytest
from rdflib import OWL, RDF, RDFS, Graph, Literal
from support import ROOT, realact

from realact.base.errors import InputError
from realact.offline.ontology.graph import NAMESPACE, build_graph
from realact.offline.ontology.sparql import answer
from realact.site.loading import load_site


@pytest.fixture(scope="module")
def graph():
    return build_graph(load_site())


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def test_the_export_is_turtle_that_keeps_to_its_own_schema(graph, tmp_path):
    realact("ontology", "export", "--out", tmp_path / "realact.ttl")
    read = Graph().parse(tmp_path / "realact.ttl")
    assert set(read) == set(graph)

    def classes(individual):
        return {
            c for kind in read.objects(individual, RDF.type) for c in read.transitive_objects(kind, RDFS.subClassOf)
        }

    facts = [fact for fact in read if fact[1].startswith(NAMESPACE)]
    assert len(facts) > 500
    for subject, predicate, value in facts:
        assert read.value(predicate, RDFS.domain) in classes(subject), predicate
        expected = read.value(predicate, RDFS.range)
        if not isinstance(value, Literal):
            assert expected in classes(value), predicate
        elif value.datatype:
            assert value.datatype == expected, predicate
        if (predicate, RDF.type, OWL.FunctionalProperty) in read:
            assert len(list(read.objects(subject, predicate))) == 1, (subject, predicate)


def test_it_holds_the_librarys_annotations_and_no_others(graph):
    catalogue = load_site().catalogue
    assert {row["lexeme"] for row in rows(answer(graph, "categories")) if row["kind"] != "face"} == set(catalogue)
    found = rows(answer(graph, "Expressions"))
    annotated = {(emotion.title(), lexeme) for lexeme, info in catalogue.items() for emotion in info.emotions}
    assert {(row["emotion"], row["lexeme"]) for row in found if row["part"] != "Face"} == annotated
    table_1 = {"Sad Head", "Sad UpperBody", "Angry Head", "Angry UpperBody", "Angry Hands", "Happy Head"}
    table_1 |= {"Happy UpperBody", "Disgust Head", "Disgust UpperBody", "Fear UpperBody", "Fear Hands"}
    assert table_1 <= {f"{row['emotion']} {row['part']}" for row in found}


def test_a_sites_gesture_character_and_tree_appear(tmp_path):
    (tmp_path / "mine.toml").write_text(
        '[SULK]\nkind = "expression"\nemotions = ["sad"]\ncategory = "communication"\n'
        "sync = [0, 0.5, 0.5, 0.8, 1, 1.5, 2.2]\nbody = [{ head_down = 20 }]"
    )
    (tmp_path / "site.toml").write_text(
        'gestures = ["mine.toml"]\n[character]\nname = "Zoë"\npersonality = "LELS"\nreflex_tree = "intercept"', "utf-8"
    )
    graph = build_graph(load_site(tmp_path / "site.toml"))
    assert "Sad,Head,SULK,0.5,1.0\n" in answer(graph, "expressions")
    assert "Communication,expression,SULK\n" in answer(graph, "categories")
    assert "Zoë,0.0,0.0,-1.0,0.0,1.0,body.woman,Intercept\n" in answer(graph, "characters")


def test_a_storys_cast_are_its_characters():
    cast = rows(realact("ontology", "query", "characters", "--story", ROOT / "scenarios" / "startles.story").stdout)
    assert len(cast) == 4
    assert {row["reaction"] for row in cast} == {"Intercept", "Avoid", "Protect"}
    assert {row["body"] for row in cast} == {"body.woman", "body.man"}


def test_each_form_of_query_is_answered_typed_or_from_a_file(graph, tmp_path):
    query = "SELECT ?who WHERE { ?who :reactsBy :Protect } ORDER BY ?who"
    (tmp_path / "mine.rq").write_text(query, "utf-8-sig")
    assert answer(graph, query) == answer(graph, str(tmp_path / "mine.rq")) == "who\ncharacter.HELS\ncharacter.LELS\n"
    assert answer(graph, "ASK { :character.HEHS :reactsBy :Avoid }") == "false\n"
    assert ":gesture.AVOID" in answer(graph, "describe :Avoid")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("expresions", "did you mean 'expressions'"),
        ("a" * 400, "no file and no SPARQL"),
        ("", "no file and no SPARQL"),
        ("missing.rq", "missing.rq"),
        ("SELECT ?x { ?x foo:bar ?y }", "prefix : foo"),
        ("SELECT ?x WHERE { ?x", "cannot be answered"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_query_is_one_message(graph, query, message):
    with pytest.raises(InputError, match=message):
        answer(graph, query)


def test_the_character_runs_without_rdflib_and_the_ontology_says_how_to_get_it():
    def without_rdflib(*arguments):
        code = "import sys, runpy; sys.modules['rdflib'] = None; runpy.run_module('realact', run_name='__main__')"
        return subprocess.run(
            [sys.executable, "-P", "-c", code, *arguments], capture_output=True, text=True, check=False
        )

    assert without_rdflib("simulate", "--duration", "5").returncode == 0
    refused = without_rdflib("ontology", "export")
    assert refused.returncode == 1 and "realact[rdf]" in refused.stderr
