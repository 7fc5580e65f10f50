"""Formats results as text for people, and as JUnit XML for CI."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from textwrap import indent

from lxml import etree

from realact.testing.cases import CaseResult
from realact.testing.rule_checker import Failure, clock

MOST_EXPLAINED = 3
_UNPRINTABLE = re.compile("[^\n -~\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def headline(result: CaseResult) -> str:
    return printable(f"{result.status.upper():<7} {result.name}")


def details(result: CaseResult) -> str:
    """Return a result's problem, failures and notes as text.

    Only the earliest failures come with the scheduler's reasons, since later ones often just follow from them.
    """
    lines = [result.problem] if result.problem else []
    for index, failure in enumerate(result.failures):
        lines += [_opening(failure, first=index == 0), f"  {failure.problem}"]
        lines += [f"  {line}" for line in failure.context if index < MOST_EXPLAINED]
    lines += [f"Note: {note}" for note in result.notes]
    if result.wrote:
        lines.append(f"Saved {result.wrote}.")
    return printable("\n".join(lines))


def describe(result: CaseResult) -> str:
    return "\n".join(filter(None, (headline(result), indent(details(result), "    "))))


def summary(results: Sequence[CaseResult], seconds: float) -> str:
    counts = Counter(each.status for each in results)
    counts_told = [f"{counts[status]} {status}" for status in ("passed", "failed", "skipped") if counts[status]]
    counts_told += [f"{counts['error']} with bad input"] * bool(counts["error"])
    saved = sum(bool(each.wrote) for each in results)
    tested = f"checks made: {sum(each.tested for each in results)}" + (f", traces saved: {saved}" if saved else "")
    return f"{', '.join(counts_told)} ({tested}) in {seconds:.1f} s."


def exit_status(results: Sequence[CaseResult]) -> int:
    """Return 0 if the cases passed, 1 if one failed, and 2 on bad input or if none could be run."""
    statuses = {each.status for each in results}
    return 2 if "error" in statuses or statuses <= {"skipped"} else int("failed" in statuses)


def junit(results: Sequence[CaseResult]) -> bytes:
    """Return the results as JUnit XML, with a suite for each expectations file and a test case for each run."""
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
    """Replace control characters, which file names may hold. They would act on a terminal, and XML forbids them."""
    return _UNPRINTABLE.sub("\ufffd", text)


def _opening(failure: Failure, *, first: bool) -> str:
    where = f"line {failure.line}: " if failure.line else ""
    return f"{'First divergence' if first else 'Then'} at {clock(failure.t)} s, {where}{failure.sentence}"


def _totals(name: str, results: Sequence[CaseResult]) -> dict[str, str]:
    counts = Counter(each.status for each in results)
    totals = {"tests": len(results), "failures": counts["failed"], "errors": counts["error"]}
    return {
        "name": printable(name),
        **{key: str(count) for key, count in totals.items()},
        "time": f"{sum(each.seconds for each in results):.3f}",
    }
