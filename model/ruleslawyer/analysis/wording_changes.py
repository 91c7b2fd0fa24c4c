"""Compares the text of two versions of a spec, rule by rule."""

import ast
from copy import deepcopy
from dataclasses import dataclass

from ruleslawyer.lowering.spec import Rule, Spec


@dataclass(frozen=True)
class Edits:
    renamed: dict[str, str]  # from the old name to the new
    added: tuple[str, ...]
    removed: tuple[str, ...]
    reworded_only: tuple[str, ...]  # the sentence changed, and nothing that the rule does or reads
    changed_silently: tuple[str, ...]  # the rule's own code changed, and its sentence did not


def edits(old: Spec, new: Spec, *, plays_the_same: bool) -> Edits:
    added = [rule for name, rule in new.rules.items() if name not in old.rules]
    renamed = {}
    for rule in (rule for name, rule in old.rules.items() if name not in new.rules):
        if twin := next((one for one in added if one.text == rule.text or _code(one) == _code(rule)), None):
            renamed[rule.name] = twin.name
            added.remove(twin)
    pairs = [
        (rule, new.rules[to])
        for name, rule in old.rules.items()
        if (to := renamed.get(name, name)) in new.rules
    ]
    return Edits(
        renamed=renamed,
        added=tuple(rule.name for rule in added),
        removed=tuple(name for name in old.rules if renamed.get(name, name) not in new.rules),
        reworded_only=tuple(
            after.name
            for before, after in pairs
            if before.text != after.text and (plays_the_same or _meaning(old, before) == _meaning(new, after))
        ),
        changed_silently=tuple(
            after.name
            for before, after in pairs
            if not plays_the_same and before.text == after.text and _code(before) != _code(after)
        ),
    )


def _bare(node: ast.AST) -> str:
    """The code without its docstrings."""
    node = deepcopy(node)
    for part in ast.walk(node):
        if isinstance(part, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(part) is not None:
            part.body = part.body[1:]
    return ast.dump(node)


def _code(rule: Rule) -> str:
    node = rule.function.node
    assert isinstance(node, ast.FunctionDef)
    precedence = rule.overrides_names, rule.after_names, rule.applies
    return f"{precedence} {[_bare(part) for part in (node.args, *node.body[1:])]}"


def _meaning(spec: Spec, rule: Rule) -> set[str]:
    """The rule's code, and that of every definition that it uses, directly or not."""
    definitions: dict[str, ast.stmt] = {}
    for stmt in spec.source.tree.body:
        stored = (
            part.id
            for part in ast.walk(stmt)
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
        )
        definitions |= dict.fromkeys(
            [stmt.name] if isinstance(stmt, ast.FunctionDef | ast.ClassDef) else stored, stmt
        )
    used: list[ast.AST] = [rule.function.node]
    for node in used:
        names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} - spec.rules.keys()
        used += [definitions[name] for name in names if name in definitions and definitions[name] not in used]
    return {_code(rule), *map(_bare, used[1:])}
