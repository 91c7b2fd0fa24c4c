"""Writes LLVM assembly. Plain text is ten times quicker to build than llvmlite's objects."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ruleslawyer.explore.layout import Spot


def literal(value: int) -> str:
    """An i64 constant."""
    return str(value - 2**64 if value >= 2**63 else value)


class Module:
    def __init__(self) -> None:
        self.parts = ["declare i64 @llvm.cttz.i64(i64, i1)", "declare i64 @llvm.ctpop.i64(i64)"]
        self._tables: dict[tuple[int, ...], str] = {}

    def table(self, values: Sequence[int]) -> str:
        if (key := tuple(values)) not in self._tables:
            name = self._tables[key] = f"@table{len(self._tables)}"
            items = ", ".join(f"i64 {literal(value)}" for value in values)
            self.parts.append(f"{name} = private unnamed_addr constant [{len(values)} x i64] [{items}]")
        return self._tables[key]

    def text(self) -> str:
        return "\n".join(self.parts)


class Function:
    """Values are i64 unless a type is given. Locals are stack slots, which LLVM turns into registers."""

    def __init__(self, module: Module, header: str) -> None:
        self.module, self._header = module, header
        self._slots: list[str] = []
        self._lines: list[str] = []
        self._names = 0

    def line(self, text: str) -> None:
        self._lines.append(text)

    def fresh(self) -> str:
        self._names += 1
        return f"v{self._names}"

    def value(self, text: str) -> str:
        name = f"%{self.fresh()}"
        self._lines.append(f"{name} = {text}")
        return name

    def slot(self, kind: str = "i64", start: str | None = None) -> str:
        name = f"%{self.fresh()}"
        self._slots.append(f"{name} = alloca {kind}")
        if start is not None:
            self._slots.append(f"store {kind} {start}, ptr {name}")
        return name

    def load(self, pointer: str, kind: str = "i64") -> str:
        return self.value(f"load {kind}, ptr {pointer}")

    def store(self, pointer: str, value: str | int, kind: str = "i64") -> None:
        self.line(f"store {kind} {value}, ptr {pointer}")

    def at(self, pointer: str, index: str | int) -> str:
        return self.value(f"getelementptr inbounds i64, ptr {pointer}, i64 {index}")

    def op(self, name: str, a: str | int, b: str | int, kind: str = "i64") -> str:
        return self.value(f"{name} {kind} {a}, {b}")

    def select(self, test: str, a: str | int, b: str | int, kind: str = "i64") -> str:
        return self.value(f"select i1 {test}, {kind} {a}, {kind} {b}")

    def lookup(self, values: Sequence[int], index: str) -> str:
        """`values[index]`, by the cheapest means."""
        stride = values[1] - values[0] if len(values) > 1 else 0
        if all(value == values[0] + stride * at for at, value in enumerate(values)):
            return self.op("add", self.op("mul", index, literal(stride)), literal(values[0]))
        bits = (max(values) - min(values)).bit_length()
        if bits * len(values) <= 64:
            packed = sum((value - min(values)) << (bits * at) for at, value in enumerate(values))
            found = self.op(
                "and", self.op("lshr", literal(packed), self.op("mul", index, bits)), (1 << bits) - 1
            )
            return self.op("add", found, literal(min(values)))
        return self.load(self.at(self.module.table(values), index))

    def label(self, name: str) -> None:
        self.line(f"{name}:")

    def jump(self, name: str) -> None:
        self.line(f"br label %{name}")

    def fork(self, test: str) -> tuple[str, str]:
        """Branches, and starts the block for when the test holds. Gives both labels."""
        yes, no = self.fresh(), self.fresh()
        self.line(f"br i1 {test}, label %{yes}, label %{no}")
        self.label(yes)
        return yes, no

    @contextmanager
    def when(self, test: str) -> Iterator[None]:
        _, after = self.fork(test)
        yield
        self.jump(after)
        self.label(after)

    @contextmanager
    def loop(self, slot: str) -> Iterator[str]:
        """Repeats until the slot holds 0, and gives what it holds."""
        self.jump(again := self.fresh())
        self.label(again)
        _, finished = self.fork(self.op("icmp ne", left := self.load(slot), 0))
        yield left
        self.jump(again)
        self.label(finished)

    @contextmanager
    def each_bit(self, mask: str) -> Iterator[str]:
        self.store(left := self.slot(), mask)
        with self.loop(left) as bits:
            self.store(left, self.op("and", bits, self.op("sub", bits, 1)))
            yield self.lowest_bit(bits)

    def lowest_bit(self, mask: str) -> str:
        return self.value(f"call i64 @llvm.cttz.i64(i64 {mask}, i1 true)")

    def clear(self, pointer: str, words: int) -> None:
        self.line(f"store <{words} x i64> zeroinitializer, ptr {pointer}, align 8")

    def add_to(self, pointer: str, amount: str) -> None:
        self.store(pointer, self.op("fadd", self.load(pointer, "double"), amount, "double"), "double")

    def extract(self, words: Sequence[str], spot: Spot) -> str:
        return self.op("and", self.op("lshr", words[spot.word], spot.shift), spot.mask)

    def insert(self, words: list[str], spot: Spot, value: str) -> None:
        cleared = self.op("and", words[spot.word], literal(~(spot.mask << spot.shift) % 2**64))
        words[spot.word] = self.op("or", cleared, self.op("shl", value, spot.shift))

    def finish(self) -> None:
        self.module.parts.append("\n".join([f"{self._header} nounwind {{", *self._slots, *self._lines, "}"]))
