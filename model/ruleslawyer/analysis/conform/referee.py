"""Says whether one entry of a log fits one moment of play."""

import ast
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache, partial

from ruleslawyer.analysis.conform.compiled import CompiledStep, Memory, Pause
from ruleslawyer.analysis.conform.log import Entry, Tokens
from ruleslawyer.analysis.conform.spelling import Atom, Speller, atoms, field_atoms, told
from ruleslawyer.analysis.playing.stage import Stage, is_bookkeeping, named, place_of_key
from ruleslawyer.analysis.playing.views import TABLE, field_name
from ruleslawyer.errors import BadInput
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Choose, Finish, Menu, Option, Say, Words, walk
from ruleslawyer.lowering.fields import Field
from ruleslawyer.lowering.spec import plain_name
from ruleslawyer.results import seat_name

_KEPT = 4096


def kind_of(menu: Menu) -> str:
    return "decision" if menu.kind == "joint" else menu.kind


def pile_of(menu: Menu) -> str:
    return menu.name.removeprefix("a draw from the ")


def ways_to_end(stage: Stage) -> Mapping[int, str]:
    """The names that an ending's `how` may have. Its sentence closes with one, in brackets."""
    statements = (stmt for step in stage.program.steps for stmt in walk(step.body))
    endings = (stmt.words for stmt in statements if isinstance(stmt, Say) and stmt.role == "ending")
    return next((words[-2].labels or {} for words in endings if words and words[-1].content == ")"), {})


class Referee:
    def __init__(self, stage: Stage) -> None:
        self.stage, program = stage, stage.program
        self.step = cache(partial(CompiledStep, program))
        statements = (stmt for step in program.steps for stmt in walk(step.body))
        self._menus = [stmt.menu for stmt in statements if isinstance(stmt, Choose) and stmt.menu]
        self.classes = {
            node.name: node for node in stage.spec.source.tree.body if isinstance(node, ast.ClassDef)
        }
        self._ways = ways_to_end(stage)
        self._labels = {made: made.sort.labels() for made in stage.fields.values()}
        values = (words for menu in self._menus for one in menu.options for _, words in one.values)
        labels = (name for known in (self._ways, *self._labels.values()) for name in (known or {}).values())
        self.speller = Speller(program.players, (piece for words in values for piece in words), labels)
        self._readers: dict[tuple[CompiledStep, int], Callable[[Memory], int]] = {}
        self.resolved = lru_cache(_KEPT)(self._resolved)
        self._candidates = lru_cache(_KEPT)(self._candidates_for)
        self._field = lru_cache(_KEPT)(self._field_of)
        self._is_pair = cache(self._lists_pairs)

    def value(self, pause: Pause, memory: Memory, expr: Expr) -> int:
        if expr.op == "const":
            return expr.low
        # By identity, since hashing an expression walks all of it. The program keeps each one alive.
        if not (reader := self._readers.get(key := (pause.step, id(expr)))):
            reader = self._readers[key] = pause.step.reader(expr)
        return reader(memory)

    def _resolved(self, entry: Entry) -> tuple[str, int | None]:
        """The decision or pile, and the seat. Refuses an entry that is not in this game's words."""
        seat = self.stage.seat(entry.player) if entry.player or entry.kind == "decision" else None
        for owner, name, _, key in entry.facts:
            self._field(owner, name, key)
        if entry.kind == "draw" and entry.name:
            piles = (made.name.replace("_", " ") for made in self._labels if made.role == "pile")
            return named(entry.name, ((name, f"a draw from the {name}") for name in piles), "pile"), seat
        if entry.kind != "decision":
            return "", seat
        decisions = (
            name for name, node in self.classes.items() if "Decision" in map(ast.unparse, node.bases)
        )
        known = [*decisions, *(menu.name for menu in self._menus if kind_of(menu) == "decision")]
        name = named(entry.name, zip(known, known, strict=True), "decision")
        if menus := [menu for menu in self._menus if menu.name == name and menu.options]:
            chosen = [plain_name(field) for field, _ in menus[0].options[0].values]
            given = [plain_name(field) for menu in menus for field, _ in menu.cards]
            for key, _ in entry.values:
                named(key, ((one, one) for one in (*chosen, *given)), f"chosen field of {name} called")
            if missing := [field for field in chosen if field not in dict(entry.values)]:
                raise BadInput(f"{name} needs '{missing[0]}'. Write \"?\" for a value that is not known.")
        return name, seat

    def is_asked(self, pause: Pause, memory: Memory, entry: Entry) -> bool:
        """Whether the entry is about the choice that is waiting, whatever it picks."""
        if not (isinstance(pause.stmt, Choose) and (menu := pause.stmt.menu)) or kind_of(menu) != entry.kind:
            return False
        name, seat = self.resolved(entry)
        return name in ("", menu.name) and (
            not menu.seat or seat in (None, self.value(pause, memory, menu.seat))
        )

    def meant(self, pause: Pause, memory: Memory, entry: Entry) -> list[Option]:
        """The options that the entry names, legal or not."""
        value_of = partial(self.value, pause, memory)
        return [
            option
            for option, unsure in self._candidates(pause, entry)
            if value_of(option.there) and all(fits(atoms(words, value_of)) for words, fits in unsure)
        ]

    def legal(self, pause: Pause, memory: Memory, entry: Entry | None = None) -> list[int]:
        assert isinstance(pause.stmt, Choose)
        weights = pause.stmt.weights
        picks = (one.pick for one in self.meant(pause, memory, entry)) if entry else range(len(weights))
        return [pick for pick in picks if pick is not None and self.value(pause, memory, weights[pick])]

    def is_forced(self, pause: Pause, memory: Memory, menu: Menu) -> bool:
        picks, value_of = set(self.legal(pause, memory)), partial(self.value, pause, memory)
        options = (option for option in menu.options if option.pick in picks)
        return len({repr([atoms(words, value_of) for _, words in one.values]) for one in options}) == 1

    def _candidates_for(
        self, pause: Pause, entry: Entry
    ) -> list[tuple[Option, list[tuple[Words, Callable[[list[Atom]], bool]]]]]:
        """The options that the entry may name, each with the tests that depend on the position."""
        assert isinstance(pause.stmt, Choose) and pause.stmt.menu
        menu, logged, found = pause.stmt.menu, dict(entry.values), []
        for option in menu.options:
            unsure: list[tuple[Words, Callable[[list[Atom]], bool]]] = []
            for name, words in (*option.values, *menu.cards):
                if (tokens := logged.get(plain_name(name))) is None:
                    continue
                compare = (
                    self.speller.in_any_order if self._is_pair(menu.name, name) else self.speller.in_order
                )
                if not _is_fixed(words):
                    unsure.append((words, partial(compare, tokens)))
                elif not compare(tokens, atoms(words, lambda expr: expr.low)):
                    break
            else:
                found.append((option, unsure))
        return found

    def _lists_pairs(self, decision: str, name: str) -> bool:
        """pairs() gives each pair once, so a log may have the two either way round."""
        body = self.classes[decision].body if decision in self.classes else []
        for stmt in body:
            match stmt:
                case ast.AnnAssign(
                    target=ast.Name(id=field), value=ast.Call(args=[ast.Call(func=ast.Name(id="pairs"))])
                ):
                    if field == name:
                        return True
        return False

    def _field_of(self, owner: str, name: str, key: str | None) -> tuple[str, Field, slice]:
        """What to call a field of a position, or an item of a dict there, and its cells."""
        seats = [(one, at) for at in range(self.stage.program.players) for one in (seat_name(at), str(at))]
        seat = named(owner, [*seats, (TABLE, None)], "player")
        fields = (
            made
            for made in self._labels
            if made.var.per_seat == (seat is not None) and not is_bookkeeping(made)
        )
        made = named(name, ((field_name(made), made) for made in fields), "field")
        first = self.step(0).slots[made.var] + (seat or 0) * made.width
        what = f"{TABLE if seat is None else seat_name(seat)}, {field_name(made)}"
        if key is None:
            return what, made, slice(first, first + made.width)
        at = place_of_key(made, key)
        return f"{what}[{made.key_names[at]}]", made, slice(first + at, first + at + 1)

    def differences(self, pause: Pause, memory: Memory, entry: Entry) -> Iterator[str]:
        """Between what a position or a result claims, and what the rules give."""
        for owner, name, tokens, key in entry.facts:
            what, made, cells = self._field(owner, name, key)
            values = field_atoms(made, self._labels[made], memory[cells])
            compare = self.speller.in_any_order if made.role == "pile" else self.speller.in_order
            if not compare(tokens, values):
                yield _differs(what, tokens, values)
        for part, tokens in entry.values:
            assert isinstance(pause.stmt, Finish) and pause.stmt.result
            values = result_atoms(pause.stmt, self._ways, partial(self.value, pause, memory))[part]
            compare = self.speller.in_any_order if part == "winners" else self.speller.in_order
            if not compare(tokens, values):
                yield _differs(part.capitalize(), tokens, values)


def result_atoms(
    end: Finish, ways: Mapping[int, str], value_of: Callable[[Expr], int]
) -> dict[str, list[Atom]]:
    assert end.result
    return {
        "winners": [seat_name(seat) for seat, wins in enumerate(end.result.wins) if value_of(wins)],
        "how": [ways.get(value_of(end.result.how))],
        "payoffs": [int(value_of(amount)) for amount in end.result.payoffs],
    }


def _differs(what: str, tokens: Tokens, values: list[Atom]) -> str:
    return f"{what}: {told(tokens)} in the log, and {told(values)} by the rules."


def _is_fixed(words: Words) -> bool:
    return all(one.when.is_const and (isinstance(one.content, str) or one.content.is_const) for one in words)
