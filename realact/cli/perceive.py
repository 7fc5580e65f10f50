"""The perceive command: the cues in recorded files, with no character to answer them."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option


def perceive(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Videos, photos, sounds, skeleton or EMG tables.")],
    site: Annotated[
        Path | None,
        Option(metavar="SITE.toml", help="Use this site's [perception] table and its first sensor's keys."),
    ] = None,
    every_frame: Annotated[
        bool, Option("--every-frame", help="Run every model on every picture, which is several times slower.")
    ] = False,
    heads: Annotated[
        bool, Option("--heads", help="Also print each face's yaw and pitch, in degrees to their right and upward.")
    ] = False,
    answers: Annotated[
        str | None,
        Option(metavar="yes,no,...", help="The answers to listen for in a sound. Without them it is transcribed."),
    ] = None,
) -> None:
    """Print the cues found in files, one JSON line each, with every cue switched on.

    `t` is seconds into the file. A photo is judged for a smile, a throw, a thumb and pointing. A file
    that cannot be read is reported and the others go on; the exit status is then 2.

    Example: realact perceive visit.mp4 hand.jpg
    """
    from realact.offline.perceive import print_cues
    from realact.offline.spoken_answers import SoundFiles, parse_answers
    from realact.site.loading import SiteConfig

    config = SiteConfig.from_file(site) if site else SiteConfig()
    sensor = (config.sensors or SiteConfig().sensors)[0]
    if every_frame:
        sensor = sensor.model_copy(update={"every_frame": True})
    if not print_cues(files, sensor, config.perception, heads, SoundFiles(parse_answers(answers), config.voice.models)):
        raise Exit(2)
