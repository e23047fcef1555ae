"""Makes a run directory of another tool's results."""

import logging
import math
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from harlcli.analysis.metrics import summary_rows
from harlcli.api.checking import ConfigLike, check
from harlcli.api.results import Run
from harlcli.config.schema import Config
from harlcli.config.tasks import is_task_key
from harlcli.core.scenario import Scenario
from harlcli.errors import InputError
from harlcli.store.files import new_directory
from harlcli.store.folder import Folder
from harlcli.store.foreign import ForeignTrial, read_trials
from harlcli.store.inputs import digest, identified
from harlcli.store.manifest import CONFIG, IMPORTED
from harlcli.store.records import FinishedTrial, encode_episodes
from harlcli.store.scores import RETURN, STEPS, SUCCESS, Log, TrialScores, score_episodes
from harlcli.store.writer import RunWriter

logger = logging.getLogger(__name__)

UNFINISHED = 0.05  # of a budget of steps, which episodes in progress at the end may have taken


def import_results(
    paths: str | PathLike[str] | Iterable[str | PathLike[str]],
    *,
    name: str,
    scenario: ConfigLike,
    out: str | PathLike[str] = "runs",
    columns: Mapping[str, str] | None = None,
) -> Run:
    """`scenario` is a config or a run directory, whose scenario and budget the results are for.
    Episodes beyond that budget are left out. `columns` names those that harl does not recognise."""
    if not 1 <= len(name) <= 200:
        raise InputError("name: must have from 1 to 200 characters")
    if not isinstance(scenario, Mapping) and Path(scenario).is_dir():
        scenario = Path(scenario, CONFIG)
    plans = list(check(scenario).plans.values())
    if len({repr((p.settings["scenario"], p.config.episodes, p.config.steps)) for p in plans}) > 1:
        raise InputError(
            "scenario: that sweep has several tasks; give the run of one of its winners"
        )
    config = plans[0].config
    world, limit = config.scenario.build(plans[0].job.files), config.scenario.max_steps or 0
    listed = [paths] if isinstance(paths, str | PathLike) else paths
    found = read_trials(map(Path, listed), columns or {}, limit)
    if not (logs := [_fitted(trial, config, world, limit) for trial in found]):
        raise InputError("there are no files to import")
    task = {key: value for key, value in config.data().items() if is_task_key(key)}
    data: dict[str, Any] = {"name": name, "seed": 0, "trials": len(logs), **task, "save_agents": 0}
    data[IMPORTED] = "sha-" + digest(b"".join(log[:, :SUCCESS].tobytes() for log in logs))
    facts = {"settings": identified(data), "score": world.score, "extra_columns": []}
    writer = RunWriter.create(Folder(path := new_directory(Path(out), name)), data, **facts)
    for number, log in enumerate(logs, 1):
        scores = score_episodes([log], len(log), world.score, limit)
        row = TrialScores.of(number, False, scores, math.nan)
        writer.append([FinishedTrial(row, encode_episodes(number, log), None)])
    writer.close(summary_rows)
    return Run(path)


def _is_of(env_id: str, config: Config) -> bool:
    """As far as names tell. A compiled scenario's is a part of its Gymnasium twin's id."""
    if own := getattr(config.scenario, "id", None):
        return bool(env_id == own.rpartition(":")[2])
    return config.scenario.runs_user_code or config.scenario.name.replace("_", "") in env_id.lower()


def _fitted(trial: ForeignTrial, config: Config, world: Scenario, limit: int) -> Log:
    """Its episodes within the budget, once they are seen to fit the scenario."""
    origin, log, env_id, environments = trial
    ours, totals = (
        getattr(config.scenario, "id", None) or config.scenario.name,
        log[:, STEPS].cumsum(),
    )
    if env_id not in (None, "None") and not _is_of(str(env_id), config):
        raise InputError(f"{origin}: is of {env_id}, but the scenario is {ours}")
    if (longest := log[:, STEPS].max()) > limit:
        raise InputError(
            f"{origin}: has an episode of {longest:,.0f} steps, but the scenario's limit is "
            f"{limit:,}; set `scenario.max_steps` to the limit that it had"
        )
    if not longest and (config.steps or world.score == "steps"):
        raise InputError(
            f"{origin}: needs each episode's length here; name it with --column steps=NAME"
        )
    if config.steps:
        size, unit, budget = totals[-1], "steps", config.steps
        in_progress = min(environments * min(2 * longest, limit), budget / 2)
        is_enough = budget - size <= max(in_progress, UNFINISHED * budget)
        log = log[: totals.searchsorted(budget) + 1]
    else:
        size, unit, budget = len(log), "episodes", config.episodes or 0
        is_enough, log = size >= budget, log[:budget]
    if not is_enough:
        raise InputError(
            f"{origin}: has {size:,.0f} {unit}, but the budget is {budget:,}; give a config with a "
            "smaller one, or the folder, if this is one of a run's several monitor files"
        )
    logger.info(
        "%s: %s of its %s episodes are within the budget.",
        origin,
        f"{len(log):,}",
        f"{len(totals):,}",
    )
    if longest and np.isnan(log[:, SUCCESS]).all():
        log[:, SUCCESS] = world.successes(log[:, STEPS] < limit, log[:, RETURN])
    if world.score == "steps" and np.isnan(log[:, SUCCESS]).all():
        raise InputError(
            f"{origin}: needs a `success` column, since the score is the steps to a goal"
        )
    return log
