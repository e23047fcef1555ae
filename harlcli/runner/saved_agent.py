"""A saved agent, to be asked about single observations."""

import copy
import itertools
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harlcli.config.schema import MAX_EPISODES
from harlcli.core.agent import Trainable
from harlcli.core.episode import RUNNING, Observation
from harlcli.core.random import Random
from harlcli.errors import InputError
from harlcli.jit.compiler import compiled
from harlcli.runner.evaluation import evaluation_job
from harlcli.runner.replay import Replay, Trajectory
from harlcli.runner.trial_runner import TrialRunner, TrialSpec
from harlcli.store.run import RunDirectory
from harlcli.usercode.plugins import CallbackError, kept_failure


class _FirstOfEquals(Random):
    """Breaks ties without chance, so that asking twice gives one answer."""

    def random(self) -> float:
        return 0.0


def _lazily(part: Trainable, method: str) -> Callable[[], None]:
    """Compiled when it is first called, which may be never."""
    kernel = cache(lambda: compiled(part, method)[0])
    return lambda: kernel()()


class SavedAgent:
    """The very agent that `harl eval` plays, with the caller in the place of the episode loop."""

    def __init__(self, run: RunDirectory, trial: int = 1, advice: bool = True) -> None:
        self.arrays = run.agent(trial)
        """What was saved: `weights` and `tiling`, and for some agents more."""
        self._spec = spec = TrialSpec.of_agent(trial, self.arrays)
        self._runner = TrialRunner(evaluation_job(run, MAX_EPISODES, advice), spec.source)
        with self._runner.begun(spec):
            self._scenario, self._agent = self._runner.trial.scenario, self._runner.trial.agent
        self._agent.rng = _FirstOfEquals()
        self.is_advised = self._runner.config.heuristic.advises_saved_agents
        self.needs_history = self._agent.needs_history
        """Whether it acts on the episode so far, and so needs `begin_episode`."""
        self._step: int | None = None  # until `begin_episode`, each step is a first one

    def begin_episode(self) -> None:
        """Call it after each reset, and then `act` once for each observation."""
        self._runner.forget_episode()
        self._step = 0

    def values(self, observation: Any) -> NDArray[np.float64]:
        """Q of each action; for `ahc`, an order of preference."""
        return self._agent.values(self._observe(observation, None))[: self._scenario.actions]

    def act(self, observation: Any, mask: Any = None) -> Any:
        """The greedy action among those that `mask` allows, as the environment takes it; the
        first of them if they tie."""
        if self.needs_history and self._step is None:
            raise InputError(
                "this agent's advice depends on the episode so far; call `begin_episode()` before "
                "each episode, and then `act` once for each observation, in order"
            )
        if mask is None and isinstance(observation, dict):
            mask = observation.get("action_mask")
        if mask is None and self._scenario.needs_masks:
            raise InputError(
                "this agent was trained with action masks, and knows nothing of the actions that "
                'they forbid; give one, as in `act(observation, info["action_mask"])`'
            )
        observed = self._observe(observation, mask)
        try:
            with np.errstate(over="ignore"):  # random numbers wrap round on purpose
                if observed.step == 0:
                    self._agent.begin_episode(observed)
                action = self._select(observed)
        except CallbackError:
            raise kept_failure(self._agent) from None
        if self._step is not None:
            self._step += 1
        return copy.deepcopy(self._scenario.action_choices[action])

    @cached_property
    def _select(self) -> Callable[[Observation], int]:
        for part in self._agent.parts:
            if part.slow_methods:
                vars(part).update({name: _lazily(part, name) for name in part.slow_methods})
        return self._agent.select

    def play(self, episodes: int) -> list[Trajectory]:
        """The first episodes that `harl eval` would play, step by step."""
        return list(itertools.islice(Replay(self._runner.job, self._spec), episodes))

    def _observe(self, observation: Any, mask: Any) -> Observation:
        scenario = self._scenario
        try:
            state = scenario.state_of(observation)
        except (ValueError, TypeError, LookupError) as error:
            raise InputError(
                f"{observation!r:.80} is not an observation of this scenario: {error}"
            ) from None
        if np.isnan(state).any():
            raise InputError("the observation holds a NaN")
        for (low, high, _, is_category), value in zip(scenario.dimensions, state, strict=True):
            if is_category and not low <= value <= high:
                raise InputError(f"the observation's {value:g} is not one of {low:g} to {high:g}")
        allowed = scenario.allowed(state)
        if mask is not None:
            try:
                allowed[: scenario.actions] = scenario.allowed_by(mask)
            except ValueError as error:
                raise InputError(str(error)) from None
        if not allowed.any():
            raise InputError("the mask allows no action")
        return self._agent.observer.observe(state, allowed, self._step or 0, RUNNING)
