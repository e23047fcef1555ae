"""A user's environment gives results that depend on the config and the seed alone."""

import random
import sys
import threading

import bandit
import gymnasium
import numpy as np
import pytest

import harlcli

COUNTING = [[1, 2, 3, 4]] * 3


@pytest.mark.slow
def test_a_slow_trial_keeps_its_environment(tmp_path):
    config = bandit.config(tmp_path, "self.episodes", step="time.sleep(0.7)")
    assert bandit.returns(config, "trials=1") == COUNTING[:1]


@pytest.mark.parametrize(
    "parts",
    [
        {"top": "COUNT = itertools.count(1)", "reward": "next(COUNT)"},
        {"step": "Bandit.n = getattr(Bandit, 'n', 0) + 1", "reward": "Bandit.n"},
        {"parameters": "seen=[]", "step": "self.seen.append(0)", "reward": "len(self.seen)"},
        {"step": "import tally; tally.SEEN.append(0)", "reward": "len(tally.SEEN)"},
        {
            "top": "import functools\nn = functools.cache(lambda key: key)",
            "step": "n(random.random())",
            "reward": "n.cache_info().currsize",
        },
    ],
)
@pytest.mark.slow
def test_nothing_is_left_over_from_another_trial(tmp_path, monkeypatch, parts):
    (tmp_path / "tally.py").write_text("SEEN = []")
    monkeypatch.syspath_prepend(tmp_path)
    assert bandit.returns(bandit.config(tmp_path, **parts)) == COUNTING


def test_nor_in_a_class_from_a_notebook(tmp_path):
    notebook = {"__name__": "__main__"}
    exec(bandit.source("Bandit.n", step="Bandit.n += 1") + "    n = 0", notebook)
    gymnasium.register("Counting-v0", notebook["Bandit"])
    config = {"scenario": {"name": "gymnasium", "id": "Counting-v0"}, "trials": 3, "episodes": 4}
    assert harlcli.run(config, out=tmp_path, workers=1).matrix("return").tolist() == COUNTING
    assert notebook["Bandit"].n == 0


@pytest.mark.parametrize(
    "parts",
    [
        {"init": "self.rng = np.random.default_rng()", "reward": "self.rng.random()"},
        {"init": "self.rng = random.Random()", "reward": "self.rng.random()"},
        {"init": "self.x = self.np_random.random()", "reward": "self.x"},
        {"init": "self.x = gymnasium.spaces.Box(0, 1).sample()[0]", "reward": "self.x"},
        {"top": "X = random.random()", "reward": "X"},
        {"top": "RNG = np.random.RandomState()", "reward": "RNG.rand()"},
        {"step": "random.seed()", "reward": "random.random() + np.random.default_rng().random()"},
    ],
)
@pytest.mark.slow
def test_generators_without_a_seed_get_the_trials(tmp_path, parts):
    config = bandit.config(tmp_path, **parts)
    first = bandit.returns(config)
    assert first == bandit.returns(config)
    assert len({row[0] for row in first + bandit.returns(config, "seed=1")}) == 6


@pytest.mark.slow
def test_sets_of_strings_keep_their_order(harl, tmp_path):
    config = bandit.config(tmp_path, "hash('left') % 1000003")
    for salt in "12":
        harl("run", config, "--workers=1", PYTHONHASHSEED=salt)
    assert len({harlcli.load(run).summary["mean"].mean for run in tmp_path.glob("runs/*")}) == 1


def test_a_module_that_stays_as_it_was_is_not_run_again(tmp_path):
    top = f"""
        import numba
        with open({str(tmp_path / "imports")!r}, "a") as log:
            log.write("x")
        del log
        TABLE = np.arange(5)
        double = numba.njit(lambda x: 2 * x)
        """
    config = bandit.config(tmp_path, "double(TABLE[3])", top=top)
    assert bandit.returns(config, "trials=10") == [[6] * 4] * 10
    assert len((tmp_path / "imports").read_text()) <= 2  # once in each worker


def test_evaluation_during_training_disturbs_nothing(tmp_path):
    reward = "next(COUNT) + random.random() + np.random.random() + RNG.random()"
    top = "COUNT, RNG = itertools.count(), np.random.default_rng()"
    config = bandit.config(tmp_path, reward, top=top)
    assert bandit.returns(config, "evaluation={every: 1, episodes: 2}") == bandit.returns(config)


def test_what_cannot_be_pickled_runs_here_and_leaves_the_process_as_it_was(tmp_path):
    notebook = {"__name__": "__main__", "lock": threading.Lock(), "steps": []}
    exec(bandit.source("random.random()", step="with lock: steps.append(0)"), notebook)
    gymnasium.register("Locked-v0", notebook["Bandit"])
    config = {"scenario": {"name": "gymnasium", "id": "Locked-v0"}, "trials": 3, "episodes": 4}
    before = random.getstate(), np.random.get_state()[1].tolist(), sys.meta_path.copy()
    run = harlcli.run(config, out=tmp_path, workers=2)
    assert len(notebook["steps"]) == 12
    assert (random.getstate(), np.random.get_state()[1].tolist(), sys.meta_path) == before
    assert sys.modules["bandit"] is bandit
    assert harlcli.evaluate(run.path, 2).summary["steps"].mean == 1


@pytest.mark.slow
def test_workers_follow_the_folder_and_the_environment_variables(tmp_path, monkeypatch):
    config = bandit.config(tmp_path, "int(os.environ['PRIZE']) + len(os.listdir())")
    for prize, files in ((10, 0), (20, 0), (20, 1)):
        monkeypatch.setenv("PRIZE", str(prize))
        (folder := tmp_path / str(files)).mkdir(exist_ok=True)
        monkeypatch.chdir(folder)
        if files:
            (folder / "file").touch()
        assert bandit.returns(config, workers=2)[0][0] == prize + files
