"""Where each cell of a position lies in the words of a packed state."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Position, Program

Words = NDArray[np.int64]


class Spot(NamedTuple):
    word: int
    shift: int
    bits: int

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1


class Layout:
    """A cell is kept as its distance above the variable's low. The step is kept as its index plus one,
    in the first word, so that no state starts with 0: that marks a free slot in a table.
    """

    def __init__(self, program: Program, unpacked: Collection[Var] = ()) -> None:
        self.fields = [var for var in program.fields if var not in unpacked]
        self._free = [64]
        self.step = self._place(len(program.steps).bit_length())
        self.spots: dict[Var, list[Spot]] = {var: [] for var in self.fields}
        # A seat's cells lie together, so that seats can be moved about whole.
        self.seat_chunks: list[list[Spot]] = [[] for _ in range(program.players)]
        own = [(var, at) for var in self.fields if var.per_seat for at in range(var.size // program.players)]
        for seat, chunks in enumerate(self.seat_chunks):
            for cells in _chunked(own):
                chunks.append(whole := self._place(sum(_bits(*cell) for cell in cells)))
                shift = whole.shift
                for var, at in cells:
                    self.spots[var].append(Spot(whole.word, shift % 64, _bits(var, at)))
                    shift += _bits(var, at)
            assert all(len(self.spots[var]) == (seat + 1) * var.size // program.players for var, _ in own)
        for var in self.fields:
            if not var.per_seat:
                self.spots[var] = [self._place(_bits(var, at)) for at in range(var.size)]
        self.words = len(self._free)

    def _place(self, bits: int) -> Spot:
        if not bits:
            return Spot(0, 0, 0)
        word = next((at for at, free in enumerate(self._free) if free >= bits), len(self._free))
        if word == len(self._free):
            self._free.append(64)
        self._free[word] -= bits
        return Spot(word, 64 - self._free[word] - bits, bits)

    def masks(self, live: Collection[Var]) -> list[int]:
        """For each word, the bits of these fields."""
        masks = [0] * self.words
        for var in self.fields:
            for spot in self.spots[var] if var in live else ():
                masks[spot.word] |= spot.mask << spot.shift
        return masks

    def pack(self, program: Program, position: Position) -> Words:
        words = [position.step + 1, *[0] * (self.words - 1)]
        for var, values in zip(program.fields, position.cells, strict=True):
            for spot, value in zip(self.spots.get(var, ()), values, strict=False):
                words[spot.word] |= (value - var.low) << spot.shift
        return np.array(words, np.uint64).view(np.int64)

    def unpack(self, state: Sequence[int]) -> Position:
        def read(spot: Spot) -> int:
            return int(state[spot.word]) >> spot.shift & spot.mask

        cells = tuple(tuple(read(spot) + var.low for spot in self.spots[var]) for var in self.fields)
        return Position(read(self.step) - 1, cells)


def column(states: Words, spot: Spot) -> Words:
    return states[:, spot.word] >> spot.shift & spot.mask


def _bits(var: Var, at: int) -> int:
    return (var.high_at(at) - var.low).bit_length()


def _chunked(cells: list[tuple[Var, int]]) -> list[list[tuple[Var, int]]]:
    chunks: list[list[tuple[Var, int]]] = []
    room = -1
    for cell in cells:
        if _bits(*cell) > room:
            chunks.append([])
            room = 62
        chunks[-1].append(cell)
        room -= _bits(*cell)
    return chunks
