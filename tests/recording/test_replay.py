import random
import statistics

import pytest
from recording_helpers import lines_of, of_type, record_inputs, record_visits, trace_of
from support import ROOT, realact

from realact.base.errors import InputError
from realact.character.personality import Personality
from realact.engine.core import Engine
from realact.messages.inputs import Command, Status
from realact.messages.outputs import Phase
from realact.messages.sensing import Body, Cue, Frame, Hand, Unseen
from realact.recording.mismatch import Mismatch
from realact.recording.reader import Recording
from realact.recording.replay import Replay
from realact.runtime.faults import FaultInjector, Faults
from realact.site.loading import load_site

SHY = Personality.parse("LEHS")
FIXTURE = ROOT / "tests/fixtures/format-1.mcap"
OWN_GAME = """
from realact.engine.scenarios.rps.game import RockPaperScissors

class Mine(RockPaperScissors):
    def on_enter_greet(self):
        self.wait(%d)
"""


@pytest.fixture(scope="module")
def visits(tmp_path_factory):
    path = tmp_path_factory.mktemp("visits") / "a.mcap"
    return path, record_visits(path, load_site(personality="HELS", realizers=["none"]), 250)


def mismatches(steps):
    return [each for step in steps for each in step.outputs if isinstance(each, Mismatch)]


def test_a_seek_gives_that_part_of_the_trace_with_or_without_an_index(visits, tmp_path):
    path, steps = visits
    killed = tmp_path / "killed.mcap"
    killed.write_bytes(path.read_bytes()[: Recording(path).seek_mark_before(250).offset + 60])
    dice = random.Random(3)
    for start in [0, 60, 60.001, 120, 235, *(dice.choice(steps[:-200]).t for _ in range(5))]:
        expected = lines_of(step for step in steps if start <= step.t < start + 3)
        assert trace_of(path, start=start, end=start + 3) == trace_of(killed, start=start, end=start + 3) == expected
    assert (Recording(path).end(), Recording(killed).end()) == (250, 240)


def test_a_seek_runs_no_more_than_the_minute_before_it(visits, monkeypatch):
    taken, step = [], Engine.step
    monkeypatch.setattr(Engine, "step", lambda engine, now, inputs: taken.append(now) or step(engine, now, inputs))
    next(Replay(Recording(visits[0]), start=239).steps())
    assert 179 <= taken[0] < taken[-1] < 240


def test_a_seek_knows_what_stands_at_that_moment(visits):
    path, steps = visits
    said = {each.type: each for step in steps if step.t < 70 for each in step.outputs}
    standing = Replay(Recording(path), start=70).playhead.standing
    assert standing == [said[each.type] for each in standing]
    assert {each.type for each in standing} == {"world", "personality", "phase", "display", "interest"}


@pytest.mark.parametrize(
    ("span", "message"),
    [({"start": 300}, "ends at 250.00 s"), ({"end": 0}, "nothing before"), ({"start": 5, "end": 4}, "later than")],
)
def test_a_span_with_nothing_in_it_is_refused(visits, span, message):
    with pytest.raises(InputError, match=message):
        trace_of(visits[0], **span)


def test_motion_of_a_sought_part_begins_there(visits, tmp_path):
    realact("replay", visits[0], "--from", "3:20", "--to", "202s", "--bvh", tmp_path / "a.bvh")
    assert ["Frames:", "61"] in [line.split() for line in (tmp_path / "a.bvh").read_text().splitlines()]


def test_another_personality_meets_the_same_visitors(visits):
    replay, recorded = Replay(Recording(visits[0]), SHY), lines_of(visits[1])
    changed = lines_of(replay.steps())
    assert of_type(changed, "cue") == of_type(recorded, "cue")
    assert [each["ocean"] for each in of_type(changed, "personality")] == [[0, 0, -1, 0, -1]]
    assert of_type(changed, "block") != of_type(recorded, "block")
    assert (of_type(changed, "mismatch"), replay.notices) == ([], [])


def test_another_personality_takes_over_in_the_middle_of_a_game(visits):
    changed, recorded = trace_of(visits[0], SHY, start=70, end=110), trace_of(visits[0], start=70, end=110)
    assert of_type(changed, "personality")[0]["ocean"] == [0, 0, -1, 0, -1]
    assert of_type(changed, "round") == of_type(recorded, "round") != []


def test_neither_an_edit_nor_an_operator_undoes_another_personality():
    changed = trace_of(FIXTURE, SHY)
    assert {tuple(each["ocean"]) for each in of_type(changed, "personality")} == {(0, 0, -1, 0, -1)}
    assert of_type(trace_of(FIXTURE), "feedback")
    assert not of_type(changed, "feedback")


def test_faults_follow_their_seed_and_are_flagged_in_the_trace_and_a_notice(visits):
    faults = ["--drop", 0.3, "--jitter", 0.5, "--to", 100]
    told = realact("replay", visits[0], *faults, "--fault-seed", 4)
    assert told.stdout == trace_of(visits[0], faults=Faults(drop=0.3, jitter=0.5, seed=4), end=100)
    assert told.stdout != trace_of(visits[0], faults=Faults(drop=0.3, jitter=0.5, seed=5), end=100)
    first = of_type(told.stdout, "mismatch")[0]
    assert f"at {first['time']:.2f} s the recorded visitor stops matching: {first['detail']}" in told.stderr


def test_each_fault_has_the_size_asked_for():
    body = Body(1, (0.0, 1.6, 2.0), {"head": (0.0, 1.6, 2.0)}, right_hand=Hand("rock", 1.0, (0.0, 1.0, 2.0)))
    injector = FaultInjector(Faults(drop=0.25, drop_seconds=0.2, jitter=0.02, noise=0.01))
    came = [each for t in range(6000) if (each := injector.spoil(t / 30, Frame("camera", t / 30, (body,))))]
    assert len(came) / 6000 == pytest.approx(0.75, abs=0.04)
    delays = [due - frame.time for due, frame in came]
    assert 0 <= min(delays) < 0.001 < 0.019 < max(delays) < 0.0201
    bodies = [frame.bodies[0] for _, frame in came]
    for places in (
        [b.position for b in bodies],
        [b.joints["head"] for b in bodies],
        [b.right_hand.position for b in bodies],
    ):
        assert statistics.stdev(x for x, _, _ in places) == pytest.approx(0.01, rel=0.1)
    assert bodies[0].left_hand is Unseen.NOT_EXAMINED


def test_jitter_keeps_a_sensors_order_and_faults_spare_the_operator():
    injector = FaultInjector(Faults(jitter=2))
    dues = [injector.spoil(t / 30, Frame("camera", t / 30, ()))[0] for t in range(300)]
    assert dues == sorted(dues)
    assert FaultInjector(Faults(drop=1)).spoil(1.0, Command("play", 1.0)) == (1.0, Command("play", 1.0))


def test_a_throw_that_no_longer_falls_in_a_round_is_flagged(visits):
    steps = list(Replay(Recording(visits[0]), faults=Faults(drop=1), end=20).steps())
    throws = [line["time"] for line in of_type(trace_of(visits[0], end=20), "cue") if line["cue"] == "throw"]
    found = mismatches(steps)
    assert [each.time for each in found if each.kind == "throw"] == throws != []
    assert [(each.kind, each.time) for each in found if each.kind != "throw"] == [("phase", 1.0)]


def test_another_site_meets_the_same_visitors_and_its_slower_game_is_flagged(visits, tmp_path):
    (tmp_path / "slow.toml").write_text("[game]\npace = 'thesis'")
    changed = trace_of(visits[0], instead=load_site(tmp_path / "slow.toml"), end=60)
    assert of_type(changed, "cue") == of_type(trace_of(visits[0], end=60), "cue")
    assert {"phase", "throw"} <= {each["kind"] for each in of_type(changed, "mismatch")}
    assert len(of_type(trace_of(FIXTURE, instead=load_site()), "personality")) == 1


def test_a_round_that_goes_otherwise_is_flagged(tmp_path):
    site = load_site(realizers=["none"])
    hands = next(
        step.t
        for step in record_inputs(tmp_path / "a.mcap", site, [Cue("arrive", 1.0), Cue("leave", 15.0)])
        for each in step.outputs
        if isinstance(each, Phase) and each.phase == "hands"
    )
    inputs = [Cue("arrive", 1.0), Cue("throw", hands + 0.1, "rock"), Status("end", True, hands + 3)]
    record_inputs(tmp_path / "a.mcap", site, inputs)
    replay = Replay(Recording(tmp_path / "a.mcap"), faults=Faults(drop=1), start=2)
    (result,) = [each for each in mismatches(replay.steps()) if each.kind == "result"]
    assert result.detail.startswith("their round was rock against")
    assert "now it is an unseen hand" in result.detail


@pytest.mark.parametrize("examined", [False, True])
def test_asking_for_what_the_recording_did_not_examine_is_flagged(tmp_path, examined):
    """The changed scenario begins its game later than the recorded one did."""
    sites = []
    for name, greeting in ("then", 1), ("now", 4):
        (tmp_path / f"{name}.py").write_text(OWN_GAME % greeting)
        sites.append(load_site(scenario=str(tmp_path / f"{name}.py"), realizers=["none"]))
    body = Body(1, (0.0, 1.6, 2.0), right_hand=Unseen.ABSENT if examined else Unseen.NOT_EXAMINED)
    steps = record_inputs(tmp_path / "a.mcap", sites[0], [Frame("camera", t / 10, (body,)) for t in range(1, 130)])

    with pytest.raises(InputError, match=r"a\.mcap: .*--site"):
        trace_of(tmp_path / "a.mcap")
    assert trace_of(tmp_path / "a.mcap", site=sites[0]) == lines_of(steps)
    found = mismatches(Replay(Recording(tmp_path / "a.mcap"), site=sites[1]).steps())
    assert found[0].kind == "phase"
    assert any(each.kind == "not_examined" and "hands" in each.detail for each in found) != examined


def test_a_sites_own_scenario_is_loaded_only_when_the_user_names_the_site(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_GAME % 1 + "open(__file__ + '.ran', 'w').close()")
    (tmp_path / "site.toml").write_text('scenario = "mine.py"')
    steps = record_visits(tmp_path / "a.mcap", load_site(tmp_path / "site.toml"), 5)
    (tmp_path / "mine.py.ran").unlink()
    assert "--site" in realact("replay", "a.mcap", cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "mine.py.ran").exists()
    assert realact("replay", "a.mcap", "--site", "site.toml", cwd=tmp_path).stdout == lines_of(steps)
