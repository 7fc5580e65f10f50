"""Runs cases on this machine's cores. Results come in the cases' order, and do not depend on how many there are."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from tempfile import TemporaryDirectory

from realact.runtime.virtual_time import SIMULATED_SECONDS
from realact.sensors.vision.settings import VIDEO_SUFFIXES
from realact.testing.cases import Case, CaseResult, Saving
from realact.testing.running import keep_draft, run_case

MOST_JOBS_ON_WINDOWS = 61
# Starting the processes costs about as much as this many minutes of a scripted visitor, or bytes of a recording.
WORTH_MINUTES, WORTH_BYTES = 20, 2_000_000
DIED = "The process that ran it died. It may have run out of memory; try it alone, with --jobs 1."


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_JOBS_ON_WINDOWS) if os.name == "nt" else cores


def run_batch(
    cases: Sequence[Case], saving: Saving = "no", jobs: int | None = None
) -> Generator[CaseResult, None, None]:
    """Run the cases, and yield their results in order.

    Without `jobs`, it uses every core if the batch is large enough to gain by that.
    """
    jobs = min(jobs or (usable_cores() if sum(map(_weight, cases)) > 1 else 1), len(cases))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        work = deque((case, saving, Path(folder, str(index))) for index, case in enumerate(cases))
        while work and jobs <= 1:
            yield keep_draft(work[0][0], run_case(*work.popleft()))
        while work:
            yield from _pooled(work, jobs)
            if work:
                # A process died, and took the pool with it. The oldest case goes alone, to see if it was to blame.
                yield from _pooled(alone := deque([work.popleft()]), 1)
                yield from (CaseResult(case.source, case.title, "failed", problem=DIED) for case, _, _ in alone)


def _pooled(work: deque[tuple[Case, Saving, Path]], jobs: int) -> Generator[CaseResult, None, None]:
    """Run cases in a process pool, and remove each from `work` as its result is yielded."""
    # Ctrl-C reaches every process. The workers just stop, and the command says so once.
    context, quiet = multiprocessing.get_context("spawn"), (signal.SIGINT, signal.SIG_DFL)
    pool = ProcessPoolExecutor(jobs, context, initializer=signal.signal, initargs=quiet)
    try:
        futures = deque(pool.submit(run_case, *each) for each in work)
        while futures:
            result = futures.popleft().result()
            yield keep_draft(work.popleft()[0], result)
    except BrokenProcessPool:
        return
    finally:
        pool.shutdown(cancel_futures=True)


def _weight(case: Case) -> float:
    if case.input and case.input.suffix.lower() in VIDEO_SUFFIXES:
        return 1.0
    size = case.input.stat().st_size if case.input and case.input.is_file() else 0
    return (case.setup.duration or SIMULATED_SECONDS) / 60 / WORTH_MINUTES + size / WORTH_BYTES
