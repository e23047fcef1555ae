"""Evaluation learns nothing, changes no training, and plays the policy that `act` gives."""

import bandit
import gymnasium
import numpy as np
import pytest
from conftest import CONFIGS
from results import contents

import harlcli
from harlcli.runner.trial_runner import TrialRunner

EVERY = "evaluation={every: 4, episodes: 3}"
SMALL = ["trials=2", "episodes=10"]
HEAD = "import numpy as np\nfrom harlcli.plugin import Floats, Heuristic\n\nclass Rule(Heuristic):"
# Each drives the car well only after it has learned something during its second training episode
# or later; they are trained for one.
LEARNERS = {
    "after_episode": """
    failures: int = 0
    def advise(self, state, rng):
        return 1 if self.failures < 2 else 2 * (state[1] >= 0)
    def after_episode(self, success):
        self.failures += not success
    """,
    "after_step": """
    paid: Floats
    def __init__(self):
        self.paid = np.zeros(1)
    def advise(self, state, rng):
        return 1 if self.paid[0] > -220 else 2 * (state[1] >= 0)
    def after_step(self, state, action, reward):
        self.paid[0] += reward
    """,
    "advise": """
    asked: int = 0
    def advise(self, state, rng):
        self.asked += 1
        return 1 if self.asked < 450 else 2 * (state[1] >= 0)
    """,
}
# Works out the velocity from the positions that `after_step` shows it.
MEMORY = """
    position: float = 0.0
    moved: float = 0.0
    def advise(self, state, rng):
        return 2 if self.moved >= 0 else 0
    def after_step(self, state, action, reward):
        self.moved, self.position = state[0] - self.position, state[0]
    def after_episode(self, success):
        self.moved, self.position = 0.0, 0.0
"""


def with_rule(rule, folder):
    (folder / "rule.py").write_text(HEAD + rule)
    heuristic = {"name": "custom", "file": folder / "rule.py"}
    overrides = {"heuristic": heuristic, "trials": 1, "episodes": 1, "scenario.max_steps": 200}
    return harlcli.run(CONFIGS / "mcar_sarsa.yaml", overrides, out=folder)


@pytest.mark.parametrize("hook", LEARNERS)
@pytest.mark.slow
def test_a_plugin_learns_nothing_while_it_is_evaluated(hook, tmp_path):
    run = with_rule(LEARNERS[hook], tmp_path)
    assert harlcli.evaluate(run.path, 20).summary["success_rate"].mean == 0


def test_a_plugins_memory_serves_eval_and_act_alike(tmp_path):
    run = with_rule(MEMORY, tmp_path)
    assert harlcli.evaluate(run.path, 5).summary["success_rate"].mean == 1
    agent, env = run.agent(), gymnasium.make("MountainCar-v0")
    with pytest.raises(harlcli.InputError, match="begin_episode"):
        agent.act([-0.5, 0])
    for seed in range(3):
        (observation, _), arrived = env.reset(seed=seed), False
        agent.begin_episode()
        while not arrived:
            observation, _, arrived, timed_out, _ = env.step(agent.act(observation))
            assert not timed_out


@pytest.mark.parametrize(
    "config",
    [
        ["mcar_backward"],
        ["mcar_forward"],
        ["mcar_trail"],
        ["custom/momentum"],
        ["mcar_backward", "heuristic.links=joint", "heuristic.psi=0.9"],
    ],
)
@pytest.mark.slow
def test_act_takes_the_actions_that_eval_takes(config, tmp_path):
    overrides = ["trials=1", "episodes=60", *config[1:]]
    agent = harlcli.run(CONFIGS / f"{config[0]}.yaml", overrides, out=tmp_path).agent()
    for episode in agent.play(2):
        agent.begin_episode()
        assert [agent.act(state) for state in episode.states[:-1]] == episode.actions.tolist()


def test_the_critics_marks_last_one_episode_of_evaluation(tmp_path):
    overrides = ["trials=1", "episodes=1", "algorithm.marking=remember", "scenario.start=top_left"]
    run = harlcli.run(CONFIGS / "grid_ahc.yaml", [*overrides, "scenario.max_steps=3"], out=tmp_path)
    walks = run.agent().play(300)
    # Were they kept, every cell nearby would soon be marked, and the walks would double back.
    assert all(len(np.unique(walk.states, axis=0)) == 4 for walk in walks)
    assert np.array_equal(walks[-1].state_dict["marks"], run.agent().arrays["marks"])


@pytest.mark.parametrize(
    "config", ["mcar_backward", "maze_trail", "grid_ahc", "custom/momentum", "custom/corridor"]
)
def test_evaluating_changes_no_training_and_ends_where_eval_does(config, tmp_path):
    plain, evaluated = (
        harlcli.run(CONFIGS / f"{config}.yaml", [*SMALL, *more], out=tmp_path, workers=1)
        for more in ([], [EVERY])
    )
    ours, theirs = contents(evaluated.path), contents(plain.path)
    assert all(ours[name] == theirs[name] for name in theirs if name.startswith(("epi", "agents")))
    rows = evaluated.evaluations
    assert rows[["trial", "episode"]].tolist() == [(t, e) for t in (1, 2) for e in (4, 8, 10)]
    steps = plain.matrix("steps").cumsum(axis=1)[:, [3, 7, 9]]
    assert rows["steps"].tolist() == steps.ravel().tolist()
    final = harlcli.evaluate(plain.path, 3, workers=1).agents["total_return"] / 3
    assert rows["return"][2::3] == pytest.approx(final)
    shorter = harlcli.run(CONFIGS / f"{config}.yaml", ["trials=2", "episodes=4"], out=tmp_path)
    first = harlcli.evaluate(shorter.path, 3, workers=1).agents["total_return"] / 3
    assert rows["return"][::3] == pytest.approx(first)


def test_under_a_budget_of_steps_it_follows_the_episode_that_passes_each_multiple(tmp_path):
    overrides = ["trials=1", "steps=6000", "evaluation={every: 500, episodes: 1}"]
    run = harlcli.run(CONFIGS / "mcar_sarsa.yaml", overrides, out=tmp_path)
    ends = run.episodes["steps"].cumsum()
    expected = sorted({ends[ends >= due][0] for due in range(500, 6001, 500)})
    assert run.evaluations["steps"].tolist() == expected
    assert run.config["evaluation"]["threshold"] == -110


def test_checkpoints_change_no_evaluation(tmp_path, monkeypatch):
    def evaluations():
        return harlcli.run(
            CONFIGS / "mcar_backward.yaml", [*SMALL, EVERY], out=tmp_path
        ).evaluations

    expected = evaluations()
    monkeypatch.setattr(TrialRunner, "_checkpoint_is_due", lambda *_: True)
    assert evaluations().tolist() == expected.tolist()


def test_act_asks_for_the_mask_and_checks_what_it_is_given(tmp_path):
    config = bandit.config(tmp_path, "-1", info='{"action_mask": np.array([0, 1])}')
    agent = bandit.run(config).agent()
    assert agent.act(0, [0, 1]) == 1
    for arguments, message in ([0], "masks"), ([0, [1]], "each of 2"), ([8, [1, 1]], "0 to 7"):
        with pytest.raises(harlcli.InputError, match=message):
            agent.act(*arguments)
