"""Small studies, and their data, for the tests of export, report and simulation."""

import csv

from realact.study.analysis.dataset import Dataset
from realact.study.analysis.findings import findings_of
from realact.study.analysis.population import Population
from realact.study.analysis.simulation import StudySimulation
from realact.study.store import Store
from realact.study.study import Study

WITHIN = '[[factors]]\nname = "pace"\nlevels = { slow = {}, quick = {} }\n'
BETWEEN = '[[factors]]\nname = "brief"\nvaries = "between"\nlevels = { none = {}, some = {}, full = {} }\n'
RATING = """
[[blocks]]
name = "rating"
each_condition = true
questionnaires = ["page"]

[questionnaires.page]
questions = [{ name = "warm", text = "Warm" }, { name = "cold", text = "Cold" }]
scores.warmth = ["warm", "-cold"]
"""
PAIRS = """
[[blocks]]
name = "pairs"
kind = "videos"
compare = "pairs"
questionnaires = ["sides"]
items = { wave = [], point = [] }
checks = [{ text = "Which waved?", items = ["wave", "point"], answer = "wave" }]

[questionnaires.sides]
questions = [{ name = "warmer", kind = "side", text = "Which is warmer?" }]
"""
GAME = '[[blocks]]\nname = "game"\nkind = "interaction"\nsettings.game.rounds = 2\n'
COMMENT = """
[[blocks]]
name = "last"
questionnaires = ["end"]

[questionnaires.end]
questions = [{ name = "comment", kind = "text", text = "Anything else?" }]
"""


def write_study(folder, *parts, title="A study"):
    path = folder / "study.toml"
    path.write_text(f"title = '{title}'\nconsent.text = 'May we?'\n" + "\n".join(parts), encoding="utf-8")
    return path


def planted(outcome, shift, **when):
    levels = ", ".join(f'{factor} = "{level}"' for factor, level in when.items())
    return f'[[simulate.effects]]\noutcome = "{outcome}"\nshift = {shift}\nwhen = {{ {levels} }}\n'


def population_of(path):
    design = Study(path).design
    return Population(design, design.simulate, str(path))


def rehearse(path, participants, *edits, seed=0, data=None):
    """`edits` are SQL statements, alone or with their values, that change the data before it is read."""
    study = Study(path)
    with Store(data or path.with_name("study-data"), "simulated", create=True) as store:
        StudySimulation(study, store, population_of(path), seed).run(participants)
        for edit in edits:
            store.query(*([edit] if isinstance(edit, str) else edit))
        return Dataset(store, study.design.analysis)


def finding(data, name):
    return next(each for each in findings_of(data, "study.toml") if each.outcome.label == name)


def read_table(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))
