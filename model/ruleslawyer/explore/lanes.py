"""Compiles a step that takes up to 64 states at once. Each is a *lane*, and all agree outside the bulk.

The ordinary step runs on one of them, the leader. Wherever a value varies, the lanes part into those that
agree on it, each set with its first lane as the leader. Writes only add to the bulk, so a lane always
differs from its leader by just what it did at the start, and its successor is one addition away.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from ruleslawyer.explore import context
from ruleslawyer.explore.bulk import Bulk, prepared, varies
from ruleslawyer.explore.codegen import Compiler, Exits, Rest
from ruleslawyer.explore.frames import Frame
from ruleslawyer.explore.llvm import Function, literal
from ruleslawyer.explore.shapes import LANES
from ruleslawyer.explore.symmetry import Reduction
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import Choose, Finish, Outcome, Set, Stmt
from ruleslawyer.ir.slicing import Slice

BYTES, TESTS = f"<{LANES} x i8>", f"<{LANES} x i1>"
_MEMO_BITS = 7
# The words of a batch's own memory: a word for each lane, the memo of successors, then a row for each cell.
OWN, _MEMO = 0, LANES
_ROWS = _MEMO + (2 << _MEMO_BITS)
# A row has a byte for each lane, and then, if the cell has few values, the lanes that hold each.
_FEW = 8
_ROW_WORDS = LANES // 8 + _FEW


def splat(code: Function, value: str, kind: str) -> str:
    vector = f"<{LANES} x {kind}>"
    first = code.value(f"insertelement {vector} poison, {kind} {value}, i32 0")
    return code.value(f"shufflevector {vector} {first}, {vector} poison, <{LANES} x i32> zeroinitializer")


def _byte(code: Function, value: str) -> str:
    return code.value(f"trunc i64 {value} to i8")


class InLanes(Compiler):
    """The step is called with the first of context.WIDTH states. A subclass says what payloads are."""

    carried = ("payload", "lanes", "chances")

    def __init__(self, cut: Slice, reduction: Reduction, bulk: Bulk) -> None:
        super().__init__(prepared(cut, bulk), reduction)
        self.bulk = bulk
        self._first_row, rows = {}, 0
        for var in (var for var in self.layout.fields if var in bulk):
            self._first_row[var], rows = rows, rows + var.size
        self._rows = rows

    def payload_of(self, frame: Frame, lane: str) -> str:
        raise NotImplementedError

    def on_repeat(self, frame: Frame, earlier: str) -> None:
        """These lanes have gone to the same successors before, whose records start at `earlier`."""

    def on_varied_choice(self, frame: Frame, weights: list[str]) -> str:
        """Gives whatever on_varied_pick needs."""
        return ""

    def on_varied_pick(self, frame: Frame, weight: str, kept: str) -> None: ...

    def lanes(self, frame: Frame) -> str:
        return frame.get(self.registers["lanes"])

    def leader(self, frame: Frame) -> str:
        return frame.code.lowest_bit(self.lanes(frame))

    def batch(self, code: Function, word: int | str) -> str:
        return code.at(code.load(code.at("%context", context.BATCH), "ptr"), word)

    def on_entry(self, frame: Frame) -> None:
        super().on_entry(frame)
        code, width = frame.code, frame.code.load(frame.code.at("%context", context.WIDTH))
        memory = code.slot(f"[{_ROWS + self._rows * _ROW_WORDS} x i64], align 64")
        code.store(code.at("%context", context.BATCH), memory, "ptr")
        code.store(code.at("%context", context.FIRST_STATE), "%state", "ptr")
        code.clear(code.at(memory, _MEMO), 1 << _MEMO_BITS)
        lanes = code.op("lshr", literal(-1), code.op("sub", 64, width))
        frame.assign(self.registers["lanes"], ex.ZERO, lanes)
        # Bytes are copied lane by lane, and each holds several cells, which come out for all lanes at once.
        windows = {start: code.slot(BYTES, "zeroinitializer") for start in self._windows.values()}
        with code.each_bit(lanes) as lane:
            words = self._state_of(code, lane)
            for (word, shift), window in windows.items():
                byte = _byte(code, code.op("lshr", words[word], shift))
                code.store(code.value(f"getelementptr i8, ptr {window}, i64 {lane}"), byte, "i8")
        for var, first in self._first_row.items():
            for at, spot in enumerate(self.layout.spots[var]):
                start = self._windows[spot]
                cell = code.load(windows[start], BYTES)
                for verb, amount in (("lshr", spot.shift - start[1]), ("and", spot.mask), ("add", var.low)):
                    cell = code.op(verb, cell, f"splat (i8 {(amount + 128) % 256 - 128})", BYTES)
                row = _ROWS + (first + at) * _ROW_WORDS
                code.store(code.at(memory, row), cell, BYTES)
                for value in range(var.low, var.high_at(at) + 1) if var.high - var.low < _FEW else ():
                    holders = self._where(code, lanes, "icmp eq", cell, f"splat (i8 {value})")
                    code.store(code.at(memory, row + LANES // 8 + value % _FEW), holders)

    @cached_property
    def _windows(self) -> dict[tuple[int, int, int], tuple[int, int]]:
        """For each cell's spot, the word and shift of a byte that covers it."""
        windows, start = dict[tuple[int, int, int], tuple[int, int]](), (-1, 0)
        for spot in sorted(spot for var in self.bulk for spot in self.layout.spots[var]):
            if spot.word != start[0] or spot.shift + max(1, spot.bits) > start[1] + 8:
                start = spot.word, spot.shift
            windows[spot] = start
        return windows

    def _state_of(self, code: Function, lane: str) -> list[str]:
        """As it was when the step began."""
        first = code.load(code.at("%context", context.FIRST_STATE), "ptr")
        state = code.at(first, code.op("mul", lane, self.layout.words))
        return [code.load(code.at(state, at)) for at in range(self.layout.words)]

    def _changes(self, frame: Frame, words: list[str]) -> list[str]:
        start = self._state_of(frame.code, self.leader(frame))
        return [frame.code.op("sub", now, then) for now, then in zip(words, start, strict=True)]

    def _changed(self, code: Function, lane: str, changes: list[str]) -> list[str]:
        return [code.op("add", *pair) for pair in zip(self._state_of(code, lane), changes, strict=True)]

    def _lead(self, frame: Frame, lanes: str, changes: list[str]) -> None:
        frame.assign(self.registers["lanes"], ex.ZERO, lanes)
        frame.set_words(self._changed(frame.code, self.leader(frame), changes))

    def _row(self, code: Function, row: str) -> str:
        return self.batch(code, code.op("add", code.op("mul", row, _ROW_WORDS), _ROWS))

    def _cell(self, frame: Frame, var: Var, index: Expr) -> tuple[str, str]:
        """The number of its row, and what the leader had there when the step began."""
        code = frame.code
        row = code.op("add", frame.number(index), self._first_row[var])
        place = code.value(f"getelementptr i8, ptr {self._row(code, row)}, i64 {self.leader(frame)}")
        return row, code.load(place, "i8")

    def _vector(self, frame: Frame, expr: Expr) -> str:
        """The value in every lane. Those that are not on this path hold nonsense."""
        code = frame.code
        if expr.var in self.bulk or not varies(expr, self.bulk):
            now = _byte(code, frame.number(expr))
            if expr.var not in self.bulk:
                return splat(code, now, "i8")
            row, then = self._cell(frame, expr.var, expr.args[0])
            change = splat(code, code.op("sub", now, then, "i8"), "i8")
            return code.op("add", code.load(self._row(code, row), BYTES), change, BYTES)
        a, *others = (self._vector(frame, arg) for arg in expr.args)
        if expr.op in ("add", "sub", "and", "or"):
            return code.op(expr.op, a, others[0], BYTES)
        if expr.op in ("not", "eq", "lt"):
            verb = "icmp slt" if expr.op == "lt" else "icmp eq"
            test = code.op(verb, a, others[0] if others else "zeroinitializer", BYTES)
            return code.value(f"zext {TESTS} {test} to {BYTES}")
        if expr.op == "ite":
            test = code.op("icmp ne", a, "zeroinitializer", BYTES)
        else:
            test = code.op("icmp slt" if expr.op == "min" else "icmp sgt", a, others[0], BYTES)
            others = [a, *others]
        return code.value(f"select {TESTS} {test}, {BYTES} {others[0]}, {BYTES} {others[1]}")

    def _where(self, code: Function, among: str, verb: str, a: str, b: str) -> str:
        bits = code.value(f"bitcast {TESTS} {code.op(verb, a, b, BYTES)} to i{LANES}")
        return code.op("and", among, bits)

    def _has_choice(self, stmt: Stmt) -> bool:
        if isinstance(stmt, Set):
            return stmt.var not in self.bulk and varies(stmt.value, self.bulk)
        return super()._has_choice(stmt)

    def _nested(self, frame: Frame, stmt: Stmt, then: Rest | str, exits: Exits) -> None:
        if not isinstance(stmt, Set):
            return super()._nested(frame, stmt, then, exits)
        assert isinstance(then, Rest)
        code, cells = frame.code, [cell for cell in ex.loads(stmt.value) if cell[0] in self.bulk]
        if len(cells) > 2 or any(var.high - var.low >= _FEW for var, _ in cells):
            return self._part(frame, stmt, then)
        # Mostly the lanes began with the same values in these cells, and then no vector is needed.
        alike = self.lanes(frame)
        for var, index in cells:
            row, then_value = self._cell(frame, var, index)
            few = code.op("and", code.value(f"zext i8 {then_value} to i64"), _FEW - 1)
            entry = code.op("add", code.op("add", code.op("mul", row, _ROW_WORDS), _ROWS + LANES // 8), few)
            alike = code.op("and", alike, code.load(self.batch(code, entry)))
        _, otherwise = code.fork(code.op("icmp eq", alike, self.lanes(frame)))
        frame.assign(stmt.var, ex.ZERO, frame.number(stmt.value))
        self._go(frame, then)
        code.label(otherwise)
        read = (var for var, _ in ex.loads(stmt.value) if var not in self.layout.spots)
        live = list(dict.fromkeys([*then.live, *read]))
        return self._go(frame, Rest(live, lambda apart: self._part(apart, stmt, then), is_rare=True))

    def _part(self, frame: Frame, stmt: Set, then: Rest) -> None:
        code, left, vector = frame.code, frame.code.slot(), self._vector(frame, stmt.value)
        code.store(left, self.lanes(frame))
        with self.calling(frame) as out, code.loop(left) as lanes:
            value = frame.number(stmt.value)
            alike = self._where(code, lanes, "icmp eq", vector, splat(code, _byte(code, value), "i8"))
            code.store(left, others := code.op("xor", lanes, alike))
            frame.assign(self.registers["lanes"], ex.ZERO, alike)
            frame.assign(stmt.var, ex.ZERO, value)
            self.call_into(frame, then, out)
            with code.when(code.op("icmp ne", others, 0)):
                self._lead(frame, others, self._changes(frame, frame.words()))

    def _choice(self, frame: Frame, choose: Choose, rest: Rest) -> None:
        if not any(varies(weight, self.bulk) for weight in choose.weights):
            return super()._choice(frame, choose, rest)
        code, lanes, changes = frame.code, self.lanes(frame), self._changes(frame, frame.words())
        vectors = [self._vector(frame, weight) for weight in choose.weights]
        weights, left = code.slot(f"[{len(vectors)} x {BYTES}]"), code.slot()
        for at, vector in enumerate(vectors):
            code.store(code.at(weights, at * LANES // 8), vector, BYTES)
        self.before_choice(frame, choose)
        kept = self.on_varied_choice(frame, vectors)
        code.store(left, len(vectors))
        with self.calling(frame) as out:
            with code.loop(left) as remaining:
                code.store(left, code.op("sub", remaining, 1))
                pick = code.op("sub", len(vectors), remaining)
                weight = code.load(code.at(weights, code.op("mul", pick, LANES // 8)), BYTES)
                able = self._where(code, lanes, "icmp ne", weight, "zeroinitializer")
                with code.when(code.op("icmp ne", able, 0)):
                    self._lead(frame, able, changes)
                    frame.assign(choose.pick, ex.ZERO, pick)
                    self.on_varied_pick(frame, weight, kept)
                    self.call_into(frame, rest, out)
            self._lead(frame, lanes, changes)
            self.after_choice(frame, choose)
        return None

    def _finish(self, frame: Frame, finish: Finish) -> None:
        code, lanes, record = frame.code, self.lanes(frame), self.on_finish(frame, finish)
        count = code.value(f"call i64 @llvm.ctpop.i64(i64 {lanes})")
        if not record:
            self.count_path(code, context.DROPS if finish.outcome is Outcome.DROP else context.ENDS, count)
            return code.line("ret ptr %out")
        words = record[:-1]
        self._unless_repeated(frame, words)
        end = code.at("%out", code.op("mul", count, self.record_words))
        limit = code.load(code.at("%context", context.LIMIT), "ptr")
        self._give_up_if(code, code.op("icmp ugt", end, limit, "ptr"))
        changes = self._changes(frame, words)
        with self.each_record(frame, "%out") as (lane, place):
            for at, word in enumerate([*self._changed(code, lane, changes), self.payload_of(frame, lane)]):
                code.store(code.at(place, at), word)
        return code.line(f"ret ptr {end}")

    @contextmanager
    def each_record(self, frame: Frame, first: str) -> Iterator[tuple[str, str]]:
        code, following = frame.code, frame.code.slot("ptr")
        code.store(following, first, "ptr")
        with code.each_bit(self.lanes(frame)) as lane:
            place = code.load(following, "ptr")
            code.store(following, code.at(place, self.record_words), "ptr")
            yield lane, place

    def _unless_repeated(self, frame: Frame, words: list[str]) -> None:
        """Several paths often take the same lanes to the same successors, and one lookup spares them all."""
        code, mixed = frame.code, self.lanes(frame)
        for word in words:
            mixed = code.op("mul", code.op("xor", mixed, word), -0x61C8864680B583EB)
        entry = self.batch(code, code.op("add", code.op("lshr", mixed, 64 - _MEMO_BITS), _MEMO))
        place = code.at(entry, 1 << _MEMO_BITS)
        with code.when(code.op("icmp eq", code.load(entry), self.lanes(frame))):
            earlier, unlike = code.load(place, "ptr"), "0"
            for at, word in enumerate(words):
                unlike = code.op("or", unlike, code.op("xor", code.load(code.at(earlier, at)), word))
            _, is_new = code.fork(code.op("icmp eq", unlike, 0))
            self.on_repeat(frame, earlier)
            self.count_path(code, context.DROPS)
            code.line("ret ptr %out")
            code.label(is_new)
        code.store(entry, self.lanes(frame))
        code.store(place, "%out", "ptr")
