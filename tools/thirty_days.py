"""Simulates a month in a gallery, to check that memory stays flat and the last day goes like the first.

python tools/thirty_days.py [--days N] [--stage] [--talk] [SITE.toml]

The engine runs through every second, nights included, with the staff's counting and summary file. Visitors come
as cues. The first and the last day have the same visitors, and each day between has its own. Exits with 1 if
memory grows or the last day differs. With --talk a script runs, visitors answer it, and the live API adds lines.
The voice is then a stand-in that gives even word times and no sound.
"""

import argparse
import gc
import math
import random
import statistics
import sys
import tempfile
import time
from collections import Counter, deque
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import psutil

from realact.app.build import open_stage
from realact.app.monitoring.counting import ActivityCounter
from realact.app.monitoring.summary_file import read_days
from realact.bml.sent import SentBlock
from realact.messages.api import ApiCommand, ApiDisconnect, Done
from realact.messages.inputs import Hours, Input
from realact.messages.outputs import Decision, Emotion, Phase
from realact.messages.questions import Answer, Question
from realact.messages.sensing import THROWS, Cue, Place
from realact.messages.speech import SpeechEnded, SpokenWord, VoiceReady, VoiceReply, VoiceRequest, Voicing
from realact.runtime.ports import Observer, Source, Step
from realact.runtime.stepping import Stepper
from realact.site.loading import Site, load_site

HOUR, DAY = 3600, 86400
OPENS, CLOSES = 10 * HOUR, 17 * HOUR
FIRST_MIDNIGHT = datetime(2027, 3, 1)
# Stand-ins for a busy gallery: the mean wait for the next visitor in each open hour, and the median stay.
WAITS = (150, 80, 60, 40, 35, 50, 110)
MEDIAN_STAY = 35.0
CUES = {"wave": 3, "smile": 5, "move": 6, "crowd": 0.7, "startle": 0.4}
UNSEEN_SHARE = 0.08

MEMORY_SLACK_MB = 2.0
OBJECT_SLACK = 2000
SNAPSHOT_SLACK = 1.5
# Two timers that fall due together share a step, and how often they do varies from day to day.
STEP_SLACK = 0.1
# Any other measure is a count, which may differ by four standard deviations of the difference of two Poisson counts.
SLACK = {
    **dict.fromkeys(("valence", "arousal", "answered share"), 0.02),
    **dict.fromkeys(("mood", "answer seconds"), 0.005),
    **dict.fromkeys(("dwell_seconds", "mean_dwell_seconds", "longest_visit_seconds"), 1),
    **dict.fromkeys(("open_seconds", "running_seconds"), 2),
    "visits": 0,
}


class VisitorSchedule(Source):
    """A source of opening hours and visitors. `seeds` has one for each day."""

    def __init__(self, seeds: list[int]) -> None:
        self._days = (self._day(number * DAY, seed) for number, seed in enumerate(seeds))
        self._coming: deque[Input] = deque([Hours(False, 0.0), *next(self._days)])
        self._throw: Cue | None = None
        self._hands = random.Random(0)

    def next_due(self) -> float:
        return min(self._coming[0].time if self._coming else math.inf, self._throw.time if self._throw else math.inf)

    def take(self, now: float) -> list[Input]:
        inputs: list[Input] = []
        while self._coming and self._coming[0].time <= now:
            inputs.append(self._coming.popleft())
            if isinstance(inputs[-1], Cue) and inputs[-1].cue in ("arrive", "leave"):
                self._throw = None
                self._hands.seed(round(now % DAY))
        if self._throw and self._throw.time <= now:
            inputs, self._throw = [*inputs, self._throw], None
        if not self._coming:
            self._coming.extend(next(self._days, ()))
        return inputs

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if type(output) is Phase and output.phase == "hands" and self._hands.random() > UNSEEN_SHARE:
                self._throw = Cue("throw", step.t + self._hands.uniform(0.1, 0.4), self._hands.choice(THROWS))

    def _day(self, midnight: float, seed: int) -> Iterator[Input]:
        dice, at = random.Random(seed), float(OPENS)
        yield Hours(True, midnight + OPENS)
        while (at := at + 0.5 + dice.expovariate(1 / WAITS[int(at - OPENS) // HOUR])) < CLOSES - 60:
            stay = min(dice.lognormvariate(math.log(MEDIAN_STAY), 0.9), CLOSES - 1 - at)
            yield from self._visit(dice, midnight + at, midnight + at + stay)
            at += stay
        yield Hours(False, midnight + CLOSES)

    def _visit(self, dice: random.Random, at: float, leaves: float) -> Iterator[Input]:
        def somewhere(nearest: float, furthest: float) -> Place:
            return Place((dice.uniform(-1, 1), dice.uniform(1.1, 1.85), dice.uniform(nearest, furthest)), at)

        yield Cue("arrive", at)
        yield somewhere(1.5, 3.0)
        while (at := at + 1 + dice.expovariate(1 / 6)) < leaves:
            (what,) = dice.choices(list(CUES), list(CUES.values()))
            yield somewhere(1.3, 2.8) if what == "move" else somewhere(0.2, 0.4) if what == "crowd" else Cue(what, at)
        yield Cue("leave", leaves)


class Conversation(Source):
    """Stands in for the voice, for hearing and for a client of the live API that never says the same line twice."""

    def __init__(self) -> None:
        self._coming: list[Input] = [VoiceReady(True, 0.0)]
        self._dice, self._remarks = random.Random(0), count(10**6)

    def next_due(self) -> float:
        return min((each.time for each in self._coming), default=math.inf)

    def take(self, now: float) -> list[Input]:
        due = [each for each in self._coming if each.time <= now]
        self._coming = [each for each in self._coming if each.time > now]
        return due

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if type(output) is VoiceRequest:
                words = output.line.text.split()
                timed = tuple(SpokenWord(word, at / 3, (at + 1) / 3, at / 3) for at, word in enumerate(words))
                self._coming.append(
                    VoiceReply(output.line.key, Voicing(output.line, len(words) / 3, timed), step.t + 0.1)
                )
            elif type(output) is Question:
                at, answer = step.t + self._dice.uniform(1, 6), self._dice.choice(["yes", "yes", "no", None])
                self._coming += [
                    Cue("speech_began", at),
                    Cue("speech_ended", at + 0.5),
                    Cue("heard", at + 0.5, answer=answer),
                ]
            elif type(output) is Cue and output.cue == "arrive":
                self._dice.seed(round(step.t % DAY))
                client, at = str(next(self._remarks)), step.t + self._dice.uniform(2, 30)
                command = {"do": "say", "text": f"You are visitor {client}.", "more": self._dice.random() < 0.3}
                self._coming += [ApiCommand(client, 1, command, at), ApiDisconnect(client, at + 2)]


class DayBehaviour(Observer):
    """A record of what the character did in one day. An answer is the first high block that a wave or smile caused."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._sums: Counter[str] = Counter()
        self._asked: float | None = None
        self._is_open = False

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if type(output) is SentBlock:
                self.counts[f"blocks: {output.source.partition('.')[0]}"] += 1
                if output.priority == "high" and output.cause == self._asked:
                    self._sums.update(answers=1, delay=step.t - output.cause)
                    self._asked = None
            elif type(output) is Emotion and self._is_open:
                self._sums.update(felt=1, valence=output.valence, arousal=output.arousal, mood=output.mood)
            elif type(output) in (SpeechEnded, Done):
                self.counts[f"{output.type}: {output.outcome}"] += 1
            elif type(output) is Answer:
                self.counts[f"answers by {output.by}"] += 1
            elif type(output) is Decision and output.decision != "sent":
                self.counts[f"requests {output.decision}"] += 1
            elif type(output) is Phase:
                self._is_open = output.phase != "closed"
                self.counts[f"phase: {output.phase}"] += 1
            elif type(output) is Cue and output.cue in ("wave", "smile"):
                self._asked = output.time
                self._sums.update(asked=1)

    def end_day(self) -> dict[str, float]:
        sums = self._sums
        measures = {name: sums[name] / sums["felt"] for name in ("valence", "arousal", "mood")}
        measures["answered share"] = sums["answers"] / sums["asked"]
        measures["answer seconds"] = sums["delay"] / max(sums["answers"], 1)
        measures |= sorted(self.counts.items())
        self.counts, self._sums = Counter(), Counter()
        return measures


def run(site: Site, days: int, folder: Path, *, with_stage: bool = False, talks: bool = False) -> list[str]:
    """Prints a line for each day, then the comparison. Returns what failed."""
    engine, conduct = site.engine(), DayBehaviour()
    counting = ActivityCounter(lambda: FIRST_MIDNIGHT + timedelta(seconds=rig.now), site.scenario)
    counting.ledger.keep_in(summary := folder / "daily.csv", "comma")
    stage = [open_stage(site)] if with_stage else []
    rig = Stepper(
        engine,
        [*stage, *([Conversation()] if talks else []), VisitorSchedule([*range(days - 1), 0]), conduct, counting],
    )
    measured, sizes, due = [], [], 0.0
    print("day  visits  games   steps  us/step  RSS MB   objects  state bytes")
    for day in range(days):
        steps, began = 0, time.process_time()
        while due < (day + 1) * DAY:
            rig.turn(due, [])
            due, steps = max(due, rig.next_due()), steps + 1
        cost = 1e6 * (time.process_time() - began) / steps
        counting.ledger.save()
        counting.ledger.close()
        figures = read_days(summary.read_bytes())[(FIRST_MIDNIGHT + timedelta(days=day)).date()].row()
        del figures["starts"]
        measured.append(conduct.end_day() | {"steps": steps} | figures)
        gc.collect()
        size = psutil.Process().memory_info().rss / 1e6, len(gc.get_objects()), len(engine.snapshot()), cost
        sizes.append(size)
        print(
            f"{day + 1:3}  {figures['visits']:6}  {figures['games']:5}  {steps:6}  {cost:7.1f}  "
            f"{size[0]:6.1f}  {size[1]:8}  {size[2]:11}",
            flush=True,
        )
    return [*compare(measured[0], measured[-1]), *growth(sizes)]


def compare(first: dict[str, float], last: dict[str, float]) -> Iterator[str]:
    print(f"\n{'':26}{'first day':>12}{'last day':>12}{'may differ':>12}")
    for name in {**first, **last}:
        one, other = first.get(name, 0), last.get(name, 0)
        slack = STEP_SLACK * one if name == "steps" else SLACK.get(name, 4 * math.sqrt(one + other))
        print(f"{name:26}{one:12.6g}{other:12.6g}{slack:12.4g}")
        if abs(one - other) > slack:
            yield f"{name} went from {one:g} to {other:g}"


def growth(sizes: list[tuple[float, int, int, float]]) -> Iterator[str]:
    """Judge growth, once the caches are full. The cost of a step is shown but not judged."""
    (_, objects, state, _), (memory_after, objects_after, state_after, _) = sizes[0], sizes[-1]
    settled = min(2, len(sizes) - 1)  # The allocator takes two days to reach its working size.
    memory = sizes[settled - 1][0]
    costs, half = [size[3] for size in sizes], len(sizes) // 2
    print(
        f"\nAfter day {settled}: memory {memory_after - memory:+.1f} MB. After the first: objects "
        f"{objects_after - objects:+}, state {state_after - state:+} bytes. A step in the second half costs "
        f"{statistics.median(costs[half:]) / statistics.median(costs[:half]):.2f} of one in the first."
    )
    if memory_after - memory > MEMORY_SLACK_MB:
        yield "memory grew"
    if objects_after - objects > OBJECT_SLACK:
        yield "objects piled up"
    if state_after > SNAPSHOT_SLACK * state:
        yield "the engine's state grew"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("site", nargs="?", type=Path, help="its character and scenario are used, not its hours")
    parser.add_argument("--days", type=int, default=30, help="at least 2")
    parser.add_argument("--stage", action="store_true", help="also schedule each block on the built-in realizer")
    parser.add_argument("--talk", action="store_true", help="with a script, speech, answers and the live API")
    asked = parser.parse_args()
    if asked.days < 2:
        parser.error("it takes at least 2 days to compare the last with the first")
    script = {"scenario": str(Path(__file__).parent / "soaking/talk.toml")} if asked.talk and not asked.site else {}
    site = load_site(asked.site, **script, realizers=["stage" if asked.stage else "none"])
    with tempfile.TemporaryDirectory() as folder:
        failures = run(site, asked.days, Path(folder), with_stage=asked.stage, talks=asked.talk)
    print(f"{time.process_time():.0f} s of CPU.")
    if failures:
        sys.exit(f"Failed: {'; '.join(failures)}.")
    print("Memory is flat, and the last day went like the first.")


if __name__ == "__main__":
    main()
