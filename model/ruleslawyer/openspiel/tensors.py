"""What a seat can see now, as numbers from 0 to 1."""

from collections.abc import Iterator

from ruleslawyer.analysis.playing.stage import can_see, is_order
from ruleslawyer.interpreter.machine import value_of
from ruleslawyer.openspiel.memory import known_givens, sight
from ruleslawyer.openspiel.tree import Node

_MOST_PLACES = 32


def pieces(node: Node, seat: int) -> Iterator[tuple[str, list[float]]]:
    """Named parts, whose lengths are the same at every node."""
    tree, position = node.tree, sight(node, seat).position
    program = tree.stage.program
    yield "seat", _encoded(seat, 0, program.players - 1)
    yield "step", _encoded(position.step, 0, len(program.steps) - 1)
    for made, cells in zip(tree.stage.fields.values(), position.cells, strict=True):
        if is_order(made) or made.is_scratch:
            continue
        var, numbers = made.var, list[float]()
        for at, value in enumerate(cells):
            numbers += _encoded(
                value if can_see(seat, made, at // made.width) else None, var.low, var.high_at(at)
            )
        # Anyone can see whether a hand is empty, and how thick a pile is.
        for first in range(0, len(cells), made.width):
            own = range(first, first + made.width)
            if made.role == "pile":
                numbers += _encoded(sum(cells[at] for at in own), 0, sum(map(var.high_at, own)))
                if made in tree.stage.tops:
                    numbers += _encoded(
                        tree.stage.top(position, made, first // made.width), -1, made.width - 1
                    )
            elif made.role == "hand":
                numbers.append(cells[first] != var.low)
        yield var.name, numbers
    if tree.menus:
        yield from _decision(node, seat)


def _decision(node: Node, seat: int) -> Iterator[tuple[str, list[float]]]:
    """A card that was drawn for a decision is in no field yet."""
    tree = node.tree
    legal = node.choice.picks if node.choice and node.player == seat else {}
    given = [0.0] * max(len(menu.given) for menu in tree.menus)
    width = 1 + max(len(option.shown) for menu in tree.menus for option in menu.options)
    options = [0.0] * (tree.actions * width)
    if legal and (menu := (prompt := node.prompt(seat)).stmt.menu):
        for at, (expr, value) in enumerate(zip(menu.given, known_givens(prompt), strict=True)):
            given[at] = _scaled(value, expr.low, expr.high)
        for action in legal:
            shown = menu.options[action - tree.first_action[menu.name]].shown
            values = [1, *(_scaled(value_of(expr, prompt.cells), expr.low, expr.high) for expr in shown)]
            options[action * width : action * width + len(values)] = values
    yield "decision", given + options


def _encoded(value: int | None, low: int, high: int) -> list[float]:
    """A place for each value, or if there are many, a single number. What is hidden is all 0."""
    if high - low >= _MOST_PLACES:
        return [_scaled(value, low, high)]
    return [value == one for one in range(low, high + 1)]


def _scaled(value: int | None, low: int, high: int) -> float:
    return 0 if value is None else (value - low + 1) / (high - low + 1)
