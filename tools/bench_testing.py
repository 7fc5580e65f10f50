"""Measures how `realact test` scales with cores, with the size of a batch and with a recording's length.

    python tools/bench_testing.py --sizes 1 10 100 --minutes 5 60

A case is one minute of the scripted visitor under five expectations. Wall time means something only on an idle
machine. CPU time, of the command and all its children, shows the cost of sharing out the work on any machine.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import psutil

from realact.testing.batch import usable_cores

REALACT = [sys.executable, "-m", "realact"]
RULES = """
within 0.3 s of a wave, a WAVE block
at most 60 blinks per minute
after a wave, never a warning
phases notice, greet, ready, result
valence stays above -0.99
"""


def measure(*arguments):
    """Wall seconds, CPU seconds, and the greatest memory of any one process in MB."""
    began, cpu, peak = time.perf_counter(), {}, 0
    command = psutil.Popen([*REALACT, "test", *map(str, arguments)], stdout=subprocess.DEVNULL)
    while command.poll() is None:
        with suppress(psutil.Error):
            for process in command, *command.children(recursive=True):
                cpu[process.pid], peak = sum(process.cpu_times()[:2]), max(peak, process.memory_info().rss)
        time.sleep(0.05)
    assert command.returncode == 0, f"realact test ended with status {command.returncode}"
    return f"{time.perf_counter() - began:7.1f} s wall {sum(cpu.values()):7.1f} s CPU {peak / 2**20:5.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="*", default=[1, 10, 100])
    parser.add_argument("--minutes", type=int, nargs="*", default=[5, 60])
    options, cores = parser.parse_args(), usable_cores()
    ways = [f"--jobs {jobs}" for jobs in sorted({cores, *(2**power for power in range(cores.bit_length()))})]
    ways += ["--dask local"] if find_spec("distributed") else []
    print(f"{cores} cores, load {psutil.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        (rules := Path(folder, "rules.expect")).write_text(RULES)
        for size in options.sizes:
            for way in ways:
                figures = measure("visitor", "--expect", rules, "--seed", f"1..{size}", *way.split())
                print(f"{size:5} cases {way:<13}{figures}", flush=True)
        for minutes in options.minutes:
            recording, trace = Path(folder, f"{minutes}.mcap"), Path(folder, f"{minutes}.jsonl")
            making = ["simulate", "--duration", 60 * minutes, "--record", recording, "--trace", trace]
            subprocess.run([*REALACT, *map(str, making)], check=True, capture_output=True)
            print(f"{minutes:5} min   expectations {measure(recording, '--expect', rules)}")
            print(f"{minutes:5} min   saved trace  {measure(recording, '--against', trace)}", flush=True)


if __name__ == "__main__":
    main()
