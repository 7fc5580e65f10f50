"""Kills `realact study run` at random moments, and checks that no confirmed answer or round is lost.

    python tools/kill_study.py [KILLS]

A scripted participant uses the pages' own sockets. An answer is confirmed once the participant's page is told that
it is saved, and a round once the stage is told its result. Half of the kills come at any moment, and half within
5 ms of a confirmation, which is the worst time for a program that confirms too early.

The character speaks and hearing is on, so it needs `realact download`. Neither worker may outlive a kill.
"""

import asyncio
import random
import sqlite3
import sys
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import aiohttp
import psutil

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

from desktop import living

LANES = 3
ORPHAN_SECONDS = 30
LONGEST_LIFE_SECONDS = 14.0
QUESTIONS = ", ".join(f'{{ name = "q{number}", kind = "number", text = "?" }}' for number in range(20))
DESIGN = f"""
title = "Kill test"
site = "site.toml"
settings.character.speaks = true
consent.text = "May we?"
settings.game = {{ rounds = 2, ready = 0.1, beat = 0.3, result = 1, wait = 0.1 }}
blocks = [
  {{ name = "before", questionnaires = ["numbers"] }},
  {{ name = "game", kind = "interaction", questionnaires = ["numbers"] }},
]
questionnaires.numbers.questions = [{QUESTIONS}]
"""


@dataclass
class KilledRun:
    """One run of the program. It is killed after `seconds`, or just after confirmation number `after` of `kind`."""

    chance: random.Random
    seconds: float = 120.0
    kind: str = ""
    after: int = 0
    answers: set[float] = field(default_factory=set)
    rounds: list[tuple[str, str]] = field(default_factory=list)
    due: asyncio.Event = field(default_factory=asyncio.Event)

    @classmethod
    def drawn(cls, chance: random.Random) -> "KilledRun":
        if chance.random() < 0.5:
            return cls(chance, seconds=chance.uniform(0, LONGEST_LIFE_SECONDS))
        kind, most = chance.choice([("answers", 30), ("rounds", 2)])
        return cls(chance, kind=kind, after=chance.randint(1, most))

    def note_confirmation(self) -> None:
        if self.kind and len(getattr(self, self.kind)) >= self.after:
            self.due.set()


async def live_and_die(folder: Path, life: KilledRun) -> Counter[str]:
    """Counts of what was confirmed, and of what is not in the database afterward."""
    (folder / "study.toml").write_text(DESIGN, encoding="utf-8")
    (folder / "site.toml").write_text("hearing.enabled = true", encoding="utf-8")
    earlier_rounds = len(_stored(folder)[1]) if (folder / "study-data").exists() else 0
    flags = "--sensor", "none", "--port", "0", "--no-browser"
    command = sys.executable, "-P", "-m", "realact", "study", "run", str(folder / "study.toml"), *flags
    process = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.PIPE)
    try:
        url = await _address(process)
        async with aiohttp.ClientSession() as session:
            roles = {"participant": _take_part, "stage": _play, "experimenter": _supervise}
            sockets = [await session.ws_connect(f"{url}{role}/socket") for role in roles]
            people = [
                asyncio.create_task(act(socket, life)) for act, socket in zip(roles.values(), sockets, strict=True)
            ]
            waiting = asyncio.create_task(life.due.wait())
            await asyncio.wait([waiting], timeout=life.seconds)
            waiting.cancel()
            await asyncio.sleep(life.chance.uniform(0, 0.005))
            workers = psutil.Process(process.pid).children()
            process.kill()
            # What was already on its way counts as confirmed too.
            await asyncio.gather(*people, return_exceptions=True)
            orphans = await _outliving(workers)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
    answers, rounds = _stored(folder)
    kept = sum(ours == theirs for ours, theirs in zip(life.rounds, rounds[earlier_rounds:], strict=False))
    lost = len(life.answers - answers) + len(life.rounds) - kept
    return Counter(kills=1, answers=len(life.answers), rounds=len(life.rounds), lost=lost, orphans=orphans)


async def _outliving(workers: list[psutil.Process]) -> int:
    """Counts and ends those that do not end by themselves."""
    for _ in range(10 * ORPHAN_SECONDS):
        if not (workers := living(workers)):
            break
        await asyncio.sleep(0.1)
    for each in workers:
        each.kill()
    return len(workers)


async def _address(process: asyncio.subprocess.Process) -> str:
    assert process.stderr
    said = []
    async for line in process.stderr:
        if line.startswith(b"Stage:"):
            return line.split()[1].decode()
        said.append(line.decode())
    raise RuntimeError(f"the study did not start: {''.join(said)}")


async def _news(socket: aiohttp.ClientWebSocketResponse, kind: str) -> AsyncIterator[dict[str, Any]]:
    async for message in socket:
        for _, news in message.json()["news"] if message.type is aiohttp.WSMsgType.TEXT else ():
            if news["type"] == kind:
                yield news


async def _take_part(socket: aiohttp.ClientWebSocketResponse, life: KilledRun) -> None:
    async for screen in _news(socket, "screen"):
        life.answers |= set(screen["answers"].values())
        life.note_confirmation()
        unanswered = [each["name"] for each in screen["questions"] if each["name"] not in screen["answers"]]
        action: dict[str, Any] = {"do": "consent", "agrees": True} if screen["kind"] == "consent" else {"do": "proceed"}
        if unanswered:
            action = {"do": "answer", "question": unanswered[0], "given": life.chance.random()}
        if screen["kind"] != "notice":
            await socket.send_json({"page": screen["page"], **action})


async def _play(socket: aiohttp.ClientWebSocketResponse, life: KilledRun) -> None:
    async for display in _news(socket, "display"):
        if display["prompt"] == "countdown":
            await socket.send_json({"do": "throw", "hand": life.chance.choice(["rock", "paper", "scissors"])})
        elif display["prompt"] in ("round_won", "round_lost", "round_drawn"):
            life.rounds.append((display["character_hand"], display["visitor_hand"]))
            life.note_confirmation()


async def _supervise(socket: aiohttp.ClientWebSocketResponse, life: KilledRun) -> None:
    async for progress in _news(socket, "progress"):
        unfinished = [each["id"] for each in progress["participants"] if each["status"] == "active"]
        if "resume" in progress["offered"] and unfinished:
            await socket.send_json({"do": life.chance.choice(["resume", "drop"]), "participant": unfinished[0]})
        elif "next_participant" in progress["offered"]:
            await socket.send_json({"do": "next_participant"})


def _stored(folder: Path) -> tuple[set[float], list[tuple[str, str]]]:
    with closing(sqlite3.connect(folder / "study-data/real/study.sqlite")) as database:
        if (verdict := database.execute("PRAGMA integrity_check").fetchall()) != [("ok",)]:
            raise RuntimeError(f"the database is damaged: {verdict}")
        rounds = database.execute("SELECT character, visitor FROM rounds WHERE visitor NOTNULL ORDER BY id").fetchall()
        return {value for (value,) in database.execute("SELECT value FROM answers")}, rounds


async def _lane(seed: int, kills: int) -> Counter[str]:
    """One study's data, killed again and again."""
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for kill in range(kills):
            total += await live_and_die(Path(folder), KilledRun.drawn(random.Random(f"{seed}/{kill}")))
    return total


async def main(kills: int) -> int:
    lanes = [_lane(lane, len(range(lane, kills, LANES))) for lane in range(LANES)]
    total = sum(await asyncio.gather(*lanes), Counter[str]())
    print(
        f"{total['kills']} kills; {total['answers']} answers and {total['rounds']} rounds confirmed; "
        f"{total['lost']} lost and {total['orphans']} workers left running (target 0)."
    )
    return 1 if total["lost"] or total["orphans"] else 0


if __name__ == "__main__":
    sys.exit(asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 50)))
