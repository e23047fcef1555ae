"""What one trial's episodes amount to."""

from collections.abc import Iterable

from harlcli.core.trial import RETURN, Trial
from harlcli.store.scores import Log, TrialScores, score_episodes

DIVERGENCE_MARGIN = 1e4


def score_trial(trial: Trial, chunks: Iterable[Log], diverged: bool) -> TrialScores:
    """`chunks` are the whole log of a finished trial, in order."""
    scores = score_episodes(chunks, trial.episodes, trial.scenario.score, trial.max_steps)
    return TrialScores.of(trial.number, diverged, scores, trial.scenario.optimum)


def has_diverged(trial: Trial, chunks: Iterable[Log]) -> bool:
    """Whether some weight is far beyond all the reward that the trial ever saw. Returns cannot
    tell: they stay finite however wild the weights get."""
    collected = sum(abs(log[:, RETURN]).sum() for log in chunks)
    limit = DIVERGENCE_MARGIN * (1.0 + trial.agent.initial_size + collected)
    return bool(trial.largest_weight > limit)
