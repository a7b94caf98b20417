"""SIMD operations on eight float32 numbers, for Numba kernels.

Loops over topics are too short for the compiler's own vectoriser to pay. These intrinsics state the
vector operations outright, and LLVM maps them to whatever the CPU has.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from seedsort.numerics import Array

WIDTH = 8
_CACHE_LINE = 64  # bytes
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)
_INDICES = ir.VectorType(_INDEX, WIDTH)


def padded(table: Array) -> Array:
    """A float32 copy, with columns of zeros up to a multiple of the width. No load from it spans two cache lines."""
    shape = (*table.shape[:-1], -(-table.shape[-1] // WIDTH) * WIDTH)
    spare = np.zeros(math.prod(shape) + _CACHE_LINE // 4, np.float32)
    wide = spare[-spare.ctypes.data % _CACHE_LINE // 4 :][: math.prod(shape)].reshape(shape)
    wide[..., : table.shape[-1]] = table
    return wide


class _VectorType(types.Type):  # type: ignore[misc]
    pass


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


register_model(_VectorType)(_VectorModel)
_LANES = _VectorType("lanes")
_STARTS, _SUMS = types.UniTuple(types.int64, WIDTH), types.UniTuple(_LANES, WIDTH)
# Three rounds of shuffling and adding turn eight vectors into one vector of their totals.
_FOLDS = (
    ([0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]),
    ([0, 1, 8, 9, 4, 5, 12, 13], [2, 3, 10, 11, 6, 7, 14, 15]),
    ([0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]),
)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The first two arguments are an array and a flat position."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _VECTOR.as_pointer())


def _spread(builder: Any, vector: Any, lane: int) -> Any:
    return builder.shuffle_vector(vector, vector, _INDICES([lane] * WIDTH))


def _fused(builder: Any, left: Any, right: Any, addend: Any) -> Any:
    return builder.fadd(builder.fmul(left, right, flags=["contract"]), addend, flags=["contract"])


def _load(_: Any, array: Any, start: Any) -> Any:
    """From a C-ordered float32 array, at a flat position."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _LANES(array, types.int64), build


def _store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.int64, _LANES), build


def _repeat(_: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _spread(builder, builder.insert_element(_VECTOR(None), arguments[0], _INDEX(0)), 0)

    return _LANES(types.float32), build


def _multiply_add(_: Any, left: Any, right: Any, addend: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _fused(builder, *arguments)

    return _LANES(_LANES, _LANES, _LANES), build


def _total(_: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
        reduce = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{WIDTH}f32")
        return builder.call(reduce, [ir.FloatType()(-0.0), arguments[0]], fastmath=["reassoc"])

    return types.float32(_LANES), build


def _row_starts(_: Any, rows: Any, start: Any, width: Any) -> Any:
    """The flat positions in a table of its eight rows `rows[start:]`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        start, width = arguments[1:]
        rows = (builder.load(builder.gep(data, [builder.add(start, start.type(lane))])) for lane in range(WIDTH))
        return context.make_tuple(builder, _STARTS, [builder.mul(builder.zext(row, width.type), width) for row in rows])

    return _STARTS(rows, types.int64, types.int64), build


def _load_rows(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """The first three arguments are a table, a column and `row_starts`."""
    places = (builder.add(start, arguments[1]) for start in cgutils.unpack_tuple(builder, arguments[2]))
    return [builder.load(_address(context, builder, signature, (arguments[0], at)), align=4) for at in places]


def _multiply_add_rows(_: Any, table: Any, column: Any, starts: Any, factor: Any, sums: Any) -> Any:
    """`sums[r] + factor * table[r, column:]` for each of eight rows."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = cgutils.unpack_tuple(builder, arguments[4])
        pairs = zip(_load_rows(context, builder, signature, arguments), sums, strict=True)
        return context.make_tuple(builder, _SUMS, [_fused(builder, arguments[3], *pair) for pair in pairs])

    return _SUMS(table, types.int64, _STARTS, _LANES, _SUMS), build


def _weigh_rows(_: Any, table: Any, column: Any, starts: Any, weights: Any, addend: Any) -> Any:
    """`addend + Σ weights[r] * table[r, column:]` over eight rows."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows, weights = _load_rows(context, builder, signature, arguments), arguments[3]
        result = builder.fmul(_spread(builder, weights, 0), rows[0])
        for lane in range(1, WIDTH):
            result = _fused(builder, _spread(builder, weights, lane), rows[lane], result)
        return builder.fadd(result, arguments[4])  # last, so that the next call need not wait for this one

    return _LANES(table, types.int64, _STARTS, _LANES, _LANES), build


def _over_totals(_: Any, dividends: Any, sums: Any, low: Any, high: Any) -> Any:
    """`dividends[r] / total(sums[r])` for r from `low` to below `high`, and 0 in the other lanes."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = cgutils.unpack_tuple(builder, arguments[1])
        for fold in _FOLDS:
            sums = [
                builder.fadd(*(builder.shuffle_vector(*pair, _INDICES(lanes)) for lanes in fold))
                for pair in zip(sums[::2], sums[1::2], strict=True)
            ]
        lanes = _INDICES(list(range(WIDTH)))
        low, high = (_spread(builder, builder.insert_element(lanes, bound, _INDEX(0)), 0) for bound in arguments[2:])
        within = builder.and_(builder.icmp_signed(">=", lanes, low), builder.icmp_signed("<", lanes, high))
        return builder.fdiv(builder.select(within, arguments[0], _VECTOR(None)), sums[0])

    return _LANES(_LANES, _SUMS, types.int32, types.int32), build


load, store, repeat, multiply_add, total = map(intrinsic, (_load, _store, _repeat, _multiply_add, _total))
row_starts, multiply_add_rows, weigh_rows, over_totals = map(
    intrinsic, (_row_starts, _multiply_add_rows, _weigh_rows, _over_totals)
)
