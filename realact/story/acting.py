"""Acts one beat. Each is a task, which ends when the next beat may begin."""

import math
from typing import assert_never

from realact.bml.document import Direction as Offset
from realact.bml.document import Speech
from realact.bml.reader import read_block
from realact.bml.speech import natural_times
from realact.bml.timing import estimate
from realact.engine.behaviours.operator import perform
from realact.engine.behaviours.reflex import Stimulus
from realact.messages.inputs import Perform
from realact.messages.sensing import Vec3
from realact.story.agenda import Task
from realact.story.beats import Beat, Deed, Direction, Feeling, Line
from realact.story.blocking import Blocking
from realact.story.company import Company, is_an_entrance, walks_on
from realact.story.floor import ahead, heading_to, turn_between
from realact.story.news import Acted, Said
from realact.story.player import POSTURE_SECONDS, Player
from realact.story.senses import Senses

# Set by eye.
BETWEEN_LINES_SECONDS, BETWEEN_STRESSES_SECONDS, LISTENING_SECONDS = 0.45, 2.2, 2.5
FACE_SECONDS, CRY_SECONDS, JUST_STARTLED_SECONDS = 1.0, 0.25, 4.0
TURNS_AFTER_SECONDS = 0.5
"""A shout has startled its hearers before they turn to it."""
THROWING_REACH_METRES, SHORTEST_THROW_METRES = 0.45, 0.9
LISTENERS_TURN_BEYOND = math.radians(80)
LOOKS: dict[str, tuple[tuple[Offset, float, float], ...]] = {
    "away": (("DOWNLEFT", 42, 2.0),),
    "down": (("DOWN", 35, 2.0),),
    "up": (("UP", 35, 1.6),),
    "around": (("LEFT", 55, 1.1), ("RIGHT", 55, 1.3), ("UPLEFT", 20, 0.7)),
    "over": (("DOWN", 1, 0.7), ("DOWN", 45, 1.2), ("DOWN", 1, 0.9)),
}
"""The direction, degrees and seconds of each part of a look."""
_SEEN_FROM_AFAR = ("WAVE", "BECKON", "CHEER", "CLAP", "BOW")
_AIMED = ("POINT", "TOSS", "REACH", "OFFER", *_SEEN_FROM_AFAR)


class Acting:
    def __init__(self, company: Company) -> None:
        self._company, self._senses = company, Senses(company)
        self.blocking = Blocking(company, self._senses)

    def act(self, beat: Beat) -> Task:
        company = self._company
        if isinstance(beat, Feeling):
            company[beat.who].feel(beat.emotion, beat.level)
            return
        if beat.unseen:
            if isinstance(beat, Line):
                company.outputs.append(Said(beat.who, beat.text, next(iter(beat.toward), None), beat.line, unseen=True))
                yield natural_times(Speech(id="voice", text=beat.text))["end"] + BETWEEN_LINES_SECONDS
            return
        if beat.who and not company[beat.who].on_stage and not is_an_entrance(beat, beat.who):
            if beat.in_a_crowd or (isinstance(beat, Deed) and beat.action.move == "leave"):
                return
            if not walks_on(beat, beat.who):
                yield from self.blocking.enter(beat.who)
        if beat.who:
            yield company[beat.who].reacts_until - company.now
        match beat:
            case Line():
                yield from self._speak(beat)
            case Deed():
                yield from self._do(beat)
            case Direction(who=who, xml=xml):
                actor, block = company[who].actor, read_block(xml).block
                perform(actor, Perform(xml, company.now))
                yield estimate(block, actor.catalogue).duration if block else 0.0
            case _:
                assert_never(beat)

    def _speak(self, line: Line) -> Task:
        company = self._company
        speaker = company[line.who]
        addressee = self._named(line) or company.partner_of(speaker)
        company.outputs.append(Said(line.who, line.text, addressee.name if addressee else None, line.line))
        seconds = speaker.say(line.text)
        ends, listening = company.now + seconds, min(seconds, LISTENING_SECONDS)
        speaker.actor.attend("body", seconds, "speech")
        speaker.attend_to(addressee, min(seconds, 1.2), "speak")
        if addressee:
            speaker.partner, addressee.partner = addressee, speaker
            self._turn(speaker, addressee)
            self._turn(addressee, speaker)
        for listener in self._senses.hearers("speech", speaker.walker.eyes(company.now), speaker):
            listener.attend_to(speaker, listening, "listen")
            if listener is not addressee and line.toward == ():
                self._turn(listener, speaker, LISTENERS_TURN_BEYOND)
        while ends - company.now > 1.0:
            company[line.who].stress()
            yield min(BETWEEN_STRESSES_SECONDS, ends - company.now)
        yield ends - company.now + BETWEEN_LINES_SECONDS

    def _turn(self, player: Player, to: Player, beyond: float = 0.6) -> None:
        if not (player.has_turned_away or player.is_walking):
            self._company.agenda.start(self.blocking.turn(player.name, to.walker.spot, beyond), TURNS_AFTER_SECONDS)

    def _do(self, deed: Deed) -> Task:
        company, action, other = self._company, deed.action, self._named(deed)
        company.outputs.append(Acted(deed.who or None, deed.name, deed.line))
        if not deed.who:
            yield from self._happen(deed, None, other)
            yield action.pause
            return
        player = company[deed.who]
        other = other or (company.partner_of(player) if action.mutual else None)
        player.partner = other or player.partner
        if action.face:
            player.express(action.face)
        if action.posture:
            player.hold(action.posture)
        least = [action.pause, FACE_SECONDS * bool(action.face), POSTURE_SECONDS * bool(action.posture)]
        tasks = [iter([max(*least, player.move_head(action.head) if action.head else 0.0)]), self._gesture(deed, other)]
        tasks += [self.blocking.move(deed, other)] if action.move else []
        tasks += [self._look(deed, other)] if action.look or (other and not action.move) else []
        yield tasks

    def _look(self, deed: Deed, other: Player | None) -> Task:
        company, look = self._company, deed.action.look
        player = company[deed.who]
        if other:
            player.has_turned_away &= look not in ("at", "stare")
            player.attend_to(other)
        for direction, degrees, seconds in LOOKS.get(look, ()):
            company[deed.who].look_aside(direction, degrees, seconds + 0.1)
            player.looks_until = company.now + seconds
            yield seconds
        if look not in LOOKS and (aim := self._aim(deed, other)):
            seconds = 3.0 if look == "stare" else 1.6
            player.look(aim, seconds, "script")
            player.looks_until = company.now + seconds
            if look:
                yield [iter([0.7 * seconds]), self._turn_if_behind(deed.who, aim, 1.6)]

    def _gesture(self, deed: Deed, other: Player | None) -> Task:
        company, action = self._company, deed.action
        aim = self._aim(deed, other) if action.gesture in _AIMED else None
        if action.event == "touch" and other:
            yield from self.blocking.reach(deed.who, other.name, deed.pace, action.mutual)
            if action.mutual and action.gesture:
                company[other.name].gesture(action.gesture, deed.pace, None, mutual=True)
        elif aim:
            yield from self._turn_if_behind(deed.who, aim, 0.5 if action.event else 1.4)
        if action.event == "throw" and other:
            yield company[other.name].busy_seconds
        player = company[deed.who]
        times = {"stroke": CRY_SECONDS * bool(action.event), "relax": 0.0}
        if action.gesture:
            times = player.gesture(action.gesture, deed.pace, aim, action.mutual)
        if action.gesture == "POINT":
            player.pointed_at = deed.place
        if action.gesture in _SEEN_FROM_AFAR:
            company.agenda.start(self._senses.show(deed.who, deed.name), times["stroke"])
        yield times["stroke"]
        yield [iter([times["relax"] - times["stroke"]]), self._happen(deed, company[deed.who], other)]

    def _happen(self, deed: Deed, doer: Player | None, other: Player | None) -> Task:
        company, senses, event = self._company, self._senses, deed.action.event
        if not event:
            return
        x, z = company.point(deed.place) if deed.place else (company.floor.half_width + 1, company.floor.back)
        origin = doer.walker.eyes(company.now) if doer else (x, 1.4, z)
        under = [name for name in deed.toward if company[name].on_stage]
        if event == "fall" and under and not doer:
            yield max(company[name].busy_seconds for name in under)
            yield senses.drop(under)
        elif event in ("cry", "crash", "fall"):
            yield senses.noise("cry" if event == "cry" else "crash", origin, doer)
        elif event == "touch" and doer and other:
            yield senses.touch(doer, company[other.name])
        elif event == "throw" and other:
            reach = min(THROWING_REACH_METRES, math.dist(origin[::2], other.walker.spot) - SHORTEST_THROW_METRES)
            hand = ahead(origin[::2], doer.placing[2], reach) if doer else self._in_front_of(other)
            yield from senses.throw((hand[0], 1.3, hand[1]), other.name, doer)
        elif event == "startle" and doer and company.now > doer.reacts_until + JUST_STARTLED_SECONDS:
            source = other or company.partner_of(doer)
            x, z = source.walker.spot if source else self._in_front_of(doer)
            yield senses.startle(doer, Stimulus("noise", (x, 1.5, z), target=doer.target((x, 1.5, z))), source)

    def _turn_if_behind(self, name: str, aim: Player | Vec3, radians: float) -> Task:
        player = self._company[name]
        spot = aim.walker.spot if isinstance(aim, Player) else (aim[0], aim[2])
        if not player.is_walking and turn_between(player.placing[2], heading_to(player.walker.spot, spot)) > radians:
            yield from self.blocking.turn(name, spot, 0.2)

    def _aim(self, deed: Deed, other: Player | None) -> Player | Vec3 | None:
        if other or not deed.place:
            return other or self._company.partner_of(self._company[deed.who])
        x, z = self._company.direction(deed.place, self._company[deed.who])
        return x, 1.5, z

    def _named(self, beat: Deed | Line) -> Player | None:
        return next((player for name in beat.toward if (player := self._company[name]).on_stage), None)

    @staticmethod
    def _in_front_of(player: Player) -> tuple[float, float]:
        return ahead(player.walker.spot, player.placing[2] + 0.6, 4.0)
