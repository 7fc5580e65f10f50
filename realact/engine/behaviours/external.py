"""Passes another program's BML on to the stage, once the voice has timed its speech."""

from collections.abc import Callable
from dataclasses import replace

from realact.bml.document import Block
from realact.bml.reader import read_block
from realact.bml.speech import speeches
from realact.bml.timing import estimate
from realact.engine.behaviours.actor import Actor
from realact.engine.behaviours.speaker import unauthored
from realact.messages.inputs import ExternalBlock

SOURCE = "external"


def take_voiced(
    waiting: list[ExternalBlock], voice: Callable[[Block], tuple[Block, bool]]
) -> list[tuple[ExternalBlock, Block | None]]:
    """Take the blocks that need not wait for the voice, keeping each client's order. Only speech is read."""
    taken, blocked = [], set()
    for message in list(waiting):
        if message.client in blocked:
            continue
        block = read_block(message.xml).block if "speech" in message.xml.lower() or "REPLACE" in message.xml else None
        block, is_complete = voice(block) if block else (None, True)
        if is_complete:
            waiting.remove(message)
            voicings = tuple((each.id, each.voicing) for each in speeches(block) if each.voicing) if block else ()
            taken.append((replace(message, voicings=voicings), block))
        else:
            blocked.add(message.client)
    return taken


def pass_on(actor: Actor, waiting: list[ExternalBlock]) -> None:
    """Report the blocks that are ready. Their speech takes the character's voice, and is accompanied like its own."""
    scheduler = actor.state.scheduler
    for message, block in take_voiced(waiting, actor.speaker.voice):
        actor.report(message)
        if block is None or block.preplan:
            continue
        earlier = [each for each in scheduler.live if each.request.source == SOURCE]
        follows = block.composition == "APPEND" or bool(block.after)
        if block.composition == "REPLACE" or (speeches(block) and not follows):
            actor.speaker.hush(SOURCE)
        elif speeches(block):
            actor.speaker.hush(SOURCE, scheduler.lines(besides=SOURCE))
        if speeches(block):
            start = max([actor.now, *(each.until for each in earlier if follows)])
            name = scheduler.reserve(SOURCE, "voice", start + estimate(block, actor.catalogue).duration)
            actor.speaker.begin(replace(block, id=name), SOURCE, unauthored(block.behaviours), start)
    actor.stirred = True
