"""Whether a trap can hang on a card that is drawn after the decision."""

from dataclasses import replace

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import (
    Choose,
    Finish,
    If,
    Outcome,
    Picker,
    Program,
    Set,
    Stmt,
    probe_tests,
    rewritten,
    walk,
)
from ruleslawyer.ir.slicing import sliced


def draws_decide_traps(program: Program) -> bool:
    """If so, a known card on top of a pile may make a trap that a shuffled pile does not."""
    probes = probe_tests(program)
    statements = (stmt for step in program.steps for stmt in walk(step.body))
    # A draw is a chance that says which count of a pile goes down.
    draws = {
        var
        for stmt in statements
        if isinstance(stmt, Set) and stmt.var.highs
        for var, _ in ex.loads(stmt.index)
    }

    def running_on(stmt: Stmt) -> list[Stmt]:
        return [] if isinstance(stmt, Finish) or (isinstance(stmt, If) and stmt.test in probes) else [stmt]

    def only_blame(body: list[Stmt]) -> list[Stmt]:
        blames = {stmt.blame for stmt in walk(body) if isinstance(stmt, Finish)}
        return [*rewritten(body, running_on), Finish(Outcome.END, blame=ex.total(blames))]

    steps = tuple(replace(step, body=only_blame(step.body)) for step in program.steps)
    for step in sliced(replace(program, steps=steps), lambda _: False).program.steps:
        has_decided = False
        for choice in (stmt for stmt in walk(step.body) if isinstance(stmt, Choose)):
            if has_decided and choice.picker is Picker.CHANCE and choice.pick in draws:
                return True
            has_decided |= bool(choice.blame)
    return False
