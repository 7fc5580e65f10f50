"""Arguments and options that several commands share."""

import math
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from realact.base.durations import read_clock
from realact.base.errors import InputError


def positive(number: float | None) -> float | None:
    if number is not None and not 0 < number < math.inf:
        raise BadParameter("it must be a number above 0.")
    return number


def _seconds(written: str) -> float:
    written = written.strip().removesuffix("s").strip()
    seconds = float(written) if re.fullmatch(r"\d{1,10}\.?\d*|\.\d+", written) else read_clock(written)
    if seconds is None:
        raise BadParameter("write it in seconds, as 90.5, or as 1:30.5 or 2:01:30.")
    return seconds


Scenario = Annotated[
    str | None, Option(metavar="NAME", help="encounter, rps (the default), mimicry, a SCRIPT.toml or a FILE.py.")
]
Seed = Annotated[int | None, Option(metavar="N", min=0, help="The same seed and inputs give the same behaviour.")]
Duration = Annotated[float | None, Option(metavar="SECONDS", callback=positive, help="Stop after this long.")]
SiteFile = Annotated[Path | None, Argument(metavar="[SITE.toml]", help="The site's config file.")]
PERSONALITIES = "outgoing (HEHS), excitable (HELS), reserved (LEHS), shy (LELS), neutral, or O,C,E,A,N in -1..1"
Personality = Annotated[str | None, Option(metavar="P", help=f"{PERSONALITIES}.")]
Sensors = Annotated[
    list[str] | None,
    Option(
        "--sensor",
        metavar="S",
        help="webcam, webcam:N, kinect, visitor, none, a file, or an osc://, zmq:// or mqtt:// address. Repeatable.",
    ),
]
Realizers = Annotated[
    list[str] | None,
    Option(
        "--realizer",
        metavar="R",
        help="stage, none, or a tcp://, smartbody://, asap://, greta://, zmq://, mqtt://, vmc:// or osc:// "
        "address. Repeatable.",
    ),
]
Trace = Annotated[Path | None, Option(metavar="FILE.jsonl", help="Write the trace here; - prints it.")]
Bvh = Annotated[Path | None, Option(metavar="FILE.bvh", help="Export the character's motion.")]
Port = Annotated[int | None, Option(metavar="N", min=0, max=65535, help="The pages' port; 0 takes a free one.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Serve the pages without opening a browser.")]
Joints = Annotated[
    list[str] | None, Option(metavar="OURS=THEIRS", help="Name a joint that is not recognised. Repeatable.")
]
Force = Annotated[bool, Option("--force", help="Overwrite output files that exist.")]
RecordingFile = Annotated[Path, Argument(metavar="FILE.mcap", help="A recording.")]
Start = Annotated[
    float | None,
    Option("--from", metavar="TIME", parser=_seconds, help="Begin at this t of the trace: seconds, M:SS or H:MM:SS."),
]
End = Annotated[float | None, Option("--to", metavar="TIME", parser=_seconds, help="End just before this time.")]
OwnSite = Annotated[
    Path | None, Option(metavar="SITE.toml", help="The site or study whose own scenario the recording needs.")
]
Record = Annotated[Path | None, Option(metavar="FILE.mcap", help="Record every input, for `realact replay`.")]
Kiosk = Annotated[bool, Option("--kiosk", help="Keep the stage full screen, with no cursor or controls.")]
StudyFile = Annotated[Path, Argument(metavar="STUDY.toml", help="The study's design.")]
Data = Annotated[
    Path | None, Option(metavar="DIR", help="The study's data: STUDY-data, beside the design, if not given.")
]
Pilot = Annotated[bool, Option("--pilot", help="Use the pilot data, which is kept apart.")]


def named_joints(options: list[str] | None) -> dict[str, str]:
    joints = {}
    for written in options or ():
        ours, _, theirs = (part.strip() for part in written.partition("="))
        if not ours or not theirs:
            raise InputError(f"--joint: '{written}' needs our name and the file's, as in LeftHand=wrist_L.")
        joints[ours] = theirs
    return joints


def write_or_print(path: Path | None, text: str) -> None:
    """Write text to a file, or to standard output if the path is None or -."""
    if path is None or str(path) == "-":
        print(text, end="")
        return
    from realact.base.atomic_files import write_file

    write_file(path, text)
