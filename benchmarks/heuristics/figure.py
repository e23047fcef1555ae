"""Learning curves of the baseline, the paper's pheromone, the hand-made rule and trail."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from benchmarks.heuristics.contest import Standings
from benchmarks.heuristics.tables import optimum
from benchmarks.heuristics.tasks import TASKS
from harlcli.analysis.figures.style import line_style, new_figure, tidy

PANELS = ("car", "maze", "car3d", "acrobot")
LINES = {"trail": "trail", "none": "tuned SARSA(λ)", "backward": "pheromone", "static": "static"}


def curves(standings: dict[str, Standings]) -> Figure:
    figure = new_figure(9, 6)
    panels = figure.subplots(2, 2)
    for task, axes in zip(PANELS, panels.flat, strict=True):
        runs = standings[task].runs
        for index, (name, label) in enumerate(LINES.items()):
            if name in runs:
                steps = runs[name].matrix().mean(axis=0)
                axes.plot(np.arange(len(steps)) + 1, steps, label=label, **line_style(index))
        axes.axhline(optimum(task, runs["none"]).mean(), color="0.4", lw=0.8, label="optimum")
        axes.set(title=TASKS[task].title, xscale="log", yscale="log")
        axes.set(xlabel="Episode", ylabel="Mean steps")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.minorticks_off()
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:g}")
        tidy(axes)
    panels[0, 0].legend(frameon=False)
    return figure
