"""Feeds the trials of any number of runs to one pool, in batches sized by how long they take."""

import time
from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from harlcli.runner.job import Job
from harlcli.runner.pools import Pool
from harlcli.runner.trial_runner import TrialSpec
from harlcli.runner.worker import MAX_RESULT_BYTES, Batch, Outcome
from harlcli.store.spool import SpoolError
from harlcli.usercode.processes import cause_of_loss

TASKS_PER_WORKER = 2  # one being played and one waiting, so that no worker waits for the disk
POLL_SECONDS = 0.2
PATIENCE_TASKS = 4  # how long results wait for earlier ones, so that they need not be sorted later

Progress = Callable[[float, int], None]
"""Told how many trials are done, out of how many."""


class Work:
    """The trials of one job. Subclasses say where their inputs come from and their results go."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def open(self) -> Container[int]:
        """Called just before the first trial is handed out; returns the trials already done."""
        return ()

    def spec(self, trial: int) -> TrialSpec:
        return TrialSpec(trial)

    def record(self, outcome: Outcome) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """Called once every trial has finished or failed."""

    def interrupt(self) -> None:
        pass


class _Queue:
    """An opened work's trials that are not being played."""

    def __init__(self, work: Work) -> None:
        self.work = work
        done, trials = work.open(), range(1, work.job.config.trials + 1)
        self.fresh: Iterator[int] = (trial for trial in trials if trial not in done)
        self.returned: deque[int] = deque()
        self.unfinished = self.waiting = sum(trial not in done for trial in trials)

    def take(self) -> TrialSpec:
        self.waiting -= 1
        return self.work.spec(self.returned.popleft() if self.returned else next(self.fresh))

    def give_back(self, trials: Sequence[int]) -> None:
        self.returned.extendleft(reversed(trials))
        self.waiting += len(trials)


Task = list[tuple[_Queue, Batch]]


def _is_cut_short(future: Future[list[Outcome]]) -> bool:
    """Then its trials must go out again at once."""
    return bool(future.exception()) or any(each.paused or each.unplayed for each in future.result())


class Scheduler:
    def __init__(self, works: Sequence[Work], pool: Pool, progress: Progress | None) -> None:
        self.pool, self.progress = pool, progress
        self.unopened = deque(works)
        self.open: list[_Queue] = []
        self.running: dict[Future[list[Outcome]], Task] = {}
        self.ready: dict[Future[list[Outcome]], float] = {}  # of those, when each was seen done
        self.total, self.done = sum(work.job.config.trials for work in works), 0
        self.partly_done: dict[tuple[_Queue, int], float] = {}
        self.trial_seconds = pool.task_seconds  # the latest measurement; at first, a trial a task
        self.suspects = 0  # trials that were lost with a worker, and are now tried one at a time
        self.alone: Future[list[Outcome]] | None = None

    def run(self) -> None:
        try:
            self._top_up()
            while self.running:
                wait(self.running.keys() - self.ready, POLL_SECONDS, FIRST_COMPLETED)
                self._collect_in_order()
                self._top_up()
                if self.progress:
                    self.progress(self.done + sum(self.partly_done.values()), self.total)
        except BaseException:
            for queue in self.open:
                queue.work.interrupt()
            raise

    def _collect_in_order(self) -> None:
        now, is_next = time.monotonic(), True
        overdue = now - PATIENCE_TASKS * self.pool.task_seconds
        for future in [*self.running]:
            if not future.done():
                is_next = False
            elif is_next or self.ready.setdefault(future, now) < overdue or _is_cut_short(future):
                self.ready.pop(future, None)
                self._collect(future)

    def _top_up(self) -> None:
        slots = 1 if self.suspects else TASKS_PER_WORKER * self.pool.size()
        # Tasks shrink toward the end, so that the workers finish together.
        fair_share = (self.total - self.done) // (2 * slots)
        wanted = (
            1
            if self.suspects
            else max(1, min(int(self.pool.task_seconds / self.trial_seconds), fair_share))
        )
        while len(self.running) - len(self.ready) < slots and (task := self._next_task(wanted)):
            future = self.pool.submit([batch for _, batch in task])
            self.running[future] = task
            self.alone = future if self.suspects else None

    def _next_task(self, wanted: int) -> Task:
        task: Task = []
        room = MAX_RESULT_BYTES
        while wanted and room > 0 and (queue := self._next_queue()):
            specs: list[TrialSpec] = []
            if queue.waiting < 1.5 * wanted:  # each batch of a run costs a set-up of its own
                wanted = max(wanted, queue.waiting)
            elif task:
                break
            while wanted and room > 0 and queue.waiting:
                specs.append(queue.take())
                wanted -= 1
                room -= specs[-1].nbytes
            task.append((queue, Batch(queue.work.job, specs)))
        return task

    def _next_queue(self) -> _Queue | None:
        while (
            not (ready := next((queue for queue in self.open if queue.waiting), None))
            and self.unopened
        ):
            queue = _Queue(self.unopened.popleft())
            self.open.append(queue)
            self.done += queue.work.job.config.trials - queue.unfinished
            self._close_if_finished(queue)
        return ready

    def _collect(self, future: Future[list[Outcome]]) -> None:
        task = self.running.pop(future)
        self.suspects -= future is self.alone
        try:
            outcomes = future.result()
        except SpoolError:
            raise
        except Exception as error:
            outcomes = [self._lost(batch, error, future is self.alone) for _, batch in task]
        for (queue, batch), outcome in zip(task, outcomes, strict=True):
            queue.work.record(outcome)
            queue.give_back(outcome.unplayed)
            for spec in batch.specs:
                if spec.checkpoint and spec.number not in outcome.unplayed:
                    self.partly_done.pop((queue, spec.number), None)
            if outcome.paused:
                queue.give_back([outcome.paused.number])
                self.partly_done[queue, outcome.paused.number] = outcome.paused.fraction_done
            ended = len(outcome.finished) + len(outcome.failures)
            queue.unfinished -= ended
            self.done += ended
            self._close_if_finished(queue)
        if seconds := sum(outcome.seconds for outcome in outcomes):
            self.trial_seconds = seconds / max(
                1, sum(len(outcome.finished) for outcome in outcomes)
            )

    def _lost(self, batch: Batch, error: Exception, was_alone: bool) -> Outcome:
        """A crash takes other trials with it, so only one that crashes on its own has failed."""
        if not was_alone:
            self.suspects += len(batch.specs)
            return Outcome(unplayed=[spec.number for spec in batch.specs])
        return Outcome(failures=[f"a worker was lost ({cause_of_loss(error)})"])

    def _close_if_finished(self, queue: _Queue) -> None:
        if not queue.unfinished:
            queue.work.close()
            self.open.remove(queue)
