"""Checks an experiment in full, and settles everything about it before any work starts."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harlcli.config.layering import load_tree
from harlcli.config.schema import Config
from harlcli.config.validation import Experiment
from harlcli.core.trial import Trial
from harlcli.errors import SettingError
from harlcli.heuristics.lists import about
from harlcli.heuristics.settings import HeuristicSettings
from harlcli.jit.layout import Layout
from harlcli.runner.assembly import assemble, assembled
from harlcli.runner.dependencies import require_same_dependencies
from harlcli.runner.job import Job, read_sources
from harlcli.runner.saved_runs import (
    require_same_shape,
    require_same_world,
    require_same_worlds,
    sound_run,
    start_run,
)
from harlcli.runner.trial_runner import kernels_of
from harlcli.settings import Component
from harlcli.store.inputs import identified
from harlcli.store.manifest import CONFIG
from harlcli.store.run import RunDirectory


@dataclass(frozen=True)
class Plan:
    job: Job  # with every default filled in
    score: str
    trial_bytes: int  # of memory, per worker
    lacks_success: str | None  # the setting that needs to know which episodes succeed, in vain
    draws_worlds: bool  # whether each trial has a world of its own
    advice_columns: list[str]  # of `trials.csv`
    sources: dict[str, Plan | RunDirectory]  # by their heuristics' keys
    start: RunDirectory | None
    probing_steps: int  # of random play, which found the features' bounds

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

    def changed(self, **settings: Any) -> Plan:
        return replace(self, job=replace(self.job, config=self.config.model_copy(update=settings)))


def prepare(experiment: Experiment) -> Plan:
    """Raises `InputError`, with file and line, if anything about the experiment cannot work."""
    with experiment.located():
        config, sources = experiment.config, _sources(experiment)
        members = config.heuristic.members
        teachers = {key: _teacher(sources[key]) for key in sources if members[key].plays_source}
        job = Job(config, read_sources(config), teachers=teachers)
        trial, (tiling, probing_steps) = assembled(job)
        config = _with_defaults(config, trial, sources).model_copy(update={"tiling": tiling})
        for key, source in sources.items():
            with about(key):
                _require_fit(members[key], source, config, trial)
        if (
            any(part.runs_user_code for part in config.components)
            and Layout.of(trial).has_user_code
        ):
            kernels_of(trial)  # mistakes in it are bad input, so they must show before a run starts
        scenario = trial.scenario
        hosting = max(scenario.hosting, *(part.hosting for part in trial.agent.parts))
        return Plan(
            replace(job, config=config, hosting=hosting),
            scenario.score,
            trial.nbytes,
            None if scenario.defines_success else _needing_success(config, trial),
            scenario.draws_worlds,
            list(trial.agent.advice_counts()),
            sources,
            start_run(config, trial),
            probing_steps,
        )


def experiment_of(run: RunDirectory, *overrides: str) -> Experiment:
    """Reading it executes none of the run's code."""
    return Experiment.of(load_tree(run.path / CONFIG, overrides))


def plan_of(run: RunDirectory, *overrides: str) -> Plan:
    plan = prepare(experiment_of(run, *overrides))
    require_same_dependencies(run, plan.job.files)
    return plan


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
    trained = [plan]
    for each in trained:
        trained += [source for source in each.sources.values() if isinstance(source, Plan)]
        if each.lacks_success:
            with experiment.located():
                raise _no_success(each.config.scenario, each.lacks_success)
    return plan


def _no_success(scenario: Component, needed_by: str) -> SettingError:
    reason = f"{needed_by} must know which episodes succeed"
    if "success" not in type(scenario).model_fields:
        return SettingError("scenario", f"{reason}, and {scenario.name} has no goal to reach")
    return SettingError(
        "scenario.success",
        f"is needed, because {reason}, and the environment gives no `is_success`; set it to "
        "terminated, survived, rewarded, or the least return that succeeds",
    )


def _needing_success(config: Config, trial: Trial) -> str | None:
    for heuristic in config.heuristic.members.values():
        if heuristic.needs_success:
            return f"`heuristic: {heuristic.name}`"
    if any(part.needs_success and part.training for part in trial.agent.parts):
        return "the heuristic's `after_episode(success)`"
    return "`score: steps`" if trial.scenario.score == "steps" else None


def _with_defaults(config: Config, trial: Trial, sources: dict[str, Plan | RunDirectory]) -> Config:
    scenario, evaluation = trial.scenario, config.evaluation
    if evaluation and evaluation.threshold is None:
        evaluation = evaluation.model_copy(update={"threshold": scenario.reward_threshold})
    algorithm = config.algorithm.resolved(scenario)
    if config.heuristic.acts_alone and "epsilon" not in algorithm.model_fields_set:
        algorithm = algorithm.model_copy(update={"epsilon": 0.0})
    heuristics = config.heuristic.members
    for key, source in sources.items():
        if isinstance(source, Plan):
            heuristics[key] = heuristics[key].model_copy(update={"source": source.config.data()})
    defaults = {
        "heuristic": config.heuristic.with_members(heuristics),
        "scenario": config.scenario.resolved(scenario),
        "algorithm": algorithm,
        "evaluation": evaluation,
    }
    return config.model_copy(update=defaults)


def _sources(experiment: Experiment) -> dict[str, Plan | RunDirectory]:
    sources: dict[str, Plan | RunDirectory] = {}
    for key, heuristic in experiment.config.heuristic.members.items():
        if isinstance(heuristic.source_run, Path):
            sources[key] = sound_run(f"{key}.source", heuristic.source_run)
        elif heuristic.source_run:
            sources[key] = plan = prepare(experiment.sources[key])
            if plan.start:
                raise SettingError(
                    f"{key}.source", "must be trained from scratch, without `start_from`"
                )
    return sources


def _teacher(source: Plan | RunDirectory) -> Job:
    if isinstance(source, RunDirectory):
        source.verify_config()
        source = plan_of(source, "start_from=null")
    return source.job.for_evaluation(1)


def _require_fit(
    heuristic: HeuristicSettings, source: Plan | RunDirectory, config: Config, trial: Trial
) -> None:
    """A teacher may come from any scenario. But a maze that differs only by its seed is more
    likely a slip than a transfer, unless a mapping says so."""
    key = "heuristic.source"
    if not heuristic.plays_source:
        require_same_world(key, source.settings, config)
        agent = (
            assemble(source.job).state_dict()
            if isinstance(source, Plan)
            else source.agent(source.agent_trials[0])
        )
        require_same_shape(key, source.settings, agent, trial)
    if isinstance(source, RunDirectory) and getattr(heuristic, "mapping", None) is None:
        require_same_worlds(key, source, config, trial)
    ours, theirs = config.data()["scenario"], source.settings["scenario"]
    if getattr(heuristic, "mapping", True) is None and ours.get("id") == theirs.get("id"):
        for name in ("observe", "action_bins"):
            if ours.get(name) != theirs.get(name):
                raise SettingError(
                    "heuristic.mapping", f"is needed, because the source has another `{name}`"
                )
    heuristic.check_source(source.settings)
