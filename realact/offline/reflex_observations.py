"""Reads a researcher's table of Big Five scores and observed reactions."""

import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from realact.base.errors import InputError, suggest
from realact.base.settings import read_text
from realact.base.table import BLANKS, Table, fold
from realact.character.personality import TRAITS
from realact.character.reflex_tree import REACTIONS
from realact.offline.reflex_fit import ObservedPeople

FEWEST_PEOPLE, MOST_PEOPLE = 6, 100_000
STABILITY, REACTION = "stability", "reaction"
NEEDED = (*TRAITS, REACTION)

# A heading may be an initial, or any start of these, of three letters or more.
_HEADINGS = {name: name for name in (*NEEDED, STABILITY)} | {
    "extroversion": "extraversion",
    "reactions": REACTION,
    "response": REACTION,
}
_SPARE_WORDS = re.compile(r"bfi|tipi|ipip|neo|big|five|scores?|mean|total|to|experience|emotional|observed|type|of")
_REACTIONS = {name: name for name in REACTIONS} | {"catch": "intercept", "caught": "intercept", "dodg": "avoid"}
_REACTION_WORD = re.compile(f"({'|'.join(_REACTIONS)})(?:e|s|es|ed|ing|ion|ive|ance)?")
_SCALE = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*(?:\.\.|-|\N{EN DASH}|to|,|:)\s*(-?\d+(?:\.\d+)?)\s*")
# The sums of the common short questionnaires end here, so a higher score is taken for one of the paper's.
_HIGHEST_SUM = 60


class Scale(NamedTuple):
    """The lowest and the highest possible score of a questionnaire."""

    lowest: float
    highest: float

    @classmethod
    def parse(cls, text: str) -> "Scale":
        if not (found := _SCALE.fullmatch(text)) or not float(found[1]) < float(found[2]) < math.inf:
            raise InputError(f"--scale: '{text:.40}' is not the lowest and the highest score, as in 1..5.")
        return cls(float(found[1]), float(found[2]))

    def __str__(self) -> str:
        return f"{self.lowest:g}..{self.highest:g}"


class Observations(NamedTuple):
    """The contents of a table of observations. `incomplete` numbers the lines left out for an empty cell."""

    people: ObservedPeople
    scale: Scale
    incomplete: list[int]


def read_observations(path: Path, scale: Scale | None) -> Observations:
    table, columns = _find_columns(path)
    reversed_trait = STABILITY in columns and "neuroticism" not in columns
    scored = [columns.get(trait, columns.get(STABILITY, 0)) for trait in TRAITS]
    rows: list[list[float]] = []
    lines, reactions, incomplete = [], [], []
    for line, cells in table.records():
        row, word = [table.number(line, cells, column) for column in scored], cells[columns[REACTION]].strip()
        if fold(word) in BLANKS or not all(map(math.isfinite, row)):
            incomplete.append(line)
            continue
        if not (reaction := _REACTION_WORD.fullmatch(fold(word))):
            raise table.error(line, f"'{word:.40}' is not a reaction; {suggest(word[:40], REACTIONS)}")
        if len(rows) == MOST_PEOPLE:
            raise table.error(line, f"more than the limit of {MOST_PEOPLE:,} people.")
        lines.append(line)
        rows.append(row)
        reactions.append(REACTIONS.index(_REACTIONS[reaction[1]]))
    if len(rows) < FEWEST_PEOPLE:
        gaps = f" Fill the empty cells, first on line {incomplete[0]}." if incomplete else ""
        raise InputError(
            f"{path}: {len(rows)} people have five scores and a reaction; a tree needs {FEWEST_PEOPLE}.{gaps}"
        )

    scores = np.array(rows)
    scale = scale or _evident_scale(path, scores.min(), scores.max())
    for row_index, trait in np.argwhere((scores < scale.lowest) | (scores > scale.highest))[:1]:
        problem = f"{scores[row_index, trait]:g} under {table.headings[scored[trait]].strip()} is outside {scale}"
        raise table.error(lines[row_index], f"{problem}; correct it, leave it empty, or give the right --scale.")
    scores = 100 * (scores - scale.lowest) / (scale.highest - scale.lowest)
    if reversed_trait:
        scores[:, -1] = 100 - scores[:, -1]
    return Observations(ObservedPeople(scores.round(9), np.array(reactions)), scale, incomplete)


def _find_columns(path: Path) -> tuple[Table, dict[str, int]]:
    fewest_missing = list(NEEDED)
    for table in Table.readings(path, read_text(path).splitlines()):
        meanings = [_meaning(heading) for heading in table.headings]
        found = {"neuroticism" if meaning == STABILITY else meaning for meaning in meanings}
        if missing := [name for name in NEEDED if name not in found]:
            fewest_missing = min(fewest_missing, missing, key=len)
            continue
        for name in (*NEEDED, STABILITY):
            alike = [each.strip() for each, meaning in zip(table.headings, meanings, strict=True) if meaning == name]
            if len(alike) > 1:
                raise table.error(table.start, f"both '{alike[0]}' and '{alike[1]}' could be {name}; rename one.")
        return table, {meaning: column for column, meaning in enumerate(meanings) if meaning}
    lacking = " or ".join(fewest_missing)
    raise InputError(f"{path}: no column is headed {lacking}. It needs a row of headings such as O,C,E,A,N,reaction.")


def _meaning(heading: str) -> str | None:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+", re.sub(r"[(\[].*", "", heading[:100]))
    if re.search(r"[A-Za-z]_?\d+$", heading.strip()):
        return None  # One item of a questionnaire, such as E3.
    match [word for word in map(str.casefold, words) if not _SPARE_WORDS.fullmatch(word)]:
        case [word] if len(word) == 1:
            return next((trait for trait in TRAITS if trait[0] == word), None)
        case [word] if len(word) >= 3:
            return next((meaning for name, meaning in _HEADINGS.items() if name.startswith(word)), None)
    return None


def _evident_scale(path: Path, lowest: float, highest: float) -> Scale:
    if lowest >= 0 and _HIGHEST_SUM < highest <= 100:
        return Scale(0, 100)
    if -1 <= lowest < 0 and highest <= 1:
        return Scale(-1, 1)
    raise InputError(
        f"{path}: the scores run from {lowest:g} to {highest:g}, which does not tell their scale; give the lowest "
        "and the highest possible, as in --scale 1..5, --scale 1..7 or --scale 0..100."
    )
