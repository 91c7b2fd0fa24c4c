"""One random spec, held to the interpreter under one choice of what to ask and which reductions to use."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from agreement import answers, assert_same_measures, job_for
from brute_force import forced, game_tree
from helpers import write_game
from ruleslawyer.analysis import odds, verdicts
from ruleslawyer.analysis.asking import Asked, answered
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.size import with_positions
from ruleslawyer.budget import Budget, LimitReached
from ruleslawyer.explore import explorer, grouping, jit, native, pushing, search, table
from ruleslawyer.explore.contest import Unsolvable
from ruleslawyer.explore.lanes import InLanes
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir.slicing import sliced
from ruleslawyer.lowering.context import Purpose

# The chance of each. Every trial compares findings and verdicts, or else the odds, or else best play.
QUESTIONS = {"search": 62, "odds": 20, "best": 6, "count": 4, "z3": 4, "induction": 4}
SWITCHES = {
    "symmetry": 0.75,
    "staging": 0.85,
    "slicing": 0.8,
    "folding": 0.75,
    "lean": 0.2,
    "lanes": 0.5,
    "two threads": 0.5,
    "optimised": 0.03,
}
_MOST_MOVES = 1000  # for the interpreter. A larger game is compared up to the turn that fits.


@dataclass(frozen=True)
class Way:
    question: str
    switches: tuple[str, ...]

    @staticmethod
    def of(recipe):
        random = Random(f"way {recipe}")
        (question,) = random.choices(list(QUESTIONS), list(QUESTIONS.values()))
        has_lanes = {"piles", "placing", "arrays"} & set(recipe.features)
        chances = SWITCHES | {"lanes": SWITCHES["lanes"] if has_lanes else 0}
        on = [name for name, chance in chances.items() if random.random() < chance]
        # Staging relies on slicing to clear its running totals.
        return Way(question, tuple(name for name in on if name != "staging" or "slicing" in on))


class _FewMoves(Budget):
    moves = 0

    def tick(self, doing):
        self.moves += 1
        if self.moves > _MOST_MOVES and self._enforced:
            raise LimitReached("the limit of this test")


@contextmanager
def _switched(switches, used):
    """Small games get what only large ones would, and their code stays out of the cache."""
    assembly, lean, effort = InLanes.assembly, explorer.Explorer._lean, 2 * ("optimised" in switches)
    own = {"object_code": lambda code, _: jit.object_code(code, effort), "cached": lambda _, make: make()}
    changes = [
        (native, "jit", SimpleNamespace(**vars(jit) | own)),
        (InLanes, "assembly", lambda self: used.add("in lanes") or assembly(self)),
        (explorer.Explorer, "_lean", lambda *args: used.add("lean step") or lean(*args)),
        (table, "_PATHS_FOR_A_CREW", 0),
    ]
    if "staging" not in switches:
        changes.append((search, "staged", lambda program: program))
    if "slicing" not in switches:
        changes += [(module, "sliced", partial(sliced, whole=True)) for module in (search, explorer)]
    if "folding" not in switches:
        lowered = Job.lowered
        changes.append((Job, "lowered", lambda job, purpose: lowered(job, replace(purpose, fold=False))))
    if "lean" in switches or "lanes" in switches:
        changes += [(explorer, "LARGE", 0), (pushing, "LARGE", 0), (search, "_PATHS_FOR_A_BARE_STEP", 0)]
    if "lanes" in switches:
        changes += [(grouping, "SMALLEST_BATCH", 0), (grouping, "SMALLEST_LAYER", 1)]
    with ExitStack() as stack:
        for change in changes:
            stack.enter_context(patch.object(*change))
        yield


class Trial:
    """`used` says what was in fact compared, and which reductions had any effect."""

    def __init__(self, spec, claims, way, *, as_printed=False):
        self._job, self._way = job_for(write_game(spec, claims), as_printed=as_printed), way
        self._spec, self.used = spec, set()

    def run(self):
        getattr(self, f"_{self._way.question}")()
        return self.used

    def _with(self, engine, budget=None, **options):
        threads = 1 + ("two threads" in self._way.switches)
        options |= {"engine": engine, "symmetry": "symmetry" in self._way.switches}
        budget = budget or Budget(threads=threads)
        return replace(self._job, options=self._job.options | options, budget=budget)

    def _explored(self, ask, **options):
        with _switched(self._way.switches, self.used):
            report = ask(self._with("explore", **options))
        self.used |= {f"symmetry: {report.stats.symmetry}", *(f"on: {name}" for name in self._way.switches)}
        self.used |= {f"off: {name}" for name in SWITCHES if name not in self._way.switches}
        return report

    def _plain(self, **options):
        """The interpreter's report, and the limit on turns that it took to keep it small."""
        budget = _FewMoves()
        report = _searched(self._with("interpreter", budget, **options))
        if budget.moves <= _MOST_MOVES:
            return report, options.get("turns")
        turns = max(1, report.stats.turns_covered or 0)
        self.used.add("up to a turn")
        return _searched(self._with("interpreter", turns=turns)), turns

    def _search(self):
        plain, turns = self._plain()
        found, expected = answers(self._explored(_searched, turns=turns)), answers(plain)
        if found["complete"] and not expected["complete"]:
            # With fewer positions to tell apart, the explorer has seen them all before the limit on turns.
            decided = {name for name, verdict in expected["verdicts"].items() if verdict != "unknown"}
            found, expected = (
                _holes(one) | {"verdicts": {name: one["verdicts"][name] for name in decided}}
                for one in (found, expected)
            )
        assert found == expected, _differences(found, expected)
        self.used |= {"search", *(f"finding: {one.kind}" for one in plain.findings)}
        self.used |= {f"verdict: {check.verdict}" for check in plain.checks}

    def _odds(self):
        budget = _FewMoves()
        with patch.object(odds, "paths", lambda *args: (budget.tick(str) or one for one in paths(*args))):
            plain, turns = _odds(self._with("interpreter", budget)), None
        if budget.moves > _MOST_MOVES:
            plain, turns = _odds(self._with("interpreter", turns=1)), 1
            self.used.add("up to a turn")
        assert_same_measures(self._explored(_odds, turns=turns), plain)
        self.used.add("odds")

    def _count(self):
        plain, turns = self._plain()
        if turns is not None:
            return self._search()
        found = self._explored(lambda job: with_positions(job, plain))
        assert found.stats.positions == with_positions(self._with("interpreter"), plain).stats.positions
        return self.used.add("count")

    def _z3(self):
        """Z3 unrolls play, so it gets two turns. It does not look for traps, nor for loops."""
        if not all(step.is_turn for step in self._job.reducible(Purpose()).steps[1:]):
            return self._search()
        plain, turns = self._plain(turns=2)
        report = _searched(self._with("z3", turns=turns))
        found, expected = answers(report), answers(plain)
        for check in report.checks:
            if check.detail.startswith("By induction") and not plain.stats.complete:
                assert expected["verdicts"][check.id] == "unknown"
                found["verdicts"][check.id] = "unknown"
        if any(one.kind == "endless" for one in plain.findings) or expected["complete"] != found["complete"]:
            found, expected = (_holes(one) for one in (found, expected))
        for one in (found, expected):
            for part in ("findings", "settlers"):
                one[part] = {name: value for name, value in one[part].items() if not name.startswith("trap")}
        assert found == expected, _differences(found, expected)
        return self.used.add("z3")

    def _induction(self):
        plain, turns = self._plain()
        early = _searched(self._with("auto", turns=1))
        for found, expected in zip(early.checks, plain.checks, strict=True):
            assert found.verdict in ("unknown", expected.verdict) or (turns and expected.verdict == "unknown")
            self.used |= {"proved by induction"} if found.engines == ("z3",) else set()
        self.used.add("induction")

    def _best(self):
        if self._plain()[1] is not None or "payoff" in self._spec:
            return self._odds()
        program = self._job.lowered(Purpose(policy="best", strict=True)).program
        asked = replace(Asked.of(self._job, "best", None, 0, None, None, False), parts=False)
        try:
            report = self._explored(lambda job: answered(job, verdicts.blank_report(job, "odds"), asked))
        except Unsolvable:
            return self._odds()
        for seat, (name, value) in enumerate(report.measures.items()):
            side = set(range(program.players)) if name == "win" else {seat}
            tree = game_tree(program, side, partial(_share, side))
            assert (value.low, value.high) == pytest.approx((forced(tree, 0), forced(tree, 1)), abs=1e-9), (
                name
            )
        return self.used.add("best")


def _share(side, wins, _payoffs):
    return Fraction(sum(wins[seat] for seat in side), sum(wins) or 1)


def _searched(job):
    return verdicts.searched(job, "verify", job.spec.claims)


def _odds(job):
    return answered(job, verdicts.blank_report(job, "odds"), Asked())


def _holes(found):
    kept = {name: turns for name, turns in found["findings"].items() if name.startswith(("gap", "conflict"))}
    return {"findings": kept, "settlers": {}, "settled": found["settled"]}


def _differences(found, expected):
    return {part: (found[part], expected[part]) for part in found if found[part] != expected[part]}


def try_recipe(recipe):
    return Trial(*recipe.written(), Way.of(recipe), as_printed=recipe.as_printed).run()
