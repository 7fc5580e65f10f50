"""Generates a systemd user unit, and an autostart entry for desktops that never reach graphical-session.target."""

from realact.app.autostart.service import Installer, Service
from realact.app.watchdog import WATCHDOG_SECONDS
from realact.base.errors import InputError

UNIT = """\
[Unit]
Description=RealAct ({name})
PartOf=graphical-session.target
After=graphical-session.target
StartLimitIntervalSec=0

[Service]
Type=notify
ExecStart={command}
EnvironmentFile=-%h/.config/{name}.env
Restart=always
RestartSec=2
TimeoutStartSec={watchdog}
WatchdogSec={watchdog}
WatchdogSignal=SIGTERM
TimeoutStopSec=15
KillMode=mixed
OOMPolicy=continue

[Install]
WantedBy=graphical-session.target
"""
# A unit that is already running may have started before the desktop's variables were known, so it is restarted.
AUTOSTART = """\
[Desktop Entry]
Type=Application
Name=RealAct ({name})
NoDisplay=true
Exec=sh -c "systemctl --user import-environment DISPLAY XAUTHORITY WAYLAND_DISPLAY; systemctl --user restart {name}"
"""


def installer(service: Service) -> Installer:
    name, python = service.name, str(service.python)
    # systemd refuses quotes and backslashes in a program's own path, though not in its arguments.
    if set(python) & set("\"'\\$") and "=" in python:
        raise InputError(f"{python}: systemd cannot start a program with such a path; install RealAct elsewhere.")
    program = ["/usr/bin/env", _quoted(python)] if set(python) & set("\"'\\$") else [_quoted(python)]
    command = " ".join([*program, "-P -m realact run", _quoted(str(service.site)), *service.flags])
    return Installer(
        {
            f"{name}.service": UNIT.format(name=name, command=command, watchdog=WATCHDOG_SECONDS).encode(),
            f"{name}.desktop": AUTOSTART.format(name=name).encode(),
        },
        [
            f"install -D -m 644 -t ~/.config/systemd/user {name}.service",
            f"install -D -m 644 -t ~/.config/autostart {name}.desktop",
            "systemctl --user daemon-reload",
            "systemctl --user import-environment DISPLAY XAUTHORITY WAYLAND_DISPLAY",
            f"systemctl --user enable --now {name}",
        ],
        f"systemctl --user stop {name}",
    )


def _quoted(word: str) -> str:
    """Quote a word for systemd. See "Command lines" in systemd.service(5), and "Specifiers" in systemd.unit(5)."""
    return '"' + word.translate(str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$"})) + '"'
