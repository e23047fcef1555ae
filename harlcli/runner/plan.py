"""Checks an experiment in full, and settles everything about it before any work starts."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from harlcli.config.agents import Ahc, AnyTiling
from harlcli.config.document import read_limited
from harlcli.config.heuristics import Saved
from harlcli.config.schema import Config
from harlcli.config.validation import Experiment
from harlcli.errors import InputError, SettingError
from harlcli.kernels.layout import Layout
from harlcli.kernels.protocols import Arrays
from harlcli.kernels.struct import TooLargeError
from harlcli.kernels.trial import Trial
from harlcli.runner.assembly import Job, assemble
from harlcli.runner.features import build_coder, default_tiling
from harlcli.runner.worker import kernels_of
from harlcli.store.inputs import identified
from harlcli.store.run import RunDirectory

MAX_FILE_BYTES = 8 * 2**20
WORLD_KEYS = ("name", "id", "layout", "size", "density", "start", "goal", "goals")


@dataclass(frozen=True)
class Plan:
    job: Job  # with every default filled in
    score: str
    trial_bytes: int  # of memory, per worker
    draws_worlds: bool  # whether each trial has a world of its own
    source: "Plan | RunDirectory | None"
    start: RunDirectory | None

    @property
    def config(self) -> Config:
        return self.job.config

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The config as run directories record and compare it."""
        settings: dict[str, Any] = identified(self.config.data())
        return settings

    @property
    def extra_columns(self) -> list[str]:
        return ["unexplored"] if isinstance(self.config.algorithm, Ahc) else []

    def changed(self, **settings: Any) -> "Plan":
        return replace(self, job=replace(self.job, config=self.config.model_copy(update=settings)))


def prepare(experiment: Experiment) -> Plan:
    """Raises `InputError`, with file and line, if anything about the experiment cannot work."""
    with experiment.located():
        config = experiment.config
        files = {
            path: read_limited(path, MAX_FILE_BYTES)
            for block in (config.scenario, config.heuristic)
            for key, path in block
            if isinstance(path, Path) and key != "source"
        }
        trial = assemble(job := Job(config, files))
        config = _with_defaults(config, trial)
        source = _source(experiment, config, trial)
        if isinstance(source, Plan):
            heuristic = config.heuristic.model_copy(update={"source": source.config.data()})
            config = config.model_copy(update={"heuristic": heuristic})
        if Layout.of(trial).has_user_code:
            kernels_of(trial)  # mistakes in it are bad input, so they must show before a run starts
        job = replace(job, config=config, registration=trial.scenario.registration)
        scenario, start = trial.scenario, _start(config, trial)
        return Plan(job, scenario.score, trial.nbytes, scenario.draws_worlds, source, start)


def source_plan(plan: Plan, source: Plan) -> Plan:
    """How `source` is trained for `plan`: trial by trial, in the same worlds, on other seeds."""
    seeded = plan.config.reseeded("source", same_mazes=True)
    scenario = source.config.with_layout_seed(seeded.layout_seed).scenario
    return source.changed(
        seed=seeded.seed, trials=seeded.trials, scenario=scenario, save_agents=None
    )


def _with_defaults(config: Config, trial: Trial) -> Config:
    scenario = config.scenario.model_copy(update={"max_steps": trial.max_steps})
    tiling = config.tiling or default_tiling(trial.scenario.dimensions)
    return config.model_copy(update={"scenario": scenario, "tiling": tiling})


def _source(experiment: Experiment, config: Config, trial: Trial) -> Plan | RunDirectory | None:
    if not isinstance(config.heuristic, Saved):
        return None
    key = "heuristic.source"
    source: Plan | RunDirectory
    if isinstance(config.heuristic.source, Path):
        source = _saved_run(key, config.heuristic.source, config, trial)
    else:
        assert experiment.source
        source = prepare(experiment.source)
        _require_same_world(key, source.settings, config)
        _require_same_shape(key, source.settings, assemble(source.job).learned(), trial)
        if source.start:
            raise SettingError(key, "must be trained from scratch, without `start_from`")
    heuristic = source.settings["heuristic"]
    if heuristic["name"] != "pheromone" or heuristic["links"] != "additive":
        raise SettingError(
            key,
            "has no pheromone per state and action; it needs `heuristic: "
            "pheromone` with additive links",
        )
    return source


def _start(config: Config, trial: Trial) -> RunDirectory | None:
    if not config.start_from:
        return None
    run = _saved_run("start_from", config.start_from, config, trial)
    theirs, ours = run.agent(run.agent_trials[0]), trial.learned()
    if ("tiling" in theirs) != ("tiling" in ours):
        raise SettingError(
            "start_from", "an `ahc` agent and a temporal-difference one cannot continue each other"
        )
    if "tiling" in ours and _geometry(theirs["tiling"]) != _geometry(ours["tiling"]):
        raise SettingError("start_from", f"was trained on another tiling: {run.settings['tiling']}")
    if "levels" in ours and run.settings["algorithm"]["gamma"] != config.algorithm.gamma:
        raise SettingError("start_from", "has utilities for another `algorithm.gamma`")
    return run


def _geometry(tiling: Any) -> list[Any]:
    return [tiling[name].tolist() for name in tiling.dtype.names if name != "offsets"]


def _saved_run(key: str, path: Path, config: Config, trial: Trial) -> RunDirectory:
    try:
        run = RunDirectory(path)
        if run.shortfall or not run.agent_trials:
            raise InputError(f"{path}: {run.shortfall or 'has no saved agents'}")
        if diverged := int(run.trials["diverged"].sum()):
            raise InputError(f"{path}: {diverged} of its trials diverged; train it again")
        agent = run.agent(run.agent_trials[0])
    except InputError as error:
        raise SettingError(key, str(error)) from None
    _require_same_world(key, run.settings, config)
    _require_same_shape(key, run.settings, agent, trial)
    if trial.scenario.draws_worlds:
        world = "maze" if config.scenario.name == "maze" else "world"
        seed = run.settings["scenario"].get("seed", run.settings["seed"])
        if seed != config.layout_seed:
            raise SettingError(
                key,
                f"was trained in other {world}s; set `scenario.seed: {seed}` to meet the same ones",
            )
        if len(run.agent_trials) < config.trials:
            raise SettingError(
                key,
                f"has {len(run.agent_trials)} agents, "
                f"but each of {config.trials} trials needs one from its own {world}",
            )
    return run


def _require_same_world(key: str, theirs: dict[str, Any], config: Config) -> None:
    ours = identified(config.data()["scenario"])
    for name in WORLD_KEYS:
        mine, other = (
            str(world.get(name)).rpartition("@")[2] for world in (ours, theirs["scenario"])
        )
        if mine != other:
            raise SettingError(key, f"is for another scenario: its `{name}` is {other}, not {mine}")


def _require_same_shape(key: str, settings: dict[str, Any], agent: Arrays, trial: Trial) -> None:
    if "tiling" in agent:
        theirs = len(agent["tiling"]["low"]), agent["weights"].shape[1]
        if theirs != (ours := (trial.dimensions, trial.scenario.actions)):
            raise SettingError(key, f"is for (dimensions, actions) = {theirs}, not {ours}")
        if not _would_tile_alike(settings["tiling"], agent["tiling"], trial):
            bounds = [[dimension.low, dimension.high] for dimension in trial.scenario.dimensions]
            raise SettingError(
                key, f"is for another state space; this one has the bounds {bounds!s:.200}"
            )


def _would_tile_alike(tiling: dict[str, Any], saved: Any, trial: Trial) -> bool:
    """Whether an agent's tiling settings give its saved tiles on this trial's states too. That
    compares the two scenarios without running the code in another run's directory."""
    try:
        coder = build_coder(_tilings().validate_python(tiling), trial.scenario.dimensions)
    except (SettingError, TooLargeError):
        return False
    return _geometry(coder.record()) == _geometry(saved)


@cache
def _tilings() -> TypeAdapter[Any]:
    return TypeAdapter(AnyTiling)
