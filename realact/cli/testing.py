"""`realact test`."""

import sys
import time
from contextlib import ExitStack, closing
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from realact.base.errors import InputError
from realact.base.outputs import check_outputs
from realact.cli import options

LISTED_PASSES = 50


def test(
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="[PATH]...",
            help="Expectations (.expect), recordings, videos, skeleton tables and visitors: files, folders or globs.",
        ),
    ] = None,
    expect: Annotated[
        list[Path] | None, Option(metavar="FILE.expect", help="Hold every input named to this file. Repeatable.")
    ] = None,
    against: Annotated[Path | None, Option(metavar="FILE.jsonl", help="Compare one input with this trace.")] = None,
    save: Annotated[bool, Option("--save", help="Write the saved traces that are missing.")] = False,
    update: Annotated[bool, Option("--update", help="Also overwrite the saved traces that differ.")] = False,
    junit: Annotated[Path | None, Option(metavar="FILE.xml", help="Write the results as JUnit XML.")] = None,
    only: Annotated[str, Option("--only", "-k", metavar="TEXT", help="Run the cases with this in their name.")] = "",
    listing: Annotated[bool, Option("--list", help="Name the cases, and run none.")] = False,
    site: Annotated[list[str] | None, Option(metavar="SITE.toml", help="Run with this site's settings.")] = None,
    scenario: Annotated[list[str] | None, Option(metavar="NAME", help="encounter, rps or mimicry.")] = None,
    personality: Annotated[list[str] | None, Option(metavar="P", help="A list such as outgoing,shy, or all.")] = None,
    seed: Annotated[list[str] | None, Option(metavar="N", help="One, a list, or a range such as 1..20.")] = None,
    duration: Annotated[list[str] | None, Option(metavar="SECONDS", help="Stop each run after this long.")] = None,
    drop: Annotated[list[str] | None, Option(metavar="SHARE", help="Sensor drop-outs, as in 0.1 or 10%.")] = None,
    jitter: Annotated[list[str] | None, Option(metavar="SECONDS", help="Delay inputs by up to this.")] = None,
    noise: Annotated[list[str] | None, Option(metavar="METRES", help="Shake every position by this.")] = None,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", metavar="N", min=1, help="Processes; by default, all cores.")
    ] = None,
    dask: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler, or on 'local'.")] = None,
    force: Annotated[bool, Option("--force", help="Overwrite the JUnit file if it exists.")] = False,
) -> None:
    """Run recordings, videos and scripted visitors against expectations or saved traces.

    An expectation is a line such as "within 0.3 s of a wave, a WAVE block". With no path, it searches this folder.
    The exit status is 0 if all cases pass, 1 if one fails, and 2 on bad input.

    Example: realact test scenarios --junit results.xml

    Example: realact test visit.mcap --save  # then, after a change, the same without --save
    """
    from realact.base.progress import progress_bar
    from realact.testing import report
    from realact.testing.batch import run_batch
    from realact.testing.cases import Saving
    from realact.testing.cluster import connect, run_on_cluster
    from realact.testing.collecting import Collector, refuse_shared_traces
    from realact.testing.setups import read_flags

    if isinstance(sys.stdout, TextIOWrapper):
        # A CI log on Windows cannot show every file's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    began = time.perf_counter()
    flags = {"site": site, "scenario": scenario, "personality": personality, "seed": seed, "duration": duration}
    collector = Collector(read_flags(flags | {"drop": drop, "jitter": jitter, "noise": noise}))
    saving: Saving = "changed" if update else "missing" if save else "no"
    named = paths or ([] if expect else ["."])
    found = collector.collect(named, expect=expect or (), against=against, saving=saving != "no")
    if not (cases := [each for each in found if only.lower() in each.name.lower()]):
        raise InputError(f"--only: none of the {len(found)} cases has '{only}' in its name; --list names them.")
    if listing:
        print(report.printable("\n".join(each.name for each in cases)))
        return
    if saving != "no":
        refuse_shared_traces(cases)
    if junit and junit.suffix.lower() != ".xml":
        raise InputError(f"--junit: name a file that ends in .xml, not {junit}.")
    check_outputs(junit, force=force)
    results = []
    with ExitStack() as stack:
        if dask:
            running = run_on_cluster(cases, stack.enter_context(connect(dask, jobs)), saving)
        else:
            running = run_batch(cases, saving, jobs)
        reach = stack.enter_context(progress_bar(len(cases), unit="cases"))
        for result in stack.enter_context(closing(running)):
            results.append(result)
            if result.status != "passed" or result.notes or result.wrote or len(cases) <= LISTED_PASSES:
                print(report.describe(result), flush=True)
            reach(len(results))
    print(*map(report.printable, collector.notes), report.summary(results, time.perf_counter() - began), sep="\n")
    if junit:
        options.write_or_print(junit, report.junit(results).decode())
    raise Exit(report.exit_status(results))
