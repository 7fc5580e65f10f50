"""Motion maps: what a realizer's character has in place of our gestures, action units and targets."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from realact.base.errors import InputError
from realact.base.settings import Settings
from realact.bml.document import Mode
from realact.messages.style import Catalogue, GestureKind

MAPS = Path(__file__).with_name("maps")

BuiltIn = Literal["brad", "rachel", "armandia", "camille", "none"]
Name = Annotated[str, Field(max_length=200)]
Unit = Annotated[int, Field(ge=1, le=99)]
_HANDS = ("name", "left", "right", "both")


class Motion(Settings):
    """An entry of a motion map: one `name`, or one for each hand, or a move of the `head`.

    A bare string is the name; "" means leave it out. Its stroke is sent `lead` seconds early, for a motion that takes
    its shape only after its stroke.
    """

    name: Name = ""
    left: Name = ""
    right: Name = ""
    both: Name = ""
    head: Name = ""
    lead: float = Field(0.0, ge=0, le=1)

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, table: Any) -> Any:
        return {"name": table} if isinstance(table, str) else table

    def named(self, mode: Mode | None) -> str:
        """Return the motion's name for this hand if there is one, or else for any hand."""
        own = self.left if mode == "LEFT_HAND" else self.both if mode == "BOTH_HANDS" else self.right
        return own or self.name or self.right or self.left or self.both

    def prefixed(self, prefix: str) -> Self:
        return self.model_copy(update={hand: prefix + name for hand in _HANDS if (name := getattr(self, hand))})


class MotionMap(Settings):
    """A map from our gestures, action units, postures and targets to those of a realizer's character.

    `gestures` are true equivalents. `substitutes` and, failing those, `kinds` only stand in.

    `units` are the action units that the character has, all by default, and `sided_units` those of them that can
    move one side alone. `prefix` goes before the name of each motion that is inherited from `base`.
    """

    base: BuiltIn = "none"
    prefix: Name = ""
    walks: bool = False
    units: frozenset[Unit] | None = None
    sided_units: frozenset[Unit] | None = None
    unit_substitutes: dict[Unit, dict[Unit, Annotated[float, Field(ge=0, le=2)]]] = Field(default_factory=dict)
    gestures: dict[str, Motion] = Field(default_factory=dict)
    substitutes: dict[str, Motion] = Field(default_factory=dict)
    kinds: dict[GestureKind, Motion] = Field(default_factory=dict)
    postures: dict[str, Name] = Field(default_factory=dict)
    targets: dict[str, Annotated[Name, Field(min_length=1)]] = Field(default_factory=dict)

    @field_validator("gestures", "substitutes", "postures")
    @classmethod
    def _lexemes_in_capitals(cls, table: dict[str, Any]) -> dict[str, Any]:
        return {lexeme.upper(): value for lexeme, value in table.items()}

    @field_validator("kinds", "targets", mode="before")
    @classmethod
    def _names_in_lower_case(cls, table: Any) -> Any:
        return {name.lower(): value for name, value in table.items()} if isinstance(table, dict) else table

    def gesture(self, lexeme: str, catalogue: Catalogue) -> Motion | None:
        """Return the motion for a lexeme, or None if the map has no entry for it."""
        kind = self.kinds.get(catalogue[lexeme].kind) if lexeme in catalogue else None
        return self.gestures.get(lexeme) or self.substitutes.get(lexeme) or kind

    def action_units(self, unit: int) -> dict[int, float]:
        """Return the character's own units that show this one, each with its share of the amount."""
        if self.units is None or unit in self.units:
            return {unit: 1.0}
        return {own: share for own, share in self.unit_substitutes.get(unit, {}).items() if own in self.units}

    def compromises(self, catalogue: Catalogue) -> list[str]:
        """Describe the gestures and the action units that the character lacks, in one sentence each."""
        replaced: dict[str, list[str]] = {}
        for lexeme in catalogue:
            if lexeme not in self.gestures and (motion := self.gesture(lexeme, catalogue)):
                shown = f"head {motion.head}" if motion.head else motion.named(None).rpartition("@")[2]
                replaced.setdefault(shown or "nothing", []).append(lexeme)
        gestures = [f"{shown} for {', '.join(lexemes)}" for shown, lexemes in replaced.items()]
        units = [
            f"{'+'.join(map(str, own)) or 'nothing'} for {unit}"
            for unit in self.unit_substitutes
            if unit not in (own := self.action_units(unit))
        ]
        listed = {"Gestures": gestures, "Action units": units}
        return [f"{what}: {'; '.join(items)}." for what, items in listed.items() if items]


def load_motions(character: BuiltIn, own: Path | None = None) -> MotionMap:
    """Load a user's `own` map over its base, by default the built-in `character`. Raises InputError."""
    if own is not None:
        return _laid_over_its_base(own, character)
    return MotionMap() if character == "none" else _laid_over_its_base(MAPS / f"{character}.toml", "none")


def _laid_over_its_base(path: Path, usual_base: BuiltIn) -> MotionMap:
    changes = MotionMap.from_file(path)
    base = load_motions(changes.base if "base" in changes.model_fields_set else usual_base)
    merged = dict(base)
    for table in "gestures", "substitutes", "kinds":
        merged[table] = {key: motion.prefixed(changes.prefix) for key, motion in merged[table].items()}
    merged["gestures"] = {key: value for key, value in merged["gestures"].items() if key not in changes.substitutes}
    for key in changes.model_fields_set:
        value = getattr(changes, key)
        merged[key] = merged[key] | value if isinstance(value, dict) else value
    motions = base.model_copy(update=merged)
    for unit, substitutes in changes.unit_substitutes.items():
        if lacking := [other for other in substitutes if motions.units is not None and other not in motions.units]:
            raise InputError(f"{path}: unit_substitutes.{unit}: the character lacks {lacking[0]}; add it to units.")
    return motions
