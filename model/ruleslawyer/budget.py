"""The time, memory and threads that one job may use, and its progress."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import TypeVar

import psutil

_SAFE_SHARE = 0.75
_FULLEST = 0.92  # pages that were reserved earlier are still being touched between two looks
_SPARE_ADDRESSES = 128 * 2**20  # for what LLVM and Z3 take unasked: they abort the process if they cannot
_SECONDS_BETWEEN_LOOKS = 0.05

T = TypeVar("T")


class LimitReached(Exception):
    """The job ran out of time or memory. The message names the limit."""


class Budget:
    def __init__(
        self,
        seconds: float | None = None,
        memory: int | None = None,
        threads: int | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self._process = psutil.Process()
        self._seconds = seconds
        self._enforced = True
        self._started, self._last_look = time.monotonic(), float("-inf")
        self._addresses = _address_space(self._process)
        taken = self._process.memory_info()
        free = min(_free_memory(), max(0, self._addresses - taken.vms))
        self.memory = memory or taken.rss + int(_SAFE_SHARE * free)
        self.threads = threads or _cores()
        self.progress = progress or (lambda _: None)

    def tick(self, doing: Callable[[], str]) -> None:
        """Report progress, and raise LimitReached past a limit. Cheap enough for inner loops."""
        now = time.monotonic()
        if self._enforced and self._seconds is not None and now - self._started > self._seconds:
            raise LimitReached(f"the time limit of {self._seconds:g} s")
        if now - self._last_look > _SECONDS_BETWEEN_LOOKS:
            self._last_look = now
            self.reserve(0)
            self.progress(doing())

    @contextmanager
    def unlimited(self) -> Iterator[None]:
        """For work that a limit must not lose: compiling once and for all, and writing out what was found."""
        enforced, self._enforced = self._enforced, False
        paused = time.monotonic()
        try:
            yield
        finally:
            self._enforced = enforced
            self._started += time.monotonic() - paused if enforced else 0

    def wait_for(self, doing: str, work: Callable[[], T], interrupt: Callable[[], None] | None = None) -> T:
        """Runs a long call on the side, so that Ctrl-C, the limits and progress are still heard."""
        result: Future[T] = Future()

        def run() -> None:
            try:
                result.set_result(work())
            except BaseException as error:
                result.set_exception(error)

        Thread(target=run, daemon=True).start()
        try:
            while not wait([result], _SECONDS_BETWEEN_LOOKS).done:
                self.tick(lambda: doing)
        finally:
            while interrupt and not result.done():
                interrupt()
                wait([result], _SECONDS_BETWEEN_LOOKS)
        return result.result()

    def reserve(self, size: int) -> None:
        """Raise LimitReached unless this many more bytes fit."""
        if not self._enforced:
            return
        taken = self._process.memory_info()
        if taken.rss + size > _FULLEST * self.memory:
            raise LimitReached(f"the memory limit of {self.memory / 2**20:,.0f} MB")
        if taken.vms + size + _SPARE_ADDRESSES > self._addresses:
            raise LimitReached(f"this process's limit of {self._addresses / 2**20:,.0f} MB of address space")


def _address_space(process: psutil.Process) -> int:
    """What `ulimit -v` allows. It also counts memory that is set aside and never used."""
    cap = process.rlimit(psutil.RLIMIT_AS)[0] if hasattr(process, "rlimit") else -1
    return cap if cap >= 0 else sys.maxsize


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _free_memory() -> int:
    free = psutil.virtual_memory().available
    # In a container psutil sees the host's memory, while the control group's cap is what kills.
    cap = Path("/sys/fs/cgroup/memory.max")
    if cap.exists() and (text := cap.read_text().strip()).isdigit():
        return min(free, int(text))
    return free
