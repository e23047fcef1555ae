"""Action values over hashed tiles, from a few coarse ones to many fine ones."""

import math

import numpy as np

from harlcli.core.random import Random
from harlcli.jit.struct import Fixed, Floats, Struct, Table, Tiles, Vector, zeros
from harlcli.jit.vector import count, fill, floor, fma, gather, lane, padded, total, where

LAYERS, ROWS = 16, 4095  # a layer's rows are odd in number, to spread them over the caches
# From the coarsest layer to the finest: log₂ of its tiles in all, and of the most along one side.
BITS, SIDE_BITS = (4.0, 13.5), (2.0, 6.0)
# How unevenly a layer's bits fall to the dimensions. With many, each layer must attend to a few.
UNEVEN, MANY_UNEVEN, FEW_DIMENSIONS = 0.3, 1.8, 4
OUTGROWN = 1.4  # the tiles are laid again when the states' range is this many times theirs
ALPHA = 1.2
AGEING = 0.017  # a tile's step size is about α/√(1 + 2·AGEING·updates)
FINEST_FAMILIARITY = 0.2  # how much the finest layer counts, against the coarsest
LEAST_SHARE = 0.15  # of the latest weights in their average
AGE, FAMILIARITY = range(2)  # the lanes of `usage`


class TileValues(Struct):
    dimensions: Fixed[int]
    span: Vector  # that the tiles were laid over
    sides: Table  # tiles along the span; these four have a row per dimension and a lane per layer
    scales: Table
    offsets: Table
    multipliers: Table
    first_rows: Vector
    weights: Table
    averages: Table  # of the weights over time, which are steadier when no more planning follows
    averaged: int  # how often
    usage: Table  # 1 less the step size; and the layer's share of familiarity, once visited
    visits: Floats  # of the finest layer's tiles
    shares: Floats

    def __init__(self, dimensions: int, actions: int) -> None:
        self.dimensions, self.span = dimensions, zeros(padded(dimensions + 1))
        self.sides, self.scales, self.offsets, self.multipliers = zeros((4, dimensions, LAYERS))
        self.first_rows = np.arange(LAYERS, dtype=float) * ROWS
        width = padded(actions)
        rows = zeros((LAYERS * ROWS, padded(width + 2)))  # so that one fetch brings both
        self.weights, self.usage = rows[:, :width], rows[:, width : width + 2]
        self.averages, self.visits = zeros((LAYERS * ROWS, width)), zeros(ROWS)
        shares = FINEST_FAMILIARITY ** np.linspace(0, 1, LAYERS)
        self.shares = shares / shares.sum()

    def draw_tiles(self, rng: Random) -> None:
        uneven = UNEVEN if self.dimensions <= FEW_DIMENSIONS else MANY_UNEVEN
        for layer in range(LAYERS):
            parts, fineness = where(self.span < 0.0, 0.0, 0.0), layer / (LAYERS - 1)
            for d in range(self.dimensions):
                parts[d] = (1e-9 - math.log(1.0 - rng.random())) ** uneven
            bits = parts * (between(BITS, fineness) / total(parts))
            for d in range(self.dimensions):
                side = 2.0 ** min(bits[d], between(SIDE_BITS, fineness)) - 0.7
                own = lane(self.first_rows, layer)
                self.sides[d] = where(own, side, self.sides[d])
                self.offsets[d] = where(own, rng.random(), self.offsets[d])
                self.multipliers[d] = where(own, rng.below(2**30) / 2**30, self.multipliers[d])

    def is_outgrown(self, seen: Vector) -> bool:
        return count(seen > OUTGROWN * self.span) > 0

    def lay_tiles(self, span: Vector) -> None:
        """And forget everything."""
        self.span = span.copy()
        for d in range(self.dimensions):
            self.scales[d] = self.sides[d] * (1.0 / span[d] if span[d] > 1e-100 else 0.0)
        fill(self.weights, 0.0)
        fill(self.averages, 0.0)
        fill(self.usage, 0.0)
        self.averaged = 0
        for tile in range(ROWS):
            self.visits[tile] = 0.0

    def encode(self, point: Vector) -> Vector:
        """Each layer's row, by a multiplicative hash of its tile."""
        hashes = 0.0 * self.first_rows
        for d in range(self.dimensions):
            tile = floor(fma(point[d], self.scales[d], self.offsets[d]))
            hashes = fma(tile, self.multipliers[d], hashes)
        return self.first_rows + floor((hashes - floor(hashes)) * ROWS)

    def values(self, tiles: Tiles) -> Vector:
        return gather(self.weights, tiles)

    def average_values(self, tiles: Tiles) -> Vector:
        return gather(self.averages, tiles) if self.averaged else self.values(tiles)

    def average(self) -> None:
        self.averaged += 1
        share = max(2.0 / (self.averaged + 1), LEAST_SHARE)
        for row in range(len(self.weights)):
            self.averages[row] += share * (self.weights[row] - self.averages[row])

    def novelty(self, tiles: Tiles) -> float:
        """From 0 where the agent has been, to 1 far from there."""
        return float(1.0 - gather(self.usage, tiles)[FAMILIARITY])

    def visit(self, tiles: Tiles) -> float:
        """Returns how often the agent had been in the finest tile."""
        for layer in range(LAYERS):
            usage = self.usage[tiles[layer]]
            self.usage[tiles[layer]] = where(lane(usage, AGE), usage, self.shares[layer])
        finest = int(tiles[LAYERS - 1]) - (LAYERS - 1) * ROWS
        self.visits[finest] += 1.0
        return float(self.visits[finest] - 1.0)

    def step(self, tiles: Tiles, errors: Vector, least_size: float) -> Vector:
        """Move Q by a step along `errors`, and return the change. Coarse tiles are updated most
        often, so their steps shrink soonest, and they stop disturbing what the fine ones learn."""
        change, sizes = errors * (ALPHA / LAYERS), 0.0
        for layer in range(LAYERS):
            tile = tiles[layer]
            usage = self.usage[tile]
            size = 1.0 - usage[AGE]
            self.weights[tile] = fma(size, change, self.weights[tile])
            ageing = size * fma(AGEING * size, size, -AGEING * least_size * least_size)
            self.usage[tile], sizes = where(lane(usage, AGE), usage + ageing, usage), sizes + size
        return change * sizes


def between(ends: tuple[float, float], share: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * share
