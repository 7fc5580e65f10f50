"""Results as text for people, and as JUnit XML for CI."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from textwrap import indent

from lxml import etree

from realact.testing.cases import Result
from realact.testing.rule_checker import Failure, clock

MOST_EXPLAINED = 3
_UNPRINTABLE = re.compile("[^\n -~\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def headline(result: Result) -> str:
    return printable(f"{result.status.upper():<7} {result.name}")


def details(result: Result) -> str:
    """The earliest failures come with the scheduler's reasons. Later ones often only follow from them."""
    lines = [result.problem] if result.problem else []
    for index, failure in enumerate(result.failures):
        lines += [_opening(failure, first=index == 0), f"  {failure.problem}"]
        lines += [f"  {line}" for line in failure.context if index < MOST_EXPLAINED]
    lines += [f"Note: {note}" for note in result.notes]
    if result.wrote:
        lines.append(f"Saved {result.wrote}.")
    return printable("\n".join(lines))


def describe(result: Result) -> str:
    return "\n".join(filter(None, (headline(result), indent(details(result), "    "))))


def summary(results: Sequence[Result], seconds: float) -> str:
    counts = Counter(each.status for each in results)
    counts_told = [f"{counts[status]} {status}" for status in ("passed", "failed", "skipped") if counts[status]]
    counts_told += [f"{counts['error']} with bad input"] * bool(counts["error"])
    saved = sum(bool(each.wrote) for each in results)
    tested = f"checks made: {sum(each.tested for each in results)}" + (f", traces saved: {saved}" if saved else "")
    return f"{', '.join(counts_told)} ({tested}) in {seconds:.1f} s."


def exit_status(results: Sequence[Result]) -> int:
    """A batch in which nothing could be run has not passed."""
    statuses = {each.status for each in results}
    return 2 if "error" in statuses or statuses <= {"skipped"} else int("failed" in statuses)


def junit(results: Sequence[Result]) -> bytes:
    """A suite for each file of expectations, and a test case for each run."""
    root = etree.Element("testsuites", _totals("realact", results))
    for source, grouped in groupby(results, key=lambda each: each.source):
        members = list(grouped)
        suite = etree.SubElement(root, "testsuite", _totals(source, members))
        suite.set("skipped", str(sum(each.status == "skipped" for each in members)))
        for result in members:
            names = {"classname": printable(source), "name": printable(result.title or source)}
            case = etree.SubElement(suite, "testcase", names, time=f"{result.seconds:.3f}")
            if result.status != "passed":
                first = result.failures[0] if result.failures else None
                message = f"{first.sentence}: {first.problem}" if first else result.problem
                tag = "failure" if result.status == "failed" else result.status
                etree.SubElement(case, tag, message=printable(message)).text = details(result)
            elif text := details(result):
                etree.SubElement(case, "system-out").text = text
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def printable(text: str) -> str:
    """Names come from files, and control characters would act on a terminal and are not allowed in XML."""
    return _UNPRINTABLE.sub("\ufffd", text)


def _opening(failure: Failure, *, first: bool) -> str:
    where = f"line {failure.line}: " if failure.line else ""
    return f"{'First divergence' if first else 'Then'} at {clock(failure.t)} s, {where}{failure.sentence}"


def _totals(name: str, results: Sequence[Result]) -> dict[str, str]:
    counts = Counter(each.status for each in results)
    totals = {"tests": len(results), "failures": counts["failed"], "errors": counts["error"]}
    return {
        "name": printable(name),
        **{key: str(count) for key, count in totals.items()},
        "time": f"{sum(each.seconds for each in results):.3f}",
    }
