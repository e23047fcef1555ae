"""Plays batches of trials. The same code runs in a thread, a process or a cluster's worker."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from harlcli.errors import HarlError
from harlcli.jit.struct import Integers
from harlcli.runner.job import Job
from harlcli.runner.trial_runner import Paused, TrialRunner, TrialSpec
from harlcli.store.records import FinishedTrial
from harlcli.store.spool import SpoolError, writing
from harlcli.usercode.loading import describe_failure

MAX_RESULT_BYTES = 16 * 2**20  # a worker hands back what it has once it holds this much


class Batch(NamedTuple):
    job: Job
    specs: list[TrialSpec]


@dataclass
class Outcome:
    """What became of a batch's specs."""

    finished: list[FinishedTrial] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    paused: Paused | None = None
    unplayed: list[int] = field(default_factory=list)
    seconds: float = 0.0
    dependencies: dict[str, str] = field(default_factory=dict)  # of the users' code


def perform(
    batches: Sequence[Batch], seconds: float, halt: Integers | None = None
) -> list[Outcome]:
    """Play for about `seconds`; trials that there was no time for come back unplayed."""
    deadline, room, outcomes, started = time.monotonic() + seconds, MAX_RESULT_BYTES, [], False
    for job, specs in batches:
        outcome, began, runner = Outcome(), time.monotonic(), None
        outcomes.append(outcome)
        for spec in specs:
            if started and (time.monotonic() > deadline or room < 0 or outcome.paused):
                outcome.unplayed.append(spec.number)
                continue
            started = True
            try:
                runner = runner or TrialRunner(job, spec.source, halt)
                result = runner.play(spec)
            except SpoolError:
                raise
            except Exception as error:
                outcome.failures.append(
                    str(error) if isinstance(error, HarlError) else describe_failure(error)
                )
                runner = None
                continue
            if isinstance(result, Paused):
                outcome.paused = result
            else:
                outcome.finished.append(result := _with_agent_saved(result, spec))
                room -= sum(len(part) for part in result if isinstance(part, bytes))
        outcome.seconds = time.monotonic() - began
        outcome.dependencies = job.files.dependencies.copy()
    return outcomes


def _with_agent_saved(trial: FinishedTrial, spec: TrialSpec) -> FinishedTrial:
    if not (trial.agent and spec.agent_file):
        return trial
    with writing(spec.agent_file, "wb") as file:
        file.write(trial.agent)
    return trial._replace(agent=None)
