"""A play on file. It names each choice by its values, so it outlives a reordering of the spec."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ruleslawyer.analysis.job import Job, Options
from ruleslawyer.analysis.narration import tell
from ruleslawyer.analysis.playing.passages import Passage, making, run_step
from ruleslawyer.analysis.playing.stage import Stage
from ruleslawyer.analysis.playing.views import Facts, facts
from ruleslawyer.errors import BadInput, EngineFault
from ruleslawyer.files import write_text
from ruleslawyer.interpreter.machine import trace
from ruleslawyer.ir.program import Choose, Outcome, Picker, Picks, Position, Program, Route
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.spec import plain_name
from ruleslawyer.results import Play

FORMAT, VERSION = "ruleslawyer play", 1
GOES_ON, UNFINISHED = "Play goes on.", "unfinished"
_CHOICE = {"by": str, "of": str, "values": {"*": str}, "words": str}
_STEP = {"choices": [_CHOICE], "then": str, "position": {"*": {"*": str}}}
_SHAPE = {
    "game": str, "players": int, "settings": {"*": str}, "without": [str], "as_printed": bool,
    "steps": [_STEP],
}  # fmt: skip
_NOUNS: dict[object, str] = {
    str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object",
}  # fmt: skip


@dataclass(frozen=True)
class SavedChoice:
    by: str
    of: str
    values: dict[str, str]
    words: str


@dataclass(frozen=True)
class SavedStep:
    choices: list[SavedChoice]
    then: str
    position: Facts  # after the step; empty unless it was played to its end


@dataclass(frozen=True)
class Saved:
    game: str
    players: int
    settings: dict[str, str]
    without: list[str]
    as_printed: bool
    steps: list[SavedStep]

    def options_with(self, typed: Options) -> Options:
        saved = Options(
            players=self.players, settings=self.settings, without=self.without, as_printed=self.as_printed
        )
        return laid_over(saved, typed)


def laid_over(saved: Options, typed: Options) -> Options:
    """What is typed now wins over what was saved."""
    again = {plain_name(name) for name in typed.get("settings", {})}
    kept = {name: value for name, value in saved["settings"].items() if plain_name(name) not in again}
    without = typed.get("without", ())
    return Options(
        players=typed.get("players") or saved["players"],
        settings={**kept, **typed.get("settings", {})},
        without=[*saved["without"], *([without] if isinstance(without, str) else without)],
        as_printed=saved["as_printed"] or typed.get("as_printed", False),
    )


def sequel(passage: Passage) -> str:
    if passage.hole:
        return f"Play stops at the hole {passage.hole.id}."
    return UNFINISHED if passage.waiting else passage.ending or GOES_ON


def record(game: str, stage: Stage, passages: Iterable[Passage]) -> Saved:
    steps = []
    for passage in passages:
        unmasked = ((replace(prompt, knowledge=None), pick) for prompt, pick in passage.made)
        offers = ((prompt, prompt.offer(pick)) for prompt, pick in unmasked)
        choices = [SavedChoice(prompt.by, prompt.name, offer.values, offer.words) for prompt, offer in offers]
        is_whole = passage.outcome in (Outcome.NEXT, Outcome.END)
        steps.append(SavedStep(choices, sequel(passage), facts(stage, passage.end) if is_whole else {}))
    chosen = stage.spec.choices
    settings = {name: str(value) for name, value in chosen.settings.items()}
    return Saved(game, stage.program.players, settings, list(chosen.without), chosen.as_printed, steps)


def record_found(game: str, job: Job, play: Play) -> Saved:
    return record(game, *passages_of(job, play))


def passages_of(job: Job, play: Play) -> tuple[Stage, list[Passage]]:
    """A play that a search found, as far as its first open hole."""
    stage = Stage(job if play.players == job.spec.players else job.varied(players=play.players))
    passages, position, turns = [], stage.program.start(), 0
    for picks in _real_picks(stage.job, play):
        passage = run_step(stage, position, turns, making(picks))
        # A play that turned off to look at a printed rule leaves the rest of its step open.
        while prompt := passage.waiting:
            first = next(at for at, weight in enumerate(prompt.weights()) if weight)
            passage = run_step(stage, position, turns, making((*passage.move.picks, first)))
        passages.append(passage)
        if passage.outcome is not Outcome.NEXT:
            break
        position, turns = passage.end, passage.move.turn
    return stage, passages


def _real_picks(job: Job, play: Play) -> Route:
    route = tuple(move.picks for move in play.moves)
    route = route if play.moves[0].step == "setup" else ((), *route)
    # A play does not say whether the search that found it also looked past holes.
    lowered = job.lowered(Purpose())
    try:
        story = tell(lowered, route)
    except EngineFault:
        return route
    retold = story.play.moves[-len(play.moves) : -1]
    if [move.lines for move in retold] != [move.lines for move in play.moves[:-1]]:
        return route
    return tuple(tuple(_played(lowered.program, start, path.picks)) for start, path in story.steps)


def _played(program: Program, start: Position, picks: Picks) -> Iterator[int]:
    rest = iter(picks)
    for stmt, cells in trace(program, start):
        if isinstance(stmt, Choose):
            cells[stmt.pick] = (pick := next(rest),)
            if stmt.picker in (Picker.PLAYER, Picker.CHANCE):
                yield pick
            elif pick or stmt.picker is Picker.RULING:
                return


def check_can_save(path: Path) -> None:
    try:
        if path.exists():
            _document(path)
    except BadInput:
        raise BadInput(f"{path} is there already and is not a saved play, so it is left alone") from None


def save(path: Path, saved: Saved) -> None:
    document = {"format": FORMAT, "version": VERSION, **asdict(saved)}
    write_text(path, json.dumps(document, indent=1) + "\n")


def load(path: Path) -> Saved:
    document = _document(path)
    if document.get("version") != VERSION:
        raise BadInput(
            f"{path} has version {document.get('version')}, and this program reads version {VERSION}"
        )
    _check(document, _SHAPE, f"{path}: ")
    steps = [
        SavedStep(
            [SavedChoice(*(choice[key] for key in _CHOICE)) for choice in step["choices"]],
            step["then"],
            step["position"],
        )
        for step in document["steps"]
    ]
    return replace(Saved(*(document[key] for key in _SHAPE)), steps=steps)


def _document(path: Path) -> dict[str, Any]:
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not a saved play: {error}") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BadInput(f"{path} is not a saved play. 'verify play GAME --save FILE' makes one.")
    return document


def _check(value: Any, shape: Any, where: str) -> None:
    wanted: Any = shape if isinstance(shape, type) else type(shape)
    if type(value) is not wanted:
        raise BadInput(f"{where.rstrip('.')} must be {_NOUNS[wanted]}")
    if wanted is list:
        for at, item in enumerate(value):
            _check(item, shape[0], f"{where.rstrip('.')}[{at}].")
    elif wanted is dict:
        for key in value if "*" in shape else shape:
            _check(value.get(key), shape.get("*") or shape[key], f"{where}{key}.")
