"""The settings of tile coding, and how they are fitted to a scenario's dimensions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from harlcli.core.scenario import Dimension
from harlcli.errors import SettingError
from harlcli.features.settings import BoundedSettings, require_one_each
from harlcli.features.tile_coder import Axis, TileCoder
from harlcli.settings import Index, TileCount, Whole, by_shape, problem

MAX_LAYERS = 256

if TYPE_CHECKING:
    TileCounts = int | list[int]
else:
    TileCounts = by_shape(number=TileCount, list=list[TileCount])


class TilesSettings(BoundedSettings):
    """Tile coding; the default for states that are not all whole numbers."""

    name: Literal["tiles"]
    tiles: TileCounts = Field(
        10, description="Tiles along each dimension, margin included: one number, or a list."
    )
    layers: Whole = Field(10, ge=1, le=MAX_LAYERS, description="Shifted copies of the tiling.")
    offsets: Literal["asymmetric", "random"] = Field(
        "asymmetric", description="How the layers are shifted; `random` draws anew for each trial."
    )
    bias: bool = Field(False, description="Add one always-on feature per action.")
    groups: list[list[Index]] | None = Field(
        None,
        min_length=1,
        description="Tile these sets of dimensions (from 0) apart, each with its own layers.",
    )
    hash_size: Whole | None = Field(
        None, ge=2, le=2**24, description="Hash each layer's tiles into this many rows."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for group in self.groups or ():
            if not group or len(set(group)) < len(group):
                raise problem("each group must list one or more different dimensions", "groups")
        if (total := self.layers * len(self.groups or [()])) > MAX_LAYERS:
            raise problem(f"makes {total} layers in all; the limit is {MAX_LAYERS}", "groups")
        return self

    def build(self, dimensions: Sequence[Dimension]) -> TileCoder:
        require_one_each("tiles", self.tiles, dimensions)
        if (last := max(map(max, self.groups or [[0]]))) >= len(dimensions):
            raise SettingError(
                "tiling.groups", f"names dimension {last}; they go from 0 to {len(dimensions) - 1}"
            )
        bounds = self.bounds_of(dimensions)
        axes = [self._axis(d, dimension, bounds[d]) for d, dimension in enumerate(dimensions)]
        is_random = self.offsets == "random"
        return TileCoder.over(axes, self.layers, self.groups, self.bias, is_random, self.hash_size)

    def _axis(self, d: int, dimension: Dimension, bounds: tuple[float, float]) -> Axis:
        """Categories stay distinct, unless a list gives them fewer tiles than they have values."""
        tiles = self.tiles[d] if isinstance(self.tiles, list) else self.tiles
        if dimension.categorical:
            exact = Axis.of_values(dimension)
            if isinstance(self.tiles, int) or tiles >= exact.tiles:
                return exact
        return Axis(*bounds, tiles)
