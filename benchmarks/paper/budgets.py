"""Torrey and Taylor (2013): when to spend a budget of advice, with settings of our own."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.paper.differences import STAR_NOTE, fixed, starred
from benchmarks.paper.lab import FRESH_SEED, Lab, Plate, ReportContents
from harlcli import Run
from harlcli.analysis.curves import evaluation_curves
from harlcli.analysis.figures.style import add_legend, line_style, new_figure, tidy
from harlcli.analysis.samples import Sample
from harlcli.analysis.statistics import estimate, paired_difference
from harlcli.analysis.tables import Table

STUDENTS: dict[str, dict[str, Any]] = {
    "SARSA(λ), tiles": {},
    "Q(λ), Fourier": {"algorithm.name": "q_learning", "tiling": "fourier"},
    "SARSA(λ), tiles, Q from −100": {"algorithm.initial_value": -100},
}
MISTAKES_ONLY = {"importance advising": False, "mistake correcting": True}
THRESHOLDS = (0, 1, 2, 5, 10, 20, 50)
TUNING_TRIALS = 30
HEADER = ["method", "threshold", "spent", "last", "mean", "− none", "− the row above"]
NOTES = ["Steps of greedy play without advice: at the last evaluation, and over all.", STAR_NOTE]


def findings(lab: Lab) -> ReportContents:
    runs = {label: _methods(lab, student) for label, student in STUDENTS.items()}
    for label, by_method in runs.items():
        yield Table(f"Budgets: {label}", HEADER, _rows(by_method), NOTES)
    yield _curves(runs)


def greedy_steps(run: Run) -> NDArray[np.float64]:
    """Each trial's mean over its evaluations."""
    return np.asarray(-run.evaluations["return"].reshape(len(run.trials), -1).mean(axis=1))


def _methods(lab: Lab, student: dict[str, Any]) -> dict[str, Run]:
    def advised(budget: dict[str, Any], **changes: Any) -> Run:
        return lab.run("budgets_early", heuristic={"budget": budget}, **student, **changes)

    runs = {
        "none": lab.run("budgets_none", seed=FRESH_SEED, **student),
        "early advising": advised({}, seed=FRESH_SEED),
    }
    for method, mistakes_only in MISTAKES_ONLY.items():
        grid = [{"importance": least, "mistakes_only": mistakes_only} for least in THRESHOLDS]
        pick = min(grid, key=lambda cell: greedy_steps(advised(cell, trials=TUNING_TRIALS)).mean())
        runs[method] = advised(pick, seed=FRESH_SEED)
    return runs


def _rows(runs: dict[str, Run]) -> list[list[str]]:
    means = list(map(greedy_steps, runs.values()))
    gains = ["", *starred([paired_difference(mean, means[0]) for mean in means[1:]])]
    margins = ["", *starred(list(map(paired_difference, means[1:], means, strict=False)))]
    rows = []
    for (method, run), mean, *changes in zip(runs.items(), means, gains, margins, strict=True):
        budget = run.config["heuristic"].get("budget")
        spending = ["", ""]
        if budget:
            spending = [f"{budget['importance']:g}", f"{run.trials['advised'].mean():.0f}"]
        scores = [fixed(estimate(steps), 0) for steps in (-run.trials["greedy"], mean)]
        rows.append([method, *spending, *scores, *changes])
    return rows


def _curves(runs: dict[str, dict[str, Run]]) -> Plate:
    figure = new_figure(10.5, 3.8)
    panels = figure.subplots(1, len(runs), sharey=True)
    for axes, (label, by_method) in zip(panels, runs.items(), strict=True):
        for index, (method, run) in enumerate(by_method.items()):
            curve, style = evaluation_curves(Sample.of(run.directory))["return"], line_style(index)
            axes.plot(curve.x, -curve.mean, label=method, linewidth=1.3, **style)
            axes.fill_between(
                curve.x, -curve.high, -curve.low, color=style["color"], alpha=0.18, linewidth=0
            )
        tidy(axes)
        axes.set_title(label, fontsize=10)
        axes.set(xlabel="Episode", ylabel="Steps of greedy play")
        axes.label_outer()
    add_legend(figure, panels[0])
    return Plate("budgets", figure)
