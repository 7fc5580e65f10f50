"""Measures hearing on folders of spoken words, each named after its word, as in Speech Commands.

    python tools/bench_hearing.py FOLDER [--answers yes,no] [--every N]

Words that are no answer should be refused. The delay is from the word's last loud moment to the `heard` cue, with
the sound arriving in real time and the work taking its CPU time. A prepared reply starts in that same step.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import soundfile

from realact.messages.sensing import Listening
from realact.voice.activity import FRAME
from realact.voice.listener import Listener
from realact.voice.recogniser import RATE

ANSWERS = "yes,no,zero,one,two,three,four,five,six,seven,eight,nine"


def stream(listener, sound):
    """Yield each cue with the time at which it would be ready."""
    clock = 0.0
    for at in range(0, len(sound) - FRAME + 1, FRAME):
        arrived, began = (at + FRAME) / RATE, time.process_time()
        cues = listener.hear(sound[at : at + FRAME], arrived)
        clock = max(clock, arrived) + time.process_time() - began
        yield from ((clock, cue) for cue in cues)


def in_a_room(clip):
    """Return a clip between a second and a half of noise as loud as its own background, and when its word ends."""
    levels = clip[: len(clip) // 160 * 160].reshape(-1, 160).std(axis=1)
    floor = np.percentile(levels, 10)
    end = (np.flatnonzero(levels > max(levels.max() / 30, min(3 * floor, levels.max() / 2)))[-1] + 1) / 100
    noise = np.random.default_rng(0).normal(0, floor, RATE).astype(np.float32)
    return np.concatenate([noise[: RATE // 2], clip, noise]), 0.5 + end


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--answers", default=ANSWERS)
    parser.add_argument("--every", type=int, default=1)
    options = parser.parse_args()
    answers, listener = options.answers.split(","), Listener()
    said, others, delays = [], [], []
    for path in sorted(options.folder.glob("*/*.wav"))[:: options.every]:
        sound, end = in_a_room(soundfile.read(path, dtype="float32")[0])
        listener.reset()
        listener.listen_for(Listening.to(answers), 0.0)
        ready, answer = next(((t, cue.answer) for t, cue in stream(listener, sound) if cue.answer), (None, None))
        word = path.parent.name
        (said if word in answers else others).append("unsure" if not answer else "right" if answer == word else "wrong")
        if answer == word:
            delays.append(1000 * (ready - end))
        elif answer or word in answers:
            print(path, answer)
    print(f"Of {len(said)} answers, {said.count('right')} were right and {said.count('wrong')} wrong.")
    print(f"Of {len(others)} other words, {others.count('wrong')} were taken for an answer.")
    print("Delay: median {:.0f} ms, 90th percentile {:.0f} ms.".format(*np.percentile(delays, [50, 90])))


if __name__ == "__main__":
    main()
