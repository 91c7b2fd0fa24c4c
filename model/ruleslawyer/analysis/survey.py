"""Runs one search to its end, or to a limit, and says how far it can be trusted."""

from collections.abc import Callable, Collection
from typing import Self

from ruleslawyer.analysis.job import Engine, Job
from ruleslawyer.analysis.narration import Story, tell
from ruleslawyer.budget import LimitReached
from ruleslawyer.ir.program import Flag, Route
from ruleslawyer.ir.search import Finite, Longest, Loop, Search
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.results import Stats


class Survey:
    def __init__(
        self,
        job: Job,
        purpose: Purpose,
        wanted: Callable[[Flag], bool],
        *,
        engine: Engine | None = None,
        beam: int | None = None,
    ) -> None:
        self.job, self.purpose = job, purpose
        self._wanted, self._engine, self._beam = wanted, engine, beam
        self._search: Search | None = None
        self.ruled_out: Callable[[], Collection[Flag]] = tuple  # as for Search
        self.limit = ""  # what cut the search short
        self.shape: Finite | Longest | Loop | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._search:
            self._search.close()

    @property
    def reached(self) -> dict[Flag, int]:
        return self._search.reached if self._search else {}

    @property
    def complete(self) -> bool:
        return bool(self._search and self._search.complete)

    @property
    def engine(self) -> str:
        return (self._engine or self.job.engine).replace("auto", "explore")

    @property
    def blocked(self) -> bool:
        """Whether some play meets a hole past which the rules in force give no way on."""
        return Flag("stopped") in self.reached or Flag("assumed") in self.reached

    def run(
        self, is_enough: Callable[[], bool] = lambda: False, on_news: Callable[[], None] = lambda: None
    ) -> None:
        """Both are called whenever there may be news, and `is_enough` ends the search by giving True."""

        def enough() -> bool:
            on_news()
            return is_enough()

        turns = self.job.options.get("turns")
        try:
            if not self._run(enough, turns, seats_in_order=False):
                self._run(enough, turns, seats_in_order=True)
            if not self.complete and turns is not None:
                self.limit = f"the limit of {turns} on {self.job.spec.turn_word}s"
        except (LimitReached, MemoryError) as limit:
            self.limit = _name_of(limit)
            if self._search and self._order_may_matter(self._search):
                self._search.reached.clear()
            enough()

    def _run(self, enough: Callable[[], bool], turns: int | None, *, seats_in_order: bool) -> bool:
        self.__exit__()
        self._search = None
        self._search = search = self.job.search(
            self.purpose, self._wanted, engine=self._engine, seats_in_order=seats_in_order, beam=self._beam
        )
        search.ruled_out = self.ruled_out
        for _ in search.run(turns):
            if self._order_may_matter(search):
                return False
            if enough():
                break
        return True

    @staticmethod
    def _order_may_matter(search: Search) -> bool:
        """Where play ends inside a loop over the seats, their order decides which hole comes first."""
        return search.is_reduced and Flag("cut_short") in search.reached

    def find_shape(self) -> None:
        try:
            if self._search and self.complete:
                needs_longest = any(claim.kind == "ends_within" for claim in self.purpose.claims)
                self.shape = self._search.shape() if needs_longest else self._search.finiteness()
        except (LimitReached, MemoryError) as limit:
            self.limit = _name_of(limit)

    def story(self, flag: Flag) -> Story:
        assert self._search
        with self.job.budget.unlimited():
            route = self._search.route(flag)
        shortest = self._search.is_shortest(flag) and not self._beam
        return tell(self.job.lowered(self.purpose), route, flag, shortest=shortest)

    def story_of(self, route: Callable[[], Route], repeats_from: int | None = None) -> Story:
        with self.job.budget.unlimited():
            return tell(self.job.lowered(self.purpose), route(), repeats_from=repeats_from)

    @property
    def stats(self) -> Stats:
        if not (search := self._search):
            return Stats(engine=self.engine)
        longest = self.shape.turns if isinstance(self.shape, Longest) else None
        complete = search.complete and not self.limit
        symmetry = search.symmetry.name.lower()
        return Stats(
            search.states, search.transitions, complete, search.turns_covered, longest, symmetry, self.engine
        )


def _name_of(limit: LimitReached | MemoryError) -> str:
    return str(limit) if isinstance(limit, LimitReached) else "the end of the memory that the system gives"
