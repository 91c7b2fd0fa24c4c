"""A game in progress, in which one seat is a person's and the others follow a policy."""

from dataclasses import replace
from random import Random

from ruleslawyer.analysis.playing.passages import Offer, Passage, Prompt, run_step
from ruleslawyer.analysis.playing.stage import Stage
from ruleslawyer.analysis.playing.views import Facts, facts
from ruleslawyer.ir.program import Outcome, Picks, Position
from ruleslawyer.results import Move

MOST_IDLE_STEPS = 1000


class Session:
    """Everything that it gives out is as the person's seat sees it."""

    def __init__(self, stage: Stage, seat: int, seed: int) -> None:
        self.stage, self.seat, self.seed = stage, seat, seed
        self.passages: list[Passage] = []
        self.opening = self._play(stage.program.start(), ())

    @property
    def latest(self) -> Passage:
        return self.passages[-1]

    def table(self) -> Facts:
        return facts(self.stage, self.latest.end, self.seat, brief=True)

    def offers(self) -> list[Offer]:
        """The legal options, each once."""
        return self._distinct(is_legal=True)

    def barred(self) -> list[Offer]:
        return self._distinct(is_legal=False)

    def choose(self, offer: Offer) -> list[Move]:
        """Plays on to the person's next choice. The first move holds only what had not been told yet."""
        assert offer.pick is not None
        begun = self.passages.pop()
        first, *others = self._play(begun.start, (*begun.move.picks, offer.pick))
        return [replace(first, lines=first.lines[len(begun.move.lines) :]), *others]

    def undo(self) -> bool:
        """Goes back to the person's last choice, if there is one."""
        for step, passage in reversed(list(enumerate(self.passages))):
            if own := [at for at, (prompt, _) in enumerate(passage.made) if prompt.seat == self.seat]:
                del self.passages[step:]
                self._play(passage.start, passage.move.picks[: own[-1]])
                return True
        return False

    def _distinct(self, *, is_legal: bool) -> list[Offer]:
        found: list[Offer] = []
        for offer in self.latest.waiting.offers() if self.latest.waiting else ():
            is_new = not any((one.words, one.values) == (offer.words, offer.values) for one in found)
            if (offer.pick is not None) == is_legal and (is_new or "" in offer.values.values()):
                found.append(offer)
        return found

    def _play(self, position: Position, picks: Picks) -> list[Move]:
        first = len(self.passages)
        while len(self.passages) < first + MOST_IDLE_STEPS:
            self.passages.append(self._step(position, picks))
            if self.latest.outcome is not Outcome.NEXT:
                break
            position, picks = self.latest.end, ()
        return [passage.move for passage in self.passages[first:]]

    def _step(self, position: Position, picks: Picks) -> Passage:
        asked = 0

        def answer(prompt: Prompt) -> int | None:
            nonlocal asked
            asked += 1
            if asked <= len(picks):
                return picks[asked - 1]
            if prompt.seat == self.seat:
                return None
            # Luck belongs to the moment, so that an undo does not deal new cards.
            luck, weights = Random(f"{self.seed} {len(self.passages)} {asked}"), prompt.weights()
            return luck.choices(range(len(weights)), weights)[0]

        turns = self.latest.move.turn if self.passages else 0
        return run_step(self.stage, position, turns, answer, self.seat)
