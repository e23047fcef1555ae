"""What both kinds of planner share: how they advise, and how they are saved."""

from typing import ClassVar

import numpy as np

from harlcli.core.choice import best_actions
from harlcli.core.episode import Episode, Observation
from harlcli.core.heuristic import Heuristic
from harlcli.heuristics.planner.rewards import RewardStatistics
from harlcli.jit.struct import Arrays, Vector
from harlcli.jit.vector import where

PREFIX, ROWS = "planner.", ".rows"  # of its arrays in a saved agent


class Planner(Heuristic):
    saved: ClassVar[tuple[str, ...]]  # the fields that hold what it has learned

    rewards: RewardStatistics

    def __init__(self, actions: int) -> None:
        super().__init__()
        self.rewards = RewardStatistics(actions)

    def action_values(self, observation: Observation) -> Vector:
        """In training, it plans first."""
        raise NotImplementedError

    def scores(self, observation: Observation, q: Vector) -> Vector:
        return where(best_actions(self.action_values(observation), observation.allowed), 1.0, 0.0)

    def end_episode(self, episode: Episode) -> None:
        self.rewards.add_return(episode.total_reward)

    def state_dict(self) -> Arrays:
        """The tables are mostly empty, so only the rows that are not 0 are kept."""
        arrays = {}
        for name, array in self.snapshot().items():
            if name.split(".")[0] in self.saved:
                if array.ndim:
                    rows = np.flatnonzero(array.reshape(len(array), -1).any(axis=1))
                    arrays[PREFIX + name + ROWS], array = rows.astype(np.int32), array[rows]
                arrays[PREFIX + name] = array
        return arrays

    def load_state_dict(self, saved: Arrays) -> None:
        """An agent that had no planner, or one of the other kind, leaves this one new."""
        snapshot = self.snapshot()
        names = [name for name in snapshot if name.split(".")[0] in self.saved]
        if all(PREFIX + name in saved for name in names):
            for name in names:
                if snapshot[name].ndim:
                    snapshot[name][...] = 0
                    snapshot[name][saved[PREFIX + name + ROWS]] = saved[PREFIX + name]
                else:
                    snapshot[name] = saved[PREFIX + name]
            self.restore(snapshot)
