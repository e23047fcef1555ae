"""Teaches Numba `Struct`: a pointer with fields, and methods that are inlined where called."""

import inspect
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from harlcli.errors import InputError
from harlcli.jit.compiler import internals, primitives  # noqa: F401  (registers them)
from harlcli.jit.compiler.diagnosis import mismatch, mistake_in, unseeded, users_files
from harlcli.jit.compiler.pipeline import (
    OWN_OPTIONS,
    forget_users_code,
    inlined,
    with_helpers_inlined,
)
from harlcli.jit.compiler.vectors import INT64, RowsType, TilesType, VectorType, array_at
from harlcli.jit.dependencies import is_users, undecorated
from harlcli.jit.layout import Layout
from harlcli.jit.struct import Kind


class StructType(types.Type):  # type: ignore[misc]
    def __init__(self, layout: Layout) -> None:
        self.cls, self.layout = layout.cls, layout
        self.parts = dict(zip(layout.cls.fields, layout.parts, strict=True))
        super().__init__(f"{layout.cls.__name__}_{layout.digest}")

    def member(self, name: str) -> Any:
        """A method, a constant, or the fixed part of a field."""
        if name in self.parts:
            return self.parts[name]
        if self.layout.users_code:
            return self.layout.members.get(name)
        return inspect.getattr_static(self.cls, name, None)

    def constant(self, name: str) -> Any:
        value = self.member(name)
        if isinstance(value, staticmethod):
            return inlined(undecorated(value.__func__))
        return with_helpers_inlined(value)

    def attribute_type(self, name: str) -> Any:
        field, part = self.cls.fields.get(name), self.constant(name)
        match field.kind if field else Kind.FIXED:
            case Kind.FIXED:
                try:
                    return None if part is None else numba.typeof(part)
                except ValueError:
                    return None
            case Kind.NUMBER if field:
                return numba.from_dtype(np.dtype(field.code))
            case Kind.STRUCT:
                return StructType(part)
            case Kind.ARRAY:
                element, dimensions = numba.from_dtype(np.dtype(part[0])), 1 + len(part[1])
                return types.Array(element, dimensions, "C", readonly=self.layout.read_only)
            case Kind.VECTOR:
                return VectorType(part)
        dtype, width, stride = part
        return RowsType(VectorType(width) if dtype == "d" else TilesType(width), stride)


register_model(StructType)(models.OpaqueModel)


@cache
def _method_template(twin: Any) -> type:
    function, dispatcher = twin.py_func, types.Dispatcher(twin)

    class Method(templates.AbstractTemplate):  # type: ignore[misc]
        key = (StructType, twin)

        def generic(self, args: Any, kws: Any) -> Any:
            arguments = (self.this, *map(types.unliteral, args))
            try:
                return dispatcher.get_call_type(self.context, arguments, kws).as_method()
            except Exception as error:
                if is_users(function) and not isinstance(error, InputError):
                    # It passes through Numba as it is.
                    raise mistake_in(self.this.layout.cls, function, error) from None
                raise

    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        implementation = context.get_function(dispatcher, signature)
        context.add_linking_libs(implementation.libs)
        return implementation(builder, args)

    lower_builtin(Method.key, StructType, types.VarArg(types.Any))(call)
    return Method


@templates.infer_getattr
class _Attributes(templates.AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        method = struct.member(name)
        if isinstance(method, FunctionType):
            return types.BoundFunction(_method_template(inlined(method)), struct)
        return struct.attribute_type(name)


def _slot(builder: Any, struct: Any, offset: int, content: Any) -> Any:
    return builder.bitcast(builder.gep(struct, [INT64(offset)]), content.as_pointer())


def _number(context: Any, builder: Any, typ: StructType, struct: Any, name: str) -> Any:
    content = context.get_data_type(typ.attribute_type(name))
    slot = _slot(builder, struct, typ.cls.fields[name].offset, content)
    slot.field = name  # for `aliasing`
    return slot


def _invariant(builder: Any, struct: Any, offset: int, content: Any) -> Any:
    """Load an address or a length. Only Python changes them, so LLVM may keep them in registers."""
    value = builder.load(_slot(builder, struct, offset, content))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _get(context: Any, builder: Any, typ: StructType, struct: Any, name: str) -> Any:
    field, result = typ.cls.fields.get(name), typ.attribute_type(name)
    if field is None or field.kind is Kind.FIXED:
        return context.get_constant_generic(builder, result, typ.constant(name))
    if field.kind is Kind.NUMBER:
        return context.unpack_value(builder, result, _number(context, builder, typ, struct, name))
    address = _invariant(builder, struct, field.offset, cgutils.voidptr_t)
    if field.kind is Kind.STRUCT:
        return address
    if field.kind is Kind.VECTOR:
        return builder.load(_slot(builder, address, 0, result.vector), align=8)
    length = _invariant(builder, struct, field.offset + 8, INT64)
    if field.kind is Kind.ARRAY:
        return array_at(context, builder, result, address, length, typ.parts[name][1])
    return cgutils.make_anonymous_struct(builder, [address, length])


def _set(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    (typ, given), (struct, value) = signature.args, args
    field, stored = typ.cls.fields.get(name), typ.attribute_type(name)
    if typ.layout.read_only:
        raise numba.TypingError(f"{name!r} is read-only here")
    if field and field.kind is Kind.VECTOR and given == stored:
        address = _invariant(builder, struct, field.offset, cgutils.voidptr_t)
        builder.store(value, _slot(builder, address, 0, stored.vector), align=8)
        return
    if field is None or field.kind is not Kind.NUMBER:
        raise numba.TypingError(f"only a field declared as a number can be assigned, not {name!r}")
    slot = _number(context, builder, typ, struct, name)
    context.pack_value(builder, stored, context.cast(builder, value, given, stored), slot)


lower_getattr_generic(StructType)(_get)
lower_setattr_generic(StructType)(_set)


def compile_method(layout: Layout, method: str, symbol: str) -> Any:
    """Machine code that calls `method` on the struct at an address, without the GIL."""
    forget_users_code()
    struct_type = StructType(layout)
    body = inlined(struct_type.member(method))

    def cast(typing_context: Any, address: Any) -> tuple[Any, Callable[..., Any]]:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], ir.IntType(8).as_pointer())

        return struct_type(address), emit

    struct_at = intrinsic(cast)

    def entry(address: int) -> None:
        body(struct_at(address))

    entry.__qualname__ = symbol
    dispatcher = numba.njit(entry, nogil=True, no_cfunc_wrapper=True, **OWN_OPTIONS)
    try:
        dispatcher.compile((numba.int64,))
    except numba.NumbaError as error:
        if layout.has_user_code:
            raise mismatch(layout, error) from None
        raise
    result = dispatcher.overloads[numba.int64,]
    if layout.has_user_code and internals.uses_global_generator(result):
        raise unseeded(", ".join(users_files(layout)))  # in code that our passes do not see
    return result
