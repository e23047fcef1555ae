"""What the two scenarios that start from a Gymnasium environment have in common."""

from typing import Any

import numpy as np

from harlcli.core.episode import TERMINATED, TRUNCATED, Episode
from harlcli.core.scenario import Scenario
from harlcli.jit.struct import Floats
from harlcli.scenarios.gym.description import Description
from harlcli.scenarios.gym.settings import EnvironmentSettings

ON_REPORT, ON_TERMINATION, ON_SURVIVAL, ON_REWARD, ON_RETURN, ON_GOAL = range(6)
RULES = {"terminated": ON_TERMINATION, "survived": ON_SURVIVAL, "rewarded": ON_REWARD}
KNOWN_RULES = {
    **dict.fromkeys(("mountaincar", "acrobot", "cliffwalking", "taxi"), ON_TERMINATION),
    **dict.fromkeys(("blackjack", "lunarlander"), ON_REWARD),
    "cartpole": ON_SURVIVAL,
    "frozenlake": ON_GOAL,
}
SHORTEST_PATH_TASKS = ("mountaincar", "acrobot", "cliffwalking", "taxi")
SCORED_BY_STEPS = ("MountainCar-", "Acrobot-")


class Environment(Scenario):
    """Success comes from the config, from a known environment's rule, or from `is_success`."""

    rule: int
    least_return: float
    goals: Floats
    has_reported: bool  # whether any `info` of this trial has had `is_success`
    reported: bool  # its latest value in this episode

    def __init__(self, given: EnvironmentSettings, described: Description) -> None:
        actions, dimensions = described.actions, described.observations.dimensions
        super().__init__(len(actions.choices), dimensions, described.time_limit)
        self.given, self.described = given.bridged, described
        self.first_action, self.action_choices = actions.first, actions.choices
        self.has_binned_actions = bool(actions.bins)
        self.reward_threshold = described.reward_threshold
        self.goals = np.array(described.goals, float)
        if not isinstance(given.success, str):
            self.rule, self.least_return = ON_RETURN, given.success
        elif given.success == "auto":
            self.rule = KNOWN_RULES.get(described.known_as, ON_REPORT)
        else:
            self.rule = RULES[given.success]
        by_steps = described.known_as and described.id.startswith(SCORED_BY_STEPS)
        default_score = "steps" if by_steps else "return"
        self.score = default_score if given.score == "auto" else given.score
        self.shortest_path = described.known_as in SHORTEST_PATH_TASKS
        self.defines_success = self.rule != ON_REPORT

    def knows_success(self) -> bool:
        return self.rule != ON_REPORT or self.has_reported

    def successes(self, ended_early: Any, returns: Floats) -> Any:
        by_return = returns >= self.least_return
        rules = {ON_TERMINATION: ended_early, ON_SURVIVAL: ~ended_early, ON_RETURN: by_return}
        return rules.get(self.rule, np.nan)

    def succeeded(self, state: Floats, episode: Episode) -> bool:
        terminated = episode.ending == TERMINATED
        if self.rule == ON_TERMINATION:
            return terminated
        if self.rule == ON_SURVIVAL:
            return episode.ending == TRUNCATED
        if self.rule == ON_REWARD:
            return terminated and episode.reward > 0.0
        if self.rule == ON_RETURN:
            return episode.total_reward >= self.least_return
        if self.rule == ON_GOAL:
            at_goal = False
            for goal in range(len(self.goals)):
                at_goal |= state[0] == self.goals[goal]
            return at_goal
        return self.reported
