"""Makes a plug-in from a user's file, checks it, and words the errors that it raises."""

import itertools
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harlcli.errors import HarlError, InputError, SettingError
from harlcli.jit.dependencies import Dependencies, file_of, is_users
from harlcli.jit.layout import entry_points, members
from harlcli.jit.struct import Floats, Integers, Kind, Struct, fits
from harlcli.settings import Files, suggest
from harlcli.usercode.isolation import isolated, plugin_modules
from harlcli.usercode.loading import (
    FAILURES,
    describe_failure,
    only_subclass,
    resolve_lazy_imports,
    run_module,
)
from harlcli.usercode.members import refuse_unused_members, require_abstract_methods
from harlcli.usercode.sources import Sources


class CallbackError(Exception):
    """Unwinds compiled code after plain Python has failed. Its struct holds the `failure`."""


def instantiate[S: Struct](
    base: type[S],
    path: Path,
    files: Files,
    params: Mapping[str, Any],
    block: str,
    facts: Mapping[str, Any] = {},
    is_compiled: bool = True,
) -> S:
    """The plug-in that a file defines, with the config's `params` in its fields. It is told the
    `facts`, unless it has members of those names itself."""
    with isolated(files, Sources.of(files).key(path)):
        cls = _loaded(base, path, files)
        require_abstract_methods(cls, base, path)
        _check_params(cls, params, block)
        with _located(path):
            if is_compiled:
                struct = _compilable(cls, base, params, facts)
            else:
                struct = _initialised(_blank(cls, base, facts), params)
        refuse_unused_members(struct, base, path, files[path])
        return struct


@contextmanager
def interpreted[S: Struct](
    base: type[S],
    path: Path,
    files: Files,
    params: Mapping[str, Any],
    facts: Mapping[str, Any],
    seed: int,
) -> Iterator[S]:
    """A new instance of a plug-in that has been checked, and a block in which it can run as plain
    Python, with fresh modules and seeded generators."""
    # Imports may be skipped, so they draw from a stream that the plug-in does not share.
    with isolated(files, Sources.of(files).key(path), seed ^ 1 << 31) as isolation:
        cls = _loaded(base, path, files)
        isolation.generators.seed(seed)
        with _located(path):
            struct = _initialised(_blank(cls, base, facts), params)
        yield struct


def _loaded[S: Struct](base: type[S], path: Path, files: Files) -> type[S]:
    module = run_module(path, files[path])
    resolve_lazy_imports()  # the compiler and `agent.act` use it once its isolation has ended
    return only_subclass(module, base)


@contextmanager
def _located(path: Path) -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        problem = str(error) if isinstance(error, InputError) else describe_failure(error)
        raise InputError(problem if str(path) in problem else f"{path}: {problem}") from None


def _check_params(cls: type[Struct], params: Mapping[str, Any], block: str) -> None:
    numbers = {name: field.hint for name, field in cls.fields.items() if field.kind is Kind.NUMBER}
    for name, value in params.items():
        key = f"{block}.params.{name}"
        if name not in numbers:
            hint = (
                suggest(name, numbers) if numbers else f"declare it there as `{name}: float = 0.0`"
            )
            raise SettingError(key, f"is not a field of {cls.__name__}; {hint}")
        if not fits(value, numbers[name]):
            raise SettingError(key, f"must be of type {numbers[name].__name__}")


def _blank[S: Struct](cls: type[S], base: type[S], facts: Mapping[str, Any]) -> S:
    struct = cls.__new__(cls)
    for name, value in facts.items():
        is_inherited = getattr(cls, name) is getattr(base, name)
        if is_inherited or name in base.fields:
            setattr(struct, name, value)
    return struct


def _initialised[S: Struct](struct: S, params: Mapping[str, Any]) -> S:
    Struct.__init__(struct, **params)  # for `__init__` to read
    type(struct).__init__(struct)
    Struct.__init__(struct, **params)  # over any defaults that it assigned
    _own_arrays(struct)
    return struct


def _compilable[S: Struct](
    cls: type[S], base: type[S], params: Mapping[str, Any], facts: Mapping[str, Any]
) -> S:
    for name in cls._uncompilable:
        cure = cls._if_uncompilable
        raise InputError(f"field {name!r} must be a float, int, bool, Floats or Integers{cure}")
    struct = _blank(cls, base, facts)
    roots = entry_points(struct) if is_users(cls.__init__) else []
    shared = roots, [SimpleNamespace(**members(struct)), cls]
    before = Dependencies(*shared).digest
    _initialised(struct, params)
    if Dependencies(*shared).digest != before:
        raise InputError(
            "`__init__` changes a global or a class attribute that the methods read, and all "
            "trials would share it; keep it in `self`"
        )
    for part in struct.descendants():
        if is_users(type(part)):
            _own_arrays(part)
    if _may_draw(cls) and not _are_equal(struct, _initialised(_blank(cls, base, facts), params)):
        raise InputError("`__init__` draws numbers that `seed` does not fix; draw from `rng`")
    return struct


def _own_arrays(struct: Struct) -> None:
    """Give each array field its declared type, in memory that no other instance has."""
    if missing := [
        name
        for name, field in struct.fields.items()
        if field.kind is not Kind.NUMBER and name not in vars(struct)
    ]:
        raise InputError(f"`__init__` must give the field {missing[0]!r} an array")
    arrays = {n: vars(struct)[n] for n, f in struct.fields.items() if f.hint in (Floats, Integers)}
    for (name, array), (other, second) in itertools.combinations(arrays.items(), 2):
        if np.shares_memory(array, second):
            raise InputError(f"the fields {name!r} and {other!r} share an array; give one a copy")
    for name, array in arrays.items():
        setattr(struct, name, _as_declared(name, array, struct.fields[name].hint is Integers))


def _as_declared(name: str, array: NDArray[Any], is_whole: bool) -> NDArray[Any]:
    if not array.ndim or array.dtype.kind not in "biuf":
        raise InputError(f"the field {name!r} must be an array of numbers")
    if (array.dtype.kind != "f") == is_whole:
        return array.copy()
    if is_whole and not np.all((abs(array) < 2**63) & (array == np.floor(array))):
        raise InputError(f"the field {name!r} is declared as Integers, but holds other numbers")
    return array.astype(np.int64 if is_whole else np.float64, order="C")


def _may_draw(cls: type[Struct]) -> bool:
    names = Dependencies([cls.__init__], [cls]).names
    return any(re.search("rand|rng|choice|shuffle|uniform|normal", name) for name in names)


def _are_equal(first: Struct, second: Struct) -> bool:
    def digest(struct: Struct) -> str:
        return Dependencies([*struct.snapshot().values()], []).digest

    return digest(first) == digest(second)


@contextmanager
def explaining_failures(top: Struct, dimensions: int) -> Iterator[None]:
    """Turns an error from compiled code that has plug-ins in it into a message with its place."""
    try:
        yield
    except Exception as error:
        if isinstance(error, CallbackError):
            raise kept_failure(top) from None
        modules = [type(s).__module__ for s in top.descendants() if is_users(type(s))]
        if not modules or isinstance(error, HarlError):
            raise
        with plugin_modules(top):
            raise HarlError(_describe(error, modules, dimensions)) from None


def kept_failure(top: Struct) -> BaseException:
    failure = next(filter(None, (vars(part).get("failure") for part in top.descendants())))
    return (
        failure if isinstance(failure, KeyboardInterrupt) else HarlError(describe_failure(failure))
    )


def _describe(error: Exception, modules: list[str], dimensions: int) -> str:
    problem = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, IndexError):
        problem = (
            "IndexError: an index is past the end of an array or a tuple, or of `state`, "
            f"which has {dimensions} numbers"
        )
    frame = traceback.extract_tb(error.__traceback__)[-1]
    if module := re.fullmatch("<(.*)>", frame.filename):  # as the compiler records users' code
        return f"{file_of(module[1])}:{frame.lineno}: {problem}"
    return f"{' or '.join(dict.fromkeys(map(file_of, modules)))}: {problem}"
