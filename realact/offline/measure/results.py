"""Formats an expressivity estimate as JSON, and as a character file."""

import re
from typing import Any

import tomlkit

from realact.character.expressivity_scales import Expressivity
from realact.motion.expressivity.estimation import ExpressivityEstimate
from realact.motion.expressivity.wrists import RATE
from realact.offline.measure.wrist_files import MeasuredPerson

_ACTIVATION_SECONDS = 20.0
"""A shorter clip was cut around its gestures, and says nothing of how often they come."""


def report(found: ExpressivityEstimate, mover: MeasuredPerson, *, has_reference: bool) -> dict[str, Any]:
    known = [reading.lexeme is not None for reading in found.readings]
    return {
        **_rounded(found.expressivity),
        "unbounded": _rounded(found.unbounded),
        "compared_with": "reference" if has_reference else "own gestures" if known and all(known) else "corpus",
        "seconds": round(float(mover.wrists.times[-1]), 2),
        "person": mover.person,
        "people": mover.people,
        "gestures": [
            {
                "start": round(reading.phrase.first / RATE, 2),
                "end": round(reading.phrase.stop / RATE, 2),
                "lexeme": reading.lexeme,
                **{name: value for name, value in _rounded(reading.expressivity).items() if name != "activation"},
            }
            for reading in found.readings
            if not reading.phrase.swinging
        ],
    }


def character_file(found: ExpressivityEstimate, mover: MeasuredPerson) -> str:
    """Return the TOML of a site whose character moves this way. A personality or anything else can be added."""
    values = _rounded(found.expressivity)
    if mover.wrists.times[-1] < _ACTIVATION_SECONDS:
        del values["activation"]
    name = re.sub(r"[^\w.-]+", "_", mover.path.stem)[:64] or "character"
    tables = tomlkit.dumps({"character": {"name": name, "expressivity": values}})
    return f"# Moves like {name}. Try it with `realact run` and this file's name.\n\n{tables}"


def _rounded(values: Expressivity) -> dict[str, float]:
    return {name: round(value, 3) + 0 for name, value in values._asdict().items()} | {
        "repetition": round(values.repetition)
    }
