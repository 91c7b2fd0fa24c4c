"""The longest game, breadth first. Where lanes pay, that is far quicker than the walk."""

from ruleslawyer.explore import context
from ruleslawyer.explore.layout import Words
from ruleslawyer.explore.search import NativeSearch
from ruleslawyer.ir.search import Longest


class LongestSearch(NativeSearch):
    """Play must be known to end. A state is listed again at each depth at which it arises."""

    _deepest: tuple[int, list[Words]]  # the most turns so far, and a way to where the last of them is taken

    def _expand(self, first: int, last: int, wanted: int, turns: int) -> None:
        if wanted == context.TURNS:
            self._table.forget()
            if (takers := self._takes_a_turn(first, last)).any():
                self._deepest = turns, self._chain_to(first + int(takers.argmax()))
        super()._expand(first, last, wanted, turns)

    def longest(self) -> Longest:
        self._deepest = 0, self._chain_to(0)
        for _ in self.run():
            pass
        turns, chain = self._deepest
        while len(following := self._successors(chain[-1])):
            chain.append(following[0])
        return Longest(turns, lambda: self._follow(chain, self._tracer().ending))
