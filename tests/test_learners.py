"""The textbook's learners and the Fourier basis, against naive twins and exact special cases."""

import gymnasium
import naive
import naive_learners
import numpy as np
import pytest
from conftest import CONFIGS
from playing import outcomes, plan, play

import harlcli
from harlcli.agents.planning.queue import PriorityQueue
from harlcli.errors import InputError

MAZE = {"scenario": {"name": "maze", "size": 6, "max_steps": 60}, "episodes": 12}
CAR = {"scenario": {"name": "mountain_car", "goal_position": -0.3, "max_steps": 90}, "episodes": 8}
TILED_CAR = CAR | {"tiling": {"tiles": [6, 6], "layers": 10}}
LAKE = {"scenario": {"name": "transition_table", "id": "FrozenLake-v1"}, "episodes": 150}
LEARNERS = ["n_step_sarsa", "double_q", "dyna_q", "prioritized_sweeping", "actor_critic"]


def twin_of(config, *overrides):
    """Plays both, and checks that their episodes agree. Returns the twin and the saved arrays."""
    planned = plan(config, *overrides)
    settings, (saved, rows) = planned.settings, play(planned)
    scenario, tiling = settings["scenario"], settings["tiling"]
    if "terrain" in saved:
        world = naive.Cells(saved["terrain"], [(0, 0)])
    elif "id" in scenario:
        world = naive.Table(gymnasium.make(scenario["id"]).unwrapped)
    else:
        world = naive.Car(scenario["goal_position"])
    if tiling["name"] == "fourier":
        phi = naive_learners.Fourier(world, tiling["order"])
    else:
        shape = tiling.get("tiles", world.high.astype(int) + 1), tiling.get("layers", 1)
        phi = naive_learners.Tiles(naive.Features(world, *shape, saved["tiling"]["offsets"]))
    kind = naive.Static if settings["heuristic"]["name"] == "static" else naive.NoAdvice
    heuristic = kind(settings["heuristic"], world, None, naive.Stream(0, 1, naive.HEURISTIC))
    twin, episodes = naive_learners.train(settings, 1, world, phi, heuristic)
    assert rows[:, 2:4].tolist() == episodes
    assert 0 < rows[:, 4].mean() < 1, "it must meet both kinds of ending"
    return twin, saved


def agree(config, *overrides):
    twin, saved = twin_of(config, *overrides)
    np.testing.assert_allclose(saved["weights"], twin.theta, atol=1e-8)


@pytest.mark.parametrize("n", [1, 2, 5, 20, 1000])
def test_n_step_sarsa(n):
    agree(MAZE, f"algorithm={{name: n_step_sarsa, n: {n}, gamma: 0.95, epsilon: 0.7}}")


@pytest.mark.parametrize("name", ["n_step_sarsa", "double_q", "actor_critic"])
@pytest.mark.slow
def test_learners_on_tiles_with_advice(name):
    agree(
        TILED_CAR,
        f"algorithm={name}",
        "algorithm.gamma=0.97",
        "heuristic={name: static, psi: 0.01}",
    )


def test_replacing_traces_that_clear_the_other_actions():
    agree(TILED_CAR, "algorithm.traces=replacing_clearing", "algorithm.epsilon=0.2")


@pytest.mark.parametrize("options", ["outcomes: 1", "outcomes: 3", "bonus: 0.001, outcomes: 2"])
def test_dyna_q_on_slippery_ice(options):
    agree(LAKE, f"algorithm={{name: dyna_q, planning_steps: 3, epsilon: 0.3, {options}}}")


def test_dyna_q_replays_its_latest_steps_on_tiles():
    agree(TILED_CAR, "algorithm={name: dyna_q, planning_steps: 2, memory: 50}")


@pytest.mark.parametrize(("config", "steps"), [(LAKE, 4), (LAKE, 100), (MAZE, 3)])
@pytest.mark.slow
def test_prioritized_sweeping(config, steps):
    gamma = 0.9 if config is LAKE else 1  # whole numbers tie exactly in both
    options = f"planning_steps: {steps}, gamma: {gamma}, epsilon: 0.3"
    agree(config, f"algorithm={{name: prioritized_sweeping, {options}}}")


def test_prioritized_sweeping_finds_the_true_values_of_a_stochastic_world():
    options = "epsilon: 1, gamma: 0.9, threshold: 1e-6, planning_steps: 20"
    saved, _ = play(
        plan(LAKE, "episodes=3e5", f"algorithm={{name: prioritized_sweeping, {options}}}")
    )
    table, q = gymnasium.make("FrozenLake-v1").unwrapped.P, np.zeros((16, 4))
    for _ in range(200):
        for s, a in np.ndindex(q.shape):
            q[s, a] = sum(p * (r + 0.9 * q[s2].max() * (not end)) for p, s2, r, end in table[s][a])
    np.testing.assert_allclose(saved["weights"], q, atol=0.03)
    assert q.max() > 0.6


def test_the_queue_gives_the_highest_priority_first():
    queue, expected, rng = PriorityQueue(30), {}, np.random.default_rng(0)
    queue.clear()
    for state, priority in rng.integers(30, size=(600, 2)).tolist():
        queue.push(state, priority)
        expected[state] = max(priority, expected.get(state, 0))
        if priority % 3 == 0:
            top = min(expected, key=lambda state: (-expected[state], state))
            assert queue.pop() == top
            del expected[top]


@pytest.mark.parametrize(("name", "order", "steps"), [("sarsa", 5, 90), ("actor_critic", 2, 200)])
def test_the_fourier_basis_scales_its_step_sizes(name, order, steps):
    overrides = f"algorithm={name}", f"tiling={{name: fourier, order: {order}}}"
    twin, saved = twin_of(
        CAR, *overrides, "scenario.goal_position=-0.38", f"scenario.max_steps={steps}"
    )
    scales = np.sqrt(twin.phi.rates / twin.phi.rates[0])
    np.testing.assert_allclose(saved["weights"] * scales[:, None], twin.theta, atol=1e-8)


@pytest.mark.parametrize(
    ("special", "plain"),
    [
        ("{name: dyna_q, planning_steps: 0}", "{name: q_learning, traces: none}"),
        ("{name: n_step_sarsa, n: 1}", "{name: sarsa, traces: none}"),
    ],
)
@pytest.mark.parametrize("config", [MAZE, TILED_CAR | {"heuristic": "static"}])
@pytest.mark.slow
def test_special_cases_reduce_exactly(special, plain, config):
    rates = "algorithm.alpha={start: 0.4, decay: 0.999, per: step}", "algorithm.epsilon=0.1"
    ours, theirs = (play(plan(config, f"algorithm={a}", *rates)) for a in (special, plain))
    assert outcomes(ours[1]) == outcomes(theirs[1])
    assert np.array_equal(ours[0]["weights"], theirs[0]["weights"])


def test_the_example_learner_without_doubt_is_q_learning():
    ours = play(plan("custom/learner", "algorithm.params.doubt=0"))
    plain = "algorithm={name: q_learning, traces: none, alpha: 0.5}"
    assert outcomes(ours[1]) == outcomes(play(plan("custom/learner", plain))[1])


TRACED = """
from harlcli.plugin import Learner

class Sarsa(Learner):
    def update(self, q, step, rng):
        future = 0.0 if step.terminated else q.value(step.next_state, step.next_action)
        delta = step.reward + step.gamma * future - q.value(step.state, step.action)
        q.add_trace(step.state, step.action)
        q.follow_traces(step.alpha * delta)
        q.decay_traces(0.5 * step.gamma)
"""


@pytest.mark.slow
def test_a_users_learner_can_keep_traces_and_is_checked(tmp_path):
    (file := tmp_path / "sarsa.py").write_text(TRACED)
    ours = play(plan(TILED_CAR | {"algorithm": {"name": "custom", "file": file}}))
    theirs = play(plan(TILED_CAR | {"algorithm": {"traces": "accumulating", "lambda": 0.5}}))
    np.testing.assert_allclose(ours[0]["weights"], theirs[0]["weights"], atol=1e-9)
    file.write_text(TRACED.replace("step.next_action", "3"))
    config = TILED_CAR | {"algorithm": {"name": "custom", "file": file}, "trials": 1}
    assert "unknown action" in harlcli.run(config, out=tmp_path).directory.shortfall


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.slow
def test_with_its_defaults_each_learns_is_saved_and_goes_on(name, tmp_path):
    config = {"scenario": {"name": "maze", "size": 6}, "algorithm": name, "trials": 3}
    run = harlcli.run(config, ["evaluation.every=100"], out=tmp_path, workers=1)
    optimum = run.trials["optimum"].mean()
    # The median, since on-policy values may leave a greedy policy in a loop at any moment.
    assert np.median([len(run.agent(t).play(1)[0].actions) for t in (1, 2, 3)]) < 1.3 * optimum
    assert np.median(run.evaluations["return"][1::2]) > -1.3 * optimum
    more = harlcli.run(config | {"start_from": run.path, "episodes": 3}, out=tmp_path, workers=1)
    assert more.summary["mean"].mean < 1.6 * optimum < run.matrix()[:, :3].mean()
    assert any("values" in f.name for f in harlcli.report(run.path).write_figures(tmp_path / "f"))


@pytest.mark.slow
def test_a_fourier_learner_takes_a_heuristic_with_tiles_of_its_own(tmp_path):
    overrides = ["tiling=fourier", "trials=1", "episodes=40"]
    run = harlcli.run(CONFIGS / "mcar_backward.yaml", overrides, out=tmp_path)
    assert run.agent().arrays["pheromone"].shape == (1000, 3)
    assert harlcli.evaluate(run.path, 5).summary["success_rate"].mean == 1
    ignored = play(plan("mcar_backward", *overrides, "heuristic.psi=0"))
    assert outcomes(ignored[1]) == outcomes(play(plan("mcar_sarsa", *overrides))[1])
    harlcli.report(run.path).write_figures(tmp_path / "figures")


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["algorithm={name: dyna_q, bonus: 0.1}"], "algorithm.bonus: .*needs a table"),
        (["algorithm=prioritized_sweeping", "tiling=tiles"], "layers: 1"),
        (["tiling=fourier", "algorithm.traces=replacing"], "needs tiles or a table"),
        (["tiling={name: fourier, order: 1000}", "scenario=acrobot"], r"1001\^4 features"),
        (["algorithm=double_q", "heuristic={name: pheromone, colony: 2}"], "in the colony"),
    ],
)
def test_pairs_that_make_no_sense_are_refused(overrides, message):
    with pytest.raises(InputError, match=message):
        harlcli.check({"scenario": "mountain_car"}, overrides)
