"""A question about the first turns of a game, for an SMT solver."""

from dataclasses import dataclass

import networkx as nx

from ruleslawyer.analysis.export.names import Namer
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.narration import finding_id, label
from ruleslawyer.analysis.playing.stage import is_order, named
from ruleslawyer.errors import BadInput
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Finish, Flag, Outcome, Program, walk
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.fields import Field
from ruleslawyer.lowering.spec import Claim
from ruleslawyer.lowering.steps import Lowered
from ruleslawyer.results import seat_name
from ruleslawyer.smt.script import Relations, relations

USUAL_TURNS = 5
MOST_TURNS = 1000


@dataclass(frozen=True)
class Query:
    program: Program
    relations: Relations
    cells: list[str]
    legend: list[str]  # what the cells' numbers mean
    flags: dict[str, str]  # what each stands for
    goals: list[str]  # the flags that are asked about
    claim: Claim | None
    turns: int
    steps: int  # after set-up
    covers_the_turns: bool  # not where steps that are no turns can follow each other without end


def query(job: Job, only: str | None) -> Query:
    turns = USUAL_TURNS if (given := job.options.get("turns")) is None else given
    if turns > MOST_TURNS:
        raise BadInput(f"an SMT-LIB file covers at most {MOST_TURNS:,} turns, not {turns:,}")
    claim = None if only is None else named(only, ((one.name, one) for one in job.spec.claims), "claim")
    if claim and claim.kind not in ("always", "possible"):
        raise BadInput(
            f"only a claim under @always or @possible can be exported, and {claim.name} is {claim.kind}"
        )
    lowered = job.lowered(Purpose(claims=(claim,) if claim else (), strict=True))
    program, namer = lowered.program, Namer(["goes_on"])
    flags = {namer.new(finding_id(flag), "hole"): flag for flag in program.flags() if flag.is_hole}
    goals, meanings = list(flags), {name: finding_id(flag) for name, flag in flags.items()}
    if claim:
        kind, verb = ("broken", "false") if claim.kind == "always" else ("met", "true")
        goals = [namer.new(f"{kind} {claim.name}", "claim")]
        flags[goals[0]] = Flag("broken" if claim.kind == "always" else "met", (claim.name,))
        meanings[goals[0]] = f"the claim {claim.name} is {verb}"
    cells, legend = _cells(lowered)
    idle, is_bounded = _most_idle_steps(program)
    return Query(
        program,
        relations(program, cells, {name: [flag] for name, flag in flags.items()}),
        [name for names in cells.values() for name in names],
        legend,
        meanings,
        goals,
        claim,
        turns,
        turns + (turns + 1) * idle,
        is_bounded,
    )


def _cells(lowered: Lowered) -> tuple[dict[Var, list[str]], list[str]]:
    """Such as Ann.red, or Table.marks.4 for a place in a list."""
    cells: dict[Var, list[str]] = {}
    legend, namers, players = list[str](), (Namer(), Namer()), lowered.program.players
    for made in lowered.fields:
        namer = namers[made.var.per_seat]
        name = namer.new(made.var.name.partition(".")[2] if is_order(made) else made.name, "field")
        owners = (
            [seat_name(seat).replace(" ", "") for seat in range(players)] if made.var.per_seat else ["Table"]
        )
        places = [f".{at}" for at in range(made.width)] if made.dims else [""]
        cells[made.var] = [f"{owner}.{name}{place}" for owner in owners for place in places]
        legend.append(
            f"{'SEAT' if made.var.per_seat else 'Table'}.{name}{'.N' * bool(made.dims)}: {_meaning(made)}"
        )
    return cells, legend


def _meaning(made: Field) -> str:
    var, labels = made.var, made.sort.labels()
    if made.role == "pile":
        return "how many it holds of " + ", ".join(f"{at} {label(made, at)}" for at in range(made.width))
    if not labels:
        return f"{var.low} to {var.high}" + f", where {var.low} is none" * made.optional
    return ", ".join(f"{at} {labels.get(at, 'none')}" for at in range(var.low, var.high + 1))


def _most_idle_steps(program: Program) -> tuple[int, bool]:
    """How many steps that are no turns can follow each other, and whether that is truly a bound."""
    idle = [at for at, step in enumerate(program.steps) if at and not step.is_turn]
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(idle)
    graph.add_edges_from(
        (at, stmt.step)
        for at in idle
        for stmt in walk(program.steps[at].body)
        if isinstance(stmt, Finish) and stmt.outcome is Outcome.NEXT and stmt.step in idle
    )
    return (
        (len(nx.dag_longest_path(graph)), True) if nx.is_directed_acyclic_graph(graph) else (len(idle), False)
    )
