"""A short seeded run of tools/fuzz.py, and proof that it notices what it should."""

from contextlib import closing
from itertools import islice
from runpy import run_path

import pytest
from fuzz import FINE, LimitedProcess, attempt, trials
from fuzz_targets import TARGETS, Target, skeleton_seeds

from realact.bml.reader import read_block
from realact.bml.timing import estimate
from realact.sensors.network.osc_packets import OscReader
from realact.sensors.network.schema import BadMessageError
from realact.sensors.skeleton_csv import read_frames
from realact.sensors.skeleton_settings import SkeletonSettings
from realact.site.loading import load_site


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_input_is_taken_or_clearly_refused(name, tmp_path):
    target = TARGETS[name]
    path, seeds = tmp_path / f"input{target.suffix}", list(target.seeds(tmp_path, tmp_path))

    def run(data):
        path.write_bytes(data)
        return attempt(target.feed, path)

    assert run(seeds[0]).kind == "taken"
    outcomes = [outcome for _, outcome in islice(trials(target, run, seeds, seed=1), 25)]
    assert [each for each in outcomes if each.kind not in FINE] == []


def test_joints_beyond_any_sensors_reach_count_as_untracked(tmp_path):
    rows = next(skeleton_seeds(tmp_path, tmp_path)).decode().splitlines()
    rows[5] = rows[5].replace("-0.05", "3.4e38")
    (path := tmp_path / "far.csv").write_text("\n".join(rows))
    frames = list(read_frames(path, SkeletonSettings()))
    assert ["right_hand" in frame.bodies[0].joints for frame in frames[3:6]] == [True, False, True]


def test_osc_types_that_the_library_would_log_are_refused():
    with pytest.raises(BadMessageError, match="other than numbers and strings"):
        OscReader(lambda: 0.0, pytest.fail).read(b"/realact/nobody\0,,\0\0")


def test_the_cage_stops_what_hangs_or_hoards(tmp_path):
    with closing(
        LimitedProcess(Target(".py", run_path, None, ()), tmp_path, cap_seconds=0.3, cap_megabytes=50)
    ) as cage:
        assert cage.run(b"pass").kind == "taken"
        assert cage.run(b"1 / 0").kind.startswith("ZeroDivisionError")
        assert cage.run(b"while True: pass").kind == "more than 0.3 s"
        assert cage.run(b"import time; hoard = b'x' * 2**26; time.sleep(100)").kind == "more than 50 MB"


def test_a_block_that_is_too_tangled_to_time_is_refused():
    gestures = (f'<gesture id="x{n}" lexeme="BEAT" start="x{n + 1}:stroke" ready="2"/>' for n in range(998))
    block = read_block(f'<bml id="b">{"".join(gestures)}<gesture id="x998" lexeme="BEAT"/></bml>').block
    solution = estimate(block, load_site().catalogue)
    assert solution.times == {}
    assert "split it" in solution.warnings[0].detail
