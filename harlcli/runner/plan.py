"""Checks an experiment in full, and settles everything about it before any work starts."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harlcli import plugin
from harlcli.config.schema import Config
from harlcli.config.validation import Experiment
from harlcli.core.trial import Trial
from harlcli.errors import SettingError
from harlcli.jit.layout import Layout
from harlcli.runner.assembly import assemble
from harlcli.runner.job import Job, read_sources
from harlcli.runner.saved_runs import require_same_shape, require_same_world, saved_run, start_run
from harlcli.runner.trial_runner import kernels_of
from harlcli.settings import Component
from harlcli.store.inputs import identified
from harlcli.store.run import RunDirectory
from harlcli.usercode.memory import reads_success


@dataclass(frozen=True)
class Plan:
    job: Job  # with every default filled in
    score: str
    trial_bytes: int  # of memory, per worker
    lacks_success: str | None  # the setting that needs to know which episodes succeed, in vain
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
        return list(self.config.algorithm.log_columns)

    def changed(self, **settings: Any) -> "Plan":
        return replace(self, job=replace(self.job, config=self.config.model_copy(update=settings)))


def prepare(experiment: Experiment) -> Plan:
    """Raises `InputError`, with file and line, if anything about the experiment cannot work."""
    with experiment.located():
        config = experiment.config
        trial = assemble(job := Job(config, read_sources(config)))
        config = _with_defaults(config, trial)
        source = _source(experiment, config, trial)
        if isinstance(source, Plan):
            heuristic = config.heuristic.model_copy(update={"source": source.config.data()})
            config = config.model_copy(update={"heuristic": heuristic})
        if (
            any(part.runs_user_code for part in config.components)
            and Layout.of(trial).has_user_code
        ):
            kernels_of(trial)  # mistakes in it are bad input, so they must show before a run starts
        job = replace(job, config=config, hosting=trial.scenario.hosting)
        scenario, start = trial.scenario, start_run(config, trial)
        lacking = None if scenario.defines_success else _needing_success(config, trial)
        return Plan(
            job,
            scenario.score,
            trial.nbytes,
            lacking,
            scenario.draws_worlds,
            source,
            start,
        )


def source_plan(plan: Plan, source: Plan) -> Plan:
    """How `source` is trained for `plan`: trial by trial, in the same worlds, on other seeds."""
    seeded = plan.config.reseeded("source", same_mazes=True)
    scenario = source.config.with_layout_seed(seeded.layout_seed).scenario
    return source.changed(
        seed=seeded.seed, trials=seeded.trials, scenario=scenario, save_agents=None
    )


def prepare_training(experiment: Experiment) -> Plan:
    """As `prepare`, with what only training needs."""
    plan = prepare(experiment)
    for trained in (plan, plan.source):
        if isinstance(trained, Plan) and trained.lacks_success:
            with experiment.located():
                raise _no_success(trained.config.scenario, trained.lacks_success)
    return plan


def _no_success(scenario: Component, needed_by: str) -> SettingError:
    reason = f"`{needed_by}` must know which episodes succeed"
    if "success" not in type(scenario).model_fields:
        return SettingError("scenario", f"{reason}, and {scenario.name} has no goal to reach")
    return SettingError(
        "scenario.success",
        f"is needed, because {reason}, and the environment gives no `is_success`; set it to "
        "terminated, survived, rewarded, or the least return that succeeds",
    )


def _needing_success(config: Config, trial: Trial) -> str | None:
    rules = (type(part) for part in trial.descendants() if isinstance(part, plugin.Heuristic))
    if config.heuristic.needs_success or any(map(reads_success, rules)):
        return f"heuristic: {config.heuristic.name}"
    return "score: steps" if trial.scenario.score == "steps" else None


def _with_defaults(config: Config, trial: Trial) -> Config:
    scenario, evaluation = trial.scenario, config.evaluation
    if evaluation and evaluation.threshold is None:
        evaluation = evaluation.model_copy(update={"threshold": scenario.reward_threshold})
    algorithm = config.algorithm.resolved(scenario)
    if config.heuristic.acts_alone and "epsilon" not in algorithm.model_fields_set:
        algorithm = algorithm.model_copy(update={"epsilon": 0.0})
    defaults = {
        "scenario": config.scenario.resolved(scenario),
        "algorithm": algorithm,
        "tiling": config.tiling_for(scenario.dimensions),
        "evaluation": evaluation,
    }
    return config.model_copy(update=defaults)


def _source(experiment: Experiment, config: Config, trial: Trial) -> Plan | RunDirectory | None:
    key, given = "heuristic.source", config.heuristic.source_run
    source: Plan | RunDirectory
    if isinstance(given, Path):
        source = saved_run(key, given, config, trial)
    elif experiment.source:
        source = prepare(experiment.source)
        require_same_world(key, source.settings, config)
        require_same_shape(key, source.settings, assemble(source.job).state_dict(), trial)
        if source.start:
            raise SettingError(key, "must be trained from scratch, without `start_from`")
    else:
        return None
    config.heuristic.check_source(source.settings)
    return source
