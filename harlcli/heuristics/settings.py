"""What the settings of heuristics share."""

import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from harlcli.core import schedule
from harlcli.core.advice import Advice
from harlcli.core.context import Context
from harlcli.core.heuristic import Heuristic
from harlcli.errors import SettingError
from harlcli.features.tile_coder import TileCoder
from harlcli.rates import Rate, Schedule, build_schedule
from harlcli.settings import (
    Component,
    Fraction,
    Real,
    Settings,
    Weight,
    Whole,
    by_shape,
    canonical,
    problem,
)

PSI = "ψ, the weight of the advice: 0 ignores it, and under `selection` 1 always follows it."
ETA = "η, the margin by which `selection` lifts an action above the best."
APPLY = "The way in which the advice reaches the learner."

WAYS = {
    "selection": "selection:Selection",
    "bonus": "selection:Bonus",
    "control": "control:Control",
    "roll_in": "control:RollIn",
    "shaping": "potentials:Shaping",
    "initial": "potentials:Initial",
    "explicit": "explicit:Explicit",
}
BY_ACTIONS = ("selection", "control", "roll_in")  # the other ways take a heuristic's values
STEP_BY_STEP = ("selection", "bonus", "control", "roll_in", "explicit")
WAYS_OF_KEYS = {
    **dict.fromkeys(("eta", "beta"), ("selection",)),
    **dict.fromkeys(("alpha", "gamma"), ("explicit",)),
    **dict.fromkeys(("episodes", "fade"), (*STEP_BY_STEP, "shaping")),
    "budget": STEP_BY_STEP,
    "horizon": ("roll_in",),
}
DECAYING = {"start": 1.0, "decay": 0.95}
DEFAULT_PSI = {  # under `selection`, each heuristic has its own
    **dict.fromkeys(("bonus", "shaping", "initial"), 1.0),
    **dict.fromkeys(("control", "roll_in", "explicit"), DECAYING),
}

if TYPE_CHECKING:
    Apply = str
    Source = Path | dict[str, Any]
else:
    Apply = Literal[tuple(WAYS)]
    Source = by_shape(word=Path, block=dict[str, Any])
EpisodeNumber = Annotated[Whole, Field(ge=1, le=10**12)]


class HeuristicSettings(Component):
    is_given: ClassVar[bool] = True
    needs_success: ClassVar[bool] = False  # to be told which episodes succeed
    uses_tiles: ClassVar[bool] = False
    plays_source: ClassVar[bool] = False  # whether it runs its source's agents, in any scenario

    @property
    def members(self) -> dict[str, HeuristicSettings]:
        """Itself, or those of a list, by their dotted keys."""
        return {"heuristic": self}

    def with_members(self, members: dict[str, HeuristicSettings]) -> HeuristicSettings:
        return members["heuristic"]

    @property
    def advises_saved_agents(self) -> bool:
        """Whether it may be a part of the policy under evaluation."""
        return self.is_given

    @property
    def distorts_q(self) -> bool:
        """Whether the learner's Q is then no estimate of each action's return."""
        return False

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
        return Advice()


class NoHeuristicSettings(HeuristicSettings):
    """Plain learning; the default."""

    is_given: ClassVar[bool] = False

    name: Literal["none"]


class Budget(Settings):
    """A limit on the steps with advice in a trial; a plain number in its place is the `size`."""

    size: Whole = Field(ge=0, le=10**15, description="How many pieces of advice there are.")
    importance: Weight = Field(
        0.0, description="Spend one only where the heuristic's values differ by at least this."
    )
    mistakes_only: bool = Field(
        False, description="Spend one only where the learner would take another action."
    )


class AdviceSettings(HeuristicSettings):
    """Every heuristic has these keys."""

    knows_in_advance: ClassVar[bool] = False  # whether it has advice before the first step
    only_explores: ClassVar[bool] = False
    # As in Bromuri (2019): shaping starts at full strength, and does not change how Q is read.
    shapes_as_published: ClassVar[bool] = False

    # Runs of format 1 have no `apply: selection`, and must equal a new run of the same config.
    apply: Apply = Field("selection", description=APPLY, exclude_if=lambda way: way == "selection")
    psi: Rate = Field(0.1, description=PSI)
    eta: Weight = Field(1.0, description=ETA)
    beta: Real = Field(1.0, gt=0, le=10, description="β, the exponent of the advice.")
    fade: Fraction | None = Field(
        None, description="Multiplies ψ at each step, and is undone when the episode ends."
    )
    episodes: tuple[EpisodeNumber, EpisodeNumber | None] | None = Field(
        None, description="`[first, last]`: advise only in these episodes, from 1; null is no end."
    )
    budget: Budget | None = Field(None, description="Advise in only so many steps.")
    horizon: Annotated[Whole, Field(ge=0, le=10**12)] | None = Field(
        None,
        description="`roll_in` plays the first ψ·horizon steps; "
        "by default it is the length of the first advised episode.",
    )
    alpha: Fraction | None = Field(None, description="Step size of `explicit`; by default 0.5.")
    gamma: Fraction | None = Field(None, description="Discount of `explicit`; by default 0.9.")

    @model_validator(mode="before")
    @classmethod
    def _psi_of_way(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "psi" in data:
            return data
        way = canonical(str(data.get("apply", cls.model_fields["apply"].default)))
        is_as_published = cls.shapes_as_published and way == "shaping"
        return (
            data | {"psi": DEFAULT_PSI[way]} if way in DEFAULT_PSI and not is_as_published else data
        )

    @field_validator("budget", mode="before")
    @classmethod
    def _size_alone(cls, value: Any) -> Any:
        return value if isinstance(value, dict | Budget | None) else {"size": value}

    @model_validator(mode="after")
    def _fits_its_way(self) -> Self:
        for key, ways in WAYS_OF_KEYS.items():
            is_excused = self._is_published_shaping and ways == ("selection",)
            is_set = getattr(self, key) != type(self).model_fields[key].default
            if is_set and self.apply not in ways and not is_excused:
                listed = ", ".join(f"`{way}`" for way in ways)
                raise problem(f"has no effect under `apply: {self.apply}`; it is for {listed}", key)
        if self.episodes and self.episodes[0] > (self.episodes[1] or self.episodes[0]):
            raise problem("give [first, last], the earlier first", "episodes")
        if self.apply == "control" and self.schedule().start > 1:
            raise problem("is a chance under `apply: control`, so it must be 1 or less", "psi")
        if self.apply == "initial" and isinstance(self.psi, Schedule):
            raise problem("cannot decay under `apply: initial`, which acts only once", "psi")
        if self.apply == "initial" and not self.knows_in_advance:
            raise problem(
                f"`{self.name}` learns as it goes, so it has no values to start from", "apply"
            )
        return self

    def check(self, config: Any) -> None:
        if self.apply != "initial":
            return
        obstacles = {
            f"`{config.algorithm.name}` has no Q to start": not config.algorithm.has_action_values,
            "`start_from` already gives the first Q": config.start_from,
            "hashed tiles cannot hold a value for every state": getattr(
                config.tiling, "hash_size", None
            ),
        }
        for obstacle in filter(obstacles.get, obstacles):
            raise problem(f"{obstacle}; use `shaping` in place of `initial`", "heuristic.apply")

    @property
    def _is_published_shaping(self) -> bool:
        return self.shapes_as_published and self.apply == "shaping"

    @property
    def advises_saved_agents(self) -> bool:
        is_for_training = self.only_explores or self.budget or self._is_published_shaping
        return not is_for_training and self.apply != "initial"

    @property
    def is_constant(self) -> bool:
        """Whether every episode gets the same advice."""
        return not (isinstance(self.psi, Schedule) or self.episodes or self.budget)

    @property
    def always_decides(self) -> bool:
        """Whether its advice is followed from first to last, so that Q learns no other action."""
        lifts = self.apply == "selection" and self.eta > 0.0 and self.beta == 1.0
        is_whole = self.is_constant and self.schedule().start >= 1.0 and self.fade in (None, 1)
        return is_whole and (lifts or self.apply == "control")

    @property
    def distorts_q(self) -> bool:
        return self.always_decides or self.apply == "shaping"

    def schedule(self) -> schedule.Schedule:
        if not self._is_published_shaping:
            return build_schedule(self.psi)
        if isinstance(self.psi, Schedule):
            return build_schedule(self.psi, 1 / (self.psi.start or 1))
        return build_schedule(1.0)

    def build(self, context: Context) -> Heuristic:
        raise NotImplementedError

    def build_advice(self, context: Context) -> Advice:
        heuristic = self.build(context)
        if self.budget and self.budget.importance and not heuristic.has_values:
            raise SettingError(
                "heuristic.budget.importance",
                "compares a heuristic's values of the actions, and this one only picks an action",
            )
        way: Advice = pkgutil.resolve_name(f"harlcli.heuristics.ways.{WAYS[self.apply]}")(
            self, heuristic, context
        )
        return way


def tile_coder(context: Context) -> TileCoder:
    """Of the observations' `tiles`, for a heuristic whose settings say that it `uses_tiles`."""
    assert isinstance(context.tiles, TileCoder)
    return context.tiles
