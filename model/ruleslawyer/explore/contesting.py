"""The compiled step of a contest. Its records are leaves, and tokens say how they hang together."""

from ruleslawyer.explore import context, nodes
from ruleslawyer.explore.codegen import Compiler
from ruleslawyer.explore.frames import Frame
from ruleslawyer.explore.symmetry import Reduction
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Choose, Finish, Flag, Outcome, Reward, walk
from ruleslawyer.ir.slicing import Slice

CURSOR = context.SLOTS  # where the next token goes


class Contesting(Compiler):
    """The payload is what the path's ending is worth."""

    def __init__(self, cut: Slice) -> None:
        # With no anchor, the step also runs on positions as they stand, which a strategy needs.
        super().__init__(cut, Reduction(Reduction.of(cut).symmetry))
        choices = [[one for one in walk(step.body) if isinstance(one, Choose)] for step in self.program.steps]
        self.most_choices = max(map(len, choices))
        picks = dict.fromkeys(choice.pick for own in choices for choice in own)
        self.sites = {pick: at for at, pick in enumerate(picks, 1)}

    @property
    def record_words(self) -> int:
        return nodes.STATE + 2 * self.layout.words

    @property
    def slots(self) -> int:
        return 1

    def _token(self, frame: Frame, kind: int, content: str | int = 0) -> None:
        code = frame.code
        cursor = code.load(slot := code.at("%context", CURSOR), "ptr")
        code.store(cursor, code.op("or", code.op("shl", content, 2), kind))
        code.store(slot, code.at(cursor, 1), "ptr")

    def on_mark(self, frame: Frame, flag: Flag) -> None:
        frame.code.store(frame.code.at("%context", context.MARKED), 1)

    def on_reward(self, frame: Frame, reward: Reward) -> None:
        worth = self.registers["payload"]
        frame.assign(worth, ex.ZERO, frame.code.op("add", frame.get(worth), frame.number(reward.amount)))

    def before_choice(self, frame: Frame, choose: Choose) -> None:
        kind = frame.number(choose.seat) if choose.seat else nodes.CHANCE
        self._token(frame, nodes.OPEN, frame.code.op("or", kind, self.sites[choose.pick] << nodes.KIND_BITS))

    def on_pick(self, frame: Frame, choose: Choose, pick: str, weight: str, total: str) -> None:
        code = frame.code
        self._token(frame, nodes.PICK, code.op("or", pick, code.op("shl", weight, nodes.PICK_BITS)))

    def after_choice(self, frame: Frame, choose: Choose) -> None:
        self._token(frame, nodes.CLOSE)

    def on_finish(self, frame: Frame, finish: Finish) -> list[str] | None:
        self._token(frame, nodes.LEAF)
        record = ["0"] * self.record_words
        if finish.outcome is Outcome.NEXT:
            raw = frame.words()
            others = frame.code.op("and", raw[0], ~self.layout.step.mask)
            record[nodes.KIND] = str(nodes.POSITION)
            record[nodes.STATE :] = (
                *self.reduced(frame, finish.step),
                frame.code.op("or", others, finish.step + 1),
                *raw[1:],
            )
        else:
            record[nodes.KIND] = str(nodes.ENDING if finish.outcome is Outcome.END else nodes.HOLE)
            record[nodes.SPARE] = frame.get(self.registers["payload"])
        return record
