"""Loads users' Python files, and words what goes wrong in them."""

import hashlib
import linecache
import sys
import sysconfig
import threading
import traceback
from collections.abc import Mapping
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from harlcli.config.fields import suggest
from harlcli.errors import InputError, SettingError
from harlcli.kernels.layout import Layout
from harlcli.kernels.struct import Kind, Struct

T = TypeVar("T")
S = TypeVar("S", bound=Struct)
MODULE_PREFIX = "harl_user_"
_loading = threading.RLock()


def run_module(path: Path, source: bytes) -> ModuleType:
    """The module that `source` defines. It is named by its content, so an edit makes a new one."""
    name = MODULE_PREFIX + hashlib.sha256(source).hexdigest()[:16]
    with _loading:
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = str(path)
            try:
                text = decode_source(source)
                linecache.cache[str(path)] = (len(text), None, text.splitlines(True), str(path))
                exec(compile(text, path, "exec"), vars(module))
            except (Exception, SystemExit) as error:
                del sys.modules[name]
                problem = describe_failure(error)
                if isinstance(error, ModuleNotFoundError):
                    problem += "; the file can import only what is installed or on PYTHONPATH"
                raise InputError(
                    problem if str(path) in problem else f"{path}: {problem}"
                ) from None
        return sys.modules[name]


def only_subclass(module: ModuleType, base: type[T]) -> type[T]:
    """The one class of a kind that a file defines, not counting those that others build on."""
    defined = [
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, base)
        and value.__module__ == module.__name__
    ]
    leaves = [cls for cls in defined if not any(cls in other.__mro__[1:] for other in defined)]
    if len(leaves) != 1:
        found = ", ".join(cls.__name__ for cls in leaves) or "none"
        kind = f"{base.__module__.removesuffix('.core')}.{base.__name__}"
        raise InputError(f"{module.__file__}: must define one subclass of {kind}; found {found}")
    return leaves[0]


def instantiate(
    base: type[S], path: Path, source: bytes, params: Mapping[str, Any], block: str
) -> S:
    """The plug-in that a file defines, with the config's `params` in its fields."""
    cls = only_subclass(run_module(path, source), base)
    for name, method in vars(base).items():
        is_abstract = "NotImplementedError" in getattr(
            getattr(method, "__code__", None), "co_names", ()
        )
        if is_abstract and getattr(cls, name) is method:
            raise InputError(f"{path}: {cls.__name__} needs the method `{name}`")
    numbers = {name: field.hint for name, field in cls.fields.items() if field.kind is Kind.NUMBER}
    struct, values = cls.__new__(cls), {}
    for name, value in params.items():
        if name not in numbers:
            hint = (
                suggest(name, numbers) if numbers else f"declare it there as `{name}: float = 0.0`"
            )
            raise SettingError(
                f"{block}.params.{name}", f"is not a field of {cls.__name__}; {hint}"
            )
        if numbers[name](value) != value or (numbers[name] is int and abs(value) >= 2**63):
            raise SettingError(
                f"{block}.params.{name}", f"must be of type {numbers[name].__name__}"
            )
        values[name] = numbers[name](value)
    try:
        Struct.__init__(struct, **values)  # for `__init__` to read
        cls.__init__(struct)
        Struct.__init__(struct, **values)  # over any defaults that it assigned
        Layout.of(struct)
    except KeyError as error:
        raise InputError(f"{path}: `__init__` must give the field {error} an array") from None
    except Exception as error:
        raise InputError(f"{path}: {describe_failure(error)}") from None
    return struct


def describe_failure(error: BaseException) -> str:
    """An exception in one line, with the last place in users' code that it passed through."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: {error.msg}"
    libraries = (
        str(Path(__file__).parent),
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("purelib"),
        "<",
    )
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(libraries)
    ]
    place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
    return f"{place}{type(error).__name__}: {error}"
