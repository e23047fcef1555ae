"""The problems. Adding one takes a file here, its settings, and a line in `REGISTRY`."""

import pkgutil
from collections.abc import Mapping
from pathlib import Path

from harlcli.config.scenarios import ScenarioSettings
from harlcli.kernels.protocols import Scenario

# Imported on demand, so that only the scenarios that use Gymnasium wait for it.
REGISTRY = {
    "mountain_car": "mountain_car:MountainCar",
    "mountain_car_3d": "mountain_car:MountainCar3d",
    "maze": "maze:maze",
    "grid": "grid:Grid",
    "acrobot": "acrobot:Acrobot",
    "cartpole": "cartpole:CartPole",
    "gymnasium": "bridge:Bridge",
    "transition_table": "transition_table:TransitionTable",
    "custom": "custom:Custom",
}


def build_scenario(settings: ScenarioSettings, files: Mapping[Path, bytes]) -> Scenario:
    """`files` holds the content of each file that the settings name."""
    builder = pkgutil.resolve_name(f"{__name__}.{REGISTRY[settings.name]}")
    paths = [value for _, value in settings if isinstance(value, Path)]
    scenario: Scenario = builder(settings, *(files[path] for path in paths))
    return scenario
