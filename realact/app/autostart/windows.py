"""Generates a task for the Task Scheduler. A Windows service will not do, as it cannot show a window.

RestartOnFailure gives up after 255 times. Instead the task is due every minute, and is skipped while it runs.
"""

import re
from subprocess import list2cmdline

from lxml import etree
from lxml.builder import ElementMaker

from realact.app.autostart.service import LAUNCHER, Installer, Service
from realact.base.errors import InputError

NAMESPACE = "http://schemas.microsoft.com/windows/2004/02/mit/task"
ESCAPED = "--escaped"
SETTINGS = {
    "MultipleInstancesPolicy": "IgnoreNew",
    "DisallowStartIfOnBatteries": "false",
    "StopIfGoingOnBatteries": "false",
    "StartWhenAvailable": "true",
    "ExecutionTimeLimit": "PT0S",  # The default ends it after three days.
    "Priority": "4",  # The default is below normal.
}


def installer(service: Service) -> Installer:
    python, site, name = service.python, str(service.site), service.name
    if python.name.lower() == "python.exe":
        python = python.with_name("pythonw.exe")
    if re.search(r"%.*%", str(python)):
        raise InputError(f"{python}: Windows would read the part between % signs as a variable; install it elsewhere.")
    # The scheduler expands %NAME% and $(Arg0) in arguments, and has no way to quote them.
    named = [ESCAPED, escape(site)] if set(site) & set("%$") else [site]
    tag = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})
    task = tag.Task(
        tag.RegistrationInfo(tag.Description(f"RealAct ({name})")),
        tag.Triggers(
            tag.LogonTrigger(tag.Repetition(tag.Interval("PT1M")), tag.UserId(service.user)),
            # The first trigger repeats only from the next logon on.
            tag.RegistrationTrigger(tag.Repetition(tag.Interval("PT1M"))),
        ),
        tag.Principals(tag.Principal(tag.UserId(service.user), tag.LogonType("InteractiveToken"), id="Author")),
        tag.Settings(*[tag(key, value) for key, value in SETTINGS.items()]),
        tag.Actions(
            tag.Exec(
                tag.Command(f'"{python}"'),
                tag.Arguments(list2cmdline(["-P", "-m", LAUNCHER, *named, *service.flags])),
            ),
            Context="Author",
        ),
        version="1.2",
    )
    return Installer(
        {f"{name}.xml": etree.tostring(task, encoding="UTF-16", xml_declaration=True, pretty_print=True)},
        [f"schtasks /Create /TN {name} /XML {name}.xml"],
        f"schtasks /Change /TN {name} /DISABLE, and then schtasks /End /TN {name}",
    )


def escape(path: str) -> str:
    return re.sub(r"[%$|]", lambda found: f"|{ord(found[0]):02X}", path)


def unescape(text: str) -> str:
    return re.sub(r"\|([0-9A-F]{2})", lambda found: chr(int(found[1], 16)), text)
