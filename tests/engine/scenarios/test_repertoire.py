from statistics import mean

import pytest
from compare_types import simulate
from engine_harness import CATALOGUE, EngineHarness, lexemes
from measure_repertoire import measure

from realact.base.errors import InputError
from realact.bml.sent import SentBlock
from realact.character.personality import NAMED_TYPES
from realact.engine.scenarios.responses import built_in
from realact.engine.scenarios.rps import stakes
from realact.engine.scenarios.rps.game import RockPaperScissors
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.outputs import Decision
from realact.realizers.dialects.motions import load_motions
from realact.site.loading import load_site
from realact.site.repertoire import check_repertoire

OURS = built_in(RockPaperScissors.REPERTOIRE)
HANDS = {"W": "scissors", "L": "paper", "D": "rock", "?": None}
WINNERS = {"W": "character", "L": "visitor", "D": "draw"}
WINNING = {"CHEER", "FIST_PUMP", "CLENCHED_FIST", "SMALL_FIST", "PUNCH_AIR", "DOUBLE_PUMP", "VICTORY_DANCE", "STRETCH"}


def played(outcomes, personality="neutral", character=None, seed=0, **game):
    game = {"policy": "sequence", "sequence": ["rock"], "rounds": len(outcomes)} | game
    play = EngineHarness(personality, character, game=game, seed=seed)
    play.cue("arrive")
    for outcome in outcomes:
        play.round(HANDS[outcome])
    return play.wait(1)


def performed(play, *sources):
    return [each for sent in play.outputs(SentBlock) if sent.source in sources and (each := tuple(lexemes([sent])))]


@pytest.mark.parametrize("personality", NAMED_TYPES)
def test_every_type_answers_promptly_and_never_twice_alike(personality):
    figures = measure(simulate(personality, "rps", 0, 420))
    assert figures["rounds"] > 20
    assert figures["answered within 0.6 s"] > 0.9
    assert figures["twice running"] == 0


@pytest.mark.parametrize(("outcome", "source"), [("W", "game.win"), ("L", "game.loss"), ("D", "game.draw")])
def test_a_shy_character_has_enough_answers_for_none_to_dominate(outcome, source):
    answers = performed(played(outcome * 15, "LEHS"), source)
    assert len(answers) == 15
    assert max(map(answers.count, answers)) <= 5


def test_displays_grow_with_extraversion_and_the_stakes():
    sizes = {each.gesture: each.size for each in OURS.repertoire["win"].values()}

    def size(personality):
        games = [performed(played("WWW", personality, seed=seed, rounds=5), "game.win") for seed in range(8)]
        return [mean(sizes[game[index]] for game in games) for index in (0, 2)]

    (shy, shy_at_match_point), (outgoing, outgoing_at_match_point) = size("LEHS"), size("HEHS")
    assert shy + 0.1 < shy_at_match_point < outgoing_at_match_point - 0.2
    assert shy + 0.15 < outgoing < outgoing_at_match_point - 0.15


@pytest.mark.parametrize("personality", ["HEHS", "HELS"])
def test_nothing_looks_like_winning_after_a_loss(personality):
    play = played("L" * 16, personality, wait=8).wait(25)
    assert WINNING.isdisjoint(lexemes(play.outputs(SentBlock)))
    assert not any(WINNING & {*each.gesture} for name in ("loss", "defeat") for each in OURS.repertoire[name].values())


def test_the_throw_stays_on_show_before_an_answer_takes_its_arm():
    play = played("W", character={"repertoire": only("win", "CHEER")}, rounds=5)
    verdict = next(t for t, each in play.log if isinstance(each, Round))
    throws = [(t, each) for t, each in play.log if isinstance(each, Decision) and each.source == "game.throw"]
    (cut,) = [t for t, each in throws if each.decision == "interrupted"]
    assert cut - verdict == pytest.approx(0.4)
    assert performed(play, "game.win") == [("CHEER",)]


def test_a_wave_interrupts_the_ending_at_once():
    play = played("W", "HEHS", {"repertoire": only("victory", "CHEER")}).until("finish").wait(0.5)
    assert lexemes(play.cue("wave")) == ["WAVE"]


@pytest.mark.parametrize(("outcomes", "occasion"), [("W", "victory"), ("L", "defeat"), ("D", "tie")])
def test_a_game_has_an_ending_and_invites_another(outcomes, occasion):
    games = [played(outcomes, seed=seed).wait(8) for seed in range(8)]
    endings = {ending for play in games for ending in performed(play, "game.over")}
    assert len(endings) >= 3 and endings <= {each.gesture for each in OURS.repertoire[occasion].values()}
    assert all(performed(play, "game.play_again") for play in games)


def test_greetings_and_farewells_vary_and_only_farewells_wave():
    play = EngineHarness(scenario="encounter")
    for _ in range(10):
        play.cue("arrive")
        play.wait(6).cue("leave")
        play.wait(7)
    greetings, farewells = performed(play, "greet"), performed(play, "wave")
    assert len({*greetings}) >= 3 and len({*farewells}) >= 3
    assert [each[0] for each in farewells] == ["WAVE"] * 10 and ("WAVE",) not in greetings


@pytest.mark.parametrize(
    ("outcomes", "expected"),
    [
        ("W", ()),
        ("WW", ("streak",)),
        ("LW", ("comeback",)),
        ("LLW", ("match_point",)),
        ("LLWW", ("comeback", "match_point", "streak")),
        ("DDD", ("long_streak", "streak")),
        ("WWWL", ()),
        ("WLDDW", ("match_point",)),
    ],
)
def test_what_is_notable_about_a_round(outcomes, expected):
    assert stakes.of_round([WINNERS[each] for each in outcomes], 5).circumstances == expected


def only(occasion, lexeme):
    return {occasion: {name: {"weight": 0} for name in OURS.repertoire[occasion]} | {"own": {"gesture": lexeme}}}


def test_a_site_adds_to_the_repertoire_without_changing_the_throws():
    def game(character):
        return played("WLD" * 6, character=character, policy="fair", sequence=[])

    own = game({"repertoire": {"Draw": {"halt": {"gesture": "stop", "weight": 100}}}})
    assert ("STOP",) in performed(own, "game.draw") and len({*performed(own, "game.draw")}) > 1
    assert own.outputs(Round) == game({}).outputs(Round)


def test_the_built_in_repertoire_names_only_what_exists():
    check_repertoire(OURS, load_site().scenario, CATALOGUE, "ours")


@pytest.mark.parametrize("character", ["brad", "rachel", "armandia", "camille"])
def test_other_realizers_have_a_substitute_for_each_reaction(character):
    motions = load_motions(character)
    assert {lexeme for lexeme, info in CATALOGUE.items() if info.kind == "reaction"} <= {*motions.substitutes}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('repertoire.wins.x = { gesture = "CHEER" }', "no occasion 'wins'; did you mean 'win'"),
        ('repertoire.win.x = { gesture = "CHEAR" }', "win.x: there is no gesture 'CHEAR'; did you mean 'CHEER'"),
        ('repertoire.win.x = { face = "grinn" }', "did you mean 'grin'"),
        ('repertoire.win.x = { head = "NOD", when = "streek" }', "did you mean 'streak'"),
        ("repertoire.win.chear = { weight = 0 }", "no built-in response 'chear'; did you mean 'cheer'"),
        ("repertoire.win.x = { size = 1 }", "give a gesture"),
        ('lines.de.countdown = ["Schnick", "Schnack"]', "give 4 words"),
        ('lines.win = ["Ja"]', "lines.win"),
        ('lines.german.win = ["Ja"]', "not a language code"),
        ('lines.de.win = [" "]', "lines.de.win"),
    ],
)
def test_a_mistake_is_named_at_the_start(tmp_path, text, message):
    (tmp_path / "site.toml").write_text(f"[character]\n{text}")
    with pytest.raises(InputError, match=message):
        load_site(tmp_path / "site.toml")
