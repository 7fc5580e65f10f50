"""Speech on its way from the soundtrack to a page's loudspeaker and into a video."""

from base64 import b64decode, b64encode

import cv2
import numpy as np
import pytest
from page_harness import theatre, until
from playwright.async_api import expect

from realact.runtime import sound
from realact.runtime.sound import Soundtrack
from realact.web.render.output import write_video
from realact.web.render.renderer import Studio
from realact.web.render.soundtrack import heard, mix
from realact.web.sound_stream import SoundChunk, SoundStop, SoundStream

RATE = 22_050
RECORD_SOURCES = """
    window.played = [];
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (at) {
        played.push([at, this.buffer.length]);
        start.call(this, at);
    };
"""
RECORD_VOLUME = """
    const connect = GainNode.prototype.connect;
    GainNode.prototype.connect = function (target) {
        window.volume ??= this.gain;
        return connect.call(this, target);
    };
"""
DECODE = """async (file) => {
    const bytes = Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0));
    const levels = (await new OfflineAudioContext(1, 1, 48000).decodeAudioData(bytes.buffer)).getChannelData(0);
    const loud = (level) => Math.abs(level) > 0.1;
    return [levels.findIndex(loud), levels.findLastIndex(loud), levels.length].map((index) => index / 48000);
}"""


def tone(seconds):
    return (12_000 * np.sin(np.arange(round(seconds * RATE)) * 0.125)).astype("<i2").tobytes()


def sent(stream, start, end):
    return [message for now in np.arange(start, end, 0.1) for message in stream.due(float(now))]


def joined(messages):
    return b"".join(b64decode(each.samples) for each in messages if isinstance(each, SoundChunk))


def test_a_line_that_is_still_being_made_is_sent_whole_and_once():
    lines, audio = Soundtrack(), tone(4)
    stream = SoundStream(lambda now: (lines, now - 100), opened=100)
    lines.play("a", 1.0)
    lines.add("a", RATE, audio[:5000])
    first = sent(stream, 100, 101.3)
    lines.add("a", RATE, audio[5000:], last=True)
    rest = sent(stream, 101.3, 107)
    assert joined(first + rest) == audio
    assert (first[0].at, rest[0].at) == pytest.approx((101, 101 + 2500 / RATE))


def test_a_page_that_opens_in_mid_line_joins_in_and_is_told_of_an_interruption():
    lines = Soundtrack()
    lines.add("a", RATE, tone(9), last=True)
    stop, stream = lines.play("a", 0.0), SoundStream(lambda now: (lines, now), opened=2.0)
    assert sent(stream, 2.0, 2.5)[0].at == pytest.approx(2.0)
    stop(2.5)
    assert sent(stream, 2.5, 9) == [SoundStop(0, 2.5)]


def test_a_long_run_keeps_only_recent_lines(monkeypatch):
    monkeypatch.setattr(sound, "MAX_CACHED_BYTES", 5 * len(second := tone(1)))
    lines = Soundtrack()
    for number in range(50):
        lines.add(str(number), RATE, second, last=True)
        lines.play(str(number), 5.0 * number)
    assert len(lines.playbacks) < 6
    assert [lines.has(key) for key in ("0", "40", "49")] == [False, False, True]


@pytest.mark.asyncio(loop_scope="module")
async def test_the_stage_plays_a_late_line_whole_with_its_lips_as_late(page, tmp_path, monkeypatch):
    await page.add_init_script(RECORD_SOURCES)
    async with theatre(tmp_path) as show:
        delays, pose = [], show.stage.pose
        monkeypatch.setattr(show.stage, "pose", lambda now, delay: delays.append(delay) or pose(now, delay))
        await page.set_viewport_size({"width": 200, "height": 150})
        await page.goto(show.url())
        await expect(page.locator("body")).to_have_attribute("data-character", "drawn")
        await page.keyboard.press("Shift+x")
        assert not any(delays)
        show.pass_time(30)  # The page takes the newest of its estimates of the clock only if it is ahead.
        show.stage.sound.add("a", RATE, tone(1.5), last=True)
        show.stage.sound.play("a", show.now() - 0.2)
        await until(lambda: any(delays))
        starts, lengths = np.transpose(await page.evaluate("played"))
    assert lengths.sum() == 1.5 * RATE
    assert np.diff(starts) == pytest.approx(lengths[:-1] / RATE, abs=1e-6)


@pytest.mark.asyncio(loop_scope="module")
async def test_only_the_tab_seen_last_speaks_until_it_is_closed(browser, tmp_path):
    async with theatre(tmp_path, with_stage=False) as show, await browser.new_context() as tabs:
        await tabs.add_init_script(RECORD_VOLUME)
        first = await tabs.new_page()
        await first.goto(show.url())
        await first.wait_for_function("() => window.volume?.value === 1")
        second = await tabs.new_page()
        await second.goto(show.url())
        await first.wait_for_function("() => volume.value === 0")
        assert await second.evaluate("volume.value") == 1
        await second.close()
        await first.wait_for_function("() => volume.value === 1")


@pytest.mark.asyncio(loop_scope="module")
async def test_a_video_has_its_lines_at_their_times(page, tmp_path):
    lines, video = Soundtrack(), tmp_path / "spoken.webm"
    lines.add("a", RATE, tone(5), last=True)
    lines.play("a", 14.5, offset=1.0)(15.7)
    assert not heard(lines, 0, 14.5)
    with Studio() as studio:
        opus = studio.encode_sound(mix(lines, 5.0, 12.0))
    write_video(video, (np.full((32, 48, 3), 4 * n, np.uint8) for n in range(60)), (48, 32), 5, opus)

    assert await page.evaluate(DECODE, b64encode(video.read_bytes()).decode()) == pytest.approx(
        [9.5, 10.7, 12.0], abs=0.025
    )
    reader = cv2.VideoCapture(str(video))
    reader.set(cv2.CAP_PROP_POS_FRAMES, 40)
    assert reader.read()[1].mean() == pytest.approx(160, abs=3)
    assert reader.get(cv2.CAP_PROP_FRAME_COUNT) == 60
    assert list(tmp_path.iterdir()) == [video]
