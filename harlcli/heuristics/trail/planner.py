"""Trail where states can be counted: real-time search in a learned model, akin to LRTA*.

1. The model holds where each tried action led and what it cost. A visited state's cost to go starts
   at 0. Ending the episode costs what its reward falls short of the best final reward so far, or of
   0 if that is more. An action that leaves the state unchanged is ruled out there.
2. An untried action is free, unless it has always shifted the state by the same amount and that
   shift leads to a visited state. It is then assumed to go there, at the least step cost seen.
3. Each step backs up the current state. If that changes it, trail follows the cheapest actions
   through the model, backing up each state, until nothing changes. Unused backups carry over.
4. It advises the action with the least cost to go.
"""

from harlcli.core.choice import one_hot_best
from harlcli.core.episode import Episode, Observation, Transition
from harlcli.core.heuristic import no_advice
from harlcli.core.scenario import Scenario
from harlcli.heuristics.trail.base import Trail
from harlcli.heuristics.trail.model import END, OUT_OF_RANGE, TransitionModel
from harlcli.jit.struct import Arrays, Vector

BACKUPS = 16  # simulated ones that each real step pays for
LONGEST_ROLLOUT = 100


class RealTimePlanner(Trail):
    """Falls silent when a move has a second outcome, or an episode fails with nothing new tried."""

    model: TransitionModel
    cell: int  # the latest
    credit: int  # backups paid for and not yet made
    tried_something: bool  # in this episode

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.model = TransitionModel(scenario)

    def reset(self) -> None:
        self.model.clear()
        self.credit, self.tried_something = 0, False

    def begin_episode(self, observation: Observation) -> None:
        self.cell = self.model.cell(observation.state)
        self.silent |= self.cell == OUT_OF_RANGE and self.training

    def learn_step(self, transition: Transition) -> None:
        model, left, reached = self.model, self.cell, transition.next_observation
        self.cell = END if reached.terminal else model.cell(reached.state)
        if self.cell == OUT_OF_RANGE:
            self.silent = True
            return
        self.tried_something |= not model.is_tried(left, transition.action)
        self.silent |= not model.record(left, transition.action, transition.reward, self.cell)

    def route_scores(self, observation: Observation) -> Vector:
        model, allowed = self.model, observation.allowed
        cell = self.cell if self.training else model.cell(observation.state)
        if observation.terminal or not (self.training or model.is_visited(cell)):
            return no_advice(allowed)
        if self.training:
            if not model.is_visited(cell):
                for action in range(model.actions):
                    model.open(cell, action, allowed[action])
            self.plan(cell)
        values = no_advice(allowed).copy()
        for action in range(model.actions):
            values[action] = -model.action_cost(cell, action, self.step_cost)[0]
        if self.training:  # among equals it still picks one, which keeps Q from interfering
            return one_hot_best(values, allowed, self.rng)
        return self.advise_best(values, allowed)

    def plan(self, cell: int) -> None:
        """Roll out the cheapest route, backing up on the way, until a rollout changes nothing."""
        model, credit = self.model, self.credit + BACKUPS
        ahead, changed = model.back_up(cell, self.step_cost)
        while changed and credit > 0:
            changed, stop = False, max(credit - LONGEST_ROLLOUT, 0)
            while ahead >= 0 and credit > stop:
                ahead, moved = model.back_up(ahead, self.step_cost)
                changed, credit = changed or moved, credit - 1
            ahead, moved = model.back_up(cell, self.step_cost)
            changed, credit = changed or moved, credit - 1
        self.credit = credit

    def learn_episode(self, episode: Episode) -> None:
        self.silent = not episode.success and not self.tried_something
        self.tried_something = False

    def own_arrays(self) -> Arrays:
        return self.model.state_dict()

    def load_own_arrays(self, saved: Arrays) -> bool:
        fits = self.model.load_state_dict(saved)
        if fits and not self.training and not saved["silent"]:
            self.model.settle()
        return fits
