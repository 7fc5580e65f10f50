from datetime import datetime

import pytest
from engine_harness import EngineHarness

from realact.base.errors import InputError
from realact.messages.inputs import Command, Hours
from realact.messages.outputs import Display
from realact.messages.sensing import Cue
from realact.site.hours import OpeningHours


def is_open(moment, **table):
    return OpeningHours.from_table(table, "test").is_open(datetime.fromisoformat(moment))


@pytest.mark.parametrize("span", ["10:00-17:30", "10.00 \u2013 17.30", "10am to 5:30 PM", " 10-17h30 "])
def test_hours_as_people_write_them(span):
    times = ("09:59", "10:00", "17:29", "17:30")
    assert [is_open(f"2027-01-04 {time}", daily=span) for time in times] == [False, True, True, False]


def test_a_date_beats_its_weekday_which_beats_daily():
    table = {"daily": "9-12, 14-18", "Monday": "Closed", "dates": {"2027-01-11": "20:00-02:00"}}
    moments = ("04 10:00", "05 10:00", "05 13:00", "05 14:00", "11 10:00", "11 23:00", "12 01:59", "12 02:00")
    found = [is_open(f"2027-01-{moment}", **table) for moment in moments]
    assert found == [False, True, False, True, False, True, True, False]


def test_without_hours_it_is_always_open():
    assert is_open("2027-01-04 00:00")
    assert is_open("2027-01-04 23:59:59")


@pytest.mark.parametrize(
    ("span", "why"),
    [
        ("10:00-5:00", "morning or evening"),
        ("9-5pm", "morning or evening"),
        ("10-10", "at once"),
        ("10:61-12", "not a time of day"),
        ("all day", "not a time span"),
    ],
)
def test_unclear_hours_are_refused(span, why):
    with pytest.raises(InputError, match=f"test: sunday: .*{why}"):
        is_open("2027-01-04 10:00", sunday=span)


def test_closed_it_ends_the_visit_and_heeds_nobody_until_it_opens():
    play = EngineHarness()
    play.cue("arrive")
    play.until("go").step(Hours(False, play.now))
    play.wait(1).cue("wave")
    play.step(Command("open", play.now))
    play.wait(100)
    assert (play.phases[-1], play.outputs(Display)[-1].prompt) == ("closed", "closed")
    assert [each.cue for each in play.outputs(Cue)] == ["arrive", "leave"]
    assert "attract" not in play.sources()
    play.step(Hours(True, play.now))
    play.cue("arrive")
    assert play.phases[-2:] == ["attract", "notice"]
