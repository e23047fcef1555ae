"""The LLVM instructions for each operator and function on vectors."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import lower_builtin

from harlcli.jit import host, vector
from harlcli.jit.compiler.vectors import (
    BIT,
    DOUBLE,
    INT32,
    INT64,
    Emit,
    Emitter,
    MaskType,
    RowsType,
    TilesType,
    VectorType,
    array_at,
    pairwise,
    primitive,
)


def as_vector(*arguments: Any) -> VectorType:
    return VectorType(next(typ.width for typ in arguments if hasattr(typ, "width")))


def as_mask(*arguments: Any) -> MaskType:
    return MaskType(as_vector(*arguments).width)


def _elementwise(function: Any, returns: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    for accepts in (
        (VectorType, VectorType),
        (VectorType, types.Number),
        (types.Number, VectorType),
    ):
        primitive(function, *accepts, returns=returns)(
            lambda e: emit(e.builder, e.vector(0), e.vector(1))
        )


def _compare(symbol: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, left, right: builder.fcmp_ordered(symbol, left, right)


for functions, instruction in (
    ((operator.add, operator.iadd), ir.IRBuilder.fadd),
    ((operator.sub, operator.isub), ir.IRBuilder.fsub),
    ((operator.mul, operator.imul), ir.IRBuilder.fmul),
    ((operator.truediv,), ir.IRBuilder.fdiv),
):
    for function in functions:
        _elementwise(function, as_vector, instruction)

for comparison, symbol in (
    (operator.gt, ">"),
    (operator.ge, ">="),
    (operator.lt, "<"),
    (operator.le, "<="),
    (operator.eq, "=="),
):
    _elementwise(comparison, as_mask, _compare(symbol))


def _select(symbol: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, *pair: builder.select(builder.fcmp_ordered(symbol, *pair), *pair)


_elementwise(vector.maximum, as_vector, _select(">"))
_elementwise(vector.minimum, as_vector, _select("<"))


def _intrinsic(name: str) -> Emit:
    return lambda e: e.call(f"llvm.{name}.v{e.returns.width}f64", e.returns.vector, e.values[0])


for unary, name in (
    (abs, "fabs"),
    (vector.floor, "floor"),
    (vector.exp, "exp"),
    (vector.sqrt, "sqrt"),
):
    primitive(unary, VectorType, returns=as_vector)(_intrinsic(name))


@primitive(operator.neg, VectorType, returns=as_vector)
def _negate(e: Emitter) -> Any:
    return e.builder.fneg(e.values[0])


@templates.infer_getattr
class _VectorMethods(templates.AttributeTemplate):  # type: ignore[misc]
    key = VectorType

    @templates.bound_function("vector.copy")  # type: ignore[untyped-decorator]
    def resolve_copy(self, typ: VectorType, args: Any, kws: Any) -> Any:
        return None if args or kws else templates.signature(typ)


@lower_builtin("vector.copy", VectorType)  # type: ignore[untyped-decorator]
def _copy(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return values[0]  # a value in registers is its own copy


@primitive(operator.and_, MaskType, MaskType, returns=as_mask)
def _both(e: Emitter) -> Any:
    return e.builder.and_(*e.values)


@primitive(operator.or_, MaskType, MaskType, returns=as_mask)
def _either(e: Emitter) -> Any:
    return e.builder.or_(*e.values)


@primitive(operator.invert, MaskType, returns=as_mask)
def _invert(e: Emitter) -> Any:
    return e.builder.xor(e.values[0], e.returns.vector([1] * e.returns.width))


@primitive(vector.where, MaskType, types.Type, types.Type, returns=as_vector)
def _where(e: Emitter) -> Any:
    return e.builder.select(e.values[0], e.vector(1), e.vector(2))


@primitive(vector.fma, types.Type, VectorType, types.Type, returns=as_vector)
def _fma(e: Emitter) -> Any:
    return e.call(f"llvm.fma.v{e.returns.width}f64", e.returns.vector, *map(e.vector, range(3)))


@primitive(vector.fma, types.Float, types.Float, types.Float, returns=types.float64)
def _scalar_fma(e: Emitter) -> Any:
    return e.call("llvm.fma.f64", DOUBLE, *e.values)


@primitive(vector.lane, types.Type, types.Integer, returns=as_mask)
def _lane(e: Emitter) -> Any:
    return e.one_hot(e.integer(1), e.returns.width)


@primitive(vector.count, MaskType, returns=types.int64)
def _count(e: Emitter) -> Any:
    return e.builder.trunc(e.builder.ctpop(e.bits()), INT64)


@primitive(vector.first, MaskType, returns=types.int64)
def _first(e: Emitter) -> Any:
    return e.builder.trunc(e.builder.cttz(e.bits(), BIT(0)), INT64)


@primitive(vector.total, VectorType, returns=types.float64)
def _total(e: Emitter) -> Any:
    return e.reduce(e.builder.fadd)


@primitive(vector.largest, VectorType, returns=types.float64)
def _largest(e: Emitter) -> Any:
    return e.reduce(lambda a, b: _select(">")(e.builder, a, b))


@primitive(vector.gather, RowsType, TilesType, returns=lambda table, tiles: table.row)
def _gather(e: Emitter) -> Any:
    numbers = (e.builder.load(e.tile(1, INT64(k))) for k in range(e.types[1].width))
    rows = [e.builder.load(e.row(e.builder.zext(number, INT64)), align=8) for number in numbers]
    return pairwise(rows, e.builder.fadd)


@primitive(vector.fill, RowsType, types.Float, returns=types.none)
def _fill(e: Emitter) -> None:
    value = e.broadcast(e.values[1], e.types[0].row.width)
    with cgutils.for_range(e.builder, _row_count(e)) as loop:
        e.builder.store(value, e.row(loop.index), align=8)


@primitive(operator.getitem, VectorType, types.Integer, returns=types.float64)
def _get_lane(e: Emitter) -> Any:
    return e.builder.extract_element(e.values[0], e.index(1))


@primitive(operator.getitem, MaskType, types.Integer, returns=types.boolean)
def _get_mask_lane(e: Emitter) -> Any:
    bits = e.bits()
    return e.builder.trunc(e.builder.lshr(bits, e.builder.zext(e.index(1), bits.type)), BIT)


@primitive(len, RowsType, returns=types.int64)
def _row_count(e: Emitter) -> Any:
    return e.builder.extract_value(e.values[0], 1)


@primitive(operator.getitem, RowsType, types.Integer, returns=lambda rows, index: rows.row)
def _get_row(e: Emitter) -> Any:
    row = e.row(e.integer(1))
    if isinstance(e.returns, VectorType):
        return e.builder.load(row, align=8)
    return e.builder.bitcast(row, INT32.as_pointer())


def _cell_type(rows: RowsType, index: Any) -> Any:
    return types.float64 if isinstance(rows.row, VectorType) else types.uint32


@primitive(operator.getitem, RowsType, types.BaseTuple, returns=_cell_type)
def _get_cell(e: Emitter) -> Any:
    row, column = (
        e.context.cast(e.builder, e.builder.extract_value(e.values[1], i), typ, types.int64)
        for i, typ in enumerate(e.types[1])
    )
    e.check(column, INT64(e.types[0].row.width))
    cells = e.builder.bitcast(e.row(row), e.types[0].vector.element.as_pointer())
    return e.builder.load(e.builder.gep(cells, [column]))


@primitive(operator.setitem, RowsType, types.Integer, VectorType, returns=types.none)
def _set_row(e: Emitter) -> None:
    value, stored = e.values[2], e.types[0].vector
    if stored != value.type:
        value = e.builder.fptosi(value, stored)
    e.builder.store(value, e.row(e.integer(1)), align=4)


@primitive(operator.setitem, RowsType, types.Integer, TilesType, returns=types.none)
def _copy_tiles(e: Emitter) -> None:
    row = e.row(e.integer(1))
    e.builder.store(e.builder.load(e.builder.bitcast(e.values[2], row.type), align=4), row, align=4)


@primitive(len, TilesType, returns=types.int64)
def _tile_count(e: Emitter) -> Any:
    return INT64(e.types[0].width)


@primitive(operator.getitem, TilesType, types.Integer, returns=types.uint32)
def _get_tile(e: Emitter) -> Any:
    return e.builder.load(e.tile(0, e.integer(1)))


@primitive(operator.setitem, TilesType, types.Integer, types.Integer, returns=types.none)
def _set_tile(e: Emitter) -> None:
    e.builder.store(e.builder.trunc(e.integer(2), INT32), e.tile(0, e.integer(1)))


@lower_builtin("getiter", TilesType)  # type: ignore[untyped-decorator]
def _iterate_tiles(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = array_at(context, builder, TilesType.array, values[0], INT64(signature.args[0].width))
    return context.get_function("getiter", signature.return_type(TilesType.array))(builder, [array])


@primitive(host.nanoseconds, returns=types.int64)
def _nanoseconds(e: Emitter) -> Any:
    # The clock behind time.perf_counter, which needs no GIL.
    now = cgutils.alloca_once(e.builder, INT64)
    e.call("PyTime_PerfCounterRaw", INT32, now)
    return e.builder.load(now)


@primitive(host.call_back, types.Integer, types.Integer, returns=types.int64)
def _call_back(e: Emitter) -> Any:
    function = e.builder.inttoptr(e.integer(0), ir.FunctionType(INT64, [INT64]).as_pointer())
    return e.builder.call(function, [e.integer(1)])
