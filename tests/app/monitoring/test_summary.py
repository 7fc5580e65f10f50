"""The daily figures, from the engine's steps to the file and back."""

import csv
import errno
import os
import shutil
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from realact.app.monitoring.counting import ActivityCounter
from realact.app.monitoring.daily_totals import DailyTotals
from realact.app.monitoring.figures import Figures
from realact.app.monitoring.summary_file import SummaryFile, as_csv, read_days
from realact.engine.scenarios.rps.game import RockPaperScissors
from realact.messages.inputs import Command, Hours, Status
from realact.messages.sensing import Cue
from realact.runtime.ports import Step
from realact.runtime.virtual_time import run_virtual
from realact.sensors.visitor import ScriptedVisitor, VisitorAction, VisitorScript
from realact.site.loading import load_site

VERSION_1 = Path(__file__).with_name("daily-version-1.csv")
VERSION_2 = Path(__file__).with_name("daily-version-2.csv")
FIRST, SECOND, THIRD = (date(2027, 3, day) for day in (1, 2, 3))
ONE_VISIT = {THIRD: Figures(visits=1)}


class Gallery:
    """Counting, on a wall clock that a test can set."""

    def __init__(self, wall, zone=UTC):
        self.wall, self.now = wall.replace(tzinfo=zone).astimezone(UTC), 0.0
        self.counting = ActivityCounter(lambda: self.wall.astimezone(zone).replace(tzinfo=None))
        self.step()

    def step(self, inputs=(), outputs=()):
        self.counting.observe(Step(self.now, inputs, outputs))

    def wait(self, seconds, stride=1):
        for _ in range(seconds // stride):
            self.now, self.wall = self.now + stride, self.wall + timedelta(seconds=stride)
            self.step()

    def cue(self, name):
        self.step(outputs=[Cue(name, self.now)])

    def status(self, part, working, detail=""):
        self.step([Status(part, working, self.now, detail)])

    def days(self):
        return self.counting.ledger.days()


def played(tmp_path, throws, actions, also=()):
    (tmp_path / "site.toml").write_text('[game]\nrounds = 2\npolicy = "sequence"\nsequence = ["rock"]')
    counting = ActivityCounter(lambda: datetime(2027, 3, 1, 12), RockPaperScissors)
    visitor = ScriptedVisitor(
        VisitorScript(actions=[VisitorAction(after=after, do=do) for after, do in actions], throws=throws)
    )
    run_virtual(load_site(tmp_path / "site.toml").engine(), [visitor, counting, *also], 100)
    return counting.ledger.days()[FIRST].row()


def test_visits_and_games_are_counted_from_the_real_engine(tmp_path):
    actions = [(1, "arrive"), (40, "leave"), (10, "arrive"), (6, "leave")]
    assert played(tmp_path, ["paper", "unseen", "paper"], actions) == {
        "visits": 2,
        "dwell_seconds": 46,
        "mean_dwell_seconds": 23,
        "longest_visit_seconds": 40,
        "games": 2,
        "games_finished": 1,
        "games_won_by_visitors": 1,
        "rounds": 2,
        "unseen_throws": 1,
        "faults": 0,
        "fault_seconds": 0,
        "open_seconds": 100,
        "running_seconds": 100,
        "starts": 1,
        "passers_by": 0,
    }


def test_passers_by_are_counted_apart_from_visits():
    counter = ActivityCounter()
    cues = ["passer_by", "passed", "passer_by", "interested", "arrive", "passer_by", "passed", "leave"]
    counter.observe(Step(0.0, [], [Cue(name, 0.0) for name in cues]))
    assert (counter.ledger.total.visits, counter.ledger.total.passers_by) == (1, 2)


def test_a_game_that_was_given_up_is_not_finished(tmp_path):
    row = played(tmp_path, ["unseen"], [(1, "arrive"), (45, "wave"), (1, "leave")])
    assert (row["games"], row["games_finished"], row["rounds"], row["unseen_throws"]) == (2, 0, 0, 3)


def test_a_game_that_was_stopped_is_not_finished():
    engine, counting = load_site().engine(), ActivityCounter(scenario=RockPaperScissors)
    orders = {0: Cue("arrive", 0), 5: Command("pause", 5), 6: Command("stop", 6)}
    for now in range(20):
        inputs = [orders[now]] if now in orders else []
        counting.observe(Step(now, inputs, engine.step(now, inputs)))
    assert (counting.ledger.total.games, counting.ledger.total.games_finished) == (1, 0)


def test_a_paused_game_is_one_game():
    engine, counting = load_site().engine(), ActivityCounter(scenario=RockPaperScissors)
    orders = {0: Cue("arrive", 0), 5: Command("pause", 5), 6: Command("resume", 6)}
    for now in range(9):
        inputs = [orders[now]] if now in orders else []
        counting.observe(Step(now, inputs, engine.step(now, inputs)))
    assert counting.ledger.total.games == 1


def test_a_visit_across_midnight_belongs_to_the_day_it_began():
    gallery = Gallery(datetime(2027, 3, 1, 23, 59))
    gallery.wait(30)
    gallery.cue("arrive")
    gallery.wait(100)
    gallery.cue("leave")
    before, after = gallery.days()[FIRST], gallery.days()[SECOND]
    assert (before.visits, before.dwell_seconds, after.visits, after.dwell_seconds) == (1, 100, 0, 0)
    assert (before.running_seconds, after.running_seconds) == pytest.approx((60, 70), abs=1)


@pytest.mark.parametrize(("day", "hours"), [(date(2027, 3, 28), 23), (date(2027, 10, 31), 25)])
def test_a_change_of_daylight_saving_gives_the_day_its_true_length(day, hours):
    gallery = Gallery(datetime(day.year, day.month, day.day - 1, 23), ZoneInfo("Europe/Berlin"))
    gallery.wait(2 * 3600, stride=60)
    gallery.cue("arrive")
    gallery.wait(3 * 3600, stride=60)
    gallery.cue("leave")
    gallery.wait(23 * 3600, stride=60)
    assert (gallery.days()[day].running_seconds, gallery.days()[day].dwell_seconds) == (hours * 3600, 3 * 3600)


@settings(max_examples=40)
@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=6))
def test_no_jump_of_the_wall_clock_changes_the_totals(jumps):
    gallery = Gallery(datetime(2027, 3, 1, 12))
    for jump in jumps:
        gallery.cue("arrive")
        gallery.wait(5)
        gallery.wall += timedelta(seconds=jump)
        gallery.wait(5)
        gallery.cue("leave")
    total = sum(gallery.days().values(), Figures())
    assert (total.visits, total.longest_visit_seconds) == (len(jumps), 10)
    assert total.dwell_seconds == total.running_seconds == 10 * len(jumps)


def test_a_machine_that_slept_was_not_running():
    gallery = Gallery(datetime(2027, 3, 1, 12))
    gallery.cue("arrive")
    gallery.wait(3600, stride=3600)
    gallery.wait(10)
    assert (gallery.days()[FIRST].running_seconds, gallery.days()[FIRST].dwell_seconds) == (10, 10)


def test_faults_count_once_each_and_only_in_opening_hours():
    gallery = Gallery(datetime(2027, 3, 1, 12))
    gallery.status("config", False)
    gallery.status("webcam", False, "unplugged")
    gallery.wait(10)
    gallery.status("webcam", False, "still unplugged")
    gallery.status("browser", False)
    gallery.wait(10)
    gallery.status("webcam", True)
    gallery.status("browser", True)
    gallery.wait(10)
    gallery.step([Hours(False, gallery.now)])
    gallery.status("browser", False)
    gallery.wait(10)
    day = gallery.days()[FIRST]
    assert (day.faults, day.fault_seconds, day.open_seconds, day.running_seconds) == (2, 20, 30, 40)


def test_version_1_is_read_and_carried_on(tmp_path):
    path = Path(shutil.copy(VERSION_1, tmp_path / "daily.csv"))
    SummaryFile(path).add({SECOND: Figures(visits=20, dwell_seconds=100, longest_visit_seconds=9)})
    assert path.read_text().splitlines()[:2] == VERSION_2.read_text().replace(",640,", ",0,").splitlines()[:2]
    row = list(csv.DictReader(path.read_text().splitlines()))[1]
    assert (row["visits"], row["mean_dwell_seconds"], row["longest_visit_seconds"]) == ("200", "50", "412")
    assert list(tmp_path.iterdir()) == [path]


def test_the_separator_can_change(tmp_path):
    path = Path(shutil.copy(VERSION_2, tmp_path / "daily.csv"))
    SummaryFile(path, "semicolon").add({})
    assert path.read_text() == VERSION_2.read_text().replace(",", ";")


FOREIGN = {
    "someone's own table": (lambda text: "name,phone\nreception,12\n", 0),
    "empty": (lambda text: "", 0),
    "a newer format": (lambda text: text.replace("daily-1", "daily-3"), 0),
    "dates respelled": (lambda text: text.replace("2027-03-0", "03/2027/0"), 0),
    "a note added": (lambda text: text.replace("daily-1\n", "daily-1,school trip\n", 1), 2),
    "a title, capitals, semicolons": (lambda text: "Visits\n\n" + text.upper().replace(",", ";"), 2),
    "dates as Gnumeric saves them": (lambda text: text.replace("2027-03-0", "2027/03/0"), 2),
    "a total": (lambda text: text + "total,399\n", 2),
}


@pytest.mark.parametrize(("change", "carried"), FOREIGN.values(), ids=FOREIGN)
def test_a_file_that_is_not_ours_is_left_alone(tmp_path, change, carried):
    path, text = tmp_path / "daily.csv", change(VERSION_1.read_text())
    path.write_text(text)
    for _restart in range(2):
        SummaryFile(path).add(ONE_VISIT)
    assert path.read_text() == text
    days = read_days((tmp_path / "daily.continued-2.csv").read_bytes())
    assert (days[THIRD].visits, len(days), len(list(tmp_path.iterdir()))) == (2, carried + 1, 2)


def test_a_save_from_a_spreadsheet_during_a_run_loses_no_day(tmp_path):
    path = Path(shutil.copy(VERSION_1, tmp_path / "daily.csv"))
    summary = SummaryFile(path)
    summary.add(ONE_VISIT)
    path.write_text(saved := path.read_text().replace("2027-03-0", "03/2027/0"))
    summary.add(ONE_VISIT)
    assert path.read_text() == saved
    assert [day.visits for day in read_days(summary.path.read_bytes()).values()] == [219, 180, 2]


def test_a_backup_beside_it_is_not_taken_for_it(tmp_path):
    backup = Path(shutil.copy(VERSION_1, tmp_path / "daily-12.csv"))
    SummaryFile(tmp_path / "daily.csv").add(ONE_VISIT)
    assert backup.read_bytes() == VERSION_1.read_bytes()


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from([FIRST, SECOND]), st.floats(0, 9), st.booleans()), max_size=12))
def test_saves_that_fail_lose_nothing_and_rounding_never_adds_up(tmp_path_factory, entries):
    def full(_file):
        raise OSError(errno.ENOSPC, "No space left on device")

    path, ledger = tmp_path_factory.mktemp("summary") / "daily.csv", DailyTotals()
    ledger.keep_in(path, "comma")
    for day, seconds, fails in sorted(entries):
        ledger.add(day, Figures(visits=1, dwell_seconds=seconds))
        with pytest.MonkeyPatch.context() as patch, suppress(OSError):
            patch.setattr(os, "fsync", full if fails else lambda _: None)
            ledger.save()
    ledger.save()
    ledger.close()
    total = sum(read_days(path.read_bytes()).values(), Figures())
    assert total.visits == len(entries)
    assert total.dwell_seconds == pytest.approx(sum(seconds for _, seconds, _ in entries), abs=1.01)
    assert sorted(each.name for each in path.parent.iterdir()) == [".daily.csv.lock", "daily.csv"]


def test_of_two_runs_only_one_counts_until_it_ends(tmp_path):
    first, second = runs = DailyTotals(), DailyTotals()
    for run in runs:
        run.keep_in(path := tmp_path / "daily.csv", "comma")
        run.add(FIRST, Figures(visits=1))
    first.save()
    with pytest.raises(OSError, match="another RealAct"):
        second.save()
    assert second.days()[FIRST].visits == 1
    first.close()
    second.add(FIRST, Figures(visits=1))
    second.save()
    second.close()
    assert read_days(path.read_bytes())[FIRST].visits == 2


@settings(max_examples=100)
@given(st.integers(0, 360), st.binary(max_size=6))
def test_a_damaged_file_gives_at_least_its_untouched_row(place, noise):
    content = as_csv(whole := read_days(VERSION_1.read_bytes()))
    days = read_days(content[:place] + noise + content[place + 1 :])
    if place > content.index(b"2027-03-02"):
        assert days[FIRST] == whole[FIRST]
    assert len(days) <= 2
