"""Publishes this machine's sensors to a RealAct on another."""

from realact.base.errors import InputError
from realact.runtime.host import run_live
from realact.runtime.terminal_output import TerminalPrinter
from realact.sensors.addresses import SensorAddress
from realact.sensors.network.publishers import PUBLISHERS, Printer, Publisher
from realact.sensors.registry import open_sensor
from realact.sensors.relay import SensorRelay
from realact.site.loading import SiteConfig


def publish_sensors(config: SiteConfig, to: str | None, duration: float | None, *, face: bool) -> None:
    """Send what the site's sensors give to the address `to`, or print it. Without `face`, faces are not examined."""
    chosen = [each for each in config.sensors if each.where.kind != "none"]
    if not chosen:
        raise InputError("there is no sensor to publish; name one with --sensor.")
    names = {each.name: f"{each.where.kind}-{number}" for number, each in enumerate(chosen, 1) if len(chosen) > 1}
    publisher: Publisher = Printer("standard output", names)
    if to is not None:
        try:
            target = SensorAddress.on_network(to)
        except ValueError as error:
            raise InputError(f"--to: {error}") from error
        if target.network is None or target.kind not in PUBLISHERS:
            raise InputError(f"--to: {target.kind}:// cannot be published to; choose from {', '.join(PUBLISHERS)}.")
        if any(each.where.network == target.network for each in chosen):
            raise InputError(f"--to: {to} is also a sensor here, so each message would come back; name another.")
        publisher = PUBLISHERS[target.kind](target.text, names, target.network)
    face = config.perception.face and face
    opened = [open_sensor(each, live=True, face=face, seed=config.seed) for each in chosen]
    run_live(SensorRelay(), [publisher, *filter(None, opened), TerminalPrinter()], duration)
