"""What a plug-in heuristic can see and do, compiled and as plain Python."""

import textwrap

import numpy as np
import pytest
from conftest import CONFIGS

import harlcli
from harlcli import HarlError, InputError

HEAD = "import numpy as np\nfrom harlcli.plugin import *\n\nclass Rule(Heuristic):\n"
MAZE = {"scenario": {"name": "maze", "size": 6}, "trials": 3, "episodes": 12}
SEEING = """
    tries: Integers
    firsts: Floats
    least: float = 0.0

    def __init__(self):
        self.tries = np.zeros((self.feature_count, self.actions), int)
        self.firsts = np.zeros((2, len(self.bounds)))

    def before_episode(self, state):
        self.firsts[0] = state
        self.firsts[1] += self.bounds[:, 1]

    def score(self, state, scores, rng):
        self.least = min(self.least, self.learner.q.min())
        scores[:] = -self.tries[self.learner.features].sum(axis=0)
        scores[rng.below(self.actions)] += rng.normal(0, 2)

    def after_step(self, state, action, reward):
        for tile in self.learner.features:
            self.tries[tile, action] -= int(reward)
"""


@pytest.fixture
def run(tmp_path):
    def start(body, config=MAZE, head=HEAD, workers=1, changes=(), **settings):
        (tmp_path / "rule.py").write_text(head + textwrap.indent(textwrap.dedent(body), "    "))
        heuristic = {"name": "custom", "file": tmp_path / "rule.py", **settings}
        changes = {"heuristic": heuristic, **dict(changes)}
        return harlcli.run(config, changes, out=tmp_path / "runs", workers=workers)

    return start


@pytest.mark.slow
def test_it_sees_the_task_and_the_learner_and_is_the_same_uncompiled(run):
    car, changes = CONFIGS / "mcar_sarsa.yaml", {"trials": 2, "episodes": 3}
    fast, slow = (
        run(SEEING, car, changes=changes, apply="bonus", psi=0.01, compile=compiles)
        for compiles in (True, False)
    )
    assert np.array_equal(fast.matrix(), slow.matrix())
    for saved in (fast.agent(2).arrays, slow.agent(2).arrays):
        tries, weights = saved["rule.tries"], saved["weights"]
        assert tries.sum() == 10 * fast.trials["steps"][1]
        assert np.array_equal(tries > 0, weights != 0)
        assert -0.6 < saved["rule.firsts"][0, 0] < -0.4
        assert saved["rule.firsts"][1] == pytest.approx([1.8, 0.21])
        assert -1000 < saved["rule.least"] < -10


@pytest.mark.slow
def test_on_the_fourier_basis_it_sees_the_values_of_the_features(run):
    body = """
    error: float = 0.0

    def advise(self, state, rng):
        x = (state[0] + 1.2) / 1.8
        self.error += abs(self.learner.features[1] - np.cos(np.pi * x)) + (self.feature_count != 16)
        return 2
    """
    config = {"scenario": "mountain_car", "tiling": "fourier", "trials": 1, "episodes": 1}
    assert 0 < run(body, config).agent().arrays["rule.error"] < 1e-3


@pytest.mark.slow
def test_members_of_the_same_names_stay_the_plug_ins_own(run):
    body = """
    actions: int = 2
    bounds = (0, 1)

    def score(self, place):
        return place + self.bounds[1]

    def advise(self, state, rng):
        return self.actions if self.score(state[0]) < 6 else 1
    """
    found = run(body, {"scenario": {"name": "maze", "size": 6, "density": 0}, "trials": 1})
    assert found.summary["ABS"].mean == 10 and found.summary["changed"].mean > 0


REMEMBERING = """
    best: dict

    def __init__(self):
        from collections import defaultdict
        from scipy.spatial import distance

        self.best, self.path = defaultdict(lambda: (np.inf, self.actions - 1)), []
        self.measure, self.log = distance.cityblock, (line for line in "ab")

    def before_episode(self, state):
        self.path, self.here = [], state

    def advise(self, state, rng):
        steps, action = self.best[tuple(state)]
        return action if steps < np.inf else np.random.randint(self.actions)

    def after_step(self, state, action, reward):
        assert self.measure(state, self.here) <= 1
        self.path.append((tuple(self.here), action))
        self.here = state

    def after_episode(self, success):
        for steps, (cell, action) in enumerate(reversed(self.path)):
            if success:
                self.best[cell] = min(self.best[cell], (steps, action))
"""


def test_plain_python_may_use_anything_and_its_results_repeat(run):
    changes = {"evaluation": {"every": 6, "episodes": 2}}
    one, two = (run(REMEMBERING, workers=n, compile=False, changes=changes) for n in (1, 2))
    assert np.array_equal(one.matrix(), two.matrix())
    assert len({*one.matrix()[:, 0]}) == 3  # each trial starts afresh, on numbers of its own
    steps = harlcli.evaluate(one.path, 2, workers=1).agents["steps"] / 2
    assert steps.tolist() == (-one.trials["greedy"]).tolist()
    assert (steps <= one.trials["best"]).all()  # what it learned was saved

    agent = one.agent(2)
    with pytest.raises(InputError, match="begin_episode"):
        agent.act([0, 0])
    for episode in agent.play(2):
        agent.begin_episode()
        assert list(map(agent.act, episode.states[:-1])) == episode.actions.tolist()


@pytest.mark.slow
def test_plain_python_gives_a_potential_beside_a_users_environment(run):
    corridor = {"scenario": {"name": "gymnasium", "file": CONFIGS / "custom/corridor.py"}}
    body = "def potential(self, state): return {n: n - 9 for n in range(9)}[state[0]] * 2"
    settings = corridor | {"trials": 2, "episodes": 5}
    found = run(body, settings, apply="shaping", compile=False)
    assert found.summary["advised"].mean == 1
    assert np.array_equal(found.matrix("return"), -found.matrix("steps"))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def advise(self, state, rng):\n    return {}[state[0]]", r"rule.py:6: KeyError"),
        ("def advise(self, state, rng): return 'north'", "ValueError"),
        ("def advise(self, state, rng): return 1.5", "1.5, which is not an action"),
        ("def advise(self, state, rng): return 4", "neither one of the scenario's actions"),
        ("def advise(self, state, rng): quit()", "called `quit`"),
        ("def score(self, state, scores, rng): scores[0] = np.nan", "not finite"),
    ],
)
@pytest.mark.slow
def test_a_failure_in_plain_python_fails_the_trial_with_its_cause(run, body, message):
    with pytest.raises(HarlError, match=message):
        run(body, compile=False).summary  # noqa: B018


@pytest.mark.parametrize(
    ("body", "compiles", "message"),
    [
        ("def score(self, state, scores, rng): return [1, 0, 0, 0]", False, "would be lost"),
        ("def score(self, state, out, rng):\n    out = out + 1", True, r"`out\[:\] = ...`"),
        ("def advice(self, state, rng): return 1", False, "did you mean `advise`"),
        ("seen: dict\ndef advise(self, state, rng): return 1", True, "`compile: false`"),
        ("def __init__(self): 1 / 0", False, "rule.py:5: ZeroDivisionError"),
    ],
)
def test_mistakes_are_refused_before_the_run(run, body, compiles, message):
    with pytest.raises(InputError, match=message):
        run(body, compile=compiles)
