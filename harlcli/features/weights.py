"""Weights over tiles, with exact eligibility traces, at O(layers) a step."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from harlcli.core.representation import ActionValues
from harlcli.jit.struct import Integers, Mask, Table, Tiles, Vector, zeros
from harlcli.jit.vector import count, fill, fma, gather, padded, where

FOLD_BELOW = 1e-6  # θ̃ and S·ê cancel by up to its inverse, which costs six of sixteen digits
NEGLIGIBLE_TRACE = 2e-12


class LazyWeights(ActionValues):
    """Holds θ = θ̃ + S·ê and e = g·ê.

    Decaying every trace changes only g, and moving every weight along its trace changes only S.
    When g gets small, `fold` brings the live rows up to date and starts again from g = 1, S = 0.
    """

    weights: Table  # θ̃
    scaled: Table  # ê
    fade: float = 1.0  # g
    credit: float  # S
    live: Integers  # the rows that have a trace, in its first `live_count` places
    live_count: int
    is_live: Integers
    active: int  # rows that a state activates

    def __init__(self, rows: int, active: int, actions: int) -> None:
        self.active, self.actions = active, actions
        both = zeros((rows, 2, padded(actions)))  # a row's weights and traces share a cache line
        self.weights, self.scaled = both[:, 0], both[:, 1]
        self.live = zeros(rows + 1, np.uint32)
        self.is_live = zeros(rows, np.uint8)

    def reset(self, value: float) -> None:
        self.decay_traces(0.0)
        fill(self.weights, value / self.active)

    def dense(self) -> NDArray[np.float64]:
        with np.errstate(all="ignore"):  # the weights may have diverged
            weights = self.weights + self.credit * self.scaled if self.credit else self.weights
        return weights[:, : self.actions]

    def load(self, weights: NDArray[np.float64]) -> None:
        self.weights[:, : self.actions] = weights

    def summed(self, table: Table, tiles: Any) -> Vector:
        return gather(table, tiles)

    def values(self, tiles: Tiles) -> Vector:
        return fma(self.credit, self.summed(self.scaled, tiles), self.summed(self.weights, tiles))

    def traces(self, tiles: Tiles) -> Vector:
        return self.fade * self.summed(self.scaled, tiles)

    def step(self, tiles: Tiles, amount: Vector) -> None:
        for tile in tiles:
            self.weights[tile] += amount

    def add(self, tiles: Tiles, to_traces: Vector, to_weights: Vector) -> None:
        to_scaled = to_traces * (1.0 / self.fade)
        correction = to_weights - self.credit * to_scaled
        live_count = self.live_count
        for tile in tiles:
            self.weights[tile] += correction
            self.scaled[tile] += to_scaled
            live_count = self.enlist(tile, live_count)
        self.live_count = live_count

    def replace_traces(self, tiles: Tiles, values: Vector, among: Mask) -> None:
        scaled, credit, live_count = values * (1.0 / self.fade), self.credit, self.live_count
        for tile in tiles:
            to_scaled = where(among, scaled - self.scaled[tile], 0.0)
            self.weights[tile] -= credit * to_scaled
            self.scaled[tile] += to_scaled
            live_count = self.enlist(tile, live_count)
        self.live_count = live_count

    def enlist(self, tile: int, live_count: int) -> int:
        # Always writes and only sometimes advances: a branch here would be unpredictable.
        self.live[np.uint64(live_count)] = tile
        live_count += 1 - int(self.is_live[tile])
        self.is_live[tile] = 1
        return live_count

    def follow_traces(self, amount: float) -> None:
        self.credit += amount * self.fade

    def decay_traces(self, factor: float) -> None:
        self.fade *= factor
        if self.fade < FOLD_BELOW:
            self.fold()

    def fold(self) -> None:
        fade, credit, kept = self.fade, self.credit, 0
        for tile in self.live[: self.live_count]:
            scaled = self.scaled[tile]
            self.weights[tile] = fma(credit, scaled, self.weights[tile])
            alive = abs(fade * scaled) > NEGLIGIBLE_TRACE
            self.scaled[tile] = where(alive, fade * scaled, 0.0)
            stays = count(alive) > 0
            self.is_live[tile] = stays
            self.live[np.uint64(kept)] = tile
            kept += stays
        self.fade, self.credit, self.live_count = 1.0, 0.0, kept
