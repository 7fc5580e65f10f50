"""`realact sense`."""

from typing import Annotated

from typer import Option

from realact.cli import options

To = Annotated[
    str | None,
    Option(
        metavar="ADDRESS",
        help="osc:// sends to that machine, zmq:// publishes on this one, and mqtt:// goes to a broker. "
        "Without it the messages are printed.",
    ),
]
NoFace = Annotated[bool, Option("--no-face", help="Do not look at faces.")]


def sense(
    site_file: options.SiteFile = None,
    sensors: options.Sensors = None,
    to: To = None,
    no_face: NoFace = False,
    duration: options.Duration = None,
) -> None:
    """Publish this machine's sensors to a RealAct on another. Positions and levels are sent, never images or sound.

    Example: realact sense --sensor kinect --to osc://192.168.1.20:7400
    """
    from realact.app.publishing import publish_sensors
    from realact.site.loading import load_site

    publish_sensors(load_site(site_file, sensors=sensors).config, to, duration, face=not no_face)
