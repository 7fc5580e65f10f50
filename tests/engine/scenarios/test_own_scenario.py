import pytest
from engine_harness import lexemes
from support import ROOT, realact

from realact import Cue, InputError, RunError, load_site

SITE = ROOT / "config/minesweeper.toml"


def watch(engine, events, since=0.0):
    outputs, now = [], since
    for event in events:
        end = now + 3
        while (now := max(now, engine.next_due())) < end:
            outputs += engine.step(now)
        outputs += engine.step(now := end, [Cue(event, end)])
    return outputs


def test_the_example_is_short_and_reacts_to_the_game():
    assert len((ROOT / "scenarios/minesweeper.py").read_text().splitlines()) < 100
    events = ["new_game", *["reveal"] * 8, "mine", "wait", "new_game", "flag", "cleared", "wait"]
    outputs = watch(load_site(SITE).engine(), events)
    phases = [each.phase for each in outputs if each.type == "phase"]
    assert phases == ["attract", "watching", "lost", "attract", "watching", "won"]
    assert {"RUB_HANDS", "THUMBS_UP", "RUB_FOREHEAD", "CLAP"} <= set(lexemes(outputs))
    valences = [each.valence for each in outputs if each.type == "emotion"]
    assert min(valences) < -0.3 < 0.3 < max(valences)


def test_its_memory_is_in_the_snapshot():
    site = load_site(SITE)
    engine = site.engine()
    watch(engine, ["reveal"] * 7)
    assert "THUMBS_UP" in lexemes(watch(site.engine(snapshot=engine.snapshot()), ["reveal", "wait"], since=21.0))


def test_a_recording_never_loads_the_code_by_itself(tmp_path):
    recording = tmp_path / "game.mcap"
    trace = realact("simulate", SITE, "--duration", 10, "--record", recording, "--trace", "-").stdout
    assert "--site" in realact("replay", recording, status=2).stderr
    assert realact("replay", recording, "--site", SITE).stdout == trace


@pytest.mark.parametrize(
    ("code", "message"),
    [("x = (", r"mine\.py.*line 1"), ("\nimport nothing_such", r"mine\.py, line 2: Module"), ("", "one subclass")],
)
def test_a_mistake_in_the_code_names_its_line(tmp_path, code, message):
    (tmp_path / "mine.py").write_text(code)
    with pytest.raises(InputError, match=message):
        load_site(scenario=str(tmp_path / "mine.py"))


def test_so_does_one_that_shows_only_as_it_runs(tmp_path):
    code = "from realact import Encounter\nclass Mine(Encounter):\n  def on_enter_greet(self): self.gesture('JIG')"
    (tmp_path / "mine.py").write_text(code)
    assert "mine.py, line 3" in realact("simulate", "--scenario", tmp_path / "mine.py", status=1).stderr


def run_own(tmp_path, body):
    (tmp_path / "mine.py").write_text(f"from realact import Encounter, Transition\nclass Mine(Encounter):\n{body}")
    return watch(load_site(scenario=str(tmp_path / "mine.py")).engine(), ["arrive", "smile", "smile", "smile"])


SHRUGS = """
    def on_enter_engage(self):
        super().on_enter_engage()
        self.wait(2.0)
    def advance(self):
        if self.memory.phase == "engage":
            self.gesture("SHRUG")
        else:
            super().advance()
"""


def test_advance_is_called_once_for_each_wait(tmp_path):
    outputs = run_own(tmp_path, SHRUGS)
    assert sum(each.type == "block" and each.source == "scenario" for each in outputs) == 1


def test_time_passes_even_if_it_keeps_waiting_for_no_time(tmp_path):
    outputs = run_own(tmp_path, SHRUGS.replace('self.gesture("SHRUG")', "self.wait(0)"))
    assert sum(each.type == "cue" and each.cue == "smile" for each in outputs) == 3


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("  def on_enter_greet(self): self.gesture('SHRUGG')", "did you mean 'SHRUG'"),
        ("  def on_enter_greet(self): self.signal('smlie')", "did you mean 'smile'"),
        ("  PHASES = Encounter.PHASES | {'rest': 'room'}", "needs a method on_enter_rest"),
        ("  TRANSITIONS = [Transition('go', 'greet', 'engaged')]", "did you mean 'engage'"),
        ("  TRANSITIONS = [Transition('go', 'greet', 'engage', 'is_late')]", "'is_late' needs a method"),
        (
            "  TRANSITIONS = [Transition('go', 'attract', 'attract')]\n  def on_enter_attract(self): self.fire('go')",
            "no wait",
        ),
    ],
)
def test_a_wrong_name_or_an_endless_circle_is_told_plainly(tmp_path, body, message):
    with pytest.raises((InputError, RunError, ValueError), match=message):
        run_own(tmp_path, body)
