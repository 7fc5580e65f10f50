import json
import socket
import subprocess

import aiomqtt
import pytest
import zmq
from brokers import Mosquitto
from pythonosc.udp_client import SimpleUDPClient
from sensor_harness import listening, running
from support import REALACT, free_port, realact

from realact.base.errors import InputError, RunError
from realact.messages.inputs import Status
from realact.messages.sensing import Cue, Frame
from realact.runtime.ports import Step
from realact.runtime.transport import Address
from realact.sensors.network.publishers import MqttPublisher


def cue(name):
    return json.dumps({"type": "cue", "cue": name}).encode()


async def test_osc_listens_and_refuses_a_taken_port():
    port = free_port(socket.SOCK_DGRAM)
    async with listening(f"osc://127.0.0.1:{port}") as heard:
        await heard.working()
        SimpleUDPClient("127.0.0.1", port).send_message("/realact/cue", ["throw", "rock"])
        assert (await heard.until(Cue)).hand == "rock"
        with pytest.raises(RunError, match="choose another"):
            async with listening(f"osc://127.0.0.1:{port}"):
                pass


async def test_zeromq_outlives_a_late_start_a_restart_and_a_huge_message():
    port = free_port()
    async with listening(f"zmq://127.0.0.1:{port}/hall") as heard:
        assert "start the sender" in (await heard.working(False)).detail
        for life in ("first", "second"):
            with zmq.Context() as context, context.socket(zmq.PUB) as publisher:
                publisher.linger = 0
                publisher.bind(f"tcp://127.0.0.1:{port}")

                async def say(name, publisher=publisher):
                    def send():
                        publisher.send_multipart([b"lobby", cue("elsewhere")])
                        publisher.send(b"hall " + cue(name))

                    await heard.until(Cue, lambda said: said.cue == name, send)

                await say(life)
                heard.steps.clear()
                publisher.send_multipart([b"hall", b" " * 2**23])
                await heard.working(False)
                await say(f"{life}_again")
                assert "elsewhere" not in [each.cue for each in heard.all(Cue)]


async def test_mqtt_logs_in_drops_retained_cues_and_outlives_the_broker(tmp_path, monkeypatch):
    monkeypatch.setenv("REALACT_BROKER_USER", "hall")
    monkeypatch.setenv("REALACT_BROKER_PASSWORD", "secret")
    with Mosquitto(tmp_path, login=("hall", "secret")) as broker:

        async def publish(*payloads, retain=False):
            async with aiomqtt.Client("127.0.0.1", broker.port, username="hall", password="secret") as client:
                for payload in payloads:
                    await client.publish("hall/door", payload, qos=1, retain=retain)

        await publish(cue("stale"), retain=True)
        async with listening(f"mqtt://127.0.0.1:{broker.port}/hall/+") as heard:
            await heard.until(Status, lambda status: "retained" in status.detail)
            await publish(b"", b"\xff" * 2**20, cue("wave"))
            assert (await heard.until(Cue)).cue == "wave"
            broker.kill()
            await heard.working(False)
            heard.steps.clear()
            broker.start()
            await heard.working()
            await publish(cue("leave"))
            assert (await heard.until(Cue)).cue == "leave"


async def test_a_refused_login_names_the_variables(tmp_path):
    with Mosquitto(tmp_path, login=("hall", "secret")) as broker:
        async with listening(f"mqtt://127.0.0.1:{broker.port}") as heard:
            assert "REALACT_BROKER_PASSWORD" in (await heard.working(False)).detail


async def test_an_idle_publisher_notices_a_lost_broker_and_returns(tmp_path):
    with Mosquitto(tmp_path) as broker:
        address = f"mqtt://127.0.0.1:{broker.port}"
        publisher = MqttPublisher(address, {}, Address.parse(address))
        async with running(publisher) as sender, listening(address) as heard:
            await sender.working()
            broker.kill()
            assert "the broker runs" in (await sender.working(False)).detail
            broker.start()
            cue = await heard.until(Cue, meanwhile=lambda: publisher.observe(Step(0, [Cue("wave", sender.now())], [])))
            assert cue.cue == "wave"


@pytest.mark.parametrize("address", ["mqtt://127.0.0.1:1/a+b", "zmq://*:7000"])
async def test_an_address_that_can_never_work_stops_start_up(address):
    with pytest.raises(InputError, match=address[:6]):
        async with listening(address):
            pass


@pytest.fixture
def standing(tmp_path):
    """Five minutes of somebody who stands still, as a Kinect's export."""
    path = tmp_path / "standing.csv"
    rows = [f"{n / 10},0.25,0.5,2" for n in range(3000)]
    path.write_text("\n".join(["t,head_x,head_y,head_z", *rows]))
    (tmp_path / "site.toml").write_text('[[sensors]]\naddress = "standing.csv"\nunit = "m"\nheight = 1.1\n')
    return tmp_path / "site.toml"


@pytest.mark.parametrize("scheme", ["osc", "zmq", "mqtt"])
async def test_sense_carries_a_local_sensor_to_another_realact(scheme, standing, tmp_path):
    with Mosquitto(tmp_path) as broker:
        port = {"osc": free_port(socket.SOCK_DGRAM), "zmq": free_port(), "mqtt": broker.port}[scheme]
        address = f"{scheme}://127.0.0.1:{port}"
        async with listening(address) as heard:
            with subprocess.Popen([*REALACT, "sense", standing, "--to", address]) as sender:  # noqa: ASYNC220
                try:
                    frame = await heard.until(Frame)
                finally:
                    sender.terminate()
    assert (frame.sensor, frame.bodies[0].position) == (address, (0.25, 1.6, 2.0))


def test_sense_prints_unless_told_where_to_send(standing):
    lines = realact("sense", standing, "--duration", 0.3).stdout.splitlines()
    assert lines and all(json.loads(line)["bodies"][0]["position"] == [0.25, 1.6, 2.0] for line in lines)
    assert "osc://HOST:PORT" in realact("sense", standing, "--to", "localhost:7400", status=2).stderr
