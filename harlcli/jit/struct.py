"""Objects whose fields live in raw memory that Python and compiled code share."""

import math
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import Annotated, Any, ClassVar, Self, TypeVar, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from harlcli.jit.dependencies import is_users

T = TypeVar("T")


class Kind(Enum):
    """How compiled code sees a field."""

    FIXED = auto()
    NUMBER = auto()
    ARRAY = auto()
    VECTOR = auto()
    ROWS = auto()
    STRUCT = auto()


Fixed = Annotated[T, Kind.FIXED]
"""A compile-time constant: another value means another compilation."""

ReadOnly = Annotated[T, Kind.STRUCT, "read only"]
"""A struct in which compiled code is refused if it could change anything."""

Floats = Annotated[NDArray[np.float64], Kind.ARRAY]
Integers = Annotated[NDArray[np.integer[Any]], Kind.ARRAY]

Vector = Annotated[NDArray[np.float64], Kind.VECTOR]
"""A short vector, one lane per action or per layer, that compiles to SIMD registers."""

Mask = NDArray[np.bool_]
"""The result of comparing vectors."""

Table = Annotated[NDArray[np.float64], Kind.ROWS]
"""A matrix whose rows are vectors."""

Tiles = NDArray[np.uint32]
"""The rows of a `Table` that a state activates."""

TileRows = Annotated[NDArray[np.uint32], Kind.ROWS]
"""A matrix whose rows are `Tiles`."""

Arrays = Mapping[str, NDArray[Any]]
"""Arrays by name, as they are saved."""

NUMBERS: dict[Any, Any] = {float: "d", int: "q", bool: "?", np.uint64: "Q"}  # as format codes
FIELD_BYTES = 16  # room for an array's address and length


class Field:
    """One annotated attribute of a `Struct`, at a fixed offset in its memory.

    Python keeps the value itself, which holds the memory alive; compiled code gets its address.
    """

    def __init__(self, name: str, hint: Any, kind: Kind, offset: int) -> None:
        self.name, self.hint, self.kind, self.offset = name, hint, kind, offset
        self.index = offset if hint is bool else offset // 8
        self.code = NUMBERS.get(hint)
        self.read_only = "read only" in getattr(hint, "__metadata__", ())

    def __set__(self, struct: Struct, value: Any) -> None:
        if self.kind is Kind.ARRAY:
            value = np.asarray(value)
        struct.__dict__[self.name] = value
        words = struct._views[int]
        if self.kind is Kind.STRUCT:
            words[self.index] = value._address
        elif self.kind is not Kind.FIXED:
            words[self.index], words[self.index + 1] = value.ctypes.data, len(value)


class NumberField(Field):
    def __get__(self, struct: Struct | None, owner: type) -> Any:
        return self if struct is None else self.hint(struct._views[self.hint][self.index])

    def __set__(self, struct: Struct, value: Any) -> None:
        struct._views[self.hint][self.index] = self.hint(value)


class ExactNumberField(NumberField):
    """A user's field, which refuses what it would have to round."""

    def __set__(self, struct: Struct, value: Any) -> None:
        if not fits(value, self.hint):
            raise TypeError(f"the {self.hint.__name__} field {self.name!r} cannot hold {value!r}")
        super().__set__(struct, value)


def fits(value: Any, hint: type) -> bool:
    """Whether a number field of type `hint` can hold `value` without changing it."""
    number = value.item() if isinstance(value, np.generic | np.ndarray) else value
    if not isinstance(number, int | float):
        return False
    low, high = {bool: (0, 2), int: (-(2**63), 2**63)}.get(hint, (0, 2**64))
    return hint is float or (low <= number < high and number % 1 == 0)


def field_for(owner: type, name: str, hint: Any, offset: int) -> Field:
    if hasattr(Struct, name):
        raise TypeError(f"a field cannot be called {name!r}")
    if hint in NUMBERS:
        return (ExactNumberField if is_users(owner) else NumberField)(
            name, hint, Kind.NUMBER, offset
        )
    if get_origin(hint) is Annotated:
        return Field(name, hint, hint.__metadata__[0], offset)
    return Field(name, hint, Kind.STRUCT, offset)


def is_compilable(hint: Any) -> bool:
    if get_origin(hint) is Annotated:
        return isinstance(hint.__metadata__[0], Kind)
    return isinstance(hint, type) and (hint in NUMBERS or issubclass(hint, Struct))


class Struct:
    """Like a dataclass, but its methods can also be compiled, and then act on the same fields.

    Numbers start at their default, or at zero. Compiled code changes numbers and the contents of
    arrays; only Python rebinds an array or a nested struct. Attributes without an annotation, or
    with one of another type, are for Python alone.
    """

    fields: ClassVar[dict[str, Field]] = {}
    defaults: ClassVar[dict[str, Any]] = {}
    _uncompilable: ClassVar[list[str]] = []
    _if_uncompilable: ClassVar[str] = ""  # a hint that ends the error
    _nested: ClassVar[list[str]] = []

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        declared = [name for name, hint in hints.items() if get_origin(hint) is not ClassVar]
        names = [name for name in declared if is_compilable(hints[name])]
        cls._uncompilable = [name for name in declared if name not in names]
        cls.defaults = cls.defaults | {name: vars(cls)[name] for name in names if name in vars(cls)}
        cls.fields = {
            name: field_for(cls, name, hints[name], i * FIELD_BYTES) for i, name in enumerate(names)
        }
        cls._nested = [name for name, field in cls.fields.items() if field.kind is Kind.STRUCT]
        for name, field in cls.fields.items():
            setattr(cls, name, field)

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = super().__new__(cls)
        self._allocate()
        return self

    def _allocate(self) -> None:
        memory = zeros(max(len(self.fields), 1) * FIELD_BYTES, np.uint8)
        self._address: int = memory.ctypes.data
        self._views = {hint: memory.data.cast(code) for hint, code in NUMBERS.items()}
        for name, value in self.defaults.items():
            setattr(self, name, value.copy() if isinstance(value, np.ndarray) else value)

    def __init__(self, **values: Any) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def snapshot(self) -> dict[str, NDArray[Any]]:
        """Everything that compiled code can change, by dotted name. Arrays are not copied."""
        return {path: np.asarray(getattr(owner, name)) for path, owner, name in self._leaves()}

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.snapshot().values())

    def restore(self, snapshot: dict[str, NDArray[Any]]) -> None:
        for path, owner, name in self._leaves():
            if owner.fields[name].kind is Kind.NUMBER:
                setattr(owner, name, snapshot[path])
            else:
                getattr(owner, name)[...] = snapshot[path]

    def descendants(self) -> list[Struct]:
        return [struct for _, struct in self._walk()[1:]]

    def _walk(self) -> list[tuple[str, Struct]]:
        """This struct and those below it. One that is shared comes once, under its first path."""
        found: dict[int, tuple[str, Struct]] = {}
        ahead: list[tuple[str, Struct]] = [("", self)]
        while ahead:
            prefix, struct = entry = ahead.pop()
            if found.setdefault(id(struct), entry) is entry:
                ahead += [(f"{prefix}{n}.", getattr(struct, n)) for n in struct._nested[::-1]]
        return list(found.values())

    def _leaves(self) -> Iterator[tuple[str, Struct, str]]:
        for prefix, struct in self._walk():
            for name, field in struct.fields.items():
                if field.kind not in (Kind.STRUCT, Kind.FIXED):
                    yield prefix + name, struct, name


CACHE_LINE = 64
MAX_ARRAY_BYTES = 2**31


class TooLargeError(Exception):
    def __init__(self, size: int) -> None:
        if size < 2**40:
            gibibytes = f"{size / 2**30:.1f}"
        else:  # it may be too large even for a float
            gibibytes = f"{size >> 30:,}" if size < 2**60 else f"10^{int(math.log10(size >> 30))}"
        super().__init__(
            f"needs at least {gibibytes} GiB; the limit is {MAX_ARRAY_BYTES >> 30} GiB"
        )


def require_within_limit(size: int) -> None:
    if size > MAX_ARRAY_BYTES:
        raise TooLargeError(size)


def zeros(shape: int | tuple[int, ...], dtype: type[np.generic] = np.float64) -> NDArray[Any]:
    """Zeros on cache lines of their own: no row straddles two, and no two threads share one."""
    size = math.prod(shape if isinstance(shape, tuple) else (shape,)) * np.dtype(dtype).itemsize
    require_within_limit(size)
    memory = np.zeros(size + 2 * CACHE_LINE, np.uint8)
    skip = -memory.ctypes.data % CACHE_LINE
    return memory[skip : skip + size].view(dtype).reshape(shape)
