"""The month's visitors are sound, and its verdicts can fail."""

from thirty_days import CLOSES, DAY, OPENS, VisitorSchedule, compare, growth

from realact.messages.sensing import Cue


def test_the_last_day_gets_the_first_days_visitors_within_opening_hours():
    crowd, days = VisitorSchedule([0, 1, 0]), [[], [], []]
    while (now := crowd.next_due()) < 3 * DAY:
        cues = [each.cue for each in crowd.take(now) if isinstance(each, Cue)]
        days[int(now // DAY)] += [(round(now % DAY, 3), cue) for cue in cues]
    assert days[0] == days[2] != days[1]
    assert OPENS < days[1][0][0] < days[1][-1][0] < CLOSES
    doors = [cue for _, cue in days[1] if cue in ("arrive", "leave")]
    assert doors == ["arrive", "leave"] * (len(doors) // 2)
    assert len(doors) > 200


def test_drift_and_growth_are_found():
    first = {"valence": 0.08, "blocks: gaze": 10_000, "blocks: wave": 400}
    assert list(compare(first, first | {"blocks: gaze": 10_100})) == []
    assert len(list(compare(first, {"valence": 0.2, "blocks: gaze": 10_000}))) == 2
    assert list(growth([(50, 50_000, 4000, 30), (50.5, 50_100, 4100, 30)])) == []
    assert len(list(growth([(50, 50_000, 4000, 30), (55, 60_000, 9000, 30)]))) == 3
