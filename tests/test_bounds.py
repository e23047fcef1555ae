"""Every config that validates runs without an index error, with all bounds checked."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import harlcli
from harlcli.errors import InputError
from harlcli.runner.trial_runner import TrialRunner, TrialSpec

pick, whole = st.sampled_from, st.integers
fraction = pick([0, 1, 0.5, 0.99, 1e-9])


def block(name, **choices):
    return st.fixed_dictionaries({"name": name}, optional=choices)


def cell(side):
    return st.lists(whole(0, side), min_size=2, max_size=2)


limit = {"max_steps": pick([1, 2, 3, 40, 300])}
GRIDS = st.one_of(
    block(
        st.just("maze"),
        size=whole(2, 6),
        density=pick([0, 0.4]),
        start=cell(2),
        goal=cell(2),
        slip=fraction,
        **limit,
    ),
    block(
        st.just("grid"),
        size=whole(2, 5),
        start=pick(["any", "edge", "top_left"]),
        goals=st.lists(
            st.fixed_dictionaries({"at": cell(2), "value": pick([1e-9, 1, 1e9])}),
            min_size=1,
            max_size=3,
        ),
        **limit,
    ),
)
SCENARIOS = st.one_of(
    GRIDS,
    block(pick(["mountain_car", "mountain_car_3d"]), goal_position=pick([-0.39, 0.6]), **limit),
    block(pick(["acrobot", "cartpole", "pendulum", "puddle_world", "river_swim"]), **limit),
    block(st.just("deep_sea"), size=whole(2, 4)),
    st.builds(
        lambda name: {"name": "transition_table", "id": name}, pick(["Taxi-v4", "FrozenLake-v1"])
    ),
)
TD_LEARNERS = block(
    pick(["sarsa", "q_learning", "expected_sarsa"]),
    traces=pick(["true_online", "replacing", "replacing_clearing", "accumulating", "none"]),
    alpha=pick([0, 0.5, 1e9]),  # the last ends in NaN
    gamma=fraction,
    epsilon=fraction,
    carry_traces=st.booleans(),
    **{"lambda": fraction},
)
RATES = {"alpha": pick([0, 0.5, 1e9]), "gamma": fraction, "epsilon": fraction}
LEARNERS = st.one_of(
    TD_LEARNERS,
    block(st.just("n_step_sarsa"), n=pick([1, 2, 3, 7, 1000]), **RATES),
    block(pick(["double_q", "actor_critic"]), **RATES),
    block(
        st.just("dyna_q"),
        planning_steps=whole(0, 3),
        bonus=pick([0, 1]),
        outcomes=whole(1, 3),
        memory=pick([1, 5]),
        **RATES,
    ),
    block(
        st.just("prioritized_sweeping"),
        planning_steps=whole(0, 9),
        threshold=pick([0, 1]),
        **RATES | {"alpha": fraction},
    ),
)
CRITICS = block(
    st.just("ahc"),
    depth=pick([0, 1, 2, 7, 1000]),
    gamma=pick([1e-9, 0.9, 0.999999]),
    marking=pick(["none", "remember", "reset"]),
    selection=pick(["greedy", "roulette"]),
    weights=st.dictionaries(pick(["highest", "lower", "unvisited", "visited"]), pick([0, 1])),
    punish=st.booleans(),
)
TILINGS = block(
    st.just("tiles"),
    tiles=whole(1, 4),
    layers=pick([1, 3]),
    offsets=pick(["asymmetric", "random"]),
    bias=st.booleans(),
    groups=pick([[[0]], [[1], [0, 1]]]),
    hash_size=pick([2, 7]),
    bounds=pick([[[0, 1e-90]] * 2, [[-1e100, 1e100]] * 2]),
)
HEURISTICS = st.one_of(
    block(pick(["static", "tabu", "trail"]), psi=fraction),
    block(
        st.just("pheromone"),
        strategy=pick(["backward", "forward"]),
        advice=pick(["greedy", "proportional", "softmax"]),
        links=pick(["additive", "joint"]),
        deposit=pick(["elitist", "ant_system", "ranked"]),
        rho=fraction,
        initial=pick([0, 0.1]),
        beta=pick([0.1, 1, 10]),
        bounds=pick([[0, 0], [0.1, 1]]),
        adaptive_psi=st.booleans(),
        colony=whole(1, 3),
    ),
)
CONFIGS = st.one_of(
    st.fixed_dictionaries({"scenario": GRIDS, "algorithm": CRITICS}),
    st.fixed_dictionaries(
        {"scenario": SCENARIOS, "algorithm": LEARNERS, "heuristic": HEURISTICS},
        optional={"tiling": TILINGS | block(st.just("fourier"), order=whole(1, 2))},
    ),
)


def run_configs(examples):
    played = []

    @settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(CONFIGS)
    def run(config):
        try:
            job = harlcli.check(
                config,
                ["episodes=6", f"scenario.max_steps={config['scenario'].get('max_steps', 30)}"],
            ).plan.job
        except InputError:
            return
        player = TrialRunner(job)
        player.trial.scenario.resumable = False  # or a slow trial would be paused
        played.extend(player.play(TrialSpec(trial)).scores.episodes for trial in (1, 2))

    run()
    assert len(played) > examples and set(played) == {6}


# Compiling takes seconds per combination, so most examples run as the plain Python that they are.
@pytest.mark.parametrize(
    ("mode", "examples"), [("NUMBA_BOUNDSCHECK", 6), ("NUMBA_DISABLE_JIT", 150)]
)
@pytest.mark.slow
def test_no_index_is_out_of_bounds(mode, examples):
    command = [
        sys.executable,
        "-Wignore",
        Path(__file__),
        os.environ.get("BOUNDS_EXAMPLES", str(examples)),
    ]
    done = subprocess.run(command, env=os.environ | {mode: "1"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    run_configs(int(sys.argv[1]))
