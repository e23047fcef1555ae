"""The transitions that a model is fitted to."""

from harlcli.core.random import Random
from harlcli.jit.struct import Mask, Struct, Table, Vector, zeros
from harlcli.jit.vector import fill, lane, padded, where

CAPACITY = 2**14
STARTS = 64  # the latest episodes' first points that are kept
TERMINAL, REWARD = range(2)  # the lanes of an outcome
ENDING_TURNOVER = 0.1  # the chance that an ending gives up its place, as endings are rare


class Memory(Struct):
    """Once it is full, a new transition takes a random place."""

    count: int
    added: int
    points: Table  # each with its action
    next_points: Table
    outcomes: Table
    next_masks: Table
    episodes: int
    starts: Table

    def __init__(self, dimensions: int, actions: int) -> None:
        self.points, self.next_points = zeros((2, CAPACITY, padded(dimensions + 1)))
        self.outcomes, self.next_masks = zeros((CAPACITY, 2)), zeros((CAPACITY, padded(actions)))
        self.starts = zeros((STARTS, padded(dimensions + 1)))

    def clear(self) -> None:
        self.count, self.added, self.episodes = 0, 0, 0
        for table in (self.points, self.next_points, self.starts):
            fill(table, 0.0)
        fill(self.outcomes, 0.0)
        fill(self.next_masks, 0.0)

    def add_start(self, point: Vector) -> None:
        self.starts[self.episodes % STARTS] = point
        self.episodes += 1

    def add(
        self,
        left: Vector,
        reward: float,
        reached: Vector,
        terminal: bool,
        allowed: Mask,
        rng: Random,
    ) -> None:
        place = self.count
        if place == CAPACITY:
            place = rng.below(CAPACITY)
            if self.outcomes[place, TERMINAL] and rng.random() > ENDING_TURNOVER:
                place = rng.below(CAPACITY)
        self.count, self.added = min(self.count + 1, CAPACITY), self.added + 1
        self.points[place], self.next_points[place] = left, reached
        self.outcomes[place] = where(lane(self.outcomes[place], REWARD), reward, 1.0 * terminal)
        self.next_masks[place] = where(allowed, 1.0, 0.0)
