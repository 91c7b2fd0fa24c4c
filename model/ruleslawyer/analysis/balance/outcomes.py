"""Each seat's share of the win, and how games end."""

from dataclasses import replace

from ruleslawyer.analysis.balance.figures import CHANCE, Figures, exactly, share_measure, share_of_each
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.rewriting import at_the_end, with_measures
from ruleslawyer.analysis.teams import wins_together
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Mark, Program, Result, Reward, Set, Stmt, Symmetry, changed
from ruleslawyer.lowering.balance import WAY_TO_END, by_value
from ruleslawyer.results import Chart, seat_name


class Seats:
    name = "seats"

    def __init__(self, program: Program) -> None:
        self._players, self._is_team = program.players, wins_together(program)

    def added_to(self, program: Program) -> Program:
        names = (f"#share {seat}" for seat in range(self._players))
        program, first = with_measures(program, names, share_measure(self._players))
        program, nobody = with_measures(program, ["#nobody"], CHANCE)

        def rewards(result: Result) -> list[Stmt]:
            share = share_of_each(result)
            shares = (Reward(first + seat, ex.mul(wins, share)) for seat, wins in enumerate(result.wins))
            return [*shares, Reward(nobody, ex.negate(ex.any_of(result.wins)))]

        symmetry = program.symmetry if self._is_team else Symmetry.NONE
        return replace(at_the_end(program, rewards), symmetry=symmetry)

    def charts(self, figures: Figures) -> list[Chart]:
        bars = {seat_name(seat): figures[f"#share {seat}"] for seat in range(self._players)}
        bars |= {"nobody": figures["#nobody"]} if figures.seen("#nobody") else {}
        return [Chart(self.name, "Each seat's share of the win", bars)]


class Endings:
    """By the ending's `how`, and where it has none, by the rule that gave it."""

    name = "endings"

    def __init__(self, job: Job, program: Program) -> None:
        hows = [one.text for one in program.measures if one.name.startswith(WAY_TO_END)]
        rules = (rule for rule in job.spec.rules_on(None) if rule.in_force)
        # Of the rules that apply, the last in this order is one that no other overrides.
        ranked = sorted(rules, key=lambda rule: len(rule.overridden_by))[::-1]
        self._rules = [rule.name for rule in ranked]
        self._hows = len(hows)
        self._labels = [*hows, *(name.replace("_", " ") for name in self._rules)]
        self._names = [f"#ending {at}" for at in range(len(self._labels))]

    def added_to(self, program: Program) -> Program:
        if not self._rules:
            return program
        program, first = with_measures(program, self._names, CHANCE)
        last = ex.Var("ending rule", 0, len(self._rules) - 1, mutable=True)

        def noted(stmt: Stmt) -> list[Stmt]:
            if isinstance(stmt, Mark) and stmt.flag.kind == "fired" and stmt.flag.names[0] in self._rules:
                rank = ex.const(self._rules.index(stmt.flag.names[0]))
                return [Set(last, ex.ZERO, ex.greatest(ex.load(last), rank))]
            return [stmt]

        def rewards(result: Result) -> list[Stmt]:
            way = ex.ite(ex.lt(result.how, ex.ZERO), ex.add(ex.load(last), ex.const(self._hows)), result.how)
            return by_value(way, [[Reward(first + at, ex.ONE)] for at in range(len(self._names))])

        return at_the_end(changed(program, noted), rewards)

    def charts(self, figures: Figures) -> list[Chart]:
        ways: dict[str, list[str]] = {}
        for label, name in zip(self._labels, self._names, strict=True):
            if figures.seen(name):
                ways.setdefault(label, []).append(name)
        bars = {label: figures.any_of(names, self._names) for label, names in ways.items()}
        bars = dict(sorted(bars.items(), key=lambda bar: -bar[1].low))
        ended = figures.any_of(self._names, self._names).exact
        if ended is not None and ended < 1 and not figures.games:
            bars["(never)"] = exactly(1 - ended)
        return [Chart(self.name, "How games end", bars)]
