"""The Fourier basis (Konidaris, Osentoski and Thomas, 2011)."""

from collections.abc import Sequence
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from harlcli.core.representation import SLOTS, ActionValues, Representation
from harlcli.core.scenario import Dimension
from harlcli.errors import SettingError
from harlcli.features.dense import BLOCK, DenseFeatures, DenseWeights, in_blocks
from harlcli.features.settings import BoundedSettings
from harlcli.features.tiles import TilesSettings
from harlcli.jit.struct import Arrays, Fixed, Floats, Table, zeros
from harlcli.jit.trig import cos_pi
from harlcli.jit.vector import fma
from harlcli.settings import Whole

MAX_FEATURES = 2**20


class FourierSettings(BoundedSettings):
    """cos(πc·x) for every vector c of whole numbers up to `order`, with x scaled to [0, 1]. Each
    feature's step size is divided by ‖c‖."""

    is_tiled: ClassVar[bool] = False

    name: Literal["fourier"]
    order: Whole = Field(3, ge=1, le=1000, description="The highest frequency in each dimension.")

    def build(self, dimensions: Sequence[Dimension]) -> FourierBasis:
        if (self.order + 1) ** len(dimensions) > MAX_FEATURES:
            raise SettingError(
                "tiling.order",
                f"makes {self.order + 1}^{len(dimensions)} features; the limit is {MAX_FEATURES:,}",
            )
        return FourierBasis(self.order, np.array(self.bounds_of(dimensions), float))

    def tiles_beside(self, dimensions: Sequence[Dimension]) -> Representation:
        return TilesSettings(name="tiles", bounds=self.bounds).build(dimensions)


class FourierBasis(Representation):
    """φ_c = cos(πc·x) / √‖c‖, where ‖0‖ counts as 1. Scaling a feature so is the same as dividing
    its step size by ‖c‖. Feature number Σ c_d·(order + 1)^d belongs to c."""

    dimensions: Fixed[int]
    blocks: Fixed[int]
    low: Floats
    per_unit: Floats
    frequencies: Table  # c: a row for each dimension and block
    scales: Table
    recent: Table

    def __init__(self, order: int, bounds: Floats) -> None:
        self.order, self.bounds, self.dimensions = order, bounds, len(bounds)
        spans = np.ptp(bounds, axis=1)
        self.low, self.per_unit = bounds[:, 0].copy(), 1 / np.where(spans, spans, 1)
        c = np.indices((order + 1,) * len(bounds)).reshape(len(bounds), -1)[::-1]
        self.scales = in_blocks(np.maximum(np.linalg.norm(c, axis=0), 1) ** -0.5)
        self.frequencies, self.blocks = in_blocks(c), len(self.scales)
        self.recent = zeros((SLOTS * self.blocks, BLOCK))

    def store(self, state: Floats, slot: int) -> DenseFeatures:
        for block in range(self.blocks):
            angle = self.scaled(state, 0) * self.frequencies[block]
            for d in range(1, self.dimensions):
                angle = fma(self.scaled(state, d), self.frequencies[d * self.blocks + block], angle)
            self.recent[slot * self.blocks + block] = self.scales[block] * cos_pi(angle)
        return self.features(slot)

    def scaled(self, state: Floats, d: int) -> float:
        return float(min(max((state[d] - self.low[d]) * self.per_unit[d], 0.0), 1.0))

    def features(self, slot: int) -> DenseFeatures:
        return DenseFeatures(self.recent, slot * self.blocks)

    @property
    def step_size_scale(self) -> float:
        return float(1 / (self.scales**2).sum())  # the most that ‖φ‖² can be

    @property
    def size(self) -> int:
        return int((self.order + 1) ** self.dimensions)

    def room_for_features(self) -> Floats:
        return zeros(self.size)

    def copy_features(self, features: DenseFeatures, room: Floats) -> None:
        for i in range(len(room)):
            room[i] = features.table[features.first_row + i // BLOCK, i % BLOCK]

    def action_values(self, actions: int) -> ActionValues:
        return DenseWeights(self.size, actions)

    def state_dict(self) -> Arrays:
        return {"fourier_order": np.array(self.order), "fourier_bounds": self.bounds}

    @classmethod
    def saved_in(cls, saved: Arrays) -> Self | None:
        has_one = "fourier_order" in saved
        return cls(int(saved["fourier_order"]), saved["fourier_bounds"]) if has_one else None

    def of_many(self, states: NDArray[np.float64]) -> NDArray[np.float64]:
        """A row of features for each state, for pictures."""
        scaled = ((states - self.low) * self.per_unit).clip(0, 1)
        angles = scaled @ self.frequencies.reshape(self.dimensions, -1)
        return (self.scales.ravel() * cos_pi(angles))[:, : self.size]

    def matches(self, saved: Arrays) -> bool:
        return all(
            np.array_equal(saved.get(name, []), own) for name, own in self.state_dict().items()
        )
