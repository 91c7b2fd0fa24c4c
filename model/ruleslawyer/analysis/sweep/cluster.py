"""The workers of a Dask cluster as a crew."""

import time
from concurrent.futures import Future
from contextlib import closing
from importlib.metadata import version

from ruleslawyer.analysis.job import Options
from ruleslawyer.analysis.sweep.crews import Crew
from ruleslawyer.analysis.sweep.points import FORMAT, Point, Task
from ruleslawyer.analysis.sweep.worker import Worker
from ruleslawyer.budget import LimitReached
from ruleslawyer.errors import BadInput

_SECONDS_TO_CONNECT = 5
_SECONDS_BETWEEN_COUNTS = 1
_SECONDS_WITHOUT_WORKERS = 30
_SAFE_SHARE = 0.75


def _edition() -> str:
    return f"ruleslawyer {version('ruleslawyer')} (sweep format {FORMAT})"


def _work(task: Task, edition: str) -> Point:
    """Runs on the cluster. In a process of its own, a point has its own memory limit."""
    from distributed import get_worker

    if edition != _edition():
        return task.blank.failed("lost", f"Its worker has {_edition()}, and this is {edition}.")
    host = get_worker()
    if (memory := host.memory_manager.memory_limit) and not task.options.get("memory_limit"):
        task = task.with_options({"memory_limit": int(_SAFE_SHARE * memory / host.state.nthreads)})
    with closing(Worker()) as worker:
        return worker.work(task)


class ClusterCrew(Crew):
    def __init__(self, address: str, options: Options) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise BadInput("--scheduler needs Dask: pip install 'ruleslawyer[cluster]'") from None
        if not address.strip():
            raise BadInput("--scheduler needs an address, such as tcp://127.0.0.1:8786")
        try:
            self._client = Client(address.strip(), timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except Exception as error:  # Dask has many kinds, for a misspelt address as for a silent one
            raise BadInput(f"no Dask scheduler answers at '{address}': {error}") from None
        self._executor = self._client.get_executor(pure=False)
        self._limits: Options = {
            "threads": options.get("threads") or 1,
            "memory_limit": options.get("memory_limit"),
        }
        self._size, self._counted, self._last_manned = 0, float("-inf"), time.monotonic()

    def size(self) -> int:
        if (now := time.monotonic()) - self._counted > _SECONDS_BETWEEN_COUNTS:
            try:
                threads = self._client.nthreads(callback_timeout=_SECONDS_WITHOUT_WORKERS)
            except Exception:
                raise LimitReached("the loss of the scheduler") from None
            self._size, self._counted = sum(threads.values()), now
            self._last_manned = now if self._size else self._last_manned
        if now - self._last_manned > _SECONDS_WITHOUT_WORKERS:
            raise LimitReached(f"the limit of {_SECONDS_WITHOUT_WORKERS} s for a cluster without workers")
        return max(1, self._size)  # a cluster that grows on demand must see some

    def start(self, task: Task) -> Future[Point]:
        try:
            future: Future[Point] = self._executor.submit(_work, task.with_options(self._limits), _edition())
        except Exception:
            raise LimitReached("the loss of the scheduler") from None
        return future

    def close(self) -> None:
        self._client.close()
