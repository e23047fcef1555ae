"""Compiles a method of a `Struct`, with everything that it calls, into one cached function.

Numba is imported when machine code is first asked for, and the rest of this package only when
there is none in the cache.
"""

import functools
import gc
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from harlcli.jit.compiler import cache
from harlcli.jit.dependencies import digest
from harlcli.jit.layout import Layout, engine_digest
from harlcli.jit.struct import Struct

log = logging.getLogger(__name__)
_loaded: dict[tuple[Layout, str], Any] = {}
_importing = threading.Lock()  # Numba's modules import each other, so threads must not race


def compiled(struct: Struct, *methods: str) -> list[Callable[[], None]]:
    """Machine-code versions of methods that take no arguments, bound to `struct`."""
    with _importing:
        from harlcli.jit.compiler import internals

    if internals.is_disabled():
        return [getattr(struct, method) for method in methods]
    layout = Layout.of(struct, methods)
    if any((layout, method) not in _loaded for method in methods):
        with internals.compiler_lock:
            _load(layout, [method for method in methods if (layout, method) not in _loaded])
    return [partial(_call, _loaded[layout, method].entry_point, struct) for method in methods]


def _call(function: Callable[[int], None], struct: Struct) -> None:
    function(struct._address)


@functools.cache  # once is enough, though a sweep may compile dozens
def _announce_compiling() -> None:
    log.info("Compiling each new combination of scenario and method; it is cached for next time.")


def _load(layout: Layout, methods: list[str]) -> None:
    from harlcli.jit.compiler import internals

    if layout.has_user_code:
        internals.start_runtime()
    version = digest(engine_digest(), layout.digest, internals.toolchain())
    saved = {method: cache.load(f"{method}_{version}") for method in methods}
    if not all(saved.values()):
        _announce_compiling()
    for method, payload in saved.items():
        _loaded[layout, method] = (
            internals.loads(payload) if payload else _compile(layout, method, f"{method}_{version}")
        )


def _compile(layout: Layout, method: str, key: str) -> Any:
    from harlcli.jit.compiler import internals
    from harlcli.jit.compiler.structs import compile_method

    with _no_garbage_collection():
        result = compile_method(layout, method, key)
    if not layout.is_opaque and (payload := internals.dumps(result)):
        cache.save(key, payload)
    return result


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Compiling makes a great many objects that stay alive, and searching them takes a while."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
