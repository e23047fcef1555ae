"""Builds the trial that a config describes, from its parts."""

from collections.abc import Iterator
from contextlib import contextmanager

from harlcli.config.schema import MAX_EPISODES
from harlcli.core.agent import SOURCE_PREFIX, under
from harlcli.core.context import Context, Player
from harlcli.core.representation import ActionValues, Representation
from harlcli.core.trial import NEVER, Trial
from harlcli.errors import SettingError
from harlcli.heuristics.lists import source_prefix
from harlcli.jit.struct import Arrays, TooLargeError
from harlcli.runner.job import Job
from harlcli.runner.probing import Features, features_of

SMALLER_TILING = "use fewer tiles or layers, `tiling.groups` or `tiling.hash_size`"


def assemble(job: Job, source: Arrays | None = None) -> Trial:
    """`source` is any one of the saved agents that the heuristic will be given."""
    return assembled(job, source)[0]


def assembled(job: Job, source: Arrays | None = None) -> tuple[Trial, Features]:
    """With the features that were settled for it."""
    config = job.config
    scenario = config.scenario.build(job.files)
    max_steps = config.scenario.max_steps or scenario.time_limit
    representation = tiles = Representation()
    q, heuristics = ActionValues(), config.heuristic.members.values()
    with _sized("tiling", f"with {len(scenario.dimensions)} dimensions, {SMALLER_TILING}"):
        tiling = (features := features_of(job, scenario)).tiling
        if config.algorithm.uses_features:
            representation = tiles = tiling.build(scenario.dimensions)
            if any(heuristic.uses_tiles for heuristic in heuristics) and not tiling.is_tiled:
                tiles = tiling.tiles_beside(scenario.dimensions)
            q = representation.action_values(scenario.actions)
    bounds = getattr(tiling, "bounds", None) or [side[:2] for side in scenario.dimensions]
    teachers = {
        key: _player(teacher, under(source_prefix(key) + SOURCE_PREFIX, source or {}) or None)
        for key, teacher in job.teachers.items()
    }
    context = Context(
        scenario, representation, tiles, q, bounds, max_steps, job.files, source, teachers
    )
    with _sized("heuristic", f"lower `scenario.max_steps`, or {SMALLER_TILING}"):
        advice = config.heuristic.build_advice(context)
    with _sized("algorithm", SMALLER_TILING):
        agent = config.algorithm.build(context, advice)
    agent.train(not job.frozen)
    trial = Trial(
        scenario,
        agent,
        len(config.algorithm.log_columns),
        seed=config.seed,
        layout_seed=config.layout_seed,
        max_steps=max_steps,
        episode_budget=config.episodes or MAX_EPISODES,
        step_budget=config.steps or NEVER,
    )
    return trial, features


def _player(job: Job, source: Arrays | None) -> Player:
    trial, algorithm, heuristic = assemble(job, source), job.config.algorithm, job.config.heuristic
    return Player(
        trial.agent,
        trial.scenario,
        trial.max_steps,
        has_action_values=algorithm.has_action_values and not heuristic.distorts_q,
        acts_on_values=algorithm.has_action_values and not heuristic.advises_saved_agents,
    )


@contextmanager
def _sized(key: str, cure: str) -> Iterator[None]:
    try:
        yield
    except TooLargeError as error:
        raise SettingError(key, f"one of its tables {error}; {cure}") from None
    except MemoryError:
        raise SettingError(key, f"its tables do not fit in memory; {cure}") from None
