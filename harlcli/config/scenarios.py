"""The settings of each scenario."""

from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field, model_validator

from harlcli.config.fields import (
    File,
    Index,
    Real,
    Seed,
    Settings,
    Whole,
    by_name,
    by_shape,
    problem,
)

MAX_STEPS = 10_000_000
MAX_SIDE = 1024
Cell = tuple[Index, Index]


class ScenarioSettings(Settings):
    name: str
    max_steps: Whole | None = Field(
        None,
        ge=1,
        le=MAX_STEPS,
        description="Time limit of an episode; by default the scenario's own.",
    )


class Car(ScenarioSettings):
    goal_position: Real = Field(0.5, gt=-0.4, le=0.6, description="Where the goal begins.")
    goal_reward: Real = Field(-1.0, description="Reward for the step that reaches the goal.")


class MountainCar(Car):
    """Gymnasium's MountainCar-v0, with a time limit of 1000."""

    name: Literal["mountain_car"]


class MountainCar3d(Car):
    """Mountain Car on two axes at once, with a time limit of 5000."""

    name: Literal["mountain_car_3d"]
    gravity: Literal["both_axes", "pushed_axis"] = Field(
        "both_axes",
        description="With `pushed_axis`, as in the paper's code, "
        "a push freezes the other velocity.",
    )


class Maze(ScenarioSettings):
    """A maze generated for each trial, or drawn in a file. The time limit is 5000 or more."""

    name: Literal["maze"]
    layout: File | None = Field(
        None, description="A text file of `#` (wall), `.` (floor), `S` (start) and `G` (goal)."
    )
    size: Whole = Field(30, ge=2, le=MAX_SIDE, description="Side of a generated maze.")
    density: Real = Field(0.25, ge=0, le=0.4, description="Chance that a generated cell is a wall.")
    start: Cell = Field((0, 0), description="Row and column of the start, from 0.")
    goal: Cell | None = Field(
        None, description="By default five sixths of the way along the diagonal."
    )
    seed: Seed | None = Field(
        None, description="Seed of the generated mazes; by default the run's."
    )

    @property
    def goal_cell(self) -> tuple[int, int]:
        return self.goal or (self.size * 5 // 6,) * 2

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("size", "density", "start", "goal") if self.layout else ():
            if getattr(self, key) != type(self).model_fields[key].default:
                raise problem("applies to generated mazes only; this one is drawn in `layout`", key)
        _require_inside(self.start, self.size, "start")
        _require_inside(self.goal_cell, self.size, "goal")
        if self.start == self.goal_cell:
            raise problem("is the same cell as the goal", "start")
        return self


class Goal(Settings):
    """One goal of a grid."""

    at: Cell = Field(description="Row and column, from 0.")
    value: Real = Field(100.0, ge=1e-9, le=1e9, description="Added to the reward for entering it.")


class Grid(ScenarioSettings):
    """An open square grid. The time limit is 5000 or more."""

    name: Literal["grid"]
    size: Whole = Field(16, ge=2, le=MAX_SIDE, description="Side of the grid.")
    start: Literal["edge", "any", "top_left"] = Field("edge", description="Where episodes start.")
    goals: list[Goal] | None = Field(
        None, min_length=1, description="By default one in the centre, of value 100."
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        cells = [goal.at for goal in self.goals or ()]
        for cell in cells:
            _require_inside(cell, self.size, "goals")
        if len(set(cells)) < len(cells):
            raise problem("two goals are on the same cell", "goals")
        return self


def _require_inside(cell: tuple[int, int], size: int, key: str) -> None:
    if max(cell) >= size:
        raise problem(
            f"{list(cell)} is outside the grid; rows and columns go from 0 to {size - 1}", key
        )


class Acrobot(ScenarioSettings):
    """Gymnasium's Acrobot-v1. The state is the two angles and their velocities."""

    name: Literal["acrobot"]


class CartPole(ScenarioSettings):
    """Gymnasium's CartPole-v1. An episode succeeds by lasting until the time limit."""

    name: Literal["cartpole"]


if TYPE_CHECKING:
    SuccessRule = float | str
else:
    SuccessRule = by_shape(number=Real, word=Literal["auto", "terminated", "survived", "rewarded"])


class Environment(ScenarioSettings):
    id: str | None = Field(None, description="A registered id, as given to `gymnasium.make`.")
    file: File | None = Field(
        None, description="A Python file that registers `id`, or defines one `gymnasium.Env`."
    )
    kwargs: dict[str, Any] = Field({}, description="Arguments of the environment.")
    success: SuccessRule = Field(
        "auto", description="Which episodes succeed; a number is the least return that does."
    )
    score: Literal["auto", "steps", "return"] = Field(
        "auto", description="`auto` is `steps` for Mountain Car and Acrobot, otherwise `return`."
    )

    @model_validator(mode="after")
    def _identified(self) -> Self:
        if not self.id and not self.file:
            raise problem("needs an `id`, such as CartPole-v1, or a `file`")
        if "max_episode_steps" in self.kwargs:
            raise problem("give the time limit as `scenario.max_steps`", "kwargs")
        return self


class Gymnasium(Environment):
    """Any Gymnasium environment with discrete actions. The time limit is its own, or 1000."""

    name: Literal["gymnasium"]
    seed: Seed | None = Field(
        None, description="Seed of what the environment draws as it is made; by default the run's."
    )


class TransitionTable(Environment):
    """A compiled copy of an environment that publishes its transitions, such as Taxi."""

    name: Literal["transition_table"]


class CustomScenario(ScenarioSettings):
    """Your own compiled scenario."""

    name: Literal["custom"]
    file: File = Field(description="A Python file that defines one `harlcli.plugin.Scenario`.")
    params: dict[str, bool | Real] = Field({}, description="Values for the fields of its class.")
    seed: Seed | None = Field(
        None, description="Seed of what its `begin_trial` draws; by default the run's."
    )


SCENARIOS = (
    *(MountainCar, MountainCar3d, Maze, Grid, Acrobot, CartPole),
    *(Gymnasium, TransitionTable, CustomScenario),
)

if TYPE_CHECKING:
    AnyScenario = ScenarioSettings
else:
    AnyScenario = by_name(*SCENARIOS)
