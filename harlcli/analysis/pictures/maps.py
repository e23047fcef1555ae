"""A saved agent's tables as maps over two dimensions. NaN stands for nothing to show."""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from harlcli.features.fourier import FourierBasis
from harlcli.features.tile_coder import TileCoder
from harlcli.heuristics.planner.continuous.values import TileValues
from harlcli.heuristics.planner.saving import unpack
from harlcli.jit.struct import Arrays

Map = NDArray[np.float64]

MAX_SAMPLES = 256  # along a side; a larger grid's tables are read at every few cells
PHEROMONE_DECADES = 3  # trails fainter than this, below the strongest, all look the same
WILDEST_VALUE = 1e100  # a colour scale overflows on a diverged agent's values


class _AxisCoder(TileCoder):
    """Encodes every pair of two lists of coordinates at once, by broadcasting."""

    def tile(self, state: Any, d: int) -> NDArray[np.float64]:
        tiles = np.array([TileCoder.tile(self, np.full(2, x), d) for x in state[d]])
        return np.expand_dims(tiles, 1 - d)


class Lattice:
    """Every pair of two lists of coordinates, encoded once for any number of readings."""

    def __init__(self, agent: Arrays, first: NDArray[Any], second: NDArray[Any]) -> None:
        if "tiling" in agent:
            coder: Any = _AxisCoder.from_record(agent["tiling"])
            self.rows, self.layers = coder.encode((first, second)).astype(np.intp), coder.layers
        self.states = np.stack(np.meshgrid(first, second, indexing="ij"), axis=-1)

    @classmethod
    def of_cells(cls, agent: Arrays) -> Self:
        rows, columns = (
            np.linspace(0, side - 1, min(side, MAX_SAMPLES)).round()
            for side in agent["terrain"].shape
        )
        return cls(agent, rows, columns)

    def action_values(self, agent: Arrays) -> Map:
        """Q, with the actions last. NaN where it diverged, or where no action differs from
        another, as in states that learning never reached."""
        with np.errstate(all="ignore"):
            q: Map = self._linear(agent, agent["weights"])
            learned = (np.ptp(q, axis=-1) > 0) & (abs(q) < WILDEST_VALUE).all(axis=-1)
        return np.where(learned[..., None], q, np.nan)

    def values(self, agent: Arrays) -> Map:
        """What the agent acts on: its best Q, a planner's, or minus trail's cost to go."""
        if has_planner(agent):
            return _planned_values(agent, self.states)
        if not is_led_by_trail(agent):
            best = self.action_values(agent).max(axis=-1)
            if "critic" in agent:  # the actor's numbers are only preferences
                return np.where(
                    np.isnan(best), np.nan, self._linear(agent, agent["critic"])[..., 0]
                )
            return np.asarray(best)
        if "trail.field" not in agent:
            return -_planned_costs(agent)
        costs = agent["trail.field"]
        seen = self._total(costs != 0)
        return np.where(seen > 0, -self._total(costs) / np.maximum(seen, 1), np.nan)

    def log_pheromone(self, agent: Arrays) -> Map:
        """log₁₀ of the pheromone on each state's strongest action; all NaN until some is laid."""
        strongest = self._total(agent["pheromone"]).max(axis=-1) / self.layers
        if not np.ptp(strongest):
            return np.full(strongest.shape, np.nan)
        with np.errstate(divide="ignore"):
            logs = np.log10(strongest)
        return finite(np.maximum(logs, logs.max() - PHEROMONE_DECADES))

    def _linear(self, agent: Arrays, weights: NDArray[Any]) -> Map:
        if basis := FourierBasis.saved_in(agent):
            return np.array([basis.of_many(row) @ weights for row in self.states])
        return self._total(weights)

    def _total(self, table: NDArray[Any]) -> Map:
        """A layer at a time, which keeps a lattice of many layers small in memory."""
        return np.asarray(sum(table[rows] for rows in np.moveaxis(self.rows, -1, 0)))


def is_led_by_trail(agent: Arrays) -> bool:
    """Then Q has learned nothing of the actions that trail never advised."""
    return not agent.get("trail.silent", True)


def has_planner(agent: Arrays) -> bool:
    return "planner.rewards.steps" in agent


def value_label(agent: Arrays) -> str:
    if has_planner(agent):
        return "the planner's value of the best action"
    if is_led_by_trail(agent):
        return "trail's cost to go, negated"
    return "the critic's value" if "critic" in agent else "value of the best action"


def _planned_values(agent: Arrays, states: Map) -> Map:
    """NaN where the agent has not been, or on a continuum, nowhere near."""
    actions = agent["weights"].shape[1]
    if "terrain" in agent and "planner.proven_values" in agent:
        values = np.full(agent["terrain"].size, np.nan)
        values[agent["planner.model.tries.rows"]] = 0.0
        values[agent["planner.proven_values.rows"]] = agent["planner.proven_values"]
        rows, columns = np.moveaxis(states.astype(int), -1, 0)
        return np.asarray(values.reshape(agent["terrain"].shape, order="F")[rows, columns])
    unpack(agent, q := TileValues(2, actions), "q.")

    def value(state: Map) -> float:
        tiles = q.encode(state).astype(np.uint32)
        return q.values(tiles)[:actions].max() if q.novelty(tiles) < 0.5 else math.nan

    return np.apply_along_axis(value, -1, states)


def _planned_costs(agent: Arrays) -> Map:
    costs = np.full(agent["terrain"].shape, np.nan)
    column, row = np.divmod(agent["trail.cells"], len(costs) + 1)  # as `TransitionModel.cell`
    costs[row, column] = agent["trail.to_go"]
    return finite(costs)


def log_utilities(agent: Arrays, gamma: float) -> Map:
    """log₁₀ of each cell's utility, which itself underflows far from the goal."""
    return finite(agent["levels"] * -math.log10(gamma))


def finite(values: NDArray[Any]) -> Map:
    return np.where(np.isfinite(values), values, np.nan)


def on_floor(values: Map, terrain: NDArray[Any]) -> Map:
    """A map with one value per cell, even if it was sampled, and none on walls."""
    nearest = (
        np.linspace(0, samples - 1, side).round().astype(int)
        for samples, side in zip(values.shape, terrain.shape, strict=True)
    )
    return np.where(terrain < 0, np.nan, values[np.ix_(*nearest)])
