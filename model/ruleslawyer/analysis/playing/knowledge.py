"""Follows one step, and works out which of its values one seat may see.

Each value that is not plainly public gets a clue: a number that stands for it. A clue is a secret of its
own, or is made from other clues. The seat knows it once it is laid open, or once it knows all its makings.
"""

from collections.abc import Hashable

from ruleslawyer.analysis.playing.stage import Stage, can_see
from ruleslawyer.interpreter.machine import Cells, value_of
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import Block, Choose, Each, If, Menu, Set, Stmt

PUBLIC = 0


class Knowledge:
    def __init__(self, stage: Stage, step: int, viewer: int) -> None:
        self._stage, self._step, self._viewer = stage, step, viewer
        self._makings: list[tuple[int, ...] | None] = [()]  # None for a secret of its own
        self._open = {PUBLIC}
        self._made: dict[Hashable, int] = {}
        self._held: dict[tuple[Var, int], int] = {}
        self._tests: list[int] = []  # of the branches so far, where they were not public
        self._tests_before: dict[Stmt | Var | None, int] = {None: 0}
        self._chosen: dict[Var, bool] = {}  # whether it is a secret
        self._luck: set[int] = set()
        self._hands: set[int] = set()
        self._counts: dict[int, tuple[Var, frozenset[int]]] = {}  # sums of cells of a face-down pile

    def knows(self, clue: int, granted: set[int] | frozenset[int] = frozenset()) -> bool:
        pending, seen = [clue], self._open | granted
        while pending:
            if (clue := pending.pop()) not in seen:
                seen.add(clue)
                if (makings := self._makings[clue]) is None:
                    return False
                pending += makings
        return True

    def follow(self, stmt: Stmt, cells: Cells) -> None:
        """To be called just before each statement runs."""
        if isinstance(stmt, If | Block | Each):
            self._tests_before[stmt] = len(self._tests)
        if isinstance(stmt, If) and (test := self.clue(stmt.test, cells)):
            self._tests.append(test)
        elif isinstance(stmt, Choose):
            self._choose(stmt, cells)
        elif isinstance(stmt, Set):
            (self._store if stmt.var.stored else self._name)(stmt, cells)

    def clue(self, expr: Expr, cells: Cells) -> int:
        clue = PUBLIC if expr.is_const else self._load(expr, cells) if expr.var else self._work(expr, cells)
        return PUBLIC if clue in self._open else clue

    def _secret(self) -> int:
        self._makings.append(None)
        return len(self._makings) - 1

    def _derived(self, how: Hashable, *makings: int) -> int:
        """The same working gets the same clue, so that laying it open in one place counts in all."""
        if not any(makings):
            return PUBLIC
        if (how, makings) not in self._made:
            self._made[how, makings] = len(self._makings)
            self._makings.append(makings)
        return self._made[how, makings]

    def _work(self, expr: Expr, cells: Cells) -> int:
        op, args = expr.op, expr.args
        if op == "ite":
            test = self.clue(args[0], cells)
            taken = args[1 if value_of(args[0], cells) else 2]
            inner = self.clue(taken, cells)
            return self._derived((expr, value_of(taken, cells)), test, inner) if test else inner
        clues = [self.clue(arg, cells) for arg in args]
        if not any(clues):
            return PUBLIC
        given = tuple(None if clue else value_of(arg, cells) for clue, arg in zip(clues, args, strict=True))
        is_decided = (op in ("and", "mul") and 0 in given) or (op == "or" and 1 in given)
        # Anyone can see whether a hand is empty, and how thick a pile is.
        if is_decided or (op == "eq" and clues[0] in self._hands and given[1] == -1):
            return PUBLIC
        clue = self._derived((op, expr.table, given), *clues)
        if op == "add" and all(part in self._counts for part in clues):
            (pile, some), (other, more) = (self._counts[part] for part in clues)
            if pile is other and not some & more and self._note_count(clue, pile, some | more):
                return PUBLIC
        return clue

    def _note_count(self, clue: int, pile: Var, summed: frozenset[int]) -> bool:
        """Says whether the cells are those of one whole pile."""
        self._counts[clue] = pile, summed
        width = self._stage.fields[pile].width
        first = min(summed) // width * width
        return summed == {at for at in range(first, first + width) if pile.high_at(at)}

    def _load(self, expr: Expr, cells: Cells) -> int:
        var, index = expr.var, expr.args[0]
        assert var
        if not var.stored:
            clue = self._held.get((var, 0), PUBLIC)
            return self._steered(var, clue, cells.get(var), since=var) if var.mutable else clue
        at, made, clue = value_of(index, cells), self._stage.fields[var], PUBLIC
        if not can_see(self._viewer, made, at // made.width):
            if (var, at) not in self._held:
                self._held[var, at] = self._secret()
            clue = self._held[var, at]
            if made.role == "hand":
                self._hands.add(clue)
            elif made.role == "pile" and self._note_count(clue, var, frozenset([at])):
                clue = PUBLIC
        where = self.clue(index, cells)
        return self._derived((var, cells[var][at]), where, clue) if where else clue

    def _steered(self, var: Var, clue: int, value: Hashable, since: Stmt | Var | None) -> int:
        """Which of several values a temporary got tells which way the branches before it went."""
        tests = self._tests[self._tests_before.get(since, 0) :]
        return self._derived((var, value), clue, *tests) if tests else clue

    def _name(self, stmt: Set, cells: Cells) -> None:
        var, joins = stmt.var, self._stage.joins[self._step]
        clue = self.clue(stmt.value, cells)
        if var in self._chosen:
            clue = self._secret() if self._chosen[var] else PUBLIC
        elif var.mutable:
            self._tests_before.setdefault(var, len(self._tests))
        elif var in joins:
            clue = self._steered(var, clue, value_of(stmt.value, cells), since=joins[var])
        self._held[var, 0] = clue

    def _store(self, stmt: Set, cells: Cells) -> None:
        made, index = self._stage.fields[stmt.var], stmt.index
        at = value_of(index, cells)
        # Where nothing changes, nobody can tell which cell was written.
        is_evident = not self.clue(index, cells) or cells[stmt.var][at] != value_of(stmt.value, cells)
        if is_evident and can_see(self._viewer, made, at // made.width):
            self._open.add(self.clue(index, cells))
            if index.op == "add" and not self.clue(index.args[0], cells):
                self._open.add(self.clue(index.args[1], cells))
            self._open.add(self.clue(stmt.value, cells))
        self._held.pop((stmt.var, at), None)

    def _choose(self, stmt: Choose, cells: Cells) -> None:
        menu, stage = stmt.menu, self._stage
        is_own = bool(menu and menu.seat and value_of(menu.seat, cells) == self._viewer)
        is_open = is_own or bool(menu and menu.kind == "roll" and not stage.is_stowed(self._step, stmt.pick))
        self._held[stmt.pick, 0] = PUBLIC if is_open else self._secret()
        if not menu:
            return
        if not menu.seat:
            self._luck.add(self._held[stmt.pick, 0])
            return
        self._open.add(self.clue(menu.seat, cells))
        is_telling = not is_own and self._offers_secrets(menu, cells)
        for var in menu.chosen:
            is_stowed = not is_own and stage.is_stowed(self._step, var)
            self._chosen[var] = is_stowed or (is_telling and not var.holds_seat)
        # A card drawn for a decision is the decider's to see. Someone else's card is not.
        given = [self.clue(expr, cells) for expr in menu.given if is_own]
        self._open.update([clue for clue in given if self.knows(clue, self._luck)])
        for option in menu.options if is_own else ():
            if value_of(option.there, cells):
                self._open.update([self.clue(expr, cells) for expr in option.shown])

    def _offers_secrets(self, menu: Menu, cells: Cells) -> bool:
        """A card that is chosen from a hidden hand says what that hand holds, even if it stays there."""
        return not all(
            self.knows(self.clue(expr, cells))
            for option in menu.options
            for expr in (option.there, *(option.shown if value_of(option.there, cells) else ()))
        )
