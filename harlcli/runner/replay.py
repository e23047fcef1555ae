"""Plays a run's trials or saved agents again, and records each step."""

import copy
import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harlcli.core.scenario import Scenario
from harlcli.core.trial import RETURN, STEPS, SUCCESS
from harlcli.errors import InputError
from harlcli.jit.struct import Arrays, zeros
from harlcli.runner.evaluation import evaluation_job
from harlcli.runner.job import Job
from harlcli.runner.plan import plan_of
from harlcli.runner.recording import agent_for, source_arrays, source_runs
from harlcli.runner.trial_runner import TrialRunner, TrialSpec
from harlcli.store.discovery import owner
from harlcli.store.run import RunDirectory


class Trajectory(NamedTuple):
    """One episode, step by step."""

    number: int
    states: NDArray[np.float64]  # the first to the last, so one more than the actions
    actions: NDArray[np.int64]
    total_reward: float
    success: bool | None  # None where nothing says
    state_dict: Arrays  # what the agent knew at its end


class Replay:
    """One trial, an episode at a time."""

    def __init__(self, job: Job, spec: TrialSpec) -> None:
        self.runner, self.spec = TrialRunner(job, spec.source), spec
        self.scenario: Scenario = self.runner.trial.scenario

    @classmethod
    def of_training(cls, run: RunDirectory, trial: int) -> Replay:
        """The very episodes that the trial played, since its seeds fix them."""
        plan = plan_of(run)
        if not 1 <= trial <= plan.config.trials:
            raise InputError(f"{run.path}: has trials 1 to {plan.config.trials}, not {trial}")
        source = source_arrays(source_runs(plan, owner(run.path)), trial)
        return cls(plan.job, TrialSpec(trial, source, agent_for(plan.start, trial)))

    @classmethod
    def of_agent(cls, run: RunDirectory, trial: int, advice: bool = True) -> Replay:
        """The trial's saved agent, playing greedily."""
        return cls(evaluation_job(run, 1, advice), TrialSpec.of_agent(trial, run.agent(trial)))

    def __iter__(self) -> Iterator[Trajectory]:
        return self.only(itertools.count(1))

    def first(self) -> Trajectory:
        (trajectory,) = self.only([1])
        return trajectory

    def only(self, numbers: Iterable[int]) -> Iterator[Trajectory]:
        """The episodes with these rising numbers; those in between pass at full speed."""
        trial = self.runner.trial
        trial.path = zeros((trial.max_steps + 1) * (trial.dimensions + 1))
        with self.runner.begun(self.spec), self.scenario.opened():
            for number in numbers:
                if trial.finished():
                    return
                while trial.episodes < number and not trial.finished():
                    row = self.runner.advance(episodes=int(number))[-1]
                path = trial.path.reshape(-1, trial.dimensions + 1)[: int(row[STEPS]) + 1]
                yield Trajectory(
                    number=trial.episodes,
                    states=path[:, :-1].copy(),
                    actions=path[:-1, -1].astype(np.int64),
                    total_reward=float(row[RETURN]),
                    success=None if np.isnan(row[SUCCESS]) else bool(row[SUCCESS]),
                    state_dict=copy.deepcopy(trial.state_dict()),
                )
