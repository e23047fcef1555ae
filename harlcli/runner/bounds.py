"""Stops a trial whose scenario has declared bounds with which the learner cannot see its states."""

from typing import Any, NoReturn

import numpy as np

from harlcli.config.schema import Config
from harlcli.core.scenario import Dimension
from harlcli.core.trial import Trial
from harlcli.errors import HarlError

OVERSHOOT = 0.2  # of the declared range: noise and overshooting by less are simply clamped
ROUNDING = 1e-6
ENOUGH_STATES = 500  # to say that they keep to a small part of the range
OFTEN = 0.1  # the share of steps on which a dimension changes, if it is more than an event


def require_true_bounds(trial: Trial, config: Config) -> None:
    """Whether it raises by the end of a trial does not depend on how often it is called."""
    scenario, seen = trial.scenario, trial.seen
    if scenario.trusted or scenario.trusts_bounds or not trial.agent.training:
        return
    tiling: Any = config.tiling
    given = getattr(tiling, "bounds", None)
    for d, dimension in enumerate(scenario.dimensions):
        excess = max(dimension.low - seen.low[d], seen.high[d] - dimension.high)
        if excess > _tolerance(dimension) and (dimension.categorical or not given):
            _refuse(trial, d, "which is outside")
    if tiling.name == "binary" and (most := seen.high.max()) > 1 + OVERSHOOT:
        raise HarlError(f"`tiling: binary` needs zeros and ones, but an observation held {most:g}")
    needs_fine_tiles = hasattr(tiling, "tiles") and not config.heuristic.acts_alone
    if given or not needs_fine_tiles or not trial.finished() or seen.count < ENOUGH_STATES:
        return
    low, high, _, categorical = np.array(scenario.dimensions).T
    tiles_spanned = (seen.high - seen.low) * (np.array(tiling.tiles) - 1)
    moving = (seen.moves > OFTEN * seen.count) & (tiles_spanned > 0) & (categorical == 0)
    in_one_tile = tiles_spanned < high - low
    in_one_tile_of_each_layer = tiles_spanned * tiling.layers < high - low
    for d in np.flatnonzero(moving & (in_one_tile_of_each_layer | in_one_tile.all())).tolist():
        _refuse(trial, d, "which is less than one tile of")


def _tolerance(dimension: Dimension) -> float:
    if dimension.whole:
        return 0.5
    size = max(abs(dimension.low), abs(dimension.high), 1.0)
    return OVERSHOOT * (dimension.high - dimension.low) + ROUNDING * size


def _refuse(trial: Trial, d: int, relation: str) -> NoReturn:
    seen, declared = trial.seen, trial.scenario.dimensions[d]
    raise HarlError(
        f"dimension {d} (from 0) of the observations went from {seen.low[d]:.6g} to "
        f"{seen.high[d]:.6g}, {relation} its declared bounds [{declared.low:g}, {declared.high:g}]"
        "; correct them" + ", or give `tiling.bounds`" * (not declared.categorical)
    )
