"""SmartBody, AsapRealizer and Greta through a real ActiveMQ."""

import asyncio
import re
import time
from contextlib import asynccontextmanager, suppress
from urllib.parse import quote_plus, unquote_plus

import pytest
from brokers import ActiveMQ
from fake_smartbody import SmartBody
from link_harness import LEANING, LOOKING, NODDING, Steps, hosting, link_to, running, sent, stomp_client, until
from mcap.stream_reader import StreamReader
from stomp.exception import StompException
from support import realact

from realact.bml.sent import SentBlock
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.inputs import Feedback, Status
from realact.realizers.probe import probe
from realact.realizers.settings import RealizerSettings
from realact.runtime.host import serve
from realact.sensors.visitor import ScriptedVisitor
from realact.site.loading import load_site

SELECTOR = "ELVISH_SCOPE = 'DEFAULT_SCOPE' AND MESSAGE_PREFIX IN ('vrSpeak', 'vrAllCall', 'sbm')"


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with ActiveMQ(tmp_path_factory.mktemp("activemq")) as started:
        yield started


@asynccontextmanager
async def smartbody_on(broker, smartbody):
    """As its VHMsg client does: it selects on both headers, and can read only text messages."""
    loop = asyncio.get_running_loop()

    def take(frame):
        if "content-length" in frame.headers:
            smartbody.rejections.append("a bytes message")
        loop.call_soon_threadsafe(smartbody.receive, time.monotonic(), unquote_plus(frame.body))

    async def answer(connection):
        while connection.is_connected():
            for _, message in smartbody.take(time.monotonic()):
                prefix, _, rest = message.partition(" ")
                headers = {"ELVISH_SCOPE": "DEFAULT_SCOPE", "MESSAGE_PREFIX": prefix}
                with suppress(StompException, OSError):
                    connection.send("/topic/DEFAULT_SCOPE", f"{prefix} {quote_plus(rest)}", headers=headers)
            await asyncio.sleep(0.01)

    with stomp_client(broker.port, "DEFAULT_SCOPE", take, SELECTOR) as connection:
        async with running(answer(connection)):
            yield smartbody


def block_id(frame):
    return re.search(r' id="(\w+)"', frame.body)[1]


def answer_as_greta(connection, block, kind):
    headers = {"feedback-type": kind, "feedback-id": block, "feedback-time": "1500"}
    connection.send("/topic/greta.output.feedback.BML", "", headers=headers)


async def test_a_game_goes_on_through_a_broker_that_is_killed_and_restarted(broker):
    addresses = [
        f"{kind}://127.0.0.1:{broker.port}/{path}" for kind, path in (("smartbody", "ChrBrad"), ("greta", "BML"))
    ]
    seen, smartbody, at_greta = Steps(), SmartBody(), []

    def working():
        latest = {status.part: status.working for status in seen.outputs(Status)}
        return [latest.get(address) for address in addresses]

    def answered():
        return [each.id for each in seen.outputs(Feedback) if each.id.endswith(":end")]

    engine = load_site(personality="HELS", realizers=addresses).engine()
    async with running(serve(engine, [*map(link_to, addresses), ScriptedVisitor(), seen])):
        async with smartbody_on(broker, smartbody):
            await until(lambda: seen.outputs(Round) and answered() and working() == [True, True])
            broker.kill()
        await until(lambda: working() == [False, False])
        before = len(seen.outputs(SentBlock))
        await until(lambda: len(seen.outputs(Round)) >= 2)
        missed = {each.block.id for each in seen.outputs(SentBlock)[before:]}

        await asyncio.to_thread(broker.start)
        with stomp_client(broker.port, "BML", at_greta.append) as greta:
            async with smartbody_on(broker, SmartBody()) as restarted:
                so_far = len(answered())
                await until(lambda: len(answered()) > so_far + 2)
                answer_as_greta(greta, block_id((await until(lambda: at_greta))[0]), "start")
                await until(lambda: any(block_id(frame).startswith("present") for frame in at_greta))

    assert missed
    performed = [each.message.partition("_")[0] for each in restarted.performed]
    assert performed[0].startswith("present")
    assert restarted.performed[0].attributes["sbm:joint-range"] == "BACK"
    assert not missed & {*performed, *map(block_id, at_greta)}
    assert smartbody.rejections == restarted.rejections == []


async def test_smartbody_is_missed_when_absent_misnamed_or_silent_and_found_again(broker):
    async with hosting(f"smartbody://127.0.0.1:{broker.port}/ChrBrad") as host:
        assert "no SmartBody" in (await host.working(False)).detail
        async with smartbody_on(broker, SmartBody("ChrRachel")):
            await until(lambda: "it has ChrRachel" in host.statuses[-1].detail)
        host.show(sent(LEANING + LOOKING))
        async with smartbody_on(broker, SmartBody()) as smartbody:
            await until(lambda: "present1:end" in [each.id for each in host.feedback])
        assert smartbody.degrees()["spine3"][1] > 3

        host.show(sent(NODDING, "unheard"))
        await until(lambda: host.feedback[-1].warning)
        assert (host.feedback[-1].id, host.feedback[-1].warning) == ("unheard", "NO_REPLY")
        assert not host.statuses[-1].working


async def test_asap_gets_text_messages_and_answers_in_xml(broker):
    frames = []
    with stomp_client(broker.port, "asap.bml.request", frames.append) as asap:
        async with hosting(f"asap://127.0.0.1:{broker.port}/asap.bml.request") as host:
            host.show(sent(NODDING))
            await until(lambda: frames)
            asap.send(
                "/topic/asap.bml.feedback", f'<?xml version="1.0"?>\n<blockProgress id="{block_id(frames[0])}:end"/>'
            )
            assert (await until(lambda: host.feedback))[0].id == "b1:end"
    # The broker adds this header to a bytes message, and to no other.
    assert "content-length" not in frames[0].headers


async def test_gretas_headers_are_feedback_and_after_a_silence_it_gets_the_present(broker):
    frames = []
    with stomp_client(broker.port, "greta.BML", frames.append) as greta:
        async with hosting(f"greta://127.0.0.1:{broker.port}/greta.BML") as host:
            host.show(sent(LOOKING))
            await until(lambda: frames)
            for kind in "start", "end", "stopped", "dead":
                answer_as_greta(greta, "b1", kind)
            await until(lambda: len(host.feedback) == 4)
            assert [each.id for each in host.feedback] == ["b1:start", "b1:end", "b1:end", "b1"]
            assert host.feedback[-1].warning

            await until(lambda: host.show(sent(NODDING, "b2")) or not host.statuses[-1].working)
            answer_as_greta(greta, "b2", "start")
            await until(lambda: block_id(frames[-1]) == "present1")
            assert "<gazeShift" in frames[-1].body
            assert host.statuses[-1].working


def test_the_openwire_port_is_told_apart(broker):
    status = probe(RealizerSettings(address=f"smartbody://127.0.0.1:{broker.openwire_port}/ChrBrad"))
    assert "STOMP port" in status.detail


def test_the_login_comes_from_the_environment_and_is_written_nowhere(tmp_path, monkeypatch):
    with ActiveMQ(tmp_path, login=("lab-user", "hunter2")) as guarded:
        address = f"greta://127.0.0.1:{guarded.port}"
        monkeypatch.setenv("REALACT_BROKER_USER", "lab-user")
        monkeypatch.setenv("REALACT_BROKER_PASSWORD", "hunter3")
        refused = probe(RealizerSettings(address=address))
        monkeypatch.setenv("REALACT_BROKER_PASSWORD", "hunter2")
        record, trace = tmp_path / "run.mcap", tmp_path / "run.jsonl"
        done = realact(
            "run", "--sensor=none", "--realizer", address, "--duration=4", "--record", record, "--trace", trace
        )
    assert "refused the login" in refused.detail
    assert f"{address}: working" in done.stderr
    with record.open("rb") as file:
        recorded = repr(list(StreamReader(file).records))
    assert address in recorded
    for written in refused.detail, done.stderr, done.stdout, trace.read_text(), recorded:
        assert "hunter" not in written
