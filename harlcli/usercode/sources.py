"""The user's code and data for one job, held in memory so that it can travel and cannot change."""

import ast
import sys
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, NamedTuple

from harlcli.errors import InputError
from harlcli.usercode.dependencies import Dependencies, content_digest
from harlcli.usercode.libraries import is_library, is_users


class Module(NamedTuple):
    """One of the user's modules."""

    root: Path  # the folder that its top-level package is in
    file: Path
    source: bytes
    search: list[str] | None  # a package's `__path__`


class Sources(dict[Path, bytes]):
    """The content of each file that a config names, and what its code has been found to need."""

    def __init__(self, files: Mapping[Path, bytes] | None = None) -> None:
        super().__init__(files or {})
        self.origins: dict[Path, Path] = {}  # of the Python files that are a run's copies
        self.modules: dict[str, Module] = {}
        self.dependencies = Dependencies()
        self.outputs: set[str] = set()
        # Of a Gymnasium environment. They are found once, by the process that checks the config.
        self.registration: Any = None
        self.description: Any = None

    @classmethod
    def of(cls, files: Mapping[Path, bytes]) -> Sources:
        return files if isinstance(files, cls) else cls(files)

    def key(self, path: Path) -> Hashable:
        """The same for a Python file and for a run's copy of it."""
        return self.origins.get(path, path), self[path]

    def take(self, other: Sources) -> None:
        """Add what a copy has found out."""
        self.modules |= other.modules
        self.dependencies.add(other.dependencies)
        self.outputs |= other.outputs
        self.description = other.description

    @property
    def roots(self) -> list[Path]:
        return sorted({module.root for module in self.modules.values()}, reverse=True)

    def module(self, name: str, search: Sequence[str] | None = None) -> Module | None:
        """The module of that name, if it is the user's and has Python source. It is read once."""
        if name in self.modules or is_library(name):
            return self.modules.get(name)
        parent = name.rpartition(".")[0]
        if parent:
            package = self.module(parent)
            if not package or not (search := search or package.search):
                return None
        spec = find_spec(name, search)
        if not spec or not (parent or is_users(spec)):
            return None
        if spec.origin and not spec.origin.endswith(".py"):
            return None
        return self._hold(spec)

    def _hold(self, spec: ModuleSpec) -> Module:
        folders = spec.submodule_search_locations
        search = None if folders is None else list(folders)
        place = Path(search[0] if search else str(spec.origin))
        file = Path(spec.origin or place / "__init__.py")  # a namespace package has no file
        top = self.modules.get(spec.name.partition(".")[0])
        source = file.read_bytes() if spec.origin else b""
        module = Module(top.root if top else place.parent, file, source, search)
        self.modules[spec.name] = module
        self.hold_imports(source, spec.parent)
        return module

    def hold_neighbours(self, path: Path, files: Mapping[str, Path]) -> None:
        """The modules that lie beside a file. Like it, they seem to be where the original is."""
        root = self.origins[path].parent
        for name, file in files.items():
            place, source = root / file.relative_to(path.parent), file.read_bytes()
            search = [str(place.parent)] if file.name == "__init__.py" else None
            if self.modules.setdefault(name, Module(root, place, source, search)).source != source:
                raise InputError(f"{file}: another file of this config imports another `{name}`")
            self.dependencies.add({place.relative_to(root).as_posix(): content_digest(source)})
            while (name := name.rpartition(".")[0]) and name not in files:  # it has no `__init__`
                folder = root.joinpath(*name.split("."))
                self.modules[name] = Module(root, folder / "__init__.py", b"", [str(folder)])

    def hold_imports(self, source: bytes, package: str | None = None) -> None:
        """Read now the modules that `source` may import later, from inside a function."""
        for name in imported_names(source):
            with suppress(ImportError):  # a relative import that leads nowhere
                self.module(resolve_name(name, package))


def find_spec(name: str, search: Sequence[str] | None) -> ModuleSpec | None:
    """Where Python would import a module from. Unlike `importlib`'s, it imports no parent."""
    finders = (finder for finder in sys.meta_path if not hasattr(finder, "sources"))
    try:
        return next(filter(None, (finder.find_spec(name, search) for finder in finders)), None)
    except ModuleNotFoundError:  # a nested namespace package looks for its parent in `sys.modules`
        spec = ModuleSpec(name, None, is_package=True)
        folder = name.rpartition(".")[2]
        spec.submodule_search_locations = [str(Path(place, folder)) for place in search or ()]
        return spec


@lru_cache(maxsize=1024)
def imported_names(source: bytes) -> tuple[str, ...]:
    def names(tree: ast.AST) -> Iterator[str]:
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                prefix = "." * node.level + (f"{node.module}." if node.module else "")
                yield from (prefix + alias.name for alias in node.names)

    try:
        return tuple(names(ast.parse(source)))
    except SyntaxError, ValueError:  # reported if the module is ever run
        return ()
