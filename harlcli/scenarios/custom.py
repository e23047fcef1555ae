"""A user's own scenario, compiled like a built-in one."""

import math
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal

from pydantic import Field

from harlcli import plugin
from harlcli.core.episode import TERMINATED, Episode
from harlcli.core.random import Random
from harlcli.core.scenario import MAX_ACTIONS, Dimension, Scenario
from harlcli.errors import InputError
from harlcli.jit.compiler import compiled
from harlcli.jit.struct import Fixed, Floats, ReadOnly, Struct, zeros
from harlcli.scenarios.settings import MAX_STEPS, ScenarioSettings
from harlcli.settings import File, Files, Real, Seed
from harlcli.usercode.isolation import plugin_modules
from harlcli.usercode.members import require_change_in_place
from harlcli.usercode.plugins import instantiate


class CustomScenarioSettings(ScenarioSettings):
    """Your own compiled scenario."""

    name: Literal["custom"]
    file: File = Field(description="A Python file that defines one `harlcli.plugin.Scenario`.")
    params: dict[str, bool | Real] = Field({}, description="Values for the fields of its class.")
    seed: Seed | None = Field(
        None, description="Seed of what its `begin_trial` draws; by default the run's."
    )

    @property
    def runs_user_code(self) -> bool:
        return True

    def build(self, files: Files) -> Scenario:
        return Custom(self, files)


class Custom(Scenario):
    trusted: Fixed[bool] = False
    rules: plugin.Scenario

    def __init__(self, given: CustomScenarioSettings, files: Files) -> None:
        rules = instantiate(plugin.Scenario, given.file, files, given.params, "scenario")
        require_change_in_place(given.file, files[given.file])
        try:
            dimensions = [_dimension(bound) for bound in rules.bounds]
        except TypeError, ValueError:
            dimensions = []
        demands = {
            f"`actions` must be a whole number from 1 to {MAX_ACTIONS}": _within(
                rules.actions, MAX_ACTIONS
            ),
            "`bounds` must list (low, high) or range(n) for each number of the state": dimensions,
            "`max_steps` must be a positive whole number": _within(rules.max_steps, MAX_STEPS),
            "`score` must be 'steps' or 'return'": rules.score in ("steps", "return"),
        }
        for demand, met in demands.items():
            if not met:
                raise InputError(f"{given.file}: {demand}")
        super().__init__(rules.actions, dimensions, rules.max_steps)
        self.rules, self.score = rules, rules.score
        self.shortest_path = rules.score == "steps"
        self.draws_worlds = type(rules).begin_trial is not plugin.Scenario.begin_trial
        self.no_model = f"the `step` in {given.file} changes its own fields as well as `state`"

    @cached_property
    def has_model(self) -> bool:  # type: ignore[override]
        """Whether `step` still compiles when the plug-in's fields are read-only."""
        arguments = {"rules": self.rules, "state": zeros(len(self.dimensions)), "rng": Random()}
        with plugin_modules(self):
            with suppress(InputError):
                compiled(_ReadOnlyStep(**arguments), "step")
                return True
            compiled(_Step(**arguments), "step")  # raises, if the cause is some other mistake
        return False

    def begin_trial(self, rng: Random) -> None:
        self.rules.begin_trial(rng)

    def start(self, state: Floats, rng: Random) -> None:
        state[:] = 0.0
        self.rules.start(state, rng)

    def step(self, state: Floats, action: int, rng: Random) -> tuple[float, int]:
        reward, terminated = self.rules.step(state, action, rng)
        return float(reward), int(bool(terminated))

    def succeeded(self, state: Floats, episode: Episode) -> bool:
        return bool(self.rules.succeeded(state, episode.ending == TERMINATED))

    def successes(self, ended_early: Any, returns: Floats) -> Any:
        return ended_early if type(self.rules).succeeded is plugin.Scenario.succeeded else math.nan


class _Step(Struct):
    rules: plugin.Scenario
    state: Floats
    rng: Random
    action: int

    def step(self) -> None:
        self.rules.step(self.state, self.action, self.rng)


class _ReadOnlyStep(_Step):
    rules: ReadOnly[plugin.Scenario]


def _within(value: object, most: int) -> bool:
    return isinstance(value, int) and 1 <= value <= most


def _dimension(bound: tuple[float, float] | range) -> Dimension:
    if isinstance(bound, range):
        return Dimension(min(bound), max(bound), whole=True, categorical=True)
    low, high = map(float, bound)
    if not low < high:
        raise ValueError
    return Dimension(low, high)
