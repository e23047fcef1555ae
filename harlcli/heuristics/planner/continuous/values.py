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
SMALLEST_SPAN = 1e-30
ALPHA = 1.2
AGEING = 0.017  # a tile's step size is about α/√(1 + 2·AGEING·updates)
FINEST_FAMILIARITY = 0.2  # how much the finest layer counts, against the coarsest
AGE, FAMILIARITY = range(2)  # the lanes of `usage`


class TileValues(Struct):
    dimensions: Fixed[int]
    span: Vector  # that the tiles were laid over
    scales: Table  # tiles per unit; these three have a row per dimension and a lane per layer
    offsets: Table
    multipliers: Table
    first_rows: Vector
    weights: Table
    updates: int
    usage: Table  # 1 less the step size; and the layer's share of familiarity, once visited
    visits: Floats  # of the finest layer's tiles
    shares: Floats

    def __init__(self, dimensions: int, actions: int) -> None:
        self.dimensions, self.span = dimensions, zeros(padded(dimensions + 1))
        self.scales, self.offsets, self.multipliers = zeros((3, dimensions, LAYERS))
        self.first_rows = np.arange(LAYERS, dtype=float) * ROWS
        width = padded(actions)
        rows = zeros((LAYERS * ROWS, padded(width + 2)))  # so that one fetch brings both
        self.weights, self.usage = rows[:, :width], rows[:, width : width + 2]
        self.visits = zeros(ROWS)
        shares = FINEST_FAMILIARITY ** np.linspace(0, 1, LAYERS)
        self.shares = shares / shares.sum()

    def clear(self) -> None:
        self.span, self.updates = 0.0 * self.span, 0
        for table in (self.scales, self.offsets, self.multipliers):
            fill(table, 0.0)
        fill(self.weights, 0.0)
        fill(self.usage, 0.0)
        for tile in range(ROWS):
            self.visits[tile] = 0.0

    def is_outgrown(self, seen: Vector) -> bool:
        return count(seen > OUTGROWN * self.span + SMALLEST_SPAN) > 0

    def lay_tiles(self, span: Vector, rng: Random) -> None:
        """At random, over the dimensions that vary. It forgets everything."""
        self.clear()
        self.span, varies = span.copy(), span > SMALLEST_SPAN
        uneven = UNEVEN if count(varies) <= FEW_DIMENSIONS else MANY_UNEVEN
        for layer in range(LAYERS):
            parts, fineness, own = 0.0 * span, layer / (LAYERS - 1), lane(self.first_rows, layer)
            for d in range(self.dimensions):
                parts[d] = varies[d] * (1e-9 - math.log(1.0 - rng.random())) ** uneven
            bits = parts * (between(BITS, fineness) / total(parts))
            for d in range(self.dimensions):
                if varies[d]:
                    cuts = 2.0 ** min(bits[d], between(SIDE_BITS, fineness)) - 0.7
                    self.scales[d] = where(own, cuts / span[d], self.scales[d])
                    self.offsets[d] = where(own, rng.random(), self.offsets[d])
                    self.multipliers[d] = where(own, rng.below(2**30) / 2**30, self.multipliers[d])

    def copy_learning(self, other: TileValues) -> None:
        for row in range(len(self.weights)):
            self.weights[row], self.usage[row] = other.weights[row], other.usage[row]
        self.updates = other.updates

    def encode(self, point: Vector) -> Vector:
        """Each layer's row, by a multiplicative hash of its tile."""
        hashes = 0.0 * self.first_rows
        for d in range(self.dimensions):
            tile = floor(fma(point[d], self.scales[d], self.offsets[d]))
            hashes = fma(tile, self.multipliers[d], hashes)
        return self.first_rows + floor((hashes - floor(hashes)) * ROWS)

    def values(self, tiles: Tiles) -> Vector:
        return gather(self.weights, tiles)

    def novelty(self, tiles: Tiles) -> float:
        """From 0 where the agent has been, to 1 far from there."""
        return float(1.0 - gather(self.usage, tiles)[FAMILIARITY])

    def visit(self, tiles: Tiles) -> None:
        for layer in range(LAYERS):
            usage = self.usage[tiles[layer]]
            self.usage[tiles[layer]] = where(lane(usage, AGE), usage, self.shares[layer])
        self.visits[finest(tiles)] += 1.0

    def step(self, tiles: Tiles, errors: Vector, least_size: float) -> Vector:
        """Move Q by a step along `errors`, and return the change. Coarse tiles are updated most
        often, so their steps shrink soonest, and they stop disturbing what the fine ones learn."""
        change, sizes = errors * (ALPHA / LAYERS), LAYERS - gather(self.usage, tiles)[AGE]
        for layer in range(LAYERS):
            tile = tiles[layer]
            self.weights[tile] = fma(1.0 - self.usage[tile, AGE], change, self.weights[tile])
        self.updates += 1
        tile = tiles[self.updates % LAYERS]  # the layers take turns to age, which is quicker
        usage, size = self.usage[tile], 1.0 - self.usage[tile, AGE]
        ageing = AGEING * LAYERS * size * (size * size - least_size * least_size)
        self.usage[tile] = where(lane(usage, AGE), usage + ageing, usage)
        return change * sizes  # type: ignore[no-any-return]


def finest(tiles: Tiles) -> int:
    """The row of the finest layer's tile, within that layer."""
    return int(tiles[LAYERS - 1]) - (LAYERS - 1) * ROWS


def between(ends: tuple[float, float], share: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * share
