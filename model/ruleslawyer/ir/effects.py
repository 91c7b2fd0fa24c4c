"""Which cells a piece of code touches, and so whether two pieces may change places."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ruleslawyer.ir.expr import Expr, Var, loads
from ruleslawyer.ir.program import Block, Choose, Finish, Label, Leave, Set, Stmt, children, operands

Cell = tuple[Var, int]


@dataclass
class Effects:
    reads: set[Cell] = field(default_factory=set)
    writes: set[Cell] = field(default_factory=set)
    tallies: set[tuple[Cell, str]] = field(default_factory=set)
    leaves: set[Label] = field(default_factory=set)  # blocks outside the code that it may leave
    chooses: bool = False
    finishes: bool = False

    def changed(self) -> set[Cell]:
        return self.writes | {cell for cell, _ in self.tallies}

    def absorb(self, other: "Effects") -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        self.tallies |= other.tallies
        self.leaves |= other.leaves
        self.chooses |= other.chooses
        self.finishes |= other.finishes


def cells(var: Var, index: Expr) -> set[Cell]:
    return {(var, at) for at in range(index.low, index.high + 1)}


def effects(body: list[Stmt]) -> Effects:
    found = Effects()
    for stmt in body:
        for expr in operands(stmt):
            for var, index in loads(expr):
                found.reads |= cells(var, index)
        match stmt:
            case Set():
                if stmt.value.is_const:
                    found.tallies |= {(cell, f"={stmt.value.low}") for cell in cells(stmt.var, stmt.index)}
                else:
                    found.writes |= cells(stmt.var, stmt.index)
            case Choose():
                found.writes.add((stmt.pick, 0))
                found.chooses = True
            case Leave():
                found.leaves.add(stmt.label)
            case Finish():
                found.finishes = True
            case Block():
                found.absorb(_block_effects(stmt))
            case _:
                for child in children(stmt):
                    found.absorb(effects(child))
    return found


def _block_effects(block: Block) -> Effects:
    inner = effects(block.body)
    inner.leaves -= {block.label}
    if tally := block.tally:
        tallied = cells(tally.var, tally.cell)
        inner.reads -= tallied
        inner.writes -= tallied
        inner.tallies = {entry for entry in inner.tallies if entry[0] not in tallied}
        inner.tallies |= {(cell, tally.operation) for cell in tallied}
    return inner


def commute(a: Effects, b: Effects) -> bool:
    """Whether both orders give the same cells, on the paths where neither finishes or leaves."""
    if a.changed() & (b.reads | b.writes) or b.changed() & (a.reads | a.writes):
        return False
    shared = {cell for cell, _ in a.tallies} & {cell for cell, _ in b.tallies}
    return len({entry for entry in a.tallies | b.tallies if entry[0] in shared}) == len(shared)


def order_free(bodies: Iterable[list[Stmt]], may_leave: Label | None = None) -> bool:
    """Whether the bodies give the same position in every order."""
    earlier = Effects()
    for body in bodies:
        own = effects(body)
        if own.leaves - {may_leave} or not commute(earlier, own):
            return False
        earlier.absorb(own)
    return True
