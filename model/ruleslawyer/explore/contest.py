"""Rewrites a program as a contest: one side wants one figure high, and everyone else wants it low.

In the result, `Choose.seat` is no longer a seat but the kind of node that the choice becomes, and the one
reward of a path is what its ending is worth.
"""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from ruleslawyer.errors import BadInput
from ruleslawyer.explore import nodes
from ruleslawyer.explore.staging import staged
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.effects import effects, order_free
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Block,
    Choose,
    Each,
    Finish,
    Flag,
    If,
    Outcome,
    Picker,
    Program,
    Set,
    Step,
    Stmt,
    children,
    rewritten,
    walk,
)
from ruleslawyer.ir.slicing import Slice, sliced

_FEW_RESULTS = 16
_MOST_WORTH = 10**15  # whole numbers up to this are exact as floats

LOPSIDED = Flag("surprise", ("lopsided",))
"""The only flag that a contest keeps: an ending at which one seat's loss is not the other's gain."""


class Unsolvable(BadInput):
    """The game has a form that best play is not worked out for."""


def side_field(players: int) -> Var:
    """Marks the seats whose figure it is. As part of the position, it lets symmetry stay."""
    return Var("on the side", 0, 1, players, stored=True, per_seat=True)


@dataclass
class Contest:
    program: Program  # its rewards are all for measure 0, and come just before an ending
    bottom: int  # the least and the most that an ending is worth
    top: int
    side: Var | None = None  # a field of the program
    is_team: bool = False  # everyone chooses for the side
    slips: int = 0  # the most that will be asked about
    slip_chance: Fraction = Fraction(0)
    # For the pick of each decision, a variable that stands for its whole move: 1 if that move slipped.
    moves: dict[Var, Var] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if max(-self.bottom, self.top) > _MOST_WORTH:
            raise Unsolvable(f"best play is not worked out for payoffs that can pass {_MOST_WORTH:,}")
        self.left = Var("slips left", 0, self.slips, stored=True)
        self.slipped = Var("slipped this turn", 0, 1, stored=True)
        for stmt in (stmt for step in self.program.steps for stmt in walk(step.body)):
            if _is_joint(stmt) or _is_decision(stmt):
                move = Var(f"slip {len(self.moves)}", 0, 1)
                for choice in _decisions([stmt]):
                    self.moves.setdefault(choice.pick, move)

    @property
    def has_chance(self) -> bool:
        choices = (stmt for step in self.program.steps for stmt in walk(step.body))
        return any(isinstance(stmt, Choose) and not _is_decision(stmt) for stmt in choices)

    @property
    def has_few_results(self) -> bool:
        return not (self.has_chance or self.slip_chance) and 1 < self.top - self.bottom <= _FEW_RESULTS

    @property
    def has_joint_moves(self) -> bool:
        return any(_is_joint(stmt) for step in self.program.steps for stmt in walk(step.body))

    def step_for(self, step: int, left: int) -> int:
        """While slips are left, play runs in a second copy of the steps. Set-up has only that form."""
        return step + len(self.program.steps) - 1 if left and step else step

    def cut(self) -> Slice:
        program, plain = self.program, [self._step(step, slipping=False) for step in self.program.steps]
        if self.slips:
            first, *others = (self._step(step, slipping=True) for step in program.steps)
            plain = [first, *plain[1:], *others]
        fields = (*program.fields, *((self.left, self.slipped) if self.slips else ()))
        cut = sliced(replace(program, fields=fields, steps=tuple(plain), blamed=()), LOPSIDED.__eq__)
        return sliced(staged(cut.program), LOPSIDED.__eq__)

    def _step(self, step: Step, *, slipping: bool) -> Step:
        def finish(stmt: Stmt) -> list[Stmt]:
            if not isinstance(stmt, Finish):
                return [stmt]
            plain = Finish(stmt.outcome, stmt.step)
            if not slipping or stmt.outcome is not Outcome.NEXT:
                return [plain]
            onward = Finish(Outcome.NEXT, self.step_for(stmt.step, 1))
            return [If(ex.nonzero(ex.load(self.left)), [onward], [plain])]

        # Staging runs a seat's later loops early, so the next seat must have nothing to learn from them.
        loops = [stmt for stmt in step.body if isinstance(stmt, Each) and not stmt.joint]
        in_stages = not (slipping or self.slip_chance or effects(list(loops)).chooses) and self.is_team
        fresh: list[Stmt] = [Set(self.slipped, ex.ZERO, ex.ZERO)] if slipping and step.is_turn else []
        return replace(step, body=fresh + rewritten(self._body(step.body, slipping, in_stages), finish))

    def _body(self, body: list[Stmt], slipping: bool, in_stages: bool) -> list[Stmt]:
        result: list[Stmt] = []
        for stmt in body:
            if isinstance(stmt, Each) and stmt.joint:
                result += self._joint(stmt, slipping, in_stages)
            elif isinstance(stmt, Choose):
                result.append(self._owned(stmt, slipping))
                result += self._slip(stmt, self._is_ours(stmt), slipping) if _is_decision(stmt) else []
            else:
                inner = [self._body(child, slipping, in_stages) for child in children(stmt)]
                match stmt:
                    case If():
                        stmt = If(stmt.test, *inner)
                    case Block():
                        stmt = replace(stmt, body=inner[0])
                    case Each():
                        stmt = replace(stmt, bodies=inner)
                result.append(stmt)
        return result

    def _is_ours(self, choice: Choose) -> Expr:
        assert choice.seat
        return ex.TRUE if self.is_team or not self.side else ex.load(self.side, choice.seat)

    def _owned(self, choice: Choose, slipping: bool) -> Choose:
        if not _is_decision(choice):
            return Choose(choice.pick, choice.weights, choice.picker)
        ours = nodes.PLAN_MOST if slipping or self.slip_chance else nodes.MOST
        theirs = nodes.PLAN_LEAST if self.slip_chance else nodes.LEAST
        kind = ex.ite(self._is_ours(choice), ex.const(ours), ex.const(theirs))
        return Choose(choice.pick, choice.weights, choice.picker, seat=kind)

    def _slip(self, choice: Choose, is_ours: Expr, slipping: bool) -> list[Stmt]:
        """Ends a planned move. The solver then works out which other moves it may turn into."""
        move, kind = self.moves[choice.pick], ex.const(nodes.CELL)
        if self.slip_chance:
            return [
                Choose(move, (ex.ONE,), Picker.PLAYER, blame=move, seat=kind)
            ]  # blame keeps it in a slice
        if not slipping:
            return []
        left = ex.load(self.left)
        may = ex.all_of([is_ours, ex.nonzero(left), ex.negate(ex.load(self.slipped))])
        spend: list[Stmt] = [
            Set(self.left, ex.ZERO, ex.greatest(ex.sub(left, ex.ONE), ex.ZERO)),
            Set(self.slipped, ex.ZERO, ex.ONE),
        ]
        return [Choose(move, (ex.ONE, may), Picker.PLAYER, blame=move, seat=kind), If(ex.load(move), spend)]

    def _joint(self, joint: Each, slipping: bool, in_stages: bool) -> list[Stmt]:
        def owned(body: list[Stmt]) -> list[Stmt]:
            return rewritten(
                body, lambda one: [self._owned(one, slipping) if isinstance(one, Choose) else one]
            )

        choices = [[stmt for stmt in walk(body) if isinstance(stmt, Choose)] for body in joint.bodies]
        if not order_free(joint.bodies) or any(
            len(own) > 1 or own != _decisions(list(own)) for own in choices
        ):
            raise Unsolvable(
                "best play is not worked out for a joint move whose parts affect each other, as when a "
                "player with no legal choice rolls, decides or changes the table instead"
            )
        if not any(choices):
            return [replace(joint, joint=False)]
        slip = self._slip(next(own[0] for own in choices if own), ex.TRUE, slipping)
        if self.is_team:
            return [Each(list(map(owned, joint.bodies)), joint.by_seat, in_stages), *slip]
        ours: list[Stmt] = []
        theirs: list[Stmt] = []
        for body, own in zip(joint.bodies, choices, strict=True):
            test = _in_advance(self._is_ours(own[0]), body) if own else ex.TRUE
            ours.append(If(test, owned(body)))
            theirs.append(If(test, [], owned(body)))
        return [*ours, *theirs, *slip] if self.slip_chance else [*ours, *slip, *theirs]


def _is_joint(stmt: Stmt) -> bool:
    return isinstance(stmt, Each) and stmt.joint


def _is_decision(stmt: Stmt) -> bool:
    return isinstance(stmt, Choose) and stmt.picker is Picker.PLAYER


def _decisions(body: list[Stmt]) -> list[Choose]:
    return [stmt for stmt in walk(body) if isinstance(stmt, Choose) and _is_decision(stmt)]


def _in_advance(expr: Expr, body: list[Stmt]) -> Expr:
    """The same value, worked out before the body runs."""
    values = [stmt.value for stmt in walk(body) if isinstance(stmt, Set) and stmt.var is expr.var]
    if not values:
        return expr._replace(args=tuple(_in_advance(arg, body) for arg in expr.args))
    if len(values) > 1 or (expr.var and (expr.var.stored or expr.var.mutable)):
        raise Unsolvable("best play is not worked out for a joint move that itself settles who takes part")
    return _in_advance(values[0], body)
