"""Builds and installs the manual's example package, beside a faulty one, and uses them from the command line."""

import asyncio
import json
import os
import re
import zipfile
from contextlib import chdir

import pytest
from hatchling.build import build_wheel
from support import ROOT, realact

from realact import Link, Recording, Status
from realact.runtime import guarded_link

(_, PROJECT), (_, MODULE), (_, SITE) = re.findall(
    r"^```(\w+)\n(.*?)^```", (ROOT / "docs/extending.md").read_text("utf-8"), re.DOTALL | re.MULTILINE
)
FAULTY_PROJECT = """
[project]
name = "faulty"
version = "1.0"
[project.entry-points."realact.sensors"]
absent = "no_such_module:SENSOR"
webcam = "no_such_module:SENSOR"
wrong = "faulty:NOT_A_DESCRIPTOR"
crash = "faulty:CRASH"
"""
FAULTY_MODULE = """
import realact as ra
NOT_A_DESCRIPTOR = 3
CRASH = ra.SensorType(title="Crash", cues=(), privacy="", open=lambda settings, run: 1 / 0)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment of a Python that has both packages."""
    packages = tmp_path_factory.mktemp("site-packages")
    for name, project, module in ("porter", PROJECT, MODULE), ("faulty", FAULTY_PROJECT, FAULTY_MODULE):
        with chdir(source := tmp_path_factory.mktemp(name)):
            (source / "pyproject.toml").write_text(project)
            (source / name).mkdir()
            (source / name / "__init__.py").write_text(module)
            with zipfile.ZipFile(source / build_wheel(str(source))) as wheel:
                wheel.extractall(packages)
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, [str(packages), os.environ.get("PYTHONPATH")]))}


@pytest.fixture
def site(tmp_path):
    (tmp_path / "pin.txt").write_text("1")
    (tmp_path / "site.toml").write_text(SITE)
    return tmp_path / "site.toml"


def cues(trace):
    return [line["cue"] for line in map(json.loads, trace.read_text().splitlines()) if line["type"] == "cue"]


def test_the_packages_sensor_scenario_and_realizer_work_together(installed, site):
    done = realact("run", site, "--realizer", "transcript", "--duration", 1, env=installed)
    assert 'lexeme="WAVE"' in done.stdout


def test_a_recording_replays_without_the_package_and_holds_none_of_its_keys(installed, site, tmp_path):
    recording, live, again = (tmp_path / name for name in ("visit.mcap", "live.jsonl", "again.jsonl"))
    flags = "--scenario", "encounter", "--realizer", "transcript", "--duration", 1
    realact("run", site, *flags, "--record", recording, "--trace", live, env=installed)
    realact("replay", recording, "--trace", again)
    assert cues(again) == cues(live) == ["ring"]
    assert "pin.txt" not in Recording(recording).site.config.model_dump_json()


def test_doctor_tries_the_parts_and_notes_the_faulty_package(installed, site):
    report = " ".join(realact("doctor", site, "--realizer", "transcript", env=installed).stdout.split())
    for finding in (
        "ok package porter it adds 'doorbell'",
        "ok package porter it adds 'porter'",
        "cues: ring",
        "ok realizer transcript",
        "'absent' from the package faulty cannot be loaded (ModuleNotFoundError",
        "faulty:NOT_A_DESCRIPTOR is not a SensorType",
        "'webcam' is built in",
    ):
        assert finding in report
    assert "no working sensor" not in report


def test_the_privacy_sign_has_the_packages_sentences(installed, site):
    (site.parent / "config").mkdir()
    site.rename(site.parent / "config/site.toml")
    realact("init", site.parent, env=installed)
    sign = " ".join((site.parent / "privacy-sign.txt").read_text().split())
    assert "The porter answers the bell." in sign
    assert "A button tells it when you ring." in sign and "printed for the staff" in sign
    assert "the package porter" in sign and "A camera" not in sign and "smile" not in sign


def test_mistakes_name_the_key_and_the_package(installed, site):
    tables = '{ address = "doorbell", pni = "x" }, "doorbell", { address = "dorbell", pin = "x" }, "absent"'
    site.write_text(f"sensors = [{tables}]")
    errors = " ".join(realact("run", site, env=installed, status=2).stderr.split())
    assert "sensors[1].pni: unknown key; did you mean 'pin'" in errors
    assert "sensors[2].pin: this key is required" in errors
    assert "did you mean 'doorbell'" in errors
    assert "sensors[4].address: 'absent' from the package faulty" in errors


def test_a_factory_that_raises_is_named(installed):
    done = realact("run", "--sensor", "crash", "--realizer", "none", "--duration", 1, env=installed, status=1)
    assert "crash: the package faulty failed (ZeroDivisionError" in done.stderr


@pytest.mark.parametrize("where", ["run", "observe"])
async def test_a_link_that_raises_is_reported_and_started_again(where, monkeypatch):
    statuses = asyncio.Queue()

    class Port:
        now, submit = staticmethod(float), staticmethod(statuses.put_nowait)

    class FailsOnce(Link):
        failed = False

        async def run(self, port):
            port.submit(Status("bell", True, 0.0))
            if not self.failed:
                self.failed = True
                self.observe(None) if where == "run" else link.observe(None)

        def observe(self, step):
            raise KeyError("pin")

    monkeypatch.setattr(guarded_link, "RESTART_SECONDS", 0)
    link = guarded_link.GuardedLink("bell", "porter", FailsOnce())
    running = asyncio.create_task(link.run(Port()))
    seen = [await statuses.get() for _ in range(3)]
    running.cancel()
    assert [each.working for each in seen] == [True, False, True]
    assert seen[1].detail == "the package porter failed (KeyError: 'pin')"
