"""Advice from pheromone, and the local and global updates that lay it."""

import math
from typing import TYPE_CHECKING

import numpy as np

from harlcli.core.choice import TIE, best_actions, best_score, one_hot, sample
from harlcli.core.context import Context
from harlcli.core.episode import Episode, Observation, Transition
from harlcli.core.heuristic import Heuristic, no_advice
from harlcli.core.representation import largest_magnitude
from harlcli.core.scenario import Scenario
from harlcli.features.tile_coder import TileCoder
from harlcli.heuristics.pheromone.colony import Colony
from harlcli.heuristics.pheromone.links import AdditiveLinks, JointLinks
from harlcli.heuristics.pheromone.routes import Routes, absorb
from harlcli.heuristics.pheromone.table import PheromoneTable
from harlcli.heuristics.settings import BY_ACTIONS, tile_coder
from harlcli.jit.struct import Arrays, Fixed, Floats, Mask, TileRows, Vector, zeros
from harlcli.jit.vector import count, exp, first, lane, padded

if TYPE_CHECKING:
    from harlcli.heuristics.pheromone.settings import PheromoneSettings

GREEDY, PROPORTIONAL, SOFTMAX, VALUES = range(4)
USES = {"greedy": GREEDY, "proportional": PROPORTIONAL, "softmax": SOFTMAX}
NO_ACTION = -1  # what an episode's first link starts from
NO_ROUTE = -1


class Pheromone(Heuristic):
    has_values = True

    scenario: Scenario
    coder: TileCoder
    table: PheromoneTable
    links: AdditiveLinks
    routes: Routes
    colony: Colony
    use: Fixed[int]
    looks_ahead: Fixed[bool]
    rho: float
    initial: float
    local_updates: bool
    elitist: bool
    least: float
    most: float
    adapts_psi: Fixed[bool]
    active: bool  # from a success until the next failure
    last_key: np.uint64
    per_layer: float
    here: Vector  # P(x, ·) of the latest state
    latest: float  # P(x, a) of the latest pair
    futures: Floats
    future_tiles: TileRows

    def __init__(self, given: PheromoneSettings, context: Context) -> None:
        super().__init__()
        self.scenario, self.actions = context.scenario, context.scenario.actions
        self.coder = coder = tile_coder(context)
        links = JointLinks if given.links == "joint" else AdditiveLinks
        self.links = links(coder.rows, coder.active, self.actions)
        self.table = PheromoneTable(self.links.rows, self.actions)
        ranks = given.ranks if given.deposit == "ranked" else 1
        self.routes = Routes(ranks, context.max_steps, coder.active)
        self.colony = Colony(context.q, given.colony)
        self.use = USES[given.advice] if given.apply in BY_ACTIONS else VALUES
        self.looks_ahead, self.elitist = given.strategy == "forward", given.deposit != "ant_system"
        self.rho, self.initial, self.local_updates = given.rho, given.initial, given.local_updates
        self.least, self.most = given.bounds or (0.0, math.inf)
        self.adapts_psi = given.adaptive_psi
        self.per_layer, self.here = 1 / coder.layers, zeros(padded(self.actions))
        self.futures = zeros((1 + self.actions, coder.dimensions))
        self.future_tiles = zeros((1, coder.active), np.uint32)

    def begin_trial(self) -> None:
        self.table.reset(self.initial)
        self.links.clear()
        self.routes.clear()
        self.colony.reset()
        self.active = not self.training

    def begin_episode(self, observation: Observation) -> None:
        self.links.leave(observation.tiles, NO_ACTION)
        if self.colony.size > 1 and self.training:
            self.colony.change_turns()

    def scores(self, observation: Observation, q: Vector) -> Vector:
        allowed, rows = observation.allowed, self.links.arriving(observation.tiles)
        if not self.active:
            return no_advice(allowed)
        here = self.table.read(rows)
        self.here = here
        if self.use == VALUES:
            return no_advice(allowed)
        tau = self.ahead(here, observation) if self.looks_ahead else self.behind(here, observation)
        advice = self.choose(tau, allowed)
        return lead(tau, allowed) * advice if self.adapts_psi else advice

    def behind(self, here: Vector, observation: Observation) -> Vector:
        """τ(x_old, a_old, x, ·)"""
        # The link's first end is the same for every action, so it cannot change which is best.
        only_order_matters = self.use == GREEDY and not self.adapts_psi
        if self.links.joint or observation.step == 0 or only_order_matters:
            return here
        return 0.5 * (self.table.strength(self.routes.pair(observation.step - 1)) + here)

    def ahead(self, here: Vector, observation: Observation) -> Vector:
        """max over a′ of τ(x, ·, model(x, ·), a′)"""
        scenario, size, futures = self.scenario, self.coder.dimensions, self.futures
        # One array holds a copy of the state, and each action's outcome. That lets the compiler
        # see which parts of the physics the actions have in common.
        for d in range(size):
            futures[0, d] = observation.state[d]
        for action in range(scenario.actions):
            for d in range(size):
                futures[1 + action, d] = futures[0, d]
            scenario.step(futures[1 + action], action, self.rng)
        beyond = here.copy()
        for action in range(scenario.actions):
            future = futures[1 + action]
            self.future_tiles[0] = self.coder.encode(future)
            rows = self.links.between(observation.tiles, action, self.future_tiles[0])
            there = self.table.read(rows)
            beyond[action] = best_score(there, scenario.allowed(future))
        if self.links.joint:
            return beyond
        return 0.5 * (here + beyond)

    def choose(self, tau: Vector, allowed: Mask) -> Vector:
        if self.use == GREEDY or not self.training:
            return self.advise_best(tau, allowed)
        if count(best_actions(tau, allowed)) == count(allowed):
            return no_advice(allowed)
        if self.use == SOFTMAX:
            tau = exp((tau - best_score(tau, allowed)) * self.table.level)
        return one_hot(sample(tau, allowed, self.rng), allowed)

    def values(self, observation: Observation, scores: Vector) -> Vector:
        """P(x, ·) / layers"""
        return self.here * self.table.level * self.per_layer if self.active else scores

    def after_select(self, observation: Observation, action: int) -> None:
        key = np.uint64(action + 1)
        for d in range(self.coder.dimensions):
            key = absorb(key, observation.state[d])
        came_from = self.last_key if self.links.joint and observation.step > 0 else np.uint64(0)
        rows = self.links.arrived(observation.tiles)
        self.routes.record(observation.step, rows, action, key + np.uint64(3) * came_from)
        self.links.leave(observation.tiles, action)
        self.last_key, self.latest = key, self.here[action]

    def observe(self, transition: Transition) -> None:
        if transition.observation.step > 0:
            self.update_locally(transition.observation.step - 1)

    def update_locally(self, now: int) -> None:
        """Pull the weaker of the links at step `now` toward their difference."""
        if not (self.active and self.local_updates):
            return
        rho, joint = self.rho, self.links.joint
        before = now if joint else max(now - 1, 0)
        # Additive links share their middle, so their difference is half that of their far ends.
        gap = (self.latest - self.table.strength(self.routes.pair(before))) * (
            1.0 if joint else 0.5
        )
        gain = (1.0 - rho) * self.per_layer * abs(gap)
        # Either is as likely to be the weaker, so a branch would be unpredictable.
        weaker = now + 1 - (gap > TIE * self.latest) * (now + 1 - before)
        self.table.blend(self.routes.pair(weaker), rho, gain)
        middle = self.routes.pair(now)
        self.table.blend(middle, rho if joint else rho * rho, 0.0 if joint else rho * gain)

    def end_episode(self, episode: Episode) -> None:
        self.update_locally(episode.steps - 1)
        if episode.success or self.active:
            self.update_globally(episode)
        self.active = episode.success

    def update_globally(self, episode: Episode) -> None:
        routes = self.routes
        self.table.evaporate(self.rho)
        latest = NO_ROUTE
        if episode.success:
            routes.finish(episode.steps, episode.total_reward)
            latest = routes.rank_current()
        for place in range(routes.ranks + 1):
            ranked = self.elitist and place < routes.ranked
            if ranked or place == latest:
                self.lay(place, 1.0 - place / routes.ranks if ranked else 1.0)
        if self.most < math.inf:
            self.table.hold_within(self.least, self.most)

    def lay(self, place: int, share: float) -> None:
        routes = self.routes
        amount = share / (routes.cost(place) * self.table.level)
        for step in range(routes.order[place], routes.order[place] + routes.sizes[place]):
            self.table.deposit(routes.stored(step), amount)

    def largest_weight(self) -> float:
        return largest_magnitude(self.colony.resting)

    @property
    def needs_history(self) -> bool:
        return not self.looks_ahead and (self.links.joint or self.adapts_psi)

    def state_dict(self) -> Arrays:
        pheromone = self.table.stored[:, : self.actions] * self.table.level
        if isinstance(self.links, JointLinks):
            used = np.flatnonzero(self.links.owners)
            return {
                "link_pheromone": pheromone[used],
                "link_rows": used,
                "link_keys": self.links.owners[used],
            }
        return {"pheromone": pheromone}

    def load_state_dict(self, saved: Arrays) -> None:
        self.colony.resting[...] = np.tile(self.colony.q.weights, (self.colony.size - 1, 1))
        table = self.table.stored[:, : self.actions]
        if isinstance(self.links, JointLinks) and "link_rows" in saved:
            table[saved["link_rows"]] = saved["link_pheromone"]
            self.links.owners[saved["link_rows"]] = saved["link_keys"]
        elif not self.links.joint and "pheromone" in saved:
            table[...] = saved["pheromone"]


def lead(tau: Vector, allowed: Mask) -> float:
    """How far the strongest link is ahead of the second, from 0 to 1."""
    strongest = best_score(tau, allowed)
    others = allowed & ~lane(tau, first((tau >= strongest) & allowed))
    return 1.0 - best_score(tau, others) / strongest
