"""The kernels against their dense twins, over whole episodes."""

import gymnasium
import naive
import naive_trail
import numpy as np
import pytest
from playing import outcomes, plan, play

from harlcli.heuristics.trail.model import END, UNTRIED

TRIAL = 3
CAR = ("episodes=5", "tiling.offsets=random")
NEAR_GOAL = ("scenario.goal_position=-0.39", "scenario.max_steps=300", "episodes=8")
MAZE = (
    *("episodes=14", "scenario.size=7", "scenario.max_steps=70", "tiling.tiles=[5, 6]"),
    "algorithm.alpha=0.3",
)
TWINS = {
    "none": naive.NoAdvice,
    "static": naive.Static,
    "pheromone": naive.Pheromone,
    "saved": naive.Saved,
    "tabu": naive.Tabu,
    "trail": naive_trail.trail,
}


def table(name, **kwargs):
    return {"scenario": {"name": "transition_table", "id": name, "kwargs": kwargs}}


def world_of(scenario, saved):
    if scenario["name"] == "transition_table":
        return naive.Table(gymnasium.make(scenario["id"], **scenario["kwargs"]).unwrapped)
    if scenario["name"] == "mountain_car":
        return naive.Car(scenario["goal_position"])
    return naive.Cells(saved["terrain"], [(0, 0)])


def features_of(world, settings, saved):
    tiling = settings["tiling"]
    if tiling["name"] == "tabular":
        return naive.Features(world, world.high + 1, 1, np.zeros((len(world.high), 1)))
    return naive.Features(
        world, tiling["tiles"], tiling["layers"], saved["tiling"]["offsets"], tiling["bias"]
    )


def play_both(planned, source=None, trial=TRIAL):
    """Checks the episodes and weights. Returns the saved agent, its rows and the twin heuristic."""
    settings = planned.settings
    saved, rows = play(planned, trial, **({"source": source[1]} if source else {}))
    world = world_of(settings["scenario"], saved)
    features = features_of(world, settings, saved)
    rng = naive.Stream(settings["seed"], trial, naive.HEURISTIC)
    own = features_of(world, *source) if source else features
    heuristic = TWINS[settings["heuristic"]["name"]](settings["heuristic"], world, own, rng)
    if source:
        heuristic.table = source[1]["pheromone"]

    weights, episodes = naive.learn(settings, trial, world, features, heuristic)

    assert rows[:, 2:4].tolist() == [list(episode) for episode in episodes]
    np.testing.assert_allclose(saved["weights"], weights, rtol=1e-9, atol=1e-8)
    return saved, rows, heuristic


def agree(planned, source=None):
    saved, rows, heuristic = play_both(planned, source)
    assert rows[:, 4].any(), "no episode succeeded, so much went untested"
    if "tabu_marks" in saved:
        assert np.array_equal(saved["tabu_marks"], heuristic.marks)
    if "pheromone" in saved:
        np.testing.assert_allclose(saved["pheromone"], heuristic.table(), rtol=1e-8, atol=1e-300)
    if "link_pheromone" in saved:
        found = saved["link_pheromone"].ravel()
        laid = [w for w in heuristic.weights.values() if not np.isclose(w, heuristic.untouched)]
        np.testing.assert_allclose(
            np.sort(found[~np.isclose(found, heuristic.untouched)]), sorted(laid), 1e-8
        )
    return rows


@pytest.mark.parametrize("config", ["mcar_sarsa", "mcar_backward", "mcar_forward"])
@pytest.mark.parametrize(("trace", "gamma"), [(0, 1), (0.9, 1), (1, 0.99), (0.3, 0.995)])
def test_true_online_on_the_car(config, trace, gamma):
    length = ["scenario.max_steps=2000"] if trace == 0.9 else NEAR_GOAL
    agree(plan(config, *CAR, *length, f"algorithm.lambda={trace}", f"algorithm.gamma={gamma}"))


def test_rounding_does_not_break_ties_at_zero():
    # In FrozenLake, values stay exactly 0 until the goal is found.
    planned = plan(table("FrozenLake-v1"), "algorithm={epsilon: 0, gamma: 0.99}")
    for trial in range(1, 9):
        play_both(planned, trial=trial)


def test_traces_that_never_decay():
    agree(plan("maze_sarsa", *MAZE, "algorithm.lambda=1", "algorithm.gamma=1"))


@pytest.mark.parametrize("config", ["mcar_static", "maze_static"])
def test_static_advice(config):
    agree(plan(config, *(CAR if "mcar" in config else MAZE), "heuristic.psi=0.4"))


def test_the_departures_of_the_papers_code():
    departures = (
        *("algorithm.carry_traces=true", "algorithm.timeout=terminal", "tiling.bias=true"),
        "algorithm.epsilon={start: 0.025, decay: 0.99, per: step}",
    )
    rows = agree(plan("mcar_backward", *CAR, *departures))
    assert not rows[:, 4].all(), "no episode met the time limit"


@pytest.mark.parametrize(
    ("name", "traces"),
    [
        *[("sarsa", traces) for traces in ("accumulating", "replacing", "none")],
        *[("q_learning", traces) for traces in ("true_online", "replacing", "none")],
        *[("expected_sarsa", traces) for traces in ("true_online", "accumulating")],
    ],
)
@pytest.mark.slow
def test_learners_with_advice_and_schedules(name, traces):
    learner = (
        *(f"algorithm.name={name}", f"algorithm.traces={traces}", "algorithm.lambda=0.7"),
        "algorithm.alpha={start: 0.2, decay: 0.998, per: step, floor: 0.08}",
        "algorithm.epsilon={start: 0.4, decay: 0.8, floor: 0.05}",
    )
    agree(plan("maze_static", *MAZE, *learner, "heuristic.psi=0.5"))


@pytest.mark.parametrize(
    "options",
    [
        "{}",
        "{rho: 0.3, psi: 0.6, beta: 0.5}",
        "{psi: 0.05, eta: 0.4, beta: 3}",
        "{rho: 1e-30, local_updates: false}",  # forces the lazy evaporation to rescale
        "{local_updates: false, deposit: ant_system}",
        "{deposit: ranked, ranks: 3, bounds: [0.05, 0.2], rho: 0.8}",
        "{colony: 3, adaptive_psi: true, psi: 0.9}",
        "{strategy: forward, advice: proportional}",
        "{advice: softmax, initial: 1}",
        "{apply: shaping}",
        "{links: joint}",
        "{links: joint, strategy: forward}",
    ],
)
@pytest.mark.slow
def test_pheromone_in_a_maze(options):
    rows = agree(plan("maze_backward", *MAZE, f"heuristic={options}", "algorithm.initial_value=-2"))
    assert not rows[:, 4].all(), "no episode failed"


@pytest.mark.slow
def test_pheromone_where_steps_differ_in_cost():
    cliff = table("CliffWalking-v1")
    rows = agree(plan(cliff, "heuristic=pheromone", "episodes=8", "algorithm.epsilon=0.4"))
    assert (rows[1:, 3] < -rows[1:, 2]).any(), "no later episode fell off the cliff"


@pytest.mark.parametrize("name", ["q_learning", "expected_sarsa"])
def test_targets_leave_out_masked_actions(name):
    play_both(plan(table("Taxi-v4"), f"algorithm.name={name}", "episodes=4"))


@pytest.mark.parametrize("use", ["selection", "shaping"])
def test_saved_pheromone_on_its_own_tiling(use):
    trained = plan("maze_backward", *MAZE, "tiling.tiles=[4, 4]", "tiling.offsets=random")
    source = trained.settings, play(trained, TRIAL)[0]
    config = "{scenario: {name: maze, size: 7}, heuristic: pheromone}"
    saved = f"heuristic={{name: saved, apply: {use}, source: {config}}}"
    agree(plan("maze_sarsa", *MAZE, saved), source)


@pytest.mark.parametrize("options", ["{}", "{marking: reset, psi: 1, eta: 0.5}"])
def test_tabu(options):
    agree(plan("maze_sarsa", *MAZE, "heuristic=tabu", f"heuristic={options}"))


class TestRealTimePlanner:
    def agree(self, *config):
        """Returns the rows, and why trail fell silent, if it did."""
        saved, rows, twin = play_both(plan(*config, "heuristic=trail"))
        assert saved["trail.silent"] == bool(twin.silence)
        assert (saved["trail.step_cost"], saved["trail.prize"]) == (twin.step_cost, twin.prize)

        # Cells are numbered along the first dimension first, with one spare value in each.
        sides, cells = (twin.world.high + 2).astype(int), {naive_trail.END: END, None: UNTRIED}
        for state in np.ndindex(*sides):
            cells[state] = np.ravel_multi_index(state, sides, order="F")
        states = sorted(twin.to_go, key=cells.get)
        assert saved["trail.cells"].tolist() == [cells[state] for state in states]
        assert saved["trail.to_go"].tolist() == [twin.to_go[state] for state in states]
        for row, state in enumerate(states):
            for action in twin.world.allowed(state):
                cost, successor = twin.outcomes.get((state, action), (0, None))
                assert saved["trail.costs"][row, action] == cost
                assert saved["trail.successors"][row, action] == cells[successor]
        return rows, twin.silence

    @pytest.mark.parametrize("options", [(), ("algorithm.epsilon=0.2", "heuristic.psi=0.7")])
    def test_in_a_maze(self, options):
        rows, silence = self.agree("maze_trail", "scenario.size=18", "episodes=8", *options)
        assert rows[:, 4].all() and not silence

    def test_under_taxis_masks(self):
        rows, silence = self.agree(table("Taxi-v4"), "episodes=25")
        assert rows[:, 4].any() and not silence

    def test_where_steps_differ_in_cost(self):
        rows, silence = self.agree(table("CliffWalking-v1"), "episodes=8")
        assert (rows[:, 3] < -100).any() and not silence

    @pytest.mark.parametrize(
        ("config", "reason"),
        [
            ([table("FrozenLake-v1", is_slippery=False)], "a free step"),
            ([table("Taxi-v4", is_rainy=True)], "a second outcome"),
            (["maze_trail", "scenario.max_steps=3"], "nothing left to try"),
        ],
    )
    def test_falls_silent(self, config, reason):
        assert self.agree(*config, "episodes=12")[1] == reason


class TestSwingUp:
    def agree(self, *overrides):
        saved, rows, twin = play_both(plan("mcar_trail", *overrides))
        assert saved["trail.silent"] == bool(twin.silence)
        counts = [saved[f"trail.{name}"] for name in ("successes", "strikes", "usual_steps")]
        assert counts == pytest.approx([twin.successes, twin.strikes, twin.usual_steps])
        np.testing.assert_allclose(saved["trail.inertia"], twin.inertia, 1e-8)
        if twin.pushes is not None:
            np.testing.assert_allclose(saved["trail.pushes"][:, :3].T, twin.pushes, 1e-8, 1e-14)
        to_go = [twin.to_go.get(tile, 0) for tile in range(twin.features.size)]
        np.testing.assert_allclose(saved["trail.field"], to_go, 1e-10)
        return rows, twin

    @pytest.mark.parametrize("options", [(), ("algorithm.epsilon=0.1", "tiling.offsets=random")])
    def test_past_its_tenth_success(self, options):
        _, twin = self.agree("episodes=16", *options)
        assert twin.overruled and not twin.silence

    def test_a_stall_ends_the_advice_for_that_episode_only(self):
        rows, twin = self.agree("episodes=16", "tiling.tiles=[2, 2]")
        assert twin.strikes and rows[:, 4].all() and not twin.silence

    def test_falls_silent_after_stalls(self):
        _, twin = self.agree("episodes=16", "tiling={tiles: [2, 2], offsets: random}", "seed=27")
        assert twin.successes == twin.episodes < 16 and twin.silence == "too many strikes"

    def test_falls_silent_after_failures(self):
        _, twin = self.agree("episodes=12", "scenario.max_steps=160", "seed=22")
        assert 4 < twin.successes < twin.episodes < 12 and twin.silence == "too many strikes"

    def test_falls_silent_if_it_finds_no_inertia(self):
        _, twin = self.agree("episodes=1", "algorithm.epsilon=0.3")
        assert twin.silence == "no inertia"


class TestReductions:
    @pytest.mark.parametrize("config", ["mcar_static", "mcar_backward", "mcar_forward"])
    def test_psi_zero_is_plain_sarsa(self, config):
        plain, advised = (
            play(plan(*c, "episodes=30")) for c in (["mcar_sarsa"], [config, "heuristic.psi=0"])
        )
        assert outcomes(plain[1]) == outcomes(advised[1])
        assert np.array_equal(plain[0]["weights"], advised[0]["weights"])

    @pytest.mark.parametrize("traces", ["true_online", "accumulating", "replacing"])
    def test_lambda_zero_is_one_step(self, traces):
        one_step = play(plan("maze_static", *MAZE, "algorithm.traces=none"))
        # At exactly 0 the rule is bypassed, so λ is only as good as 0.
        traced = play(
            plan("maze_static", *MAZE, f"algorithm.traces={traces}", "algorithm.lambda=1e-30")
        )
        assert outcomes(one_step[1]) == outcomes(traced[1])
        np.testing.assert_allclose(one_step[0]["weights"], traced[0]["weights"], atol=1e-12)

    def test_one_layer_on_a_grid_is_tabular(self):
        tabular = play(plan("maze_sarsa", "episodes=20", "tiling=tabular"))
        tiled = play(plan("maze_sarsa", "episodes=20", "tiling={tiles: 30, layers: 1}"))
        assert outcomes(tabular[1]) == outcomes(tiled[1])
        assert np.array_equal(tabular[0]["weights"], tiled[0]["weights"])

    def test_shaping_with_zero_pheromone_changes_nothing(self):
        plain = play(plan("maze_sarsa", *MAZE))
        shaped = play(plan("maze_backward", *MAZE, "heuristic={apply: shaping, bounds: [0, 0]}"))
        assert outcomes(plain[1]) == outcomes(shaped[1])
        assert np.array_equal(plain[0]["weights"], shaped[0]["weights"])


@pytest.mark.parametrize("depth", [0, 1, 6, 1000])
@pytest.mark.parametrize(
    "options",
    [
        ("algorithm.marking=none",),
        ("algorithm.marking=remember", "scenario.max_steps=25", "algorithm.punish=true"),
        ("algorithm.selection=roulette", "algorithm.weights={highest: 30}"),
        ("algorithm.selection=roulette", "algorithm.marking=remember", "algorithm.punish=true"),
        (
            "algorithm.selection=roulette",
            "scenario.goals=[{at: [2, 2], value: 60}, {at: [6, 5], value: 170}]",
        ),
        ("algorithm.punish=true", "scenario={name: maze, size: 9}"),
    ],
)
def test_the_critic(depth, options):
    planned = plan(
        "grid_ahc", "episodes=40", "scenario.size=9", f"algorithm.depth={depth}", *options
    )
    saved, rows = play(planned, TRIAL)
    terrain = saved["terrain"]
    edge = [cell for cell in np.ndindex(terrain.shape) if {0, 8} & set(cell)]
    world = naive.Cells(terrain, edge if planned.config.scenario.name == "grid" else [(0, 0)])

    utility, episodes = naive.critic(planned.settings, TRIAL, world)

    assert rows[:, [2, 6]].tolist() == [list(episode) for episode in episodes]
    ours = np.where(saved["marks"], -100, 0.9 ** -saved["levels"])
    np.testing.assert_allclose([ours[cell] for cell in utility], list(utility.values()), rtol=1e-5)
