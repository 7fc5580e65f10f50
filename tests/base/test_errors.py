from realact.base.errors import suggest


def test_a_suggestion_names_the_nearest_choice_or_all_and_stays_short():
    assert suggest("Offrs", ["score", "offers"]) == "did you mean 'offers'?"
    assert suggest("x", ["score", "offers"]) == "choose from score, offers."
    assert len(suggest("x", ["score", "o" * 10_000])) < 100
