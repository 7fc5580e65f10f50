"""`realact reflexes fit`, and the trees that it writes."""

import math
import random

import numpy as np
import pytest
from support import realact

from realact.base.errors import InputError
from realact.character.personality import Personality
from realact.character.reflex_tree import MOST_LEVELS, REACTIONS, STAND_IN, Split, reaction_of, write_tree
from realact.offline.reflex_fit import ObservedPeople, cross_validate, fit, pessimistic_errors
from realact.offline.reflex_observations import Scale, read_observations
from realact.site.loading import load_site

HEADINGS = "O,C,E,A,N,reaction\n"
ROWS = [(20, 30, 40, 50, 10 + 10 * number, "avoid" if number < 4 else "protect") for number in range(8)]


def personality(scores):
    return Personality(*(score / 50 - 1 for score in scores))


def observed(count, noise=0.0, seed=0):
    """People who follow the stand-in tree, but for a share who react at random."""
    dice = random.Random(seed)
    scores = [[dice.randint(0, 100) for _ in range(5)] for _ in range(count)]
    did = [dice.choice(REACTIONS) if dice.random() < noise else reaction_of(personality(row)) for row in scores]
    return ObservedPeople(np.array(scores, float), np.array([REACTIONS.index(each) for each in did]))


def text_of(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def read(folder, text, scale=None):
    (folder / "people.csv").write_text(text, encoding="utf-8", newline="")
    return read_observations(folder / "people.csv", scale and Scale.parse(scale))


def test_the_fitted_tree_runs_as_a_site_and_predicts_other_people(tmp_path):
    people, others = observed(300, noise=0.1), observed(500, seed=1)
    rows = [(*row, REACTIONS[did]) for row, did in zip(people.scores, people.reactions, strict=True)]
    (tmp_path / "people.csv").write_text(HEADINGS + text_of(rows) + "1,2,3,,5,avoid\n")
    done = realact("reflexes", "fit", "people.csv", "--out", "tree.toml", cwd=tmp_path)
    assert "300 people" in done.stdout and "Cross-validated" in done.stdout and "line 302" in done.stderr
    tree = load_site(tmp_path / "tree.toml").config.character.reflex_tree
    predicted = [REACTIONS.index(reaction_of(personality(row), tree)) for row in others.scores]
    assert np.mean(predicted == others.reactions) > 0.95
    assert "--force" in realact("reflexes", "fit", "people.csv", "--out", "tree.toml", cwd=tmp_path, status=2).stderr


def test_enough_people_give_back_the_tree_that_made_them():
    people = observed(3000)
    tree = fit(people)
    assert (tree.trait, tree.above, tree.high) == ("neuroticism", 60, "protect")
    assert all(
        reaction_of(personality(row), tree) == reaction_of(personality(row)) for row in observed(300, seed=2).scores
    )


def test_noise_is_not_reported_as_knowledge():
    assert cross_validate(observed(200, noise=1)) < 0.45


def test_the_pessimistic_error_is_the_binomial_limit_at_25_percent():
    for count, errors in (1, 0), (6, 0), (16, 1), (100, 20):
        rate = pessimistic_errors(count, errors) / count
        chance = sum(math.comb(count, k) * rate**k * (1 - rate) ** (count - k) for k in range(errors + 1))
        assert chance == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize(
    "tree", [STAND_IN, "protect", Split(trait="openness", above=100 / 3, high=STAND_IN, low="avoid")]
)
def test_a_written_tree_reads_back(tree, tmp_path):
    (tmp_path / "tree.toml").write_text(write_tree(tree))
    assert write_tree(load_site(tmp_path / "tree.toml").config.character.reflex_tree) == write_tree(tree)


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("\ufeffBall study\r\n\r\n" + (HEADINGS + text_of(ROWS)).upper().replace("\n", "\r\n,,,,,\r\n"), None),
        (HEADINGS.replace(",", ";") + text_of(ROWS, ";").replace("0;", "0,0;"), None),
        (
            "Response\tid\tNeuroticism (BFI)\tAgree\tExtroversion\tBFI_C\tOpenness to experience\tE3\n"
            + text_of([(did, "P1", *scores[::-1], 4) for *scores, did in ROWS], "\t"),
            None,
        ),
        (HEADINGS + text_of(ROWS).replace("avoid", "Dodged").replace("protect", "protection"), None),
        (HEADINGS + text_of([(*(1 + each / 25 for each in scores), did) for *scores, did in ROWS]), "1 to 5"),
        (HEADINGS + text_of([(*(each / 50 - 1 for each in scores), did) for *scores, did in ROWS]), None),
        ("O,C,E,A,Emotional stability,reaction\n" + text_of([(*r[:4], 100 - r[4], r[5]) for r in ROWS]), None),
    ],
    ids=["Excel", "decimal commas", "other headings", "other words", "Likert", "signed", "stability"],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(text, scale, tmp_path):
    people = read(tmp_path, text, scale).people
    np.testing.assert_allclose(people.scores, [row[:5] for row in ROWS])
    assert [REACTIONS[each] for each in people.reactions] == [row[5] for row in ROWS]


@pytest.mark.parametrize(
    ("text", "scale", "message"),
    [
        ("", None, "no column is headed"),
        ("O,C,E,N,reaction\n", None, "headed agreeableness"),
        ("O,C,E,A,N,Neuroticism,reaction\n", None, "both 'N' and 'Neuroticism'"),
        (HEADINGS + text_of(ROWS[:5]), None, "5 people"),
        (HEADINGS + "1,2,3,4,5,\n" * 9, None, "empty cells, first on line 2"),
        (HEADINGS + "1,2,3,4,5,avoid\n" * 9, None, "--scale 1..5"),
        (HEADINGS + text_of(ROWS), "0..70", "line 9: 80 under N is outside 0..70"),
        (HEADINGS + text_of(ROWS), "5..1", "--scale"),
        (HEADINGS + "1,2,3,4,5,interested\n", None, "line 2: 'interested' is not a reaction"),
        (HEADINGS + "1,2,3,4,5,avoid/protect\n", None, "line 2: 'avoid/protect' is not a reaction"),
        (HEADINGS + "1,2,high,4,5,avoid\n", None, "line 2: 'high' under E is not a number"),
    ],
)
def test_a_bad_table_says_where_and_why(text, scale, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, scale)


@pytest.mark.parametrize(
    ("levels", "last", "message"),
    [
        (2, 'low = "intercep"', r"reflex_tree.low.low: 'intercep' .* did you mean 'intercept'"),
        (2, "", "reflex_tree.low.low: this key is required"),
        (10 * MOST_LEVELS, 'low = "avoid"', f"limit of {MOST_LEVELS} levels"),
    ],
)
def test_a_bad_tree_says_where_and_why(levels, last, message, tmp_path):
    table = '[character.reflex_tree{}]\ntrait = "openness"\nabove = 60\nhigh = "avoid"\n'
    (tmp_path / "site.toml").write_text("".join(table.format(".low" * level) for level in range(levels)) + last)
    with pytest.raises(InputError, match=message):
        load_site(tmp_path / "site.toml")
