"""The settings of a whole experiment, and of a sweep over experiments."""

import hashlib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from harlcli.agents import ALGORITHMS
from harlcli.agents.settings import AlgorithmSettings
from harlcli.config.search import Range
from harlcli.features import REPRESENTATIONS
from harlcli.features.settings import RepresentationSettings
from harlcli.heuristics import HEURISTICS
from harlcli.heuristics.lists import HeuristicList, about
from harlcli.heuristics.settings import HeuristicSettings
from harlcli.scenarios import SCENARIOS
from harlcli.scenarios.settings import ScenarioSettings
from harlcli.settings import Component, Real, Seed, Settings, Whole, problem

MAX_TRIALS = 1_000_000
MAX_EPISODES = 10_000_000
MAX_ROWS = 1_000_000_000
MAX_CELLS = 20_000
DEFAULT_EPISODES = 200


class EvaluationSettings(Settings):
    """Greedy episodes during training, which change none of the training's."""

    every: Whole = Field(
        10, ge=1, le=10**12, description="The interval, in the budget's unit: episodes or steps."
    )
    episodes: Whole = Field(20, ge=1, le=MAX_EPISODES, description="Episodes of each evaluation.")
    threshold: Real | None = Field(
        None, description="The mean return that counts as solved; by default the scenario's."
    )


class Config(Settings):
    """One experiment."""

    name: str = Field(
        "run", min_length=1, max_length=200, description="By default the file's stem."
    )
    seed: Seed = Field(
        0, description="With a trial's number, it fixes all of that trial's randomness."
    )
    trials: Whole = Field(100, ge=1, le=MAX_TRIALS, description="Independent repetitions.")
    episodes: Whole | None = Field(
        None,
        ge=1,
        le=MAX_EPISODES,
        description=f"Episodes per trial; {DEFAULT_EPISODES} unless `steps` is given.",
    )
    steps: Whole | None = Field(
        None,
        ge=1,
        le=10**12,
        description="A budget of steps per trial instead; the last episode is played out.",
    )
    scenario: Annotated[ScenarioSettings, SCENARIOS] = Field(description="The problem.")
    algorithm: Annotated[AlgorithmSettings, ALGORITHMS] = Field(
        {}, validate_default=True, description="The learner; by default `sarsa`."
    )
    tiling: Annotated[RepresentationSettings, REPRESENTATIONS] | None = Field(
        None, description="The learner's features."
    )
    heuristic: Annotated[HeuristicSettings, HEURISTICS] = Field(
        {"name": "none"},
        validate_default=True,
        description="What advises the learner; or a list of several.",
    )
    evaluation: EvaluationSettings | None = Field(
        None, description="Evaluate each agent as it trains."
    )
    start_from: Path | None = Field(
        None, description="A run directory whose agents this run continues."
    )
    save_agents: Whole | None = Field(
        None,
        ge=0,
        description="Save the agents of this many trials; by default all, "
        "or 1 per cell of a sweep.",
    )

    @classmethod
    def cure_for(cls, key: str) -> str | None:
        blocks = {"algorithm": ALGORITHMS, "heuristic": HEURISTICS}
        for block, kinds in (blocks | {"tiling": REPRESENTATIONS, "scenario": SCENARIOS}).items():
            if any(key in model.fields_by_key() for model in kinds.models):
                return f"did you mean `{block}.{key}`? Indent it under `{block}:`, or write it so"
        return super().cure_for(key)

    @model_validator(mode="before")
    @classmethod
    def _default_budget(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("steps") is None and data.get("episodes") is None:
            return data | {"episodes": DEFAULT_EPISODES}
        return data

    @field_validator("scenario", mode="before")
    @classmethod
    def _named_by_its_id(cls, value: Any) -> Any:
        return {"name": "gymnasium"} | value if isinstance(value, dict) and "id" in value else value

    @field_validator("heuristic", mode="before")
    @classmethod
    def _one_or_several(cls, value: Any) -> Any:
        return HeuristicList.of(value) if isinstance(value, list) else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.episodes and self.steps:
            raise problem("give a budget of `episodes` or of `steps`, not both", "steps")
        if (rows := self.trials * (self.episodes or 1)) > MAX_ROWS:
            raise problem(f"makes {rows:,} episodes in all; the limit is {MAX_ROWS:,}", "trials")
        for component in filter(None, (self.scenario, self.algorithm, self.tiling)):
            component.check(self)
        for key, heuristic in self.heuristic.members.items():
            with about(key):
                heuristic.check(self)
        return self

    @property
    def components(self) -> list[Component]:
        parts = self.scenario, self.algorithm, self.tiling, *self.heuristic.members.values()
        return [part for part in parts if part]

    @property
    def layout_seed(self) -> int:
        own = getattr(self.scenario, "seed", None)
        return self.seed if own is None else own

    def with_layout_seed(self, seed: int) -> Self:
        """This config in the worlds that `seed` draws, if its scenario may draw any."""
        if not hasattr(self.scenario, "seed") or getattr(self.scenario, "layout", None):
            return self
        scenario = self.scenario.model_copy(update={"seed": seed})
        return self.model_copy(update={"scenario": scenario})

    def reseeded(self, purpose: str, same_mazes: bool) -> Self:
        """This config on seeds that no ordinary run meets."""
        seed = int.from_bytes(hashlib.sha256(f"{purpose} {self.seed}".encode()).digest()[:6])
        config = self.with_layout_seed(self.layout_seed) if same_mazes else self
        return config.model_copy(update={"seed": seed})

    def data(self) -> dict[str, Any]:
        """Plain values that validate to this config again."""
        return self.model_dump(by_alias=True, exclude_none=True)


class Sweep(Settings):
    """The `sweep:` block, which `harl sweep` runs."""

    grid: dict[str, list[Any]] = Field(
        {}, description="Dotted keys, each with a list of values to cross."
    )
    search: dict[str, Range] | None = Field(
        None,
        description="Dotted keys, each with a range. `samples` points in them are crossed with "
        "the grid.",
    )
    cases: dict[str, dict[str, Any] | None] = Field(
        {},
        description="Named sets of overrides, each with an optional `grid` and `search`, "
        "which add to the sweep's own. Null removes an inherited case.",
    )
    metric: Literal[
        "mean",
        "final",
        "ABS",
        "AIBS",
        "ATBS",
        "ATST",
        "total_reward",
        "success_rate",
        "greedy",
        "steps_to_threshold",
    ] = Field("mean", description="What cells are ranked by. The last two need `evaluation`.")
    samples: Whole | None = Field(
        None,
        ge=1,
        le=MAX_CELLS,
        description="The points of each `search`; without one, run only this many cells of each "
        "case, drawn at random.",
    )
    sampler: Literal["sobol", "tpe"] = Field(
        "sobol", description="How `search` picks points: quasi-randomly, or by Optuna's TPE."
    )
    race: bool = Field(False, description="Stop giving trials to cells that have fallen behind.")
    confirm_trials: Whole | None = Field(
        None, ge=1, le=MAX_TRIALS, description="Fresh trials for each winner; by default `trials`."
    )
