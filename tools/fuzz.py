"""Fuzzes RealAct's own parsers. Exit status 1 means that it found something.

    python tools/fuzz.py --seconds 60 --out findings      every target, for a minute of CPU time each
    python tools/fuzz.py bml story --seed 7
    python tools/fuzz.py bml --again findings/bml-1.bml   one input in this process, with its traceback
    python tools/fuzz.py bml --atheris                    guided by coverage; needs `pip install atheris`

An input must be taken, or refused with a short message that names the file. Anything else is a finding: another
exception, a warning, or more CPU time or memory than the cap. Inputs run in a child process, which is killed at a cap.
"""

import argparse
import multiprocessing
import random
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import psutil

from realact.base.errors import InputError

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
CAP_SECONDS, CAP_MEGABYTES = 5.0, 500
STALLED_SECONDS = 120.0
WATCH_SECONDS = 0.02
MAX_INPUT_BYTES = 2**20
MAX_MESSAGE = 2000
MAX_POOL = 500
SHRINK_SECONDS = 5.0
FINE = "taken", "refused"


class Outcome(NamedTuple):
    """The result of one input. `kind` is one of FINE, or else tells one finding from another."""

    kind: str
    detail: str = ""


def attempt(feed, path):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            feed(path)
    except InputError as error:
        if path.name in str(error) and max(map(len, str(error).splitlines())) <= MAX_MESSAGE:
            return Outcome("refused")
        return Outcome(f"a message that is too long or names no file, from {_place(error)}", str(error)[:300])
    except Exception as error:
        return Outcome(f"{type(error).__name__} at {_place(error)}", str(error)[:300])
    return Outcome("taken")


def _place(error):
    frames = traceback.extract_tb(error.__traceback__)
    frame = [frames[0], *(each for each in frames if Path(each.filename).parts[-4:].count("realact"))][-1]
    return f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}"


def _serve(feed, path, pipe):
    pipe.send(None)
    while True:
        path.write_bytes(pipe.recv_bytes())
        pipe.send(attempt(feed, path))


class LimitedProcess:
    """Runs a target in a child process, under the caps. `seconds` is the CPU time that its inputs have taken."""

    def __init__(self, target, folder, cap_seconds=CAP_SECONDS, cap_megabytes=CAP_MEGABYTES):
        self._target, self._path = target, folder / f"input{target.suffix}"
        self._cap_seconds, self._cap_megabytes = cap_seconds, cap_megabytes
        self._child = None
        self.seconds = self.slowest = 0.0

    def run(self, data):
        if self._child is None:
            self._start()
        began, cpu, memory = time.monotonic(), self._cpu(), self._watched.memory_info().rss
        self._pipe.send_bytes(data)
        try:
            while not self._pipe.poll(WATCH_SECONDS):
                if self._cpu() - cpu > self._cap_seconds or time.monotonic() - began > STALLED_SECONDS:
                    self.seconds += self._cap_seconds
                    return self._stop(f"more than {self._cap_seconds:g} s")
                if self._watched.memory_info().rss - memory > self._cap_megabytes * 2**20:
                    return self._stop(f"more than {self._cap_megabytes} MB")
            outcome = self._pipe.recv()
        except (EOFError, OSError, psutil.Error):
            return self._stop("the process died")
        spent = self._cpu() - cpu
        self.seconds, self.slowest = self.seconds + spent, max(self.slowest, spent)
        return outcome

    def close(self):
        if self._child:
            self._child.kill()
            self._child.join()
            self._pipe.close()
            self._child = None

    def _start(self):
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._child = context.Process(target=_serve, args=(self._target.feed, self._path, theirs), daemon=True)
        self._child.start()
        theirs.close()
        self._pipe.recv()
        self._watched = psutil.Process(self._child.pid)

    def _cpu(self):
        return sum(self._watched.cpu_times()[:2])

    def _stop(self, reason):
        self.close()
        return Outcome(reason)


def mutant(target, dice, data, other):
    from fuzz_mutations import mutate_bytes

    for _ in range(dice.choice((1, 1, 1, 2, 4))):
        mutate = mutate_bytes if dice.random() < 0.12 else dice.choice(target.mutations)
        data = mutate(dice, data, other)[:MAX_INPUT_BYTES]
    return data


def trials(target, run, seeds, seed):
    """Endless inputs with their outcomes. An input that was taken may be mutated further."""
    dice, pool = random.Random(seed), list(seeds)
    while True:
        data = mutant(target, dice, dice.choice(dice.choice((seeds, pool))), dice.choice(seeds))
        outcome = run(data)
        if outcome.kind == "taken" and len(data) < MAX_INPUT_BYTES / 30:
            pool = [*pool[-MAX_POOL:], data]
        yield data, outcome


def shrink(cage, data, kind):
    """Cuts out ever smaller pieces for as long as the same thing goes wrong."""
    size, until = len(data) // 2, cage.seconds + SHRINK_SECONDS
    while size:
        for start in reversed(range(0, len(data), size)):
            if cage.seconds > until:
                return data
            if cage.run(smaller := data[:start] + data[start + size :]).kind == kind:
                data = smaller
        size //= 2
    return data


def fuzz(name, target, options, scratch):
    """Prints each new finding and a summary, and gives the number of findings."""
    counts, seeds = Counter(), list(target.seeds(options.data, scratch))
    with closing(LimitedProcess(target, scratch, options.cap_seconds, options.cap_megabytes)) as cage:
        for data, outcome in trials(target, cage.run, seeds, options.seed):
            counts[outcome.kind] += 1
            if outcome.kind not in FINE and counts[outcome.kind] == 1:
                small = shrink(cage, data, outcome.kind) if outcome.detail and name != "recording" else data
                options.out.mkdir(parents=True, exist_ok=True)
                with tempfile.NamedTemporaryFile(
                    prefix=f"{name}-", suffix=target.suffix, dir=options.out, delete=False
                ) as file:
                    file.write(small)
                print(f"{file.name}: {outcome.kind}: {outcome.detail!r}", flush=True)
            if cage.seconds >= options.seconds:
                break
    found = len(counts.keys() - set(FINE))
    print(
        f"{name}: {counts.total()} inputs from {len(seeds)} seeds, {counts['taken']} taken, {counts['refused']} "
        f"refused, {found} findings; the slowest took {cage.slowest:.2f} s",
        flush=True,
    )
    return found


def fuzz_by_coverage(name, options, scratch):
    """libFuzzer keeps what reaches new code, and holds the caps. It ends the process at the first finding."""
    import atheris

    with atheris.instrument_imports(include=["realact"]):
        from fuzz_targets import TARGETS
    target, corpus = TARGETS[name], scratch / "corpus"
    seeds, path = list(target.seeds(options.data, scratch)), scratch / f"input{target.suffix}"
    corpus.mkdir()
    options.out.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(seeds):
        (corpus / str(index)).write_bytes(seed)

    def mutate(data, max_size, seed):
        dice = random.Random(seed)
        if dice.random() < 0.25:
            return atheris.Mutate(data, max_size)
        return mutant(target, dice, data, dice.choice(seeds))[:max_size]

    def feed(data):
        path.write_bytes(data)
        outcome = attempt(target.feed, path)
        assert outcome.kind in FINE, outcome

    # Instrumented code is several times slower, and libFuzzer counts the whole process's memory.
    flags = {"max_total_time": options.seconds, "timeout": 10 * options.cap_seconds, "seed": options.seed + 1}
    flags |= {"rss_limit_mb": 2 * options.cap_megabytes, "max_len": MAX_INPUT_BYTES / 16, "len_control": 0}
    arguments = [f"-{flag}={value:.0f}" for flag, value in flags.items()]
    atheris.Setup(
        ["fuzz", f"-artifact_prefix={options.out / name}-", *arguments, str(corpus)], feed, custom_mutator=mutate
    )
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", help="by default, all of them")
    parser.add_argument("--seconds", type=float, default=30, help="CPU time for each target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cap-seconds", type=float, default=CAP_SECONDS, help="CPU time for one input")
    parser.add_argument("--cap-megabytes", type=int, default=CAP_MEGABYTES, help="memory for one input")
    parser.add_argument("--data", type=Path, default=DATA, help="more seeds, in bml/, bvh/, skeleton/ and emg/")
    parser.add_argument("--out", type=Path, default=Path("findings"), help="where to save what it finds")
    parser.add_argument("--again", type=Path, metavar="FILE")
    parser.add_argument("--atheris", action="store_true")
    options = parser.parse_args()
    if (options.again or options.atheris) and len(options.targets) != 1:
        parser.error("name one target")
    with tempfile.TemporaryDirectory() as scratch:
        if options.atheris:
            return fuzz_by_coverage(options.targets[0], options, Path(scratch))
        from fuzz_targets import TARGETS

        if unknown := set(options.targets) - TARGETS.keys():
            parser.error(f"no target {unknown.pop()}; choose from {', '.join(TARGETS)}")
        if options.again:
            warnings.simplefilter("error", RuntimeWarning)
            return TARGETS[options.targets[0]].feed(options.again)
        return int(sum(fuzz(name, TARGETS[name], options, Path(scratch)) for name in options.targets or TARGETS) > 0)


if __name__ == "__main__":
    sys.exit(main())
