"""PERFORM on other people's motion capture, measured by a reader of its own."""

from functools import cache

import numpy as np
import pybvh
import pytest
from mocap_checks import PARTS, SIDES, T_POSED, BvhMeasures, norm, unit

from realact.character.personality import TRAITS, Personality
from realact.motion.bvh_reader import Bvh, BvhJoint
from realact.motion.laban.clips import perform
from realact.motion.mocap.figure import Figure, read_figure
from realact.motion.mocap.writing import write_bvh
from realact.offline.restyle import mover_of

CLIPS = (
    "bandai_wave_right_hand_normal",
    "bandai_guide_normal",
    "cmu_12_01_walk",
    "zeggs_talk_angry",
    "mixamo_beta_walk",
)
DANCE = "cmu_131_01_dance_3dsmax"
TABLE_II = {
    "openness": ("indirect", "free"),
    "conscientiousness": ("direct", "sustained", "bound"),
    "extraversion": ("indirect", "sudden", "free"),
    "agreeableness": ("light", "sustained"),
    "neuroticism": ("indirect", "sudden", "free"),
}
# The measures of each Effort, and whether it makes them larger.
SHOWS_IN = {
    "indirect": ([BvhMeasures.head_wander], True),
    "direct": ([BvhMeasures.head_wander], False),
    "light": ([BvhMeasures.height], True),
    "sudden": ([BvhMeasures.hand_speed], True),
    "sustained": ([BvhMeasures.hand_speed], False),
    "free": ([BvhMeasures.torso_twist, BvhMeasures.spread], True),
    "bound": ([BvhMeasures.torso_twist, BvhMeasures.spread], False),
}


@pytest.fixture(scope="module")
def styled(data, tmp_path_factory):
    """The file that a clip becomes with these traits, and its measures. With none, the clip itself."""
    folder = tmp_path_factory.mktemp("styled")

    @cache
    def style(clip, **traits):
        source = data / "bvh" / f"{clip}.bvh"
        if not traits:
            return BvhMeasures(source)
        bvh, path = read_figure(source).bvh, folder / f"{clip}-{len(list(folder.iterdir()))}.bvh"
        # A joint that counts the frames shows where retiming has taken each.
        counter, frames = BvhJoint("Counter", 0, channels=["xposition"]), np.arange(len(bvh.values))
        counted = Bvh([*bvh.joints, counter], bvh.frame_time, np.column_stack([bvh.values, frames]))
        values = perform(Figure(counted, clip), mover_of(Personality(**traits))).bvh.values
        write_bvh(path, Bvh(bvh.joints, bvh.frame_time, values[:, :-1]))
        take, t_pose = BvhMeasures(path), int(clip.startswith(T_POSED))
        take.path, take.source_frames = path, values[t_pose:, -1] - t_pose
        return take

    return style


def poles(styled, clip, trait):
    return styled(clip, **{trait: 1}), styled(clip, **{trait: -1})


@pytest.mark.parametrize("clip", CLIPS)
class TestOnEachSkeleton:
    def test_each_trait_alone_moves_as_table_ii_says(self, styled, clip):
        for trait, efforts in TABLE_II.items():
            high, low = poles(styled, clip, trait)
            for effort in efforts:
                measures, larger = SHOWS_IN[effort]
                for measure in measures:
                    more, less = (measure(high), measure(low))[:: 1 if larger else -1]
                    assert more > 1.03 * less, (trait, effort, measure.__name__)
        assert [take.seconds for take in poles(styled, clip, "openness")] == [styled(clip).seconds] * 2

    def test_the_skeleton_and_its_bones_are_kept(self, styled, clip):
        source = styled(clip)
        for take in poles(styled, clip, "agreeableness"):
            assert take.joints == source.joints and take.step == source.step
            moving = [name for name, lengths in source.bones.items() if np.ptp(lengths) > 0.01]
            assert len(moving) == 1
            for name in source.bones.keys() - moving:
                np.testing.assert_allclose(take.bones[name], source.bones[name][0], atol=0.01)

    def test_nothing_pops(self, styled, clip):
        def jolt(take):
            return max(norm(np.diff(take.at(part, side), 2, axis=0)).max() for part in PARTS for side in SIDES)

        source = styled(clip)
        for trait in TRAITS:
            for take in poles(styled, clip, trait):
                assert jolt(take) < 1.7 * (source.seconds / take.seconds) ** 2 * jolt(source) + 0.003, trait

    def test_neutral_leaves_it_as_it_was_and_a_trace_of_a_trait_nearly_so(self, styled, clip):
        source = styled(clip)
        np.testing.assert_allclose(styled(clip, openness=0).values, source.values, atol=1e-6)
        slight = styled(clip, openness=0.001)
        assert (
            max(norm(slight.at(part, side) - source.at(part, side)).max() for part in PARTS for side in SIDES) < 0.003
        )


@pytest.mark.parametrize("clip", ["bandai_guide_normal", "cmu_12_01_walk", "cmu_02_01_walk", "zeggs_talk_angry", DANCE])
def test_planted_feet_slide_under_a_centimetre_more(styled, clip):
    source, checked = styled(clip), 0
    for take in (*poles(styled, clip, "extraversion"), *poles(styled, clip, "agreeableness")):
        for part, side in [(part, side) for part in ("ankle", "toe") for side in SIDES]:
            before, after = source.at(part, side)[:, ::2], take.at(part, side)[:, ::2]
            for first, last in source.stays(part, side):
                stays = before[first : last + 1], after[(take.source_frames >= first) & (take.source_frames <= last)]
                was, now = (norm(stay - stay[0]).max() for stay in stays)
                assert now < was + 0.01
                checked += 1
    assert checked >= 16


def test_a_toe_stays_put_while_its_foot_pivots(styled):
    source, take = styled("zeggs_talk_happy"), styled("zeggs_talk_happy", extraversion=1)
    before = source.at("toe")
    moved = take.at("toe") - np.transpose([np.interp(take.source_frames, range(len(before)), x) for x in before.T])
    first, last = max(source.stays("toe", "Left"), key=np.ptp)
    stay = moved[(take.source_frames >= first) & (take.source_frames <= last)]
    assert norm(stay - stay[0]).max() < 0.006 < norm(stay).min()


def test_a_pointing_hand_still_points_at_its_target(styled):
    def aim(take):
        held = [round(share * (len(take.at("head")) - 1)) for share in (0.35, 0.45, 0.55)]
        return take.at("wrist", "Right")[held], unit(take.line("elbow", "wrist", "Right"))[held]

    wrist, way = aim(styled("bandai_guide_normal"))
    for trait in TRAITS:
        for take in poles(styled, "bandai_guide_normal", trait):
            its_wrist, its_way = aim(take)
            cosines = (its_way * unit(wrist + 2.5 * way - its_wrist)).sum(1)
            assert np.degrees(np.arccos(cosines)).max() < 4, trait


def test_hands_that_are_together_stay_together(styled):
    apart = norm(styled("bandai_guide_not_confident").across("wrist"))
    for take in poles(styled, "bandai_guide_not_confident", "openness"):
        was = np.interp(take.source_frames, np.arange(len(apart)), apart)
        assert np.abs(norm(take.across("wrist")) - was)[was < 0.14].max() < 0.005


def test_a_walk_cycle_still_loops(styled):
    def gap(take):
        return max(norm(np.subtract(*take.line("hip", part, side)[[0, -1]])) for part in PARTS for side in SIDES)

    for take in poles(styled, "mixamo_beta_walk", "extraversion"):
        assert gap(take) < gap(styled("mixamo_beta_walk")) + 0.01


@pytest.mark.parametrize("clip", ["cmu_12_01_walk", "mixamo_beta_walk", DANCE])
def test_pybvh_reads_the_output_as_we_do(styled, clip):
    take = styled(clip, extraversion=1)
    theirs = pybvh.read_bvh_file(take.path)
    assert theirs.frame_count == len(take.values)
    head = next(index for index, node in enumerate(theirs.nodes) if node.name.endswith("Head"))
    np.testing.assert_allclose(theirs.node_positions()[-9:, head], take.positions["Head"][-9:], atol=1e-4)


def test_a_t_pose_stays_in_front_and_out_of_the_motion(styled):
    source, take = styled("cmu_12_01_walk"), styled("cmu_12_01_walk", conscientiousness=1)
    np.testing.assert_allclose(take.values[0], source.values[0], atol=1e-6)
    assert np.abs(take.line("shoulder", "wrist", "Left")[:5, 1]).min() > 0.3


def test_the_named_types_differ_where_effort_alone_would_cancel(styled):
    calm, anxious = (styled("zeggs_talk_angry", extraversion=sign, neuroticism=-sign) for sign in (1, -1))
    assert calm.hand_speed() > 2 * anxious.hand_speed()
