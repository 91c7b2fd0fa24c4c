"""Writes plays as logs: samples for an implementer, and test cases."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from random import Random

from ruleslawyer.analysis.conform.log import VERSION
from ruleslawyer.analysis.conform.referee import pile_of, result_atoms, ways_to_end
from ruleslawyer.analysis.conform.spelling import Atom, atoms, field_atoms
from ruleslawyer.analysis.playing.passages import Passage, Prompt, run_step
from ruleslawyer.analysis.playing.stage import Stage, is_bookkeeping
from ruleslawyer.analysis.playing.views import field_name
from ruleslawyer.interpreter.machine import trace, value_of
from ruleslawyer.ir.program import Choose, Finish, Outcome, Position
from ruleslawyer.results import seat_name

MOST_STEPS = 10_000
Object = dict[str, object]


def sample(stage: Stage, games: int, seed: int) -> Iterator[Object]:
    """Games of random play, each as far as its end or its first open hole."""
    luck = Random(seed)

    def answer(prompt: Prompt) -> int:
        weights = prompt.weights()
        return luck.choices(range(len(weights)), weights)[0]

    for _ in range(games):
        passages = [run_step(stage, stage.program.start(), 0, answer)]
        while passages[-1].outcome is Outcome.NEXT and len(passages) < MOST_STEPS:
            stage.job.budget.tick(lambda: "Playing sample games")
            passages.append(run_step(stage, passages[-1].end, passages[-1].move.turn, answer))
        yield from logged(stage, passages)


def logged(stage: Stage, passages: Iterable[Passage]) -> Iterator[Object]:
    chosen = stage.spec.choices
    rules = {
        "settings": dict(chosen.settings),
        "without": list(chosen.without),
        "as_printed": chosen.as_printed,
    }
    header = {"version": VERSION, "game": stage.job.files.name, "players": stage.program.players}
    yield header | {key: value for key, value in rules.items() if value}
    for passage in passages:
        yield from (_choice(prompt, pick) for prompt, pick in passage.made if prompt.stmt.menu)
        is_between = passage.outcome is Outcome.NEXT and not stage.is_mid_chain(passage.end.step)
        if is_between or passage.outcome is Outcome.END:
            yield {"position": _position(stage, passage.end)}
        if passage.outcome is Outcome.END:
            yield {"result": _result(stage, ways_to_end(stage), passage)}


def as_line(entry: Mapping[str, object]) -> str:
    """ASCII, so that no name can steer a terminal. '##[' is a command to a CI runner."""
    return json.dumps(entry).replace("##", "#\\u0023")


def _one(values: list[Atom]) -> object:
    return values[0] if len(values) == 1 else values


def _choice(prompt: Prompt, pick: int) -> Object:
    menu = prompt.stmt.menu
    assert menu
    option = next(option for option in menu.options if option.pick == pick)
    values = {
        name: _one(atoms(words, partial(value_of, cells=prompt.cells))) for name, words in option.values
    }
    match menu.kind:
        case "draw":
            return {"draw": values["card"], "from": pile_of(menu)}
        case "roll":
            return {"roll": values["face"]}
        case "place":
            return {"place": pick, "player": prompt.by}
    is_flat = "decision" not in values
    return {"decision": menu.name, "player": prompt.by, **(values if is_flat else {"fields": values})}


def _position(stage: Stage, position: Position) -> dict[str, Object]:
    owners: dict[str, Object] = {}
    for made, cells in zip(stage.fields.values(), position.cells, strict=True):
        for owner in range(0 if is_bookkeeping(made) else len(cells) // made.width):
            values = field_atoms(
                made, made.sort.labels(), cells[owner * made.width : (owner + 1) * made.width]
            )
            fields = owners.setdefault(seat_name(owner) if made.var.per_seat else "table", {})
            keyed = dict(zip(made.key_names, values, strict=False))
            fields[field_name(made).replace(" ", "_")] = keyed or (values if made.dims else values[0])
    return owners


def _result(stage: Stage, ways: Mapping[int, str], passage: Passage) -> Object:
    picks = iter(passage.move.picks)
    for stmt, cells in trace(stage.program, passage.start):
        if isinstance(stmt, Choose):
            cells[stmt.pick] = (next(picks),)
    assert isinstance(stmt, Finish)
    parts = result_atoms(stmt, ways, partial(value_of, cells=cells))
    extras: Object = {"how": parts["how"][0], "payoffs": parts["payoffs"] if any(parts["payoffs"]) else None}
    return {"winners": parts["winners"]} | {key: value for key, value in extras.items() if value}
