"""Runs examples/conversation.py with the real hearing and voice and a real model, and checks each turn.

python tools/check_conversation.py ENDPOINT [MODEL]

tools/serve_small_model.py gives an ENDPOINT, and `realact download` the speech models. The visitor's questions are
synthesised, and sent as a stage page sends its microphone. Times are on the wall clock.
"""

import asyncio
import base64
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import aiohttp
import numpy as np
import soundfile
from bench_api import REALACT, running
from scipy.signal import resample_poly

import realact

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
QUESTIONS = ("What is your name?", "What can I see in the museum?", "Tell me something about dinosaurs.")
RATE, CHUNK = 16_000, 800


def spoken(text: str, folder: Path) -> np.ndarray:
    subprocess.run([*REALACT, "say", text, "--out", folder / "question.wav", "--force"], check=True)
    sound, rate = soundfile.read(folder / "question.wav")
    return resample_poly(sound, RATE, rate) * 20_000


async def be_microphone(socket: aiohttp.ClientWebSocketResponse, chunks: list[np.ndarray]) -> None:
    """Send the chunks in real time, and a quiet room between them."""
    noise, due = np.random.default_rng(0), time.perf_counter()
    while True:
        sound = noise.normal(0, 20, CHUNK) + (chunks.pop(0) if chunks else 0)
        await socket.send_str(base64.b64encode(sound.astype("<i2").tobytes()).decode())
        await asyncio.sleep((due := due + CHUNK / RATE) - time.perf_counter())


async def drain(socket: aiohttp.ClientWebSocketResponse) -> None:
    async for _ in socket:
        pass


async def talk(watcher: realact.Client, sounds: list[np.ndarray], chunks: list[np.ndarray]) -> None:
    lines = watcher.trace("question", "speech", "speech_end", "cue", "status")
    await watcher.cue("arrive")
    hears = has_asked = False
    while not (hears and has_asked):
        line = await anext(lines)
        hears |= line.get("part") == "hearing" and line["working"]
        has_asked |= line["type"] == "speech_end" and "like to know" in line["text"]
    for question, sound in zip(QUESTIONS, sounds, strict=True):
        await asyncio.sleep(1.5)
        chunks.extend(np.pad(sound, (0, -len(sound) % CHUNK)).reshape(-1, CHUNK))
        while (heard := await anext(lines)).get("cue") != "heard":
            pass
        clauses = []
        while (line := await anext(lines))["type"] != "question":
            clauses += [line] * (line["type"] == "speech" and line["source"] == "api.speech")
        assert clauses, "the model's reply was not spoken"
        assert all(each["voiced"] for each in clauses), "a clause was only captioned"
        print(
            f"{question!r} was heard as {heard['text']!r}, and answered {clauses[0]['t'] - heard['time']:.2f} s later:"
        )
        print("   ", " | ".join(each["text"] for each in clauses), flush=True)


async def main(folder: Path, sounds: list[np.ndarray], endpoint: str, model: str = "any") -> None:
    (site := folder / "site.toml").write_text((EXAMPLES / "conversation.toml").read_text() + "transcripts = true\n")
    outputs = "--record", folder / "run.mcap", "--trace", folder / "run.jsonl"
    async with running(site, *outputs) as (url, _), realact.connect(url) as watcher, aiohttp.ClientSession() as session:
        options = "--endpoint", endpoint, "--model", model, "--stage", url
        example = await asyncio.create_subprocess_exec(sys.executable, EXAMPLES / "conversation.py", *options)
        chunks: list[np.ndarray] = []
        try:
            async with asyncio.timeout(180), session.ws_connect(f"{url}stage/microphone") as microphone:
                await microphone.receive()
                tasks = [asyncio.create_task(each) for each in (be_microphone(microphone, chunks), drain(microphone))]
                await talk(watcher, sounds, chunks)
                for task in tasks:
                    task.cancel()
        finally:
            example.terminate()
            await example.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        asyncio.run(main(folder := Path(name), [spoken(each, folder) for each in QUESTIONS], *sys.argv[1:]))
        subprocess.run([*REALACT, "replay", folder / "run.mcap", "--trace", folder / "again.jsonl"], check=True)
        assert (folder / "again.jsonl").read_bytes() == (folder / "run.jsonl").read_bytes(), "the replay differs"
        print("The replay is exact.")
