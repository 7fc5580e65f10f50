"""The mqtt:// sensor, which subscribes to a broker's topic."""

from contextlib import closing
from functools import partial

import aiomqtt

from realact.base.errors import InputError
from realact.runtime.ports import Port
from realact.runtime.transport import Address, keep_connected, mqtt_connection
from realact.sensors.addresses import MQTT_TOPIC
from realact.sensors.network import schema
from realact.sensors.network.receiving import NetworkSensor, Receiver, read_json
from realact.sensors.settings import SensorSettings


class MqttSensor(NetworkSensor):
    """A sensor that receives JSON messages from a topic of an MQTT broker."""

    def __init__(self, settings: SensorSettings, address: Address, face: bool) -> None:
        super().__init__(settings, address, face)
        try:
            self._topic = aiomqtt.Wildcard(address.path or MQTT_TOPIC).value
        except ValueError as error:
            raise InputError(f"{settings.name}: not an MQTT topic; + and # must each be a whole level.") from error

    async def open(self) -> None:
        schema.reader()

    async def run(self, port: Port) -> None:
        intake = self._start_receiver(port)
        with closing(intake):
            await keep_connected(partial(self._subscribe, intake), intake.condition)

    async def _subscribe(self, intake: Receiver) -> None:
        async with mqtt_connection(self._address) as broker:
            await broker.subscribe(self._topic)
            intake.condition.report(True)
            async for message in broker.messages:
                if message.retain:
                    intake.condition.drop("retained by the broker, so it may be days old")
                else:
                    intake.receive(message.payload, read_json)
