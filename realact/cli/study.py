"""`realact study`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from realact.base.errors import InputError
from realact.cli import options
from realact.cli.options import Data, Kiosk, Pilot, StudyFile

app = typer.Typer(help="Run a user study, from consent to the results table.", no_args_is_help=True)


@app.command()
def run(
    study_file: StudyFile,
    data: Data = None,
    pilot: Pilot = False,
    participants: Annotated[int | None, Option(metavar="N", min=1, help="Stop enrolling when N are complete.")] = None,
    tablet: Annotated[
        str | None, Option(metavar="HOST[:PORT]", help="Let a tablet pair with this machine at this address.")
    ] = None,
    amend: Annotated[str | None, Option(metavar="REASON", help="Accept a changed design, and log why.")] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="When the run ends, export the tables here.")] = None,
    force: options.Force = False,
    sensors: options.Sensors = None,
    realizers: options.Realizers = None,
    duration: options.Duration = None,
    port: options.Port = None,
    no_browser: options.NoBrowser = False,
    kiosk: Kiosk = False,
) -> None:
    """Take participants through the study, one after another, until Ctrl-C.

    Example: realact study run config/study-rps.toml --pilot
    """
    from realact.runtime.host import run_live
    from realact.site.loading import load_site
    from realact.study.analysis.export import FORMATS
    from realact.study.analysis.results import export_tables, prepare_outputs
    from realact.study.live.pages import ServingOptions
    from realact.study.live.setup import RunOptions, kind_of_data, open_study
    from realact.study.rows import ParticipantRow
    from realact.study.store import data_folder
    from realact.study.study import Study

    study = Study(study_file)
    site = load_site(study.site_file, sensors=sensors, realizers=realizers)
    run_options = RunOptions(data_folder(study_file, data), kind_of_data(study, site, pilot=pilot), participants, amend)
    if out:
        prepare_outputs(FORMATS["comma"].files(out).values(), run_options.data, run_options.kind, force)
    with open_study(study, site, run_options, ServingOptions(port, not no_browser, kiosk, tablet)) as opened:
        run_live(opened.procedure, opened.parts, duration)
        anybody = bool(opened.procedure.store.rows(ParticipantRow))
    if out and anybody:
        export_tables(study_file, data, out, pilot=run_options.kind == "pilot", force=force)
    elif out:
        print("Nobody has taken part, so there is nothing to export.")


@app.command()
def check(study_file: StudyFile) -> None:
    """Check a design, and list its conditions, its blocks and the first participants' orders.

    Example: realact study check config/study-smile.toml
    """
    from realact.study.analysis.outcomes import tested_outcomes
    from realact.study.analysis.population import Population
    from realact.study.outline import outline
    from realact.study.study import Study
    from realact.web.avatar import open_avatar

    study = Study(study_file)
    for stage in {config.stage.avatar: config.stage for config in study.interactions()}.values():
        open_avatar(stage)
    # Each raises if its table names something that the design lacks.
    tested_outcomes(study.design, study.design.analysis, str(study_file))
    Population(study.design, study.design.simulate, str(study_file))
    print(*outline(study), sep="\n")


@app.command()
def clips(study_file: StudyFile) -> None:
    """Render the missing clips of a study's videos blocks, each with `realact render`.

    Example: realact study clips config/study-videos.toml
    """
    from realact.study.clips import missing_clips, render_clip
    from realact.study.study import Study

    study = Study(study_file)
    missing = missing_clips(study)
    for number, (block, clip) in enumerate(missing, 1):
        print(f"{number} of {len(missing)}: {study.clip_file(clip)}", flush=True)
        render_clip(study, block, clip)
    print("Every clip is there.")


@app.command()
def review(
    study_file: StudyFile,
    data: Data = None,
    pilot: Pilot = False,
    port: options.Port = None,
    no_browser: options.NoBrowser = False,
) -> None:
    """Show each round beside its moment of video, to correct throws and to exclude or reinstate participants.

    Example: realact study review config/study-rps.toml
    """
    from realact.study.analysis.results import choose_kind
    from realact.study.review_server import serve_review
    from realact.study.store import Store, data_folder

    folder = data_folder(study_file, data)
    with Store(folder, choose_kind(folder, pilot, simulated=False)) as store:
        serve_review(store, port, browser=not no_browser)


@app.command()
def erase(
    study_file: StudyFile,
    participant: Annotated[str, Option(metavar="ID", help="The participant's code, such as P007.")],
    data: Data = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Remove one participant from the database, the recordings and the exports, for good.

    Example: realact study erase config/study-rps.toml --participant P007
    """
    from realact.study import erasure
    from realact.study.rows import ParticipantRow
    from realact.study.store import KINDS, Store, data_folder

    folder, code = data_folder(study_file, data), participant.strip().upper()
    for kind in (kind for kind in KINDS if Store.exists(folder, kind)):
        with Store(folder, kind) as store:
            for who in store.rows(ParticipantRow, id=code):
                if not yes:
                    files = (f"\n  {path}" for path in erasure.plan_erasure(store, who).files)
                    print(f"This deletes all of {code}'s data in {store.path}", *files, sep="")
                    typer.confirm(f"Erase {code}? It cannot be undone.", abort=True)
                done = erasure.erase(store, who)
                print(*(f"Deleted {path}" for path in done.files), f"Erased {code}.", sep="\n")
                for path, reason in done.left.items():
                    print(f"Check {path} yourself: {reason}.")
                print("Backups, and copies that you made of any file, are yours to delete.")
                return
    raise InputError(f"{folder}: there is no participant {code} here; check the code, or name the folder with --data.")
