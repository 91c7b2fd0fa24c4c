"""Hands the points to a crew, and keeps each one as it comes back."""

import time
from collections import deque
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import dataclass

from ruleslawyer.analysis.catalogue import Files
from ruleslawyer.analysis.job import Job, Options
from ruleslawyer.analysis.sweep.axes import Vary, axes_of
from ruleslawyer.analysis.sweep.crews import Crew, LocalCrew
from ruleslawyer.analysis.sweep.grid import Grid
from ruleslawyer.analysis.sweep.points import EXIT_CODES, Playing, Point, Task
from ruleslawyer.analysis.sweep.saving import Saved
from ruleslawyer.budget import LimitReached
from ruleslawyer.results import Game

_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_OF_GRACE = 5  # for a point to notice the time limit, and give its bounds


@dataclass(frozen=True)
class Sweep:
    game: Game  # with the settings that do not vary
    axes: dict[str, tuple[int | str, ...]]
    points: tuple[Point, ...]  # the last name changes fastest
    resumed: int = 0  # how many of them an interrupted run had finished
    notes: tuple[str, ...] = ()

    @property
    def exit_code(self) -> int:
        statuses = {point.status for point in self.points}
        return next(code for status, code in EXIT_CODES.items() if status in statuses)


def sweep(
    files: Files,
    vary: Vary,
    playing: Playing,
    options: Options,
    *,
    scheduler: str | None = None,
    fresh: bool = False,
) -> Sweep:
    started, typed = time.monotonic(), axes_of(vary)
    base = Job.of(files, options)
    axes, tasks = Grid(base, playing).tasks(typed)
    run = _Run(base, tasks, started, fresh)
    resumed, numbers = len(run.points), [at for at in range(len(tasks)) if at not in run.points]
    run.points |= {at: tasks[at].blank for at in numbers if tasks[at].blank.status != "ok"}
    numbers = [at for at in numbers if at not in run.points]
    if scheduler is None:
        run.through(LocalCrew(base.budget, len(numbers)), numbers)
        # Alone a point has all the memory, so what comes of it does not depend on the number of threads.
        again = [at for at in numbers if run.points[at].wants_memory]
        if run.was_shared or any(run.points[at].status == "lost" for at in again):
            run.through(LocalCrew(base.budget, 1), again)
    else:
        from ruleslawyer.analysis.sweep.cluster import ClusterCrew

        run.through(ClusterCrew(scheduler, options), numbers)
    points = tuple(run.points[at] for at in range(len(tasks)))
    notes = [run.saved.trouble] if run.saved.trouble else []
    if all(point.is_final for point in points):
        run.saved.forget()
    elif not notes and any(point.is_final for point in points):
        notes.append("The finished points are saved, and the same command goes on from them.")
    return Sweep(base.game, axes, points, resumed, tuple(notes))


class _Run:
    def __init__(self, base: Job, tasks: list[Task], started: float, fresh: bool) -> None:
        self._tasks, self._progress = tasks, base.budget.progress
        self._seconds, self._started = base.options.get("time_limit"), started
        self.saved, self.was_shared = Saved(tasks), False
        self.saved.forget_abandoned()
        if fresh:
            self.saved.forget()
        self.points = {at: point for at in range(len(tasks)) if (point := self.saved.point(at))}

    def through(self, crew: Crew, numbers: Iterable[int]) -> None:
        waiting, running = deque(numbers), dict[Future[Point], int]()
        with closing(crew):
            try:
                while waiting or running:
                    self._step(crew, waiting, running)
            except LimitReached as limit:
                for at in (*running.values(), *waiting):
                    left = self._tasks[at].blank.failed("skipped", f"The sweep stopped at {limit}.")
                    self.points.setdefault(at, left)

    def _step(self, crew: Crew, waiting: deque[int], running: dict[Future[Point], int]) -> None:
        left = None if self._seconds is None else self._started + self._seconds - time.monotonic()
        if left is not None and left <= (-_SECONDS_OF_GRACE if running else 0):
            raise LimitReached(f"the time limit of {self._seconds:g} s")
        size = crew.size()
        self.was_shared |= size > 1
        while waiting and len(running) < size and (left is None or left > 0):
            # One slow point must not leave the others without time.
            share = left / 2 if left and len(waiting) + len(running) > size else left
            task = self._tasks[waiting[0]].with_options({"time_limit": share and float(f"{share:.2g}")})
            future = crew.start(task)
            running[future] = waiting.popleft()
        done, _ = wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED)
        for future in done:
            self._keep(running.pop(future), future)
        finished = len(self._tasks) - len(waiting) - len(running)
        self._progress(f"Sweeping: {finished} of {len(self._tasks)} points")

    def _keep(self, at: int, future: Future[Point]) -> None:
        try:
            self.points[at] = future.result()
        except Exception as error:  # such as from a cluster whose workers keep dying, or lack this package
            reason = str(error).partition("\n")[0] or type(error).__name__
            self.points[at] = self._tasks[at].blank.failed("lost", f"Its worker failed: {reason}")
        if self.points[at].is_final:
            self.saved.keep(at, self.points[at])
