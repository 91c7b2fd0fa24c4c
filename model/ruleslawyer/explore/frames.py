"""The variables of one native function, and the code for expressions and assignments over them."""

from ruleslawyer.explore.layout import Layout, Spot
from ruleslawyer.explore.llvm import Function, literal
from ruleslawyer.ir.expr import Expr, Var

_TESTS = ("eq", "lt", "not", "and", "or")


class Frame:
    """The position stays packed all through a step, so a choice has only a word or two to save."""

    def __init__(self, code: Function, layout: Layout, words: list[str], given: dict[Var, str]) -> None:
        self.code, self._layout = code, layout
        self._words = [code.slot() for _ in words]
        self._slots: dict[Var, str] = {}
        self.set_words(words)
        for var, value in given.items():
            code.store(self._slot(var), value)

    def _slot(self, var: Var) -> str:
        if var not in self._slots:
            self._slots[var] = self.code.slot(start=str(var.low))
        return self._slots[var]

    def words(self) -> list[str]:
        return [self.code.load(slot) for slot in self._words]

    def set_words(self, words: list[str]) -> None:
        for slot, word in zip(self._words, words, strict=True):
            self.code.store(slot, word)

    def get(self, var: Var) -> str:
        return self.code.load(self._slot(var))

    def test(self, expr: Expr) -> str:
        """The expression as an i1."""
        code, args = self.code, expr.args
        match expr.op:
            case "eq" | "lt":
                return code.op(
                    "icmp eq" if expr.op == "eq" else "icmp slt", self.number(args[0]), self.number(args[1])
                )
            case "not":
                return code.op("xor", self.test(args[0]), "true", "i1")
            case "and" | "or":
                return code.op(expr.op, self.test(args[0]), self.test(args[1]), "i1")
        return code.op("icmp ne", self.number(expr), 0)

    def number(self, expr: Expr) -> str:
        code = self.code
        if expr.is_const:
            return str(expr.low)
        if expr.var:
            return self._load(expr.var, expr.args[0])
        if expr.op in _TESTS:
            return code.value(f"zext i1 {self.test(expr)} to i64")
        if expr.op == "ite":
            return code.select(self.test(expr.args[0]), *map(self.number, expr.args[1:]))
        if expr.op == "lookup":
            return code.lookup(expr.table, self.number(expr.args[0]))
        a, b = map(self.number, expr.args)
        if expr.op in ("min", "max"):
            return code.select(code.op("icmp slt" if expr.op == "min" else "icmp sgt", a, b), a, b)
        if expr.op in ("div", "mod"):
            return self._divide(expr, a, b)
        return code.op(expr.op, a, b)

    def _divide(self, expr: Expr, a: str, b: str) -> str:
        code, is_div = self.code, expr.op == "div"
        if min(arg.low for arg in expr.args) >= 0:
            return code.op("udiv" if is_div else "urem", a, b)
        # The machine rounds towards zero, and Python rounds down.
        remainder = code.op("srem", a, b)
        signs_differ = code.op("icmp slt", code.op("xor", remainder, b), 0)
        off = code.op("and", code.op("icmp ne", remainder, 0), signs_differ, "i1")
        if is_div:
            return code.op("sub", code.op("sdiv", a, b), code.select(off, 1, 0))
        return code.op("add", remainder, code.select(off, b, 0))

    def _locate(self, spots: list[Spot], index: Expr) -> tuple[str, str, str]:
        """The word, shift and mask of a cell."""
        at = self.code.op("sub", self.number(index), index.low)
        columns = ([s.word for s in spots], [s.shift for s in spots], [s.mask for s in spots])
        word, shift, mask = (self.code.lookup(values, at) for values in columns)
        return word, shift, mask

    def _load(self, var: Var, index: Expr) -> str:
        if var not in self._layout.spots:
            return self.get(var)
        code, spots = self.code, self._layout.spots[var][index.low : index.high + 1]
        found = code.load(self._words[spots[0].word])
        if index.is_const:
            shift, mask = str(spots[0].shift), str(spots[0].mask)
        else:
            word, shift, mask = self._locate(spots, index)
            for other in sorted({spot.word for spot in spots} - {spots[0].word}):
                found = code.select(code.op("icmp eq", word, other), code.load(self._words[other]), found)
        return code.op("add", code.op("and", code.op("lshr", found, shift), mask), var.low)

    def assign(self, var: Var, index: Expr, value: str) -> None:
        code = self.code
        if var not in self._layout.spots:
            return code.store(self._slot(var), value)
        spots = self._layout.spots[var][index.low : index.high + 1]
        word, shift, mask = (
            ("", str(spots[0].shift), str(spots[0].mask)) if index.is_const else self._locate(spots, index)
        )
        # Masking the value as well lets LLVM see that the other cells stay as they are.
        placed = code.op("shl", code.op("and", code.op("sub", value, var.low), mask), shift)
        others = code.op("xor", code.op("shl", mask, shift), literal(-1))
        touched = sorted({spot.word for spot in spots})
        for at in touched:
            old = code.load(self._words[at])
            new = code.op("or", code.op("and", old, others), placed)
            code.store(
                self._words[at],
                code.select(code.op("icmp eq", word, at), new, old) if len(touched) > 1 else new,
            )
        return None
