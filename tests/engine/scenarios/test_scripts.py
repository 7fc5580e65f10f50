"""Scripts in TOML: their steps, ways out and mistakes, and the two that `realact init` offers."""

import json
from collections import Counter
from pathlib import Path

import pytest
from engine_harness import CATALOGUE, EngineHarness
from fake_people import person, sway
from pythonosc.osc_message import OscMessage as Packet
from study_harness import HEAD, lab_of, written
from support import realact

from realact import Cue, Encounter, Engine, Frame, InputError, Transition, load_site
from realact.app.new_site import SCRIPTS, make_site
from realact.bml.document import Gesture, Head, Pointing
from realact.engine.scenarios.script.scenario import Reply
from realact.messages.inputs import SetLanguage
from realact.messages.outputs import Display, Finished, OscMessage
from realact.messages.questions import PRESSED, Answer, Question
from realact.messages.sensing import HeadDirection
from realact.messages.speech import SpeechBegan
from realact.realizers.osc import encode
from realact.site.loading import Site
from realact.study.study import Study

TOUR = """
start = "offer"
[phases.offer]
do = [{ say = "Would you like a tour?" }]
ask = { yes = "tour", no = "goodbye" }
timeout = 8
otherwise = "goodbye"
[phases.tour]
do = [{ say = "It begins over there.", point = "door" }, { gesture = "OFFER" }]
next = "goodbye"
[phases.goodbye]
do = [{ say = "Enjoy your day!" }]
"""
QUIZ = SCRIPTS / "quiz/scenarios/quiz.toml"
HOST = SCRIPTS / "host/scenarios/host.toml"


def saved(folder, text):
    (folder / "script.toml").write_text(text, "utf-8")
    return str(folder / "script.toml")


def visited(script, first, **table):
    run = EngineHarness(scenario=str(script), **table)
    run.cue("arrive")
    return run.until(first)


def lines(run):
    return [each.text for each in run.outputs(SpeechBegan) if each.source == "script.speech"]


@pytest.mark.parametrize(
    ("cue", "path"),
    [
        (Cue("nod", 2.5), ["tour", "goodbye"]),
        (Cue("heard", 2.5, answer="yes"), ["tour", "goodbye"]),
        (Cue("thumbs_down", 2.5), ["goodbye"]),
        (Cue("smile", 2.5), ["goodbye"]),
    ],
)
def test_an_answer_counts_from_the_start_of_its_phase(tmp_path, cue, path):
    run = visited(saved(tmp_path, TOUR), "offer").wait(0.1)
    run.step(cue)
    run.wait(30)
    assert run.phases == ["attract", "notice", "greet", "engage", "offer", *path]
    assert [(each.target, each.mode) for each in run.behaviours(Pointing)] == [("door", None)] * ("tour" in path)
    assert lines(run)[-1] == "Enjoy your day!"
    assert len(run.outputs(Finished)) == 1


def test_the_timeout_runs_from_the_end_of_the_steps_with_the_question_in_view(tmp_path):
    run = visited(saved(tmp_path, TOUR), "offer").until("goodbye")
    began, line = next((t, each) for t, each in run.log if isinstance(each, SpeechBegan) and "tour" in each.text)
    assert run.now == pytest.approx(began + line.seconds + 8, abs=0.05)
    assert [each.text for each in run.outputs(Display)][-2:] == ["Would you like a tour?", None]


def test_leaving_stops_the_steps_and_the_next_visitor_begins_afresh():
    run = visited(QUIZ, "octopus")
    run.cue("nod")
    run.until("bats").cue("leave")
    said = len(lines(run))
    run.wait(20).cue("arrive")
    assert len(lines(run)) == said
    run.until("octopus")
    assert (run.outputs(Display)[-1].round, run.outputs(Display)[-1].visitor_score) == (1, 0)


def test_a_companion_carries_on_where_the_partner_left_off_unless_it_is_over(tmp_path):
    run = visited(saved(tmp_path, TOUR), "offer")
    run.cue("handover")
    run.wait(1).cue("shake")
    assert run.phases[-2:] == ["offer", "goodbye"]
    assert run.phases.count("offer") == 1
    run.wait(10).cue("handover")
    assert run.phases[-1] == "offer"


@pytest.mark.parametrize(
    ("answers", "last"),
    [
        (["yes", "no", "venus"], "All three! Well done."),
        (["yes", None, "mercury"], "You got 1 of 3. Thank you for playing!"),
    ],
)
def test_the_quiz_keeps_a_score(answers, last):
    run = EngineHarness(scenario=str(QUIZ))
    run.cue("arrive")
    for phase, answer in zip(("octopus", "bats", "planet"), answers, strict=True):
        run.until(phase).wait(2).step(Cue(PRESSED, run.now, answer=answer))
    assert lines(run.wait(20))[-1] == last
    assert [each.given for each in run.outputs(Reply)] == answers
    assert run.outputs(Display)[-1].visitor_score == sum(each.points().visitor for each in run.outputs(Reply))


def test_counts_chance_cues_lights_and_bml(tmp_path):
    (tmp_path / "nod.bml").write_text('<bml id="b"><head id="h" lexeme="SHAKE"/></bml>')
    script = """start = "Toss"
    cues = "ring"
    phases.toss = { do = { add = "n", wait = 0.1 }, when = { "n>200" = "end" }, chance.heads = 0.25, next = "toss" }
    phases.heads.next = "toss"
    phases.end = { do = { show = "{n} <b>", osc = ["/lights", 2, "red"] }, on.ring = "rung" }
    phases.rung.do = [{ bml = "nod.bml" }, { gesture = "wave", hand = "left" }]
    """
    run = visited(saved(tmp_path, script), "end").wait(1)
    assert 35 < Counter(run.phases)["heads"] < 65
    assert run.outputs(Display)[-1].text == "201 <b>"
    packet = Packet(encode(run.outputs(OscMessage)[0]))
    assert (packet.address, packet.params) == ("/lights", [2, "red"])
    since = run.now
    run.cue("ring")
    run.wait(4)
    assert "SHAKE" in [each.lexeme for each in run.behaviours(Head, since)]
    assert ("WAVE", "LEFT_HAND") in [(each.lexeme, each.mode) for each in run.behaviours(Gesture, since)]


@pytest.mark.parametrize(
    "game", [{"policy": "sequence", "sequence": ["rock"]}, {"policy": "fixed", "outcomes": ["visitor"]}]
)
def test_a_step_plays_the_game_and_the_script_goes_on(tmp_path, game):
    script = """start = "match"
    phases.match = { do = [{ say = "Go." }, { play = true }, { say = "{rounds_won} to you." }], next = "end" }
    phases.end = {}"""
    run = visited(saved(tmp_path, script), "match", game={"rounds": 1, **game}).round("paper")
    run.step(Site(run.config, {}, CATALOGUE).as_input(run.now))
    run.until("end")
    assert lines(run) == ["Go.", "1 to you."]


def test_wordings_suit_the_personality_and_do_not_repeat(tmp_path):
    script = """start = "talk"
    [phases.talk]
    do = { say = { en = "Hm.", de = ["Eins.", "Zwei.", { text = "Hurra!", extraversion = 1 }] } }
    next = "talk"
    """
    for personality, used in ("HEHS", {"Eins.", "Zwei.", "Hurra!"}), ("LEHS", {"Eins.", "Zwei."}):
        run = visited(saved(tmp_path, script), "talk", personality=personality, character={"language": "de-CH"})
        said = lines(run.wait(40))
        assert set(said) == used
        assert all(map(str.__ne__, said, said[1:]))


def test_a_snapshot_in_the_middle_of_a_line_carries_on_exactly():
    run = visited(QUIZ, "octopus").wait(0.7)
    twin = EngineHarness(scenario=str(QUIZ))
    twin.engine, twin.now, twin.log = Engine(run.config, CATALOGUE, "stage", run.engine.snapshot()), run.now, []
    run.log = []
    assert twin.wait(40).log == run.wait(40).log


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"OFFER"', '"OFER"', r"phases.tour.do\[2\].gesture: .*did you mean 'OFFER'"),
        ('"door"', '"dor"', r"phases.tour.do\[1\].point: .*did you mean 'door'"),
        ("point =", "piont =", r"phases.tour.do\[1\].piont: unknown key; did you mean 'point'"),
        ('yes = "tour"', 'yes = "tuor"', "phases.offer.ask.yes: .*did you mean 'tour'"),
        ('start = "offer"', 'start = "ofer"', "start: .*did you mean 'offer'"),
        ("timeout = 8", 'say = "Hi"', "phases.offer.say: .*it belongs in a step"),
        ("timeout = 8", 'on.wav = "tour"', "phases.offer.on: .*did you mean 'wave'"),
        ("timeout = 8", 'when."scor > 1" = "tour"', "phases.offer.when: .*did you mean 'score'"),
        ("timeout = 8", 'when."a lot" = "tour"', "phases.offer.when.*no comparison"),
        ("timeout = 8", "chance = { tour = 0.7, goodbye = 0.7 }", "phases.offer: the chances add up to 1.4"),
        ('otherwise = "goodbye"', "", "phases.offer: say where it goes"),
        ("goodbye", "farewell", "phases.farewell: RealAct has a phase of this name"),
        ("your day", "{scor}", r"phases.goodbye.do\[1\].say: .*did you mean 'score'"),
        ('"Enjoy your day!"', '{ de = "Tschüss" }', r"phases.goodbye.do\[1\].say: the site speaks en"),
        ('gesture = "OFFER"', 'bml = "gone.bml"', r"phases.tour.do\[2\].bml: .*gone.bml"),
        ('gesture = "OFFER"', 'bml = "<bml"', r"phases.tour.do\[2\].bml: .*not well-formed"),
        ('gesture = "OFFER"', 'osc = "lights"', r"phases.tour.do\[2\].osc: begin with an OSC address"),
        ('gesture = "OFFER"', 'picture = "vase"', r"phases.tour.do\[2\].picture: there is no picture"),
        ('gesture = "OFFER"', 'show = "vase.jpg"', r"phases.tour.do\[2\].show: .*stage.pictures"),
        ('do = [{ say = "Enjoy your day!" }]', 'next = "goodbye"', "phases.goodbye: .*no time passing"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_nearest_choice(tmp_path, old, new, message):
    with pytest.raises(InputError, match=f"script.toml: {message}"):
        load_site(scenario=saved(tmp_path, TOUR.replace(old, new)))


def test_an_unreachable_phase_is_reported(tmp_path, caplog):
    load_site(scenario=saved(tmp_path, "\ufeff" + TOUR.replace("\n", "\r\n") + "[phases.lost]"))
    assert "script.toml: phases.lost: unreachable" in caplog.text


def test_a_flag_replaces_a_sites_script(tmp_path):
    site = Path(saved(tmp_path, TOUR))
    assert "offer" in load_site(site).scenario.PHASES
    assert "octopus" in load_site(site, scenario=str(QUIZ)).scenario.PHASES
    assert "script" not in load_site(site, scenario="rps").config.tables


@pytest.mark.parametrize(("language", "label", "last"), [("en", "Yes", "Enjoy the rest"), ("de", "Ja", "Noch viel")])
def test_the_host_of_a_new_site_speaks_both_languages(tmp_path, language, label, last):
    make_site(tmp_path, "host")
    run = visited(load_site(tmp_path / "config/site.toml").config.scenario, "offer", character={"language": language})
    assert run.outputs(Question)[-1].choices[0].label == label
    run.wait(1).cue("nod")
    assert lines(run.wait(30))[-1].startswith(last)
    assert run.phases[-2:] == ["story", "goodbye"]
    assert [each.target for each in run.behaviours(Pointing)] == [run.outputs(Display)[-1].picture] == ["ammonite"]
    assert all(len(file.read_text("utf-8").splitlines()) < 60 for file in SCRIPTS.glob("*/scenarios/*.toml"))


def test_the_host_notices_a_passer_by_and_takes_a_childs_nod_in_a_family_of_three():
    run = EngineHarness(scenario=str(HOST))

    def watch(seconds, people):
        for tick in range(round(seconds * 10)):
            run.wait(0.1).step(Frame("camera", run.now, tuple(people(tick / 10))))

    def family(nod=0.0, without=0):
        places = (0.0, 1.7, 1.0, 0.0), (-0.7, 1.9, 1.0, 0.0), (0.6, 1.8, 0.7, nod)
        return [
            person(x, z, track=track, size=size, head_direction=HeadDirection(0, pitch))
            for track, (x, z, size, pitch) in enumerate(places, 1)
            if track != without
        ]

    watch(4, lambda t: [person(-2.5 + 1.2 * t, 3.5, track=9, head_direction=HeadDirection(80, 0))])
    assert "passer_by" in [each.cue for each in run.outputs(Cue)]
    assert run.phases == ["attract"]
    watch(6, lambda t: family())
    watch(9, lambda t: family(without=1))
    watch(1.5, lambda t: family(sway(t, 2, 8), without=1))
    assert "handover" in [each.cue for each in run.outputs(Cue)]
    assert run.phases[1:] == ["notice", "greet", "engage", "welcome", "offer", "story"]
    assert [(each.answer, each.by) for each in run.outputs(Answer)] == [("yes", "head")]


def test_a_switch_of_language_repeats_the_phase_and_counts_nothing_twice(tmp_path):
    script = """start = "a"
    phases.a = { do = { add = "n", say = { en = "Number {n}.", de = "Nummer {n}." } }, ask.yes = "a" }"""
    run = visited(saved(tmp_path, script), "a", stage={"languages": {"de": {}}}).wait(0.2)
    run.step(SetLanguage("de", run.now))
    assert lines(run.wait(3)) == ["Number 1.", "Nummer 1."]


def test_a_recording_replays_without_its_script_and_is_tested(tmp_path):
    script, record, trace = saved(tmp_path, QUIZ.read_text()), tmp_path / "run.mcap", tmp_path / "run.jsonl"
    realact("simulate", "--scenario", script, "--duration", "45", "--record", record, "--trace", trace)
    assert sum(json.loads(line)["type"] == "result" for line in trace.read_text().splitlines()) == 3
    (tmp_path / "a.expect").write_text("scenario: script.toml\nrun: run.mcap\n\nphase octopus, then phase verdict\n")
    assert realact("test", tmp_path / "a.expect").returncode == 0
    Path(script).unlink()
    assert realact("replay", record).stdout == trace.read_text()


def test_a_script_is_a_studys_interaction_and_is_frozen_with_it(tmp_path):
    saved(tmp_path, TOUR)
    design = written(
        tmp_path, HEAD + '[[blocks]]\nkind = "interaction"\nname = "tour"\nsettings.scenario = "script.toml"'
    )
    with lab_of(design) as lab:
        lab.begin()
        lab.pass_time(4)
        lab.submit(Cue("nod", lab.now()))
        lab.run_to(None)
        assert [tuple(row) for row in lab.store.query("SELECT phase, answer FROM replies")] == [("offer", "yes")]
    realact("study", "simulate", design.path, "--participants", "2")
    before = Study(design.path).frozen()
    assert str(tmp_path) not in json.dumps(before, default=str)
    saved(tmp_path, TOUR.replace("Enjoy", "Have"))
    assert Study(design.path).frozen() != before


def test_a_python_scenario_has_the_same_verbs():
    class Guide(Encounter):
        TRANSITIONS = (*Encounter.TRANSITIONS, Transition("done", "engage", "farewell"))

        def on_enter_engage(self):
            self.nod()
            self.point("door", hand="left")
            self.do({"say": {"en": "This way."}}, {"gesture": "thumbs_up", "hand": "left"})

    run = EngineHarness()
    run.engine = Engine(run.config.model_copy(update={"scenario": "guide.py"}), CATALOGUE, own_scenario=Guide)
    run.cue("arrive")
    run.until("farewell")
    assert lines(run) == ["This way."]
    assert [(each.target, each.mode) for each in run.behaviours(Pointing)] == [("door", "LEFT_HAND")]
    assert ("THUMBS_UP", "LEFT_HAND") in [(each.lexeme, each.mode) for each in run.behaviours(Gesture)]
    assert "scenario.head" in run.sources()
