"""The ways that trained agents take. Runs do not store them, so they are played again."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harlcli.analysis.pictures.maps import has_planner
from harlcli.config.layering import load_tree
from harlcli.config.validation import Experiment
from harlcli.errors import HarlError
from harlcli.store.manifest import CONFIG, RESULTS_VERSION, results_version
from harlcli.store.run import RunDirectory
lazy from harlcli.runner.replay import Replay
lazy from harlcli.runner.saved_agent import SavedAgent

MAX_REPLAYED_STEPS = 20_000_000  # a few seconds


class FinalPath(NamedTuple):
    cells: NDArray[np.float64]  # a row and a column for each step
    description: str


def final_path(run: RunDirectory, trial: int) -> FinalPath | None:
    """The trial's last episode, where built-in code can replay it exactly and soon. Otherwise a
    greedy episode of its saved agent, or None if even that needs the run's own code or a config
    that this version cannot read."""
    (scores,) = run.trials[run.trials["trial"] == trial]
    if not (experiment := _experiment(run)):
        return None
    built_in = _is_built_in(experiment)
    is_exact = built_in and results_version(run.manifest) == RESULTS_VERSION
    is_quick = scores["steps"] <= MAX_REPLAYED_STEPS and not has_planner(run.agent(trial))
    try:
        if is_exact and is_quick:
            what = "the last path"
            (trajectory,) = Replay.of_training(run, trial).only([scores["episodes"]])
        else:
            what = "a greedy path" if built_in else "a greedy path without the plug-in's advice"
            trajectory = Replay.of_agent(run, trial, advice=built_in).first()
    except HarlError:
        return None
    ending = "" if trajectory.success else " without reaching a goal"
    return FinalPath(trajectory.states, f"{what}: {len(trajectory.actions):,} steps{ending}")


def advised_agent(run: RunDirectory, trial: int) -> SavedAgent | None:
    """The trial's agent, if advice is a part of its policy and needs none of the run's own code."""
    experiment = _experiment(run)
    if not (experiment and experiment.config.heuristic.advises_saved_agents):
        return None
    return SavedAgent(run, trial) if _is_built_in(experiment) else None


def _experiment(run: RunDirectory) -> Experiment | None:
    """None if this version cannot read its config, or its scenario is the user's own."""
    try:
        experiment = Experiment.of(load_tree(run.path / CONFIG, ()))
    except HarlError:
        return None
    return None if experiment.config.scenario.runs_user_code else experiment


def _is_built_in(experiment: Experiment) -> bool:
    """Whether playing it runs no user's code, not even a teacher's."""
    teachers = [
        Experiment.of(load_tree(heuristic.source_run / CONFIG, ()))
        for heuristic in experiment.config.heuristic.members.values()
        if heuristic.plays_source and isinstance(heuristic.source_run, Path)
    ]
    is_own = any(part.runs_user_code for part in experiment.config.components)
    return not is_own and all(map(_is_built_in, [*experiment.sources.values(), *teachers]))
