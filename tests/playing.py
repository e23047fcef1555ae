"""Plays trials straight through the worker, without a run directory."""

import io

import numpy as np
from conftest import CONFIGS

import harlcli
from harlcli.runner.replay import Replay
from harlcli.runner.trial_runner import TrialRunner, TrialSpec
from harlcli.store.records import decode_arrays, encode_arrays

RANDOM_WALK = {"algorithm": {"epsilon": 0.6}, "episodes": 12}


def plan(config, *overrides):
    return harlcli.check(
        CONFIGS / f"{config}.yaml" if isinstance(config, str) else config, overrides
    ).plan


def play(plan, trial=1, **agents):
    """A trial's saved arrays, and its rows of episodes.csv."""
    runner = TrialRunner(plan.job, agents.get("source"))
    result = runner.play(TrialSpec(trial, **agents))
    return decode_arrays(result.agent), np.genfromtxt(
        io.BytesIO(result.episodes), delimiter=",", ndmin=2
    )


def walks(scenario, trial=1, **settings):
    """Episodes as the compiled loop played them."""
    return list(
        Replay(plan({"scenario": scenario, **RANDOM_WALK, **settings}).job, TrialSpec(trial))
    )


def outcomes(rows):
    """Everything in the rows but the measured time."""
    return np.delete(rows, 5, axis=1).tolist()


def assert_independent_of_earlier_trials(config, episodes):
    job = plan(config, f"episodes={episodes}").job
    used = TrialRunner(job)
    used.play(TrialSpec(1))
    assert used.play(TrialSpec(2)).agent == TrialRunner(job).play(TrialSpec(2)).agent


def assert_continues_from_a_checkpoint(config, episodes):
    """One taken after three episodes."""
    whole, _ = play(plan(config, f"episodes={episodes}"))
    first = TrialRunner(plan(config, "episodes=3").job)
    first.play(TrialSpec(1))
    second = TrialRunner(plan(config, f"episodes={episodes}").job)
    second.trial.restore(decode_arrays(encode_arrays(first.trial.snapshot())))
    second.trial.episode_budget = episodes
    while not second.trial.finished():
        second.advance()
    np.testing.assert_equal(dict(second.trial.state_dict()), dict(whole))
