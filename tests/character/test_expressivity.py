"""A cloned expressivity in the character's manner, and taking on a partner's."""

import numpy as np
import pytest
from fit_expressivity import CALIBRATION, motion

from realact.bml.sent import SentBlock
from realact.character.affect import CALM
from realact.character.expressivity_scales import Expressivity
from realact.character.personality import Personality
from realact.character.settings import ExpressivitySettings
from realact.character.style import Manner
from realact.engine.core import Engine
from realact.engine.perception.expressivity import ExpressivityWatcher
from realact.messages.sensing import Body, Cue, Frame
from realact.motion.catalogue import build_catalogue
from realact.motion.expressivity.estimation import estimate
from realact.motion.expressivity.known_gestures import perform_in_turn, wrists_of_clip
from realact.motion.expressivity.synthesis import express
from realact.motion.expressivity.wrists import wrists_of
from realact.motion.performer import Performer, Span
from realact.site.loading import SiteConfig

SENSED = {
    f"{side.lower()}_{name}": side + role
    for side in ("Left", "Right")
    for name, role in {"shoulder": "Arm", "elbow": "ForeArm", "wrist": "Hand"}.items()
}
CATALOGUE = build_catalogue({})


def manner(personality="neutral", **cloned):
    return Manner(Personality.parse(personality), clone=ExpressivitySettings(**cloned))


def engine_with(snapshot=None, **expressivity):
    config = SiteConfig.from_table({"scenario": "encounter", "character": {"expressivity": expressivity}}, "test")
    return Engine(config, CATALOGUE, snapshot=snapshot)


def visitor(wanted):
    return express(motion(CALIBRATION, "man", 1), wanted)


def frames_of(figure, rate=30):
    """Facing the screen from 2 m, with a little jitter."""
    times = np.arange(0, figure.duration, 1 / rate)
    rows = figure.trace(times, lambda pose: [axis for role in SENSED.values() for axis in pose.position(role)])
    rows = rows.T.reshape(len(times), -1, 3) * (-1, 1, -1) + (0, 0, 2)
    rows += np.random.default_rng(0).normal(0, 0.004, rows.shape)
    return [
        Frame("kinect", time, (Body(1, (0.0, 1.6, 2.0), dict(zip(SENSED, map(tuple, row), strict=True))),))
        for time, row in zip(times.tolist(), rows.tolist(), strict=True)
    ]


def blocks(engine, frames):
    return [each.xml for frame in frames for each in engine.step(frame.time, [frame]) if isinstance(each, SentBlock)]


def style_of_a_wave(engine, now):
    outputs = engine.step(now, [Cue("wave", now)])
    return next(
        each.block.behaviours[0].style for each in outputs if isinstance(each, SentBlock) and "WAVE" in each.xml
    )


@pytest.fixture(scope="module")
def large_and_slow():
    return frames_of(visitor(Expressivity(0.7, -0.7, 2)))


def test_cloned_extents_replace_the_personalitys_and_the_rest_of_it_stays():
    bold, shy = (manner(each, spatial_extent=0.4, temporal_extent=-0.3).style(CALM) for each in ("HEHS", "LELS"))
    assert (bold.speed, bold.extent, bold.openness) == pytest.approx((shy.speed, shy.extent, shy.openness))
    assert shy.tension > bold.tension


def test_what_is_left_out_comes_from_the_personality():
    own, cloned = manner("HEHS").style(CALM), manner("HEHS", repetition=2).style(CALM)
    assert (cloned.speed, cloned.extent, cloned.openness) == pytest.approx((own.speed, own.extent, own.openness))
    assert cloned.repetition == 2


@pytest.mark.parametrize("given", [Expressivity(1, -1, 3, 0.5, -0.5, 0.2), Expressivity(-1, 1)])
def test_a_manner_reports_what_was_cloned(given):
    assert manner("LELS", **given._asdict()).habits.expressivity == pytest.approx(given)


@pytest.mark.parametrize("given", [Expressivity(0.4, -0.5, 1), Expressivity(-0.4, 0.5, 0)])
def test_a_clone_measures_as_what_was_cloned(given):
    clone, performer = manner(**given._asdict()), Performer()
    performer.rest(clone.stance(CALM), Span(-1.0, -0.4))
    clip, _ = perform_in_turn(performer, CALIBRATION, clone.style(CALM))
    assert estimate(wrists_of_clip(clip, "woman")).expressivity[:3] == pytest.approx(given[:3], abs=0.2)


def test_activation_sets_how_often_it_gestures():
    def gestures(level):
        engine, count = engine_with(activation=level), 0
        while (now := engine.next_due()) < 200:
            count += sum(isinstance(each, SentBlock) and "<gesture" in each.xml for each in engine.step(now))
        return count

    assert gestures(1) > 1.3 * gestures(0) > 1.3**2 * gestures(-1)


@pytest.mark.parametrize("rate", [30, 15])
@pytest.mark.parametrize("wanted", [Expressivity(), Expressivity(0.7, -0.7, 2), Expressivity(-0.6, 0.5, 1)])
def test_the_live_watcher_agrees_with_measure(wanted, rate):
    figure, watcher = visitor(wanted), ExpressivityWatcher()
    seen = [gesture for frame in frames_of(figure, rate) if (gesture := watcher.see(frame, (("kinect", 1),)))]
    assert len(CALIBRATION) - 2 <= len(seen) <= len(CALIBRATION) + 1
    assert np.median(seen, axis=0)[:3] == pytest.approx(estimate(wrists_of(figure)).expressivity[:3], abs=0.25)


def test_it_takes_on_its_partner_gradually_and_is_itself_again_for_the_next(large_and_slow):
    engine, styles, done = engine_with(adopt=1), [], 0
    for upto in 10, 400, len(large_and_slow):
        blocks(engine, large_and_slow[done:upto])
        done, now = upto, large_and_slow[upto - 1].time
        styles.append(style_of_a_wave(engine_with(engine.snapshot(), adopt=1), now))
    first, early, late = styles
    assert 1 == first.extent < early.extent < late.extent - 0.05
    assert late.speed < 0.8 * first.speed
    assert late.repetition == 2
    engine.step(now + 10)
    assert (style := style_of_a_wave(engine, now + 20)).extent == 1
    assert style.repetition == 0


def test_it_copies_nobody_unless_asked(large_and_slow):
    engine = engine_with()
    blocks(engine, large_and_slow)
    assert style_of_a_wave(engine, large_and_slow[-1].time).extent == 1


def test_a_snapshot_in_the_middle_of_a_gesture_carries_on_exactly(large_and_slow):
    engine = engine_with(adopt=0.8)
    blocks(engine, large_and_slow[:230])
    resumed = engine_with(engine.snapshot(), adopt=0.8)
    assert blocks(resumed, large_and_slow[230:]) == blocks(engine, large_and_slow[230:])
    assert resumed.snapshot() == engine.snapshot()
