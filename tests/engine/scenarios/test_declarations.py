"""A site's own scenario declares its settings, texts, results and sensing, as the built-in ones do."""

import json
import re

import pytest

from realact import Cue, InputError, Result, load_site
from realact.engine.scenarios.focus import FOCUSES
from realact.messages.sensing import Interest, Sensing
from realact.runtime.stepping import Stepper
from realact.runtime.trace import trace_line
from realact.runtime.virtual_time import virtual_steps
from realact.sensors.vision.rates import Rates, rates_for
from realact.sensors.visitor import ScriptedVisitor
from realact.site.loading import Site, SiteConfig

POLL = """
from dataclasses import dataclass
from realact import Encounter, Result, Score, Sensing, Settings, Transition

class PollSettings(Settings):
    votes: int = 2

@dataclass(frozen=True)
class Vote(Result):
    agrees: bool
    remark: str | None = None

    def points(self):
        return Score(visitor=self.agrees)

class Poll(Encounter):
    TABLE, SETTINGS, RESULT = "poll", PollSettings, Vote
    TEXTS = {"question": "Question {round}", "yes": "Yes", "no": "No"}
    PHASES = Encounter.PHASES | {"asking": Sensing(pose=3, face=20)}
    TRANSITIONS = [*Encounter.TRANSITIONS, Transition("ask", "engage", "asking"), Transition("ask", "asking", "asking")]
    BUTTONS = {"yes": ("asking",), "no": ("asking",)}

    def on_enter_engage(self):
        self.fire("ask")

    def on_enter_asking(self):
        self.show(prompt="question", round=self.memory.display.round + 1)

    def on_cue(self, cue):
        super().on_cue(cue)
        if cue.cue in self.BUTTONS:
            self.report(Vote(cue.cue == "yes"))
            if self.memory.display.round < self.settings.votes:
                self.fire("ask")
"""


@pytest.fixture
def poll(tmp_path):
    def load(toml="", code=POLL, **flags):
        (tmp_path / "poll.py").write_text(code)
        (tmp_path / "site.toml").write_text(f'scenario = "poll.py"\n{toml}')
        return load_site(tmp_path / "site.toml", **flags)

    return load


def test_the_scripted_visitor_plays_it_with_its_own_settings_results_and_sensing(poll):
    site = poll("[Poll]\nVotes = 3")
    steps = virtual_steps(Stepper(site.engine(), [ScriptedVisitor(scenario=site.scenario)]), 20)
    outputs = [output for step in steps for output in step.outputs]
    votes = [each for each in outputs if isinstance(each, Result)]
    assert [vote.outcome() for vote in votes] == ["won" if vote.agrees else "drawn" for vote in votes]
    assert len(votes) == 3
    assert json.loads(trace_line(1, votes[0])) == {"t": 1, "type": "result", "agrees": votes[0].agrees, "remark": None}
    (asked,) = [each for each in outputs if isinstance(each, Interest) and each.focus == "custom"]
    assert rates_for(asked.sensing) == Rates(pose=3, face=20)


def test_its_table_survives_a_recording_that_is_read_without_its_code_and_an_edit(poll):
    site = poll("[poll]\nvotes = 3")
    recorded = Site.from_input(site.as_input(0))
    assert recorded.config.model_dump(mode="json") == site.config.model_dump(mode="json")
    assert recorded.with_code_of(site).scenario_settings.votes == 3
    engine = site.engine()
    engine.step(0, [Cue("arrive", 0), poll("[poll]\nvotes = 1").as_input(0)])
    for now in (1, 3):
        engine.step(now)
    assert [each.type for each in engine.step(4, [Cue("no", 4)]) if each.type in ("result", "phase")] == ["result"]


def test_a_site_replaces_its_texts_and_it_does_not_invite_to_the_game(poll):
    texts = poll('[stage.texts]\nQuestion = "Frage {round}"\ninvite = "Spiel!"\nrock = "Stein"').texts
    assert (texts["question"], texts["yes"], texts["invite"]) == ("Frage {round}", "Yes", "Step up and wave")
    assert "rock" not in texts


def test_a_flag_can_replace_it_and_the_site_can_still_be_recorded(poll):
    site = poll('[poll]\nvotes = 3\n[game]\nrounds = 2\n[stage.texts]\nyes = "Ja"', scenario="rps")
    assert Site.from_input(site.as_input(0)).scenario_settings.rounds == 2


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[poll]\nvots = 1", "poll.vots: unknown key; did you mean 'votes'?"),
        ("[pol]\nvotes = 1", "pol: unknown key; did you mean 'poll'?"),
        ("[gmae]\nrounds = 1", "gmae: unknown key; did you mean 'game'?"),
        ("rounds = 1", "rounds: unknown key; it belongs under [game]."),
        ("[game]\nrounds = 0", "game.rounds: 0 is out of range"),
        ("[poll]\n[POLL]", "POLL: this key is given twice"),
        ('[stage.texts]\nqestion = ""', "stage.texts.qestion: unknown key; did you mean 'question'?"),
        ('[stage.texts]\nquestion = "{n}"', "stage.texts.question: {n} stands for nothing"),
        ("[stage.texts]\nyes = 1", "stage.texts.yes: it should be a valid string"),
    ],
)
def test_a_mistake_in_the_site_names_its_key(poll, toml, message):
    with pytest.raises(InputError, match=re.escape(f"site.toml: {message}")):
        poll(toml)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('= "poll"', '= "stage"', "RealAct has a table [stage] of its own"),
        ('= "poll"', '= "game"', "RealAct has a table [game] of its own"),
        ('= "poll"', "= None", "TABLE, the name of a table, and SETTINGS"),
        ("Sensing(pose=3, face=20)", '"standin"', "the phase 'asking' names 'standin', no focus; did you mean"),
        (', "no": "No"', "", "the button 'no' needs a label"),
        ("remark:", "points:", "a value of Vote cannot be called 'points'"),
    ],
)
def test_a_mistake_in_a_declaration_is_refused_at_the_start(poll, right, wrong, message):
    with pytest.raises(InputError, match=re.escape(f"poll.py: {message}")):
        poll(code=POLL.replace(right, wrong))


def test_only_what_differs_from_the_defaults_is_dumped_as_such():
    config = SiteConfig.from_table({"game": {"rounds": 2}}, "site.toml")
    assert config.model_dump(exclude_defaults=True) == {"game": {"rounds": 2}}
    assert config.model_dump()["mimicry"]["smiles"] == "contingent"


def test_the_named_focuses_give_the_rates_in_the_manual():
    assert {name: rates_for(sensing) for name, sensing in FOCUSES.items()} == {
        "room": Rates(pose=10, face=5, search=2),
        "greeting": Rates(pose=7.5, face=10),
        "standing": Rates(pose=5, face=7.5),
        "countdown": Rates(pose=10, raised=15, face=5, search=0),
        "throw": Rates(
            pose=15,
            raised=15,
            swinging=0,
            rocking=0,
            hand=15,
            hands=20,
            new_throw=30,
            posing=3,
            palm=4,
            bystander=2,
            search=0,
        ),
        "everything": Rates(pose=7.5, face=10, hand=10, hands=15, new_throw=30, posing=7.5, palm=0.5),
    }
    assert not rates_for(Sensing()).each_hand(1)
