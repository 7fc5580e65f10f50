"""Runs cases on a Dask cluster, whose workers need RealAct installed and nothing else.

A case is plain data but for its files: the input, the saved trace and a site's scenario. Small ones travel with it.
A large one is first offered by its path and checksum, so that a worker on the same disk reads it in place, and is
sent only if the worker has no such file. Traces to be saved come back, and are written here.
"""

import hashlib
import logging
import re
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import zstandard

from realact import __version__
from realact.base.errors import InputError, RunError
from realact.engine.scenarios.registry import is_file
from realact.testing.batch import DIED, usable_cores
from realact.testing.cases import Case, CaseResult, Saving
from realact.testing.running import keep_draft, run_case

SMALL_BYTES = 2**19
BYTES_UNDER_WAY = 2**29
CASES_PER_THREAD = 3
CONNECT_SECONDS, WORKERS_SECONDS = 10, 120


class ClientFile(NamedTuple):
    """A file of the client's: its compressed `content`, or else its `checksum`. With neither, there is none."""

    place: str
    content: bytes | None = None
    checksum: bytes | None = None


class WorkerReply(NamedTuple):
    """A worker's answer for one case. Without a `result`, it asks for the case's files to be sent."""

    result: CaseResult | None = None
    trace: bytes | None = None


@contextmanager
def connect(address: str, jobs: int | None = None) -> Iterator[Any]:
    """Yield a client of the Dask scheduler at `address`. "local" starts a cluster on loopback, with no dashboard."""
    if address.lower() == "local":
        # The scheduler serves HTTP even with no dashboard, so that too is kept to loopback.
        scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        cluster = _dask().LocalCluster(
            n_workers=jobs or usable_cores(),
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs=scheduler,
            silence_logs=logging.CRITICAL,
        )
        with cluster, _dask().Client(cluster, set_as_default=False) as client:
            yield client
        return
    if not re.fullmatch(r"((tcp|tls|wss?)://)?([\w.-]+|\[[\w:]+\]):\d{1,5}", address):
        raise InputError(f"--dask: '{address}' is no address; write local, or one like tcp://HOST:8786.")
    try:
        client = _dask().Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise RunError(f"{address}: no Dask scheduler answers there; start one with `dask scheduler`.") from error
    with client:
        yield client


def _dask() -> Any:
    try:
        import distributed
    except ImportError as error:
        raise RunError("--dask needs Dask: pip install 'realact[dask]'") from error
    return distributed


def run_on_cluster(cases: Sequence[Case], client: Any, saving: Saving = "no") -> Generator[CaseResult, None, None]:
    """Run the cases on a cluster, and yield their results in order. Only a few per thread are under way at once."""
    _check_workers(client)
    checksum, finished = cache(_checksum), _dask().as_completed(loop=client.loop)
    under_way: dict[Any, tuple[int, int]] = {}
    done: dict[int, CaseResult] = {}
    offered, given, room, wanting = 0, 0, 0, list[int]()

    def send(index: int, *, whole: bool) -> None:
        case = cases[index]
        parcels = [_pack(path, whole, checksum) if path else None for path in _files(case)]
        future = client.submit(run_on_worker, case, parcels, saving, pure=False)
        under_way[future] = index, sum(len(each.content or b"") for each in parcels if each)
        finished.add(future)

    with TemporaryDirectory() as folder:
        while given < len(cases):
            if given % 20 == 0 or not room:  # A cluster may grow.
                room = CASES_PER_THREAD * max(1, sum(client.nthreads().values()))
            while len(under_way) < room and sum(size for _, size in under_way.values()) < BYTES_UNDER_WAY:
                if wanting:
                    send(wanting.pop(0), whole=True)
                elif offered < len(cases):
                    send(offered, whole=False)
                    offered += 1
                else:
                    break
            index, _ = under_way.pop(future := next(finished))
            case = cases[index]
            try:
                result, trace = future.result()
            except _dask().KilledWorker:
                result, trace = CaseResult(case.source, case.title, "failed", problem=DIED), None
            except Exception as error:
                raise RunError(f"the cluster failed on {case.name}: {error!r:.300}; see its logs.") from error
            if result is None:
                wanting.append(index)
                continue
            if trace is not None:
                result.draft = Path(folder, "draft")
                _unpack(trace, result.draft)
            done[index] = keep_draft(case, result)
            while given in done:
                yield done.pop(given)
                given += 1


def _check_workers(client: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKERS_SECONDS)
    except TimeoutError as error:
        raise RunError(
            f"the cluster has had no worker for {WORKERS_SECONDS} s; start one with `dask worker`."
        ) from error
    # A lambda travels whole, so it also runs where RealAct is missing.
    for worker, version in client.run(lambda: __import__("realact").__version__, on_error="return").items():
        if version != __version__:
            found = f"RealAct {version}" if isinstance(version, str) else "no RealAct"
            raise RunError(f"the worker {worker} has {found}; install {__version__} there.")


def _files(case: Case) -> tuple[Path | None, Path | None, Path | None]:
    scenario = case.site.config.scenario
    return case.input, case.saved, Path(scenario) if is_file(scenario) else None


def _checksum(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return None


def _pack(path: Path, whole: bool, checksum: Callable[[Path], bytes | None]) -> ClientFile:
    try:
        if not whole and path.stat().st_size > SMALL_BYTES:
            return ClientFile(str(path.absolute()), checksum=checksum(path))
        return ClientFile(str(path), _compressed(path))
    except FileNotFoundError:
        return ClientFile(str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


def _compressed(path: Path) -> bytes:
    with path.open("rb") as file:
        return b"".join(zstandard.ZstdCompressor(level=1).read_to_iter(file))


def _unpack(content: bytes, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(zstandard.ZstdDecompressor().read_to_iter(content))


def run_on_worker(case: Case, parcels: list[ClientFile | None], saving: Saving) -> WorkerReply:
    """Run one case on a worker, or reply that its files must be sent first."""
    if any(each and each.checksum and _checksum(Path(each.place)) != each.checksum for each in parcels):
        return WorkerReply()
    with TemporaryDirectory() as folder:
        here = [each and _place(each, Path(folder, str(index))) for index, each in enumerate(parcels)]
        result = run_case(_moved(case, *here), saving, Path(folder, "draft"))
        trace, result.draft = _compressed(result.draft) if result.draft else None, None
    for parcel, path in zip(parcels, here, strict=True):
        if parcel and path:
            result.problem = result.problem.replace(str(path), parcel.place)
            result.notes = [note.replace(str(path), parcel.place) for note in result.notes]
            for failure in result.failures:
                failure.problem = failure.problem.replace(str(path), parcel.place)
    return WorkerReply(result, trace)


def _place(parcel: ClientFile, folder: Path) -> Path:
    """Return the file's path on this worker. A copy keeps its name, which is also its sensor's name in the trace."""
    if parcel.checksum:
        return Path(parcel.place)
    folder.mkdir()
    path = folder / parcel.place.replace("\\", "/").rpartition("/")[2]
    if parcel.content is not None:
        _unpack(parcel.content, path)
    return path


def _moved(case: Case, source: Path | None, saved: Path | None, scenario: Path | None) -> Case:
    config = case.site.config
    config = config.model_copy(update={"scenario": str(scenario)}) if scenario else config
    return replace(case, input=source, saved=saved, site=replace(case.site, config=config))
