"""Growing a tree greedily, by the likelihood that each split gains."""

import math

from harlcli.heuristics.planner.continuous.regression import Moments
from harlcli.heuristics.planner.continuous.tree import Tree
from harlcli.jit.struct import Fixed, Floats, Table, Vector, zeros
from harlcli.jit.vector import count, lane, maximum, minimum, padded, where

BINS = 8  # a split is sought between each two
LEFT, RIGHT, NOTHING = BINS, BINS + 1, BINS + 2  # further sets of moments
PENALTY = 2.2  # the least gain in twice the log likelihood, for each coefficient that a split adds
OUTPUT_PENALTY = 0.3  # each further output counts for this share of a coefficient
PRECISION = 0.01  # errors below this share of an output's deviation are not worth a split
# How many samples' worth a node leans on its parent, in its slopes and in each action's intercept.
RIDGE, ACTION_RIDGE, ROOT_RIDGE = 0.2, 2.0, 0.01
NODE_WORK = 30  # beside one for each of its samples


class GrowingTree(Tree):
    """Put samples in `points` and `targets`, and `grow` it. It is linear unless some outputs are
    flags, and each node then fits what its parent has left unexplained."""

    outputs: Fixed[int]
    flags: Fixed[int]  # how many of the first outputs are 0 or 1
    work: int  # that growing it took
    moments: Moments
    action_x: Table  # sums over each action's samples
    action_y: Table
    bin_lows: Floats
    bin_highs: Floats
    no_x: Vector
    no_y: Vector
    centre: Vector  # of the node at hand
    scale: Vector
    tolerance: Vector  # a variance

    def __init__(
        self, capacity: int, dimensions: int, actions: int, outputs: int, width: int, flags: int = 0
    ) -> None:
        super().__init__(capacity, dimensions, actions, width, linear=not flags)
        self.outputs, self.flags, x_width = outputs, flags, padded(dimensions + 1)
        first = dimensions if flags else 0
        self.moments = Moments(NOTHING + 1, first, dimensions + 1, x_width, width)
        self.action_x, self.action_y = zeros((actions, x_width)), zeros((actions, width))
        self.bin_lows, self.bin_highs = zeros((2, BINS))
        self.no_x, self.centre, self.scale = zeros((3, x_width))
        self.no_y, self.tolerance = zeros((2, width))

    def grow(self, samples: int) -> None:
        """With no samples, it predicts 0."""
        total, squares = self.sums(0, samples)
        mean, square = total / max(samples, 1), squares / max(samples, 1)
        self.tolerance = PRECISION**2 * maximum(square - mean * mean, 0.0) + 1e-12 * square + 1e-100
        self.nodes, self.work, node = 0, 0, 0
        self.add_node(0, samples)
        if not samples:
            self.targets[0] = self.no_y
        if self.is_linear:
            for row in range(self.dimensions + self.actions):
                self.weights[row] = self.no_y
        while node < self.nodes and samples:
            self.develop(node)
            node += 1

    def develop(self, node: int) -> None:
        """Fit a node, and split it where that gains most, if it gains enough."""
        start, size = int(self.starts[node]), int(self.sizes[node])
        low, high, total = self.points[start], self.points[start], self.no_x
        for i in range(start, start + size):
            point = self.points[i]
            low, high, total = minimum(low, point), maximum(high, point), total + point
        self.lows[node], self.highs[node], self.work = low, high, self.work + size + NODE_WORK
        self.centre = total / size
        self.scale = where((high > low) & ~lane(low, self.dimensions), 3.0 / (high - low), 0.0)
        if self.is_linear:
            self.fit(node, start, start + size)

        variance = self.variance(start, start + size)
        is_exact = not count(variance > self.tolerance)
        if is_exact or size < 2 * self.least_leaf() or self.nodes + 2 > len(self.lefts):
            return
        outputs = 1.0 + OUTPUT_PENALTY * (self.outputs - 1) if self.is_linear else 1.0
        penalty = PENALTY * self.regressors() * outputs
        best, best_lane, best_threshold = penalty, -1, 0.0
        for d in range(self.dimensions + 1):
            if high[d] > low[d]:
                self.fill_bins(start, start + size, d, low[d], high[d])
                gain, threshold = self.best_split(size, variance)
                if gain > best:
                    best, best_lane, best_threshold = gain, d, threshold
        last = self.dimensions
        if best_lane < 0 and not self.is_linear and high[last] > low[last]:
            # The best action may depend on the state although neither matters on average.
            best_lane, best_threshold = last, (low[last] + high[last]) / 2
        if best_lane >= 0:
            self.split(node, best_lane, best_threshold)

    def regressors(self) -> int:
        return self.dimensions + 1 if self.is_linear else 1

    def least_leaf(self) -> int:
        return self.dimensions + 3 if self.is_linear else 1

    def x(self, sample: int) -> Vector:
        """A sample's regressors: standardised for the node at hand, with 1 for the action."""
        x = (self.points[sample] - self.centre) * self.scale
        return where(lane(x, self.dimensions), 1.0, x)

    def fit(self, node: int, start: int, end: int) -> None:
        """Ridge regression with shared slopes and an intercept for each action. The intercepts are
        eliminated first, so the work hardly grows with the actions."""
        moments, last = self.moments, self.dimensions
        action_ridge = ACTION_RIDGE if node else ROOT_RIDGE
        moments.clear(0, self.no_x, self.no_y)
        for action in range(self.actions):
            self.action_x[action], self.action_y[action] = self.no_x, self.no_y
        for i in range(start, end):
            moments.add(0, self.x(i), self.targets[i], 1.0)
            self.action_x[self.action(i)] += self.x(i)
            self.action_y[self.action(i)] += self.targets[i]
        for action in range(self.actions):
            x = self.action_x[action]
            moments.add(0, x, self.action_y[action], -1.0 / (x[last] + action_ridge))
        moments.solve(RIDGE if node else ROOT_RIDGE)

        top = node * (last + self.actions)
        at_origin = moments.predict(where(lane(self.no_x, last), 1.0, -self.centre * self.scale))
        for d in range(last):
            self.weights[top + d] += moments.xy[d] * self.scale[d]
        for action in range(self.actions):
            x = self.action_x[action]
            intercept = (self.action_y[action] - moments.predict(x)) / (x[last] + action_ridge)
            self.action_y[action] = intercept
            self.weights[top + last + action] += at_origin + intercept
        for i in range(start, end):
            self.targets[i] -= moments.predict(self.x(i)) + self.action_y[self.action(i)]

    def sums(self, start: int, end: int) -> tuple[Vector, Vector]:
        """Of the targets, and of their squares."""
        total, squares = self.no_y, self.no_y
        for i in range(start, end):
            total, squares = total + self.targets[i], squares + self.targets[i] * self.targets[i]
        return total, squares

    def variance(self, start: int, end: int) -> Vector:
        total, squares = self.sums(start, end)
        errors = maximum(squares - total * total / (end - start), 0.0)
        return errors / max(end - start - self.regressors(), 1)

    def fill_bins(self, start: int, end: int, d: int, low: float, high: float) -> None:
        """Leaves in each set of moments those of its bin and of all the bins before."""
        for b in range(BINS):
            self.moments.clear(b, self.no_x, self.no_y)
            self.bin_lows[b], self.bin_highs[b] = math.inf, -math.inf
        for i in range(start, end):
            value = self.points[i, d]
            b = max(min(int((value - low) / (high - low) * BINS), BINS - 1), 0)
            self.bin_lows[b] = min(self.bin_lows[b], value)
            self.bin_highs[b] = max(self.bin_highs[b], value)
            self.moments.add(b, self.x(i), self.targets[i], 1.0)
        for b in range(1, BINS):
            self.moments.combine(b, b, b - 1, 1.0)
            self.bin_lows[BINS - 1 - b] = min(self.bin_lows[BINS - 1 - b], self.bin_lows[BINS - b])

    def best_split(self, size: int, variance: Vector) -> tuple[float, float]:
        """The greatest gain of a split between bins, and its threshold."""
        moments, best, threshold = self.moments, 0.0, 0.0
        for b in range(BINS - 1):
            smaller = min(moments.count(b), size - moments.count(b))
            if self.bin_highs[b] > -math.inf and smaller >= self.least_leaf():
                moments.combine(LEFT, b, NOTHING, 1.0)
                moments.combine(RIGHT, BINS - 1, b, -1.0)
                gain = self.gain(size, variance)
                if gain > best:
                    best, threshold = gain, (self.bin_highs[b] + self.bin_lows[b + 1]) / 2
        return best, threshold

    def gain(self, size: int, variance: Vector) -> float:
        """In twice the log likelihood, from the split in the sets `LEFT` and `RIGHT`."""
        moments, gain = self.moments, 0.0
        left, right = moments.sums(LEFT), moments.sums(RIGHT)
        for flag in range(self.flags):
            gain += entropy(left[flag] + right[flag], size)
            gain -= entropy(left[flag], moments.count(LEFT))
            gain -= entropy(right[flag], moments.count(RIGHT))
        errors, product = variance, 1.0
        for side in range(LEFT, RIGHT + 1):
            errors = errors + maximum(moments.eliminate(side, RIDGE), 0.0)
        freedom = max(size - 2 * self.regressors(), 0) + 1
        ratios = (variance + self.tolerance) / (errors / freedom + self.tolerance)
        for output in range(self.flags, self.outputs):
            product *= ratios[output]
        return 2.0 * gain + size * math.log(product)


def entropy(ones: float, size: float) -> float:
    """Of `size` flags in all, in nats."""
    share = min(max(ones / size, 1e-12), 1.0 - 1e-12)
    return -ones * math.log(share) - (size - ones) * math.log(1.0 - share)
