"""Changes to a lowered program, for questions that its own measures do not answer."""

from collections.abc import Callable
from dataclasses import replace

from ruleslawyer.ir.program import Program, Stmt, rewritten


def changed(program: Program, change: Callable[[Stmt], list[Stmt]]) -> Program:
    steps = tuple(replace(step, body=rewritten(step.body, change)) for step in program.steps)
    return replace(program, steps=steps)
