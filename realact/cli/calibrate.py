"""`realact calibrate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from realact.cli import options

SiteFile = Annotated[Path, Argument(metavar="[SITE.toml]", help="Where the result is saved; made if it is not there.")]
Sensor = Annotated[str | None, Option(metavar="S", help="The sensor, if the site has several or not this one.")]
EyeHeight = Annotated[str | None, Option(metavar="METRES", help="Your eyes above the floor. Asked if left out.")]
Distance = Annotated[str, Option(metavar="METRES", help="From the screen to where visitors usually are.")]
Screen = Annotated[
    str | None,
    Option(
        metavar="WxH+B",
        help="The picture's width, height and lower edge in metres, as in 1.05x1.87+0.1, or 'keep'. Asked if left out.",
    ),
]
NoCheck = Annotated[bool, Option("--no-check", help="End without showing the character.")]


def calibrate(
    site_file: SiteFile = Path("site.toml"),
    sensor: Sensor = None,
    eye_height: EyeHeight = None,
    distance: Distance = "2.0",
    screen: Screen = None,
    no_check: NoCheck = False,
    port: options.Port = None,
    no_browser: options.NoBrowser = False,
) -> None:
    """Find a sensor's height, tilt and offset, and save them with the screen's size.

    You need a tape measure and two minutes, and nobody to help.

    Example: realact calibrate site.toml --sensor kinect
    """
    from realact.app.calibration import CalibrationSaver, choose_sensor, open_site
    from realact.cli.calibration.gaze_check import check_gaze
    from realact.cli.calibration.questions import ask_eye_height, ask_screen, metres
    from realact.cli.calibration.walk import measure
    from realact.sensors.calibration.marks import marks_around

    site = open_site(site_file)
    settings = choose_sensor(site, sensor)
    away = metres(distance, "--distance", 0.4, 10)
    sizes = ask_screen(screen, site.config.stage.screen)
    marks = marks_around(away, ask_eye_height(eye_height))
    keys = measure(settings, marks)
    saver = CalibrationSaver(site_file, settings)
    saver.save(keys, sizes)
    if not no_check:
        check_gaze(saver, keys, away, port=port, browser=not no_browser)
