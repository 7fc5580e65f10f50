"""The descriptors of RealAct's own realizers, which pyproject.toml lists. A link is imported only when opened."""

from collections.abc import Callable
from pkgutil import resolve_name

from realact.realizers.descriptor import NAME, RealizerContext, RealizerType
from realact.realizers.settings import RealizerSettings
from realact.runtime.ports import Link

STOMP_PORT = 61613


def _link(name: str, *, translates: bool = False) -> Callable[[RealizerSettings, RealizerContext], Link]:
    """Return a factory for the link class at `name`. One that `translates` gestures is given the catalogue too."""

    def open_link(settings: RealizerSettings, site: RealizerContext) -> Link:
        link: Callable[..., Link] = resolve_name(f"realact.realizers.{name}")
        return link(settings, site.catalogue()) if translates else link(settings)

    return open_link


def _open_asap(settings: RealizerSettings, site: RealizerContext) -> Link:
    by_broker = settings.peer.path or settings.peer.port == STOMP_PORT
    return _link("asap:AsapBrokerLink" if by_broker else "asap:AsapTcpLink", translates=True)(settings, site)


def _open_vmc(settings: RealizerSettings, site: RealizerContext) -> Link:
    from realact.realizers.vmc import VmcLink

    return VmcLink(settings, site.stage())


STAGE = RealizerType(open=lambda settings, site: site.stage(), form="")
NONE = RealizerType(open=lambda settings, site: None, form="")
TCP = RealizerType(open=_link("tcp:TcpLink"), speaks=True)
SMARTBODY = RealizerType(
    open=_link("smartbody:SmartBodyLink", translates=True),
    form="HOST:PORT/CHARACTER",
    port=STOMP_PORT,
    path=NAME,
    keys=("motions", "scope", "delay", "units_per_metre", "origin"),
)
ASAP = RealizerType(
    open=_open_asap,
    form="HOST:PORT[/TOPIC]",
    port=7500,
    path=NAME,
    keys=("motions", "character", "feedback_port", "feedback_topic"),
    speaks=True,
)
GRETA = RealizerType(
    open=_link("greta:GretaLink", translates=True),
    form="HOST:PORT[/TOPIC]",
    port=STOMP_PORT,
    path=NAME,
    keys=("motions", "feedback_topic"),
    speaks=True,
)
ZMQ = RealizerType(open=_link("zeromq:ZmqLink"), keys=("bind", "feedback_port"), speaks=True)
MQTT = RealizerType(
    open=_link("mqtt:MqttLink"),
    form="HOST:PORT[/TOPIC]",
    port=1883,
    path=r"[^#+\x00-\x1f]{1,200}",
    keys=("feedback_topic",),
    speaks=True,
)
OSC = RealizerType(open=_link("osc:OscLink"))
# With no steps to observe, an OSC link sends nothing, so it can stand in for any link by UDP.
VMC = RealizerType(open=_open_vmc, port=39539, keys=("rate", "face"), probe=_link("osc:OscLink"))
