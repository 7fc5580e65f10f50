"""The smallest sensor of your own: each line that you type becomes a cue, such as `arrive` or `throw rock`.

Add "osc://127.0.0.1:9000" to `sensors` in config/site.toml, then run: python sensors/keyboard.py [PORT]
"""

import sys

from pythonosc.udp_client import SimpleUDPClient

if __name__ == "__main__":
    realact = SimpleUDPClient("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 9000)
    for line in sys.stdin:
        if words := line.split():
            realact.send_message("/realact/cue", words)
