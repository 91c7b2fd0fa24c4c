"""Runs code off the record and undoes it again, to see what would come of it."""

from dataclasses import dataclass, field

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.effects import Cell
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Block,
    Each,
    Finish,
    Flag,
    If,
    Label,
    Leave,
    Mark,
    Reward,
    Say,
    Set,
    Stmt,
    walk,
)
from ruleslawyer.lowering.context import Context

_HARMLESS_FLAGS = ("fired", "yields", "met", "broken", "unjudged")


def try_out(ctx: Context, changed: set[Cell], bodies: list[tuple[list[Stmt], Expr]]) -> list[list[Expr]]:
    """What each body comes to: the holes that it meets, and unless play stops, the cells that it leaves.

    Each body comes with a test for whether real play could go that way.
    """
    lasting = sorted(
        (cell for cell in changed if cell[0].stored or cell[0] is ctx.step.next_step),
        key=lambda cell: (cell[0].name, cell[1]),
    )
    marks = (stmt.flag for stmt in walk(bodies[0][0]) if isinstance(stmt, Mark))
    possible_holes = list(dict.fromkeys(flag for flag in marks if flag.is_hole))

    def copies(stopped: Expr) -> list[Expr]:
        temps = [ctx.out.temp(var.low, var.high_at(at)) for var, at in lasting]
        for temp, (var, at) in zip(temps, lasting, strict=True):
            ctx.out.emit(Set(temp, ex.ZERO, ex.ite(stopped, ex.const(var.low), ex.load(var, ex.const(at)))))
        return [ex.load(temp) for temp in temps]

    start, results = copies(ex.FALSE), []
    for body, is_real in bodies:
        met = {flag: ctx.out.variable(0, 1, ex.ZERO) for flag in possible_holes}
        trial = _Trial(is_real, met, ctx.out.variable(0, 1, ex.ZERO))
        ctx.out.emit(Block(trial.silenced(body), trial.end))
        results.append([*map(ex.load, (trial.stopped, *met.values())), *copies(ex.load(trial.stopped))])
        for (var, at), value in zip(lasting, start, strict=True):
            ctx.out.emit(Set(var, ex.const(at), value))
    return results


@dataclass
class _Trial:
    is_real: Expr
    met: dict[Flag, Var]
    stopped: Var
    end: Label = field(default_factory=Label)

    def silenced(self, body: list[Stmt]) -> list[Stmt]:
        """A copy that tells nothing, gives no rewards, and only notes its holes."""
        return [new for stmt in body for new in self._silenced(stmt)]

    def _silenced(self, stmt: Stmt) -> list[Stmt]:
        match stmt:
            case If():
                return [If(stmt.test, self.silenced(stmt.then), self.silenced(stmt.otherwise))]
            case Block():
                return [Block(self.silenced(stmt.body), stmt.label)]
            case Each():
                return [new for part in stmt.bodies for new in self.silenced(part)]
            case Finish():
                return [Set(self.stopped, ex.ZERO, ex.ONE), Leave(self.end)]
            case Mark() if stmt.flag.is_hole:
                return [Set(self.met[stmt.flag], ex.ZERO, ex.ONE)]
            case Mark() if stmt.flag.kind in _HARMLESS_FLAGS:
                return [If(self.is_real, [stmt])]
            case Mark() | Say() | Reward():
                return []
        return [stmt]
