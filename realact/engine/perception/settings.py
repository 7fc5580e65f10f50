"""The [perception] table."""

import math
from dataclasses import replace
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from realact.base.settings import Settings
from realact.messages.sensing import Body, Frame, Unseen, Vec3

Span = Annotated[tuple[float, float], AfterValidator(lambda ends: (min(ends), max(ends)))]


class Mask(Settings):
    """A box in stage space, in which heads are ignored: a poster, a mannequin, a corridor."""

    x: Span | None = None
    y: Span | None = None
    z: Span | None = None

    @model_validator(mode="after")
    def _has_a_side(self) -> Self:
        if not (self.x or self.y or self.z):
            raise ValueError("this mask would hide the whole room; give x, y or z, as in x = [1.5, 3].")
        return self

    def hides(self, head: Vec3) -> bool:
        spans = zip((self.x, self.y, self.z), head, strict=True)
        return all(span is None or span[0] <= value <= span[1] for span, value in spans)


class PerceptionSettings(Settings):
    """The [perception] table, in metres and seconds.

    Without `too_close`, that limit follows how far away the visitor usually is.
    """

    too_close: float | None = Field(None, ge=0, le=10)
    too_far: float = Field(2.6, ge=0, le=20)
    reach: float = Field(8.0, ge=2, le=100)
    absence: float = Field(2.0, ge=0.2, le=600)
    face: bool = True
    examine_all: bool = False
    masks: tuple[Mask, ...] = Field((), max_length=100)

    @model_validator(mode="after")
    def _leaves_room_to_stand(self) -> Self:
        if self.too_close is not None and self.too_close >= self.too_far:
            raise ValueError(f"too_close ({self.too_close:g}) must be less than too_far ({self.too_far:g}).")
        return self

    def admit(self, frame: Frame) -> Frame:
        """Return the frame without the people who are ignored, and without faces if those are switched off."""
        for body in frame.bodies:
            if not self.face or (body.position and self.ignores(body.position)):
                return self._filtered(frame)
        return frame

    def _filtered(self, frame: Frame) -> Frame:
        bodies = [body for body in frame.bodies if body.position is None or not self.ignores(body.position)]
        if not self.face:
            bodies = [_without_face(body) for body in bodies]
        return replace(frame, bodies=tuple(bodies))

    def ignores(self, head: Vec3) -> bool:
        """Return whether a head is out of reach, inside a mask, or at a position that is not a number."""
        if not math.hypot(*head) < self.reach:
            return True
        return any(mask.hides(head) for mask in self.masks) if self.masks else False


def _without_face(body: Body) -> Body:
    direction = body.head_direction
    return replace(body, face=Unseen.NOT_EXAMINED, head_direction=direction if direction and direction.rough else None)
