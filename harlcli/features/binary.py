"""States of zeros and ones, such as the planes of a board, as their own features."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harlcli.core.representation import SLOTS, Representation
from harlcli.core.scenario import Dimension
from harlcli.errors import SettingError
from harlcli.features.settings import RepresentationSettings
from harlcli.features.tabular import HASHED_ROWS, TabularSettings
from harlcli.features.weights import LazyWeights
from harlcli.jit.struct import Arrays, Fixed, Floats, Integers, Table, Vector, zeros
from harlcli.jit.vector import fill


class BinarySettings(RepresentationSettings):
    """Each number of the state is a feature, and must be 0 or 1. One more is always 1."""

    is_tiled: ClassVar[bool] = False

    name: Literal["binary"]

    def build(self, dimensions: Sequence[Dimension]) -> BinaryFeatures:
        for d, side in enumerate(dimensions):
            is_byte = side.whole and side[:2] == (0, 255)  # as one-hot images are often declared
            if not (is_byte or 0 <= side.low <= side.high <= 1):
                raise SettingError(
                    "tiling",
                    f"`binary` needs zeros and ones, but dimension {d} (from 0) goes from "
                    f"{side.low:g} to {side.high:g}",
                )
        return BinaryFeatures(len(dimensions))

    def tiles_beside(self, dimensions: Sequence[Dimension]) -> Representation:
        bits = [Dimension(0, 1, whole=True)] * len(dimensions)
        return TabularSettings(name="tabular", hash_size=HASHED_ROWS).build(bits)


class SparseFeatures(NamedTuple):
    """φ, as the numbers of the features that are 1. The constant is feature 0."""

    active: Integers


class BinaryFeatures(Representation):
    inputs: Fixed[int]
    recent: Integers  # for each slot, room for all the features
    counts: Integers

    def __init__(self, inputs: int) -> None:
        self.inputs = inputs
        self.recent, self.counts = zeros(SLOTS * self.size, np.uint32), zeros(SLOTS, np.int64)

    def store(self, state: Floats, slot: int) -> SparseFeatures:
        active, count = self.recent[slot * (self.inputs + 1) :], 1
        for d in range(self.inputs):
            active[np.uint64(count)] = d + 1  # and overwritten, unless it is on
            count += state[d] > 0.5
        self.counts[slot] = count
        return self.features(slot)

    def features(self, slot: int) -> SparseFeatures:
        start = slot * (self.inputs + 1)
        return SparseFeatures(self.recent[start : start + self.counts[slot]])

    @property
    def size(self) -> int:
        return self.inputs + 1

    def room_for_features(self) -> Floats:
        return zeros(self.size)

    def copy_features(self, features: SparseFeatures, room: NDArray[np.float64]) -> None:
        room[:] = 0.0
        for feature in features.active:
            room[feature] = 1.0

    def action_values(self, actions: int) -> SparseWeights:
        return SparseWeights(self.size, 1, actions)

    def state_dict(self) -> Arrays:
        return {"binary_inputs": np.array(self.inputs)}

    def matches(self, saved: Arrays) -> bool:
        return bool(saved.get("binary_inputs") == self.inputs)


class SparseWeights(LazyWeights):
    """The number of active features varies, so each update is shared among the state's own. That
    is a step size of α/‖φ‖², which is stable however many there are."""

    step_rows, add_to_rows = LazyWeights.step, LazyWeights.add  # kernels have no `super`

    def reset(self, value: float) -> None:
        self.decay_traces(0.0)
        fill(self.weights, 0.0)
        self.weights[0] = self.weights[0] + value

    def summed(self, table: Table, features: SparseFeatures) -> Vector:
        total: Vector = table[0].copy()
        for feature in features.active[1:]:
            total += table[feature]
        return total

    def step(self, features: Any, amount: Vector) -> None:
        self.step_rows(features.active, amount / len(features.active))

    def add(self, features: Any, to_traces: Vector, to_weights: Vector) -> None:
        share = 1.0 / len(features.active)
        self.add_to_rows(features.active, share * to_traces, share * to_weights)
