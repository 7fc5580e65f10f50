"""The work of hearing's child process. It gives cues, and no sound leaves it."""

import queue
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np

from realact.base.errors import RunError
from realact.engine.hearing import HearingSettings
from realact.runtime.sound import OwnLine
from realact.sensors.child import Channel
from realact.sensors.microphone import open_microphone, read_blocks
from realact.voice.echo import resample
from realact.voice.listener import Listener
from realact.voice.recogniser import RATE

WAIT_SECONDS, LOST_SECONDS, NO_PAGE_SECONDS = 0.5, 1.5, 20.0
LATEST_SECONDS = 1.0
CLOCK_DRIFT = 1.01
NO_PAGE = "no stage page is sending its microphone's sound; open the stage, and let it use the microphone"


def hear(settings: HearingSettings, models: Path | None, channel: Channel) -> None:
    """Listen for what the engine asks. The orders are OwnLines, and the page's sound or its complaint."""
    listener = Listener(models)
    resample(np.zeros(RATE, np.float32), 2 * RATE)  # Its library is slow to load.
    channel.ready()
    if not settings.uses_page:
        threading.Thread(target=_read_device, args=[channel, settings.device], daemon=True).start()
    time = last_sound = heartbeat = channel.now()
    is_working, problem = False, NO_PAGE
    while True:
        order, cues = None, []
        with suppress(queue.Empty):
            order = channel.orders.get(timeout=WAIT_SECONDS)
        now = channel.now()
        cues += listener.listen_for(channel.interest.sensing.listening, now)
        match order:
            case (float(arrived), bytes(pcm)):
                sound = (np.frombuffer(pcm, "<i2") / 32768).astype(np.float32)
                # Sound comes in bursts from a busy page, and each piece was heard right after the one before.
                time = min(arrived, time + CLOCK_DRIFT * len(sound) / RATE)
                time = arrived if arrived - time > LATEST_SECONDS else time
                cues += listener.hear(sound, time)
                if settings.uses_page and not is_working:
                    channel.report(True)
                last_sound, is_working, problem = now, True, NO_PAGE
            case OwnLine():
                listener.echo.tell(order)
            case str():
                channel.report(False, problem := order)
                is_working = False
            case RunError():
                raise order
        if now - last_sound > LOST_SECONDS:
            cues += listener.finish()
        if now - last_sound > NO_PAGE_SECONDS:
            if not settings.uses_page:
                raise RunError("the microphone has stopped giving sound")
            channel.report(is_working := False, problem)
        for cue in cues:
            channel.send(cue)
        if now - heartbeat > 1:
            heartbeat = now
            channel.alive()


def _read_device(channel: Channel, number: int | None) -> None:
    """Turn a device's sound into orders like the page's. A thread does it, so that recognition drops none."""
    try:
        with open_microphone("hearing", number) as stream:
            before = None
            for block in read_blocks(channel, stream):
                # Resampling spoils the ends, so only the middle of two blocks is kept.
                both = resample(np.concatenate([block if before is None else before, block]), round(stream.samplerate))
                middle, before = both[len(both) // 4 :][: len(both) // 2], block
                channel.orders.put((channel.now(), (middle.clip(-1, 1) * 32767).astype("<i2").tobytes()))
    except RunError as error:
        channel.orders.put(error)
