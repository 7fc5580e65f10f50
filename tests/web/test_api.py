"""The live API and its Python client, against the real server, engine and stage on a manual clock."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from page_harness import page_socket, theatre, until
from recording_helpers import lines_of

import realact
from realact import connect
from realact.messages.api import ApiCommand, ApiDisconnect, Done
from realact.messages.inputs import Status
from realact.messages.speech import SpeechBegan
from realact.runtime.ports import Step
from realact.web import api_socket

SITE = 'scenario = "encounter"\n[character]\nspeaks = false\n[stage.targets]\ndoor = [2, 1.5, 1]'


@asynccontextmanager
async def directed(folder, **options):
    async with theatre(folder, SITE, **options) as show, connect(show.url()) as character:
        yield show, character


async def played(show, command):
    """Let the engine's time pass until the client's call returns."""
    task = asyncio.ensure_future(command)
    await until(lambda: show.pass_time(0.25) or task.done())
    return task.result()


async def asked(show, command):
    before = len(show.got(ApiCommand))
    task = asyncio.ensure_future(command)
    await until(lambda: len(show.got(ApiCommand)) > before)
    return task


async def line_of(socket, kind):
    async with asyncio.timeout(120):
        while (line := await socket.receive_json())["type"] != kind:
            pass
    return line


async def pieces(*texts):
    for text in texts:
        yield text


def said(show):
    return [each.text for each in show.gave(SpeechBegan)]


async def test_a_visit_is_directed_recorded_and_replayed_exactly(tmp_path):
    async with directed(tmp_path, record=tmp_path / "run.mcap") as (show, character):
        assert not character.has_visitor
        await character.cue("arrive")
        await played(show, character.visitor())
        await character.become("HEHS")
        assert character.personality.extraversion == 1
        assert (await played(show, character.say("It is there.", point="door"))).outcome == "finished"
        await played(show, character.say(pieces("It costs 3", ".50 today. Dr", ". Lee knows")))
        question = await asked(show, character.ask("A tour?"))
        await character.cue("nod")
        assert await question == "yes"
        assert await played(show, character.ask("", timeout=1)) is None
        question = await asked(show, character.ask("", ["red", realact.Choice("blue", "Blue!")]))
        await character.cue("leave")
        assert await question is None
        assert not character.has_visitor
    assert said(show) == ["It is there.", "It costs 3.50 today.", "Dr. Lee knows", "A tour?"]
    replayed = list(realact.Replay(realact.Recording(tmp_path / "run.mcap")).steps())
    assert [each for step in replayed for each in step.outputs] == show.outputs
    assert '"outcome":"left"' in lines_of(replayed)


async def test_what_a_visitor_says_reaches_only_the_client_that_asked(tmp_path):
    async with directed(tmp_path, record=tmp_path / "run.mcap") as (show, character), page_socket(show, "api") as other:
        await character.cue("arrive")
        question = await asked(show, character.listen())
        await character.cue("heard", text="I am Zaphod")
        assert await question == "I am Zaphod"
        await other.send_json({"do": "stop", "id": "mine"})
        seen = [await other.receive_json()]
        while seen[-1]["type"] != "done":
            seen.append(await other.receive_json())
    assert seen[-1]["id"] == "mine"
    assert "Zaphod" not in f"{seen} {list(realact.Recording(tmp_path / 'run.mcap').entries())}"


async def test_a_command_moves_the_very_next_pose(tmp_path):
    poses = []
    for command in {"do": "stop"}, {"do": "step", "gesture": "wave"}:
        async with theatre(tmp_path, SITE) as show, page_socket(show, "api") as socket:
            await socket.send_json(command)
            await until(lambda show=show: show.got(ApiCommand))
            poses.append(show.stage.pose(show.now() + 1 / 60).frame_bytes(0))
    assert poses[0] != poses[1]


async def test_bad_commands_are_refused_with_their_reason(tmp_path):
    mistakes = {
        "hello": "not valid JSON",
        "[1]": "one JSON object",
        "[" * 5000: "not valid JSON",
        "{}": "do: this key is required",
        '{"do": ["say"]}': "is no command",
        '{"do": "sai"}': "did you mean 'say'",
        '{"do": "say"}': "text",
        '{"do": "say", "text": "Hi", "id": [1]}': "id:",
        '{"do": "say", "text": "Hi", "piont": "door"}': "did you mean 'point'",
        '{"do": "say", "text": 5, "more": true}': "text",
        f'{{"do": "step", "show": "{"x" * 40_000}"}}': "32000 characters",
        '{"do": "step", "point": "dor"}': "did you mean 'door'",
        '{"do": "step", "gesture": "WAVY"}': "did you mean 'WAVE'",
        '{"do": "step", "bml": "/etc/site.bml"}': "bml:",
        '{"do": "step", "wait": NaN}': "not valid JSON",
        '{"do": "step", "add": "score"}': "for scripts",
        '{"do": "ask", "answers": ["a", "a"]}': "two answers",
        '{"do": "cue", "name": "throw"}': "needs a hand",
        '{"do": "cue"}': "name",
        '{"do": "personality", "personality": [0, 0, 2, 0, 0]}': "extraversion",
        '{"do": "command", "name": "play"}': "no command 'play'",
        '{"do": "language", "language": "tlh"}': "no language",
    }
    async with theatre(tmp_path, SITE) as show, page_socket(show, "api") as socket:
        for text, reason in mistakes.items():
            await socket.send_str(text)
            done = await line_of(socket, "done")
            assert (done["outcome"], reason in done["reason"]) == ("refused", True), done


async def test_text_stays_text_and_a_client_may_send_and_go(tmp_path):
    texts = ["<b>Fish</b> & {chips}\x00\x1b", "Two."]
    async with theatre(tmp_path, SITE) as show:
        async with page_socket(show, "api") as socket:
            await socket.send_json({"do": "say", "text": texts[0]})
            await socket.send_json({"do": "ask", "text": "Anybody?"})
            await socket.send_json({"do": "say", "text": texts[1], "more": True})
        await until(lambda: show.got(ApiDisconnect))
        show.pass_time(15)
        assert said(show) == texts
        assert [each.outcome for each in show.gave(Done)] == ["interrupted", "finished", "finished"]


async def test_cancelling_or_a_failing_source_stops_the_speech(tmp_path):
    async def failing():
        yield "One sentence is here. And"
        raise OSError

    async with directed(tmp_path) as (show, character):
        (await asked(show, character.say("A long story."))).cancel()
        with pytest.raises(OSError):
            await character.say(failing())
        with pytest.raises(realact.InputError, match="no gesture"):
            await character.do(gesture="MOONWALK")
        assert [each.outcome for each in show.gave(Done) if each.id in (1, 2)] == ["interrupted"] * 2


async def test_a_client_that_falls_behind_is_told_and_loses_no_end(tmp_path, monkeypatch):
    monkeypatch.setattr(api_socket, "MAX_UNREAD_LINES", 10)
    async with theatre(tmp_path, SITE) as show, page_socket(show, "api") as socket:
        await socket.send_json({"do": "stop"})
        client = (await line_of(socket, "done"))["client"]
        show.pages.observe(Step(0.0, [], [*[Status("camera", True, 0.0)] * 500, Done(client, 7)]))
        assert (await line_of(socket, "missed"))["lines"] >= 490
        assert (await line_of(socket, "done"))["id"] == 7


async def test_the_client_brings_the_token_and_says_what_is_wrong(tmp_path, monkeypatch):
    monkeypatch.setenv("REALACT_TOKEN", "a secret of some length")
    async with directed(tmp_path) as (show, character):
        assert character.phase == "attract"
        with pytest.raises(realact.RunError, match="wants its token"):
            await connect(show.url(), "another").__aenter__()
    with pytest.raises(realact.RunError, match="no RealAct answers"):
        await connect(show.url()).__aenter__()
