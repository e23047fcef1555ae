"""A pool on a Dask cluster. Dask reruns the tasks of any worker that it loses."""

import copyreg
import logging
import multiprocessing
import time
from concurrent.futures import Future
from pathlib import Path, WindowsPath

from harlcli.core.scenario import Hosting
from harlcli.errors import HarlError, InputError
from harlcli.jit.layout import engine_digest
from harlcli.runner.worker import Batch, Outcome, perform
from harlcli.usercode import processes

log = logging.getLogger(__name__)
CONNECT_SECONDS = 10
RECOUNT_SECONDS = 2.0  # workers come and go

# A worker on another system cannot make such a path, and needs only its name.
copyreg.pickle(WindowsPath, lambda path: (Path, (path.as_posix(),)))  # type: ignore[arg-type, return-value]


class Cluster:
    task_seconds = 1.0

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "--scheduler needs Dask: install harl with its `cluster` extra"
            ) from None
        try:
            self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self.executor = self.client.get_executor(pure=False)
        self.threads, self.counted = 1, -RECOUNT_SECONDS
        self._require_same_version()
        self.address = address

    def _require_same_version(self) -> None:
        """Workers that join later are checked with each batch."""

        def version() -> str:  # local, so that it travels by value to a worker without harl
            try:
                from harlcli.jit.layout import engine_digest
            except ImportError:
                return ""
            return engine_digest()

        versions = self.client.run(version, on_error="return")
        versions["the scheduler"] = self.client.run_on_scheduler(version)  # it unpickles tasks
        if strangers := [worker for worker, found in versions.items() if found != engine_digest()]:
            self.client.close()
            raise InputError(
                f"these lack harl or run another version of it: {', '.join(strangers)}"
            )

    def size(self) -> int:
        if self.client.status != "running":
            raise HarlError("the connection to the Dask scheduler was lost")
        if time.monotonic() > self.counted + RECOUNT_SECONDS:
            threads = sum(self.client.nthreads().values())
            if self.threads and not threads:
                log.warning("There are no workers; waiting for some to join %s.", self.address)
            self.threads, self.counted = threads, time.monotonic()
        return max(self.threads, 1)

    def submit(self, batches: list[Batch]) -> Future[list[Outcome]]:
        # Workers share no files with the run, so their episodes travel in the checkpoints.
        batches = [
            Batch(job, [spec._replace(spool=None, agent_file=None) for spec in specs])
            for job, specs in batches
        ]
        # Bound into the function, so that Dask does not search the batches for futures.
        future: Future[list[Outcome]] = self.executor.submit(_Task(batches, 3 * self.task_seconds))
        return future

    def close(self, abandon: bool) -> None:
        self.client.close(timeout=0.5 if abandon else CONNECT_SECONDS)


class _Task:
    def __init__(self, batches: list[Batch], seconds: float) -> None:
        self.batches, self.seconds = batches, seconds

    def __call__(self) -> list[Outcome]:
        if all(batch.job.hosting < Hosting.OWN_PROCESS for batch in self.batches):
            return perform(self.batches, self.seconds)
        # Dask's own threads draw from the global generators, so users' Python runs in a child.
        multiprocessing.current_process().daemon = False  # or a nanny's worker could have none
        return processes.call(perform, self.batches, self.seconds)
