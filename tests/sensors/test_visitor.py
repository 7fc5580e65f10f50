import pytest
from support import ROOT

from realact.base.errors import InputError
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.sensing import Cue
from realact.runtime.stepping import Stepper
from realact.runtime.virtual_time import virtual_steps
from realact.sensors.visitor import ScriptedVisitor
from realact.site.loading import load_site


def outputs_of(script, kind, duration=None, **flags):
    steps = virtual_steps(Stepper(load_site(**flags).engine(), [ScriptedVisitor(script)]), duration)
    return [each for step in steps for each in step.outputs if isinstance(each, kind)]


def test_the_example_script_plays_its_throws_and_ends():
    script = ROOT / "scenarios/pushy-visitor.toml"
    assert [each.visitor for each in outputs_of(script, Round)] == ["rock", None, "rock", "paper", "rock", None, "rock"]
    assert [each.cue for each in outputs_of(script, Cue) if each.cue != "throw"] == [
        *("arrive", "wave", "too_close", "smile", "applause", "leave")
    ]


def test_the_usual_visitor_stays_for_the_end_of_a_slow_game(tmp_path):
    (tmp_path / "slow.toml").write_text("game.pace = 'thesis'")
    outputs = outputs_of(None, Round | Cue, 150, path=tmp_path / "slow.toml")
    events = [getattr(each, "cue", "round") for each in outputs]
    assert events[: events.index("leave")].count("round") == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("actions = [{ do = 'wav' }]", r"actions\[1\].do: .* did you mean 'wave'"),
        ("actions = [{ do = 'move' }]", "needs a position"),
        ("repeat = true\nactions = [{ do = 'wave' }]", "at least a second"),
    ],
)
def test_a_bad_script_is_explained(tmp_path, text, message):
    (tmp_path / "visit.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        ScriptedVisitor(tmp_path / "visit.toml")
