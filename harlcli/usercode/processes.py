"""The worker processes, in which users' Python code can crash without ending harl."""

import atexit
import gc
import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

lazy import psutil
lazy from loky import get_reusable_executor

HASH_SEED = "6640"  # so that sets of strings keep one order; it is what Dask's workers use
IDLE_SECONDS = 300
LEAK_BYTES = "1e9"  # of growth, at which a worker is replaced; compiling the planner takes over 3e8


class _Size(threading.local):  # loky keeps a pool for each thread
    workers = 1


_size = _Size()


def executor(workers: int | None = None) -> Any:
    """The shared pool, by default at its latest size. Its processes stay for later calls, unless
    one has crashed or what they inherit from this process has changed."""
    _size.workers = workers or _size.workers
    return get_reusable_executor(
        _size.workers,
        timeout=IDLE_SECONDS,
        kill_workers=True,
        initializer=_obey_parent,
        initargs=(os.getpid(), Path.cwd(), [str(Path(entry).absolute()) for entry in sys.path]),
        env={"LOKY_MAX_MEMORY_LEAK_SIZE": LEAK_BYTES, **os.environ, "PYTHONHASHSEED": HASH_SEED},
    )


def call[T](function: Callable[..., T], *arguments: Any) -> T:
    """The result of a function in a worker process. Raises `BrokenExecutor` if that dies."""
    try:
        result: T = executor().submit(function, *arguments).result()
    except KeyboardInterrupt:
        stop()
        raise
    return result


def stop() -> None:
    executor().shutdown(kill_workers=True)


def cause_of_loss(error: BaseException) -> str:
    """Why a worker gave no result, in a few words."""
    ending = re.search(r"\{(\w+)\((-?\d+)\)", str(error))  # as loky lists its workers' exit codes
    if not (ending and isinstance(error, BrokenExecutor)):
        first_line = str(error).strip().partition("\n")[0]
        return f"{type(error).__name__}: {first_line}"
    name, code = ending.groups()
    return f"killed by {name}" if int(code) < 0 else f"exited with code {code}"


def _obey_parent(parent: int, folder: Path, path: list[str]) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # an environment's prints are not results
    sys.path[:] = path
    gc.set_threshold(100_000)  # imports make many lasting objects
    atexit.register(gc.freeze)

    def watch() -> None:
        # Windows goes on reporting a parent that has ended.
        with suppress(psutil.NoSuchProcess):
            original = psutil.Process(parent)
            while os.getppid() == parent and original.is_running():
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
