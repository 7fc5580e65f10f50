"""The files that start a site at boot. Only systemd's can be shown to the real thing here."""

import os
import plistlib
import shlex
import subprocess
import sys
import time
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath

import psutil
import pytest
from desktop import living
from hypothesis import given, strategies
from lxml import etree
from support import need_program, realact

from realact.app.autostart import linux, macos, windows
from realact.app.autostart.service import LAUNCHER, Service
from realact.base.errors import InputError

AWKWARD = "Süd's <hall> & 100%h %PATH% $HOME $(Arg0); x"


def task_fields(python, site):
    service = Service("hall", PureWindowsPath(python), PureWindowsPath(site), True, "PC\\R&D")
    task = etree.fromstring(windows.installer(service).files["hall.xml"])
    return {etree.QName(element).localname: element.text for element in task.iter()}


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")
@pytest.mark.parametrize("folder", ["my 100%h venv", "Ann's venv"])
def test_systemd_accepts_the_unit_and_reads_the_paths_as_they_are(tmp_path, folder):
    python = tmp_path / folder / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    service = Service("hall", python, Path('/a "b" \\n 5%h $HOME ;/site.toml'), True, "me")
    (tmp_path / "hall.service").write_bytes(linux.installer(service).files["hall.service"])
    verify = [need_program("systemd-analyze"), "--user", "verify", tmp_path / "hall.service"]
    environment = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}
    checked = subprocess.run(verify, env=environment, capture_output=True, text=True, check=True)
    assert "hall.service" not in checked.stderr
    dump = subprocess.run(verify, env=environment | {"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True)
    (line,) = (line for line in dump.stdout.splitlines() if "Command Line:" in line)
    # It prints the words as a shell would need them. $$ becomes $ only when the program starts.
    words = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {line.partition(': ')[2]}"], text=True).splitlines()
    assert words[-7:] == [str(python), "-P", "-m", "realact", "run", str(service.site).replace("$", "$$"), "--kiosk"]
    for setting in ("Type: notify", "Restart: always"):
        assert setting in dump.stdout


def test_the_task_runs_in_the_desktop_for_ever_with_no_console():
    fields = task_fields(r"C:\Program Files\R&D\python.exe", r"C:\My site\site.toml")
    assert fields["Command"] == r'"C:\Program Files\R&D\pythonw.exe"'
    assert fields["Arguments"] == r'-P -m realact.cli.unattended "C:\My site\site.toml" --kiosk'
    assert (fields["UserId"], fields["LogonType"]) == ("PC\\R&D", "InteractiveToken")
    assert (fields["ExecutionTimeLimit"], fields["MultipleInstancesPolicy"]) == ("PT0S", "IgnoreNew")


def test_the_task_gives_windows_nothing_to_expand():
    assert not set(task_fields(r"C:\python.exe", rf"C:\{AWKWARD}\site.toml")["Arguments"]) & set("%$")
    with pytest.raises(InputError, match="between % signs"):
        task_fields(r"C:\%A%\python.exe", r"C:\site.toml")


@given(strategies.text("%$|25 4Aé"))
def test_an_escaped_path_comes_back(path):
    assert windows.unescape(windows.escape(path)) == path


def test_the_agents_own_command_finds_the_site_and_leaves_word_of_why_it_ended(tmp_path):
    site = tmp_path / AWKWARD.replace("<hall>", "") / "site.toml"
    site.parent.mkdir()
    site.write_text("scenarioo = 1")
    service = Service("hall", Path(sys.executable), site, False, "me")
    script = macos.installer(service).files["local.hall.command"].decode()
    command = shlex.split(next(line for line in script.splitlines() if LAUNCHER in line))[:-1]
    for each in (command, [*command[:4], windows.ESCAPED, windows.escape(str(site))]):
        assert subprocess.run(each, check=False).returncode == 2
    assert site.with_suffix(".failures.txt").read_text(encoding="utf-8").count("did you mean 'scenario'") == 2


@pytest.mark.skipif(sys.platform != "linux", reason="it stands in for macOS's own programs")
def test_the_agent_keeps_one_run_going_in_terminal_until_it_is_unloaded(tmp_path):
    need_program("pgrep")
    stand_ins = {
        "launchctl": "case $1 in bootstrap) touch ~/loaded;; bootout) rm ~/loaded;; print) test -e ~/loaded;; esac",
        "open": '[ "$3" = Terminal ] && echo >> ~/windows && "$4" &',
        "sleep": "/bin/sleep 0.05",
        "python": '[ -e ~/crashed ] || { touch ~/crashed; exit 1; }; printf %s "$4" > ~/site; echo $$ > ~/pid\n'
        "exec /bin/sleep 60",
    }
    for name, text in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    name = f"hall{os.getpid()}"
    installer = macos.installer(Service(name, tmp_path / "python", PurePosixPath("/", AWKWARD), True, "me"))
    for file, content in installer.files.items():
        (tmp_path / file).write_bytes(content)
    agent = plistlib.loads(installer.files[f"local.{name}.plist"])
    environment = {"HOME": str(tmp_path), "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    run = partial(subprocess.run, cwd=tmp_path, env=environment, check=True)

    def until(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    run(" && ".join(installer.install), shell=True)
    try:
        run(agent["ProgramArguments"])
        until((tmp_path / "pid").exists)
        run(agent["ProgramArguments"])
        process = psutil.Process(int((tmp_path / "pid").read_text()))
    finally:
        run(installer.stop, shell=True)
    until(lambda: not living([process]))
    assert ((tmp_path / "windows").read_text(), (tmp_path / "site").read_text()) == ("\n", f"/{AWKWARD}")


@pytest.mark.parametrize(("name", "site"), [("a b", "/s"), ("../a", "/s"), ("a", "/s\nExecStartPre=/bin/rm")])
def test_what_cannot_stay_text_is_refused(name, site):
    with pytest.raises(InputError):
        Service(name, PurePosixPath("/python"), PurePosixPath(site), True, "me")


def test_the_command_checks_the_site_and_overwrites_nothing(tmp_path):
    command = "service", "site.toml", "--system", "linux"
    realact(*command, cwd=tmp_path, status=2)
    assert not (tmp_path / "service").exists()
    (tmp_path / "site.toml").touch()
    assert "systemctl --user enable" in realact(*command, cwd=tmp_path).stdout
    assert tmp_path.name in (tmp_path / "service" / "realact.service").read_text()
    assert "--force" in realact(*command, cwd=tmp_path, status=2).stderr
