"""Searching ranges, racing, and the checks on a sweep's tuning."""

import csv
import json
from contextlib import suppress

import numpy as np
import pytest
from scipy import stats

import harlcli
from harlcli import InputError
from harlcli.analysis.racing import survivors
from harlcli.api.sweeping import Sweeper

MAZE = {"scenario": {"name": "maze", "size": 6}, "trials": 8, "episodes": 15, "save_agents": 0}
RANGES = {"algorithm.alpha": {"log": [0.01, 1]}, "algorithm.epsilon": {"uniform": [0, 1]}}


def config(**sweep):
    return MAZE | {"sweep": sweep}


def outcome(sweep):
    return [(c.entry.label, c.status, c.wins, c.run.trials["mean"].tolist()) for c in sweep.cells]


def test_points_fill_their_ranges_evenly_and_cross_the_grid():
    search = RANGES | {"algorithm.n": {"uniform": [1, 4]}}
    settings = config(search=search, samples=32, grid={"scenario.size": [5, 6]})
    cells = harlcli.check(settings, ["algorithm=n_step_sarsa"]).cells
    small, large = (
        [{k: c.values[k] for k in search} for c in half] for half in (cells[:32], cells[32:])
    )
    alpha, epsilon, n = ([point[key] for point in small] for key in search)
    assert small == large and sorted(n) == [1] * 8 + [2] * 8 + [3] * 8 + [4] * 8
    assert np.histogram(np.log10(alpha), 4, (-2, 0))[0].tolist() == [8] * 4
    assert np.histogram(epsilon, 4, (0, 1))[0].tolist() == [8] * 4


def test_cases_get_the_same_values_of_the_keys_that_they_share():
    own = {"search": {"algorithm.lambda": {"uniform": [0, 1]}}}
    cases = {"a": {}, "b": own, "c": own | {"grid": {"algorithm.alpha": [0.5]}}}
    cells = harlcli.check(config(search=RANGES, samples=5, cases=cases)).cells

    def values(case, key):
        return [cell.values[f"algorithm.{key}"] for cell in cells if cell.case == case]

    assert values("a", "epsilon") == values("b", "epsilon") == values("c", "epsilon")
    assert values("a", "alpha") == values("b", "alpha") and len(set(values("a", "alpha"))) == 5
    assert values("b", "lambda") == values("c", "lambda")


def test_cases_and_overrides_change_the_ranges():
    cases = {"a": {}, "b": {"search": {"algorithm": {"lambda": {"uniform": [0, 1]}}}}}
    changes = ["algorithm.epsilon=0.5", "sweep.search.algorithm.alpha={uniform: [0.4, 0.5]}"]
    checked = harlcli.check(config(search=RANGES, samples=3, cases=cases), changes)
    assert [len(cell.values) for cell in checked.cells] == [1] * 3 + [2] * 3
    for plan in checked.plans.values():
        assert plan.config.algorithm.epsilon == 0.5 and 0.4 <= plan.config.algorithm.alpha <= 0.5


def test_keys_may_need_each_other():
    schedule = {"start": {"uniform": [0, 1]}, "decay": {"uniform": [0.9, 1]}}
    cells = harlcli.check(config(search={"algorithm.epsilon": schedule}, samples=4)).cells
    assert all(0 < cell.values["algorithm.epsilon.start"] < 1 for cell in cells)


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ({"search": RANGES, "samples": None}, "sweep.samples: is needed"),
        ({"search": {"algorithm.alpha": [0.1, 1]}}, "lists go in `grid`"),
        ({"search": {"algorithm.alpha": {"log": [0, 1]}}}, "both above 0"),
        ({"search": {"algorithm.lambda": {"uniform": [0, 1.001]}}}, "lambda: must be less"),
        ({"search": {"algorithm.alhpa": {"log": [0.1, 1]}}}, "did you mean 'alpha'"),
        ({"search": {"seed": {"uniform": [0, 9]}}}, "luckiest"),
        ({"search": {"scenario.size": {"uniform": [5, 9]}}}, "another task"),
        ({"search": RANGES, "grid": {"algorithm.alpha": [1]}}, "in both"),
        ({"search": RANGES, "cases": {"a": {"algorithm.alpha": 1}}}, "is set by case 'a'"),
        ({"grid": {"algorithm.alpha": [1]}, "sampler": "tpe"}, "needs a `search`"),
    ],
)
def test_refusals(sweep, message):
    with pytest.raises(InputError, match=message):
        harlcli.check(config(**{"samples": 4} | sweep))


def test_tpe_moves_toward_the_best(tmp_path):
    sweep = harlcli.sweep(config(search=RANGES, samples=40, sampler="tpe"), out=tmp_path, workers=1)
    means = {cell.entry.directory: cell.summary["mean"].mean for cell in sweep.cells}
    in_order = [means[name] for name in sorted(means)]
    assert len(in_order) == 40 and np.median(in_order[20:]) < np.quantile(in_order[:10], 0.25)


def test_a_race_keeps_the_close_and_drops_the_far():
    gaps = np.array([[0, 0, 0, 0], [2, -1, 2, -1], [9, 8, 9, 8], [1, -1, 2, -1]])
    seeds = 100 * np.arange(4)  # what all cells share does not count
    assert survivors(gaps + seeds).tolist() == [True, True, False, True]
    assert survivors(np.random.default_rng(0).normal(size=(200, 2))).sum() <= 80


def test_a_race_finds_the_full_sweeps_winner_in_fewer_trials(tmp_path):
    full, raced = (
        harlcli.sweep(
            config(search=RANGES, samples=40, race=race), ["trials=12"], out=tmp_path, workers=1
        )
        for race in (False, True)
    )
    assert raced.cells[0].entry == full.cells[0].entry and raced.status == "complete"
    whole = {cell.entry.directory: cell.run.trials["mean"] for cell in full.cells}
    for cell in raced.cells:
        trials = harlcli.load(cell.run.path).trials["mean"]  # each is a sound run of its own
        assert np.array_equal(trials, whole[cell.entry.directory][: len(trials)])
        assert (cell.status == "dropped") == (len(trials) < 12)
    assert sum(len(cell.run.trials) for cell in raced.cells) < 40 * 12 / 2
    report = harlcli.report(raced.path)
    assert not report.problems and "The race dropped" in report.text()


def test_a_dropped_cell_returns_if_all_that_went_on_come_to_grief(tmp_path):
    (tmp_path / "rule.py").write_text(
        "from harlcli.plugin import Heuristic\n"
        "class Rule(Heuristic):\n"
        "    risk: float = 0.0\n"
        "    def __init__(self): self.is_doomed = None\n"
        "    def advise(self, state, rng):\n"
        "        if self.is_doomed is None: self.is_doomed = rng.random() < self.risk\n"
        "        assert not self.is_doomed\n"
        "        return 1 + (state[1] >= 5) if self.risk else 0"
    )
    heuristic = {"name": "custom", "file": tmp_path / "rule.py", "compile": False}
    settings = config(grid={"heuristic.params.risk": [0, 0.08]}, race=True, confirm_trials=1)
    settings |= {"scenario": {"name": "maze", "size": 6, "density": 0, "max_steps": 50}}
    sweep = harlcli.sweep(
        settings, {"heuristic": heuristic, "trials": 40, "episodes": 1}, out=tmp_path
    )
    slow, risky = sweep.cells
    assert (slow.wins, len(slow.run.trials), risky.status) == (True, 40, "failed")


ADAPTIVE = config(search=RANGES, samples=14, sampler="tpe", race=True)


def test_any_round_resumes_and_workers_change_nothing(tmp_path, monkeypatch):
    expected = outcome(harlcli.sweep(ADAPTIVE, out=tmp_path / "whole", workers=2))
    carry_out, rounds = Sweeper._carry_out, []

    def cut_short(self, plans, packs=None):
        """Each new round is interrupted once, half way."""
        if (key := [(path, plan.config.trials) for path, plan in plans.items()]) in rounds:
            return carry_out(self, plans, packs)
        rounds.append(key)
        carry_out(self, dict(list(plans.items())[::2]), packs)
        raise KeyboardInterrupt

    monkeypatch.setattr(Sweeper, "_carry_out", cut_short)
    with pytest.raises(KeyboardInterrupt):
        harlcli.sweep(ADAPTIVE, out=tmp_path / "cut", workers=1)
    (path,), resumed = (tmp_path / "cut").iterdir(), None
    while not resumed:
        assert harlcli.report(path).problems
        with suppress(KeyboardInterrupt):
            resumed = harlcli.resume(path, workers=1)
    assert outcome(resumed) == expected and len(rounds) > 6


@pytest.mark.parametrize("race", [False, True])
@pytest.mark.slow
def test_one_setting_for_all_tasks(harl, tmp_path, race):
    tasks = [{"name": "maze", "size": 6}, {"name": "river_swim"}]
    grid = {"scenario": tasks, "algorithm.epsilon": [0.01, 0.2, 0.9]}
    cases = {"few": {}, "many": {"grid": {"algorithm.lambda": [0, 0.5]}}}
    sweep = harlcli.sweep(
        config(grid=grid, cases=cases, race=race), out=tmp_path / "runs", workers=1
    )
    sign, n = {1: -1, 2: 1}, 2 if race else 8
    pools = {
        t: [sign[t] * c.run.trials["mean"][:n] for c in sweep.cells if c.task == t] for t in sign
    }
    percentiles = {}
    for cell in (cell for cell in sweep.cells if cell.entry.case == "few" and cell.status == "ok"):
        own = sign[cell.task] * cell.run.trials["mean"]
        share = stats.percentileofscore(np.ravel(pools[cell.task]), own, "mean").mean()
        percentiles.setdefault(cell.entry.values["algorithm.epsilon"], []).append(share)
    best = max(
        (e for e in percentiles if len(percentiles[e]) == 2), key=lambda e: sum(percentiles[e])
    )
    (data,) = json.loads(harl("report", "runs", "--format=json").stdout)["sweeps"]
    few = next(shared for shared in data["shared"] if shared["case"] == "few")
    assert few["values"] == {"algorithm.epsilon": best}
    gains = []
    for task in sign:
        fresh = [
            (c, sign[task] * c.rerun.trials["mean"])
            for c in sweep.cells
            if c.task == task and c.rerun
        ]
        span = np.ptp([trials for cell, trials in fresh if cell.wins])
        own = [(cell, trials.mean()) for cell, trials in fresh if cell.entry.case == "few"]
        gains.append(sum((cell.wins - cell.is_shared) * mean for cell, mean in own) / span)
    assert few["metrics"]["gain"]["mean"] == pytest.approx(np.mean(gains))
    text = harl("report", "runs").stdout
    assert text.count("few 3, many 6") == 2 and "low epsilon" in text and "low lambda" not in text
    rows = list(csv.DictReader((sweep.path / "sweep.csv").read_text().splitlines()))
    assert sum(float(row["win_share"] or 0) for row in rows) == pytest.approx(4)
    assert sum(int(row["shared"]) for row in rows) == 4
