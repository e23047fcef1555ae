"""Learning curves of the planner, tuned SARSA(λ) and the better planning rival."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from benchmarks.heuristics.contest import PLANNING_RIVALS, Runs, excess, optimum
from benchmarks.heuristics.tasks import EPISODES, TASKS
from harlcli.analysis.figures.style import SCORE_LABELS, line_style, new_figure, tidy
from harlcli.analysis.statistics import estimate

PANELS = ("car", "pendulum", "cartpole", "boat", "maze", "lake8")
LABELS = ("planner, untuned", "SARSA(λ), tuned", "Dyna-Q or prioritized sweeping, tuned")
EDGES = np.unique(np.geomspace(1, EPISODES + 1, 22).round().astype(int))  # of bins of episodes


def panel(axes: Axes, name: str, runs: Runs) -> None:
    score = runs["sarsa"].directory.score
    rival = min(PLANNING_RIVALS, key=lambda method: excess(name, runs[method]).mean())
    middles = (EDGES[:-1] + EDGES[1:] - 1) / 2
    for index, (method, label) in enumerate(zip(("planner", "sarsa", rival), LABELS, strict=True)):
        binned = np.add.reduceat(runs[method].matrix(score), EDGES[:-1] - 1, 1) / np.diff(EDGES)
        mean, low, high, _ = np.transpose([estimate(trials) for trials in binned.T])
        style = line_style(index)
        axes.plot(
            middles, mean, label=label, zorder=5 - index, linewidth=1.5 if index else 2.2, **style
        )
        axes.fill_between(middles, low, high, color=style["color"], alpha=0.15, linewidth=0)
    best = optimum(name, runs["sarsa"]).mean()
    axes.plot([1, EPISODES], [best, best], color="0.3", linewidth=0.8, label="optimum")
    axes.set(title=TASKS[name].title, xscale="log", xlim=(1, EPISODES), ylabel=SCORE_LABELS[score])
    if score == "steps":
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.minorticks_off()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
    tidy(axes)


def curves(results: dict[str, Runs]) -> Figure:
    figure = new_figure(10, 5.6)
    panels = figure.subplots(2, 3, sharex=True)
    for name, axes in zip(PANELS, panels.flat, strict=True):
        panel(axes, name, results[name])
    for axes in panels[-1]:
        axes.set_xlabel("Episode")
    lines = panels[0, 0].get_legend_handles_labels()
    figure.legend(*lines, loc="outside lower center", ncols=4, frameon=False)
    return figure
