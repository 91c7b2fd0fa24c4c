"""Reads the top level of a spec, and of its claims file, into a Spec."""

import ast
import sys
from pathlib import PurePath

from ruleslawyer.errors import BadInput, Place, SpecError, suggestion
from ruleslawyer.ir.program import Set, walk
from ruleslawyer.language.sharing import names_changed
from ruleslawyer.language.source import Source, parse_source
from ruleslawyer.language.subset import LIBRARY, check_forms, check_names, names_set
from ruleslawyer.lowering.classes import (
    BASES,
    Base,
    KindClass,
    RecordClass,
    read_annotation,
    read_body,
    says_it_waits,
)
from ruleslawyer.lowering.context import Context, Purpose
from ruleslawyer.lowering.declarations import MOST_PLAYERS
from ruleslawyer.lowering.decorators import Decorator
from ruleslawyer.lowering.expressions import evaluate
from ruleslawyer.lowering.library import Builtin
from ruleslawyer.lowering.signatures import check_signatures, settle_precedence
from ruleslawyer.lowering.spec import Choices, Declared, Scope, Spec, plain_name
from ruleslawyer.lowering.state import SeatClass, TableClass
from ruleslawyer.lowering.statements import Function, run
from ruleslawyer.lowering.values import Value
from ruleslawyer.lowering.vocabulary import IMPORTABLE, ITERTOOLS, PYTHON

_FOR_CLAIMS = {
    "always",
    "possible",
    "can_force",
    "ends_within",
    "policy_wins",
    "probability",
    "accepted",
    "remember",
}
_FOR_SPECS = {
    *BASES, "game", "parameter", "reading", "variant", "parts", "assumption", "components",
    "rule", "erratum", "step", "setup", "situation", "example", "policy", "measure",
}  # fmt: skip
_USUAL_MEASURE = """
from usual import Seat, measure, share

@measure
def win(player: Seat) -> float:
    "The share of the win that goes to this seat."
    return share(player)
"""
_FRAMES = 20_000  # one nested call in a spec is some twenty of ours


def load(source: Source, claims: Source | None, choices: Choices) -> Spec:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    if choices.players is not None and not 1 <= choices.players <= 10 * MOST_PLAYERS:
        raise BadInput(f"a game is for 1 to {MOST_PLAYERS} players, not {choices.players}")
    spec = Spec(source, choices, text=" ".join((ast.get_docstring(source.tree) or "").split()))
    ctx = Context(spec, Purpose())
    with ctx.using(top_level=True, declaring=True):
        scope = _read_file(ctx, source, {LIBRARY: IMPORTABLE}, _FOR_CLAIMS)
        _check_whole(spec)
        if not spec.measures and spec.seat:
            _read_file(
                ctx,
                parse_source(_USUAL_MEASURE, source.name),
                {"usual": IMPORTABLE | {"Seat": spec.seat}},
                set(),
            )
        if claims:
            stem = PurePath(source.name).stem
            imported = {node.module for node in claims.tree.body if isinstance(node, ast.ImportFrom)}
            imported.discard(LIBRARY)
            stems = {plain_name(stem), plain_name(PurePath(claims.name).stem).removesuffix("_claims")}
            names = [name for name in imported if name and plain_name(name.rpartition(".")[2]) in stems]
            _read_file(ctx, claims, {LIBRARY: IMPORTABLE} | dict.fromkeys(names, scope.names), _FOR_SPECS)
    spec.symmetry = ctx.symmetry
    check_signatures(spec)
    settle_precedence(spec)
    _check_choices(spec)
    return spec


def _read_file(
    ctx: Context, source: Source, modules: dict[str, dict[str, Value]], misplaced: set[str]
) -> Scope:
    modules = {"itertools": ITERTOOLS} | modules
    check_forms(source, [*modules, "__future__"])
    check_names(source, PYTHON, IMPORTABLE)
    scope = Scope({}, source, Scope(dict(PYTHON), source), code=source.tree)
    defined: set[str] = set()
    in_fields: set[str] = set()  # fields get their starting values later, so these names must keep theirs
    for stmt in source.tree.body:
        ctx.at = (source, stmt)
        try:
            if isinstance(stmt, ast.ImportFrom):
                _import(ctx, scope, stmt, modules, misplaced)
            elif isinstance(stmt, ast.ClassDef | ast.FunctionDef):
                if stmt.name in defined:
                    raise SpecError("E304", f"'{stmt.name}' is defined twice")
                defined.add(stmt.name)
                made = (
                    _class(ctx, scope, stmt)
                    if isinstance(stmt, ast.ClassDef)
                    else _function(ctx, scope, stmt)
                )
                scope.names[stmt.name] = made
                in_fields |= _names_in_fields(stmt) & scope.names.keys()
            else:
                if again := (names_set(stmt) | names_changed(stmt)) & (defined | in_fields):
                    raise SpecError("E304", f"'{min(again)}' is in use, and cannot be given another value")
                ctx.assigning = _name_assigned(stmt)
                run(ctx, scope, [stmt])
        except SpecError as error:
            error.place = error.place or source.place(stmt)
            raise
        except RecursionError:
            raise SpecError("E402", "calls are nested too deep here", place=source.place(stmt)) from None
    if any(isinstance(stmt, Set) for stmt in walk(ctx.out.code)):
        raise SpecError(
            "E206", "the top level cannot be worked out with a parameter left open", place=ctx.place
        )
    return scope


def _names_in_fields(stmt: ast.ClassDef | ast.FunctionDef) -> set[str]:
    members = stmt.body if isinstance(stmt, ast.ClassDef) else []
    starts = [member.value for member in members if isinstance(member, ast.AnnAssign) and member.value]
    return {name for start in starts for name in _names(start, ast.Load) - _names(start, ast.Store)}


def _names(code: ast.expr, use: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(code) if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _name_assigned(stmt: ast.stmt) -> str:
    match stmt:
        case (
            ast.Assign(targets=[ast.Name(id=name)], value=ast.Call())
            | ast.AnnAssign(target=ast.Name(id=name))
        ):
            return name
    return ""


def _import(
    ctx: Context,
    scope: Scope,
    stmt: ast.ImportFrom,
    modules: dict[str, dict[str, Value]],
    misplaced: set[str],
) -> None:
    for alias in stmt.names if stmt.module != "__future__" else ():
        offered, place = modules[stmt.module or ""], scope.source.place(alias)
        if alias.name not in offered:
            raise SpecError(
                "E201", f"{stmt.module} has no '{alias.name}'", suggestion(alias.name, offered), place
            )
        if stmt.module == LIBRARY and alias.name in misplaced:
            home = "the spec" if alias.name in _FOR_SPECS else "the claims file, NAME_claims.py"
            raise SpecError("E105", f"'{alias.name}' belongs in {home}", place=place)
        scope.names[alias.asname or alias.name] = offered[alias.name]
        ctx.spec.words_used.add(alias.name)


def _function(ctx: Context, scope: Scope, node: ast.FunctionDef) -> Value:
    function = Function.of(ctx, scope, node)
    if not node.decorator_list:
        return function
    place = scope.source.place(node.decorator_list[-1])
    if len(node.decorator_list) > 1:
        raise SpecError("E309", "a function takes one decorator", place=place)
    ctx.assigning = ""
    decorator = evaluate(ctx, scope, node.decorator_list[0])
    try:
        if isinstance(decorator, Decorator):
            return decorator.declare(function)
        made = decorator.call(ctx, [function], {}) if isinstance(decorator, Builtin) else None
        if isinstance(made, Declared):
            return made
        raise SpecError("E309", f"{decorator.describe()} is not a decorator")
    except SpecError as error:
        error.place = error.place or place
        raise


def _class(ctx: Context, scope: Scope, node: ast.ClassDef) -> Value:
    spec = ctx.spec
    head = node.bases[0] if len(node.bases) == 1 and not node.decorator_list else None
    named = head.value if isinstance(head, ast.Subscript) else head
    base = evaluate(ctx, scope, named) if named else None
    if not isinstance(base, Base) or base.name not in BASES:
        raise SpecError(
            "E302", f"a class derives from exactly one of {', '.join(BASES)}, and has no decorator"
        )
    body, waits = read_body(ctx, scope, node), says_it_waits(base.name, node.keywords)
    if base.name == "Seat":
        if spec.seat:
            raise SpecError("E304", "a spec has only one Seat class")
        spec.seat = SeatClass(node.name, body, ctx.players)
        return spec.seat
    if base.name == "Table":
        spec.tables.append(TableClass(node.name, body))
        return spec.tables[-1]
    if base.name == "Kind":
        return KindClass(node.name, body)
    made = RecordClass(node.name, base.name, tuple(body.members), body, waits=waits)
    if base.name == "Question":
        if not isinstance(head, ast.Subscript):
            raise SpecError("E302", "a Question names the type of its answer", "Such as Question[bool].")
        made.answer = read_annotation(scope, head.slice)
    if base.name == "Decision" and ("player" not in made.fields or made.choice("player")):
        raise SpecError("E302", "a Decision needs a field 'player', for who decides")
    return made


def _check_whole(spec: Spec) -> None:
    start = Place(spec.source.name, 1, text=spec.source.lines[0])
    if not spec.source.tree.body:
        raise SpecError(
            "E301", "the file is empty", "A spec needs game(...), a Seat class and a @step.", start
        )
    for present, what in ((spec.players, "game(...)"), (spec.seat, "Seat class"), (spec.phases, "@step")):
        if not present:
            raise SpecError("E301", f"the spec has no {what}", place=start)
    if spec.typical not in spec.policy_names:
        hint = suggestion(spec.typical, spec.policy_names)
        raise SpecError("E201", f"the typical policy '{spec.typical}' is not in the spec", hint, start)


def _check_choices(spec: Spec) -> None:
    for what, typed, known in [
        ("setting", tuple(spec.choices.settings), list(spec.settings)),
        ("erratum", spec.choices.without, [rule.name for rule in spec.errata]),
    ]:
        for name in typed:
            if plain_name(name) not in map(plain_name, known):
                hint = suggestion(name, known) or (
                    f"It has: {', '.join(known)}." if known else "It has none."
                )
                hint = "Use --players." if plain_name(name) == "players" else hint
                raise BadInput(f"{spec.title} has no {what} '{name}'. {hint}")
    if spec.players not in spec.player_counts:
        counts = spec.player_counts
        is_range = len(counts) > 2 and counts == tuple(range(counts[0], counts[-1] + 1))
        allowed = f"{counts[0]} to {counts[-1]}" if is_range else " or ".join(map(str, counts))
        short = [
            f"{part.needed} {part.name.replace('_', ' ')} of {part.box}"
            for part in spec.components
            if (part.needed or 0) > part.box
        ]
        reason = f" The box has too few pieces for {spec.players}: they would need {', and '.join(short)}."
        raise BadInput(f"{spec.title} is for {allowed} players, not {spec.players}.{reason if short else ''}")
