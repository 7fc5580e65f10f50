"""Creates the link for a realizer's settings. Each link's module is imported only when it is needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from realact.messages.ports import Link
from realact.motion.catalogue import GestureFiles, build_catalogue
from realact.realizers.settings import STOMP_PORT, RealizerSettings

if TYPE_CHECKING:
    from realact.realizers.stage import StageRealizer


def open_realizer(
    settings: RealizerSettings, gesture_files: GestureFiles, make_stage: Callable[[], "StageRealizer"]
) -> Link:
    """Create the link to any external realizer. It connects only when run. Raises InputError for a bad motion map."""
    if settings.kind != "vmc":
        return open_link(settings, gesture_files)
    from realact.realizers.vmc import VmcLink

    return VmcLink(settings, make_stage())


def open_link(settings: RealizerSettings, gesture_files: GestureFiles) -> Link:
    """Create the link to a realizer that needs no pose computed for it."""
    match settings.kind:
        case "smartbody":
            from realact.realizers.smartbody import SmartBodyLink

            return SmartBodyLink(settings, build_catalogue(gesture_files))
        case "asap":
            from realact.realizers.asap import AsapBrokerLink, AsapTcpLink

            by_broker = settings.peer.path or settings.peer.port == STOMP_PORT
            return (AsapBrokerLink if by_broker else AsapTcpLink)(settings, build_catalogue(gesture_files))
        case "greta":
            from realact.realizers.greta import GretaLink

            return GretaLink(settings, build_catalogue(gesture_files))
        case "zmq":
            from realact.realizers.zeromq import ZmqLink

            return ZmqLink(settings)
        case "mqtt":
            from realact.realizers.mqtt import MqttLink

            return MqttLink(settings)
        case "osc":
            from realact.realizers.osc import OscLink

            return OscLink(settings)
    from realact.realizers.tcp import TcpLink

    return TcpLink(settings)
