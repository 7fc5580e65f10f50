"""The [wording] table: every word on the participant's pages that the rest of the design does not give."""

from realact.base.settings import Settings
from realact.study.questions import Label


class Wording(Settings):
    """The texts on the participant's pages, with their English defaults."""

    welcome: Label = "Welcome. The experimenter will start your session in a moment."
    consent_title: Label = "Your consent"
    agree: Label = "I agree to take part"
    decline: Label = "I do not agree"
    declined: Label = "That is fine. Nothing has been recorded. Thank you for your time."
    next: Label = "Continue"
    begin: Label = "Start"
    progress: Label = "Part {part} of {parts}"
    interacting_title: Label = "Over to the character"
    interacting: Label = "Please stand in front of the character. This page goes on when you have finished."
    come_back: Label = "Please go on at the tablet."
    paused_title: Label = "A short pause"
    paused: Label = "Please wait for the experimenter."
    optional: Label = "optional"
    unanswered: Label = "Please answer this question."
    saved: Label = "Saved"
    clip_title: Label = "Clip {trial} of {trials}"
    play: Label = "Play"
    watch_first: Label = "You can answer when you have watched to the end."
    cannot_play: Label = "The video cannot be played. Please tell the experimenter."
    left: Label = "Left"
    neither: Label = "Equal"
    right: Label = "Right"
    offline: Label = "The connection is lost. Please wait, or tell the experimenter."
    debrief_title: Label = "Thank you"
    fixed_outcomes: Label = (
        "Who won each round was decided beforehand: the character chose its hand after it had seen yours. "
        "This kept winning and losing from colouring your ratings, and says nothing about how well you played."
    )
    your_code: Label = "Your code is {participant}. Give it to the researchers if you ever want your data erased."
