"""Writes the tables and their codebook as CSV files that R, pandas and Excel all read."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from realact.base.atomic_files import write_files
from realact.base.errors import InputError, suggest
from realact.study.analysis.dataset import Dataset
from realact.study.analysis.tables import ExportTable, Value, tables_of
from realact.study.copies import Writer
from realact.study.questions import Question

FILES = ("participants", "blocks", "rounds", "results", "replies", "ratings", "events", "codebook")
CODEBOOK_COLUMNS = ("file", "column", "value", "type", "description", "coding")
CODINGS = {"flag": "1 = yes; 0 = no", "time": "UTC, ISO 8601"}
DECIMALS = 6

_FORMULA_START = re.compile(r"""(?:^\s*|(?P<inside>[,;\t\r\n]))"*(?=(?P<sign>[-+\uff0d\uff0b])|[=@\uff1d\uff20])""")
_CALL_MARKS = "(|\uff08\uff5c"
"""A formula needs one of these to call a function or another program."""
_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


class Format(NamedTuple):
    """A CSV dialect: its separator, decimal mark and file suffix."""

    separator: str
    decimal_mark: str
    suffix: str

    def files(self, folder: Path, *, series: bool = False) -> dict[str, Path]:
        return {name: folder / f"{name}{self.suffix}" for name in (*FILES, *["series"] * series)}


# Semicolons go with decimal commas, as in R's read.csv2 and in Excel wherever it expects semicolons.
FORMATS = {"comma": Format(",", ".", ".csv"), "semicolon": Format(";", ",", ".csv"), "tab": Format("\t", ".", ".tsv")}


def format_named(separator: str) -> Format:
    for name, each in FORMATS.items():
        if separator.lower().replace("\\t", "\t") in (name, each.separator):
            return each
    raise InputError(f"--separator: '{separator}' is not a choice; {suggest(separator, FORMATS)}")


def export(
    data: Dataset, folder: Path, form: Format = FORMATS["comma"], rate: float | None = None, write: Writer = write_files
) -> None:
    """Write all the files, or leave the earlier ones. `rate` is the time series' rows in a second."""
    tables, files = tables_of(data, rate), form.files(folder, series=bool(rate))
    contents = {files["codebook"]: _encoded(CODEBOOK_COLUMNS, _codebook(data, tables, form.suffix), form)}
    for table in tables:
        rows = ([column.get(line) for column in table.columns] for line in table.lines)
        contents[files[table.name]] = _encoded([column.name for column in table.columns], rows, form)
    write(contents)


def as_text(text: str) -> str:
    """Put an apostrophe wherever a spreadsheet could begin a formula.

    A spreadsheet that expects another separator starts new cells inside the text. A sign there is guarded only if a
    call could follow it, so that "2,-1" and lists with dashes stay as they were typed.
    """
    text = _CONTROL.sub(" ", text)
    last_call = max(map(text.rfind, _CALL_MARKS))

    def guarded(start: re.Match[str]) -> str:
        harmless = start["inside"] and start["sign"] and start.end() > last_call
        return start[0] if harmless else f"{start[0]}'"

    return text if _NUMBER.fullmatch(text) else _FORMULA_START.sub(guarded, text)


def _encoded(header: Sequence[str], rows: Iterable[Sequence[Value]], form: Format) -> bytes:
    def cell(value: Value) -> str:
        if value is None:
            return ""
        if isinstance(value, str):
            return as_text(value)
        return f"{value:z.{DECIMALS}f}".rstrip("0").rstrip(".").replace(".", form.decimal_mark)

    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter=form.separator)
    writer.writerow(header)
    writer.writerows(map(cell, row) for row in rows)
    # Excel takes a file for UTF-8 only if it begins with a byte-order mark.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _codebook(data: Dataset, tables: list[ExportTable], suffix: str) -> Iterator[Sequence[Value]]:
    about = f"The {data.kind} data of “{data.design.title}”. An empty cell is a missing value."
    yield None, None, None, "study", about, "An apostrophe is put before = + - @ where text could become a formula"
    for table in tables:
        yield table.name + suffix, None, None, "file", table.description, None
        for column in table.columns:
            yield table.name + suffix, column.name, None, column.type, column.description, CODINGS.get(column.type)
    questions = dict.fromkeys(each for design in data.designs.values() for each in design.questions.values())
    for question in questions:
        earlier = "" if data.design.questions.get(question.name) == question else " (in an earlier design_version)"
        description = question.description + earlier
        yield f"ratings{suffix}", "question", question.name, question.kind, description, _coding(question)
    for name, page in data.design.questionnaires.items():
        if page.credit:
            yield f"ratings{suffix}", "questionnaire", name, "credit", page.credit, None
        for score in page.scores:
            parts = [
                f"({question.points + 1} - {question.name})" if is_reversed else question.name
                for question, is_reversed in page.items_of(score)
            ]
            description = f"Mean of {', '.join(parts)}"
            yield f"ratings{suffix}", "question", score, "score", description, "Empty unless all were answered"


def _coding(question: Question) -> str | None:
    labels = question.labels or question.poles
    numbers = list(range(1, len(labels) + 1))
    match question.kind:
        case "scale" if not labels:
            return f"1 to {question.points}"
        case "scale" if len(labels) == 2:
            numbers = [1, question.points]
        case "side":
            labels, numbers = (labels or ("left", "neither", "right"))[::-1], [1, 0, -1]
        case "number" | "text":
            return None
    return "; ".join(f"{number} = {label}" for number, label in zip(numbers, labels, strict=True))
