"""A table: tile coding with one layer, and a tile for each state."""

import math
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from harlcli.core.scenario import Dimension
from harlcli.errors import SettingError
from harlcli.features.settings import RepresentationSettings
from harlcli.features.tile_coder import Axis, TileCoder
from harlcli.jit.struct import TooLargeError
from harlcli.settings import Whole

UNBOUNDED = 2**31 - 1  # a span this wide is the whole range of an integer type
HASHED_ROWS = 2**18


class TabularSettings(RepresentationSettings):
    """One weight per state and action; the default for states of whole numbers."""

    name: Literal["tabular"]
    hash_size: Whole | None = Field(
        None, ge=2, le=2**24, description="Hash the states into this many rows."
    )

    def build(self, dimensions: Sequence[Dimension]) -> TileCoder:
        if uncountable := [d for d, side in enumerate(dimensions) if not side.is_countable]:
            raise SettingError(
                "tiling",
                f"`tabular` needs bounded whole numbers, unlike dimensions {uncountable}; "
                "use `tiles`",
            )
        axes = list(map(Axis.of_values, dimensions))
        if unbounded := [d for d, axis in enumerate(axes) if axis.tiles > UNBOUNDED]:
            raise SettingError(
                "tiling",
                f"a table cannot hold dimensions {unbounded} (from 0), which are unbounded whole "
                "numbers; use `tiles`, with [low, high] for each dimension in `tiling.bounds`",
            )
        try:
            table = TileCoder.over(axes, layers=1, hash_size=self.hash_size)
        except TooLargeError as error:
            digits = sum(math.log10(axis.tiles) for axis in axes)
            raise SettingError(
                "tiling",
                f"a table over {len(axes)} dimensions has about 10^{digits:.0f} states, and "
                f"{error}; give `tiling.hash_size`, or use `tiles` with `tiling.groups`",
            ) from None
        table.is_table = True
        return table
