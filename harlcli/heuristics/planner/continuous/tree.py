"""A regression tree, whose leaves hold their samples and may also be linear."""

import math

import numpy as np

from harlcli.jit.struct import Fixed, Floats, Integers, Struct, Table, Vector, zeros
from harlcli.jit.vector import fma, maximum, minimum, padded

MAX_NODES, MAX_WEIGHTS = 4096, 2**22


class Tree(Struct):
    """Each node's samples lie together. In a linear tree, their targets are the residuals."""

    dimensions: Fixed[int]  # a point has its action in the lane after these
    actions: Fixed[int]
    is_linear: Fixed[bool]
    points: Table
    targets: Table
    nodes: int
    lefts: Integers  # the right child is the next; a leaf is its own left child
    lanes: Integers
    thresholds: Floats
    starts: Integers  # of a node's samples
    sizes: Integers
    lows: Table  # of its points
    highs: Table
    weights: Table  # for each node, a row per dimension and then a row per action

    def __init__(
        self, capacity: int, dimensions: int, actions: int, width: int, linear: bool
    ) -> None:
        super().__init__(dimensions=dimensions, actions=actions, is_linear=linear)
        x_width, rows = padded(dimensions + 1), dimensions + actions
        nodes = min(MAX_NODES, MAX_WEIGHTS // (rows * width))
        self.points, self.targets = zeros((capacity, x_width)), zeros((capacity, width))
        self.lefts, self.lanes, self.starts, self.sizes = zeros((4, nodes), np.uint32)
        self.thresholds, self.weights = zeros(nodes), zeros((nodes * rows if linear else 1, width))
        self.lows, self.highs = zeros((2, nodes, x_width))

    def child(self, node: int, points: Table, row: int) -> int:
        at = np.uint64(node)
        return int(self.lefts[at] + (points[row, self.lanes[at]] > self.thresholds[at]))

    def leaf(self, points: Table, row: int) -> int:
        node = 0
        while self.lefts[node] != node:
            node = self.child(node, points, row)
        return node

    def mean(self, leaf: int, point: Vector, action: int, reach: float) -> Vector:
        """It extrapolates by at most `reach` times the extent of the leaf's samples."""
        low, high = self.lows[leaf], self.highs[leaf]
        point = minimum(maximum(point, low - reach * (high - low)), high + reach * (high - low))
        top = leaf * (self.dimensions + self.actions)
        y = self.weights[top + self.dimensions + action]
        for d in range(self.dimensions):
            y = fma(point[d], self.weights[top + d], y)
        return y  # type: ignore[no-any-return]

    def sample(self, leaf: int, chance: int) -> Vector:
        """One of a leaf's targets, chosen by 16 random bits."""
        at = np.uint64(leaf)
        return self.targets[self.starts[at] + (chance * self.sizes[at] >> 16)]  # type: ignore[no-any-return]

    def action(self, sample: int) -> int:
        return int(self.points[sample, self.dimensions])

    def add_node(self, start: int, size: int) -> None:
        node, self.nodes = self.nodes, self.nodes + 1
        self.lefts[node], self.lanes[node], self.thresholds[node] = node, 0, math.inf
        self.starts[node], self.sizes[node] = start, size

    def split(self, node: int, d: int, threshold: float) -> None:
        start, size = int(self.starts[node]), int(self.sizes[node])
        middle = start
        for i in range(start, start + size):
            if self.points[i, d] <= threshold:
                swap(self.points, i, middle)
                swap(self.targets, i, middle)
                middle += 1
        if middle == start + size:  # the threshold has rounded up to the highest value
            return
        left, rows = self.nodes, self.dimensions + self.actions
        self.lefts[node], self.lanes[node], self.thresholds[node] = left, d, threshold
        self.add_node(start, middle - start)
        self.add_node(middle, start + size - middle)
        if self.is_linear:
            for row in range(2 * rows):
                self.weights[left * rows + row] = self.weights[node * rows + row % rows]


def swap(table: Table, one: int, other: int) -> None:
    table[one], table[other] = table[other].copy(), table[one].copy()
