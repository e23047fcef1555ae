"""`harl sweep`: expansion, ranking, reruns and failures."""

import csv
from pathlib import Path

import numpy as np
import pytest
from conftest import CONFIGS
from results import contents
from scipy import stats

import harlcli
from harlcli.errors import InputError
from harlcli.jit import compiler

BASE = {"extends": str(CONFIGS / "mcar_backward.yaml"), "trials": 8, "episodes": 15}
CASES = {"sarsa": {"heuristic": "none"}, "=psi 0.x": {"grid": {"heuristic.psi": [0.1, 0.3]}}}


def labels(**sweep):
    return [cell.label for cell in harlcli.check(BASE | {"sweep": sweep}).cells]


def ranking(sweep):
    return list(csv.DictReader((sweep.path / "sweep.csv").read_text(encoding="utf-8").splitlines()))


def test_cases_are_crossed_with_the_grid():
    assert labels(cases=CASES, grid={"algorithm": {"alpha": [0.25, 0.5]}}) == [
        "sarsa algorithm.alpha=0.25",
        "sarsa algorithm.alpha=0.5",
        *(
            f"=psi 0.x algorithm.alpha={a} heuristic.psi={p}"
            for a in (0.25, 0.5)
            for p in (0.1, 0.3)
        ),
    ]


def test_a_grid_over_whole_blocks():
    grid = {"heuristic.psi": [0.7], "heuristic": ["static", {"name": "pheromone", "rho": 0.5}]}
    plans = harlcli.check(BASE | {"sweep": {"grid": grid}}).plans.values()
    assert [(p.config.heuristic.name, p.config.heuristic.psi) for p in plans] == [
        ("static", 0.7),
        ("pheromone", 0.7),
    ]


def test_duplicates_are_noticed_and_run_once(caplog):
    checked = harlcli.check(
        BASE
        | {"sweep": {"grid": {"algorithm.traces": ["none"], "algorithm.lambda": [0, 0.5, 0.9]}}}
    )
    assert (len(checked.plans), checked.duplicates) == (1, 2)
    assert "2 cells repeat" in caplog.text


def test_sampling_a_huge_grid():
    grid = {f"heuristic.{key}": np.linspace(0.01, 1, 1000) for key in ("psi", "eta", "rho", "beta")}
    assert len(set(labels(grid=grid, samples=9))) == 9
    assert labels(grid=grid, samples=9) == labels(grid=grid, samples=9)
    with pytest.raises(InputError, match="has 1,000,000,000,000 cells; the limit is 20,000"):
        labels(grid=grid)


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("grid:\n    heuristic.rho:\n    - 0.5\n    - 2", r"c.yaml:6: heuristic.rho: must be less"),
        (
            "grid:\n    heuristic.row: [0.5]",
            r"c.yaml:4: heuristic.row: unknown key; did you mean 'rho'",
        ),
        ("grid:\n    heuristic.rho: 0.5", "c.yaml:4: heuristic.rho: a grid gives each key a list"),
        (
            "grid: {seed: [1]}\n  cases: {a: {seed: 2}}",
            "c.yaml:4: seed: is set by case 'a' and varied",
        ),
        ("metric: fastest", "c.yaml:3: sweep.metric: 'fastest' is not known"),
    ],
)
def test_every_cell_is_checked_before_any_runs(tmp_path, block, message):
    (tmp_path / "c.yaml").write_text(f"extends: {BASE['extends']}\nsweep:\n  {block}")
    with pytest.raises(InputError, match=message):
        harlcli.sweep(tmp_path / "c.yaml", out=tmp_path / "runs")
    assert not (tmp_path / "runs").exists()


class TestResults:
    @pytest.fixture(scope="class")
    @classmethod
    def sweep(cls, tmp_path_factory):
        block = {
            "cases": CASES,
            "grid": {"algorithm.alpha": [0.02, 0.45, 0.5, 50]},
            "confirm_trials": 5,
        }
        return harlcli.sweep(BASE | {"sweep": block}, out=tmp_path_factory.mktemp("sweep"))

    def test_cells_are_ranked_and_tested_against_the_best(self, sweep):
        rows = [row for row in ranking(sweep) if row["rank"]]
        means = [
            harlcli.load(sweep.path / "cells" / row["cell"]).matrix().mean(axis=1) for row in rows
        ]
        assert [m.mean() for m in means] == sorted(m.mean() for m in means)
        p = np.array([stats.ttest_rel(m, means[0]).pvalue for m in means[1:]])
        holm = [min(1, max(q * (p >= q).sum() for q in p[p <= own])) for own in p]
        assert [float(row["p_holm"]) for row in rows[1:]] == pytest.approx(holm)
        assert {row["ties_with_best"] for row in rows if row["algorithm.alpha"] == "0.02"} == {"0"}
        assert "1" in {row["ties_with_best"] for row in rows[1:]}

    def test_diverged_cells_are_listed_and_never_win(self, sweep):
        assert [
            (r["status"], r["rank"]) for r in ranking(sweep) if r["algorithm.alpha"] == "50"
        ] == [("diverged", "")] * 3

    def test_each_cases_winner_is_rerun_on_fresh_seeds(self, sweep):
        quoted = [row for row in ranking(sweep) if row["fresh_mean"]]
        assert {row["case"] for row in quoted} == {"sarsa", "'=psi 0.x"}
        assert [float(row["fresh_mean"]) for row in quoted] == [
            w.summary["mean"].mean for w in sweep.winners
        ]
        (seed,) = {winner.config["seed"] for winner in sweep.winners}
        assert seed != 0 and len(sweep.winners[0].trials) == 5

    def test_best_yaml_repeats_the_quoted_figure(self, sweep, tmp_path):
        assert (
            harlcli.run(sweep.best_config, out=tmp_path).summary["mean"]
            == sweep.winners[0].summary["mean"]
        )

    def test_its_own_config_repeats_the_sweep(self, sweep, tmp_path):
        assert contents(
            harlcli.sweep(sweep.path / "config.yaml", out=tmp_path, workers=1).path
        ) == contents(sweep.path)


def test_the_metric_and_its_direction(tmp_path):
    block = {"grid": {"algorithm.epsilon": [0.9, 0.05]}, "metric": "success rate"}
    sweep = harlcli.sweep(BASE | {"sweep": block}, out=tmp_path)
    assert sweep.winners[0].config["algorithm"]["epsilon"] == 0.05


def test_cells_can_be_ranked_by_their_total_reward(tmp_path):
    scenario = {"name": "maze", "size": 5, "rewards": {"step": 0, "goal": 1}}
    block = {"grid": {"algorithm.epsilon": [1, 0.1]}, "metric": "total_reward"}
    config = {"scenario": scenario, "steps": 2000, "trials": 4, "sweep": block}
    sweep = harlcli.sweep(config, out=tmp_path)
    assert [cell.entry.values["algorithm.epsilon"] for cell in sweep.cells] == [0.1, 1]
    goals = (sweep.cells[0].run.episodes()["success"] == 1).sum()
    assert sweep.cells[0].summary["total_reward"].mean == goals / 4
    assert "total_reward" in harlcli.report(sweep.path).table("all episodes").header


def test_different_scenarios_do_not_compete(tmp_path):
    sweep = harlcli.sweep(
        CONFIGS / "grid_ahc.yaml", {"trials": 3, "sweep.grid.scenario.size": [4, 9]}, out=tmp_path
    )
    assert [(cell.rank, cell.wins) for cell in sweep.cells] == [(1, True)] * 2


def test_numbers_never_compile_again(tmp_path):
    harlcli.run(BASE, out=tmp_path)
    loaded = len(compiler._loaded)
    numbers = (
        "algorithm.alpha",
        "algorithm.lambda",
        "heuristic.psi",
        "heuristic.rho",
        "heuristic.beta",
    )
    grid = {key: [0.2, 0.7] for key in numbers} | {"tiling.tiles": [7, 9]}
    harlcli.sweep(BASE | {"trials": 1, "episodes": 1, "sweep": {"grid": grid}}, out=tmp_path)
    assert len(compiler._loaded) == loaded


def test_failed_cells_are_listed_and_the_rest_finish(harl, tmp_path):
    file = Path(__file__).parent / "data/environments.py"
    (tmp_path / "c.yaml").write_text(
        f"scenario: {{name: gymnasium, id: Faulty-v0, file: {file}}}\n"
        "trials: 2\nepisodes: 2\nsweep: {grid: {scenario.kwargs.fault: [raise, fine]}}"
    )
    done = harl("sweep", "c.yaml", "--workers", 1, code=1)
    assert "the rig is on fire" in done.stdout and "on fresh seeds" in done.stdout
    assert [row["status"] for row in ranking(harlcli.load(*(tmp_path / "runs").iterdir()))] == [
        "ok",
        "failed",
    ]


def test_run_and_sweep_refuse_each_others_configs(tmp_path):
    with pytest.raises(InputError, match="use `harl sweep`"):
        harlcli.run(CONFIGS / "mcar_sweep.yaml", out=tmp_path)
    with pytest.raises(InputError, match="has no `sweep:` block"):
        harlcli.sweep(BASE, out=tmp_path)
    assert harlcli.check(CONFIGS / "mcar_sweep.yaml", ["sweep=none"]).trials == 25


def test_editing_an_input_meanwhile_changes_nothing(tmp_path):
    (maze := tmp_path / "m.txt").write_text("S...G")
    config = {"scenario": {"name": "maze", "layout": maze}, "trials": 2, "episodes": 3}
    config["sweep"] = {"grid": {"algorithm.alpha": np.linspace(0.1, 0.9, 20)}}
    sweep = harlcli.sweep(config, out=tmp_path, progress=lambda *_: maze.write_text("SG"))
    assert {file.read_text() for file in sweep.path.rglob("m.txt")} == {"S...G"}
