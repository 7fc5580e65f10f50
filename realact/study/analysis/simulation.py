"""Runs simulated participants through the real session, page by page, and the real engine in virtual time."""

import math
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from realact.base.atomic_files import reporting_failure
from realact.base.errors import InputError
from realact.base.progress import track
from realact.engine.scenarios.registry import ScenarioClass
from realact.engine.scenarios.rps.outputs import GameDisplay
from realact.messages.inputs import Input
from realact.messages.outputs import Finished, Phase
from realact.messages.questions import PRESSED, Answer
from realact.messages.questions import Question as AskedQuestion
from realact.messages.sensing import THROWS, Cue
from realact.runtime.ports import Source, Step
from realact.runtime.stepping import Stepper
from realact.runtime.virtual_time import virtual_steps
from realact.site.loading import SiteConfig, load_site
from realact.study import amendments
from realact.study.analysis.dataset import OBSERVED_TIME
from realact.study.analysis.layout import Levels
from realact.study.analysis.outcomes import MEASURES
from realact.study.analysis.population import GAME_SECONDS, Population, SimulatedSample
from realact.study.copies import find_copies
from realact.study.erasure import delete_files
from realact.study.live import corrections
from realact.study.live.meter import Meter
from realact.study.live.scorer import Scorer
from realact.study.live.session import Session
from realact.study.live.yoking import yoke
from realact.study.questions import SIDES, Question
from realact.study.rows import ParticipantRow, RoundRow
from realact.study.store import KINDS, Store
from realact.study.study import Study, behaviour_keys, policy_of

SMILE_SECONDS = 1.5
ANSWER_SECONDS = 3.0
READING_SECONDS = 1.0
LONGEST_PHASE_SECONDS = 1800


class SimulatedPlayer(Source):
    """A made-up participant, who arrives, smiles now and then, and presses the scenario's buttons at random.

    They throw `delay` after a countdown's last beat, though some throws go unseen, and answer a question after
    `answer_delay`.
    """

    def __init__(
        self,
        scenario: ScenarioClass,
        random: np.random.Generator,
        delay: float,
        smile_interval: float,
        unseen: float,
        answer_delay: float = 2.0,
    ) -> None:
        self._scenario, self.phase, self.phase_began = scenario, "", 0.0
        self._random, self._delay, self._smile_interval, self._unseen = random, delay, smile_interval, unseen
        self._due = {"arrive": 0.0, "smile": self._next_smile(0.0), "throw": math.inf}
        self._last_beat, self._unseen_before, self.game_over = 0.0, False, False
        self._press_due, self._answer_delay, self._answer = math.inf, answer_delay, Cue(PRESSED, math.inf)

    def next_due(self) -> float:
        return min(self._press_due, self._answer.time, *self._due.values())

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if isinstance(output, GameDisplay) and output.beats and output.beats[-1] != self._last_beat:
                self._last_beat = output.beats[-1]
                # Never twice running, since then the experimenter would have to step in.
                self._unseen_before = not self._unseen_before and self._random.random() < self._unseen
                if not self._unseen_before:
                    self._due["throw"] = round(self._last_beat + self._delay * self._random.uniform(0.9, 1.1), 3)
            elif isinstance(output, AskedQuestion):
                due = round(step.t + max(0.1, self._answer_delay * self._random.uniform(0.9, 1.1)), 3)
                names = [each.name for each in output.choices]
                said = Cue("heard", due, text="")
                self._answer = Cue(PRESSED, due, answer=str(self._random.choice(names))) if names else said
            elif isinstance(output, Answer):
                self._answer = Cue(PRESSED, math.inf)
            elif isinstance(output, Finished):
                self.game_over = True
            elif isinstance(output, Phase):
                self.game_over |= output.phase == self._scenario.END_PHASE and not self._scenario.FINISHES
                self.phase, self.phase_began = output.phase, step.t
                self._press_due = step.t + self._delay + READING_SECONDS if self._buttons() else math.inf

    def take(self, now: float) -> list[Input]:
        due = [name for name, time in self._due.items() if time <= now]
        self._due |= {name: self._next_smile(now) if name == "smile" else math.inf for name in due}
        cues: list[Input] = [
            Cue(name, now, THROWS[self._random.integers(3)] if name == "throw" else None) for name in due
        ]
        if self._answer.time <= now:
            cues.append(self._answer)
            self._answer = Cue(PRESSED, math.inf)
        if self._press_due <= now:
            self._press_due = now + READING_SECONDS
            cues.append(Cue(str(self._random.choice(self._buttons())), now))
        return cues

    def _buttons(self) -> list[str]:
        return [name for name, phases in self._scenario.BUTTONS.items() if self.phase in phases]

    def _next_smile(self, now: float) -> float:
        return round(now + self._smile_interval * self._random.uniform(0.5, 1.5), 3)


class StudySimulation:
    """Runs sessions with simulated participants, and writes them to a simulated store."""

    def __init__(self, study: Study, store: Store, population: Population, seed: int) -> None:
        if store.kind != "simulated":
            raise ValueError("simulated participants go only into a simulated store")
        self._study, self._store, self._population, self._settings = study, store, population, population.settings
        self._random, self._site = np.random.default_rng(seed), load_site(study.site_file, realizers=["none"])
        self._version = amendments.register(store, study).id
        self._configs: dict[tuple[str, str | None], SiteConfig] = {}

    def run(self, participants: int) -> None:
        """Simulate this many finished sessions. As in a real study, a drop-out's slot goes to the next participant."""
        with self._store.transaction():
            for _ in track(range(participants), "participants"):
                while not self._take_part():
                    pass

    def _take_part(self) -> bool:
        settings, store = self._settings, self._store
        who = store.enrol(self._study.design)
        session = Session(self._study, store, who, self._version)
        crowd = SimulatedSample(self._population, self._random, np.zeros(1, dtype=np.intp))
        leaves_at = self._random.integers(len(session.plan)) + 1 if self._chance(settings.drop_out) else None
        crash_at = self._random.integers(len(session.plan)) + 1 if self._chance(settings.interrupted) else None
        careless = self._chance(settings.inattentive) and any(each.block.checks for each in session.plan)
        while not session.finished:
            if session.stop.kind == "interaction":
                self._interact(session, crowd)
            if session.planned.position == leaves_at:
                session.break_off()
                corrections.remove(store, who, "dropped", "simulated")
                return False
            if session.planned.position == crash_at and session.stop.kind != "text":
                corrections.close_open_blocks(store)
                session, crash_at = Session(self._study, store, who, self._version, resumed=True), None
                continue
            session.unwatched.clear()
            for question in session.stop.questions.values():
                given = self._guess(question) if careless else self._answer(session, crowd, question)
                session.answer(question.name, given, ANSWER_SECONDS * self._random.lognormal(0, 0.4))
            session.proceed()
        return True

    def _answer(self, session: Session, crowd: SimulatedSample, question: Question) -> float | str | None:
        block, trial = session.planned.block, session.stop.trial
        if trial and trial.check:
            return trial.expected
        if question.optional and self._chance(self._settings.skipped):
            return None
        if question.kind in ("choice", "text"):
            return self._guess(question)
        if question.kind == "side":
            return crowd.compare(block, question, *([each] for each in self._levels(session))).item()
        return crowd.rate(block, question, self._levels(session)).item()

    def _guess(self, question: Question) -> float | str:
        options: dict[str, Any] = {
            "scale": range(1, question.points + 1),
            "choice": range(1, len(question.labels) + 1),
            "side": SIDES,
            "number": [next(limit for limit in (question.low, question.high, 0) if limit is not None)],
            "text": ["A simulated answer."],
        }
        guess: float | str = options[question.kind][self._random.integers(len(options[question.kind]))]
        return guess

    def _levels(self, session: Session) -> list[Levels]:
        """Return the levels of each clip on show, or of the block's condition, or else of the participant's group."""
        design, trial, condition = self._study.design, session.stop.trial, session.planned.condition
        if trial:
            return [design.conditions[clip.condition].levels for clip in trial.clips]
        if condition:
            return [condition.levels]
        own = design.conditions[session.participant.order[0]].levels
        return [{factor.name: own[factor.name] for factor in design.factors_that_vary("between")}]

    def _interact(self, session: Session, crowd: SimulatedSample) -> None:
        """Simulate an interaction block.

        No sensor runs, so distance, smiling and facing are drawn. Everything else is measured as in a real session.
        """
        block, store, meter = session.planned.block, self._store, Meter()
        drawn = {name: round(crowd.behave(block, name, self._levels(session)).item(), 3) for name in MEASURES}
        config, donor = yoke(self._config(session), store, session.block)
        smile_interval = SMILE_SECONDS * (block.seconds or GAME_SECONDS) / max(drawn["smiling_seconds"], 0.01)
        site, delay = self._study.site_with(config, self._site), drawn.pop("response_seconds")
        player = SimulatedPlayer(
            site.scenario, self._random, delay, smile_interval, self._settings.unseen, drawn.pop("answer_seconds")
        )
        with closing(Stepper(site.engine(), [player, Scorer(store, session.block), meter])) as rig:
            for _ in virtual_steps(rig, block.seconds or math.inf):
                if player.game_over:
                    break
                if not block.seconds and rig.now > player.phase_began + LONGEST_PHASE_SECONDS:
                    raise InputError(
                        f"{self._study.path}: block '{block.name}' never leaves the phase '{player.phase}' for a "
                        "simulated participant, who can only smile, throw and press buttons; give the block seconds."
                    )
        measures = asdict(meter.measures())
        observed = dict.fromkeys(OBSERVED_TIME.values(), measures["seconds"])
        store.update(
            session.block,
            policy=policy_of(site),
            yoked_to=donor,
            config=config.model_dump_json(include={"seed", *behaviour_keys(config)}),
            **measures | observed | drawn,
        )
        for played in store.rows(RoundRow, block=session.block.id):
            if played.visitor and self._chance(self._settings.misread):
                corrections.correct(store, played, THROWS[THROWS.index(played.visitor) - self._random.integers(1, 3)])

    def _config(self, session: Session) -> SiteConfig:
        key = session.block.name, session.block.condition
        if key not in self._configs:
            self._configs[key] = self._study.behaviour(session.planned.block, session.planned.condition)
        return self._configs[key].model_copy(update={"seed": session.block.seed, "realizers": []})

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def refuse_earlier_simulation(data: Path) -> None:
    if Store.exists(data, "simulated"):
        with Store(data, "simulated") as store:
            if store.rows(ParticipantRow):
                raise InputError(f"{store.folder}: an earlier simulation is here; add --force to replace it.")


def clear_simulation(data: Path) -> None:
    if not Store.exists(data, "simulated"):
        return
    # Opening it proves that it is simulated, and not real data that somebody moved here.
    with Store(data, "simulated") as store, reporting_failure(store.folder):
        copies = find_copies(store, KINDS["simulated"]).unchanged
    delete_files([*(path for path in copies if path.is_relative_to(store.folder.resolve())), store.path])
