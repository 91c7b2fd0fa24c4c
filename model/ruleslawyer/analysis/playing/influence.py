"""Works out from a step's code which variables a choice can affect."""

from collections.abc import Iterator, Sequence

from ruleslawyer.ir.expr import TRUE, Expr, Var, loads
from ruleslawyer.ir.program import Block, Choose, Label, Leave, Say, Set, Stmt, children, operands, walk


def _rounds(body: list[Stmt], again: Sequence[Stmt], found: set[Var]) -> Iterator[list[Stmt]]:
    """A step, and then the code that carries on its chains of events for as long as more is found."""
    yield body
    size = 0
    while again and size < (size := len(found)):
        yield list(again)


def affected(body: list[Stmt], source: Var, again: Sequence[Stmt] = ()) -> set[Var]:
    """Every variable whose value can depend on the source, also by which branch is taken."""
    found = {source}

    def run(body: list[Stmt], steered: bool) -> set[Label]:
        """Gives the blocks that may or may not have been left, depending on the source."""
        left: set[Label] = set()
        for stmt in body:
            reads = any(var in found for expr in operands(stmt) for var, _ in loads(expr))
            depends = steered or reads or bool(left)
            if depends and isinstance(stmt, Set | Choose):
                found.add(stmt.var if isinstance(stmt, Set) else stmt.pick)
            elif depends and isinstance(stmt, Leave):
                left.add(stmt.label)
            for child in children(stmt):
                left |= run(child, depends or bool(left))
            if isinstance(stmt, Block) and stmt.label:
                left.discard(stmt.label)
        return left

    for code in _rounds(body, again, found):
        run(code, steered=False)
    return found


def receivers(body: list[Stmt], source: Var, piles: set[Var]) -> set[Var]:
    """The fields that the source's value itself can be moved into, or for a pile also out of."""
    carriers, fields = {source}, set[Var]()
    for stmt in walk(body):
        if isinstance(stmt, Set):
            moved = stmt.index if stmt.var in piles else stmt.value
            if any(var in carriers for var in _carried(moved)):
                (fields if stmt.var.stored else carriers).add(stmt.var)
    return fields


def is_whispered(body: list[Stmt], source: Var, again: Sequence[Stmt], scratch: set[Var]) -> bool:
    """Whether the source's value can be shown to an audience that leaves someone out."""
    carriers = {source}
    for stmt in (stmt for code in _rounds(body, again, carriers) for stmt in walk(code)):
        if isinstance(stmt, Set) and (stmt.var in scratch or not stmt.var.stored):
            if not carriers.isdisjoint(_carried(stmt.value)):
                carriers.add(stmt.var)
        elif isinstance(stmt, Say) and any(sees != TRUE for sees in stmt.seen_by or ()):
            shown = (piece.content for piece in stmt.words if not isinstance(piece.content, str))
            if any(var in carriers for expr in shown for var in _carried(expr)):
                return True
    return False


def _carried(expr: Expr) -> Iterator[Var]:
    if expr.var:
        yield expr.var
    else:
        for arg in expr.args[expr.op == "ite" :]:
            yield from _carried(arg)


def joins(body: list[Stmt]) -> dict[Var, Stmt | None]:
    """Each temporary that is set in several places, with the smallest statement that holds them all."""
    around: dict[Var, tuple[Stmt, ...]] = {}
    places: dict[Var, set[Stmt]] = {}
    pending: list[tuple[Stmt, tuple[Stmt, ...]]] = [(stmt, ()) for stmt in body]
    while pending:
        stmt, outer = pending.pop()
        pending += ((inner, (*outer, stmt)) for child in children(stmt) for inner in child)
        if isinstance(stmt, Set) and not stmt.var.stored:
            around[stmt.var] = tuple(one for one in around.get(stmt.var, outer) if one in outer)
            places.setdefault(stmt.var, set()).add(stmt)
    return {var: outer[-1] if outer else None for var, outer in around.items() if len(places[var]) > 1}
