"""Lets visitors talk with the character, through any OpenAI-compatible chat endpoint.

realact run examples/conversation.toml --download
python examples/conversation.py --endpoint http://127.0.0.1:8080/v1 --model NAME

What visitors say is sent to that endpoint, and forgotten here when they leave. Put its key, if any, in CHAT_API_KEY.
"""

import argparse
import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass

import aiohttp

import realact

ROLE = "You are Ada, a virtual guide in a museum."
MANNER = "Your words are spoken aloud, so answer in one or two short sentences of plain text."
OPENING, APOLOGY = "What would you like to know?", "Sorry, I cannot answer that just now."
TRAIT_WORDS = (
    ("practical", "curious"),
    ("easygoing", "precise"),
    ("reserved", "outgoing"),
    ("blunt", "warm"),
    ("calm", "nervous"),
)
"""The low and the high end of each trait, in the order O, C, E, A, N."""
REMEMBERED_MESSAGES = 12

Message = dict[str, str]


def system_prompt(character: realact.Client, role: str) -> str:
    """Describe the character as it is now, so that its words suit its face and body."""
    traits = zip(TRAIT_WORDS, character.personality.ocean, strict=True)
    words = [pair[value > 0] for pair, value in traits if abs(value) >= 0.3] or ["even-tempered"]
    mood = "cheerful" if character.valence > 0.25 else "downcast" if character.valence < -0.25 else "at ease"
    return f"{role} You are {' and '.join(words)}, and you feel {mood}. {MANNER}"


@dataclass
class ChatModel:
    """A model behind an OpenAI-compatible endpoint."""

    session: aiohttp.ClientSession
    endpoint: str
    name: str

    async def reply(self, prompt: str, history: list[Message]) -> AsyncIterator[str]:
        """Yield the reply's pieces as they come, and add them to the `history`."""
        messages = [{"role": "system", "content": prompt}, *history]
        request = {"model": self.name, "messages": messages, "stream": True, "max_tokens": 80}
        history.append(reply := {"role": "assistant", "content": ""})
        async with self.session.post(f"{self.endpoint.rstrip('/')}/chat/completions", json=request) as response:
            if not response.ok or response.content_type != "text/event-stream":
                raise aiohttp.ClientError(f"status {response.status}: {await response.text():.300}")
            async for line in response.content:
                data = line.removeprefix(b"data:").strip()
                event = json.loads(data) if data.startswith(b"{") else {}
                if "error" in event:
                    raise aiohttp.ClientError(event["error"])
                for choice in event.get("choices", ()):
                    if piece := choice.get("delta", {}).get("content"):
                        reply["content"] += piece
                        yield piece


async def converse(character: realact.Client, model: ChatModel, role: str = ROLE) -> None:
    """Talk with the next visitor until they leave."""
    await character.visitor()
    history: list[Message] = []
    opening = OPENING
    while character.has_visitor:
        heard, opening = await character.listen(opening, timeout=60), ""
        if not heard:
            continue
        history = [*history[-REMEMBERED_MESSAGES:], {"role": "user", "content": heard}]
        try:
            # People look away while they think, which also covers the wait for the model.
            await character.say(model.reply(system_prompt(character, role), history), look="away")
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            print(f"{model.endpoint} failed: {error or 'it took too long'}", file=sys.stderr)
            del history[-2:]
            await character.say(APOLOGY)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--endpoint", required=True, help="the chat endpoint's address, up to and including /v1")
    parser.add_argument("--model", required=True, help="the model's name there")
    parser.add_argument("--role", default=ROLE, help="who the character is, and what it knows")
    parser.add_argument("--stage", default="http://127.0.0.1:8770", help="the address that `realact run` prints")
    options = parser.parse_args()
    headers = {"Authorization": f"Bearer {key}"} if (key := os.environ.get("CHAT_API_KEY")) else {}
    patience = aiohttp.ClientTimeout(sock_connect=5, sock_read=20)
    async with aiohttp.ClientSession(headers=headers, timeout=patience) as session:
        while True:
            try:
                async with realact.connect(options.stage) as character:
                    while True:
                        await converse(character, ChatModel(session, options.endpoint, options.model), options.role)
            except realact.RunError as error:
                print(error, file=sys.stderr)
                await asyncio.sleep(3)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(main())
