"""Chooses features where the usual ones would be too large, or have no bounds."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harlcli.core.scenario import Dimension
from harlcli.features.binary import BinarySettings
from harlcli.features.settings import BoundedSettings, RepresentationSettings
from harlcli.features.tabular import HASHED_ROWS, UNBOUNDED, TabularSettings
from harlcli.features.tiles import MAX_LAYERS, TilesSettings
from harlcli.jit.struct import MAX_ARRAY_BYTES
from harlcli.jit.vector import padded

AFFORDABLE_ROWS = 2**14
MOST_HASHED_PAIRS = 2**22  # of a row and an action
GROUP_SIZE, GROUP_TILES, GROUP_ROWS = 4, 6, 2**12
MOST_GROUPS, GROUPED_LAYERS = 24, 96  # but every dimension is in a group
TAIL = 0.05  # the share of probed states that is ignored at each end, such as those of a crash
MARGIN = 0.5  # of the probed range, added at each end
LOOSE = 2  # declared bounds that are this many times wider than the probed ones give way

Probe = Callable[[], NDArray[np.float64]]
"""Gives the states that random play meets, a row for each."""


def with_bounds(
    tiling: RepresentationSettings, dimensions: Sequence[Dimension], probe: Probe
) -> RepresentationSettings:
    """With probed bounds, if it needs some that the scenario does not give."""
    is_open = isinstance(tiling, BoundedSettings) and not tiling.bounds
    if is_open and any(math.isinf(side.high - side.low) for side in dimensions):
        return tiling.model_copy(update={"bounds": _bounds(dimensions, probe, math.inf)})
    return tiling


def default_features(
    usual: RepresentationSettings,
    dimensions: Sequence[Dimension],
    actions: int,
    needs_table: bool,
    probe: Probe,
) -> RepresentationSettings:
    """`usual`, wherever that can be built as it is."""
    is_bounded = all(math.isfinite(side.high - side.low) for side in dimensions)
    fits = _rows(usual, dimensions) * 2 * padded(actions) * 8 <= MAX_ARRAY_BYTES
    if fits and (is_bounded or needs_table or len(dimensions) <= GROUP_SIZE):
        return with_bounds(usual, dimensions, probe)
    rows = min(HASHED_ROWS, MOST_HASHED_PAIRS // padded(actions))
    if all(side.is_countable and side.high - side.low < UNBOUNDED for side in dimensions):
        if all(0 <= side.low <= side.high <= 1 for side in dimensions) and not needs_table:
            return BinarySettings(name="binary")
        return TabularSettings(name="tabular", hash_size=rows)
    bounds = _bounds(dimensions, probe, LOOSE)
    if needs_table:
        tiles = getattr(usual, "tiles", GROUP_TILES)
        return TilesSettings(name="tiles", tiles=tiles, layers=1, bounds=bounds, hash_size=rows)
    return _grouped(dimensions, bounds)


def _rows(tiling: RepresentationSettings, dimensions: Sequence[Dimension]) -> float:
    if isinstance(tiling, TilesSettings):
        sides = (s.high - s.low + 1 if s.categorical else tiling.tiles for s in dimensions)
        return tiling.layers * math.prod(map(float, sides))  # type: ignore[arg-type]
    return math.prod(float(side.high - side.low + 1) for side in dimensions)


def _bounds(
    dimensions: Sequence[Dimension], probe: Probe, loose: float
) -> list[tuple[float, float]]:
    """A learner goes further than random play, so the probed range is widened, and declared bounds
    are kept unless they are `loose`."""
    states, bounds = probe(), []
    for (low, high, _, is_category), seen in zip(dimensions, states.T, strict=True):
        seen = seen[np.isfinite(seen)]
        least, most = np.quantile(seen, (TAIL, 1 - TAIL)) if len(seen) else (0.0, 0.0)
        if least == most and len(seen):  # it changes only rarely
            least, most = seen.min(), seen.max()
        margin = MARGIN * (most - least) or max(abs(most), 1.0)
        probed = _rounded(max(least - margin, low), min(most + margin, high))
        is_kept = is_category or least == most or high - low < loose * (probed[1] - probed[0])
        is_usable = 0 < high - low < UNBOUNDED
        bounds.append((float(low), float(high)) if is_kept and is_usable else probed)
    return bounds


def _rounded(low: float, high: float) -> tuple[float, float]:
    """To three digits of the range, since people read and edit them."""
    if not high - low > 1e-50:
        return float(low - 1), float(low + 1)
    digits = 2 - math.floor(math.log10(high - low))
    return round(float(low), digits) + 0.0, round(float(high), digits) + 0.0  # without −0.0


def _grouped(dimensions: Sequence[Dimension], bounds: list[tuple[float, float]]) -> TilesSettings:
    if len(dimensions) <= GROUP_SIZE:
        groups, shape = None, TilesSettings(name="tiles")
    else:
        groups = covering_groups(len(dimensions))
        layers = min(max(GROUPED_LAYERS // len(groups), 2), 16, MAX_LAYERS // len(groups))
        shape = TilesSettings(name="tiles", tiles=GROUP_TILES, layers=layers)
    parts = ([dimensions[d] for d in group] for group in groups or [[*range(len(dimensions))]])
    is_large = any(_rows(shape, part) > shape.layers * 4 * GROUP_ROWS for part in parts)
    hash_size = GROUP_ROWS if is_large else None
    return shape.model_copy(update={"bounds": bounds, "groups": groups, "hash_size": hash_size})


def covering_groups(count: int) -> list[list[int]]:
    """First neighbours, which often describe one thing; then, while there is room, whichever bring
    together the most pairs of dimensions that have not yet shared a group."""
    size = max(GROUP_SIZE, math.ceil(count / MAX_LAYERS))
    starts = (min(start, count - size) for start in range(0, count, size))
    groups = [list(range(start, start + size)) for start in starts]
    while len(groups) < MOST_GROUPS:
        apart = ~np.eye(count, dtype=bool)
        for pair in itertools.chain.from_iterable(itertools.permutations(g, 2) for g in groups):
            apart[pair] = False
        if not apart.any():
            break
        group = [int(apart.sum(axis=1).argmax())]
        while len(group) < size:
            gains = count * apart[group].sum(axis=0) + apart.sum(axis=0)
            gains[group] = -1
            group.append(int(gains.argmax()))
        groups.append(sorted(group))
    return groups


def affordable(
    usual: RepresentationSettings, dimensions: Sequence[Dimension]
) -> RepresentationSettings:
    """For a learner that never acts: features that cost little memory and no probing."""
    tiles = usual if isinstance(usual, TilesSettings) else TilesSettings(name="tiles", layers=1)
    bounds = [
        (float(d.low), float(d.high)) if 0 < d.high - d.low < math.inf else (-1.0, 1.0)
        for d in dimensions
    ]
    sides = [d.high - d.low + 1 if d.is_countable else tiles.tiles for d in dimensions]
    changes: dict[str, Any] = {}
    if any(math.isinf(d.high - d.low) for d in dimensions):
        changes["bounds"] = bounds
    if np.log2(sides).sum() > math.log2(AFFORDABLE_ROWS / tiles.layers):
        changes["hash_size"] = AFFORDABLE_ROWS // 16
    return tiles.model_copy(update=changes) if changes else usual
