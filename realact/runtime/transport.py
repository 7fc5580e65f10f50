"""Helpers that all network adapters share: addresses, broker connections, and reconnection."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cache
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any, NoReturn, Self
from urllib.parse import unquote, urlsplit

from realact.messages.inputs import Status
from realact.runtime.ports import Port

if TYPE_CHECKING:
    import aiomqtt

RETRY_SECONDS = 0.25
CANCEL_AGAIN_SECONDS = 3.0
MQTT_KEEPALIVE_SECONDS = 10
MQTT_DISCONNECT_SECONDS = 1.0
MQTT_REFUSED_LOGIN_CODES = (134, 135)
SEND_AT_ONCE = socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
REFUSED_LOGIN = "the broker refused the login; set REALACT_BROKER_USER and REALACT_BROKER_PASSWORD"

_disconnect_tasks: set[asyncio.Task[None]] = set()


@dataclass(frozen=True, slots=True)
class Address:
    """A network address, `scheme://host:port/path`. The path has no leading slash, and may be empty."""

    scheme: str
    host: str
    port: int
    path: str = ""

    @classmethod
    def parse(cls, text: str, default_port: int | None = None) -> Self:
        """Parse an address, in which no host means loopback. Raises ValueError with the remedy."""
        if "@" in text:
            raise ValueError("an address must not hold a login; set REALACT_BROKER_USER and REALACT_BROKER_PASSWORD.")
        try:
            url = urlsplit(text, allow_fragments=False)
            port = url.port or default_port
        except ValueError as error:
            raise ValueError(f"'{text}' is not an address: {error}.") from error
        if port is None:
            raise ValueError(f"'{text}' has no port; write it as {url.scheme}://HOST:PORT.")
        return cls(url.scheme, url.hostname or "127.0.0.1", port, unquote(url.path.removeprefix("/")))


async def resolve(peer: Address) -> list[str]:
    """Return the peer's IP addresses. Raises OSError.

    IPv4 comes first: most peers listen only there, and Windows takes 2 s to find that nothing is on `::1`.
    """
    with suppress(ValueError):
        return [str(ip_address(peer.host))]
    try:
        found = await asyncio.get_running_loop().getaddrinfo(peer.host, peer.port, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError) as error:
        raise OSError(f"no machine called {peer.host} was found; check the name and the network") from error
    return sorted(dict.fromkeys(str(each[4][0]) for each in found), key=lambda host: ":" in host)


def broker_login() -> tuple[str | None, str | None]:
    """Return the broker's user name and password, from the environment so that no config, log or recording has them."""
    return os.environ.get("REALACT_BROKER_USER"), os.environ.get("REALACT_BROKER_PASSWORD")


class StatusReporter:
    """Reports a part's Status to the engine, when it changes."""

    def __init__(self, part: str, port: Port) -> None:
        self._part, self._port = part, port
        self._reported: tuple[bool, str] | None = None

    def report(self, working: bool, detail: str = "") -> None:
        if (working, detail) != self._reported:
            self._reported = working, detail
            self._port.submit(Status(self._part, working, self._port.now(), detail))


async def keep_connected(
    converse: Callable[[], Awaitable[None]], health: StatusReporter, *failures: type[Exception]
) -> NoReturn:
    """Call `converse` again whenever it returns, or raises OSError or one of `failures`.

    `converse` connects, reports that it is working, and goes on until the peer is lost.
    """
    lost: tuple[type[Exception], ...] = (OSError, *failures)
    while True:
        # In a task of its own, so that an error while it closes cannot take the place of our cancellation.
        conversation = asyncio.ensure_future(converse())
        try:
            await asyncio.wait([conversation])
            conversation.result()
            health.report(False, "the other side closed the connection")
        except lost as error:
            health.report(False, str(error) or type(error).__name__)
        finally:
            await stop(conversation)
        await asyncio.sleep(RETRY_SECONDS)


async def stop(*tasks: asyncio.Future[Any]) -> None:
    """Cancel the tasks repeatedly until they end, even if the caller is cancelled meanwhile.

    Once is not enough: Python 3.11's `wait_for`, which aiomqtt uses, can swallow a cancellation.
    """
    interruption = None
    while going := [task for task in tasks if task.cancel()]:
        try:
            await asyncio.wait(going, timeout=CANCEL_AGAIN_SECONDS)
        except asyncio.CancelledError as error:
            interruption = error
    await asyncio.gather(*tasks, return_exceptions=True)
    if interruption:
        raise interruption


@asynccontextmanager
async def mqtt_connection(
    broker: Address, socket_options: Iterable[tuple[int, int, int]] = (), **options: Any
) -> AsyncIterator["aiomqtt.Client"]:
    """Connect to an MQTT broker, and yield the client.

    `options` are aiomqtt's. Any failure, then or later, is an OSError with the remedy.
    """
    import aiomqtt

    user, password = broker_login()
    client = _mqtt_client_type()(
        (await resolve(broker))[0],
        broker.port,
        username=user,
        password=password,
        keepalive=MQTT_KEEPALIVE_SECONDS,
        socket_options=[SEND_AT_ONCE, *socket_options],
        # It would print each failure, which is told once as a Status.
        logger=logging.Logger(__name__, logging.CRITICAL),
        **options,
    )
    joining = asyncio.create_task(client.__aenter__())

    async def part() -> None:
        with suppress(aiomqtt.MqttError):
            await joining
            await client.__aexit__(None, None, None)
            # Reading to the end collects the error of a lost connection, which asyncio would otherwise print.
            async for _ in client.messages:
                pass

    try:
        # It connects in a thread, which would go on after a cancellation and leave the connection open for good.
        await asyncio.wait([joining])
        yield joining.result()
    except aiomqtt.MqttError as error:
        refused = isinstance(error, aiomqtt.MqttCodeError) and error.rc in MQTT_REFUSED_LOGIN_CODES
        raise ConnectionError(REFUSED_LOGIN if refused else f"{error}; check that the broker runs") from error
    finally:
        _disconnect_tasks.add(parting := asyncio.create_task(part()))
        parting.add_done_callback(_disconnect_tasks.discard)
        await asyncio.wait([parting], timeout=MQTT_DISCONNECT_SECONDS)


@cache
def _mqtt_client_type() -> type["aiomqtt.Client"]:
    import aiomqtt

    class MqttClient(aiomqtt.Client):
        """A client that does not wait to write on a socket that has closed.

        aiomqtt 2 does so when a broker is lost just as something is sent, and the event loop then fails on it.
        """

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options)
            self.event_loop = asyncio.get_running_loop()

        def _on_socket_register_write(self, client: Any, userdata: Any, sock: Any) -> None:
            def watch() -> None:
                if sock.fileno() >= 0:
                    self.event_loop.add_writer(sock.fileno(), client.loop_write)

            self.event_loop.call_soon_threadsafe(watch)

    return MqttClient
