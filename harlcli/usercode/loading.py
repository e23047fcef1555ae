"""Loads users' Python files, and words what goes wrong in them."""

import hashlib
import sys
import traceback
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import LazyImportType, ModuleType

from harlcli.errors import InputError
from harlcli.usercode.isolation import current
from harlcli.usercode.libraries import MODULE_PREFIX, is_installed, users_modules

FAILURES = (Exception, SystemExit)  # `quit()` in users' code is an error like any other


def run_module(path: Path, source: bytes) -> ModuleType:
    """The module that `source` defines, within the current isolation."""
    name = MODULE_PREFIX + hashlib.sha256(source).hexdigest()[:16]
    isolation = current()
    isolation.sources.hold_imports(source)
    if name not in sys.modules:
        module = sys.modules[name] = module_from_spec(ModuleSpec(name, None, origin=str(path)))
        module.__file__ = str(isolation.sources.origins.get(path, path))
        try:
            isolation.run(module, path, source)
        except FAILURES as error:
            problem = describe_failure(error)
            if isinstance(error, ModuleNotFoundError):
                problem += (
                    "; the file can import only what is beside it, installed or on PYTHONPATH"
                )
            raise InputError(problem if str(path) in problem else f"{path}: {problem}") from None
    return sys.modules[name]


def resolve_lazy_imports() -> None:
    """Of all the user's modules. One that fails stays lazy, and fails again if it is ever used."""
    done: set[str] = set()
    while waiting := sorted(set(users_modules()) - done):
        done.update(waiting)
        for module in map(sys.modules.__getitem__, waiting):
            for name, value in list(vars(module).items()):
                if isinstance(value, LazyImportType):
                    with suppress(*FAILURES):
                        getattr(module, name)


def only_subclass[T](module: ModuleType, base: type[T]) -> type[T]:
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


def describe_failure(error: BaseException) -> str:
    """An exception in one line, with the last place in users' code that it passed through."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: {error.msg}"
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith("<") and not is_installed(Path(frame.filename))
    ]
    place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
    if isinstance(error, SystemExit):
        return f"{place}SystemExit: the code called `quit` or `exit`" + f" ({error})" * bool(
            error.code
        )
    return f"{place}{type(error).__name__}: {error}"
