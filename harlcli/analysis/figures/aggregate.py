"""One figure for the same methods on several tasks."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from harlcli.analysis.aggregate import Aggregate
from harlcli.analysis.curves import Along, History
from harlcli.analysis.figures.learning import draw_scores
from harlcli.analysis.figures.style import (
    add_legend,
    legend_height,
    line_style,
    literal,
    new_figure,
    tidy,
)
from harlcli.analysis.statistics import Estimate

WIDTH, COLUMNS, PANEL_HEIGHT, POINTS = 9.5, 4, 1.9, 40


def aggregate_figure(found: Aggregate, along: Along | None) -> Figure:
    methods, labels = found.methods, [method.label for method in found.methods]
    rows = math.ceil(len(found.tasks) / COLUMNS)
    columns = math.ceil(len(found.tasks) / rows)
    names = [literal(label, 22) for label in labels]
    lines = 1 + max(name.count("\n") for name in names)
    heights = max(2.1, 0.9 + (0.12 + 0.16 * lines) * len(methods)), PANEL_HEIGHT * rows
    figure = new_figure(WIDTH, sum(heights) + legend_height(labels))
    top, bottom = figure.subfigures(2, height_ratios=heights, squeeze=False)[:, 0]
    summaries: dict[str, list[Estimate | None]] = {
        "IQM": [method.iqm for method in methods],
        "Mean": [method.mean for method in methods],
    }
    if found.baseline:
        title = f"P(beats {literal(found.baseline.label, 20)})"
        summaries[title] = [method.improvement for method in methods]
    *panels, profile = top.subplots(
        1, len(summaries) + 1, width_ratios=[*[1] * len(summaries), 1.4]
    )
    for axes, (title, estimates) in zip(panels, summaries.items(), strict=True):
        _draw_intervals(axes, title, estimates)
    panels[0].set_yticks(range(len(methods)), names)
    for axes in panels[2:]:
        axes.axvline(0.5, color="0.45", linewidth=0.8)
        axes.set_xlabel("Probability", fontsize=9)
    _draw_profiles(profile, found)
    for place, name in enumerate(found.names):
        axes = bottom.add_subplot(rows, columns, place + 1)
        histories = {method.label: History(method.samples[place], along) for method in methods}
        draw_scores(axes, histories, POINTS)
        _close_up(axes)
        axes.set_title(literal(name, 28), fontsize=10)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        for axis in (axes.xaxis, axes.yaxis):
            axis.label.set_fontsize(9)
    add_legend(figure, profile)
    return figure


def _close_up(axes: Axes) -> None:
    """Cut off the first few returns where they would dwarf all the rest."""
    later = np.concatenate([np.asarray(line.get_ydata())[POINTS // 10 :] for line in axes.lines])
    low, high = axes.get_ylim()
    if len(later) and axes.get_yscale() == "linear" and 0 < 4 * np.ptp(later) < high - low:
        axes.set_ylim(max(low, later.min() - 2 * np.ptp(later)), later.max() + np.ptp(later) / 5)


def _draw_intervals(axes: Axes, title: str, estimates: list[Estimate | None]) -> None:
    for place, found in enumerate(estimates):
        if found:
            colour = line_style(place)["color"]
            axes.plot([found.low, found.high], [place] * 2, color=colour, linewidth=2.2)
            axes.plot(found.mean, place, "o", color=colour, markersize=4.5)
    tidy(axes)
    axes.set(ylim=(len(estimates) - 0.5, -0.5), yticks=[])
    axes.set_title(title, fontsize=10)
    axes.set_xlabel("Normalised score", fontsize=9)
    axes.margins(x=0.1)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))


def _draw_profiles(axes: Axes, found: Aggregate) -> None:
    for place, method in enumerate(found.methods):
        shares, low, high, _ = np.transpose(method.profile)
        style = line_style(place)
        axes.fill_between(
            found.thresholds, low, high, color=style["color"], alpha=0.18, linewidth=0
        )
        axes.plot(found.thresholds, shares, label=literal(method.label), linewidth=1.3, **style)
    tidy(axes)
    axes.set_title("Performance profiles", fontsize=10)
    axes.set_xlabel("Normalised score τ", fontsize=9)
    axes.set_ylabel("Share above τ", fontsize=9)
