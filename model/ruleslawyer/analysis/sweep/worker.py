"""A process that works out points, so that one which dies takes no other point with it.

It reads a task on each line and writes a point on each line. multiprocessing would import the caller's
script again, may not be used inside a Dask worker, and leaves its processes running when ours is killed.
"""

import gc
import os
import subprocess
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from ruleslawyer.analysis.sweep.points import Point, Task


class Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            # -P, or a spec called random.py in the current folder would be imported, and so be run.
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
            start_new_session=True,  # Ctrl-C is for the sweep, which then ends its workers
        )

    def work(self, task: Task) -> Point:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError, ValueError):
            self._process.stdin.write(f"{task.dumped()}\n".encode())
            self._process.stdin.flush()
            return Point.parsed(self._process.stdout.readline().decode())
        self.close()
        return task.blank.failed("lost", f"Its worker died, with status {self._process.returncode}.")

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()
        self._process.wait()


def serve() -> None:
    gc.set_threshold(100_000)  # lowering makes many small objects and next to no garbage
    lines: SimpleQueue[str] = SimpleQueue()

    def listen() -> None:
        for line in sys.stdin:
            lines.put(line)
        os._exit(0)  # the sweep is gone, even if it was killed in the middle of a point

    Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            print(Task.parsed(lines.get()).worked_out().dumped(), flush=True)
            gc.collect()
    os._exit(0)
