"""Neither a full disk nor a kill costs an earlier file, or leaves a draft behind."""

import os
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest
from fake_people import person, skeleton_csv
from recording_helpers import pass_time

from realact.app.build import OutputFiles, open_files
from realact.base import atomic_files
from realact.base.errors import RunError
from realact.cli.recording import import_
from realact.motion.bvh_reader import parse_bvh
from realact.runtime.ports import Observer
from realact.runtime.stepping import Stepper
from realact.runtime.virtual_time import run_virtual
from realact.sensors.visitor import ScriptedVisitor
from realact.site.loading import load_site

KILLED_WRITER = """
import os, sys
from pathlib import Path
from realact.base import atomic_files
if sys.argv[2] == "named":
    atomic_files._open_unnamed = lambda folder: None
with atomic_files.replacing(Path(sys.argv[1])) as file:
    file.write(b"half")
    file.flush()
    os._exit(9)
"""


@contextmanager
def files_limited_to(size):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def simulate(kind, path, *more):
    site = load_site()
    engine = site.engine()
    run_virtual(
        engine, [ScriptedVisitor(), *open_files(OutputFiles(**{kind: path}), site, engine, live=False), *more], 4
    )


@pytest.mark.parametrize("kind", ["record", "trace", "bvh"])
def test_a_simulation_replaces_an_earlier_file_only_if_it_succeeds(tmp_path, kind):
    class Interrupt(Observer):
        def observe(self, step):
            if step.t > 3:
                raise KeyboardInterrupt

    (path := tmp_path / "out").write_bytes(b"earlier")
    with pytest.raises(RunError, match="the earlier file is unchanged"), files_limited_to(2000):
        simulate(kind, path)
    with pytest.raises(KeyboardInterrupt):
        simulate(kind, path, Interrupt())
    assert contents(tmp_path) == {"out": b"earlier"}
    simulate(kind, path)
    simulate(kind, tmp_path / "new")
    assert contents(tmp_path) == dict.fromkeys(["out", "new"], path.read_bytes())


def test_a_live_run_outlasts_its_bvh_file_which_keeps_its_whole_frames(tmp_path, capsys):
    site, path = load_site(), tmp_path / "a.bvh"
    engine = site.engine()
    rig = Stepper(engine, open_files(OutputFiles(bvh=path), site, engine, live=True))
    with pytest.raises(RunError, match="its end is missing"), files_limited_to(100_000), closing(rig):
        pass_time(rig, 12)
    assert rig.now == 12
    assert capsys.readouterr().err.count("carries on") == 1
    text = path.read_text()
    assert len(parse_bvh(text, "a.bvh").values) == len(text.partition("Frame Time")[2].splitlines()) - 1 >= 30


def test_a_failed_import_leaves_the_earlier_recording_or_none(tmp_path):
    (source := tmp_path / "a.csv").write_text(skeleton_csv([person()] * 60, rate=30))
    (out := tmp_path / "out").mkdir()
    for before in {}, {"a.mcap": b"earlier"}:
        for name, content in before.items():
            (out / name).write_bytes(content)
        with pytest.raises(RunError, match=r"a\.mcap"), files_limited_to(2000):
            import_([source], out, force=True)
        assert contents(out) == before


def test_of_several_files_none_is_replaced_unless_all_fit(tmp_path):
    atomic_files.write_files({tmp_path / "a": "one", tmp_path / "b": b"two"})
    with pytest.raises(RunError, match=r"b: .*unchanged"), files_limited_to(2000):
        atomic_files.write_files({tmp_path / "a": "small", tmp_path / "b": bytes(3000)})
    assert contents(tmp_path) == {"a": b"one", "b": b"two"}


@pytest.mark.parametrize("draft", ["unnamed", "named"])
def test_a_killed_writer_leaves_the_earlier_file_and_in_the_end_no_draft(tmp_path, draft):
    (path := tmp_path / "a.mcap").write_bytes(b"earlier")
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER, path, draft], check=False).returncode == 9
    assert path.read_bytes() == b"earlier"
    left = contents(tmp_path).keys() - {"a.mcap"}
    assert all(name.startswith("realact-unfinished-") for name in left)
    assert len(left) == (draft == "named" or sys.platform != "linux")
    atomic_files.write_file(path, "later")
    assert contents(tmp_path) == {"a.mcap": b"later"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "a").touch(0o600)
    atomic_files.write_file(path, "secret")
    assert path.stat().st_mode & 0o777 == 0o600
