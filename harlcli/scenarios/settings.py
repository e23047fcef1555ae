"""What the settings of all scenarios share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from harlcli.core.scenario import Scenario
from harlcli.settings import Component, Files, Whole

MAX_STEPS = 10_000_000


class ScenarioSettings(Component):
    max_steps: Whole | None = Field(
        None,
        ge=1,
        le=MAX_STEPS,
        description="Time limit of an episode; by default the scenario's own.",
    )

    @classmethod
    def cure_for(cls, key: str) -> str | None:
        if key == "id":
            return "an environment's id needs `name: gymnasium` in place of this scenario's name"
        return super().cure_for(key)

    def build(self, files: Files) -> Scenario:
        raise NotImplementedError

    def resolved(self, scenario: Any) -> Self:
        """These settings, with what they leave open as the built scenario has it."""
        return self.model_copy(update={"max_steps": self.max_steps or scenario.time_limit})

    def try_files(self, files: Files) -> tuple[Mapping[Path, str | None], bool]:
        """For a scenario with `kwargs`: how it uses each file in them, and whether it works."""
        raise NotImplementedError
