"""Runs users' code as if in a new process: with modules of its own, and with seeded generators."""

import linecache
import sys
from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from contextlib import chdir, contextmanager, nullcontext
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import decode_source, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from harlcli.errors import HarlError
from harlcli.jit.struct import Struct
from harlcli.settings import Files
from harlcli.usercode.auditing import listening
from harlcli.usercode.dependencies import (
    OUTPUT,
    Dependencies,
    content_digest,
    file_digest,
    file_name,
)
from harlcli.usercode.libraries import is_library, is_users, users_modules
from harlcli.usercode.seeding import PROCESS_LOCK, Generators, seeded
from harlcli.usercode.sources import Module, Sources, find_spec
from harlcli.usercode.state import attributes, state_digest


@dataclass(eq=False)
class Imports:
    """Modules that have been run. Running them may take seconds, so they are used again for as
    long as their source, the files that they read and their state are all shown to be the same."""

    key: Hashable
    modules: dict[str, ModuleType] = field(default_factory=dict)
    sources: dict[str, Module] = field(default_factory=dict)
    states: dict[str, str | None] = field(default_factory=dict)  # each as its import left it
    code: dict[str, str] = field(default_factory=dict)  # the sources, as dependencies
    files: Dependencies = field(default_factory=Dependencies)
    registered: dict[str, Any] = field(default_factory=dict)  # with Gymnasium, by id
    search_path: list[str] = field(default_factory=list)  # what they have added to `sys.path`
    folder: Path | None = None  # the working directory, if they have changed it
    drew: bool = False  # random numbers

    def is_current(self, sources: Sources) -> bool:
        if any(sources.module(name) != module for name, module in self.sources.items()):
            return False
        return not (self.files and self.files.outdated(Dependencies(), sources.roots))

    def is_pristine(self) -> bool:
        return all(
            state and state == state_digest(attributes(self.modules[name]))
            for name, state in self.states.items()
            if name in self.modules
        )


_idle: deque[Imports] = deque(maxlen=8)
_plugins: dict[str, Imports] = {}  # the latest that has each module


class Isolation:
    """The import finder and the file listener of one `isolated` block."""

    def __init__(self, sources: Sources, imports: Imports, generators: Generators) -> None:
        self.sources, self.imports, self.generators = sources, imports, generators
        self.depth = 0  # of modules that are being run
        self.inputs: dict[Path, str | None] = {}
        """Files and folders that the config names, each with "read" or "written" once it is."""
        self.protects_inputs = True

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if module := self.sources.module(name, path):
            loader: Any = _Loader(name, module, self)
            search = module.search and module.search.copy()
            return spec_from_file_location(
                name, module.file, loader=loader, submodule_search_locations=search
            )
        spec = None if is_library(name) else find_spec(name, path)
        if spec and spec.has_location and (path or is_users(spec)):  # a compiled extension
            roots = [*self.sources.roots, Path(str(spec.origin)).parent]
            self.record(file_name(str(spec.origin), roots), file_digest(Path(str(spec.origin))))
        return spec

    def run(self, module: ModuleType, file: Path, source: bytes) -> None:
        """Execute a module's source."""
        text = decode_source(source)
        linecache.cache[str(file)] = (len(text), None, text.splitlines(True), str(file))
        before = self.generators.state()
        self.depth += 1
        try:
            exec(compile(text, file, "exec", dont_inherit=True), vars(module))
        finally:
            self.depth -= 1
        self.imports.drew |= self.generators.state() != before
        if not self.depth:  # until now, one module may have been changing another
            for name in set(users_modules()).difference(self.imports.states):
                self.imports.states[name] = state_digest(attributes(sys.modules[name]))

    def record(self, name: str, digest: str) -> None:
        self.sources.dependencies.add({name: digest})
        if self.depth:
            self.imports.files.add({name: digest})

    def on_open(self, path: str, writes: bool) -> None:
        file = Path(path)
        if named := next((given for given in self.inputs if file.is_relative_to(given)), None):
            self.inputs[named] = "written" if writes else self.inputs[named] or "read"
            if writes and self.protects_inputs:
                raise HarlError(
                    f"{named.name} was taken for an input, since it existed when the run started, "
                    "but it is written to; name an output file that does not exist yet"
                )
            return
        name = file_name(path, self.sources.roots)
        if writes:
            self.sources.outputs.add(name)
            if name in self.sources.dependencies:
                self.record(name, OUTPUT)
        elif name not in self.sources.outputs and file not in self.sources and file.is_file():
            self.record(name, file_digest(file))


class _Loader(SourceFileLoader):
    """Runs the source that the job holds. Cached bytecode could be stale, so it is not used."""

    def __init__(self, name: str, module: Module, isolation: Isolation) -> None:
        super().__init__(name, str(module.file))
        self.module, self.isolation = module, isolation

    def exec_module(self, module: ModuleType) -> None:
        imports, (root, file, source, _) = self.isolation.imports, self.module
        imports.sources[self.name] = self.module
        imports.code[file_name(str(file), [root])] = content_digest(source)
        self.isolation.sources.dependencies.add(imports.code)
        self.isolation.run(module, file, source)


def current() -> Isolation:
    """The innermost isolation."""
    return next(finder for finder in sys.meta_path if isinstance(finder, Isolation))


@contextmanager
def isolated(files: Files, key: Hashable, seed: int | None = None) -> Iterator[Isolation]:
    """A block in which the user's modules start afresh, and what they depend on is recorded.

    `key` says what the block loads. A plug-in gives no `seed`, and always draws the same.
    Blocks nest, and leave the outer one's modules and generators as they were.
    """
    sources = Sources.of(files)
    with seeded(seed or 0) as generators, _modules_set_aside():
        imports = _reusable(key, sources) or Imports(key)
        sources.dependencies.add(imports.code | imports.files)
        isolation = Isolation(sources, imports, generators)
        finders = sys.meta_path.copy()
        sys.meta_path[:] = [isolation, *(f for f in finders if not isinstance(f, Isolation))]
        try:
            with _own_paths(imports), listening(isolation.on_open):
                yield isolation
        finally:
            sys.meta_path[:1] = [finder for finder in finders if isinstance(finder, Isolation)]
        imports.modules = {name: sys.modules[name] for name in users_modules()}
        if seed is None or not imports.drew:
            _idle.append(imports)
        if seed is None:
            _plugins.update(dict.fromkeys(imports.modules, imports))


@contextmanager
def _own_paths(imports: Imports) -> Iterator[None]:
    search_path, folder = sys.path.copy(), Path.cwd()
    sys.path[:0] = imports.search_path
    try:
        with chdir(imports.folder or folder):
            yield
            imports.search_path = [entry for entry in sys.path if entry not in search_path]
            imports.folder = None if Path.cwd() == folder else Path.cwd()
    finally:
        sys.path[:] = search_path


@contextmanager
def plugin_modules(top: Struct) -> Iterator[None]:
    """Puts the modules of a struct's plug-ins where Numba looks for them, in `sys.modules`."""
    names = _plugins.keys() & {type(struct).__module__ for struct in top.descendants()}
    with _modules_set_aside() if names else nullcontext():
        for name in names:
            sys.modules.update(_plugins[name].modules)
        yield


def _reusable(key: Hashable, sources: Sources) -> Imports | None:
    """Earlier imports that are as good as new, put back into `sys.modules`."""
    imports = next((idle for idle in reversed(_idle) if idle.key == key), None)
    if not imports:
        return None
    _idle.remove(imports)
    if not imports.is_current(sources):
        return None
    sys.modules.update(imports.modules)
    if imports.is_pristine():
        return imports
    _remove_users_modules()
    return None


@contextmanager
def _modules_set_aside() -> Iterator[None]:
    with PROCESS_LOCK:
        outer = _remove_users_modules()
        try:
            yield
        finally:
            _remove_users_modules()
            sys.modules.update(outer)


def _remove_users_modules() -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in users_modules()}
