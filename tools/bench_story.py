"""Measures a story's cost as its cast grows. All have the same part, so the work for each should stay the same.

python tools/bench_story.py
"""

import time
from pathlib import Path
from statistics import median

from realact.realizers.stage.story import StoryRealizer
from realact.runtime.stepping import Stepper
from realact.runtime.virtual_time import virtual_steps
from realact.site.loading import load_site
from realact.site.story import with_story, with_story_gestures
from realact.story.loading import read_story

SIZES = (1, 2, 5, 10, 20)
SECONDS, FRAMES_PER_SECOND, REPEATS = 60, 5, 3
TARGET = 1.25
SCENE = """
Scene ({seconds} s)
Everyone waves and smiles. Everyone steps back. Everyone looks around nervously and shrugs.
Player1: Did anybody hear that? I am sure that something is out there.
A door slams.
Everyone turns to the left and folds their arms. Everyone laughs.
"""


def script(size: int) -> str:
    cast = ", ".join(f"Player{number} ({('man', 'woman')[number % 2]})" for number in range(1, size + 1))
    return f"Cast: {cast}\n" + 2 * SCENE.format(seconds=SECONDS // 2)


def cost(size: int, *, posing: bool) -> float:
    """CPU seconds to play it, with or without posing the bodies."""
    site = with_story_gestures(load_site())
    story = read_story(script(size), Path("bench.story"), site.config, site.catalogue).story
    stage = StoryRealizer(story, site.gesture_files, 0, SECONDS)
    rig = Stepper(with_story(site, story).engine(), [stage])
    began, frame = time.process_time(), 0
    for _ in virtual_steps(rig):
        while posing and frame / FRAMES_PER_SECOND < min(rig.next_due(), SECONDS):
            stage.pose(frame / FRAMES_PER_SECOND).frame_bytes()
            frame += 1
    return time.process_time() - began


def main() -> None:
    cost(2, posing=True)
    runs = ("behaviour alone", False, REPEATS), (f"with {FRAMES_PER_SECOND} poses a second", True, 1)
    for title, posing, repeats in runs:
        print(f"{title}: ms of CPU for each character and second")
        # The sizes take turns, so that a change in the machine's load falls on all of them.
        rounds = [{size: cost(size, posing=posing) for size in SIZES} for _ in range(repeats)]
        each = {size: median(costs[size] for costs in rounds) / size / SECONDS for size in SIZES}
        print("  " + "   ".join(f"cast of {size}: {1000 * seconds:.2f}" for size, seconds in each.items()))
        print(f"  one of 20 costs {each[20] / each[2]:.2f} times one of 2 (linear is 1; target at most {TARGET})")


if __name__ == "__main__":
    main()
