"""Rock-paper-scissors: rounds of Ready, Go, Hands, Result and Wait within an encounter.

The character commits to its hand on entering Ready, before any throw of the visitor's can count. A round in
which the visitor's hand was not seen is played again. A hand that comes after there was time to see the
character's still counts, since a slow sensor looks the same, but its round is marked as late.
"""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

from realact.bml.document import Mode
from realact.character.social import coping, empathy
from realact.engine.behaviours import reactions
from realact.engine.scenarios.encounter import Encounter
from realact.engine.scenarios.focus import Focus
from realact.engine.scenarios.rps import moves, stakes
from realact.engine.scenarios.rps.outputs import GameDisplay, Round, Winner
from realact.engine.scenarios.rps.policies import POLICIES, winner_of
from realact.engine.scenarios.rps.settings import GameSettings
from realact.engine.scenarios.rps.texts import TEXTS
from realact.engine.scenarios.scenario import Memory, ScenarioContext, Transition
from realact.messages.questions import Answer, Choice
from realact.messages.sensing import Cue, Throw

UNSEEN_LIMIT = 3
INVITE_SECONDS = 1.0
RAISE_FIST_SECONDS = 0.6
# Both hands are on show for this long before the verdict, however early the visitor's was read.
REVEAL_SECONDS = 0.4
# The character's hand is on show for this long before its answer to the round may take that arm.
SHOWN_SECONDS = 0.8
IDLE_SECONDS = 5.0
# About the least time in which somebody can see a hand, choose its answer and form that.
REACTION_SECONDS = 0.4
FINISH_SECONDS = 4.0
PLAY_AGAIN = Choice("yes", cues=("nod", "thumbs_up", "wave")), "no"
# After this, or after a no, only a wave brings another game, so that a chat beside the screen does not.
PLAY_AGAIN_SECONDS = 15.0
# RealAct's model looks at the visitor's hand, and at the score, in half of the rounds.
GLANCE_CHANCE = 0.5
# A one-armed answer mostly takes the left, which leaves the throw on show.
ANSWERING_HANDS: tuple[Mode, ...] = ("LEFT_HAND", "LEFT_HAND", "RIGHT_HAND")

GAME_PHASES: dict[str, Focus] = {
    "ready": "countdown",
    "go": "countdown",
    "hands": "throw",
    "result": "standing",
    "wait": "standing",
    "finish": "standing",
    "paused": "standing",
}
ROUND_PHASES = ("ready", "go", "hands", "result", "wait")
HOLD, RELEASE = "hold_game", "release_game"
ROUND_PROMPTS: dict[Winner | None, str] = {
    "visitor": "round_won",
    "character": "round_lost",
    "draw": "round_drawn",
    None: "unseen",
}


@dataclass(slots=True)
class Game:
    """The rounds that have counted in one game, and how it stands."""

    winners: list[Winner] = field(default_factory=list)
    visitor_throws: list[Throw] = field(default_factory=list)
    unseen_in_a_row: int = 0
    losses_in_a_row: int = 0
    finished: bool = False
    wants_another: bool = False


@dataclass(slots=True)
class RpsMemory(Memory):
    """The game's saved state. `throw_at` is when both hands are due. `opening` is a throw that started the game.

    The game is `held` while the stage is covered, and `paused_by_hold` if that, and no operator, paused it.
    `result_ends` is set while the result waits for the throw to have been seen.
    """

    display: GameDisplay = field(default_factory=GameDisplay)
    game: Game = field(default_factory=Game)
    committed: Throw = "rock"
    seen: Cue | None = None
    throw_at: float = 0.0
    thrown: bool = False
    opening: Cue | None = None
    held: bool = False
    paused_by_hold: bool = False
    result_ends: float | None = None


class RockPaperScissors(Encounter[RpsMemory]):
    """An encounter with games of rock-paper-scissors, in which the character chooses its hand in advance."""

    MEMORY, TABLE, SETTINGS, RESULT = RpsMemory, "game", GameSettings, Round
    TEXTS = Encounter.TEXTS | TEXTS
    REPERTOIRE = (*Encounter.REPERTOIRE, Path(__file__).with_name("repertoire.toml"))
    PLAY_PHASES, END_PHASE, NEEDS = (*ROUND_PHASES, "paused"), "finish", ("throw",)
    PHASES: ClassVar[dict[str, Focus]] = Encounter.PHASES | GAME_PHASES | {"engage": "greeting"}
    TRANSITIONS: ClassVar[list[Transition]] = [
        *Encounter.TRANSITIONS,
        Transition("play", "engage", "ready"),
        Transition("proceed", "ready", "go"),
        Transition("proceed", "go", "hands"),
        Transition("proceed", "hands", "result"),
        Transition("proceed", "result", "finish", "is_over"),
        Transition("proceed", "result", "wait"),
        Transition("proceed", "wait", "ready"),
        Transition("proceed", "finish", "engage"),
        Transition("play", "finish", "ready"),
        *(Transition("stop", phase, "finish") for phase in ("ready", "result", "wait", "paused")),
        *(Transition("pause", phase, "paused") for phase in (*ROUND_PHASES, "finish")),
        Transition("resume", "paused", "finish", "has_all_rounds"),
        Transition("resume", "paused", "ready"),
        *(Transition("leave", phase, "farewell") for phase in GAME_PHASES),
    ]
    settings: GameSettings

    def __init__(self, scene: ScenarioContext, memory: RpsMemory) -> None:
        super().__init__(scene, memory)
        self._pace = self.settings.timing

    @classmethod
    def summary(cls, settings: GameSettings) -> str:
        return f"{settings.rounds} rounds, {settings.policy}"

    @property
    def free_hand(self) -> Mode:
        """The hand for waves: the left, once a countdown could begin before the wave is over."""
        return "RIGHT_HAND" if self.memory.phase in ("attract", "notice", "farewell") else "LEFT_HAND"

    @property
    def holds_partner(self) -> bool:
        """Whether a game is on. A player who has not thrown yet keeps it for one round."""
        return self.memory.phase in GAME_PHASES and self.game.unseen_in_a_row < (2 if self.game.winners else 1)

    @property
    def game(self) -> Game:
        return self.memory.game

    @property
    def _visitor_throw(self) -> Cue | None:
        """The visitor's throw. One that started the game stands for its first round, unless another follows."""
        return self.memory.seen or self.memory.opening

    @property
    def _lands(self) -> float:
        """When the character's hand is on show."""
        return self.memory.throw_at

    def is_over(self) -> bool:
        return self.has_all_rounds() or self.game.unseen_in_a_row >= UNSEEN_LIMIT

    def has_all_rounds(self) -> bool:
        return len(self.game.winners) >= self.settings.rounds

    def command(self, name: str) -> None:
        """Take a transition, hold or release the game, or `strike` the last round of a paused one."""
        if name in (HOLD, RELEASE):
            self.memory.held = name == HOLD
            self._follow_hold()
        elif name != "strike":
            super().command(name)
        elif self.memory.phase == "paused" and self.game.winners:
            self.game.winners.pop()
            self.game.visitor_throws.pop()
            self.game.losses_in_a_row = 0

    def advance(self) -> None:
        memory, partner = self.memory, self.room.partner
        if memory.phase == "go" and not memory.thrown:
            self._throw()
        elif memory.phase == "result" and memory.result_ends is not None:
            memory.deadline, memory.result_ends = memory.result_ends, None
            moves.release_hand(self.actor)
        elif memory.phase != "engage":
            super().advance()
        elif partner and partner.zone == "far":
            self.wait(INVITE_SECONDS)
        else:
            self.fire("play")

    def on_cue(self, cue: Cue) -> None:
        super().on_cue(cue)
        memory = self.memory
        if cue.cue in ("wave", "throw") and memory.phase == "engage":
            self.fire("play")
            # A sensor may read a shape into any raised hand. Only a ready-made throw is surely a choice.
            memory.opening = cue if cue.hand and cue.confidence is None else None
        elif cue.cue == "wave" and memory.phase == "finish":
            self.game.wants_another = True
        elif cue.cue == "throw" and cue.hand and memory.phase in ("ready", "go", "hands"):
            self._see_throw(cue)

    def on_answer(self, answer: Answer) -> None:
        if answer.answer:
            self.actor.hush()
        if answer.answer == "yes":
            self.fire("play")
        elif answer.answer == "no":
            self.responder.perform("gave_up", "game.over")
            self.responder.speak("gave_up")

    def on_new_partner(self) -> None:
        self.memory.game, self.memory.paused_by_hold = Game(), False

    def on_enter_attract(self) -> None:
        moves.bar_idle_cheering(self.actor, barred=False)
        super().on_enter_attract()

    def on_enter_greet(self) -> None:
        super().on_enter_greet()
        self.actor.prepare(*self._count_words(), rate=moves.count_rate(self._pace.beat))

    def on_enter_engage(self) -> None:
        """Start the first game. For another the visitor has to ask, during the verdict or after it."""
        if self.game.wants_another:
            self.fire("play")
        elif self.game.finished:
            self.show(prompt="play_again", character_hand=None, visitor_hand=None)
            self.ask(answers=PLAY_AGAIN, timeout=PLAY_AGAIN_SECONDS)
            if self.has_all_rounds():
                self.responder.perform("play_again", "game.play_again")
                self.responder.speak("play_again")
        else:
            self.wait(INVITE_SECONDS)

    def on_enter_ready(self) -> None:
        if self.game.finished:
            self.memory.game = Game()
        memory, game = self.memory, self.game
        memory.committed = POLICIES[self.settings.policy](self.settings, memory.dice, game.visitor_throws)
        memory.seen, memory.opening, memory.thrown, memory.paused_by_hold = None, None, False, False
        character, visitor = self._scores()
        self.show_only(
            "ready",
            round=len(game.winners) + 1,
            rounds=self.settings.rounds,
            character_score=character,
            visitor_score=visitor,
        )
        moves.concentrate(self.actor, self._pace.ready)
        moves.bar_idle_cheering(self.actor, barred=True)
        self._announce_round()
        self.wait(self._pace.ready)
        self._follow_hold()

    def on_enter_go(self) -> None:
        first, period = self.actor.now + RAISE_FIST_SECONDS, self._pace.beat
        if pump := self.room.partner and self.room.partner.pump:
            period = min(1.3, max(0.3, pump.period))
            first = pump.last_beat + period * math.ceil((first - period / 4 - pump.last_beat) / period)
        beats = tuple(round(first + count * period, 3) for count in range(4))
        self.memory.deadline, self.memory.throw_at = beats[2:]
        self.show(prompt="countdown", beats=beats)
        moves.count_down(self.actor, beats)
        moves.call_count(self.actor, self._count_words(), beats)

    def on_enter_hands(self) -> None:
        memory = self.memory
        if not memory.thrown:  # An operator cut the countdown short.
            memory.throw_at = self.actor.now
            self.actor.hush()
            self._throw()
        self.show(prompt="show", character_hand=memory.committed)
        if memory.dice.chance(GLANCE_CHANCE):
            moves.glance(self.actor, "visitor_hand", 0.9)
        else:
            reactions.keep_eyes_on_visitor(self.actor, REVEAL_SECONDS, "game")
        self.wait(REVEAL_SECONDS if memory.seen else self._pace.hands)

    def on_enter_result(self) -> None:
        memory, game, seen = self.memory, self.game, self._visitor_throw
        hand = seen.hand if seen else None
        winner = winner_of(memory.committed, hand) if hand else None
        played = Round(len(game.winners) + 1, memory.committed, hand, winner)
        if seen:
            response = round(seen.time - memory.throw_at, 3) if seen.time >= memory.throw_at else None
            late = seen.time - (seen.held or 0.0) > self._lands + REACTION_SECONDS
            played = replace(played, confidence=seen.confidence, response_time=response, late=late)
        self.report(played)
        # An operator who keys in the visitor's hand is always slow, which is no fault of the visitor's.
        is_seen_late = played.late and played.confidence is not None
        checks_score = memory.dice.chance(GLANCE_CHANCE)
        if hand and winner:
            self._count(hand, winner)
            self._answer(winner, checks_score=checks_score, late=is_seen_late)
        else:
            game.unseen_in_a_row += 1
            self.responder.perform("unseen", "game.unseen", hands=ANSWERING_HANDS)
            self.responder.speak("unseen")
        character, visitor = self._scores()
        self.show(
            prompt=ROUND_PROMPTS[winner],
            character_score=character,
            visitor_score=visitor,
            beats=(),
            visitor_hand=hand,
            late=is_seen_late or None,
        )
        self.wait(self._pace.result)
        memory.deadline, memory.result_ends = max(self.actor.now, self._lands + SHOWN_SECONDS), memory.deadline

    def on_enter_wait(self) -> None:
        self.wait(self._pace.wait)

    def on_enter_paused(self) -> None:
        """Clear the round that was under way, which is played again."""
        self.game.unseen_in_a_row, self.game.finished = 0, False
        self.actor.hush()
        self.show(prompt=None, beats=(), character_hand=None, visitor_hand=None)

    def on_enter_finish(self) -> None:
        """Give the verdict. Only a game with all its rounds has a winner."""
        self.game.finished, self.memory.paused_by_hold = True, False
        character, visitor = self._scores()
        if not self.has_all_rounds():
            self.show(prompt="gave_up", character_hand=None)
            reactions.smile(self.actor)
            ending = stakes.Stakes("gave_up")
        else:
            self.show(
                prompt="game_drawn" if character == visitor else "game_won" if visitor > character else "game_lost"
            )
            ending = stakes.of_game(self.game.winners)
        glad = empathy(self.actor.situation("gesture").personality) >= moves.SHOWN_EMPATHY
        circumstances = (*ending.circumstances, *["glad"] * glad)
        self.responder.perform(ending.occasion, "game.over", circumstances, ending.level)
        self.responder.speak(ending.occasion, circumstances)
        self.responder.prepare("play_again")
        self.responder.prepare("gave_up")
        self.wait(FINISH_SECONDS)

    def _follow_hold(self) -> None:
        """Pause a held game, or resume a released one. Once the hands are out, their round is finished first."""
        memory = self.memory
        if memory.held and memory.phase in ("ready", "go"):
            memory.paused_by_hold = True
            self.fire("pause")
        elif not memory.held and memory.paused_by_hold:
            memory.paused_by_hold = False
            self.fire("resume")

    def _see_throw(self, cue: Cue) -> None:
        """Note the visitor's throw. Until the hands are out, they may change their mind."""
        memory = self.memory
        if memory.phase != "hands":
            memory.seen = cue
        elif memory.seen is None:
            memory.seen, memory.deadline = cue, memory.throw_at + REVEAL_SECONDS

    def _throw(self) -> None:
        """Start the throw, on the last stroke of the countdown, so that the hand has one beat to land."""
        self.memory.thrown, self.memory.deadline = True, self.memory.throw_at
        moves.throw(self.actor, self.memory.committed, self.memory.throw_at)

    def _count(self, hand: Throw, winner: Winner) -> None:
        game = self.game
        game.winners.append(winner)
        game.visitor_throws.append(hand)
        game.unseen_in_a_row, game.losses_in_a_row = 0, self._losses_after(winner)

    def _losses_after(self, winner: Winner) -> int:
        losses = self.game.losses_in_a_row
        return {"character": 0, "draw": losses, "visitor": losses + 1}[winner]

    def _stakes(self, winners: list[Winner], losses_in_a_row: int) -> stakes.Stakes:
        """Return the stakes of the last of these rounds, with how the body copes if it was lost."""
        round_ = stakes.of_round(winners, self.settings.rounds)
        response = coping(self.actor.situation("gesture").personality, losses_in_a_row)
        if winners[-1] != "visitor" or response is None:
            return round_
        return round_._replace(circumstances=(response, *round_.circumstances))

    def _answer(self, winner: Winner, *, checks_score: bool, late: bool) -> None:
        """Feel the round that was just counted, and answer it with face, eyes, body and voice."""
        actor, losses = self.actor, self.game.losses_in_a_row
        feels_for_visitor = winner != "draw" and moves.feel_result(actor, won=winner == "character")
        face_copes, looks_away = moves.cope(actor, losses) if winner == "visitor" else (False, False)
        # The repertoire shows these feelings, so no emblem breaks out as well.
        actor.state.emblems.next_due = math.inf
        if checks_score and not looks_away:
            moves.glance(actor, "score", 1.1)
        occasion, circumstances, level = self._stakes(self.game.winners, losses)
        circumstances = (*["late"] * late, *circumstances)
        self.responder.perform(
            occasion,
            "coping" if {"rally", "withdraw"} & {*circumstances} else f"game.{occasion}",
            circumstances,
            level,
            hands=ANSWERING_HANDS,
            with_face=not (feels_for_visitor or face_copes),
            with_gaze=not (checks_score or looks_away),
        )
        # A line that is soon to come would cut an idle gesture short as it began.
        soon = self._pace.result + self._pace.wait
        next_round = stakes.of_next_round(self.game.winners, self.settings.rounds)
        if soon < IDLE_SECONDS and (next_round or self.has_all_rounds()) and actor.settings.speaks:
            actor.attend("body", soon, "game")
        # After the last round, the ending has the word.
        if late or not self.has_all_rounds():
            self.responder.speak(occasion, circumstances)

    def _announce_round(self) -> None:
        """Say what is special about the coming round, and have the voice prepare a line for each outcome."""
        if not (self.actor.is_speaking or self.game.unseen_in_a_row or self.memory.held):
            self.responder.speak("ready", stakes.of_next_round(self.game.winners, self.settings.rounds))
        for winner in stakes.POINTS:
            occasion, circumstances, _ = self._stakes([*self.game.winners, winner], self._losses_after(winner))
            self.responder.prepare(occasion, circumstances)

    def _count_words(self) -> list[str]:
        return [line.say for line in self.responder.lines("countdown")]

    def _scores(self) -> tuple[int, int]:
        return self.game.winners.count("character"), self.game.winners.count("visitor")
