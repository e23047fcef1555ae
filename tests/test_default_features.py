"""The features that harl chooses, and the kinds that it chooses among."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from playing import outcomes, plan, play

import harlcli
from harlcli import HarlError, InputError
from harlcli.features.defaults import covering_groups
from harlcli.runner.replay import Replay
from harlcli.runner.trial_runner import TrialSpec

FILE = Path(__file__).parent / "data/spaces.py"


def own(name, max_steps=None, **kwargs):
    return {"file": FILE, "id": f"{name}-v0", "kwargs": kwargs, "max_steps": max_steps}


def chosen(scenario, **settings):
    return harlcli.check({"scenario": scenario, **settings}).config["tiling"]


def test_what_fits_keeps_the_usual_features():
    usual = {"name": "tiles", "tiles": 10, "layers": 10, "offsets": "asymmetric", "bias": False}
    assert chosen({"id": "Acrobot-v1"}) == usual
    assert chosen(own("Bits", size=20)) == {"name": "tabular"}
    assert chosen(own("Bits", size=40)) == {"name": "binary"}
    assert chosen(own("Bits", size=40, high=2)) == {"name": "tabular", "hash_size": 2**18}
    assert chosen(own("Bits", size=40), algorithm="prioritized_sweeping")["name"] == "tabular"


@pytest.mark.parametrize("settings", [{}, {"tiling": {"tiles": 4}}, {"tiling": "fourier"}])
def test_probing_finds_bounds_that_do_not_depend_on_the_seed(settings):
    bounds = chosen(own("Drift", size=3), **settings)["bounds"]
    assert np.allclose(bounds, np.outer([1, 2, 3], [-0.4, 1.4]), rtol=0.1)  # 5% to 95%, doubled
    assert chosen(own("Drift", size=3), seed=5, **settings)["bounds"] == bounds


@pytest.mark.slow
def test_a_compiled_scenario_is_probed_too_and_its_steps_are_reported(harl, tmp_path):
    (tmp_path / "walk.py").write_text(
        "import math\nfrom harlcli.plugin import Scenario\n"
        "class Walk(Scenario):\n"
        "    actions, bounds, max_steps = 2, ((-math.inf, math.inf),), 30\n"
        "    def start(self, state, rng): state[0] = 100\n"
        "    def step(self, state, action, rng):\n"
        "        state[0] += 2 * action - 1\n"
        "        return -abs(state[0] - 103), False"
    )
    done = harl("run", "scenario={name: custom, file: walk.py}", "trials=2")
    assert "600 random steps" in done.stdout and "600 random steps" in harl("report", "runs").stdout
    found = harlcli.load(next((tmp_path / "runs").iterdir()))
    ((low, high),) = found.config["tiling"]["bounds"]
    assert 80 < low < 96 and 104 < high < 120 and found.summary["final"].mean > -30


@pytest.mark.parametrize("count", [5, 8, 13, 25, 300, 4096])
def test_groups_hold_every_dimension_and_in_a_few_every_pair(count):
    groups = covering_groups(count)
    assert set(itertools.chain(*groups)) == set(range(count)) and len(groups) <= 256
    pairs = {pair for group in groups for pair in itertools.combinations(group, 2)}
    assert (len(pairs) == count * (count - 1) // 2) == (count <= 13)


@pytest.mark.parametrize("learner", ["sarsa", "dyna_q"])
@pytest.mark.slow
def test_a_hashed_table_learns_as_a_whole_one_does(learner):
    config = {"scenario": {"name": "maze", "size": 7}, "algorithm": learner, "episodes": 15}
    hashed = plan(config | {"tiling": {"name": "tabular", "hash_size": 2**14}})
    assert outcomes(play(hashed)[1]) == outcomes(play(plan(config))[1])


@pytest.mark.slow
def test_binary_features_equal_a_dense_twin():
    alpha, gamma, decay = 0.5, 0.9, 0.9 * 0.8
    algorithm = {"name": "sarsa", "alpha": alpha, "gamma": gamma, "lambda": 0.8, "initial_value": 2}
    config = {"scenario": own("Bits", size=40), "algorithm": algorithm, "episodes": 20}
    theta = np.zeros((41, 3))
    theta[0] = 2
    for episode in Replay(plan(config).job, TrialSpec(1)):
        phis = np.insert(episode.states, 0, 1, axis=1)[:, :, None] * np.ones(3)
        phis = [phi * np.eye(3)[a] for phi, a in zip(phis, episode.actions, strict=False)]
        trace, q_old = np.zeros_like(theta), 0
        for phi, after in zip(phis, [*phis[1:], 0], strict=True):
            action, rate = phi[0].argmax(), alpha / phi.sum()
            q, next_q = (theta * phi).sum(), (theta * after).sum()
            delta = phi[1 + action, action] + gamma * next_q - q
            trace = decay * trace + rate * (1 - decay * (trace * phi).sum()) * phi
            theta += (delta + q - q_old) * trace - rate * (q - q_old) * phi
            q_old = next_q
    np.testing.assert_allclose(episode.state_dict["weights"], theta, atol=1e-8)


@pytest.mark.parametrize(
    "settings",
    [{"algorithm": "dyna_q"}, {"algorithm": "actor_critic"}, {"heuristic": "count"}],
    ids=str,
)
@pytest.mark.slow
def test_other_parts_work_on_binary_features(tmp_path, settings):
    config = {"scenario": own("Bits", size=40), "trials": 1, "episodes": 1500} | settings
    run = harlcli.run(config, ["algorithm.gamma=0"], out=tmp_path, workers=1)
    agent = run.agent()
    assert [agent.act(np.eye(40)[action]) for action in range(3)] == [0, 1, 2]
    assert harlcli.run(config, {"start_from": run.path, "episodes": 1}, out=tmp_path, workers=1)


def test_binary_features_refuse_other_numbers():
    with pytest.raises(InputError, match=r"dimension 0 .* goes from 0 to 2"):
        chosen(own("Bits", size=3, high=2), tiling="binary")
    with pytest.raises(HarlError, match="an observation held 255"):
        play(plan({"scenario": own("Bits", size=3, high=255), "tiling": "binary", "episodes": 3}))
