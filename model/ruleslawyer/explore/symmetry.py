"""Code that turns a state into the one that stands for all its relabellings of seats."""

from collections.abc import Collection
from dataclasses import dataclass

from ruleslawyer.explore.layout import Layout
from ruleslawyer.explore.llvm import Function
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Program, Symmetry
from ruleslawyer.ir.slicing import Slice


@dataclass(frozen=True)
class Reduction:
    symmetry: Symmetry
    anchor: Var | None = None  # a seat that rotation always brings to 0, so that it need not be kept

    @staticmethod
    def of(cut: Slice) -> "Reduction":
        program = cut.program
        seats = [var for var in program.fields if var.holds_seat]
        if program.players == 1 or not (seats or any(var.per_seat for var in program.fields)):
            return Reduction(Symmetry.NONE)
        # Sorting cannot tell apart seats that differ only in who points at them.
        symmetry = min(program.symmetry, Symmetry.ROTATION if seats else Symmetry.ANY)
        is_staged = any(step.seats_done for step in program.steps)
        if symmetry is Symmetry.ROTATION and not is_staged:
            for var in seats:
                if var.size == 1 and var.low == 0 and all(var in live for live in cut.live_at_step[1:]):
                    return Reduction(symmetry, var)
        return Reduction(symmetry)


def canonical(
    code: Function,
    program: Program,
    layout: Layout,
    reduction: Reduction,
    step: int,
    live: Collection[Var],
    words: list[str],
    anchor: str,
) -> list[str]:
    """`words` is a state that is about to begin `step`, with its dead fields cleared."""
    done, players = program.steps[step].seats_done, program.players
    seats = _Seats(code, layout)
    if reduction.symmetry is Symmetry.ANY:
        blocks = seats.read(words)
        return seats.write(words, seats.sorted(blocks[:done]) + seats.sorted(blocks[done:]))
    if reduction.symmetry is Symmetry.NONE or done:
        return words
    if reduction.anchor:
        return seats.rotated(words, anchor, live)
    least = words
    for places in range(1, players):
        other, earlier = seats.rotated(words, str(places), live), "false"
        for mine, theirs in zip(other, least, strict=True):
            earlier = code.select(
                code.op("icmp eq", mine, theirs), earlier, code.op("icmp ult", mine, theirs), "i1"
            )
        least = [code.select(earlier, mine, theirs) for mine, theirs in zip(other, least, strict=True)]
    return least


class _Seats:
    """Moves whole seats about, each as one integer."""

    def __init__(self, code: Function, layout: Layout) -> None:
        self._code, self._layout = code, layout
        self._players = len(layout.seat_chunks)
        self._bits = sum(chunk.bits for chunk in layout.seat_chunks[0])
        self._kind = f"i{max(64, self._bits)}"

    def _resized(self, value: str, old: str, new: str) -> str:
        verb = "zext" if int(new[1:]) > int(old[1:]) else "trunc"
        return value if old == new else self._code.value(f"{verb} {old} {value} to {new}")

    def read(self, words: list[str]) -> list[str]:
        code, blocks = self._code, []
        for chunks in self._layout.seat_chunks:
            block, shift = "0", 0
            for chunk in chunks:
                wide = self._resized(code.extract(words, chunk), "i64", self._kind)
                block = code.op(
                    "or", block, code.op("shl", wide, shift if chunk.bits else 0, self._kind), self._kind
                )
                shift += chunk.bits
            blocks.append(block)
        return blocks

    def write(self, words: list[str], blocks: list[str]) -> list[str]:
        code, words = self._code, list(words)
        for chunks, block in zip(self._layout.seat_chunks, blocks, strict=True):
            shift = 0
            for chunk in chunks:
                narrow = self._resized(
                    code.op("lshr", block, shift if chunk.bits else 0, self._kind), self._kind, "i64"
                )
                code.insert(words, chunk, code.op("and", narrow, chunk.mask))
                shift += chunk.bits
        return words

    def sorted(self, blocks: list[str]) -> list[str]:
        code = self._code
        for last in range(1, len(blocks)):
            for at in range(last, 0, -1):
                a, b = blocks[at - 1 : at + 1]
                swap = code.op("icmp ult", b, a, self._kind)
                blocks[at - 1 : at + 1] = (
                    code.select(swap, b, a, self._kind),
                    code.select(swap, a, b, self._kind),
                )
        return blocks

    def rotated(self, words: list[str], places: str, live: Collection[Var]) -> list[str]:
        """Seat `places` becomes seat 0."""
        code, all_bits = self._code, self._bits * self._players
        if all_bits:
            ring_kind = f"i{max(64, all_bits + 1)}"
            ring = "0"
            for seat, block in enumerate(self.read(words)):
                wide = self._resized(block, self._kind, ring_kind)
                ring = code.op("or", ring, code.op("shl", wide, seat * self._bits, ring_kind), ring_kind)
            shift = self._resized(code.op("mul", places, self._bits), "i64", ring_kind)
            wrapped = code.op("shl", ring, code.op("sub", all_bits, shift, ring_kind), ring_kind)
            ring = code.op("or", code.op("lshr", ring, shift, ring_kind), wrapped, ring_kind)
            shifted = (code.op("lshr", ring, seat * self._bits, ring_kind) for seat in range(self._players))
            words = self.write(words, [self._resized(block, ring_kind, self._kind) for block in shifted])
        words = list(words)
        for var in self._layout.fields:
            for spot in self._layout.spots[var] if var.holds_seat and var in live else ():
                seat_now = code.op("add", code.extract(words, spot), var.low)
                moved = code.op("sub", seat_now, places)
                moved = code.select(
                    code.op("icmp slt", moved, 0), code.op("add", moved, self._players), moved
                )
                moved = code.select(code.op("icmp slt", seat_now, 0), seat_now, moved)
                code.insert(words, spot, code.op("sub", moved, var.low))
        return words
