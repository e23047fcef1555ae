"""Mazes, generated afresh for each trial or drawn in a text file."""

import math
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from harlcli.core.random import Random
from harlcli.core.scenario import Scenario
from harlcli.errors import InputError, SettingError
from harlcli.scenarios.changing_maze import ChangingMaze
from harlcli.scenarios.gridworld import (
    MAX_SIDE,
    UNREACHED,
    WALL,
    Cell,
    GridWorld,
    GridWorldSettings,
    require_inside,
)
from harlcli.scenarios.maze_files import Layout, Legend, read_layout
from harlcli.scenarios.maze_variant import MazeVariant, Rewards
from harlcli.settings import File, Files, Fraction, Index, Real, Seed, Whole, problem

GOAL = 1.0
CORNER = (0, 0)

Strength = Annotated[Index, Field(le=MAX_SIDE)]


class MazeSettings(GridWorldSettings):
    """A maze generated for each trial, or drawn in a file. The time limit is 5000 or more."""

    name: Literal["maze"]
    layout: File | None = Field(
        None, description="A drawing in text, a CSV of 0 (floor) and 1 (wall), or a Moving AI map."
    )
    legend: Legend | None = Field(None, description="The symbols of `layout`.")
    size: Whole = Field(30, ge=2, le=MAX_SIDE, description="Side of a generated maze.")
    density: Real = Field(0.25, ge=0, le=0.4, description="Chance that a generated cell is a wall.")
    start: Cell = Field(
        CORNER, description="Row and column, from 0; by default any that `layout` marks."
    )
    goal: Cell | None = Field(
        None, description="By default those that `layout` marks, or five sixths along the diagonal."
    )
    seed: Seed | None = Field(
        None, description="Seed of the generated mazes; by default the run's."
    )
    slip: Fraction | None = Field(
        None, description="Chance that a move goes to one side instead, either side alike."
    )
    wind: tuple[Strength, ...] | None = Field(
        None, min_length=1, description="For each column, the cells that it pushes a move upward."
    )
    rewards: Rewards | None = Field(None, description="By default every step pays −1.")
    change_step: Whole | None = Field(
        None, ge=1, lt=2**63, description="The steps of a trial after which the maze changes."
    )
    later_layout: File | None = Field(
        None, description="What it changes to; a generated maze is by default generated again."
    )

    @property
    def goal_cell(self) -> tuple[int, int]:
        return self.goal or (self.size * 5 // 6,) * 2

    @property
    def is_start_typed(self) -> bool | None:
        """False in a resolved config, which spells out every default; None if it has no `start`."""
        return "size" not in self.model_fields_set if "start" in self.model_fields_set else None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("size", "density") if self.layout else ():
            if getattr(self, key) != type(self).model_fields[key].default:
                raise problem("applies to generated mazes only; this one is drawn in `layout`", key)
        if self.legend and not (self.layout or self.later_layout):
            raise problem("needs a `layout` to read", "legend")
        if not self.layout:
            require_inside(self.start, self.size, "start")
            require_inside(self.goal_cell, self.size, "goal")
            if self.start == self.goal_cell:
                raise problem("is the same cell as the goal", "start")
        if self.later_layout and not self.change_step:
            raise problem("needs a `change_step`, which says when it takes over", "later_layout")
        if self.change_step and not self.later_layout and (self.layout or not self.density):
            raise problem("needs a `later_layout` to change to", "change_step")
        return self

    @property
    def irregularity(self) -> str | None:
        return "wind" if any(self.wind or ()) else "change_step" if self.change_step else None

    def build(self, files: Files) -> Scenario:
        if self.change_step:
            earlier, later = (
                _variant(self, path, files) for path in (self.layout, self.later_layout)
            )
            if later.dimensions != earlier.dimensions:
                rows, columns = earlier.as_map(earlier.terrain).shape
                raise SettingError(
                    "scenario.later_layout",
                    f"must be {rows} by {columns} cells, like the first maze",
                )
            return ChangingMaze(earlier, later, self.change_step)
        if self.slip or self.wind or self.rewards:
            return _variant(self, self.layout, files)
        plain = Maze(*_cells(self, self.layout, files[self.layout] if self.layout else b""))
        plain.generate(0.0 if self.layout else self.density)
        return plain


class Maze(GridWorld):
    """With a density, each cell but the start and the goal is a wall by that chance, redrawn
    until there is a way through."""

    def begin_trial(self, rng: Random) -> None:
        self.optimum = math.inf
        while self.optimum == math.inf:
            if self.density > 0.0:
                self.scatter_walls(self.density, rng)
            self.optimum = self.mean_shortest_path()


@lru_cache(maxsize=8)  # every batch of trials asks again
def _is_solvable(given: MazeSettings, layout: Path | None, drawing: bytes) -> bool:
    return MazeVariant(*_cells(given, layout, drawing), wind=given.wind or ()).is_solvable()


def _variant(given: MazeSettings, layout: Path | None, files: Files) -> MazeVariant:
    drawing = files[layout] if layout else b""
    terrain, starts = _cells(given, layout, drawing)
    if (wind := given.wind) is not None:
        if len(wind) != (columns := terrain.shape[1]):
            raise SettingError(
                "scenario.wind", f"has {len(wind)} strengths, but the maze has {columns} columns"
            )
        if not _is_solvable(given, layout, drawing):
            where = f"in {layout.name}" if layout else "even without walls"
            raise SettingError("scenario.wind", f"leaves a start with no way to a goal, {where}")
    world = MazeVariant(
        terrain,
        starts,
        slip=given.slip or 0.0,
        wind=wind or (),
        rewards=given.rewards,
        max_steps=given.max_steps,
    )
    world.generate(0.0 if layout else given.density)
    return world


def _cells(
    given: MazeSettings, layout: Path | None, drawing: bytes
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The terrain and the starts; for a generated maze, before it has walls."""
    if layout:
        return _read(layout, drawing, given.legend, given.start, given.goal, given.is_start_typed)
    terrain, starts = np.zeros((given.size,) * 2), np.zeros((given.size,) * 2, bool)
    terrain[given.goal_cell], starts[given.start] = GOAL, True
    return terrain, starts


@lru_cache(maxsize=8)
def _read(
    path: Path,
    drawing: bytes,
    legend: Legend | None,
    start: tuple[int, int],
    goal: tuple[int, int] | None,
    is_start_typed: bool | None,
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """A start or a goal in the settings takes the place of those in the file."""
    layout = read_layout(path, drawing, legend)
    marks = layout.where("start")
    if is_start_typed and start == CORNER and marks.any() and not marks[CORNER]:
        raise SettingError(
            "scenario.start",
            f"{path.name} marks another start; to start in the corner, make that mark floor, as in "
            "`legend: {floor: '. S'}`",
        )
    is_given = start != CORNER or (is_start_typed is not None and not marks.any())
    starts = _marked(path, layout, "start", start if is_given else None)
    goals = _marked(path, layout, "goal", goal)
    if (starts & goals).any():
        raise SettingError("scenario.goal" if goal else "scenario.start", "is both start and goal")
    terrain = WALL * layout.where("wall") + GOAL * goals
    world = Maze(terrain, starts)
    if world.mean_shortest_path() == math.inf:
        row, column = np.argwhere(starts & (world.as_map(world.distances) == UNREACHED))[0]
        raise InputError(
            f"{path}:{layout.lines[row]}: no way leads from the start in column {column + 1} "
            "to a goal"
        )
    return terrain, starts


def _marked(
    path: Path, layout: Layout, role: str, cell: tuple[int, int] | None
) -> NDArray[np.bool_]:
    marks = layout.where(role)
    rows, columns = marks.shape
    if cell is None:
        if marks.any():
            return marks
        mark = f"mark it with {layout.symbols[role][:1]}, or " * bool(layout.symbols[role])
        raise InputError(
            f"{path}:{layout.lines[0]}-{layout.lines[-1]}: the maze has no {role}; "
            f"{mark}give `scenario.{role}` as [row, column]"
        )
    is_inside = cell[0] < rows and cell[1] < columns
    if not is_inside or layout.where("wall")[cell]:
        fault = "a wall in" if is_inside else f"outside the {rows} by {columns} cells of"
        raise SettingError(
            f"scenario.{role}", f"{list(cell)} is {fault} {path.name}; give [row, column], from 0"
        )
    marks[...] = False
    marks[cell] = True
    return marks
