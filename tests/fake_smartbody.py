"""A stand-in for SmartBody with Brad, held to recorded exchanges with the real one.

The real one skips what it cannot use and mostly still answers "end complete". This one answers alike, but also
adds a line to `rejections` each time, and for anything that would have been run as Python or opened as a file.
"""

import math
import re
from dataclasses import dataclass, field
from xml.dom import minidom
from xml.parsers import expat

DELAY = 0.3
FRAME = 1 / 60
SYNCS = ("start", "ready", "stroke_start", "stroke", "stroke_end", "relax", "end")
SIDED_UNITS, UNSIDED_UNITS = {1, 2, 4, 12, 45}, {5, 6, 7, 10, 25, 26}
DIRECTIONS = ("RIGHT", "UPRIGHT", "UP", "UPLEFT", "LEFT", "DOWNLEFT", "DOWN", "DOWNRIGHT")
JOINTS = ("BACK", "CHEST", "NECK", "EYES")
CLIPS_OF_BOTH = """
    ArmStretch01 BeatHighBt01 BeatHighLf01 BeatLowBt01 BeatLowLf01 BeatLowRt01 BeatMidBt01 BeatMidLf01 ChopLf01
    Contemplate01 IndicateLeftLf01 IndicateRightRt01 MeLf01 NegativeBt01 OfferBoth01 OfferLf01 PleaBt02 PointLf01
    ScratchChest01 ScratchHeadLf01 ScratchTempleLf01 ShoulderStretch01 Shrug01 SqueezeHand01 Think01 TouchHands01
    WeightShift01 WeightShift02 YouLf01"""
BRAD_CLIPS = {f"ChrBrad@Idle01_{name}" for name in f"{CLIPS_OF_BOTH} BeatFistMidLf01 StopBt01 SurroundBt01".split()}
RACHEL_CLIPS = {f"ChrRachel_ChrBrad@Idle01_{name}" for name in CLIPS_OF_BOTH.split()}
IDLES = {"ChrBrad@Idle01", "ChrBrad@Idle02", "ChrBrad@Idle03"}
# Shrug01's, which stand for every clip's.
CLIP_TIMES = {"start": 0.0, "stroke": 1.017, "end": 2.5}
# Seen on the real one: how long after its stroke a clip has its hand shape, and how long a clip takes to cover another.
LATE_SHAPES = {"PointLf01": 0.1}
COVER_SECONDS = 0.25
ATTRIBUTES = {
    "gaze": {"target", "direction", "angle", "sbm:joint-range", "sbm:joint-speed"},
    "head": {"type", "amount", "repeats", "velocity"},
    "face": {"type", "au", "side", "amount"},
    "animation": {"name", "speed"},
    "body": {"posture"},
    "sbm:interrupt": {"act"},
    "sbm:event": {"message"},
}


class IgnoredError(Exception):
    pass


class FailedError(Exception):
    pass


@dataclass
class Performed:
    """One behaviour, with its sync points on the stand-in's clock."""

    message: str
    tag: str
    attributes: dict
    times: dict
    children: dict = field(default_factory=dict)

    @property
    def shaped(self):
        """When a clip's hand has its shape."""
        return self.times["stroke"] + LATE_SHAPES.get(self.attributes["name"].rpartition("_")[2], 0.0)


class SmartBody:
    def __init__(self, character="ChrBrad", clips=BRAD_CLIPS):
        self.character, self.clips = character, clips
        self.pawns, self.rejections, self.performed = {}, [], []
        self._due = []

    def next_due(self):
        return min([time for time, _ in self._due], default=math.inf)

    def take(self, now):
        """The messages that it has sent by `now`, each with its time."""
        sent = []
        while self.next_due() <= now:
            self._due.sort(key=lambda due: due[0])
            time, message = self._due.pop(0)
            if message.startswith("interrupt "):
                self._interrupt(time, message.removeprefix("interrupt "))
            else:
                sent.append((time, message))
        return sent

    def receive(self, now, message):
        """`message` is decoded."""
        match message.split(maxsplit=4):
            case ["vrAllCall"]:
                self._due += [(now, "vrComponent sbm"), (now, f"vrComponent sbm {self.character}")]
            case ["vrSpeak", self.character, _, name, xml] | ["vrAgentBML", self.character, name, "request", xml]:
                self._request(now, name, xml)
            case ["sbm", *_]:
                self._command(now, message)
            case _:
                self.rejections.append(f"ignored: {message}")

    def degrees(self, now=math.inf):
        """Where eyes, skull and chest have come to rest: (to its left, up) for each."""
        holders = {}
        for gaze in sorted((each for each in self.performed if each.tag == "gaze"), key=lambda g: g.times["start"]):
            if gaze.times["start"] <= now:
                holders |= dict.fromkeys(_joints(gaze.attributes), gaze)
        left, up = self._aim(holders["BACK"]) if "BACK" in holders else (0.0, 0.0)
        bias = float(holders["BACK"].children.get("sbm:back", {}).get("pitch", 0)) if "BACK" in holders else 0.0
        chest = left, up - 0.75 * bias
        skull = tuple(0.75 * angle for angle in self._aim(holders["NECK"])) if "NECK" in holders else chest
        eyes = self._aim(holders["EYES"]) if "EYES" in holders else skull
        return {"eyeball_left": eyes, "skullbase": skull, "spine3": chest}

    def _aim(self, gaze):
        x, y, z = self.pawns[gaze.attributes["target"]]
        left, up = math.degrees(math.atan2(x, z)), math.degrees(math.atan2(y - 1.65, math.hypot(x, z)))
        if direction := gaze.attributes.get("direction"):
            turn, angle = math.radians(45 * DIRECTIONS.index(direction)), float(gaze.attributes.get("angle", 30))
            left, up = left - angle * math.cos(turn), up + angle * math.sin(turn)
        return left, up if _can_look_up(gaze) else min(up, 0.0)

    def _command(self, now, message):
        match message.split()[1:]:
            case ["pawn", name, "init", "loc", x, y, z]:
                self.pawns.setdefault(name, (float(x), float(y), float(z)))
            case ["set", "pawn", name, "world_offset", "x", x, "y", y, "z", z] if name in self.pawns:
                self.pawns[name] = float(x), float(y), float(z)
            case ["bp", "interrupt", self.character, act, _]:
                self._interrupt(now, act)
            case _:
                self.rejections.append(f"unknown command: {message}")

    def _ending(self, name):
        return next((due for due in self._due if due[1].startswith(f"vrAgentBML {self.character} {name} end")), None)

    def _interrupt(self, now, act):
        character, _, name = act.partition("|")
        if character == self.character and (ending := self._ending(name)):
            self._due.remove(ending)
            self._due.append((now, f"vrAgentBML {character} {name} end interrupted"))
        else:
            self.rejections.append(f"nothing to interrupt: {act}")

    def _request(self, now, name, xml):
        about = f"vrAgentBML {self.character} {name}"
        if self._ending(name):
            self.rejections.append(f"the id {name} is still running")
            return
        try:
            performed = self._read(now, name, xml)
        except FailedError as error:
            self.rejections.append(f"{name}: {error}")
            self._due += [(now, f"vrSpeakFailed {self.character} RECIPIENT {name} {error}")]
            self._due += [(now, f"{about} end error {error}")]
            return
        self.performed += performed
        persistent = any(each.tag == "body" or math.isinf(each.times["end"]) for each in performed)
        start = min([each.times["start"] for each in performed], default=now + FRAME)
        end = max([start, *[time for each in performed for time in each.times.values() if math.isfinite(time)]])
        self._due += [(start, f"{about} start"), (end, f"{about} end complete" + " persistent" * persistent)]
        for each in performed:
            if each.tag == "sbm:interrupt":
                too_soon = each.times["stroke"] < now + DELAY + COVER_SECONDS - FRAME
                if too_soon and any(other.tag == "animation" for other in performed):
                    self.rejections.append(f"{name}: the wrist jumps, as a clip is cut before the next covers it")
                self._due.append((each.times["stroke"], f"interrupt {each.attributes['act']}"))
            elif each.tag == "sbm:event":
                self._due.append((each.times["stroke"], f"sbm {each.attributes['message']}"))

    def _read(self, now, name, xml):
        if not xml.startswith("<") or not xml.isascii():
            raise FailedError("opened as a file name, or mangled")
        try:
            # Prefixes are only part of a name to it, so they need not be declared.
            root = minidom.parseString(re.sub(r"(?<=[< /])sbm:", "sbm__", xml)).documentElement
        except expat.ExpatError as error:
            raise FailedError("XML parser returned NULL document.") from error
        blocks = [child for child in _children(root) if child.tagName == "bml"]
        if not blocks:
            raise FailedError("No BML element found.")
        performed, earlier = [], {}
        for child in _children(blocks[0]):
            required = child.tagName == "required"
            for element in _children(child) if required else [child]:
                try:
                    performed.append(self._behaviour(now, name, element, earlier))
                except IgnoredError as error:
                    self.rejections.append(f"{name}: {error}: {element.toxml()}")
                    if required:
                        which = f"<{element.tagName}> (behavior #{len(performed) + 1})"
                        raise FailedError(f"BML::BmlException: Required behavior {which} failed to parse.") from error
        return performed

    def _behaviour(self, now, name, element, earlier):
        tag, attributes = _name(element.tagName), _attributes(element)
        if tag == "speech":
            which = f'"BML_{self.character}_{name}_#1_<speech>_"{attributes.get("id")}""'
            raise FailedError(
                f'BML::ParsingException: No voice defined for actor "{self.character}".  '
                f"Cannot perform behavior {which}."
            )
        if tag not in ATTRIBUTES:
            raise IgnoredError("unknown element")
        children = {_name(child.tagName): _attributes(child) for child in _children(element)}
        performed = Performed(name, tag, attributes, {}, children)
        natural = self._natural_times(performed)
        if unknown := attributes.keys() - ATTRIBUTES[tag] - {"id", *SYNCS}:
            self.rejections.append(f"{name}: unknown attributes {unknown}")
        given = {}
        for sync in filter(attributes.__contains__, SYNCS):
            if (seconds := _seconds(attributes[sync], earlier)) is None:
                self.rejections.append(f"{name}: dropped the reference {attributes[sync]}")
            else:
                given[sync] = seconds
        if list(given.values()) != sorted(set(given.values())) or min(given.values(), default=0) < 0:
            self.rejections.append(f"{name}: sync points out of order: {given}")
        anchor, at = next(iter(given.items()), ("start", 0.0))
        offset = max(0.0, at - natural.get(anchor, 0.0))
        times = {sync: time + offset for sync, time in natural.items()}
        if len(given) > 1:
            times = {"start": times["start"], **given}
            times.setdefault("end", max(times.values()))
        earlier[attributes.get("id")] = times
        performed.times = {sync: now + DELAY + time for sync, time in times.items()}
        return performed

    def _natural_times(self, behaviour):
        attributes = behaviour.attributes
        match behaviour.tag:
            case "gaze":
                self._check_gaze(behaviour)
                return {"start": 0.0, "end": math.inf}
            case "head" if attributes.get("type", "").upper() in ("NOD", "SHAKE", "TOSS", "WIGGLE", "WAGGLE"):
                velocity = float(attributes.get("velocity", 1))
                return {"start": 0.0, "stroke": 0.75 / velocity, "end": float(attributes.get("repeats", 1)) / velocity}
            case "face" if attributes.get("type") == "facs":
                sided = attributes.get("side", "BOTH").upper() != "BOTH"
                if int(attributes["au"]) in (SIDED_UNITS if sided else SIDED_UNITS | UNSIDED_UNITS):
                    return {"start": 0.0, "end": 1.0}
            case "animation" if attributes.get("name") in self.clips:
                return {sync: time / float(attributes.get("speed", 1)) for sync, time in CLIP_TIMES.items()}
            case "body" if attributes.get("posture") in IDLES:
                return {"start": 0.0, "end": 1.0}
            case "sbm:interrupt":
                return {"start": 0.0, "stroke": 0.0, "end": 0.5}
            case "sbm:event":
                self.rejections.append(f"run as a command: {attributes['message']}")
                return {"start": 0.0, "stroke": 0.0, "end": 0.0}
        raise IgnoredError("the character cannot do this")

    def _check_gaze(self, gaze):
        direction = gaze.attributes.get("direction")
        if gaze.attributes.get("target") not in self.pawns:
            raise IgnoredError("unknown target")
        if direction not in (None, *DIRECTIONS) or ("angle" in gaze.attributes and not direction):
            raise IgnoredError("no such direction")
        if "end" in gaze.attributes:
            self.rejections.append("a gaze does not end by itself")
        if direction and "UP" in direction and not _can_look_up(gaze):
            self.rejections.append("a gaze with no child for one of its joints cannot look up")


def _joints(attributes):
    named = [JOINTS.index(name) for name in attributes.get("sbm:joint-range", "BACK EYES").upper().split()]
    return JOINTS[min(named) : max(named) + 1]


def _can_look_up(gaze):
    return any(f"sbm:{joint.lower()}" in gaze.children for joint in _joints(gaze.attributes))


def _seconds(text, earlier):
    if ":" not in text:
        return float(text)
    found = re.fullmatch(r"(\w+):(\w+)([-+][\d.]+)?", text)
    time = found and earlier.get(found[1], {}).get(found[2])
    return None if time is None else time + float(found[3] or 0)


def _name(parsed):
    return parsed.replace("sbm__", "sbm:")


def _attributes(element):
    return {_name(name): value for name, value in element.attributes.items()}


def _children(element):
    return [child for child in element.childNodes if child.nodeType == child.ELEMENT_NODE]
