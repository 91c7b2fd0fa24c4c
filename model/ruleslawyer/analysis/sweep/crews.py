"""Who works out the points: processes on this machine, each with its share of the cores and the memory."""

from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue

import psutil

from ruleslawyer.analysis.sweep.points import Point, Task
from ruleslawyer.analysis.sweep.worker import Worker
from ruleslawyer.budget import Budget

_LEAST_SHARE = 400 * 2**20


class Crew(ABC):
    @abstractmethod
    def size(self) -> int:
        """How many points it can work on at once. Raises LimitReached if it can do no more."""

    @abstractmethod
    def start(self, task: Task) -> Future[Point]: ...

    @abstractmethod
    def close(self) -> None: ...


class LocalCrew(Crew):
    def __init__(self, budget: Budget, most: int) -> None:
        memory = max(1, budget.memory - psutil.Process().memory_info().rss)
        self._size = max(1, min(most, budget.threads, memory // _LEAST_SHARE))
        self._threads, self._memory = budget.threads // self._size, memory // self._size
        self._pool = ThreadPoolExecutor(self._size)
        self._idle: SimpleQueue[Worker] = SimpleQueue()
        self._all: list[Worker] = []

    def size(self) -> int:
        return self._size

    def start(self, task: Task) -> Future[Point]:
        if self._idle.empty():
            self._all.append(Worker())
            self._idle.put(self._all[-1])
        share = task.with_options({"threads": self._threads, "memory_limit": self._memory})
        return self._pool.submit(self._work, self._idle.get(), share)

    def _work(self, worker: Worker, task: Task) -> Point:
        point = worker.work(task)
        if point.is_final:
            self._idle.put(worker)
        else:
            worker.close()  # it may still hold memory, or be compiling
        return point

    def close(self) -> None:
        for worker in self._all:
            worker.close()
        self._pool.shutdown()
