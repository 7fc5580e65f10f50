"""Reads BML text into blocks. It never raises: whatever it cannot use becomes a warning that names the cause.

As BML 1.0 asks, a faulty behaviour or constraint is dropped alone, or with its block if it is required.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice, repeat
from typing import Literal, get_args

from realact.bml import document as bml
from realact.bml import feedback, limits
from realact.bml.elements import READERS, UnsupportedError, read_behaviour, read_names, read_time
from realact.bml.feedback import BmlWarning
from realact.bml.framing import Message, TooLargeError, XmlFramer
from realact.bml.tree import Node, parse
from realact.bml.writer import CORE

_COMPOSITIONS: dict[str, bml.Composition] = {name: name for name in get_args(bml.Composition)} | {"BLEND": "MERGE"}
_RELATIONS: dict[str, Literal["synchronize", "before", "after"]] = {
    "synchronize": "synchronize",
    "synchronise": "synchronize",
    "before": "before",
    "after": "after",
}
_APPEND_AFTER = re.compile(r"APPEND[-_]AFTER\((.*)\)", re.IGNORECASE)
_WRITTEN_ID = re.compile(r"""<(?:\w+:)?bml\s(?:[^<>]{0,500}?\s)?id\s*=\s*["']([^"'<>]+)["']""")


@dataclass(frozen=True, slots=True)
class Reading:
    """The result of reading one block, with its warnings.

    `block` is None if there is nothing to perform. `malformed` says that the text was not even XML.
    """

    id: str
    block: bml.Block | None
    warnings: tuple[BmlWarning, ...] = ()
    malformed: bool = False


def read_block(xml: str, default_id: str = "bml1") -> Reading:
    """Read text that should hold one block. It gets `default_id` if its dialect allows it to have no id."""
    first, *others = _read(xml, repeat(default_id))
    if others:
        faulty = next((each for each in (first, *others) if each.malformed), None)
        return faulty or _refused(first.id, f"there are {len(others) + 1} blocks here; send one at a time.")
    return first


def read_blocks(text: str) -> list[Reading]:
    """Read every block in `text`, giving at least one reading. They may be consecutive or share any wrapper."""
    written = set(_WRITTEN_ID.findall(text))
    return _read(text, (name for number in count(1) if (name := f"bml{number}") not in written))


def _read(text: str, spare_ids: Iterator[str]) -> list[Reading]:
    try:
        messages = _messages(text)
    except TooLargeError as error:
        return [_refused(next(spare_ids), f"{error}; split it.", malformed=True)]
    readings: list[Reading] = []
    loose = Node("bml", 1, {})
    for message in messages:
        try:
            root = parse(message.xml, message.line)
        except ValueError as error:
            written = _WRITTEN_ID.search(message.xml)
            readings.append(_refused(written[1] if written else next(spare_ids), str(error), malformed=True))
            continue
        if root.name == "act":
            _make_gazes_stay(root)
        if blocks := list(root.find("bml")):
            readings += [_BlockReader(node, spare_ids, wrapped=node is not root).read() for node in blocks]
        elif root.name in (*READERS, "required", "constraint"):
            loose.content.append(root)
        else:
            problem = f"line {root.line}: <{root.tag:.60}> is not BML; put behaviours inside <bml id=...>."
            readings.append(_refused(next(spare_ids), problem, malformed=True))
    # Behaviours on their own are a block, but not those that a broken block has left lying around.
    if loose.content and not any(reading.malformed for reading in readings):
        readings.append(_BlockReader(loose, spare_ids, wrapped=True).read())
    return readings or [_refused(next(spare_ids), "there is no <bml> element.", malformed=True)]


def _messages(text: str) -> list[Message]:
    framer = XmlFramer(always_utf8=True)
    messages = list(islice(framer.messages(text.encode(errors="replace")), limits.MAX_OPEN_BLOCKS + 1))
    if len(messages) > limits.MAX_OPEN_BLOCKS:
        raise TooLargeError(f"there are more than {limits.MAX_OPEN_BLOCKS} blocks")
    return [*messages, rest] if (rest := framer.unfinished()) else messages


def _make_gazes_stay(act: Node) -> None:
    """Turn each gaze with no end into a gaze shift, which is what it means in SmartBody."""
    for gaze in act.find("gaze"):
        if not gaze.get("relax", "end"):
            gaze.name = "gazeshift"


def _refused(block: str, problem: str, *, malformed: bool = False) -> Reading:
    return Reading(block, None, (BmlWarning(block, feedback.PARSING_FAILURE, problem),), malformed)


class _BlockReader:
    def __init__(self, root: Node, spare_ids: Iterator[str], *, wrapped: bool) -> None:
        self._root = root
        self._wrapped = wrapped
        self._standard = CORE in root.written.values()
        self._id = root.get("id") or next(spare_ids)
        self._warnings: list[BmlWarning] = []
        self._behaviours: dict[str, bml.Timed] = {}
        self._constraints: list[bml.Constraint] = []
        self._unsupported: set[str] = set()

    def read(self) -> Reading:
        try:
            block = self._header()
            parts = list(self._parts(self._root, required=False))
            self._check_size(parts)
        except ValueError as error:
            return _refused(self._id, f"line {self._root.line}: {error}")
        self._warn_of_attributes(self._root, self._id)
        for (node, required), name in zip(parts, self._names([node for node, _ in parts]), strict=True):
            try:
                self._add(node, name, required=required)
            except ValueError as error:
                self._warn_of_part(node, name, error, required=required)
                if required:
                    return Reading(self._id, None, (*self._warnings, feedback.block_dropped(self._id, name)))
        timed = self._from_zero(list(self._behaviours.values()))
        block = replace(
            block,
            behaviours=tuple(each for each in timed if not isinstance(each, bml.BlockCommand)),
            commands=tuple(each for each in timed if isinstance(each, bml.BlockCommand)),
            constraints=tuple(self._constraints),
        )
        return Reading(self._id, block, tuple(self._warnings))

    def _header(self) -> bml.Block:
        root = self._root
        # Greta and SmartBody need no id. BML 1.0 and its drafts do.
        if not root.get("id") and (self._standard or not (self._wrapped or root.children)):
            raise ValueError('the block has no id; write <bml id="bml1">.')
        root.accept("reaction_duration", "reaction_type", "social_attitude")
        after = read_names(root, "appendAfter", "chunkAfter")
        composition: bml.Composition | None = None
        if listed := _APPEND_AFTER.fullmatch(root.get("composition") or ""):
            after += tuple(name.strip() for name in listed[1].split(","))
        else:
            composition = root.choice(_COMPOSITIONS, "composition")
        return bml.Block(
            self._id,
            composition=composition or "MERGE",
            character=root.get("characterId", "character"),
            interrupts=read_names(root, "interrupt"),
            after=after,
            preplan=bool(root.choice({"true": True, "false": False}, "preplan")),
            activates=read_names(root, "onStart"),
        )

    def _parts(self, parent: Node, *, required: bool) -> Iterator[tuple[Node, bool]]:
        for node in parent.children:
            if node.name == "required":
                yield from self._parts(node, required=True)
            elif node.name == "constraint" and node.children:
                yield from ((part, required) for part in node.children if part.name != "description")
            else:
                yield node, required

    def _check_size(self, parts: list[tuple[Node, bool]]) -> None:
        for kind, names in (("behaviours", READERS), ("constraints", _RELATIONS)):
            if sum(node.name in names for node, _ in parts) > limits.MAX_BEHAVIOURS:
                raise ValueError(f"the block has more than {limits.MAX_BEHAVIOURS} {kind}; split it.")

    def _names(self, nodes: list[Node]) -> Iterator[str]:
        """Yield an id for each part. Outside BML 1.0, people leave ids out and use them twice."""
        written = {node.get("id") for node in nodes}
        numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(1))
        for node in nodes:
            name = node.get("id")
            if name is None or (name in self._behaviours and not self._standard):
                stem = f"{name}_" if name else node.name
                name = next(new for number in numbers[stem] if (new := f"{stem}{number}") not in written)
            yield name

    def _add(self, node: Node, name: str, *, required: bool) -> None:
        if node.name in _RELATIONS:
            self._constraints.append(replace(self._constraint(node), required=required))
            return
        if name in self._behaviours:
            raise ValueError(f"the id '{name}' is used twice; rename one.")
        self._behaviours[name] = replace(read_behaviour(node, name, self._id), required=required)
        self._warn_of_attributes(node, f"{self._id}:{name}")

    def _constraint(self, node: Node) -> bml.Constraint:
        relation = _RELATIONS[node.name]
        syncs = tuple(read_time(each.require("ref"), self._id) for each in node.find("sync"))
        if relation != "synchronize":
            return bml.Constraint(relation, syncs, read_time(node.require("ref"), self._id))
        drafts_ref = node.get("ref")
        return bml.Constraint(relation, (read_time(drafts_ref, self._id), *syncs) if drafts_ref else syncs)

    def _from_zero(self, behaviours: list[bml.Timed]) -> list[bml.Timed]:
        """Shift the times so that none is negative. Greta counts from the first word, so a lead-in is negative."""
        times = [time for each in behaviours for time in each.sync.values() if isinstance(time, float)]
        lead = -min(times, default=0.0)
        if self._standard or lead <= 0:
            return behaviours
        return [
            replace(
                each,
                sync={name: at + lead if isinstance(at, float) else at for name, at in each.sync.items()},
            )
            for each in behaviours
        ]

    def _warn_of_part(self, node: Node, name: str, error: ValueError, *, required: bool) -> None:
        kind = feedback.PARSING_FAILURE
        if isinstance(error, UnsupportedError):
            if node.tag in self._unsupported and not (node.get("id") or required):
                return
            self._unsupported.add(node.tag)
            custom = ":" in node.tag or "xmlns" in node.written
            kind = feedback.CUSTOM_BEHAVIOUR_NOT_SUPPORTED if custom else feedback.BEHAVIOR_TYPE_NOT_SUPPORTED
        self._warnings.append(BmlWarning(f"{self._id}:{name}", kind, f"line {node.line}: {error}"))

    def _warn_of_attributes(self, node: Node, name: str) -> None:
        if unknown := node.not_understood():
            detail = f"line {node.line}: <{node.tag}> plays without {', '.join(unknown):.200} (not supported)."
            self._warnings.append(BmlWarning(name, feedback.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, detail))
