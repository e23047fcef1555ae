"""Prioritized sweeping (Moore and Atkeson, 1993) by small backups (van Seijen and Sutton, 2013)."""

import math
from collections.abc import Sequence
from typing import ClassVar, Literal

from pydantic import Field

from harlcli.agents.action_value import ActionValueAgent, Experience
from harlcli.agents.planning.counted_model import NONE, CountedModel
from harlcli.agents.planning.queue import PriorityQueue
from harlcli.agents.settings import ActionValueSettings
from harlcli.agents.td.traces import one_step_update
from harlcli.core.advice import Advice
from harlcli.core.choice import best_score
from harlcli.core.context import Context
from harlcli.core.episode import Observation
from harlcli.core.scenario import Dimension
from harlcli.errors import SettingError
from harlcli.features.settings import RepresentationSettings
from harlcli.features.tile_coder import TileCoder
from harlcli.features.tiles import TilesSettings
from harlcli.jit.struct import (
    Fixed,
    Floats,
    Table,
    zeros,
)
from harlcli.jit.vector import lane, padded, where
from harlcli.rates import Chance
from harlcli.settings import Weight, Whole

COARSE_STATES = 1000  # about as many as a continuous space is cut into by default


class PrioritizedSweepingSettings(ActionValueSettings):
    """Expected updates in a counted model, first where values have changed most. It needs a table,
    or tiles in one layer, which is then the default."""

    takes_action_potentials: ClassVar[bool] = False

    needs_table: ClassVar[bool] = True

    name: Literal["prioritized_sweeping"]
    alpha: Chance = Field(
        0.0, description="The least weight of a new outcome in the model; 1 keeps only the latest."
    )
    planning_steps: Whole = Field(
        50, ge=0, le=10**9, description="Updates of predecessors after each real step."
    )
    threshold: Weight = Field(1e-4, description="θ: smaller changes of value are not passed back.")

    @property
    def keeps_more_than_q(self) -> str:
        return "name"

    def default_tiling(self, dimensions: Sequence[Dimension]) -> RepresentationSettings:
        if not isinstance(usual := super().default_tiling(dimensions), TilesSettings):
            return usual
        tiles = min(max(round(COARSE_STATES ** (1 / len(dimensions))), 3), 100)
        return TilesSettings(name="tiles", tiles=tiles, layers=1)

    def build(self, context: Context, advice: Advice) -> PrioritizedSweeping:
        coder = context.representation
        if not isinstance(coder, TileCoder) or coder.active > 1:
            raise SettingError(
                "tiling",
                "`prioritized_sweeping` counts states; use `tabular`, or `tiles` with `layers: 1`",
            )
        return PrioritizedSweeping(self, context, advice)


class PrioritizedSweeping(ActionValueAgent):
    """Keeps Q(s, a) = r(s, a) + γ Σ p(s′|s, a)·U(s′) for every pair that it has tried, where U(s′)
    is the value of s′ as last passed back. So passing back a change costs one addition for each
    predecessor, however many successors that has."""

    actions: Fixed[int]
    model: CountedModel
    queue: PriorityQueue
    passed_back: Floats  # U; NaN until a state is seen
    masks: Table
    planning_steps: int
    threshold: float
    backups: int  # in this trial

    def __init__(
        self, given: PrioritizedSweepingSettings, context: Context, advice: Advice
    ) -> None:
        super().__init__(given, context, advice)
        states = len(self.q.weights)
        self.model, self.queue = CountedModel(states, self.actions), PriorityQueue(states)
        self.passed_back, self.masks = zeros(states), zeros((states, padded(self.actions)))
        self.planning_steps, self.threshold = given.planning_steps, given.threshold

    def learn(self, experience: Experience) -> None:
        left, reached = experience.observation, experience.next_observation
        state, successor = self.see(left), NONE if reached.terminal else self.see(reached)
        share = self.model.add(
            state * self.actions + experience.action, successor, self.alpha.value
        )
        target = self.target(experience, self.passed_back[max(successor, 0)])
        one_step_update(self.q, left.features, experience.action, target, share)
        self.prioritise(state)
        budget = self.backups + self.planning_steps
        while self.queue.size and self.backups < budget:
            self.pass_back(self.queue.pop())

    def pass_back(self, state: int) -> None:
        model, value = self.model, self.value(state)
        change, edge = self.gamma * (value - self.passed_back[state]), model.first_in[state]
        self.passed_back[state] = value
        while edge != NONE:
            earlier, action = divmod(model.pairs[edge], self.actions)
            row = self.q.weights[earlier]
            self.q.weights[earlier] += where(lane(row, action), model.chances[edge] * change, 0.0)
            self.prioritise(earlier)
            self.backups, edge = self.backups + 1, model.next_in[edge]

    def prioritise(self, state: int) -> None:
        priority = abs(self.value(state) - self.passed_back[state])
        if priority > self.threshold:
            self.queue.push(state, priority)

    def value(self, state: int) -> float:
        return best_score(self.q.weights[state], self.masks[state] > 0.0)

    def see(self, observation: Observation) -> int:
        state = int(observation.features[0])
        self.masks[state] = where(observation.allowed, 1.0, 0.0)
        if math.isnan(self.passed_back[state]):
            self.passed_back[state] = self.value(state)
        return state

    def reset_trial(self) -> None:
        self.model.clear()
        self.queue.clear()
        self.passed_back[:], self.backups = math.nan, 0
