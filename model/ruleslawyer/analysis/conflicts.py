"""The matrix that says, for each pair of rules, whether they can clash."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from ruleslawyer.analysis.findings import Findings
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.budget import LimitReached
from ruleslawyer.errors import EngineFault
from ruleslawyer.ir.program import Flag, Program
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.spec import Rule, Spec
from ruleslawyer.results import Cell, Matrix, Report

Pair = frozenset[str]
_STOPPED = Flag("stopped")


def with_matrix(job: Job, report: Report) -> Report:
    claims = tuple(claim for claim in job.spec.claims if claim.kind == "always" and claim.by_induction)
    purpose = Purpose(claims=claims, precedence=True)
    program = job.lowered(replace(purpose, fold=True)).program
    meetings = _meetings(job.spec, program)
    flags = list(dict.fromkeys(flag for found in meetings.values() for flag in found))
    flags.append(_STOPPED)
    invariants, ruled_out = _ask_z3(job, program, flags) if job.engine in ("auto", "z3") else ([], set())
    findings, candidates = Findings(job), set(flags) - ruled_out

    def wanted(flag: Flag) -> bool:
        return flag in flags or (flag.kind == "settled" and flag.names[0] == "conflict")

    with Survey(job, purpose, wanted) as survey:
        survey.run(
            lambda: candidates <= survey.reached.keys(), lambda: findings.add_reached(survey, ("conflict",))
        )
        if wrongly := ruled_out & survey.reached.keys():
            raise EngineFault(f"Z3 rules out {min(wrongly)}, and the search finds a play that raises it")
        rules = [rule for rule in job.spec.rules.values() if rule.applies and rule.in_force]
        cells = tuple(_cell(a, b, meetings, ruled_out, survey) for a, b in combinations(rules, 2))
    why = f"the search stopped at {survey.limit}" if survey.limit else "they may meet behind an open hole"
    undecided = sum(cell.status == "unknown" for cell in cells)
    matrix = Matrix(tuple(rule.cite() for rule in rules), cells, tuple(invariants), *_graphs(rules, cells))
    unknowns = (f"Some pairs of rules are undecided, since {why}.",) if undecided else ()
    return replace(
        report, stats=survey.stats, findings=tuple(findings.found.values()), matrix=matrix, unknowns=unknowns
    )


def _meetings(spec: Spec, program: Program) -> dict[Pair, list[Flag]]:
    """For each pair of rules, the flags that show them to meet. A pair that has none never can."""
    found: dict[Pair, list[Flag]] = {}
    for flag in program.flags():
        if flag.kind in ("conflict", "yields"):
            found.setdefault(frozenset(flag.names), []).append(flag)
        elif flag.kind == "settled" and flag.names[0] == "conflict" and spec.rules[flag.erratum].in_force:
            found.setdefault(frozenset(flag.names[1:]), []).append(flag)
    return found


def _ask_z3(job: Job, program: Program, flags: list[Flag]) -> tuple[list[str], set[Flag]]:
    from ruleslawyer.smt.induction import prove
    from ruleslawyer.smt.one_step import out_of_reach

    with suppress(LimitReached):
        invariants = [
            name
            for name in program.invariants
            if prove(program, name, job.budget, rule_out_holes=False).holds
        ]
        return invariants, out_of_reach(program, flags, invariants, job.budget)
    return [], set()


def _cell(a: Rule, b: Rule, meetings: dict[Pair, list[Flag]], ruled_out: set[Flag], survey: Survey) -> Cell:
    pair = a.name, b.name
    flags = meetings.get(frozenset(pair), [])
    reached = sorted(
        (flag for flag in flags if flag in survey.reached), key=lambda flag: (survey.reached[flag], flag)
    )
    undecided = [
        flag for flag in flags if flag not in reached and flag not in ruled_out and not survey.complete
    ]
    # Neither Z3 nor the search sees what comes after a hole that stops play.
    may_stop = _STOPPED in survey.reached or not (survey.complete or _STOPPED in ruled_out)
    is_hidden = may_stop and (a.subject is b.subject or bool(flags))
    if clashes := [flag for flag in reached if flag.kind == "conflict"]:
        story = survey.story(clashes[0])
        return Cell(pair, "clashes", survey.engine, (), story.play, story.question)
    if reached and not is_hidden and not any(flag.kind == "conflict" for flag in undecided):
        story, settlers = (
            survey.story(reached[0]),
            dict.fromkeys(flag.erratum or flag.names[-1] for flag in reached),
        )
        return Cell(pair, "settled", survey.engine, tuple(settlers), story.play, story.question)
    if undecided or is_hidden:
        return Cell(pair, "unknown")
    return Cell(
        pair, "independent", "form" if not flags else "z3" if ruled_out.issuperset(flags) else survey.engine
    )


def _graphs(
    rules: list[Rule], cells: tuple[Cell, ...]
) -> tuple[tuple[tuple[str, ...], ...], tuple[tuple[str, str], ...]]:
    import networkx

    names = [rule.name for rule in rules]
    meeting = networkx.Graph(cell.rules for cell in cells if cell.status != "independent")
    groups = sorted(sorted(group, key=names.index) for group in networkx.connected_components(meeting))
    precedence: networkx.DiGraph[str] = networkx.DiGraph(
        (rule.name, other.name)
        for rule in rules
        for other in rules
        if other in rule.overridden_by | rule.follows
    )
    # One rule may override another and yet go after it, and then there is no simplest form.
    if networkx.is_directed_acyclic_graph(precedence):
        precedence = networkx.transitive_reduction(precedence)
    return tuple(map(tuple, groups)), tuple(
        sorted(precedence.edges, key=lambda edge: tuple(map(names.index, edge)))
    )
