"""The versions of the engine's saved state, and the migrations that bring an older one up to date.

A new field with a default needs nothing here. Any other change to saved state needs a migration: extend the last
one if its result has not been released, and otherwise add one.
"""

import json
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from realact.engine.scenarios.focus import FOCUSES

State = dict[str, Any]


def _from_version_1(state: State) -> None:
    """Migrate the state of RealAct 0.1.0, which carried no version and held one character."""
    actor = state.pop("actor")
    actor["emblems"] = {"next_due": actor.pop("next_outburst")}
    state["actors"] = [actor]
    state.setdefault("glanced", len(state["world"]["others"]))
    if interest := state["interest"]:
        interest["sensing"] = asdict(FOCUSES[interest["focus"]])
    state["perception"]["partner_cues"] = state["perception"].pop("conduct")
    if visit := state["perception"]["visit"]:
        visit.pop("present", None)
        partners = (person["since"] for person in state["perception"]["room"]["people"] if person["is_partner"])
        visit.setdefault("began", next(partners, visit["active"]))


MIGRATIONS: tuple[Callable[[State], None], ...] = (_from_version_1,)
VERSION = len(MIGRATIONS) + 1


def migrate(snapshot: bytes) -> bytes:
    """Return a snapshot in the present layout. Raises ValueError if it is damaged or from a later version."""
    state = json.loads(snapshot)
    try:
        version = state.get("version", 1)
        if version not in range(1, VERSION + 1):
            raise ValueError(f"the saved state has version {version}, and this RealAct reads up to {VERSION}")
        for migration in MIGRATIONS[version - 1 :]:
            migration(state)
    except (AttributeError, LookupError, TypeError) as error:
        raise ValueError("the saved state is damaged") from error
    return json.dumps(state | {"version": VERSION}).encode()
