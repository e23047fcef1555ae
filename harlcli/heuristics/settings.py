"""What the settings of heuristics share."""

from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field

from harlcli.core.context import Context
from harlcli.core.heuristic import Advice, Heuristic
from harlcli.features.tile_coder import TileCoder
from harlcli.settings import Component, Real, Weight

PSI = "ψ, the weight of the advice: 0 ignores it, 1 always follows it."
ETA = "η, the margin by which advice lifts an action above the best."
APPLY = "Advise actions, or shape the reward with the pheromone as a potential."


class HeuristicSettings(Component):
    is_given: ClassVar[bool] = True
    needs_success: ClassVar[bool] = False  # to be told which episodes succeed
    uses_tiles: ClassVar[bool] = False

    @property
    def advises_saved_agents(self) -> bool:
        """Whether it is a part of the policy under evaluation."""
        return self.is_given

    @property
    def acts_alone(self) -> bool:
        """Whether it chooses every action and explores by itself. The learner then needs no ε,
        and its features cannot change the result."""
        return False

    @property
    def source_run(self) -> Path | dict[str, Any] | None:
        """The run whose agents it is given: a directory, or a config to train first."""
        return None

    def check_source(self, settings: dict[str, Any]) -> None:
        """Raise a `SettingError` if a run with these settings cannot be its source."""

    def build_advice(self, context: Context) -> Advice:
        return Advice(Heuristic())


class NoHeuristicSettings(HeuristicSettings):
    """Plain learning; the default."""

    is_given: ClassVar[bool] = False

    name: Literal["none"]


class AdviceSettings(HeuristicSettings):
    psi: Weight = Field(0.1, description=PSI)
    eta: Weight = Field(1.0, description=ETA)
    beta: Real = Field(1.0, gt=0, le=10, description="β, the exponent of the advice.")

    def build(self, context: Context) -> Heuristic:
        raise NotImplementedError

    def build_advice(self, context: Context) -> Advice:
        return Advice(self.build(context), self.psi, self.eta, self.beta)


def tile_coder(context: Context) -> TileCoder:
    """Of the observations' `tiles`, for a heuristic whose settings say that it `uses_tiles`."""
    assert isinstance(context.tiles, TileCoder)
    return context.tiles
