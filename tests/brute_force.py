"""Best play worked out the slow way, on the interpreter's paths. It shares no code with the solver.

A game is a dict from each point to ("end", worth), ("hole",), ("max", points), ("min", points) or
("mean", [(chance, point), ...]). Play that has not ended after very many moves is worth 0.
"""

from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import numpy as np

from ruleslawyer.interpreter.machine import trace, value_of
from ruleslawyer.ir.program import Choose, Each, Outcome, Picker, Position, walk


def game_tree(program, side, worth, slips=0, slip_chance=0):
    """`worth` is given an ending's wins and payoffs."""
    joint = {
        choice: each
        for step in program.steps
        for each in walk(step.body)
        if isinstance(each, Each) and each.joint
        for choice in walk([each])
    }

    @cache
    def run(position, picks):
        waiting = list(picks)
        for stmt, cells in trace(program, position):
            if isinstance(stmt, Choose):
                if not waiting:
                    break
                cells[stmt.pick] = (waiting.pop(0),)
        return stmt, cells

    def legal(choice, cells):
        return {at: value_of(one, cells) for at, one in enumerate(choice.weights) if value_of(one, cells)}

    def node(kind, children):
        points[name := len(points)] = kind, children
        return name

    def point(position, picks, left, slipped):
        if (key := (position, picks, left, slipped)) not in points:
            points[key] = None
            pending.append(key)
        return key

    def move(position, picks, left, slipped, choice, cells):
        seats, options, together = [], [], joint.get(choice)
        while not seats or (together and isinstance(choice, Choose) and joint.get(choice) is together):
            seats.append(value_of(choice.seat, cells))
            options.append(list(legal(choice, cells)))
            choice, cells = run(position, picks + tuple(own[0] for own in options))

        def made(plan):
            if slip_chance:
                return node("mean", [(odds(plan, real), then(real)) for real in product(*options)])
            others = [
                (*plan[:at], other, *plan[at + 1 :])
                for at, seat in enumerate(seats)
                for other in options[at]
                if left and not slipped and seat in side and other != plan[at]
            ]
            return node("min", [then(plan), *(point(position, picks + o, left - 1, True) for o in others)])

        def then(real):
            return point(position, picks + real, left, slipped)

        def odds(plan, real):
            pairs = zip(plan, real, options, strict=True)
            return prod((1 - slip_chance) * (a == b) + slip_chance / len(own) for a, b, own in pairs)

        answers = {}
        for plan in product(*options):
            ours = tuple(pick for pick, seat in zip(plan, seats, strict=True) if seat in side)
            answers.setdefault(ours, []).append(made(plan))
        return "max", [node("min", own) for own in answers.values()]

    points, pending = {}, []
    point(program.start(), (), slips, False)
    for key in pending:
        position, picks, left, slipped = key
        stmt, cells = run(position, picks)
        if isinstance(stmt, Choose) and stmt.picker is Picker.CHANCE:
            weights = legal(stmt, cells)
            points[key] = "mean", [
                (Fraction(weight, sum(weights.values())), point(position, (*picks, at), left, slipped))
                for at, weight in weights.items()
            ]  # fmt: skip
        elif isinstance(stmt, Choose):
            points[key] = move(*key, stmt, cells)
        elif stmt.outcome is Outcome.NEXT:
            following = Position(stmt.step, tuple(cells[var] for var in program.fields))
            points[key] = (
                "min",
                [point(following, (), left, slipped and not program.steps[stmt.step].is_turn)],
            )
        elif stmt.outcome is Outcome.END:
            points[key] = "end", worth(*([value_of(one, cells) for one in own] for own in stmt.result[:2]))
        else:
            points[key] = "hole", None
    return points


def forced(points, hole, *, surely=False):
    """What the first point is worth, if a hole is worth `hole`. No ending may be worth less than 0."""
    number = {key: at for at, key in enumerate(points)}
    starts, targets, chances, kinds = [], [], [], []
    worth = np.zeros(len(points))
    for at, (kind, content) in enumerate(points.values()):
        if kind in ("end", "hole"):
            worth[at] = hole if kind == "hole" else content
        edges = content if kind == "mean" else [(1, one) for one in content] if kind in ("max", "min") else []
        starts.append(len(targets))
        targets += [number[one] for _, one in edges] or [at]
        chances += [float(chance) for chance, _ in edges] or [1]
        kinds.append("min" if surely and kind == "mean" else kind)
    starts, targets, chances, kinds = map(np.array, (starts, targets, chances, kinds))
    is_max, is_mean = kinds == "max", kinds == "mean"
    for _ in range(100_000):
        seen = worth[targets]
        best = np.where(is_max, np.maximum.reduceat(seen, starts), np.minimum.reduceat(seen, starts))
        worth, before = np.where(is_mean, np.add.reduceat(seen * chances, starts), best), worth
        if np.abs(worth - before).max() < 1e-15:
            return worth[0]
    raise AssertionError("the values do not settle")
