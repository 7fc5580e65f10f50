import errno
import os
import re
import shutil
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest
from recording_helpers import StepCollector, lines_of, of_type, pass_time, trace_of
from support import realact

from realact.base import background_writer
from realact.base.errors import InputError
from realact.messages.inputs import Hours, Status
from realact.recording import rotating_files
from realact.recording.reader import Recording
from realact.recording.retention import DAY, RetentionFolder
from realact.recording.rotation import open_storage
from realact.runtime.stepping import Stepper
from realact.sensors.visitor import ScriptedVisitor
from realact.site.loading import load_site
from realact.site.storage import StorageSettings


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """As live, where a batch is a moment's steps."""
    monkeypatch.setattr(background_writer, "VIRTUAL_BATCH", 2)


@pytest.fixture
def wall(monkeypatch):
    clock = SimpleNamespace(now=time.time())
    monkeypatch.setattr(time, "time", lambda: clock.now)
    return clock


def site_in(folder, storage, top=""):
    (folder / "site.toml").write_text(f"{top}\n[storage]\nrecordings = 'kept'\nlogs = 'kept'\n{storage}")
    return load_site(folder / "site.toml", realizers=["none"])


@contextmanager
def running(folder, storage="min_free_mb = 0", *, live=False):
    site, kept = site_in(folder, storage), StepCollector()
    engine = site.engine()
    with closing(Stepper(engine, [ScriptedVisitor(), *open_storage(site, engine, live=live), kept])) as rig:
        rig.turn(0.0, [])
        yield rig, kept.steps


def files(folder, suffix):
    return sorted((folder / "kept").glob(f"*{suffix}"))


def log_of(folder):
    return "".join(path.read_text() for path in files(folder, ".log"))


def health(steps, part):
    return [each for step in steps for each in step.outputs if isinstance(each, Status) and each.part == part]


def assert_each_is_a_true_part(folder, steps):
    for path in files(folder, ".mcap"):
        assert (trace := trace_of(path))
        assert trace in lines_of(steps)


@pytest.mark.parametrize("limit", ["rotate_hours = 0.004", "rotate_mb = 0.02"])
def test_rotated_files_replay_alone_and_join_to_the_whole_run_across_an_edit(tmp_path, limit):
    with running(tmp_path, f"min_free_mb = 0\n{limit}") as (rig, steps):
        edited = site_in(tmp_path, limit, "[character]\npersonality = 'LELS'\n[game]\nrounds = 2")
        pass_time(rig, 20, edited.as_input(20))
        pass_time(rig, 90)
    paths = files(tmp_path, ".mcap")
    assert len(paths) >= 5
    assert "".join(map(trace_of, paths)) == lines_of(steps)
    assert Recording(paths[-1]).site.config.game.rounds == 2 != Recording(paths[0]).site.config.game.rounds


def test_old_files_go_by_total_size(tmp_path):
    with running(tmp_path, "min_free_mb = 0\nrotate_hours = 0.002\nkeep_mb = 0.1") as (rig, steps):
        pass_time(rig, 90)
    paths = files(tmp_path, ".mcap")
    assert 50_000 < sum(path.stat().st_size for path in paths) <= 100_000
    assert Recording(paths[0]).start > 30
    assert lines_of(steps).endswith("".join(map(trace_of, paths)))


def test_the_log_tells_of_visits_and_health_with_dates(tmp_path):
    with running(tmp_path) as (rig, _):
        pass_time(rig, 30, Status("camera", False, 30, "unplugged\n2027-01-01 forged"))
        pass_time(rig, 58, Hours(False, 58))
    _, *lines = log_of(tmp_path).splitlines()
    events = [re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[-+]\d\d:\d\d +[\d.]+ s  (.*)", line)[1] for line in lines]
    events = [event for event in events if not event.endswith(": working")]
    assert events[:3] == ["the log begins", "a visitor arrived", "camera: NOT WORKING: unplugged 2027-01-01 forged"]
    assert re.fullmatch(r"the visitor left after \d+ s; rounds: \d .*", events[3])
    assert events[4:] == ["closed", "the log ends"]


def test_the_log_rotates_by_size_and_loses_no_line(tmp_path):
    with running(tmp_path, "min_free_mb = 0\nrotate_mb = 0.01") as (rig, _):
        for number in range(40):
            rig.turn(0.0, [Status(f"part {number}", True, 0.0, "x" * 900)])
    assert len(files(tmp_path, ".log")) == 4
    assert re.findall(r"part (\d+)", log_of(tmp_path)) == [str(number) for number in range(40)]


def shelve(shelf, t, text=b""):
    shelf.tidy(t)
    file, item = shelf.begin(time.time())
    with file:
        file.write(item.token.encode() + text)
    shelf.end(item)
    return shelf.folder / item.name


def open_shelf(folder, **settings):
    return closing(RetentionFolder(folder, ".log", StorageSettings(**settings), 0.0))


def test_it_deletes_only_files_that_it_made(tmp_path, wall):
    folder = tmp_path / "kept"
    with open_shelf(tmp_path / "other") as other:
        anothers = shelve(other, 0)
    folder.mkdir()
    shutil.copy(anothers, folder)
    with open_shelf(folder, keep_days=1) as shelf:
        gone, copied, replaced, linked = (shelve(shelf, 0) for _ in range(4))
        strangers = [folder / anothers.name, copied.with_name("000099" + copied.name[6:]), replaced, linked]
        shutil.copy(copied, strangers[1])
        replaced.write_text("somebody's notes")
        linked.rename(tmp_path / "saved.log")
        try:
            linked.symlink_to(tmp_path / "saved.log")
        except OSError:
            strangers.remove(linked)
        for path in strangers:
            os.utime(path, (0, 0))
        shelf.tidy(2 * DAY)
    assert not gone.exists()
    assert files(tmp_path, ".log") == sorted(strangers)
    assert (folder / anothers.name).read_bytes() == anothers.read_bytes()


def test_files_that_were_moved_away_take_up_no_room(tmp_path):
    with open_shelf(tmp_path / "kept", keep_mb=0.01) as shelf:
        oldest, moved = shelve(shelf, 0, bytes(1000)), shelve(shelf, 1, bytes(8000))
        moved.rename(tmp_path / "moved")
        shelve(shelf, 2, bytes(8000))
        shelf.tidy(3)
    assert oldest.exists()


@pytest.mark.parametrize("ledger", [None, '{"files": [{"name": "../x", "token": ""}]}'])
def test_without_its_ledger_it_finds_its_files_again_and_deletes_them_on_time(tmp_path, ledger):
    with running(tmp_path) as (rig, _):
        pass_time(rig, 3)
    old = files(tmp_path, "[gp]")
    for path in old:
        os.utime(path, (time.time() - 31 * DAY,) * 2)
    with running(tmp_path) as (rig, _):
        pass_time(rig, 3)
    for path in files(tmp_path, ".json"):
        path.write_text(ledger) if ledger else path.unlink()
    with running(tmp_path) as (rig, _):
        pass_time(rig, 3)
    assert [path.name[:6] for path in files(tmp_path, "[gp]")] == ["000002", "000002", "000003", "000003"]


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize(("days", "stays"), [(29, True), (31, False), (90, False), (360, False)])
def test_a_closure_counts_in_full_toward_a_files_age(tmp_path, wall, killed, days, stays):
    with open_shelf(tmp_path) as shelf:
        old = shelve(shelf, 0)
        while_open = (tmp_path / ".realact.log.json").read_bytes()
    if killed:
        (tmp_path / ".realact.log.json").write_bytes(while_open)
    wall.now += days * DAY
    with open_shelf(tmp_path) as shelf:
        shelf.tidy(0)
    assert old.exists() == stays


@pytest.mark.parametrize("jump", [-400 * DAY, -1, 400 * DAY])
@pytest.mark.parametrize("restart", [False, True])
def test_a_jump_of_the_wall_clock_neither_deletes_young_files_nor_overwrites_one(tmp_path, wall, jump, restart):
    shelf = RetentionFolder(tmp_path / "kept", ".log", settings := StorageSettings(keep_days=8), 0.0)
    made = [shelve(shelf, 0, b"first"), shelve(shelf, 0, b"second")]
    wall.now += jump
    if restart:
        wall.now -= jump
        shelf.close()
        wall.now += jump
        shelf = RetentionFolder(tmp_path / "kept", ".log", settings, 0.0)
    made.append(shelve(shelf, 5 * DAY, b"third"))
    assert files(tmp_path, ".log") == made
    assert [path.read_bytes()[32:] for path in made] == [b"first", b"second", b"third"]
    shelf.tidy(8 * DAY)
    shelf.close()
    assert files(tmp_path, ".log") == made[2:]


def test_nights_with_the_power_off_count_toward_a_files_age(tmp_path, wall):
    for _ in range(10):
        with open_shelf(tmp_path / "kept", keep_days=3.5) as shelf:
            wall.now += DAY / 3
            shelve(shelf, DAY / 3)
        wall.now += 2 * DAY / 3
    assert [path.name[:6] for path in files(tmp_path, ".log")] == ["000007", "000008", "000009", "000010"]


def test_it_stops_at_the_floor_while_the_show_goes_on_and_resumes_with_room(tmp_path, monkeypatch):
    disk = SimpleNamespace(free=2000e6)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    with running(tmp_path, "min_free_mb = 1000") as (rig, steps):
        pass_time(rig, 10)
        disk.free = 999e6
        pass_time(rig, 15)
        sizes = [path.stat().st_size for path in files(tmp_path, "[gp]")]
        disk.free = 1001e6
        pass_time(rig, 30)
        assert [path.stat().st_size for path in files(tmp_path, "[gp]")] == sizes
        disk.free = 1100e6
        pass_time(rig, 40)
    for part in "recordings", "log":
        assert [each.working for each in health(steps, part)] == [True, False, True]
    assert "too full" in health(steps, "recordings")[1].detail
    assert any(15 < each["t"] < 30 for each in of_type(lines_of(steps), "round"))
    first, second = map(Recording, files(tmp_path, ".mcap"))
    assert first.end() < 12 < 29 < second.start < 33
    assert first.damage is None
    assert_each_is_a_true_part(tmp_path, steps)
    assert "recordings: NOT WORKING" in log_of(tmp_path)


def test_it_resumes_after_writes_that_really_fail(tmp_path):
    """No file may grow, which is as near to a full disk as a test gets without mounting one."""
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with running(tmp_path) as (rig, steps):
        pass_time(rig, 10)
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (600, usual[1]))
            pass_time(rig, 15, Status("camera", False, 15, "x" * 700))
            pass_time(rig, 30)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        pass_time(rig, 45)
    for part in "recordings", "log":
        assert [each.working for each in health(steps, part)] == [True, False, True]
    assert os.strerror(errno.EFBIG) in health(steps, "recordings")[1].detail
    assert len(files(tmp_path, ".mcap")) == len(files(tmp_path, ".log")) == 2
    assert_each_is_a_true_part(tmp_path, steps)
    assert f"camera: NOT WORKING: {'x' * 700}\n" in log_of(tmp_path)


def test_it_carries_on_in_a_new_folder_if_its_own_is_taken_away(tmp_path):
    if os.name == "nt":
        pytest.skip("Windows lets nobody take an open file away")
    with running(tmp_path) as (rig, steps):
        pass_time(rig, 5)
        shutil.rmtree(tmp_path / "kept")
        pass_time(rig, 15)
    assert lines_of(steps).endswith(trace_of(*files(tmp_path, ".mcap")))
    assert "the log ends" in log_of(tmp_path)


def test_a_second_run_keeps_out_of_the_folder(tmp_path):
    with running(tmp_path) as (rig, _):
        pass_time(rig, 3)
        with running(tmp_path) as (second, steps):
            pass_time(second, 3)
    assert "another RealAct" in health(steps, "recordings")[0].detail
    assert len(files(tmp_path, ".mcap")) == 1


def test_a_hung_disk_costs_bounded_memory_and_leaves_no_file_with_a_hole(tmp_path, monkeypatch):
    monkeypatch.setattr(rotating_files, "MAX_BACKLOG", 30)
    with running(tmp_path) as (rig, steps):
        pass_time(rig, 3)
        with monkeypatch.context() as hung:
            hung.setattr(background_writer, "VIRTUAL_BATCH", 10**9)
            pass_time(rig, 30)
        for part in rig.parts[1:3]:
            assert part._background_writer.backlog <= 30
            part._background_writer.close()
        pass_time(rig, 40)
    assert "does not keep up" in health(steps, "recordings")[1].detail
    assert health(steps, "recordings")[-1].working
    assert len(files(tmp_path, ".mcap")) == 2
    assert_each_is_a_true_part(tmp_path, steps)


def test_a_live_run_stores_all_of_itself(tmp_path):
    site_in(tmp_path, "min_free_mb = 0\nrotate_mb = 0.01")
    flags = ["--sensor", "visitor", "--realizer", "none", "--duration", 2.5, "--trace", "-"]
    trace = realact("run", "site.toml", *flags, cwd=tmp_path).stdout
    assert "".join(map(trace_of, files(tmp_path, ".mcap"))) == trace
    assert of_type(trace, "cue")
    assert "a visitor arrived" in log_of(tmp_path)


def test_nothing_is_stored_unless_a_folder_is_named():
    site = load_site()
    assert open_storage(site, site.engine()) == []
    with pytest.raises(InputError, match="recordings: name a folder"):
        StorageSettings.from_table({"recordings": True}, "site.toml")


def test_a_file_that_cannot_be_read_for_a_while_is_still_deleted_in_the_end(tmp_path, monkeypatch):
    def held_by_a_backup(*_, **__):
        raise PermissionError(13, "in use")

    with open_shelf(tmp_path, keep_days=1) as shelf:
        old = shelve(shelf, 0)
        with monkeypatch.context() as meanwhile:
            meanwhile.setattr(type(old), "open", held_by_a_backup)
            shelf.tidy(2 * DAY)
        assert old.exists()
        shelf.tidy(3 * DAY)
    assert not old.exists()
