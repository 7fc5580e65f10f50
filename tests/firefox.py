"""Drives the machine's own Firefox over WebDriver BiDi, since Playwright needs a build of its own."""

import asyncio
import json
from base64 import b64decode
from contextlib import asynccontextmanager

import aiohttp
from support import need_program

# With no name lookups and no proxy, Firefox can call none of its maker's services.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "webgl.force-enabled": True}
PATIENCE_SECONDS = 180


class Tab:
    """A Firefox tab. `errors` are those that the page has thrown."""

    def __init__(self, socket):
        self._socket, self._context, self.errors = socket, None, []

    async def open(self, url):
        await self._call("session.new", capabilities={})
        await self._call("session.subscribe", events=["log.entryAdded"])
        self._context = (await self._call("browsingContext.getTree"))["contexts"][0]["context"]
        await self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    async def evaluate(self, expression):
        target = {"context": self._context}
        answer = await self._call("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    async def wait_for(self, selector, text=""):
        found = f"document.querySelector({json.dumps(selector)})?.textContent.includes({json.dumps(text)})"
        while not await self.evaluate(found):  # noqa: ASYNC110 (there is no event to wait on)
            await asyncio.sleep(0.05)

    async def press(self, key):
        await self._perform("key", {"type": "keyDown", "value": key}, {"type": "keyUp", "value": key})

    async def click(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        box = json.loads(await self.evaluate(f"JSON.stringify({element}.getBoundingClientRect())"))
        move = {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        await self._perform("pointer", move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})

    async def screenshot(self):
        return b64decode((await self._call("browsingContext.captureScreenshot", context=self._context))["data"])

    async def _perform(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        await self._call("input.performActions", context=self._context, actions=[source])

    async def _call(self, method, **params):
        await self._socket.send_json({"id": 1, "method": method, "params": params})
        while (message := await self._socket.receive_json())["type"] == "event":
            if message["params"]["type"] == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@asynccontextmanager
async def firefox_tab(profile, url, environment):
    """Show `url` with its files in the new folder `profile`. WebGL needs the `environment` of a desktop."""
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    flags = "--no-remote", "--remote-debugging-port=0", "--profile", profile
    process = await asyncio.create_subprocess_exec(
        need_program("firefox-esr"), *flags, stderr=asyncio.subprocess.PIPE, env=environment | {"HOME": str(profile)}
    )
    try:
        async with asyncio.timeout(PATIENCE_SECONDS), aiohttp.ClientSession() as session:
            while b"BiDi listening" not in (line := await process.stderr.readline()):
                assert line, "Firefox ended"
            async with session.ws_connect(f"{line.split()[-1].decode()}/session", max_msg_size=0) as socket:
                tab = Tab(socket)
                await tab.open(url)
                yield tab
    finally:
        process.terminate()
        await process.wait()
