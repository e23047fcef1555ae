"""The shortest swing-ups, where no affordable grid of values is fine enough.

The search goes breadth first, and at each depth keeps only the most energetic state in each cell
of a grid. What it finds are real paths, so the true optimum is no longer.
"""

import math

import numpy as np

from harlcli.core.episode import TERMINATED
from harlcli.core.random import Random
from harlcli.core.scenario import Scenario
from harlcli.jit.compiler import compiled
from harlcli.jit.struct import Fixed, Floats, Integers, Struct, zeros
from harlcli.scenarios import acrobot, mountain_car


class Search(Struct):
    scenario: Scenario
    rng: Random
    size: Fixed[int]  # of a state
    bins: int  # per dimension
    low: Floats
    high: Floats
    state: Floats
    frontier: Floats  # states, end to end
    kept: Floats  # the next frontier
    count: int  # of states kept
    energies: Floats
    filled: Integers  # the cell of each state kept
    places: Integers  # per cell, where its state is kept, from 1; or 0
    depth: int
    highest: float  # energy at this depth
    least_share: float  # of that; states with less are dropped

    def __init__(self, scenario: Scenario, bins: int, least_share: float) -> None:
        size = len(scenario.dimensions)
        super().__init__(scenario=scenario, rng=Random(), size=size, bins=bins, state=zeros(size))
        self.low, self.high = np.array([side[:2] for side in scenario.dimensions]).T.copy()
        self.least_share, cells = least_share, bins**size
        self.frontier, self.kept = zeros(cells * size), zeros(cells * size)
        self.energies = zeros(cells)
        self.filled, self.places = zeros(cells, np.int32), zeros(cells, np.int32)

    def shortest(self, start: Floats) -> int:
        self.state[:] = start
        compiled(self, "solve")[0]()
        return self.depth

    def energy(self) -> float:
        raise NotImplementedError

    def solve(self) -> None:
        """Leaves in `depth` the length of the shortest path found from `state`."""
        self.depth, arrived = 0, False
        self.keep()
        while not arrived:
            self.depth += 1
            for place in range(self.advance()):
                for action in range(self.scenario.actions):
                    for d in range(self.size):
                        self.state[d] = self.frontier[place * self.size + d]
                    arrived |= self.scenario.step(self.state, action, self.rng)[1] == TERMINATED
                    self.keep()
        self.advance()

    def keep(self) -> None:
        cell, energy = 0, self.energy()
        self.highest = max(self.highest, energy)
        if energy < self.least_share * self.highest:
            return
        for d in range(self.size):
            share = (self.state[d] - self.low[d]) / (self.high[d] - self.low[d])
            cell = cell * self.bins + min(int(share * self.bins), self.bins - 1)
        if not self.places[cell]:
            self.filled[self.count], self.energies[self.count] = cell, -math.inf
            self.count += 1
            self.places[cell] = self.count
        place = self.places[cell] - 1
        if energy > self.energies[place]:
            self.energies[place] = energy
            for d in range(self.size):
                self.kept[place * self.size + d] = self.state[d]

    def advance(self) -> int:
        """Make the kept states the frontier; returns how many they are."""
        count, self.count, self.highest = self.count, 0, 0.0
        for place in range(count):
            self.places[self.filled[place]] = 0
        for number in range(count * self.size):
            self.frontier[number] = self.kept[number]
        return count


class CarSearch(Search):
    def energy(self) -> float:
        """Summing roots favours a car that swings on every axis."""
        total = 0.0
        for d in range(0, self.size, 2):
            height = (1 + math.sin(3 * self.state[d])) / 3
            total += math.sqrt(self.state[d + 1] ** 2 / 2 + mountain_car.GRAVITY * height)
        return total


class AcrobotSearch(Search):
    def energy(self) -> float:
        angle1, angle2, speed1, speed2 = self.state[0], self.state[1], self.state[2], self.state[3]
        bend = math.cos(angle2)
        motion: float = (3.5 + bend) * speed1**2 + (2.5 + bend) * speed1 * speed2 + 1.25 * speed2**2
        return (
            motion + acrobot.GRAVITY * (4 - 3 * math.cos(angle1) - math.cos(angle1 + angle2))
        ) / 2
