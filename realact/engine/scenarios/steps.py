"""The steps that scripts and stories are made of, and what each of their keys has a character do.

A step is plain data, such as `{say = "It is over there.", point = "door"}`, and its keys happen together.
`play_step` performs one as the task of a `TaskRunner`, which plays such steps in order.
"""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, SerializerFunctionWrapHandler, model_serializer

from realact.base.settings import Settings
from realact.bml import document as bml
from realact.bml.reader import read_block
from realact.bml.timing import estimate
from realact.character.affect import BasicEmotion
from realact.character.repertoire import Word
from realact.engine.behaviours import face, gestures, reactions
from realact.engine.behaviours.actor import Actor
from realact.engine.behaviours.cospeech import ACCOMPANIMENTS
from realact.engine.behaviours.operator import perform
from realact.engine.behaviours.request import Part, Request
from realact.engine.scenarios.task_runner import TaskRunner
from realact.messages.inputs import Perform
from realact.messages.speech import SpeechEnded
from realact.messages.style import Style

# Stand-ins, set by eye.
LOOK_SECONDS, FACE_SECONDS = 1.6, 1.0
SPEEDS = 0.6, 1.6
"""A step's pace takes no gesture beyond these speeds."""
EXPRESSION = {"start": 0.0, "attackPeak": 0.3, "relax": 1.7, "end": 2.4}
GLANCES: dict[str, tuple[tuple[bml.Direction, float, float], ...]] = {
    "away": (("DOWNLEFT", 42, 2.0),),
    "down": (("DOWN", 35, 2.0),),
    "up": (("UP", 35, 1.6),),
    "around": (("LEFT", 55, 1.1), ("RIGHT", 55, 1.3), ("UPLEFT", 20, 0.7)),
    "over": (("DOWN", 1, 0.7), ("DOWN", 45, 1.2), ("DOWN", 1, 0.9)),
}
"""The looks that have no target, with the direction, degrees and seconds of each of their parts."""
MODES: dict[str, bml.Mode] = {"left": "LEFT_HAND", "right": "RIGHT_HAND", "both": "BOTH_HANDS"}
ARMS: tuple[Part, ...] = ("left_arm", "right_arm")

Lexeme = Annotated[str, AfterValidator(str.upper)]


class Moves(Settings):
    """What one character's body does in one step. The step ends when the longest of its keys has.

    `point`, `look` and `walk` name BML targets, and `look` may also be one of GLANCES. `nod = true` is short for
    `head = "NOD"`. `face` is one of the face's signals, or action units. `feel` raises an emotion to `level`.
    `pace` is a factor of the gesture's speed, and `wait` is the least time that the step takes, in seconds.
    """

    gesture: Lexeme = ""
    hand: Literal["any", "left", "right", "both"] = "any"
    point: str = ""
    look: str = ""
    nod: bool = False
    head: Lexeme = ""
    face: Word | dict[int, Annotated[float, Field(ge=0, le=1)]] = ""
    feel: Literal[BasicEmotion, "calm", ""] = ""
    level: float = Field(0.6, ge=0, le=1)
    walk: str = ""
    bml: str = ""
    pace: float = Field(1.0, gt=0)
    wait: float = Field(0.0, ge=0, le=3600)

    @model_serializer(mode="wrap")
    def _without_defaults(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Leave out the unused keys, since a recording holds every step."""
        fields = type(self).model_fields
        return {key: value for key, value in dump(self).items() if getattr(self, key) != fields[key].default}


class ScriptStep(Moves):
    """Moves, with a line whose wording is settled."""

    say: str = ""


def play_step(
    runner: TaskRunner[Any], actor: Actor, step: ScriptStep, source: str = "script", hand: bml.Mode | None = None
) -> None:
    """Start a step as the runner's present task, whose plan waits for its end. `end_line` reports its line's."""
    runner.fork([begin_step(actor, step, source, hand)])
    if step.say:
        given = {"gesture": "arms" in actor.state.idle.held, "face": step.face, "gaze": step.look}
        kinds = [kind for kind in ACCOMPANIMENTS if not given.get(kind)]
        runner.wait_for(f"{actor.name}/{actor.speaker.say(step.say, f'{source}.speech', kinds=kinds)}")


def end_line(runner: TaskRunner[Any], now: float, line: SpeechEnded) -> None:
    """Let the step that said this line end. Call it from `Scenario.on_speech_end`, and then run the runner."""
    runner.notify(now, f"{line.actor}/{line.id}")


def begin_step(actor: Actor, step: Moves, source: str = "script", hand: bml.Mode | None = None) -> float:
    """Start all of a step but its line, and return the seconds that this takes. `source` names its blocks.

    The step's own hand comes before `hand`. With neither, the nearer hand points and the right one gestures.
    """
    seconds = [step.wait]
    if step.feel and step.feel != "calm":
        feel(actor, step.feel, step.level)
    if step.face:
        seconds.append(express(actor, step.face, source))
    if step.nod or step.head:
        seconds.append(move_head(actor, step.head or "NOD", source))
    if step.look:
        seconds.append(look(actor, step.look, source))
    if step.point or step.gesture:
        lexeme = "POINT" if step.point else step.gesture
        seconds.append(gesture(actor, lexeme, source, MODES.get(step.hand, hand), step.pace, step.point)["relax"])
    if step.walk:
        walk = bml.Locomotion(id="walk", target=step.walk)
        seconds.append(estimate(bml.Block("walk", (walk,)), actor.catalogue).duration)
        submit(actor, f"{source}.walk", (walk,), ("legs",), seconds[-1])
    if step.bml and (block := read_block(step.bml).block):
        perform(actor, Perform(step.bml, actor.now))
        seconds.append(estimate(block, actor.catalogue).duration)
    return max(seconds)


def gesture(
    actor: Actor,
    lexeme: str,
    source: str,
    hand: bml.Mode | None,
    pace: float = 1.0,
    at: str = "",
    *,
    styled: bool = True,
) -> dict[str, float]:
    """Make a gesture, or point `at` a target, and return the sync times. Unless `styled`, it is the same for all."""
    style = actor.situation("gesture").style if styled else Style()
    style = replace(style, speed=max(min(SPEEDS[0], style.speed), min(max(SPEEDS[1], style.speed), style.speed * pace)))
    request = gestures.gesture(actor.catalogue[lexeme], style, "high", f"{source}.gesture", hand or "RIGHT_HAND")
    (made,) = request.behaviours
    if at:
        request.behaviours = (bml.Pointing(id="gesture", target=at, mode=hand, sync=made.sync, style=style),)
    # It takes both arms, so that no idle gesture goes on beside it.
    request.parts, request.urgent = (*request.parts, *ARMS), True
    actor.submit(request)
    actor.attend("body", request.duration, "script")
    return {name: time for name, time in made.sync.items() if isinstance(time, int | float)}


def look(actor: Actor, target: str, source: str) -> float:
    """Look at a target, or make one of GLANCES, and return the seconds until the eyes come back."""
    if target not in GLANCES:
        reactions.look(actor, target, LOOK_SECONDS, "script")
        return LOOK_SECONDS
    eyes, turn, start = actor.state.gaze, 0.6 / actor.situation("gaze").speed, 0.0
    shift, shifts = bml.Gaze(id="gaze", target=eyes.anchor, influence="HEAD", shift=True), []
    for number, (direction, degrees, seconds) in enumerate(GLANCES[target], 1):
        sync: dict[str, bml.Time] = {"start": start, "end": start + turn}
        shifts.append(replace(shift, id=f"gaze{number}", offset_angle=degrees, offset_direction=direction, sync=sync))
        start += seconds
    eyes.come_back_after(actor.now, start + 0.1)
    actor.attend("gaze", start + 0.1, "script")
    submit(actor, f"{source}.look", tuple(shifts), ("gaze",), start + 0.1)
    return start


def move_head(actor: Actor, lexeme: str, source: str) -> float:
    """Make a head movement such as NOD, and return its seconds."""
    request = gestures.head_movement(actor.situation("gesture"), lexeme, source)
    submit(actor, f"{source}.head", request.behaviours, request.parts, request.duration)
    return request.duration


def express(actor: Actor, shown: str | dict[int, float], source: str) -> float:
    """Show one of the face's signals, or these action units, and return the seconds that it needs to be seen."""
    if isinstance(shown, str):
        actor.submit(face.signal(actor.situation("face"), shown, "high"))
    else:
        units = (bml.FaceFacs(id=f"au{au}", au=au, amount=amount, sync={**EXPRESSION}) for au, amount in shown.items())
        submit(actor, f"{source}.face", tuple(units))
    return FACE_SECONDS


def feel(actor: Actor, emotion: BasicEmotion, level: float) -> None:
    """Raise an emotion to this level, times the personality's proneness to it."""
    actor.stir(emotion, max(0.0, level - actor.emotion.at(actor.now).named.get(emotion, 0.0)))


def submit(
    actor: Actor, source: str, behaviours: tuple[bml.Behaviour, ...], parts: tuple[Part, ...] = (), seconds: float = 0.0
) -> None:
    """Send behaviours at once, taking their body parts from whatever has them."""
    actor.submit(Request("high", source, behaviours, parts, seconds, urgent=True))
