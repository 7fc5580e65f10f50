"""The steps of scripts, and the runner that plays them."""

import math

import pytest

from realact.base.errors import InputError
from realact.base.serialization import from_json, to_json
from realact.bml import document as bml
from realact.bml.sent import SentBlock
from realact.bml.speech import natural_times
from realact.engine.behaviours.actor import Actor, ActorState
from realact.engine.scenarios.steps import ScriptStep, end_line, play_step
from realact.engine.scenarios.task_runner import TaskRunner
from realact.site.loading import load_site

LINE = "It begins over there, behind the second door on your left."


def begun(**keys):
    """Return the seconds that a step takes, and the kinds of behaviour that it sends."""
    site, outputs = load_site(), []
    config = site.config
    state = ActorState.fresh(config.character, config.fuzzy, 0)
    actor = Actor(config.character, config.emotion, config.fuzzy, site.catalogue, state, outputs)
    runner = TaskRunner()
    runner.start(0.0, [ScriptStep.from_table(keys, "test")], "step")
    while not runner.run(actor.now, lambda step: play_step(runner, actor, step) or []):
        actor.advance()
        while state.speech.ended:
            end_line(runner, actor.now, state.speech.ended.pop())
        actor.now = min(runner.next_due(), actor.next_due())
    seconds = actor.now
    sent = [each for each in outputs if isinstance(each, SentBlock) and each.priority == "high"]
    return seconds, {type(behaviour) for each in sent for behaviour in each.block.behaviours}


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        ({"say": "Hello."}, bml.Speech),
        ({"gesture": "offer"}, bml.Gesture),
        ({"point": "door"}, bml.Pointing),
        ({"look": "door"}, bml.Gaze),
        ({"look": "around"}, bml.Gaze),
        ({"nod": True}, bml.Head),
        ({"face": "smile"}, bml.FaceFacs),
        ({"face": {"12": 0.8}}, bml.FaceFacs),
        ({"walk": "back"}, bml.Locomotion),
        ({"bml": '<head lexeme="SHAKE"/>'}, bml.Head),
    ],
)
def test_each_key_sends_its_behaviour_and_takes_time(keys, kind):
    seconds, kinds = begun(**keys)
    assert kinds == {kind}
    assert 0.3 < seconds < 5


def test_the_keys_of_a_step_happen_together_and_the_longest_ends_it():
    seconds = pytest.approx(natural_times(bml.Speech(id="speech", text=LINE))["end"])
    assert begun(say=LINE, point="door", nod=True) == (seconds, {bml.Speech, bml.Pointing, bml.Head})
    assert begun(nod=True, wait=9) == (9, {bml.Head})


def test_a_mistyped_key_is_named_with_the_nearest():
    with pytest.raises(InputError, match=r"gestur: unknown key.*gesture"):
        begun(gestur="OFFER")


def test_the_runner_reports_the_end_of_a_plan_and_survives_being_saved():
    runner, log = TaskRunner(), []

    def perform(step):
        log.append((runner.now, step.say))
        if step.say == "both":
            runner.fork([2.0, ScriptStep(say="slow")], [1.0, ScriptStep(say="quick")])
        return [step.wait]

    runner.start(0.0, [ScriptStep(say="first", wait=1), ScriptStep(say="both"), ScriptStep(say="last", wait=4)], "tour")
    runner.start(0.0, [5.0, ScriptStep(say="never")], "stopped")
    runner.stop("stopped")
    while (now := runner.next_due()) < math.inf:
        log += [(now, f"end of {name}") for name in runner.run(now, perform)]
        runner = from_json(TaskRunner[ScriptStep], to_json(TaskRunner[ScriptStep], runner))
    assert log == [(0, "first"), (1, "both"), (2, "quick"), (3, "slow"), (3, "last"), (7, "end of tour")]
