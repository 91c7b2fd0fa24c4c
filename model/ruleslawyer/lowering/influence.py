"""Whether some picks can have a say in who is blamed for putting the decider out."""

from ruleslawyer.ir.expr import Var, loads
from ruleslawyer.ir.program import Block, Choose, Each, Finish, If, Label, Leave, Set, Stmt, operands

Swayed = frozenset[Var]


def sways_blame(body: list[Stmt], picks: set[Var]) -> bool:
    flow = _Flow(picks)
    flow.through(body, frozenset(), steered=False)
    return flow.reaches_blame


class _Flow:
    """Follows the variables whose values may depend on the picks."""

    def __init__(self, picks: set[Var]) -> None:
        self._picks = picks
        self._at_exit: dict[Label, Swayed] = {}
        self._maybe_left: set[Label] = set()  # the picks may decide whether the rest of these blocks runs
        self.reaches_blame = False

    def through(self, body: list[Stmt], swayed: Swayed, *, steered: bool) -> Swayed | None:
        """None where no path comes out. `steered` says that the picks may decide whether the body runs."""
        for stmt in body:
            after = self._past(stmt, swayed, steered or bool(self._maybe_left))
            if after is None:
                return None
            swayed = after
        return swayed

    def _past(self, stmt: Stmt, swayed: Swayed, steered: bool) -> Swayed | None:
        reads = any(var in swayed for expr in operands(stmt) for var, _ in loads(expr))
        match stmt:
            case Set() if reads or steered:
                return swayed | {stmt.var}
            case Choose() if reads or steered or stmt.pick in self._picks:
                return swayed | {stmt.pick}
            case If():
                arms = (stmt.then, stmt.otherwise)
                return _joined([self.through(arm, swayed, steered=steered or reads) for arm in arms])
            case Each():
                return self.through(
                    [inner for part in stmt.bodies for inner in part], swayed, steered=steered
                )
            case Block():
                end = self.through(stmt.body, swayed, steered=steered)
                if not stmt.label:
                    return end
                self._maybe_left.discard(stmt.label)
                return _joined([end, self._at_exit.pop(stmt.label, None)])
            case Leave():
                self._at_exit[stmt.label] = self._at_exit.get(stmt.label, swayed) | swayed
                if steered:
                    self._maybe_left.add(stmt.label)
                return None
            case Finish():
                self.reaches_blame |= reads
                return None
        return swayed


def _joined(ends: list[Swayed | None]) -> Swayed | None:
    reached = [end for end in ends if end is not None]
    return frozenset[Var]().union(*reached) if reached else None
