"""The machine operations that the kernels need and Numba lacks. Addresses are plain integers."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_I64, _I32 = ir.IntType(64), ir.IntType(32)


def _operation(result: Any, arity: int, emit: Callable[..., Any]) -> Any:
    """An intrinsic whose arguments are all int64. `emit` gets the builder, the result's type and them."""

    def typed(*_: Any) -> tuple[Any, Callable[..., Any]]:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return emit(builder, context.get_value_type(result), *args)

        return result(*[types.int64] * arity), generate

    # Numba reads the number of arguments from the function's own signature.
    return intrinsic(
        {
            0: lambda typing: typed(),
            1: lambda typing, a: typed(),
            2: lambda typing, a, b: typed(),
            5: lambda typing, a, b, c, d, e: typed(),
        }[arity]
    )


def _pointer(builder: Any, kind: Any, address: Any) -> Any:
    return builder.inttoptr(address, kind)


def _prefetch(builder: Any, kind: Any, address: Any) -> Any:
    pointer = builder.inttoptr(address, ir.IntType(8).as_pointer())
    signature = ir.FunctionType(ir.VoidType(), [pointer.type, _I32, _I32, _I32])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(function, [pointer, _I32(0), _I32(3), _I32(1)])
    return address


def _take_ticket(builder: Any, kind: Any, address: Any) -> Any:
    return builder.atomic_rmw("add", builder.inttoptr(address, _I64.as_pointer()), _I64(1), "monotonic")


def _call_step(builder: Any, kind: Any, function: Any, *args: Any) -> Any:
    return builder.call(builder.inttoptr(function, ir.FunctionType(_I64, [_I64] * 4).as_pointer()), args)


def _state_words(builder: Any, kind: Any) -> Any:
    return builder.call(
        cgutils.get_or_insert_function(builder.module, ir.FunctionType(_I64, []), "state_words"), []
    )


def _read_shared(builder: Any, kind: Any, address: Any) -> Any:
    return builder.sext(
        builder.load_atomic(builder.inttoptr(address, _I32.as_pointer()), "monotonic", 4), _I64
    )


def _write_shared(builder: Any, kind: Any, address: Any, value: Any) -> Any:
    builder.store_atomic(
        builder.trunc(value, _I32), builder.inttoptr(address, _I32.as_pointer()), "monotonic", 4
    )
    return value


def _equal_words(builder: Any, kind: Any, address: Any, value: Any) -> Any:
    line = ir.VectorType(_I64, 8)
    words = builder.load(builder.inttoptr(address, line.as_pointer()), align=8)
    first = builder.insert_element(line(None), value, _I32(0))
    values = builder.shuffle_vector(first, first, ir.VectorType(_I32, 8)(None))
    return builder.zext(builder.bitcast(builder.icmp_signed("==", words, values), ir.IntType(8)), _I64)


equal_words = _operation(types.int64, 2, _equal_words)  # a bit for each of the eight words at an address
as_float = _operation(types.float64, 1, lambda builder, kind, bits: builder.bitcast(bits, kind))
lowest_bit = _operation(types.int64, 1, lambda builder, kind, bits: builder.cttz(bits, ir.IntType(1)(1)))
words_at = _operation(types.CPointer(types.int64), 1, _pointer)
floats_at = _operation(types.CPointer(types.float64), 1, _pointer)
numbers_at = _operation(types.CPointer(types.uint32), 1, _pointer)
prefetch = _operation(types.int64, 1, _prefetch)
take_ticket = _operation(types.int64, 1, _take_ticket)
call_step = _operation(types.int64, 5, _call_step)
read_shared = _operation(types.int64, 1, _read_shared)
write_shared = _operation(types.int64, 2, _write_shared)
wrapping_product = _operation(types.int64, 2, lambda builder, kind, a, b: builder.mul(a, b))
shifted_down = _operation(types.int64, 2, lambda builder, kind, a, b: builder.lshr(a, b))
# Defined when the kernels are linked for one size of state, so that loops over words unroll.
state_words = _operation(types.int64, 0, _state_words)
