"""A game as a Markov chain under a policy, or as a decision process in which some seats choose freely."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import gcd, lcm
from typing import NamedTuple, TypeVar

from ruleslawyer.analysis.export import sides
from ruleslawyer.analysis.export.ways import Walker, Way, walker
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.odds import cut_after, with_unrewarded
from ruleslawyer.errors import BadInput
from ruleslawyer.ir.program import Flag, Measure, Outcome, Picks, Symmetry
from ruleslawyer.ir.slicing import Slice, sliced
from ruleslawyer.lowering.policies import following

MOST_STATES = 3_000_000
_WORTH_COUNTING = 20_000

T = TypeVar("T")


class Action(NamedTuple):
    """Chances and mean rewards are over `whole`. A reward is also over its measure's scale."""

    whole: int
    onward: tuple[tuple[int, int], ...]
    gains: tuple[int, ...]


@dataclass(frozen=True)
class State:
    actions: tuple[Action, ...]
    is_over: bool = False
    is_stopped: bool = False  # at an open hole, or at the limit on turns
    holds: tuple[int, ...] = ()  # of an ending: the measures that are chances, and came true


@dataclass(frozen=True)
class _Ending:
    amounts: tuple[int, ...]  # for each measure that is a chance


_NEXT = int(Outcome.NEXT)


class _OrderMatters(Exception):
    """Play stops inside a loop over the seats, so their order decides the rewards up to there."""


def with_states(
    job: Job, policy: str, side: Collection[int], use: Callable[[tuple[Measure, ...], Iterator[State]], T]
) -> T:
    """Streams the states to `use`, the start first. It is called anew if a short cut proves unsound."""
    reduce, plain = job.engine != "interpreter", False
    while True:
        cut = _cut(job, policy, side, reduce=reduce)
        measures = cut.program.measures[: -1 if side else None]
        builder = _Builder(
            job, walker(job, cut, plain=plain), measures, has_side=bool(side), is_reduced=reduce
        )
        try:
            return use(measures, builder.states())
        except _OrderMatters:
            reduce = False
        except OverflowError:
            if plain:
                raise
            reduce, plain = False, True


def _cut(job: Job, policy: str, side: Collection[int], *, reduce: bool) -> Slice:
    purpose, is_mixed = following(policy), 0 < len(side) < job.spec.players
    if is_mixed:
        program = sides.against_policy(job.lowered(replace(purpose, playing=policy)).program, side)
    else:
        # A place in a pile may be folded into a shuffle only where nobody is free to choose it.
        program = job.lowered(purpose).program if side else job.reducible(purpose)
    if is_mixed or not (reduce and job.options.get("symmetry", True)):
        program = replace(program, symmetry=Symmetry.NONE)
    program = cut_after(with_unrewarded(job, program), job.options.get("turns"))
    wanted = (Flag("cut_short"), sides.ALL_CHOSEN).__contains__
    if reduce and not is_mixed:
        from ruleslawyer.explore.search import reduced

        cut = reduced(program, wanted, in_stages=True)
    else:
        cut = sliced(program, wanted)
    return sliced(sides.marked(cut.program, side), wanted) if side else cut


class _Builder:
    def __init__(
        self, job: Job, walk: Walker, measures: tuple[Measure, ...], *, has_side: bool, is_reduced: bool
    ) -> None:
        self._job, self._walk, self._measures = job, walk, measures
        self._has_side, self._is_reduced = has_side, is_reduced
        self._chances = [at for at, measure in enumerate(measures) if measure.is_chance]
        self._keys: list[Hashable] = []
        self._numbers: dict[Hashable, int] = {}
        self._nothing = (0,) * len(measures)
        self._last_state = lru_cache(10_000)(self._ending)

    def states(self) -> Iterator[State]:
        self._number(self._walk.start)
        count_at = _WORTH_COUNTING
        for at, key in enumerate(self._keys):
            if is_due := len(self._keys) > count_at:
                count_at = MOST_STATES
            self._job.budget.tick(lambda: f"Listing states: {len(self._keys):,}")
            if len(self._keys) > MOST_STATES or (is_due and self._is_too_large()):
                title, hint = self._job.spec.title, "Try smaller settings, or --turns."
                raise BadInput(f"{title} has more than {MOST_STATES:,} states to export. {hint}")
            if isinstance(key, State):
                yield key if key.actions else replace(key, actions=(Action(1, ((at, 1),), self._nothing),))
            else:
                yield self._by_lot(at, key) if isinstance(key, _Ending) else self._position(key)

    def _is_too_large(self) -> bool:
        """The search counts states a hundred times faster than they can be written."""
        if self._job.engine == "interpreter":
            return False
        from ruleslawyer.explore.explorer import Explorer

        program = self._walk.program
        search = Explorer(program, lambda: program, lambda _: False, self._job.budget, in_stages=False)
        with closing(search):
            return any(search.states > MOST_STATES for _ in search.run())

    def _number(self, key: Hashable) -> int:
        if (number := self._numbers.setdefault(key, len(self._keys))) == len(self._keys):
            self._keys.append(key)
        return number

    def _position(self, state: Hashable) -> State:
        ways = self._walk.ways(state)
        if not (common := lcm(*{way.whole for way in ways})):
            raise OverflowError
        if self._is_reduced and any(way.flags for way in ways):
            raise _OrderMatters
        if not self._has_side:
            return State((self._action(ways, [], common),))
        return self._choice([(sides.stretches(way.picks), way) for way in ways], common)

    def _choice(self, lines: list[tuple[list[Picks], Way]], common: int) -> State:
        """The side picks, then luck does. If the side then picks again, that is a state of its own."""
        groups: dict[Picks, tuple[list[Way], dict[Picks, list[tuple[list[Picks], Way]]]]] = {}
        for (own, luck, *rest), way in lines:
            finished, going_on = groups.setdefault(own, ([], {}))
            going_on.setdefault(luck, []).append((rest, way)) if rest else finished.append(way)
        actions = []
        for finished, going_on in groups.values():
            later = [
                (self._number(self._choice(rest, common)), sum(common // w.whole * w.part for _, w in rest))
                for rest in going_on.values()
            ]
            actions.append(self._action(finished, later, common))
        return State(tuple(dict.fromkeys(actions)))

    def _action(self, ways: list[Way], later: list[tuple[int, int]], common: int) -> Action:
        onward: dict[int, int] = {}
        rewarded: dict[tuple[int, ...], int] = {}
        for target, part in later:
            onward[target] = onward.get(target, 0) + part
        for part, whole, outcome, after, rewards, _, _ in ways:
            part *= common // whole
            target = self._number(after) if outcome == _NEXT else self._last_state(outcome, rewards)
            onward[target] = onward.get(target, 0) + part
            rewarded[rewards] = rewarded.get(rewards, 0) + part
        gains = self._nothing
        for rewards, part in rewarded.items():
            gains = tuple([gain + part * reward for gain, reward in zip(gains, rewards, strict=False)])
        shared = gcd(*onward.values(), *gains)
        return Action(
            sum(onward.values()) // shared,
            tuple(sorted([(target, part // shared) for target, part in onward.items()])),
            tuple([gain // shared for gain in gains]),
        )

    def _ending(self, outcome: int, rewards: tuple[int, ...]) -> int:
        amounts = tuple(rewards[at] for at in self._chances)
        return self._number(_Ending(amounts) if outcome == Outcome.END else State((), is_stopped=True))

    def _by_lot(self, at: int, ending: _Ending) -> State:
        """Half a win counts as a win half of the time, so that a label's chance is its measure's value."""
        shares = {
            one: Fraction(amount, self._measures[one].scale)
            for one, amount in zip(self._chances, ending.amounts, strict=True)
        }
        lots = {
            tuple(one for one, share in shares.items() if share >= high): high - low
            for low, high in pairwise(sorted({Fraction(0), Fraction(1), *shares.values()}))
        }
        if len(lots) == 1:
            return State((Action(1, ((at, 1),), self._nothing),), is_over=True, holds=next(iter(lots)))
        whole = lcm(*(chance.denominator for chance in lots.values()))
        onward = (
            (self._number(State((), is_over=True, holds=holds)), int(chance * whole))
            for holds, chance in lots.items()
        )
        return State((Action(whole, tuple(sorted(onward)), self._nothing),))
