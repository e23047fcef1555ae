"""Trail where states cannot be counted: push away from the start, and later toward the goal.

1. `effects` finds each action's push at the start of a trial.
2. `outward` advises the push that leads furthest from the episode's first state. Each dimension's
   distance is divided by its recent squared distances, to make the dimensions comparable.
3. `cost_to_go` learns from successes, and in time overrules that where it promises enough.
4. `monitors` tells when an episode has stalled. The rest of it then gets no advice.
"""

import numpy as np

from harlcli.core.choice import one_hot, one_hot_best
from harlcli.core.episode import Episode, Observation, Transition
from harlcli.core.heuristic import no_advice
from harlcli.core.scenario import Scenario
from harlcli.features.tile_coder import TileCoder
from harlcli.heuristics.trail.base import Trail
from harlcli.heuristics.trail.cost_to_go import CostToGo
from harlcli.heuristics.trail.effects import NO_PROBE, ActionEffects
from harlcli.heuristics.trail.monitors import FailureMonitor, StallDetector
from harlcli.heuristics.trail.outward import OutwardPrior
from harlcli.jit.struct import Arrays, Fixed, Floats, TileRows, Vector, zeros

SUCCESSES_BEFORE_COSTS = 10  # until then, the prior advises alone
PRIOR_BONUS = 3.0  # steps that another push must promise to save, to overrule the prior


class SwingUp(Trail):
    """Falls silent when steps differ in cost, the state has no inertia, or many episodes fail."""

    needs_equal_costs: Fixed[bool] = True
    coder: TileCoder
    effects: ActionEffects
    prior: OutwardPrior
    costs: CostToGo
    failures: FailureMonitor
    stalls: StallDetector
    pushed: Floats
    pushed_tiles: TileRows

    def __init__(self, scenario: Scenario, coder: TileCoder, max_steps: int) -> None:
        super().__init__()
        self.coder, self.effects = coder, ActionEffects(scenario)
        self.prior = OutwardPrior(coder.dimensions)
        self.costs = CostToGo(coder.rows, coder.active, max_steps)
        self.failures, self.stalls = FailureMonitor(), StallDetector(coder.rows)
        self.pushed = zeros(coder.dimensions)
        self.pushed_tiles = zeros((scenario.actions, coder.active), np.uint32)

    def reset(self) -> None:
        self.effects.clear()
        self.costs.clear()
        self.failures.clear()
        self.stalls.clear()

    def begin_episode(self, observation: Observation) -> None:
        self.prior.set_home(observation.state)
        self.stalls.begin_episode()
        if self.training and not (self.silent or self.effects.are_known()):
            self.effects.begin_episode(observation.state)

    def learn_step(self, transition: Transition) -> None:
        left, reached = transition.observation, transition.next_observation
        self.costs.visit(left.step, left.tiles)
        if not self.effects.are_known():
            self.effects.observe(reached.state, transition.action, reached.step)
            if self.effects.are_known():
                self.silent |= not self.effects.conclude(self.coder.scale)

    def route_scores(self, observation: Observation) -> Vector:
        allowed = observation.allowed
        outward = self.prior.follow(observation.state, self.effects.pushes)
        if not self.effects.are_known():
            probe = self.effects.next_probe()
            may_probe = self.training and probe != NO_PROBE and allowed[probe]
            return one_hot(probe, allowed) if may_probe else no_advice(allowed)
        self.stalls.enter(observation.tiles, self.failures.patience())
        if self.stalls.stalled:
            return no_advice(allowed)
        scores = one_hot_best(outward, allowed, self.rng)
        if self.failures.successes >= SUCCESSES_BEFORE_COSTS:
            savings = self.savings(observation) + PRIOR_BONUS * scores
            scores = one_hot_best(savings, allowed, self.rng)
        return scores

    def savings(self, observation: Observation) -> Vector:
        """How many steps each action's push would save, by the learned costs to go."""
        effects, savings = self.effects, self.effects.real_actions.copy()
        for action in range(effects.actions):
            for d in range(effects.dimensions):
                self.pushed[d] = observation.state[d] + effects.pushes[d][action]
            self.pushed_tiles[action] = self.coder.encode(self.pushed)
        for action in range(effects.actions):
            savings[action] = self.costs.saving(observation.tiles, self.pushed_tiles[action])
        return savings

    def learn_episode(self, episode: Episode) -> None:
        self.failures.add(episode, self.stalls.stalled)
        self.silent = self.failures.is_poor()
        if episode.success:
            self.costs.learn(episode.steps)

    @property
    def needs_history(self) -> bool:
        return not self.silent

    def own_arrays(self) -> Arrays:
        return {"field": self.costs.to_go, **self.effects.snapshot(), **self.failures.snapshot()}

    def load_own_arrays(self, saved: Arrays) -> bool:
        if "field" not in saved:
            return False
        self.costs.to_go[:] = saved["field"]
        self.effects.restore(dict(saved))
        self.failures.restore(dict(saved))
        return True
