"""Checks that a saved run's agents fit the experiment that wants to use them."""

from pathlib import Path
from typing import Any, cast

from harlcli.config.schema import Config
from harlcli.core.trial import Trial
from harlcli.errors import InputError, SettingError
from harlcli.features import REPRESENTATIONS
from harlcli.features.settings import RepresentationSettings
from harlcli.jit.struct import Arrays, TooLargeError
from harlcli.store.inputs import identified
from harlcli.store.run import RunDirectory

WORLD_KEYS = (
    "name",
    "id",
    "layout",
    "legend",
    "size",
    "density",
    "start",
    "goal",
    "goals",
    "observe",
    "action_bins",
)


def start_run(config: Config, trial: Trial) -> RunDirectory | None:
    if not config.start_from:
        return None
    run = sound_run(key := "start_from", config.start_from)
    agent = run.agent(run.agent_trials[0])
    require_same_world(key, run.settings, config)
    require_same_shape(key, run.settings, agent, trial)
    require_same_worlds(key, run, config, trial)
    if mismatch := trial.agent.mismatch(agent, run.settings):
        raise SettingError(key, mismatch)
    return run


def sound_run(key: str, path: Path) -> RunDirectory:
    try:
        run = RunDirectory(path)
        if run.shortfall or not run.agent_trials:
            raise InputError(f"{path}: {run.shortfall or 'has no saved agents'}")
        if diverged := int(run.trials["diverged"].sum()):
            raise InputError(f"{path}: {diverged} of its trials diverged; train it again")
        run.agent(run.agent_trials[0])
    except InputError as error:
        raise SettingError(key, str(error)) from None
    return run


def require_same_worlds(key: str, run: RunDirectory, config: Config, trial: Trial) -> None:
    """Where the two have one scenario, which draws a world for each trial."""
    if not trial.scenario.draws_worlds or _other_world(run.settings, config):
        return
    seed = run.settings["scenario"].get("seed", run.settings["seed"])
    if seed != config.layout_seed:
        raise SettingError(
            key, f"was trained in other worlds; set `scenario.seed: {seed}` to meet the same ones"
        )
    if len(run.agent_trials) < config.trials:
        raise SettingError(
            key,
            f"has {len(run.agent_trials)} agents, "
            f"but each of {config.trials} trials needs one from its own world",
        )


def require_same_world(key: str, theirs: dict[str, Any], config: Config) -> None:
    if difference := _other_world(theirs, config):
        raise SettingError(key, f"is for another scenario: {difference}")


def _other_world(theirs: dict[str, Any], config: Config) -> str | None:
    ours = identified(config.data()["scenario"])
    for name in WORLD_KEYS:
        mine, other = (
            str(world.get(name)).rpartition("@")[2] for world in (ours, theirs["scenario"])
        )
        if mine != other:
            return f"its `{name}` is {other}, not {mine}"
    return None


def require_same_shape(key: str, settings: dict[str, Any], agent: Arrays, trial: Trial) -> None:
    if "tiling" in agent:
        theirs = len(agent["tiling"]["low"]), agent["weights"].shape[1]
        if theirs != (ours := (trial.dimensions, trial.scenario.actions)):
            raise SettingError(key, f"is for (dimensions, actions) = {theirs}, not {ours}")
        if not _would_tile_alike(settings["tiling"], agent, trial):
            bounds = [[dimension.low, dimension.high] for dimension in trial.scenario.dimensions]
            raise SettingError(
                key, f"is for another state space; this one has the bounds {bounds!s:.200}"
            )


def _would_tile_alike(tiling: dict[str, Any], saved: Arrays, trial: Trial) -> bool:
    """Whether an agent's tiling settings give its saved tiles on this trial's states too. That
    compares the two scenarios without running the code in another run's directory."""
    given = cast(RepresentationSettings, REPRESENTATIONS.validate(tiling))
    try:
        return given.build(trial.scenario.dimensions).matches(saved)
    except SettingError, TooLargeError:
        return False
