"""What the settings of learners share."""

from collections.abc import Sequence
from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from harlcli.core.advice import Advice
from harlcli.core.agent import Agent
from harlcli.core.context import Context
from harlcli.core.scenario import Dimension, Scenario
from harlcli.features.settings import RepresentationSettings
from harlcli.features.tabular import TabularSettings
from harlcli.features.tiles import TilesSettings
from harlcli.rates import Chance, Rate, Schedule
from harlcli.settings import Component, Fraction, Real, problem

DEFAULT_GAMMA = 0.99


class AlgorithmSettings(Component):
    log_columns: ClassVar[tuple[str, ...]] = ()  # that its agent adds to `episodes.csv`
    uses_features: ClassVar[bool] = True
    needs_table: ClassVar[bool] = False  # one feature for each state, if only by rounding
    has_action_values: ClassVar[bool] = True  # whether its `values` estimate returns

    @property
    def keeps_more_than_q(self) -> str | None:
        """The key, if any, that makes it carry more than one table of weights between episodes."""
        return None

    def default_tiling(self, dimensions: Sequence[Dimension]) -> RepresentationSettings:
        if all(dimension.is_countable for dimension in dimensions):
            return TabularSettings(name="tabular")
        return TilesSettings(name="tiles")

    def build(self, context: Context, advice: Advice) -> Agent:
        raise NotImplementedError


class ActionValueSettings(AlgorithmSettings):
    # Whether its targets come from `Experience.next_q` alone, in which Φ(S′, ·) can be included.
    takes_action_potentials: ClassVar[bool] = True

    alpha: Rate = Field(0.5, description="Step size, shared out among the layers.")
    gamma: Fraction | None = Field(
        None, description=f"Discount; by default 1 in shortest-path tasks, else {DEFAULT_GAMMA}."
    )
    epsilon: Chance = Field(0.025, description="Chance of a random action.")
    initial_value: Real = Field(0.0, description="Q of every action before learning.")
    timeout: Literal["bootstrap", "terminal"] = Field(
        "bootstrap",
        description="`terminal` takes Q′ = 0 at the time limit, as the paper's code does.",
    )

    @model_validator(mode="after")
    def _epsilon_is_a_chance(self) -> Self:
        if isinstance(self.epsilon, Schedule) and self.epsilon.start > 1:
            raise problem("is a chance, so it must start at 1 or less", "epsilon.start")
        return self

    def discount(self, scenario: Scenario) -> float:
        if self.gamma is not None:
            return self.gamma
        return 1.0 if scenario.shortest_path else DEFAULT_GAMMA

    def resolved(self, scenario: Scenario) -> Self:
        return self.model_copy(update={"gamma": self.discount(scenario)})
