"""Settles the learner's features, by random play where they depend on the states' range."""

import pickle
from functools import lru_cache
from typing import NamedTuple

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from harlcli.core.episode import BROKEN, RUNNING
from harlcli.core.random import Random
from harlcli.core.scenario import Hosting, Scenario
from harlcli.errors import HarlError, SettingError
from harlcli.features.defaults import affordable, default_features, with_bounds
from harlcli.features.settings import RepresentationSettings
from harlcli.runner.job import Job
from harlcli.scenarios.settings import ScenarioSettings
from harlcli.usercode import processes
from harlcli.usercode.loading import FAILURES, describe_failure
from harlcli.usercode.sources import Sources

MOST_EPISODES, MOST_STEPS, LONGEST_EPISODE = 20, 2000, 500


class Features(NamedTuple):
    tiling: RepresentationSettings
    probing_steps: int


class Probed(NamedTuple):
    states: NDArray[np.float64]
    steps: int


def features_of(job: Job, scenario: Scenario) -> Features:
    config, dimensions, probed = job.config, scenario.dimensions, []

    def probe() -> NDArray[np.float64]:
        if scenario.hosting is Hosting.THIS_PROCESS:
            probed.append(_probe(config.scenario, job.files))
        else:
            request = cloudpickle.dumps((config.scenario, job.files))
            probed.append(_probe_once(request, scenario.hosting is Hosting.OWN_PROCESS))
        return probed[0].states

    if config.tiling:
        tiling = with_bounds(config.tiling, dimensions, probe)
    else:
        usual, needs_table = (
            config.algorithm.default_tiling(dimensions),
            config.algorithm.needs_table,
        )
        if config.heuristic.acts_alone:
            tiling = affordable(usual, dimensions)
        else:
            tiling = default_features(usual, dimensions, scenario.actions, needs_table, probe)
    return Features(tiling, sum(each.steps for each in probed))


@lru_cache(maxsize=8)  # every cell of a sweep asks again, and settings cannot be hashed
def _probe_once(request: bytes, may_crash: bool) -> Probed:
    given, files = pickle.loads(request)
    return processes.call(_probe, given, files) if may_crash else _probe(given, files)


def _probe(given: ScenarioSettings, files: Sources) -> Probed:
    """On one fixed seed, so that runs with different seeds have the same features."""
    scenario, rng = given.build(files), Random()
    try:
        with np.errstate(over="ignore"):  # random numbers wrap round on purpose
            scenario.begin_trial(rng)
            with scenario.opened():
                return _play(
                    scenario, min(given.max_steps or scenario.time_limit, LONGEST_EPISODE), rng
                )
    except FAILURES as error:
        cause = error if isinstance(error, HarlError) else describe_failure(error)
        raise SettingError("scenario", f"in random play, to find its bounds: {cause}") from None


def _play(scenario: Scenario, limit: int, rng: Random) -> Probed:
    state, states, steps = np.zeros(len(scenario.dimensions)), [], 0
    for _ in range(MOST_EPISODES):
        scenario.start(state, rng)
        states.append(state.copy())
        ending = BROKEN if np.isnan(state).any() else RUNNING
        for _ in range(min(limit, MOST_STEPS - steps)):
            if ending != RUNNING:
                break
            allowed = np.flatnonzero(scenario.allowed(state))
            _, ending = scenario.step(state, int(allowed[rng.below(len(allowed))]), rng)
            states.append(state.copy())
            steps += 1
        if steps == MOST_STEPS or ending == BROKEN:
            break
    return Probed(np.array(states), steps)
