"""A k-d tree, which finds the nearest of many points in about the logarithm of their number."""

import math

import numpy as np
from numpy.typing import NDArray

from harlcli.jit.struct import Floats, Integers, Struct, Table, Vector, zeros
from harlcli.jit.vector import maximum, padded, total

LEAF_SIZE = 8  # at most
NONE, MAX_DEPTH = -1, 64


class KdTree(Struct):
    """Balanced, with the children of node n at 2n and 2n + 1, from 1. Each node knows the box round
    its points, so a search stays short even far from any of them."""

    leaves: int
    leaf_size: int
    points: Table  # leaf by leaf
    labels: Integers
    lows: Table
    highs: Table
    waiting: Integers  # the nodes that a search has yet to look at
    gaps: Floats  # and their squared distances

    @classmethod
    def over(cls, points: NDArray[np.float64], labels: NDArray[np.int64]) -> KdTree:
        depth = max(math.ceil(math.log2(len(points) / LEAF_SIZE)), 0)
        leaves, size = 2**depth, points.shape[1]
        leaf_size = math.ceil(len(points) / leaves)
        order: NDArray[np.int64] = np.arange(leaves * leaf_size) % len(points)  # some repeat
        boxes = zeros((2 * leaves, 2, padded(size)))  # two siblings' lie together in the cache
        lows, highs = boxes[:, 0], boxes[:, 1]
        for level in range(depth + 1):
            nodes = slice(2**level, 2 ** (level + 1))
            members = points[order := order.reshape(2**level, -1)]
            lows[nodes, :size], highs[nodes, :size] = members.min(axis=1), members.max(axis=1)
            widest = (highs[nodes] - lows[nodes]).argmax(axis=1)
            ranks = members[np.arange(2**level), :, widest].argsort(axis=1, kind="stable")
            order = np.take_along_axis(order, ranks, axis=1)
        table = zeros((order.size, padded(size)))
        table[:, :size] = points[order.ravel()]
        fields = {"points": table, "labels": labels[order.ravel()], "lows": lows, "highs": highs}
        return cls(leaves=leaves, leaf_size=leaf_size, **fields)

    def __init__(self, **fields: object) -> None:
        super().__init__(waiting=zeros(MAX_DEPTH, np.int64), gaps=zeros(MAX_DEPTH), **fields)

    def sharing(self) -> KdTree:
        """The same points, for a search in another thread."""
        names = ("leaves", "leaf_size", "points", "labels", "lows", "highs")
        return KdTree(**{name: getattr(self, name) for name in names})

    def nearest(self, point: Vector, within: float) -> tuple[int, float]:
        """The nearest point's label and squared distance, if that is less than `within`."""
        label, waiting = NONE, 1
        self.waiting[0], self.gaps[0] = 1, 0.0
        while waiting:
            waiting -= 1
            node, gap = int(self.waiting[waiting]), self.gaps[waiting]
            while gap < within and node < self.leaves:
                left, right = self.gap(2 * node, point), self.gap(2 * node + 1, point)
                node, gap = 2 * node + (right < left), min(left, right)
                self.waiting[waiting], self.gaps[waiting] = node ^ 1, max(left, right)
                waiting += 1
            if gap < within:
                first = (node - self.leaves) * self.leaf_size
                for place in range(first, first + self.leaf_size):
                    offset = self.points[place] - point
                    distance = total(offset * offset)
                    label = self.labels[place] if distance < within else label
                    within = min(distance, within)
        return label, within

    def gap(self, node: int, point: Vector) -> float:
        outside = maximum(maximum(self.lows[node] - point, point - self.highs[node]), 0.0)
        return total(outside * outside)
