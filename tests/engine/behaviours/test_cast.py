"""The list of characters, and each character's list of controllers."""

from dataclasses import dataclass, field

from realact.base.serialization import from_json, to_json
from realact.bml.sent import SentBlock
from realact.engine.behaviours.actor import ActorState
from realact.engine.behaviours.cast import Cast, CastMember
from realact.engine.behaviours.controller import Controller
from realact.engine.behaviours.gestures import head_movement
from realact.messages.inputs import Feedback
from realact.site.loading import load_site

SITE = load_site()


@dataclass
class NodController(Controller):
    next_due: float = 1.25

    def act(self, character):
        self.next_due = character.now + self.dice.around(4.0)
        character.submit(head_movement(character.situation("gesture"), "NOD", "nods"))


@dataclass
class NoddingState(ActorState):
    nods: NodController = field(default_factory=NodController)


def cast_of(*names, state=ActorState):
    members = [CastMember(SITE.config.character.model_copy(update={"name": name}), SITE.config.fuzzy) for name in names]
    states, outputs = [state.fresh(*member, seed=0) for member in members], []
    return Cast(members, SITE.config.emotion, SITE.catalogue, states, outputs), outputs


def blocks_until(seconds, cast, outputs):
    while (now := cast.next_due()) < seconds:
        cast.set_clock(now, now)
        cast.advance()
    return [each for each in outputs if isinstance(each, SentBlock)]


def test_a_character_behaves_alike_alone_and_in_company_and_unlike_its_twin():
    together = blocks_until(20, *cast_of("Ada", "Ben"))
    ada, ben = ([each for each in together if each.actor == name] for name in ("Ada", "Ben"))
    assert ben == blocks_until(20, *cast_of("Ben"))
    assert [each.xml for each in ada] != [each.xml for each in ben]


def test_feedback_corrects_only_the_character_that_it_names():
    cast, outputs = cast_of("Ada", "Ben")
    for actor in cast:
        actor.submit(head_movement(actor.situation("gesture"), "NOD", "nod"))
    blocks_until(0.1, cast, outputs)
    for name in "Ben", "nobody":
        cast.take_feedback(Feedback("stage", "b1:end", 0.0, actor=name))
    assert [actor.is_busy_with("nod") for actor in cast] == [True, False]


def test_a_new_controller_needs_one_field_and_older_saved_states_still_load():
    cast, outputs = cast_of("Ada", state=NoddingState)
    nods = [each.cause for each in blocks_until(20, cast, outputs) if each.source == "nods"]
    assert (nods[0], len(nods) > 2, cast.lead.state.nods.dice.seed) == (1.25, True, "0/Ada/nods")
    older = to_json(ActorState, cast_of("Ada")[0].lead.state)
    assert from_json(NoddingState, older).nods == NodController()
