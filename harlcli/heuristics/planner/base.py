"""What both kinds of planner share: how they advise, and how they are saved."""

from typing import ClassVar

from harlcli.core.choice import best_actions
from harlcli.core.episode import Episode, Observation
from harlcli.core.heuristic import Heuristic
from harlcli.heuristics.planner.rewards import RewardStatistics
from harlcli.heuristics.planner.saving import pack, unpack
from harlcli.jit.struct import Arrays, Vector
from harlcli.jit.vector import where


class Planner(Heuristic):
    saved: ClassVar[tuple[str, ...]]  # the fields that hold what it has learned

    rewards: RewardStatistics

    def __init__(self, actions: int) -> None:
        super().__init__()
        self.rewards = RewardStatistics(actions)

    def action_values(self, observation: Observation) -> Vector:
        """After any planning that is due in this state."""
        raise NotImplementedError

    def scores(self, observation: Observation, q: Vector) -> Vector:
        return where(best_actions(self.action_values(observation), observation.allowed), 1.0, 0.0)

    def end_episode(self, episode: Episode) -> None:
        self.rewards.add_return(episode.total_reward)

    def state_dict(self) -> Arrays:
        fields = self.snapshot().items()
        return pack({name: array for name, array in fields if name.split(".")[0] in self.saved})

    def load_state_dict(self, saved: Arrays) -> None:
        unpack(saved, self)
