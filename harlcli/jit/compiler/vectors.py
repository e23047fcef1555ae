"""Numba types for `Vector`, `Mask`, `Tiles` and their tables, and how to emit code for them."""

import math
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model

from harlcli.jit.compiler import internals

DOUBLE, BIT, INT32, INT64 = ir.DoubleType(), ir.IntType(1), ir.IntType(32), ir.IntType(64)


class VectorType(types.Type):  # type: ignore[misc]
    element = DOUBLE

    def __init__(self, width: int) -> None:
        self.width = width
        self.vector = ir.VectorType(self.element, width)
        super().__init__(f"Vector{width}")


class MaskType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        self.vector = ir.VectorType(BIT, width)
        super().__init__(f"Mask{width}")


class TilesType(types.IterableType):  # type: ignore[misc]
    """A pointer to row numbers, whose count is part of the type."""

    array = types.uint32[::1]
    iterator_type = array.iterator_type

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Tiles{width}")


class RowsType(types.Type):  # type: ignore[misc]
    """A matrix whose row width and row stride, in bytes, are part of its type."""

    def __init__(self, row: VectorType | TilesType, stride: int) -> None:
        self.row, self.stride = row, stride
        self.vector = ir.VectorType(INT32 if isinstance(row, TilesType) else DOUBLE, row.width)
        super().__init__(f"Rows{row.name}x{stride}")


for vector_type in (VectorType, MaskType):
    register_model(vector_type)(lambda dmm, typ: models.PrimitiveModel(dmm, typ, typ.vector))
register_model(TilesType)(lambda dmm, typ: models.PrimitiveModel(dmm, typ, INT32.as_pointer()))
register_model(RowsType)(
    lambda dmm, typ: models.StructModel(dmm, typ, [("data", types.voidptr), ("rows", types.intp)])
)


class Emitter:
    """The arguments of one call, and the LLVM idioms that the primitives share."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder = context, builder
        self.types, self.returns, self.values = signature.args, signature.return_type, values

    def integer(self, position: int) -> Any:
        return self._cast(position, types.int64)

    def index(self, position: int) -> Any:
        """An argument as a lane of the first argument. Only a constant may count from the end."""
        index, width = self.integer(position), self.types[0].width
        if isinstance(index, ir.Constant) and -width <= index.constant < 0:
            index = INT64(index.constant + width)
        self.check(index, INT64(width))
        return index

    def vector(self, position: int) -> Any:
        """An argument as a vector; a number is broadcast."""
        if isinstance(self.types[position], VectorType):
            return self.values[position]
        return self.broadcast(self._cast(position, types.float64), self.returns.width)

    def _cast(self, position: int, to: Any) -> Any:
        return self.context.cast(self.builder, self.values[position], self.types[position], to)

    def broadcast(self, number: Any, width: int) -> Any:
        empty = ir.VectorType(number.type, width)(ir.Undefined)
        return self.shuffle(self.builder.insert_element(empty, number, INT32(0)), [0] * width)

    def one_hot(self, index: Any, width: int) -> Any:
        numbers = ir.VectorType(INT64, width)(list(range(width)))
        return self.builder.icmp_signed("==", numbers, self.broadcast(index, width))

    def shuffle(self, vector: Any, order: list[int]) -> Any:
        return self.builder.shuffle_vector(vector, vector, ir.VectorType(INT32, len(order))(order))

    def call(self, name: str, returns: Any, *arguments: Any) -> Any:
        signature = ir.FunctionType(returns, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self.builder.call(function, arguments)

    def bits(self) -> Any:
        """The first argument, a mask, as an integer of at least 64 bits."""
        width = self.types[0].width
        packed = self.builder.bitcast(self.values[0], ir.IntType(width))
        return self.builder.zext(packed, ir.IntType(max(width, 64)))

    def check(self, index: Any, size: Any) -> None:
        if self.context.enable_boundscheck:
            cgutils.do_boundscheck(self.context, self.builder, index, size)

    def row(self, index: Any) -> Any:
        """A pointer to one row of the first argument."""
        data, rows = (self.builder.extract_value(self.values[0], member) for member in (0, 1))
        self.check(index, rows)
        start = self.builder.gep(data, [self.builder.mul(index, INT64(self.types[0].stride))])
        return self.builder.bitcast(start, self.types[0].vector.as_pointer())

    def tile(self, position: int, index: Any) -> Any:
        """A pointer to one of an argument's tiles."""
        self.check(index, INT64(self.types[position].width))
        return self.builder.gep(self.values[position], [index])

    def reduce(self, combine: Callable[[Any, Any], Any]) -> Any:
        """Fold the first argument's lanes by halves, in the same order on every processor."""
        vector, width = self.values[0], self.types[0].width
        while width % 2 == 0:
            width //= 2
            halves = [self.shuffle(vector, list(range(low, low + width))) for low in (0, width)]
            vector = combine(*halves)
        return pairwise(
            [self.builder.extract_element(vector, INT32(i)) for i in range(width)], combine
        )


def pairwise(values: list[Any], combine: Callable[[Any, Any], Any]) -> Any:
    """Combine as a tree, whose latency is logarithmic."""
    if len(values) == 1:
        return values[0]
    half = len(values) // 2
    return combine(pairwise(values[:half], combine), pairwise(values[half:], combine))


def array_at(
    context: Any, builder: Any, typ: Any, address: Any, length: Any, row: tuple[int, ...] = ()
) -> Any:
    """A Numba array over memory that Python owns. `row` is the shape of each of its items."""
    array = context.make_array(typ)(context, builder)
    itemsize = context.get_abi_sizeof(context.get_data_type(typ.dtype))
    context.populate_array(
        array,
        data=builder.bitcast(address, array.data.type),
        shape=[length, *map(INT64, row)],
        strides=[INT64(itemsize * math.prod(row[axis:])) for axis in range(typ.ndim)],
        itemsize=INT64(itemsize),
        meminfo=None,
    )
    return internals.value_of(array)


Emit = Callable[[Emitter], Any]


def primitive(function: Any, *accepts: Any, returns: Any) -> Callable[[Emit], Emit]:
    """Compile calls of `function` on arguments of the given type classes with an emitter.

    `returns` is the result's type, or a function from the arguments' types to it.
    """

    def register(emit: Emit) -> Emit:
        if function not in _forms:
            _register_typing(function, _forms.setdefault(function, []))
        _forms[function].append((accepts, returns))
        lower_builtin(function, *accepts)(lambda *call: emit(Emitter(*call)))
        return emit

    return register


_forms: dict[Any, list[tuple[Any, Any]]] = {}


def _register_typing(function: Any, forms: list[tuple[Any, Any]]) -> None:
    """One template for all of a function's forms, since Numba tries each on every `+` or `[]`."""

    class Template(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            for accepts, returns in () if keywords else forms:
                fits = map(isinstance, arguments, accepts, strict=True)
                if len(arguments) == len(accepts) and all(fits):
                    result = returns if isinstance(returns, types.Type) else returns(*arguments)
                    return result(*arguments)
            return None

    templates.infer_global(function)(Template)
