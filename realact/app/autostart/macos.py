"""Generates a LaunchAgent that keeps RealAct running in Terminal. See launchd.plist(5).

macOS grants the camera and the local network to the app that is responsible for a process. Python that launchd
starts has none, and is refused without a prompt. In Terminal it has the permissions that `realact doctor` had.
"""

import plistlib
import shlex

from realact.app.autostart.service import LAUNCHER, Installer, Service

FOLDER = "Library/Application Support/RealAct"
REOPEN_SECONDS = 60
SCRIPT = """\
#!/bin/sh
# Runs RealAct for as long as its LaunchAgent is loaded, and starts it again whenever it ends.
run=
trap 'kill $run 2>/dev/null' EXIT
trap exit HUP INT TERM
while launchctl print "gui/$(id -u)/{label}" >/dev/null 2>&1; do
  if ! kill -0 $run 2>/dev/null; then
    {command} &
    run=$!
  fi
  sleep 5
done
"""


def installer(service: Service) -> Installer:
    label = f"local.{service.name}"
    script = f"{label}.command"
    command = shlex.join([str(service.python), "-P", "-m", LAUNCHER, str(service.site), *service.flags])
    is_open = f"pgrep -f '^/bin/sh /.*/{script}$' >/dev/null"
    agent = {
        "Label": label,
        "ProgramArguments": ["/bin/sh", "-c", f'{is_open} || open -g -a Terminal "$HOME/{FOLDER}/{script}"'],
        "LimitLoadToSessionType": "Aqua",
        "RunAtLoad": True,
        "StartInterval": REOPEN_SECONDS,
    }
    return Installer(
        {f"{label}.plist": plistlib.dumps(agent), script: SCRIPT.format(label=label, command=command).encode()},
        [
            f'mkdir -p ~/Library/LaunchAgents "$HOME/{FOLDER}"',
            f'install -m 755 {script} "$HOME/{FOLDER}/"',
            f"cp {label}.plist ~/Library/LaunchAgents/",
            f"launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/{label}.plist",
        ],
        f"launchctl bootout gui/$(id -u)/{label}",
    )
