"""The searching and the weighing step, for many states at once."""

from ruleslawyer.explore import context
from ruleslawyer.explore.frames import Frame
from ruleslawyer.explore.lanes import BYTES, OWN, InLanes
from ruleslawyer.explore.shapes import CERTAIN, LANES
from ruleslawyer.explore.variants import Searching, Weighing
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Choose

_FLOATS = f"<{LANES} x double>"
_ADDED_UP, _SUM = ex.Var("lanes added up", 0, 0), ex.Var("their sum", 0, 0)  # these last for one function


class SearchingInLanes(InLanes, Searching):
    """The payload is the number of the first state. The batch keeps the blame of each lane."""

    def payload_of(self, frame: Frame, lane: str) -> str:
        return frame.code.op("add", frame.get(self.registers["payload"]), lane)

    def source(self, frame: Frame) -> str:
        return self.payload_of(frame, self.leader(frame))

    def arriving(self, frame: Frame) -> list[str]:
        return [*frame.words(), self.lanes(frame)]

    def start_blame(self, frame: Frame) -> None:
        """context.BLAME holds the lanes in which a line has escaped."""
        super().start_blame(frame)
        frame.code.clear(self.batch(frame.code, OWN), LANES)

    def add_blame(self, frame: Frame, blame: str) -> None:
        code, escaped = frame.code, frame.code.at("%context", context.BLAME)
        escapes = code.op("icmp eq", blame, 0)
        code.store(escaped, code.op("or", code.load(escaped), code.select(escapes, self.lanes(frame), 0)))
        with code.each_bit(code.select(escapes, 0, self._trapped(frame))) as lane:
            own = self.batch(code, code.op("add", lane, OWN))
            code.store(own, code.op("or", code.load(own), blame))

    def _trapped(self, frame: Frame) -> str:
        escaped = frame.code.load(frame.code.at("%context", context.BLAME))
        return frame.code.op("and", self.lanes(frame), frame.code.op("xor", escaped, -1))

    def after_choice(self, frame: Frame, choose: Choose) -> None:
        if choose.blame and self.program.blamed:
            code = frame.code
            with code.each_bit(self._trapped(frame)) as lane:
                blame = code.load(self.batch(code, code.op("add", lane, OWN)))
                self.raise_trap(frame, blame, self.payload_of(frame, lane))


class WeighingInLanes(InLanes, Weighing):
    """A lane's chance is the payload times its entry in `chances`. The step is given their address."""

    def on_entry(self, frame: Frame) -> None:
        super().on_entry(frame)
        code, chances = frame.code, frame.code.slot(_FLOATS, "zeroinitializer")
        given = code.value("inttoptr i64 %payload to ptr")
        with code.each_bit(self.lanes(frame)) as lane:
            code.store(code.at(chances, lane), code.load(code.at(given, lane)))
        self._use(frame, chances)
        frame.assign(self.registers["payload"], ex.ZERO, str(CERTAIN))

    def _use(self, frame: Frame, chances: str) -> None:
        frame.assign(self.registers["chances"], ex.ZERO, frame.code.value(f"ptrtoint ptr {chances} to i64"))

    def _chances(self, frame: Frame) -> str:
        return frame.code.value(f"inttoptr i64 {frame.get(self.registers['chances'])} to ptr")

    def _chance_of(self, frame: Frame, lane: str) -> str:
        own = frame.code.load(frame.code.at(self._chances(frame), lane), "double")
        return frame.code.op("fmul", own, self.chance(frame), "double")

    def payload_of(self, frame: Frame, lane: str) -> str:
        return frame.code.value(f"bitcast double {self._chance_of(frame, lane)} to i64")

    def mass(self, frame: Frame) -> str:
        """An ending gives several rewards in a row, and the lanes are added up for the first only."""
        code, lanes = frame.code, self.lanes(frame)
        with code.when(code.op("icmp ne", frame.get(_ADDED_UP), lanes)):
            code.store(total := code.slot("double"), "0.0", "double")
            with code.each_bit(lanes) as lane:
                code.add_to(total, code.load(code.at(self._chances(frame), lane), "double"))
            frame.assign(_ADDED_UP, ex.ZERO, lanes)
            frame.assign(_SUM, ex.ZERO, code.load(total))
        return code.op(
            "fmul", code.value(f"bitcast i64 {frame.get(_SUM)} to double"), self.chance(frame), "double"
        )

    def on_repeat(self, frame: Frame, earlier: str) -> None:
        with self.each_record(frame, earlier) as (lane, place):
            frame.code.add_to(frame.code.at(place, self.layout.words), self._chance_of(frame, lane))

    def on_varied_choice(self, frame: Frame, weights: list[str]) -> str:
        """Gives the place of each lane's chance for a unit of weight."""
        code, wide, total = frame.code, f"<{LANES} x i32>", "zeroinitializer"
        for weight in weights:
            total = code.op("add", total, code.value(f"sext {BYTES} {weight} to {wide}"), wide)
        whole, shares = code.value(f"sitofp {wide} {total} to {_FLOATS}"), code.slot(_FLOATS)
        code.store(shares, code.op("fdiv", code.load(self._chances(frame), _FLOATS), whole, _FLOATS), _FLOATS)
        return shares

    def on_varied_pick(self, frame: Frame, weight: str, kept: str) -> None:
        code, chances = frame.code, frame.code.slot(_FLOATS)
        part = code.value(f"sitofp {BYTES} {weight} to {_FLOATS}")
        code.store(chances, code.op("fmul", code.load(kept, _FLOATS), part, _FLOATS), _FLOATS)
        self._use(frame, chances)
