"""Chooses a report's figures. They are drawn one at a time, as they are asked for."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from matplotlib.figure import Figure

from harlcli.analysis.aggregate import Aggregate
from harlcli.analysis.aggregate_tables import normalisation
from harlcli.analysis.contents import RankedSweep, Task
from harlcli.analysis.curves import History, Total
from harlcli.analysis.figures.aggregate import aggregate_figure
from harlcli.analysis.figures.learning import (
    cumulative_figure,
    evaluation_figure,
    exploration_figure,
    learning_figure,
)
from harlcli.analysis.figures.options import FigureOptions, Plot
from harlcli.analysis.figures.sensitivity import (
    heat_figure,
    levels_of,
    lines_figure,
    sensitivity_figure,
)
from harlcli.analysis.figures.spread import MOST_DOTS, spread_figure
from harlcli.analysis.figures.style import literal
from harlcli.analysis.labels import short_keys
from harlcli.analysis.metrics import higher_is_better, reached
from harlcli.analysis.pictures import pictures
from harlcli.analysis.ranking import RankedCell
from harlcli.analysis.samples import Sample
from harlcli.errors import HarlError

MOST_CURVES, MOST_CELLS, MOST_PICTURED = 10, 20, 4
BANDS = "Each band is the 95% interval of the mean at that point."
CUMULATIVE: dict[Plot, tuple[Total, str]] = {
    "cumulative-reward": ("reward", "The total return of the episodes that have ended."),
    "cumulative-episodes": ("episodes", "The number of episodes that have ended."),
}

log = logging.getLogger(__name__)


class CaptionedFigure(NamedTuple):
    name: str  # for its file
    caption: str
    figure: Figure


def aggregate_figures(found: Aggregate | None, options: FigureOptions) -> Iterator[CaptionedFigure]:
    if found and options.wants("aggregate"):
        caption = (
            f"{normalisation(found)} Above: the methods over all tasks, with 95% stratified "
            "bootstrap intervals. Below: each task's learning curves, with 95% bands."
        )
        yield CaptionedFigure("aggregate", caption, aggregate_figure(found, options.along))


def task_figures(task: Task, options: FigureOptions) -> Iterator[CaptionedFigure]:
    samples, title = _shown(task, MOST_CURVES, "rows")
    histories = {}
    if options.wants("curves") or options.wants("exploration"):
        histories = {sample.label: History(sample, options.along) for sample in samples}
    if options.wants("curves"):
        yield CaptionedFigure(
            f"{task.title} curves",
            f"Learning curves. {BANDS}",
            learning_figure(histories, title, options.limits("curves")),
        )
    yield from _cumulative(samples, task.title, title, options)
    if options.wants("evaluation") and any("greedy" in sample.summary for sample in samples):
        yield CaptionedFigure(
            f"{task.title} evaluation",
            "Evaluation during training, without exploration. Each band is the 95% interval of the "
            "mean over trials.",
            evaluation_figure(samples, options.along, title, options.limits("evaluation")),
        )
    if options.wants("spread"):
        capped = f" (the first {MOST_DOTS})" * any(len(s.trials) > MOST_DOTS for s in samples)
        yield CaptionedFigure(
            f"{task.title} spread",
            f"A dot for each trial{capped}. Boxes are quartiles, and whiskers reach the extremes.",
            spread_figure(samples, title, options.limits("spread")),
        )
    critics = {name: found for name, found in histories.items() if "unexplored" in found.totals}
    if options.wants("exploration") and critics:
        yield CaptionedFigure(
            f"{task.title} exploration",
            "Steps in each episode, and the cells that have neither a utility nor a mark.",
            exploration_figure(critics, title, options.limits("exploration")),
        )
    if options.wants("agents"):
        for sample in _chosen(task, MOST_PICTURED):
            yield from _pictures(task, sample)


def sweep_figures(sweep: RankedSweep, options: FigureOptions) -> Iterator[CaptionedFigure]:
    tasks: dict[int, list[RankedCell]] = defaultdict(list)
    for cell in sweep.cells:
        if cell.run and len(cell.run.trials):
            tasks[cell.task].append(cell)
    several_tasks = any(cell.task > 1 for cell in sweep.cells)
    for number, cells in tasks.items():
        title = sweep.directory.name + f", task {number}" * several_tasks
        if options.wants("cells"):
            yield from _cell_curves(cells, title, options)
        yield from _sensitivities(cells, sweep.directory.metric, title, options)


def line_keys(cells: list[RankedCell]) -> dict[str, str]:
    """The keys that can have a line for each value, by their dotted and their short names."""
    keys = short_keys(key for cell in cells for key in cell.entry.values)
    names = {name: key for key, short in keys.items() for name in (short, key)}
    return names | ({"case": "case"} if any(cell.entry.case for cell in cells) else {})


def _cumulative(
    samples: list[Sample], name: str, title: str, options: FigureOptions
) -> Iterator[CaptionedFigure]:
    for plot, (total, caption) in CUMULATIVE.items():
        if options.wants(plot):
            figure = cumulative_figure(samples, total, title, options.limits(plot))
            yield CaptionedFigure(f"{name} {plot}", f"{caption} {BANDS}", figure)


def _cell_curves(
    cells: list[RankedCell], name: str, options: FigureOptions
) -> Iterator[CaptionedFigure]:
    in_grid_order = [
        replace(Sample.of(cell.run), label=_label(cell))
        for cell in sorted(cells, key=lambda cell: cell.entry.directory)
        if cell.run
    ]
    samples, title = _shown(Task(name, in_grid_order), MOST_CELLS, "cells")
    histories = {sample.label: History(sample, options.along) for sample in samples}
    yield CaptionedFigure(
        f"{name} cells",
        f"The cells' learning curves. {BANDS}",
        learning_figure(histories, title, options.limits("cells")),
    )
    yield from _cumulative(samples, f"{name} cells", title, options)


def _label(cell: RankedCell) -> str:
    return (cell.short_label or cell.entry.directory) + f" ({cell.status})" * (cell.status != "ok")


def _sensitivities(
    cells: list[RankedCell], metric: str, name: str, options: FigureOptions
) -> Iterator[CaptionedFigure]:
    by, limits = line_keys(cells).get(options.lines_by or ""), options.limits("sensitivity")
    by_threshold = metric == "steps_to_threshold"
    # A cell whose trials fail at once takes few steps, and would look good.
    only = " Only cells whose every trial reached the threshold are drawn." * by_threshold
    arms: dict[str, list[RankedCell]] = defaultdict(list)
    for cell in cells:
        if cell.rank and cell.run and (not by_threshold or reached(cell.run.trials).all()):
            case, values = cell.entry.case, cell.entry.values
            if by == "case":
                case, values = "", values | {"case": case}
            arms[case].append(replace(cell, entry=cell.entry._replace(values=values)))
    for case, arm in arms.items():
        title, levels = ", ".join(filter(None, [name, case])), levels_of(arm)
        if options.wants("sensitivity") and by in levels and len(levels) > 1:
            yield CaptionedFigure(
                f"{title} sensitivity",
                "Each line joins its best cell at each value, with its 95% interval. Cells without "
                f"a rank, such as those that diverged, are left out.{only}",
                lines_figure(arm, levels, by, metric, title, limits),
            )
        elif options.wants("sensitivity") and levels:
            yield CaptionedFigure(
                f"{title} sensitivity",
                "The line joins the best cell at each value, with its 95% interval; the dots are "
                f"the other ranked cells. Being picked flatters the best.{only}",
                sensitivity_figure(arm, levels, metric, title, limits),
            )
        # A search tries no two values together twice, so its map would be nearly blank.
        is_dense = all(len(places) < len(arm) for places in levels.values())
        if options.wants("heat") and len(levels) > 1 and (is_dense or len(arm) < MOST_CELLS):
            yield CaptionedFigure(
                f"{title} heat",
                "The best cell at each pair of values. Brighter is better; a blank has no ranked "
                f"cell.{only}",
                heat_figure(arm, levels, metric, title),
            )


def _shown(task: Task, most: int, noun: str) -> tuple[list[Sample], str]:
    """The samples to draw, and a title that says if any are left out."""
    samples, count = _chosen(task, most), len(task.samples)
    return samples, task.title + f" (the best {most} of {count:,} {noun})" * (count > most)


def _chosen(task: Task, most: int) -> list[Sample]:
    """The baseline and the best by mean score, in the order of the tables."""
    sign = -1 if higher_is_better("mean", task.score) else 1
    ranked = sorted(
        task.samples, key=lambda s: (s is not task.baseline, sign * s.summary["mean"].mean)
    )
    labels = {sample.label for sample in ranked[:most]}
    return [sample for sample in task.samples if sample.label in labels]


def _pictures(task: Task, sample: Sample) -> Iterator[CaptionedFigure]:
    run = next((run for run in sample.runs if run.agent_trials), sample.runs[0])
    try:
        drawn = pictures(run)
    except HarlError as error:
        log.warning("No pictures of %s: %s", sample.label, error)
        return
    for title, figure in drawn:
        subject = title.split()[0].strip(",").lower()
        figure.suptitle(literal(caption := f"{sample.label}: {title}", 62), fontsize=9)
        yield CaptionedFigure(f"{task.title} {sample.label} {subject}", caption, figure)
