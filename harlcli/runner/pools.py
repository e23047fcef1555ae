"""Where batches are played: threads, processes, or a Dask cluster."""

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Protocol

import numpy as np

from harlcli.core.scenario import Hosting
from harlcli.errors import InputError
from harlcli.jit.struct import zeros
from harlcli.runner.job import Job
from harlcli.runner.machine import available_cores, available_memory
from harlcli.runner.trial_runner import TrialRunner
from harlcli.runner.worker import Batch, Outcome, perform
from harlcli.usercode import processes
lazy from harlcli.runner.cluster import Cluster

MAX_WORKERS = 1024
# Threads take turns at the Python work around each trial, which holds back more than a few.
MANY_THREADS, MANY_TRIALS = 4, 2000


class Pool(Protocol):
    task_seconds: float  # long enough to hide the cost of sending a task

    def size(self) -> int: ...

    def submit(self, batches: list[Batch]) -> Future[list[Outcome]]: ...

    def close(self, abandon: bool) -> None: ...


class Threads:
    task_seconds = 0.2

    def __init__(self, workers: int) -> None:
        self.workers, self.halt = workers, zeros(1, np.uint8)
        self.executor = ThreadPoolExecutor(workers)

    def size(self) -> int:
        return self.workers

    def submit(self, batches: list[Batch]) -> Future[list[Outcome]]:
        return self.executor.submit(perform, batches, 3 * self.task_seconds, self.halt)

    def close(self, abandon: bool) -> None:
        self.halt[0] = 1
        self.executor.shutdown(wait=not abandon, cancel_futures=True)


class Processes:
    task_seconds = 0.25

    def __init__(self, workers: int, job: Job) -> None:
        self.workers = workers
        if workers > 1:
            for _ in range(workers):  # they start up while this process loads the kernels
                processes.executor(workers).submit(perform, [], 0.0)
            TrialRunner(job)  # compiles here once, instead of in every process

    def size(self) -> int:
        return self.workers

    def submit(self, batches: list[Batch]) -> Future[list[Outcome]]:
        try:
            future: Future[list[Outcome]] = processes.executor(self.workers).submit(
                perform, batches, 4 * self.task_seconds
            )
        except BrokenExecutor:  # an environment has just crashed; other work can still finish
            return self.submit(batches)
        return future

    def close(self, abandon: bool) -> None:
        if abandon:
            processes.stop()


def _fitting_in_memory(workers: int, trial_bytes: int) -> int:
    needed, free = 2 * trial_bytes, available_memory()  # a checkpoint is a copy
    if needed > free:
        sizes = f"{needed / 2**30:.1f} GiB, and {free / 2**30:.1f} GiB are free"
        raise InputError(f"a trial needs {sizes}; use a smaller tiling, or `tiling.hash_size`")
    return min(workers, int(free // needed))


@contextmanager
def open_pool(
    jobs: Sequence[Job], workers: int | None, scheduler: str | None, trial_bytes: int = 0
) -> Iterator[Pool]:
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers: must be from 1 to {MAX_WORKERS}")
    trials = sum(job.config.trials for job in jobs)
    count = min(workers or available_cores(), trials)
    if not scheduler and count * trial_bytes > 2**28:
        count = _fitting_in_memory(count, trial_bytes)
    hosting = max(job.hosting for job in jobs)
    threads_would_wait = hosting is Hosting.HOLDS_GIL or (
        count > MANY_THREADS and trials >= MANY_TRIALS
    )
    pool: Pool
    if scheduler:
        pool = Cluster(scheduler)
    elif hosting is Hosting.THIS_PROCESS:
        pool = Threads(1)
    elif hosting is Hosting.OWN_PROCESS or (count > 1 and threads_would_wait):
        pool = Processes(count, jobs[0])
    else:
        pool = Threads(count)
    abandon = True
    try:
        yield pool
        abandon = False
    finally:
        pool.close(abandon)
