"""The most slips that a side always survives, and the play that beats one more."""

from dataclasses import replace

from ruleslawyer.analysis.best.plans import purposeful
from ruleslawyer.analysis.best.walking import Chosen, Standing, Walker, slips_from
from ruleslawyer.analysis.narration import tell
from ruleslawyer.errors import EngineFault
from ruleslawyer.ir.program import Choose, Outcome, Picks
from ruleslawyer.results import Play, Slips


def survived(walker: Walker) -> Slips | None:
    """The walker's solver must be for a sure win. None if an open hole leaves even no slip in doubt."""
    for slips in range(walker.contest.slips + 1):
        low, high = walker.solver.value(walker.state(walker.start(slips)))
        if not high:
            return Slips(slips - 1, True, beating_play(walker, slips)) if slips else Slips(None, True)
        if not low:
            return Slips(slips - 1, False) if slips else None
    return Slips(walker.contest.slips, False)


def beating_play(walker: Walker, slips: int) -> Play:
    """The side plays so as to survive one slip fewer than are left, so that all must be used."""
    standing, route, notes = walker.start(slips), list[Picks](), list[list[str]]()
    seen: dict[Standing, int] = {}
    loop = None
    while standing not in seen:
        seen[standing] = len(route)
        chosen, slipped = _step(walker, standing)
        halt = walker.run(standing, chosen)
        route.append(halt.picks)
        notes.append(slipped)
        assert not isinstance(halt.at, Choose)
        if halt.at.outcome is not Outcome.NEXT:
            if halt.worth or halt.at.outcome is not Outcome.END:
                raise EngineFault(f"the interpreter does not lose the play {route}")
            break
        standing = walker.after(standing, chosen, halt)
    else:
        loop = seen[standing]
    play = tell(walker.goal.lowered, tuple(route), repeats_from=loop).play
    moves = zip(play.moves, notes[len(notes) - len(play.moves) :], strict=True)
    return replace(play, moves=tuple(replace(move, lines=(*own, *move.lines)) for move, own in moves))


def _step(walker: Walker, standing: Standing) -> tuple[Chosen, list[str]]:
    states = [walker.state(standing), walker.state(standing._replace(left=max(0, standing.left - 1)))]
    for state in states:
        walker.solver.value(state)
    lost, hoped = map(walker.solver.choices, states)
    chosen, notes = Chosen(), list[str]()
    while isinstance((halt := walker.run(standing, chosen)).at, Choose):
        move = walker.contest.moves.get(halt.at.pick)
        if move and move not in chosen:
            parts = walker.parts(standing, chosen, halt)
            ours = [part for part in parts if part.seat in walker.side]
            planned = purposeful(walker, states[1], walker.follow(hoped, chosen), ours, 1)
            made = planned | {move: 0}
            if walker.follow(lost, chosen | made).high and walker.may_slip(standing, chosen):
                for part, other in slips_from(planned, ours):
                    if not walker.follow(lost, chosen | other | {move: 1}).high:
                        meant = walker.words(standing, chosen, parts, part, planned[part.pick])
                        notes.append(f'A slip, in place of "{meant.removesuffix(".")}":')
                        made = other | {move: 1}
                        break
            chosen |= made
        elif (node := walker.follow(lost, chosen)).site is halt.at.pick:
            chosen[halt.at.pick] = min(node.edges(), key=lambda edge: edge[2].high)[0]
        else:
            chosen[halt.at.pick] = min(halt.weights())
    return chosen, notes
