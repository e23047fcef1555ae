"""Each way of applying advice: against a twin, and by the checks that its source implies."""

from pathlib import Path

import naive
import naive_advice
import numpy as np
import pytest
from conftest import CONFIGS
from playing import (
    assert_continues_from_a_checkpoint,
    assert_independent_of_earlier_trials,
    outcomes,
    plan,
    play,
)

import harlcli
from harlcli import InputError
from harlcli.runner.trial_runner import TrialRunner, TrialSpec

DATA = Path(__file__).parent / "data"
STEP_BY_STEP = ("selection", "bonus", "control", "roll_in", "explicit")
SIDE = 6


def config(heuristic, learner="sarsa", **settings):
    return {
        "scenario": {"name": "maze", "size": SIDE, "density": 0.15, "max_steps": 60},
        "algorithm": {
            "name": learner,
            "traces": "none",
            "alpha": 0.5,
            "gamma": 0.96875,
            "epsilon": 0.1,
        },
        "episodes": 25,
        "heuristic": heuristic,
        **settings,
    }


def advice(way, file="compass", sign=1, **settings):
    return {
        "name": "custom",
        "file": DATA / f"{file}.py",
        "params": {"sign": sign},
        "apply": way,
        **settings,
    }


def compass(cell):
    gaps = SIDE - 1 - np.add(cell, naive.Cells.moves)
    return -(gaps**2 @ [1, 1.5]) / 16


def slope(cell):
    return np.full(4, cell[0] + 0.5 * cell[1] - 9)


def table(saved):
    return saved["weights"].reshape(SIDE, SIDE, 4).transpose(1, 0, 2)


def twin(planned, saved, **start):
    world = naive.Cells(saved["terrain"], [(0, 0)])
    return naive_advice.learn(planned.settings, 1, world, compass, **start)


def episodes(heuristic, **settings):
    return outcomes(play(plan(config(heuristic, **settings)))[1])


SCHEDULES = [
    {"psi": 0.6},
    {"psi": {"start": 1, "decay": 0.8, "floor": 0.1}, "episodes": [3, 20]},
    {"psi": {"start": 0.9, "decay": 0.99, "per": "step"}, "fade": 0.9, "episodes": [2, None]},
    {"psi": {"start": 1, "decay": 0.5}},
    {"psi": 0.9, "budget": 40},
    {"psi": 0.9, "budget": {"size": 30, "importance": 1.1}},
    {"psi": 0.9, "budget": {"size": 25, "importance": 0.3, "mistakes_only": True}},
]


@pytest.mark.parametrize("way", STEP_BY_STEP)
@pytest.mark.parametrize("schedule", SCHEDULES, ids=str)
@pytest.mark.slow
def test_it_equals_its_twin_and_counts_its_advice(way, schedule):
    planned = plan(config(advice(way, **schedule)))
    runner = TrialRunner(planned.job)
    counts, (saved, rows) = runner.play(TrialSpec(1)).advice_counts, play(planned)
    q, steps, naive_way = twin(planned, saved)
    assert rows[:, 2].tolist() == steps
    np.testing.assert_allclose(table(saved), q, atol=1e-9)
    assert counts == {"advised": naive_way.advised, "changed": round(naive_way.changed)}
    assert counts["advised"] > 0
    if "budget" in schedule:
        assert counts["advised"] == planned.settings["heuristic"]["budget"]["size"]


@pytest.mark.parametrize("way", [*STEP_BY_STEP, "shaping", "initial"])
@pytest.mark.slow
def test_psi_zero_is_the_plain_learner(way):
    assert episodes(advice(way, psi=0)) == episodes("none") != episodes(advice(way))


def test_a_roll_in_of_no_steps_and_a_budget_of_none_are_the_plain_learner():
    plain = episodes("none")
    assert episodes(advice("roll_in", psi=1, horizon=0)) == plain
    assert episodes(advice("control", psi=1, budget=0)) == plain


@pytest.mark.parametrize("way", ["shaping", "initial"])
@pytest.mark.parametrize("learner", ["sarsa", "q_learning"])
@pytest.mark.parametrize(("file", "potential"), [("slope", slope), ("compass", compass)])
@pytest.mark.slow
def test_in_a_table_a_potential_acts_as_q_started_at_it(way, learner, file, potential):
    planned = plan(config(advice(way, file, psi=2), learner))
    saved, rows = play(planned)
    q, steps, _ = twin(planned, saved, start=lambda cell: 2 * potential(cell))
    assert rows[:, 2].tolist() == steps and rows[:, 4].any()
    assert rows[:, 3].tolist() == [-n for n in steps]  # what is recorded is never shaped
    phi = 2 * np.array([[potential((r, c)) for c in range(SIDE)] for r in range(SIDE)])
    np.testing.assert_allclose(table(saved) + (way == "shaping") * phi, q, atol=1e-9)


@pytest.mark.slow
def test_shaping_equals_a_first_q_under_true_online_traces_too():
    learner = {"algorithm": {"lambda": 0.75, "alpha": 0.25, "gamma": 0.96875, "epsilon": 0.1}}
    assert episodes(advice("shaping"), **learner) == episodes(advice("initial"), **learner)


def test_initial_fits_tiles_and_reaches_both_tables_of_double_q(tmp_path):
    (tmp_path / "bowl.py").write_text(
        "from harlcli.plugin import Heuristic\n"
        "class Bowl(Heuristic):\n"
        "    def potential(self, state): return 10 * state[0] + 2000 * state[1] ** 2"
    )
    settings = {"scenario": "mountain_car", "episodes": 1, "trials": 1}
    settings["algorithm"] = {"name": "double_q", "alpha": 0, "initial_value": -50}
    settings["heuristic"] = {"name": "custom", "file": tmp_path / "bowl.py", "apply": "initial"}
    agent = harlcli.run(settings, out=tmp_path, workers=1).agent()
    for x, v in np.random.default_rng(0).uniform([-1.1, -0.06], [0.5, 0.06], (20, 2)):
        assert agent.values([x, v]) == pytest.approx([10 * x + 2000 * v**2 - 50] * 3, abs=0.4)


def test_control_with_psi_one_is_the_advisers_own_policy(tmp_path):
    open_maze = {"scenario": {"name": "maze", "size": SIDE, "density": 0}, "trials": 3}
    run = harlcli.run(config(advice("control", psi=1), **open_maze), out=tmp_path, workers=1)
    assert (run.matrix() == 2 * (SIDE - 1)).all()  # although ε is 0.1
    assert run.summary["advised"].mean == 1


WITHDRAWN = [{"psi": {"start": 1, "decay": 0.9}}, {"psi": 1, "episodes": [1, 30]}]


@pytest.mark.parametrize(
    ("way", "file", "ending"),
    [
        *((way, "compass", end) for way in (*STEP_BY_STEP, "shaping") for end in WITHDRAWN),
        *(("shaping", "slope", end) for end in WITHDRAWN),
        ("control", "compass", {"psi": 1, "budget": 500}),
        ("initial", "slope", {}),
    ],
    ids=str,
)
@pytest.mark.slow
def test_wrong_advice_that_ends_leaves_the_final_policy_optimal(way, file, ending, tmp_path):
    def run(heuristic):
        settings = config(heuristic, "q_learning", trials=10, episodes=1500)
        settings["algorithm"] |= {"epsilon": 0.3, "alpha": 1}
        return harlcli.run(settings, out=tmp_path, workers=1)

    plain, misled = run("none"), run(advice(way, file, sign=-1, **ending))
    assert misled.matrix()[:, :5].mean() > plain.matrix()[:, :5].mean()
    final = harlcli.evaluate(misled.path, 1, workers=1).agents["steps"]
    assert final.tolist() == plain.trials["optimum"].tolist()


def test_a_saved_agent_is_advised_as_training_left_it(tmp_path):
    def first_action(**settings):
        untrained = config(advice(sign=-1, **settings), trials=1, episodes=4)
        untrained["algorithm"]["alpha"] = 0
        agent = harlcli.run(untrained, out=tmp_path, workers=1).agent()
        agent.begin_episode()
        return agent.act([3, 3])

    north, west = 0, 3  # the first of equals, and the advice
    assert first_action(way="selection", episodes=[2, 4]) == west
    assert first_action(way="selection", episodes=[2, 3]) == north
    assert first_action(way="selection", episodes=[5, 9]) == north
    assert first_action(way="selection", budget=10**6) == north
    assert first_action(way="control", psi={"start": 1, "decay": 0.9}) == west
    assert first_action(way="control", psi={"start": 1, "decay": 0.8}) == north
    assert first_action(way="roll_in", psi=1, horizon=1) == west
    assert first_action(way="shaping") == west


LISTED = [advice("explicit", fade=0.99), "count", advice("shaping", "slope", episodes=[2, 6])]


def test_a_list_adds_up_its_members():
    halves = [advice("bonus", psi=0.25), advice("bonus", psi=0.5)]
    assert episodes(halves) == episodes(advice("bonus", psi=0.75))


def test_of_two_that_take_control_the_earlier_has_its_way():
    both = [
        advice("control", psi=1, sign=sign, episodes=[1, last]) for sign, last in ((-1, 3), (1, 9))
    ]
    open_maze = {"name": "maze", "size": SIDE, "density": 0, "max_steps": 60}
    assert [row[2] for row in episodes(both, scenario=open_maze)][:9] == [60] * 3 + [10] * 6


@pytest.mark.slow
def test_a_list_is_saved_checkpointed_and_evaluated_like_one(tmp_path):
    assert_independent_of_earlier_trials(config(LISTED), episodes=8)
    assert_continues_from_a_checkpoint(config(LISTED), episodes=8)
    settings = config(LISTED, trials=2, evaluation={"every": 5, "episodes": 3})
    run = harlcli.run(settings, out=tmp_path, workers=1)
    assert {"0.advice.weights", "0.rule.sign", "1.tabu_marks"} < set(run.agent().arrays)
    after = harlcli.evaluate(run.path, 3, workers=1).agents["total_return"] / 3
    assert run.trials["greedy"] == pytest.approx(after)


@pytest.mark.slow
def test_a_heuristic_is_continued_into_a_list_and_out_of_one(tmp_path):
    run = harlcli.run(config("count", trials=1), out=tmp_path, workers=1)
    steps = run.trials["steps"][0]
    for heuristic, name in ((["none", "count"], "1.tabu_marks"), ("count", "tabu_marks")):
        settings = config(heuristic, trials=1, start_from=run.path)
        run = harlcli.run(settings, out=tmp_path, workers=1)
        steps += run.trials["steps"][0]
        assert run.directory.agent(1)[name].sum() == steps


@pytest.mark.slow
def test_overrides_and_grids_reach_a_lists_members(tmp_path):
    settings = config(["static", {"name": "count", "budget": 5}], trials=2, episodes=2)
    changes = ["heuristic.0=tabu", "heuristic.0.psi=0.3", "heuristic.1.budget.importance=0.1"]
    first, second = harlcli.check(settings, changes).config["heuristic"]
    assert (first["name"], first["psi"], second["budget"]["size"]) == ("tabu", 0.3, 5)
    sweep = harlcli.sweep(settings, ["sweep.grid.heuristic.1.psi=[0, 1]"], out=tmp_path, workers=1)
    counts = {
        cell.entry.values["heuristic.1.psi"]: cell.run.trials["advised_1"] for cell in sweep.cells
    }
    assert (counts[0].tolist(), counts[1].tolist()) == ([0, 0], [5, 5])
    assert harlcli.check(settings, ["heuristic=none"]).config["heuristic"] == {"name": "none"}


@pytest.mark.slow
def test_the_summary_shows_a_heuristic_that_did_nothing(harl, tmp_path):
    def summary(*overrides):
        (tmp_path / "c.yaml").write_text("scenario: {name: maze, size: 6}\ntrials: 3\nepisodes: 9")
        return " ".join(harl("run", "c.yaml", *overrides, "--workers=1").stdout.split())

    assert "advised" not in summary()
    assert "never" not in (shown := summary("heuristic=static")) and "changed" in shown
    assert "never gave advice" in summary("heuristic={name: static, episodes: [50, 60]}")
    assert "count never" in summary("heuristic=[static, {name: count, psi: 0}]")
    report = harl("report", "runs", "--format=markdown").stdout
    assert "changed (%)" in report.replace("\\", "") and "static+count" in report


def test_count_values_an_action_by_its_tries():
    runner = TrialRunner(plan(config("count", episodes=3)).job)
    runner.play(TrialSpec(1))
    agent = runner.trial.agent
    counts, seen = agent.policy.advice.heuristic, agent.observer.observe(np.zeros(2), None, 0, 0)
    assert counts.marks.sum() == runner.trial.steps
    assert counts.values(seen, None) == pytest.approx((1 + counts.marks[0]) ** -0.5)


@pytest.mark.parametrize(
    ("heuristic", "more", "message"),
    [
        (advice("shaping", budget=9), {}, "heuristic.budget: has no effect under `apply: shaping`"),
        (advice("control", eta=3), {}, "heuristic.eta: has no effect"),
        (advice("bonus", horizon=3), {}, "it is for `roll_in`"),
        (advice("control", psi=2), {}, "heuristic.psi: is a chance"),
        (advice("initial", psi={"start": 1, "decay": 0.5}), {}, "cannot decay"),
        (advice("bonus", episodes=[5, 2]), {}, "the earlier first"),
        (advice("bonus", episodes=[0, 2]), {}, r"episodes\[0\]: must be greater"),
        (advice("selection", "slope"), {}, "`advise` or `score`; its `potential` serves"),
        (
            {
                "name": "custom",
                "file": CONFIGS / "custom/memory.py",
                "compile": False,
                "apply": "initial",
            },
            {},
            "Memory learns as it goes",
        ),
        ({"name": "planner", "apply": "initial"}, {}, "learns as it goes"),
        ({"name": "trail", "budget": {"size": 1, "importance": 1}}, {}, "only picks an action"),
        (advice("shaping"), {"algorithm": "dyna_q"}, "depends on the action"),
        (advice("initial"), {"algorithm": "actor_critic"}, "has no Q to start"),
        (
            ["static", advice("initial")],
            {"tiling": {"hash_size": 64}},
            r"heuristic\[1\].apply: hashed",
        ),
        (["static", {"name": "count", "pis": 1}], {}, r"heuristic\[1\].pis: unknown key"),
        (["static", ["count"]], {}, r"heuristic\[1\]: must be a name"),
        ([], {}, "from 1 to 8"),
        (["static"], {"algorithm": "ahc"}, "no action values"),
    ],
)
def test_what_makes_no_sense_is_refused(heuristic, more, message):
    with pytest.raises(InputError, match=message):
        harlcli.check(config(heuristic) | more)


def test_an_override_of_a_list_must_name_a_member():
    with pytest.raises(InputError, match=r"as in heuristic\.0\.psi"):
        harlcli.check(config(["static", "count"]), ["heuristic.psi=1"])
