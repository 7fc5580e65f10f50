from realact.bml.document import Gesture
from realact.bml.sent import SentBlock
from realact.engine.behaviours.attention import AttentionController
from realact.engine.behaviours.request import Request
from realact.engine.behaviours.scheduler import Scheduler
from realact.messages.inputs import Feedback
from realact.messages.outputs import Decision


def request(priority, *parts, duration=3.0, **more):
    return Request(priority, priority, (Gesture(id="g", lexeme="BEAT"),), parts, duration, **more)


def run(scheduler, now, *requests, attention=None):
    for each in requests:
        scheduler.submit(now, each, now)
    return scheduler.dispatch(now, attention or {})


def decisions(reports):
    return [(each.id, each.decision) for each in reports if isinstance(each, Decision)]


def test_different_parts_run_in_parallel_and_high_goes_first():
    reports = run(Scheduler("a"), 0, request("low", "legs"), request("mid", "head"), request("high", "right_arm"))
    assert decisions(reports) == [("b3", "sent"), ("b2", "sent"), ("b1", "sent")]


def test_equals_run_in_sequence_and_the_reason_is_given_once():
    scheduler = Scheduler("a")
    held = run(scheduler, 0, request("mid", "head"), request("mid", "head", patience=5))[-1]
    assert (held.decision, held.reason) == ("held", "head belongs to b1 (mid)")
    assert run(scheduler, 1) == []
    assert scheduler.next_due() == 3
    assert decisions(run(scheduler, 3)) == [("b2", "sent")]


def test_the_more_important_interrupts_and_names_what_it_cuts():
    scheduler = Scheduler("a")
    run(scheduler, 0, request("low", "left_arm", "right_arm"), request("low", "legs"))
    reports = run(scheduler, 1, request("high", "right_arm"))
    assert decisions(reports) == [("b1", "interrupted"), ("b3", "sent")]
    assert isinstance(reports[-1], SentBlock)
    assert 'bmla:interrupt="b1"' in reports[-1].xml


def test_a_pose_is_switched_out_and_resumed():
    scheduler = Scheduler("a")
    run(scheduler, 0, request("low", "right_arm", duration=6, resumable=True))
    reports = run(scheduler, 1, request("high", "right_arm", duration=2))
    assert decisions(reports) == [("b1", "suspended"), ("b2", "sent"), ("b3", "held")]
    assert reports[0].reason.endswith("resumes as b3")
    assert decisions(run(scheduler, 3)) == [("b3", "sent")]


def test_a_waiting_request_keeps_its_other_parts_from_later_ones():
    scheduler = Scheduler("a")
    reports = run(
        scheduler, 0, request("high", "right_arm"), request("mid", "left_arm", "right_arm"), request("low", "left_arm")
    )
    assert reports[-1].reason == "left_arm is promised to b2 (mid)"


def test_attention_holds_idle_requests_until_they_go_stale():
    scheduler, attention = Scheduler("a"), AttentionController("a")
    assert attention.attend("body", 4, "wave").phase == "establish"
    assert attention.attend("body", 9, "game").phase == "maintain"
    idle = request("low", "legs", paused_by="body"), request("low", "gaze", paused_by="gaze")
    assert decisions(run(scheduler, 0, *idle, attention=attention.flags)) == [("b1", "held"), ("b2", "sent")]
    (dropped,) = run(scheduler, 2, attention=attention.flags)
    assert (dropped.decision, dropped.reason) == ("dropped", "stale: body attention is on game")
    assert attention.update(8) == []
    assert [each.phase for each in attention.update(9)] == ["close"]


def test_a_full_queue_drops_its_oldest():
    scheduler = Scheduler("a")
    reports = run(scheduler, 0, *[request("mid", "head") for _ in range(8)])
    assert [id_ for id_, decision in decisions(reports) if decision == "dropped"] == ["b2", "b3"]
    assert len(scheduler.queues["mid"]) == 5


def test_feedback_corrects_the_predicted_end():
    scheduler = Scheduler("a")
    run(scheduler, 0, request("mid", "head"), request("mid", "head", patience=9))
    scheduler.correct(Feedback("stage", "b1:start", 0.3))
    assert scheduler.next_due() == 3.3
    scheduler.correct(Feedback("stage", "b1:g:stroke", 0.5))
    scheduler.correct(Feedback("stage", "b1:end", 1.0))
    assert decisions(run(scheduler, 1)) == [("b2", "sent")]
