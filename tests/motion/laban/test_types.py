"""With every model on, the four named types differ in nothing but the BVH that `realact simulate` exports."""

from itertools import product

import numpy as np
from mocap_checks import SIDES, BvhMeasures, norm
from support import realact


def measure(path):
    take = BvhMeasures(path, "stage")
    wrists = [take.line("hip", "wrist", side) for side in SIDES]
    speeds = np.max([norm(np.diff(wrist, axis=0)) for wrist in wrists], axis=0) / take.step
    return {
        "width": take.spread(),
        "top speed": np.percentile(speeds, 98),
        "restlessness": np.median(speeds),
        "shoulders up": np.median(take.line("hip", "shoulder", "Left")[:, 1] - take.line("hip", "head", "Left")[:, 1]),
    }


def test_extraversion_and_stability_each_show_at_both_levels_of_the_other(tmp_path):
    types = {}
    for extraversion, stability in product("HL", repeat=2):
        name, out = f"{extraversion}E{stability}S", tmp_path / "stage.bvh"
        realact("simulate", "--scenario", "encounter", "--personality", name, "--bvh", out, "--force")
        types[extraversion + stability] = measure(out)
    for level in "HL":
        outgoing, shy = types["H" + level], types["L" + level]
        assert outgoing["width"] > shy["width"] + 0.2
        assert outgoing["top speed"] > 1.3 * shy["top speed"]
        stable, unstable = types[level + "H"], types[level + "L"]
        assert unstable["restlessness"] > 1.5 * stable["restlessness"]
        assert unstable["shoulders up"] > stable["shoulders up"] + 0.005
