"""Directories of every released format open, whole. The fixtures must never be edited."""

import csv
import shutil
from pathlib import Path

import pytest
from results import contents

import harlcli

FORMAT_1 = Path(__file__).parent / "data/format-1"
RELEASED = Path(__file__).parent / "data/0.1.0/sweep"  # of CartPole, with no `gamma` given
FORMAT_2 = Path(__file__).parent / "data/format-2"


def rows(file):
    return list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))


def test_a_run_gives_what_its_files_say():
    run = harlcli.load(FORMAT_1 / "run")
    assert run.episodes["steps"].tolist() == [
        int(row["steps"]) for row in rows(run.path / "episodes.csv")
    ]
    stored = {row["metric"]: float(row["mean"]) for row in rows(run.path / "summary.csv")}
    means = {name: found.mean for name, found in run.summary.items()}
    assert means.pop("total_reward") == run.episodes["return"].sum() / len(run.trials)
    assert means.items() <= stored.items()


def test_its_agents_still_walk_the_shortest_path():
    assert harlcli.evaluate(FORMAT_1 / "run", 2).summary["steps"].mean == 5
    assert harlcli.load(FORMAT_1 / "run").agent(2).act([2, 2]) == 1


def test_its_agents_can_be_continued_and_drawn_on(tmp_path):
    saved = {
        "start_from": FORMAT_1 / "run",
        "heuristic": {"name": "saved", "source": FORMAT_1 / "run"},
    }
    run = harlcli.run(
        FORMAT_1 / "run/config.yaml",
        saved | {"episodes": 1, "heuristic.psi": 1, "algorithm.epsilon": 0},
        out=tmp_path,
    )
    assert run.summary["mean"].mean == 5


def test_a_sweep_keeps_its_ranking():
    sweep = harlcli.load(FORMAT_1 / "sweep")
    stored = [
        (row["cell"], pytest.approx(float(row["mean"]))) for row in rows(sweep.path / "sweep.csv")
    ]
    assert [(cell.entry.directory, cell.summary["mean"].mean) for cell in sweep.cells] == stored
    assert sweep.winners[0].episodes["unexplored"][0] == 15
    assert harlcli.check(sweep.best_config).trials == 2


def test_they_report_without_being_changed(tmp_path):
    before = contents(FORMAT_1)
    report = harlcli.report(FORMAT_1)
    report.write_html(tmp_path / "report.html")
    assert not report.problems and len(report.tasks) == 2
    assert contents(FORMAT_1) == before


def test_a_released_sweep_resumes_with_the_discount_that_it_began_with(tmp_path):
    sweep = shutil.copytree(RELEASED, tmp_path / "sweep")
    for unplayed in ("cells/0002", "winners"):
        shutil.rmtree(sweep / unplayed)
    manifest = sweep / "run.json"
    manifest.write_text(manifest.read_text().replace('"complete"', '"interrupted"'))
    harlcli.resume(sweep)
    found, expected = contents(sweep), contents(RELEASED)
    played = [name for name in expected if name.endswith("episodes.csv")]
    assert len(played) == 3
    assert [found[name] for name in played] == [expected[name] for name in played]


def test_a_released_run_pools_with_a_new_one(tmp_path):
    old = shutil.copytree(RELEASED / "cells/0001", tmp_path / "old")
    harlcli.run(old / "config.yaml", ["seed=1"], out=tmp_path)
    report = harlcli.report(tmp_path)
    ((row,),) = (task.samples for task in report.tasks)
    assert len(row.runs) == 2 and not report.problems


def test_format_2_has_evaluations_and_unknown_success():
    run = harlcli.load(FORMAT_2 / "run")
    assert run.evaluations["steps"].tolist() == [27, 42, 48, 21, 36, 42]
    assert (run.summary["steps_to_threshold"].mean, run.summary["success_rate"].n) == (24, 0)
    assert harlcli.evaluate(run.path, 1).summary["return"].mean == -3
    report = harlcli.report(FORMAT_2)
    assert not report.problems and report.sweeps[0].cells[0].rank == 1
