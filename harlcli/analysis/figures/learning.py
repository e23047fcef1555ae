"""Learning curves with 95% bands."""

import math
from collections.abc import Collection, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullFormatter

from harlcli.analysis.curves import (
    MOST_WINDOWS,
    Along,
    Curve,
    History,
    Total,
    budget_of,
    cumulative_curve,
    evaluation_curves,
)
from harlcli.analysis.figures.options import NO_LIMITS, Limits
from harlcli.analysis.figures.style import (
    SCORE_LABELS,
    add_legend,
    legend_height,
    line_style,
    literal,
    new_figure,
    set_limits,
    tidy,
)
from harlcli.analysis.samples import Sample
from harlcli.store.run import RunDirectory

X_LABELS = {"episodes": "Episode", "steps": "Environment steps"}
GREEDY_LABELS = {"return": "Greedy return", "success": "Greedy success rate"}
TOTAL_LABELS = {"reward": "Cumulative reward", "episodes": "Episodes completed"}
LOG_RATIO = 4  # steps that fall by more than this factor get a logarithmic scale
DETAIL_POINTS = 20


def draw_curves(
    axes: Axes,
    runs: Mapping[str, RunDirectory],
    along: Along | None = None,
    points: int = MOST_WINDOWS,
) -> None:
    """Draw each labelled run's mean score and its band, by default along the runs' budget.

    The scale is logarithmic where that shows more. Fewer `points` give smoother curves.
    """
    histories = {label: History(Sample.of(run), along) for label, run in runs.items()}
    draw_scores(axes, histories, points)
    axes.legend(frameon=False, fontsize=9)


def learning_figure(
    histories: Mapping[str, History], title: str, limits: Limits = NO_LIMITS
) -> Figure:
    """The whole curves, beside a close-up without the first fifth, which dwarfs the rest. Limits
    choose a close-up of their own, which stands alone."""
    figure = _figure_with_room_for(histories)
    is_long = min(len(history.edges) for history in histories.values()) > DETAIL_POINTS
    whole, *others = figure.subplots(1, 1 + (is_long and not any(limits)), squeeze=False)[0]
    draw_scores(whole, histories, MOST_WINDOWS, limits=limits)
    whole.set_title("Means over trials, with 95% bands", fontsize=10)
    for detail in others:
        draw_scores(detail, histories, DETAIL_POINTS, skipped=DETAIL_POINTS // 5)
        detail.set_title("The last four fifths, smoothed", fontsize=10)
    _finish(figure, whole, title)
    return figure


def cumulative_figure(samples: list[Sample], total: Total, title: str, limits: Limits) -> Figure:
    figure = _figure_with_room_for([sample.label for sample in samples])
    axes = figure.add_subplot()
    for index, sample in enumerate(samples):
        curve = _within(cumulative_curve(sample, total), limits)
        _draw(axes, curve, literal(sample.label), index)
    _label_x(axes, "steps")
    axes.set_ylabel(TOTAL_LABELS[total])
    set_limits(axes, limits)
    _finish(figure, axes, title)
    return figure


def evaluation_figure(
    samples: list[Sample], along: Along | None, title: str, limits: Limits
) -> Figure:
    """Greedy return during training, beside greedy success where that is known. The samples are
    those of the learning curves, so that each keeps its colour."""
    curves = {s.label: evaluation_curves(s, along) for s in samples if "greedy" in s.summary}
    shown = [name for name in GREEDY_LABELS if any(name in found for found in curves.values())]
    figure = _figure_with_room_for(curves)
    panels = figure.subplots(1, len(shown), sharex=True, squeeze=False)[0]
    for axes, name in zip(panels, shown, strict=True):
        for index, sample in enumerate(samples):
            if curve := curves.get(sample.label, {}).get(name):
                _draw(axes, curve, literal(sample.label), index)
        _label_x(axes, along or budget_of(samples[0]))
        axes.set_ylabel(GREEDY_LABELS[name])
    for axes in panels[1:]:
        axes.set_ylim(-0.03, 1.03)
    for threshold in {sample.threshold for sample in samples if sample.threshold is not None}:
        panels[0].axhline(threshold, color="0.45", linewidth=0.8, label=f"threshold, {threshold:g}")
    set_limits(panels[0], limits)
    _finish(figure, panels[0], title)
    return figure


def _figure_with_room_for(labels: Collection[str]) -> Figure:
    return new_figure(7.5, 3.2 + legend_height(labels))


def _finish(figure: Figure, axes: Axes, title: str) -> None:
    add_legend(figure, axes)
    figure.suptitle(literal(title, 90), fontsize=11)


def exploration_figure(
    histories: Mapping[str, History], title: str, limits: Limits = NO_LIMITS
) -> Figure:
    """A panel for each AHC run: its steps, and the cells unexplored as each episode starts."""
    columns = min(len(histories), 3)
    rows = math.ceil(len(histories) / columns)
    figure = new_figure(max(3 * columns, 5.5), 0.9 + 2.8 * rows)
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, (label, history) in zip(panels, histories.items(), strict=False):
        _draw(axes, history.curve("unexplored"), "Unexplored cells", 0)
        _draw(axes, history.curve(), SCORE_LABELS[history.score], 1)
        _label_x(axes, history.along)
        axes.set_title(literal(label, 32), fontsize=10)
    for spare in panels[len(histories) :]:
        spare.remove()
    panels[0].set_ylim(bottom=0)
    for axes in figure.axes:
        set_limits(axes, limits)
    add_legend(figure, panels[0])
    figure.supylabel("Steps, or cells", fontsize=10)
    figure.suptitle(literal(title, 60), fontsize=11)
    return figure


def draw_scores(
    axes: Axes,
    histories: Mapping[str, History],
    points: int,
    skipped: int = 0,
    limits: Limits = NO_LIMITS,
) -> None:
    curves = [
        _within(Curve(*(values[skipped:] for values in history.curve(points=points))), limits)
        for history in histories.values()
    ]
    for index, (label, curve) in enumerate(zip(histories, curves, strict=True)):
        _draw(axes, curve, literal(label), index)
    first = next(iter(histories.values()))
    _label_x(axes, first.along)
    axes.set_ylabel(SCORE_LABELS[first.score])
    means = np.concatenate([curve.mean for curve in curves])
    least, most = limits.y or (means.min(), means.max())
    if first.score == "steps" and 0 < LOG_RATIO * least < most:
        top = most if limits.y else max(np.fmax(c.mean, c.high).max() for c in curves)
        _log_scale(axes, least, top)
    set_limits(axes, limits)


def _within(curve: Curve, limits: Limits) -> Curve:
    """The points that reach across the x limits, so that the y axis fits what is seen."""
    if not limits.x:
        return curve
    first = max(curve.x.searchsorted(limits.x[0], "right") - 1, 0)
    last = curve.x.searchsorted(limits.x[1])
    return Curve(*(values[first : last + 1] for values in curve))


def _draw(axes: Axes, curve: Curve, label: str, index: int) -> None:
    style, marker = line_style(index), "o" if len(curve.x) < 5 else ""
    axes.fill_between(curve.x, curve.low, curve.high, color=style["color"], alpha=0.18, linewidth=0)
    axes.plot(curve.x, curve.mean, label=label, linewidth=1.3, marker=marker, **style)


def _label_x(axes: Axes, along: Along) -> None:
    tidy(axes)
    axes.margins(x=0.01)
    axes.set_xlabel(X_LABELS[along])
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))


def _log_scale(axes: Axes, least: float, most: float) -> None:
    """The lower limit follows the means, since a wide band can reach below zero."""
    axes.set_yscale("log")
    axes.set_ylabel(f"{axes.get_ylabel()} (log)")
    axes.set_ylim(least / 1.25, most * 1.1)
    ticks = (1, 1.5, 2, 3, 5, 7) if most < 15 * least else (1, 2, 5) if most < 1e3 * least else (1,)
    axes.yaxis.set_major_locator(LogLocator(subs=ticks))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())
