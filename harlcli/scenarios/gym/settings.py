"""The settings of both Gymnasium scenarios. Only building one imports Gymnasium."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from harlcli.core.scenario import MAX_ACTIONS, Scenario
from harlcli.scenarios.settings import ScenarioSettings
from harlcli.settings import File, Files, Index, Real, Seed, Whole, by_shape, problem
from harlcli.usercode.sources import Sources
lazy from harlcli.scenarios.gym.bridge import Bridge
lazy from harlcli.scenarios.gym.description import where_safe
lazy from harlcli.scenarios.gym.file_use import file_use
lazy from harlcli.scenarios.gym.transition_table import TransitionTable

BinCount = Annotated[Whole, Field(ge=2, le=MAX_ACTIONS)]

if TYPE_CHECKING:
    SuccessRule = float | str
    Bins = int | list[int]
    Part = int | str
    Wrapper = str | dict[str, Any]
else:
    Bins = by_shape(number=BinCount, list=list[BinCount])
    Part = by_shape(number=Index, word=str)
    Wrapper = by_shape(word=str, block=dict[str, Any])
    SuccessRule = by_shape(number=Real, word=Literal["auto", "terminated", "survived", "rewarded"])


class Wrapping(NamedTuple):
    name: str
    kwargs: dict[str, Any]
    file: Path | None  # that defines it


class EnvironmentSettings(ScenarioSettings):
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

    @property
    def runs_user_code(self) -> bool:
        return bool(self.file) or ":" in str(self.id)

    @property
    def bridged(self) -> GymnasiumSettings:
        """The same environment, as it is made and stepped."""
        return GymnasiumSettings.model_construct(**{**dict(self), "name": "gymnasium"})

    @model_validator(mode="after")
    def _identified(self) -> Self:
        if not self.id and not self.file:
            raise problem("needs an `id`, such as CartPole-v1, or a `file`")
        if "max_episode_steps" in self.kwargs:
            raise problem("give the time limit as `scenario.max_steps`", "kwargs")
        return self

    def resolved(self, scenario: Any) -> Self:
        module, colon, _ = (self.id or "").rpartition(":")
        versioned = self.id and module + colon + scenario.described.id
        return super().resolved(scenario).model_copy(update={"id": versioned})

    def try_files(self, files: Files) -> tuple[Mapping[Path, str | None], bool]:
        return where_safe(file_use, self.bridged, Sources.of(files))


class GymnasiumSettings(EnvironmentSettings):
    """Any Gymnasium environment. The time limit is its own, or 1000."""

    name: Literal["gymnasium"]
    seed: Seed | None = Field(
        None, description="Seed of what the environment draws as it is made; by default the run's."
    )
    wrappers: list[Wrapper] | None = Field(
        None,
        description="From the innermost: each as `module.Name`, or `{module.Name: arguments}`.",
    )
    observe: list[Part] | None = Field(
        None, min_length=1, description="The parts of a `Dict` to keep, or indices of a vector."
    )
    action_bins: Bins | None = Field(
        None, description="Values of each number of a `Box` action, ends included; or a list."
    )
    reset_options: dict[str, Any] | None = Field(None, description="Passed to every `reset`.")

    @field_validator("observe", mode="before")
    @classmethod
    def _one_or_several(cls, value: Any) -> Any:
        return value if isinstance(value, list | tuple | None) else [value]

    @model_validator(mode="after")
    def _unambiguous(self) -> Self:
        for place, wrapper in enumerate(self.wrappers or ()):
            block = dict(wrapper) if isinstance(wrapper, dict) else {wrapper: None}
            if (file := block.pop("file", None)) and not Path(file).is_file():
                raise problem(f"there is no file {file}", f"wrappers.{place}")
            if len(block) != 1 or not isinstance(*block.values(), dict | None):  # type: ignore[call-arg]
                cure = "indent its arguments under its name, as in `{Name: {key: value}}`"
                raise problem(f"must name one wrapper; {cure}", f"wrappers.{place}")
        if self.observe and len(set(self.observe)) < len(self.observe):
            raise problem("names a part twice", "observe")
        return self

    @property
    def wrapping(self) -> list[Wrapping]:
        blocks = ({each: None} if isinstance(each, str) else each for each in self.wrappers or ())
        return [
            Wrapping(name, block[name] or {}, block.get("file"))
            for block in blocks
            for name in block.keys() - {"file"}
        ]

    @property
    def runs_user_code(self) -> bool:
        return super().runs_user_code or bool(self.wrappers)

    def resolved(self, scenario: Any) -> Self:
        found = scenario.described
        defaults = {"observe": found.observations.chosen, "action_bins": found.actions.bins}
        return super().resolved(scenario).model_copy(update=defaults)

    def build(self, files: Files) -> Scenario:
        return Bridge(self, Sources.of(files))


class TransitionTableSettings(EnvironmentSettings):
    """A compiled copy of an environment that publishes its transitions, such as Taxi."""

    name: Literal["transition_table"]

    def build(self, files: Files) -> Scenario:
        return TransitionTable(self, Sources.of(files))
