"""What the settings of all representations share."""

import math
from collections.abc import Sequence
from typing import ClassVar, Self

from pydantic import Field, model_validator

from harlcli.core.representation import Representation
from harlcli.core.scenario import Dimension
from harlcli.errors import SettingError
from harlcli.settings import Component, Real, problem


class RepresentationSettings(Component):
    is_tiled: ClassVar[bool] = True  # a state activates one row in each of its layers

    def build(self, dimensions: Sequence[Dimension]) -> Representation:
        raise NotImplementedError

    def tiles_beside(self, dimensions: Sequence[Dimension]) -> Representation:
        """Unless it `is_tiled`: tiles over the same states, for a heuristic's tables."""
        raise NotImplementedError


class BoundedSettings(RepresentationSettings):
    """For features that are spread over a box of states."""

    bounds: list[tuple[Real, Real]] | None = Field(
        None, description="`[low, high]` of each dimension; by default the scenario's."
    )

    @model_validator(mode="after")
    def _bounds_rise(self) -> Self:
        for low, high in self.bounds or ():
            if not high - low > 1e-100:
                raise problem(f"[{low}, {high}] is empty; give [low, high]", "bounds")
        return self

    def bounds_of(self, dimensions: Sequence[Dimension]) -> list[tuple[float, float]]:
        require_one_each("bounds", self.bounds, dimensions)
        bounds = self.bounds or [dimension[:2] for dimension in dimensions]
        if unbounded := [d for d, (low, high) in enumerate(bounds) if math.isinf(high - low)]:
            raise SettingError(
                "tiling.bounds",
                f"is needed, because dimensions {unbounded} (from 0) are unbounded; "
                f"give [low, high] for each of the {len(bounds)}",
            )
        return bounds


def require_one_each(key: str, listed: object, dimensions: Sequence[Dimension]) -> None:
    if isinstance(listed, list) and len(listed) != len(dimensions):
        raise SettingError(
            f"tiling.{key}",
            f"has {len(listed)} entries, but the state has {len(dimensions)} dimensions",
        )
