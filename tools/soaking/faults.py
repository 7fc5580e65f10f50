"""The faults that the soak injects. Each affects a process that the rig started, and returns its timings."""

import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from desktop import meddle, shown_windows
from soaking.rig import clock

DAY = 24 * 3600
OUTAGE_SECONDS = 2
LOSE_CONTEXT = "document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()"
LEAK = "const kept = []; setInterval(() => kept.push(new Uint8Array(2 ** 25).fill(1)), 200)"


@dataclass(frozen=True)
class Recovery:
    """The seconds until a fault was noticed, and from then until all worked. A broker or disk counts from its
    return.
    """

    noticed: float | None
    back: float


def _recovers(rig, part, injected):
    noticed = rig.wait_for(part, False, injected)
    return Recovery(noticed - injected, rig.wait_for(part, True, noticed) - noticed)


def _outage(rig, part, begin, end):
    injected = clock()
    begin()
    try:
        noticed = rig.wait_for(part, False, injected)
        time.sleep(OUTAGE_SECONDS)
        if not rig.character_moves():
            raise TimeoutError("the character stood still meanwhile")
    finally:
        mended = clock()
        end()
    return Recovery(noticed - injected, rig.wait_for(part, True, mended) - mended)


def signalled(kind, number, part, rig):
    victims, injected = rig.processes(kind), clock()
    if not victims:
        raise ValueError(f"no {kind} process is running")
    for process in victims:
        process.send_signal(number)
    return _recovers(rig, part, injected)


def scripted(script, rig):
    return _recovers(rig, "browser", rig.in_page(script) - 0.1)


def windowed(deed, part, rig):
    (window,), injected = shown_windows(rig.desktop), clock()
    meddle(rig.desktop, deed, window)
    return _recovers(rig, part, injected)


def sensor_leaks(rig):
    (sensor,) = rig.processes("sensor")
    (rig.folder / f"leak-{sensor.pid}").touch()
    return _recovers(rig, "webcam", clock())


def broker_dies(rig):
    return _outage(rig, rig.broker_address, rig.broker.kill, rig.broker.start)


def broker_hangs(rig):
    stop, go_on = (partial(rig.broker.process.send_signal, number) for number in (signal.SIGSTOP, signal.SIGCONT))
    return _outage(rig, rig.broker_address, stop, go_on)


def disk_fills(rig):
    def fill():
        with suppress(OSError), (rig.disk / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(2**20))

    return _outage(rig, "recordings", fill, (rig.disk / "filler").unlink)


def clock_jumps(seconds, rig):
    """There is nothing to notice. What counts is how late the engine's steps came, which are a second apart at most."""
    injected, known = clock(), len(rig.trace)
    rig.shift_wall_clock(seconds)
    time.sleep(5)
    if abs(rig.wall_clock_shift() - seconds) > 60:
        raise TimeoutError("the wall clock did not jump")
    steps = [line["t"] for line in rig.trace[known:]]
    if len(steps) < 2 or not all(status["working"] for _, status in rig.statuses(injected)):
        raise TimeoutError("the jump upset it")
    return Recovery(None, max(max(later - earlier for earlier, later in pairwise(steps)) - 1, 0))


# Each with its target in seconds.
FAULTS = {
    "sensor dies": (5, partial(signalled, "sensor", signal.SIGKILL, "webcam")),
    "browser crashes": (15, partial(signalled, "browser", signal.SIGKILL, "browser")),
    "sensor hangs": (5, partial(signalled, "sensor", signal.SIGSTOP, "webcam")),
    "WebGL context lost": (5, partial(scripted, LOSE_CONTEXT)),
    "broker dies": (5, broker_dies),
    "sensor leaks": (5, sensor_leaks),
    "renderer crashes": (15, partial(signalled, "renderer", signal.SIGKILL, "browser")),
    "clock jumps ahead": (5, partial(clock_jumps, 400 * DAY)),
    "browser hangs": (15, partial(signalled, "browser", signal.SIGSTOP, "browser")),
    "disk fills": (5, disk_fills),
    "GPU process crashes": (15, partial(signalled, "gpu-process", signal.SIGKILL, "browser")),
    "clock jumps back": (5, partial(clock_jumps, -400 * DAY)),
    "page hangs": (15, partial(scripted, "for (;;);")),
    "window minimised": (15, partial(windowed, "minimise", "display")),
    "window closed": (15, partial(windowed, "close", "browser")),
    "broker hangs": (5, broker_hangs),
    "voice dies": (10, partial(signalled, "voice", signal.SIGKILL, "voice")),
    "hearing dies": (10, partial(signalled, "hearing", signal.SIGKILL, "hearing")),
    "voice hangs": (10, partial(signalled, "voice", signal.SIGSTOP, "voice")),
    "hearing hangs": (10, partial(signalled, "hearing", signal.SIGSTOP, "hearing")),
    "page leaks": (15, partial(scripted, LEAK)),
}
