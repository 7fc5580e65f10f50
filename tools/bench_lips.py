"""Measures the lips against the sound.

    python tools/bench_lips.py closures
    python tools/bench_lips.py sync [--blank]
    python tools/bench_lips.py filmstrip OUT.png [AVATAR...]

`closures` counts each p, b and m that PocketSphinx finds in the sound, and whether the lips are shut in a frame within
it, at 30 frames a second. `sync` plays a minute of lines in Chromium, with samples that encode their own time. For each
frame it compares the sample that is being heard when the frame shows with the moment that the frame's lips are of.
`--blank` skips WebGL's draw calls, as a stand-in for a GPU. No loudspeaker or screen is measured.
"""

import asyncio
import sys
import time
from pathlib import Path

import numpy as np
from bench_voice import SENTENCES, VOICES, heard
from playwright.async_api import async_playwright
from pocketsphinx import Decoder

from realact.app.build import open_stage
from realact.engine.behaviours.face import SIGNALS
from realact.messages.speech import Line
from realact.motion.performer import Performer, Span
from realact.motion.pose import MORPHS
from realact.site.loading import load_site
from realact.voice.normalise import normalise
from realact.voice.settings import VoiceSettings
from realact.voice.synthesiser import Synthesiser
from realact.web.browser import HEADLESS_FLAGS, find_browser
from realact.web.render.output import write_sheet
from realact.web.render.renderer import Studio
from realact.web.server import Pages

OPENING = [name.startswith(("jawOpen", "mouthLowerDown", "mouthUpperUp", "mouthFunnel")) for name in MORPHS]
SHUT = 0.02
RATE, LINES, LINE_SECONDS, PERIOD = 22_050, 12, 5.0, 8.0
FILMED = "My father moved two sheep."
# It taps what reaches the output, and reads the tap at the first animation frame after each pose has been drawn.
PROBE = """
window.probes = [];
let tap, poses = 0;
const { connect } = AudioNode.prototype, { send } = WebSocket.prototype, gl = WebGL2RenderingContext.prototype;
AudioNode.prototype.connect = function (target) {
  if (target === this.context.destination && this.context.sampleRate === 22050 && !tap)
    connect.call(this, (tap = new AnalyserNode(this.context, { fftSize: 32 })));
  return connect.call(this, target);
};
WebSocket.prototype.send = function (text) { poses += text.startsWith("pose"); send.call(this, text); };
const { deleteSync } = gl;
gl.deleteSync = function (fence) {
  deleteSync.call(this, fence);
  const pose = poses - 1;
  requestAnimationFrame(() => {
    const levels = new Float32Array(32), { context } = tap, rendered = context.currentTime;
    tap.getFloatTimeDomainData(levels);
    const { contextTime, performanceTime } = context.getOutputTimestamp();
    const unheard = rendered - contextTime - (performance.now() - performanceTime) / 1000;
    if (context.currentTime === rendered) probes.push([pose, levels[31], unheard]);
  });
};
"""
BLANK = "for (const call of ['drawElements', 'drawArrays']) WebGL2RenderingContext.prototype[call] = () => {};"


def aligned(decoder, text, sound):
    """Return the aligner's phones with their starts and ends. It is given only the words and the sound."""
    words = " ".join(normalise(text.split())).lower()
    for prepare in (lambda: decoder.set_align_text(words), decoder.set_alignment):
        prepare()
        decoder.start_utt()
        decoder.process_raw((sound * 32767).astype("<i2").tobytes(), full_utt=True)
        decoder.end_utt()
    phones = [(phone.name, phone.start, phone.duration) for word in decoder.get_alignment() for phone in word]
    return [(name, start / 100 - 0.2, (start + frames) / 100 - 0.2) for name, start, frames in phones]


def closures():
    synthesiser, decoder = Synthesiser(VoiceSettings()), Decoder(lm=None, bestpath=False, loglevel="FATAL")
    for voice in VOICES:
        shut, shares = [], []
        for sentence in SENTENCES:
            line = Line(sentence.partition("|")[0], voice=voice)
            voicing, performer = synthesiser.voicing(line), Performer()
            performer.face(SIGNALS["grin"].units, Span(-1.0, -0.5))
            performer.speak([], voicing.phones)
            times = np.arange(0, voicing.seconds, 1 / 30)
            is_shut = performer.clip(times).morphs[:, OPENING].max(axis=1) < SHUT
            shares.append(is_shut.mean())
            for name, start, end in aligned(decoder, line.text, heard(synthesiser, line)):
                if name in ("P", "B", "M"):
                    shut.append(is_shut[(times >= start) & (times <= end)].any())
        print(f"{voice}, grinning: shut in {sum(shut)} of {len(shut)}, and in {np.mean(shares):.0%} of all frames")


class WallClock:
    """A Port with no engine behind it."""

    def __init__(self):
        self._start = time.perf_counter()

    def now(self):
        return time.perf_counter() - self._start

    def submit(self, *inputs):
        pass


async def sync(*options):
    site, clock, lips = load_site(sensors=["none"], realizers=["stage"]), WallClock(), []
    stage = open_stage(site)
    pose = stage.pose
    stage.pose = lambda now, delay: lips.append(now - delay) or pose(now, delay)
    pages = Pages(site, stage, port=0, browser=False, kiosk=False)
    await pages.open()
    serving = asyncio.create_task(pages.run(clock))
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_browser(), args=HEADLESS_FLAGS)
        page = await browser.new_page(viewport={"width": 240, "height": 320})
        await page.add_init_script(PROBE + BLANK * ("--blank" in options))
        await page.goto(pages.url)
        await page.wait_for_selector("body[data-character=drawn]", state="attached", timeout=120_000)
        await page.keyboard.press("x")
        await asyncio.sleep(2)
        for number in range(LINES):
            start = clock.now()
            times = start + np.arange(round((LINE_SECONDS - 0.5) * RATE)) / RATE
            levels = 32768 * (0.1 + 0.8 * (times % PERIOD) / PERIOD)
            stage.sound.add(str(number), RATE, levels.astype("<i2").tobytes(), last=True)
            stage.sound.play(str(number), start)
            await asyncio.sleep(LINE_SECONDS)
        poses, levels, unheard = np.transpose(await page.evaluate("probes"))
        await browser.close()
    serving.cancel()
    sound = (levels - 0.1) / 0.8 * PERIOD - unheard
    errors = 1000 * ((np.array(lips)[poses.astype(int)] - sound + PERIOD / 2) % PERIOD - PERIOD / 2)[levels >= 0.1]
    first, last = (np.median(part) for part in np.array_split(errors, 6)[::5])
    print(f"{len(errors)} frames with sound, {len(errors) / LINES / (LINE_SECONDS - 0.5):.0f} a second")
    print(f"the lips lead by a median of {first:.0f} ms in the first ten seconds, and {last:.0f} ms in the last")
    print(f"within 45 ms: {np.mean(abs(errors) <= 45):.1%}; 95% within {np.percentile(abs(errors), 95):.0f} ms")


def filmstrip(out, *avatars):
    """Draw one frame in the middle of each phone of a sentence, for each avatar."""
    synthesiser, tiles, labels = Synthesiser(VoiceSettings()), [], []
    with Studio() as studio:
        for avatar in avatars or VOICES:
            phones = synthesiser.voicing(Line(FILMED, voice="man" if avatar == "man" else "woman")).phones
            performer = Performer(skeleton="man" if avatar == "man" else "woman")
            performer.face({45: 0.0}, Span(-1.0, -0.9, -0.9, -0.8))
            performer.speak([], phones)
            studio.load(avatar, "medium")
            for symbol, start, end in phones:
                tiles.append(studio.draw(performer.pose((start + end) / 2), 0, "face", (240, 280))[70:250, 40:200])
                labels.append(symbol)
    write_sheet(Path(out), tiles, labels, 8)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["closures"]:
            closures()
        case ["sync", *flags]:
            asyncio.run(sync(*flags))
        case ["filmstrip", path, *names]:
            filmstrip(path, *names)
        case _:
            sys.exit(__doc__)
