"""Run a kiosk in real time, break it in every way that it should survive, and time each recovery.

    python tools/soak.py VIDEO [--minutes 30] [--only sensor] [--keep DIR]

It runs a script beside a client of the live API. The browser, broker, tracker, voice and hearing are real. The camera
is a stand-in that loops VIDEO, and the microphone loops a spoken yes. The faults come in the first half, and the
second is left quiet, to show CPU and memory. It needs Linux, the test extra, `realact download`, and Debian's
chromium, mosquitto, xvfb, openbox, wmctrl, xdotool, x11-utils and faketime. It touches only processes that it started.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

from desktop import living
from soaking.faults import FAULTS
from soaking.rig import Rig, clock

SETTLE_SECONDS = 3
MEMORY_ROWS = 10


def inject(rig, name):
    """Prints a row, and tells whether the target was met."""
    target, fault = FAULTS[name]
    try:
        recovery = fault(rig)
        verdict = (
            "the screen stands still" if not rig.character_moves() else "ok" if recovery.back <= target else "late"
        )
    except (TimeoutError, ValueError) as error:
        print(f"{name:22}FAILED: {error}", flush=True)
        return False
    noticed = "-" if recovery.noticed is None else f"{recovery.noticed:.1f}"
    print(f"{name:22}{noticed:>10}{recovery.back:8.1f}{target:10}  {verdict}", flush=True)
    return verdict == "ok"


def print_memory(rig, began):
    print("\nminute  RealAct MB  sensor MB  voice MB  hearing MB  browser MB  open files  threads   (medians)")
    size = max(len(rig.memory) // MEMORY_ROWS, 1)
    for first in range(0, len(rig.memory), size):
        moment, *sizes = map(statistics.median, zip(*rig.memory[first : first + size], strict=True))
        print(
            f"{(moment - began) / 60:6.1f}" + "{:12.1f}{:11.0f}{:10.0f}{:12.0f}{:12.0f}{:12.0f}{:9.0f}".format(*sizes)
        )


def soak(rig, names, seconds):
    began = clock()
    rig.start(fakes_clock=any("clock" in name for name in names))
    drawn = rig.wait_for("browser", True, began)
    rig.wait_for("webcam", True, began)
    rig.wait_for("hearing", True, began)
    print(f"First frame after {drawn - began:.1f} s.\n\nfault                  noticed s  back s  target s", flush=True)
    results = []
    for number, name in enumerate(names):
        time.sleep(max(began + number * seconds / 2 / len(names) - clock(), SETTLE_SECONDS))
        results.append(inject(rig, name))
        if rig.process.poll() is not None:
            raise TimeoutError("RealAct ended")
        rig.picture().save(rig.folder / f"{name}.png")
    quiet_from, spent = clock(), rig.cpu_seconds()
    time.sleep(max(began + seconds - clock(), SETTLE_SECONDS))
    shares = {name: (now - spent[name]) / (clock() - quiet_from) for name, now in rig.cpu_seconds().items()}
    print("\nShare of a core in the quiet time:", ", ".join(f"{name} {share:.0%}" for name, share in shares.items()))
    unasked = [status for _, status in rig.statuses(quiet_from) if not status["working"]]
    results.append(not unasked and rig.character_moves())
    print_memory(rig, began)
    visits = sum(line.get("cue") == "arrive" for line in rig.trace)
    unfed = max(later - earlier for earlier, later in pairwise([*rig.fed_at, clock()]))
    print(f"\n{(clock() - began) / 60:.1f} minutes, {visits} visits, load {os.getloadavg()[1]:.1f}.")
    voiced = [line["voiced"] for line in rig.trace if line["type"] == "speech"]
    heard = sum(line["type"] == "answer" and line.get("by") == "voice" for line in rig.trace)
    commands = sum(line["type"] == "done" for line in rig.trace)
    print(f"{sum(voiced)} of {len(voiced)} lines were voiced, {heard} answers heard and {commands} API commands ended.")
    results.append(any(voiced) and heard and commands)
    print(f"The watchdog went unfed for {unfed:.1f} s at most. Failures in the quiet time: {len(unasked)}.")
    for status in unasked:
        print(f"  {status['part']}: {status['detail']}")

    family = psutil.Process(rig.process.pid).children(recursive=True)
    rig.process.kill()
    time.sleep(SETTLE_SECONDS)
    print(f"Of {len(family)} processes, {len(living(family))} outlived a killed RealAct by {SETTLE_SECONDS} s.")
    return all(results) and not living(family)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("video", type=Path, help="of visitors who come and go")
    parser.add_argument("--minutes", type=float, default=30, help="it runs on until every fault has had its turn")
    parser.add_argument("--only", action="append", metavar="WORD", help="only the faults with this in their name")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the log and the screenshots")
    given = parser.parse_args()
    names = [name for name in FAULTS if any(word in name for word in given.only or [""])]
    if not given.video.is_file() or not names or (given.keep and given.keep.exists()):
        parser.error(f"name a video that exists, a folder that does not, and faults from: {', '.join(FAULTS)}")
    with tempfile.TemporaryDirectory(prefix="soak-") as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        with Rig(folder, given.video) as rig:
            try:
                return 0 if soak(rig, names, 60 * given.minutes) else 1
            except TimeoutError as error:
                return f"{error}:\n{(folder / 'realact.log').read_text()}"


if __name__ == "__main__":
    sys.exit(main())
