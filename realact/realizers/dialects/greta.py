"""Writes BML for Greta, which reads a gesture's `reference` and its expressivity from its description."""

import math

from realact.bml import document as bml
from realact.bml.vocabulary import find_posture
from realact.bml.writer import EXTENSIONS, Attributes, element, escape, marked_text, write_value
from realact.messages.style import Style
from realact.realizers.dialects.dialect import Times, UntranslatableError, safe_id
from realact.realizers.dialects.standard import StandardDialect, only, with_safe_marks

NAMESPACE = "http://www.mindmakers.org/projects/BML"
# It reads BML 1.0's capitals as "blend", without a word.
COMPOSITIONS: dict[bml.Composition, str] = {"MERGE": "blend", "APPEND": "append", "REPLACE": "replace"}
INFLUENCES: dict[bml.Influence | None, str] = {
    None: "HEAD",
    "EYES": "EYES",
    "HEAD": "HEAD",
    "SHOULDER": "SHOULDER",
    "WAIST": "TORSO",
    "WHOLE": "WHOLE",
}
# Measured: it takes a gaze with no offset for one of 90 degrees, and turns the head 71 degrees to the left for good.
LEAST_OFFSET: Attributes = {"offsetAngle": 0.01, "offsetDirection": "LEFT"}


class GretaDialect(StandardDialect):
    """The translator of behaviours into Greta's BML."""

    def gaze_attributes(self, influence: bml.Influence | None) -> Attributes:
        """Give both `influence`, which older versions of Greta go by, and `modality`, which later ones do."""
        modality = "EYES" if influence == "EYES" else "HEAD"
        return {"influence": INFLUENCES[influence], "modality": modality, **LEAST_OFFSET}

    def gesture(self, gesture: bml.Gesture, name: str, times: Times) -> str:
        """Write a gesture without `strokeEnd`, which collapses the stroke onto its start.

        A game's stroke lands on the beat.
        """
        info = self.catalogue.get(gesture.lexeme.upper())
        stroke = "stroke" if info and info.kind == "game" else "strokeStart"
        timed = only(times, "start", "ready", stroke, "relax", "end")
        reference = name if "=" in name else f"gesture={name}"
        return self.write("gesture", gesture, {"lexeme": gesture.lexeme}, timed, _description(gesture.style, reference))

    def posture(self, posture: bml.Posture, times: Times) -> str:
        known = self.motions.postures
        name = next(filter(None, (known.get(find_posture(pose.lexeme, known)) for pose in posture.poses)), None)
        if name is None:
            raise UntranslatableError("Greta has no postures, and the motion map has no torso movement for this one.")
        description = _description(posture.style, f"torso={name}")
        return self.write("torso", posture, {"lexeme": name}, only(times, "start", "end"), description)

    def speech(self, speech: bml.Speech, times: Times) -> str:
        attributes = {"language": "english", "type": "SAPI4", "text": ""}
        text = marked_text(with_safe_marks(speech), "tm")
        return self.write("speech", speech, attributes, only(times, "start"), text)


def greta_document(block: bml.Block, content: str) -> str:
    names = {"xmlns": NAMESPACE, "xmlns:ext": EXTENSIONS}
    return element("bml", {**names, "id": safe_id(block.id), "composition": COMPOSITIONS[block.composition]}, content)


def expressivity(style: Style) -> dict[str, float]:
    """Convert a Style to Greta's expressivity parameters.

    The values are stand-ins: Greta publishes no scale, so a Style's range is spread over -1..1, with the default
    Style at 0.
    """
    tempo = math.log2(style.speed)
    values = {
        "SPC": 2 * (style.extent - 1),
        "TMP": tempo,
        "FLD": style.fluidity - style.tension,
        "PWR": style.power + (tempo + style.tension) / 2,
        "REP": style.repetition / 2,
        "OPN": style.openness,
        "TEN": style.tension,
    }
    return {name: max(-1.0, min(1.0, value)) for name, value in values.items()}


def _description(style: Style | None, reference: str) -> str:
    values = expressivity(style or Style())
    content = element("reference", {}, escape(reference)) + element("intensity", {}, "1")
    content += "".join([element(f"{name}.value", {}, write_value(value)) for name, value in values.items()])
    return element("description", {"priority": 1, "type": "gretabml"}, content)
