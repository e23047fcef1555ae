"""What the machine code for a struct depends on, and digests that change when any of it does."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from types import FunctionType, MethodType, SimpleNamespace
from typing import Any

from harlcli.jit.dependencies import Dependencies, digest, is_users, undecorated
from harlcli.jit.struct import Kind, Struct

ENGINE = (
    *("jit/**/*.py", "core/*.py", "features/*.py", "agents/**/*.py"),
    *("scenarios/**/*.py", "heuristics/**/*.py", "plugin.py", "rates.py"),
    *("runner/assembly.py", "runner/scoring.py"),
)


@dataclass(frozen=True)
class Layout:
    """A struct's class and, per field, the part of its value that is fixed at compile time."""

    cls: type[Struct]
    parts: tuple[Any, ...]
    read_only: bool = False
    users_code: str = ""  # a digest, for a user's struct and those below it
    members: Mapping[str, Any] = field(default_factory=dict, compare=False)
    opaque: tuple[Any, ...] = field(default=(), compare=False)  # digested by their addresses

    @classmethod
    def of(cls, struct: Struct, methods: Iterable[str] = ()) -> Layout:
        """`methods` are those that Python calls."""
        return cls._of(struct, methods, None, read_only=False)

    @classmethod
    def _of(
        cls, struct: Struct, methods: Iterable[str], code: Dependencies | None, read_only: bool
    ) -> Layout:
        if code is None and is_users(type(struct)):
            code = _users_code(struct, methods)
        parts = tuple(
            cls._of(vars(struct)[name], (), code, read_only or f.read_only)
            if f.kind is Kind.STRUCT
            else _fixed_part(struct, name)
            for name, f in struct.fields.items()
        )
        if code is None or not is_users(type(struct)):
            return cls(type(struct), parts, read_only)
        return cls(type(struct), parts, read_only, code.digest, members(struct), (*code.opaque,))

    @property
    def children(self) -> list[Layout]:
        return [part for part in self.parts if isinstance(part, Layout)]

    @property
    def has_user_code(self) -> bool:
        return bool(self.users_code) or any(child.has_user_code for child in self.children)

    @property
    def is_opaque(self) -> bool:
        """Whether its digest holds in this process only."""
        return bool(self.opaque) or any(child.is_opaque for child in self.children)

    @cached_property
    def digest(self) -> str:
        parts = [part.digest if isinstance(part, Layout) else part for part in self.parts]
        fields = [(name, f.kind, f.code) for name, f in self.cls.fields.items()]
        name = self.cls.__module__, self.cls.__qualname__
        return digest(name, fields, parts, self.read_only, self.users_code)


def _fixed_part(struct: Struct, name: str) -> Any:
    if (kind := struct.fields[name].kind) is Kind.NUMBER:
        return None
    value = vars(struct)[name]
    match kind:
        case Kind.VECTOR:
            return len(value)
        case Kind.ROWS:
            return value.dtype.char, value.shape[1], value.strides[0]
        case Kind.ARRAY:
            if not value.flags.c_contiguous:
                raise TypeError("an array field must be contiguous")
            return value.dtype.char, value.shape[1:]
    return value


def members(struct: Struct) -> dict[str, Any]:
    """The methods and constants that `self.name` gives in Python.

    A plain function is a method, whether it comes from the class or was bound in `__init__`.
    """
    found = {
        name: undecorated(value)
        for owner in reversed(type(struct).__mro__[:-1])
        for name, value in vars(owner).items()
    }
    for name, value in vars(struct).items():
        if isinstance(value, MethodType) and value.__self__ is struct:
            found[name] = undecorated(value.__func__)
        else:
            is_function = isinstance(undecorated(value), FunctionType)
            found[name] = staticmethod(value) if is_function else value
    return {name: value for name, value in found.items() if name not in struct.fields}


def entry_points(struct: Struct, methods: Iterable[str] = ()) -> list[Any]:
    """What code other than a user's own can use of their struct: the members that it inherits."""
    bases = [base for base in type(struct).__mro__[:-2] if not is_users(base)]
    names = {name for base in bases for name in vars(base) if not name.startswith("_")}
    found = members(struct)
    return [
        (name, found[name] if callable(found[name]) else getattr(type(struct), name))
        for name in sorted((names - set(vars(Struct)) | set(methods)) & set(found))
    ]


def _users_code(top: Struct, methods: Iterable[str]) -> Dependencies:
    from harlcli.jit.compiler.internals import users_overloads  # imports Numba

    structs = [struct for struct in (top, *top.descendants()) if is_users(type(struct))]
    return Dependencies(
        [*(entry_points(struct, methods) for struct in structs), *users_overloads()],
        [SimpleNamespace(**members(struct)) for struct in structs],
    )


@cache
def engine_digest() -> str:
    """Covers the built-in code that decides a trial's result, and so all that can be compiled."""
    files = [file for part in ENGINE for file in sorted(Path(__file__).parents[1].glob(part))]
    return digest(*(file.read_text(encoding="utf-8") for file in files))
