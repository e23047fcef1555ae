"""Any environment that publishes its transition table, as Gymnasium's toy-text ones do."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from harlcli.core.random import Random
from harlcli.errors import SettingError
from harlcli.jit.struct import Floats, Integers, Mask, Table
from harlcli.jit.vector import padded
from harlcli.scenarios.gym.description import describe
from harlcli.scenarios.gym.environment import Environment
from harlcli.scenarios.gym.settings import TransitionTableSettings
from harlcli.usercode.sources import Sources

MAX_PLANNING_WORK = 10**8  # outcomes × time limit; past it the optimum is left unknown


class TransitionTable(Environment):
    """State: the environment's state number. The outcomes of state s and action a are entries
    `first_outcome[s·actions + a]` up to the next pair's first."""

    first_outcome: Integers
    cumulative: Floats  # chance of this outcome or an earlier one of its pair
    next_states: Floats
    rewards: Floats
    endings: Integers
    start_states: Floats
    start_cumulative: Floats
    masks: Table

    def __init__(self, given: TransitionTableSettings, sources: Sources) -> None:
        described = describe(given.bridged, sources, _tabulate)
        super().__init__(given, described)
        arrays, best_return = described.extra
        for name, array in arrays.items():
            setattr(self, name, array)
        if self.score == "return":
            self.optimum = best_return

    def start(self, state: Floats, rng: Random) -> None:
        state[0] = self.start_states[draw(self.start_cumulative, 0, len(self.start_states), rng)]

    def step(self, state: Floats, action: int, rng: Random) -> tuple[float, int]:
        pair = int(state[0]) * self.actions + action
        outcome = draw(self.cumulative, self.first_outcome[pair], self.first_outcome[pair + 1], rng)
        state[0] = self.next_states[outcome]
        return self.rewards[outcome], int(self.endings[outcome])

    def allowed(self, state: Floats) -> Mask:
        return self.masks[int(state[0])] > 0.0  # type: ignore[no-any-return]


def draw(cumulative: Floats, low: int, end: int, rng: Random) -> int:
    """An index in [low, end), by bisecting its cumulative chances."""
    high, chance = end - 1, rng.random()
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if chance < cumulative[middle] else (middle + 1, high)
    return low


def _require_table(env: Any) -> None:
    core, space = env.unwrapped, env.observation_space
    published = hasattr(core, "P") and hasattr(core, "initial_state_distrib")
    if not published or not isinstance(space, gymnasium.spaces.Discrete) or space.start != 0:
        problem = "does not publish `P` and `initial_state_distrib` over states numbered from 0"
    elif getattr(core, "fickle_passenger", False) or (env.spec and env.spec.additional_wrappers):
        problem = "behaves in ways that its transition table leaves out"
    else:
        return
    raise SettingError("scenario.id", f"{problem}; use `name: gymnasium`")


def _tabulate(env: Any, time_limit: int) -> tuple[dict[str, NDArray[Any]], float]:
    """The scenario's arrays, and the best expected return."""
    _require_table(env)
    core, states, actions = env.unwrapped, int(env.observation_space.n), int(env.action_space.n)
    first_action = int(env.action_space.start)
    try:
        pairs = [core.P[s][first_action + a] for s in range(states) for a in range(actions)]
        chances, next_states, rewards, endings = np.array(
            [o for pair in pairs for o in pair], float
        ).T.copy()
        starts = np.asarray(core.initial_state_distrib, float).reshape(states)
    except (LookupError, TypeError, ValueError) as error:
        raise SettingError(
            "scenario.id", f"its transition table is incomplete: {error!r}"
        ) from None
    sizes = [len(pair) for pair in pairs]
    pair_of = np.repeat(np.arange(len(pairs)), sizes)
    totals = np.append(np.bincount(pair_of, chances, len(pairs)), starts.sum())
    if not (
        np.allclose(totals, 1)
        and np.isfinite(rewards).all()
        and np.isin(next_states, range(states)).all()
    ):
        raise SettingError(
            "scenario.id", "its table needs chances that sum to 1, finite rewards and known states"
        )
    masks = np.zeros((states, padded(actions)))
    for state in range(states):
        mask = core.action_mask(state) if hasattr(core, "action_mask") else 1
        masks[state, :actions] = mask if np.any(mask) else 1

    values = np.zeros(states)  # by backward induction over the time limit
    plannable = len(chances) * time_limit <= MAX_PLANNING_WORK
    for _ in range(time_limit if plannable else 0):
        outcomes = chances * (rewards + (1 - endings) * values[next_states.astype(int)])
        q = np.bincount(pair_of, outcomes).reshape(states, actions)
        before, values = values, np.where(masks[:, :actions] > 0, q, -np.inf).max(axis=1)
        if np.array_equal(before, values):
            break
    return {
        "first_outcome": np.cumsum([0, *sizes]),
        "cumulative": np.concatenate(
            [np.cumsum([o[0] for o in pair], dtype=float) for pair in pairs]
        ),
        "next_states": next_states,
        "rewards": rewards,
        "endings": endings.astype(np.int64),
        "start_states": np.flatnonzero(starts).astype(float),
        "start_cumulative": np.cumsum(starts[starts != 0]),
        "masks": masks,
    }, float(starts @ values) if plannable else np.nan
