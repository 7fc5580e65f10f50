"""The list of commands."""

import gc
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from realact import __version__
from realact.cli import (
    bml,
    calibrate,
    character,
    doctor,
    download,
    init,
    motion,
    ontology,
    perceive,
    recording,
    reflexes,
    render,
    replay,
    run,
    say,
    sense,
    service,
    story,
    study,
    study_analysis,
    testing,
)

GROUPS = {
    "Meet the character": ("run", "simulate", "say", "download"),
    "Set up an installation": ("init", "doctor", "calibrate", "sense", "service"),
    "Run a user study": ("study",),
    "Test by replaying recordings": ("replay", "test", "recording", "perceive"),
    "Make videos and animation": ("render", "story", "bml", "motion"),
    "Look into the behaviour model": ("character", "reflexes", "ontology"),
}


class GroupedCommands(TyperGroup):
    """The top command, whose help lists the others by what a person wants to do."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), self.commands[name].get_short_help_str(80)) for name in names])


app = typer.Typer(cls=GroupedCommands, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command, summary in (
    (run.run, "Run the character live."),
    (run.simulate, "Play a scripted visit at once, and tell what happened."),
    (replay.replay, "Run a recording through the engine again."),
    (testing.test, "Check recordings, videos and visitors against expectations."),
    (init.init, "Make a site, for an installation."),
    (service.service, "Write the files that start a site at boot."),
    (render.render, "Draw a video or a contact sheet."),
    (character.character, "Print what a personality comes to."),
    (story.story, "Play a script with several characters."),
    (perceive.perceive, "Print the cues in videos, photos and tables."),
    (sense.sense, "Publish this machine's sensors to another."),
    (calibrate.calibrate, "Find where a sensor and the screen stand."),
    (say.say, "Speak a line, on the stage or into a WAV file."),
    (download.download, "Fetch the voice and hearing models."),
    (doctor.doctor, "Check each part that a site uses."),
):
    # A personality may begin with a minus sign, which must not be taken for an option.
    settings = {"ignore_unknown_options": command is character.character}
    app.command(short_help=summary, context_settings=settings)(command)
app.add_typer(bml.app, name="bml")
app.add_typer(motion.app, name="motion")
app.add_typer(recording.app, name="recording", short_help="Look into, trim, repair and import recordings.")
app.add_typer(reflexes.app, name="reflexes")
app.add_typer(ontology.app, name="ontology")
for analysis in (study_analysis.export, study_analysis.report, study_analysis.simulate):
    study.app.command()(analysis)
app.add_typer(study.app, name="study")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"realact {__version__}")
        raise typer.Exit


@app.callback()
def realact(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """A virtual human that sees a visitor and answers with gaze, face and body.

    With no command, it does `run`: the stage opens in your browser and plays rock-paper-scissors.
    `realact COMMAND --help` gives a command's flags and an example.
    """
    # Each frame makes dozens of tuples and no cycles, so Python's usual threshold of 700 wastes up to a tenth.
    gc.set_threshold(10_000)
