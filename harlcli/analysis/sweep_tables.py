"""The tables that describe a sweep."""

import numpy as np

from harlcli.analysis.labels import short_keys
from harlcli.analysis.metrics import (
    SCORES,
    higher_is_better,
    summarise,
)
from harlcli.analysis.ranking import RankedCell
from harlcli.analysis.summaries import (
    DIRECTIONS,
    advice_notes,
    budget_notes,
    probing_notes,
    reached_text,
    source_notes,
    trouble_notes,
)
from harlcli.analysis.tables import Table, plus_minus
from harlcli.store.sweep import RANKING, SweepDirectory, spelled

RANKING_ROWS = 12
THRESHOLD_NOTE = (
    "Cells rank by how many trials reached the threshold, then by how soon those did. "
    "In the mean, the others count at all the steps that they took."
)


def sweep_tables(
    sweep: SweepDirectory, cells: list[RankedCell], most_rows: int | None = None
) -> list[Table]:
    """The ranking of each task, the cells that cannot win, and the winners on fresh seeds."""
    tasks = sorted({cell.task for cell in cells if cell.rank})
    tables = [
        _ranking(
            sweep,
            [c for c in cells if c.rank and c.task == task],
            f", task {task}" * (len(tasks) > 1),
            most_rows,
        )
        for task in tasks
    ]
    if unranked := [cell for cell in cells if not cell.rank]:
        unranked.sort(key=lambda cell: cell.status == "not started")
        rows = [[cell.short_label, cell.status, cell.problem] for cell in unranked[:most_rows]]
        notes = _rest_notes(sweep, len(unranked) - len(rows))
        tables.append(
            Table(f"{sweep.name}: cells that cannot win", ["cell", "status", "why"], rows, notes, 3)
        )
    if any(cell.wins and cell.rerun for cell in cells):
        tables.append(_winners(sweep, cells))
    return tables


def _ranking(
    sweep: SweepDirectory, cells: list[RankedCell], suffix: str, most_rows: int | None
) -> Table:
    keys = list(dict.fromkeys(key for cell in cells for key in cell.entry.values))
    cases = ["case"] * any(cell.entry.case for cell in cells)
    runs = [cell.run for cell in cells if cell.run]
    by_threshold = sweep.metric == "steps_to_threshold"
    metrics = [
        sweep.metric,
        "final" if sweep.metric == "mean" else "greedy" if by_threshold else "mean",
    ]
    shown = [
        cell
        for place, cell in enumerate(cells)
        if most_rows is None or place < most_rows or cell.wins
    ]
    rows = [
        [
            f"{cell.rank}{' ≈' if cell.ties_with_best and cell.rank != 1 else ''}",
            *[cell.entry.case] * len(cases),
            *(spelled(cell.entry.values.get(key, "")) for key in keys),
            *([reached_text(cell.run.trials)] if by_threshold and cell.run else []),
            *(plus_minus(cell.summary[metric]) for metric in metrics),
        ]
        for cell in shown
    ]
    ties = sum(cell.ties_with_best for cell in cells) - 1
    notes = [
        "≈ marks cells that cannot be told apart from the best (Holm p ≥ 0.05): "
        f"{ties} of {len(cells) - 1}."
        if ties
        else "Every other cell differs from the best (Holm p < 0.05).",
        *[THRESHOLD_NOTE] * by_threshold,
        *budget_notes(np.concatenate([run.trials["steps"] for run in runs]), runs[0].settings),
        *_rest_notes(sweep, len(cells) - len(shown)),
    ]
    texts = ["rank", *cases, *short_keys(keys).values()]
    header = [*texts, *["reached"] * by_threshold, *metrics]
    direction = _direction(sweep.metric, runs[0].score)
    title = f"{sweep.name}{suffix}: cells by {sweep.metric} ({direction})"
    return Table(title, header, rows, notes[len(cells) == 1 :], len(texts))


def _rest_notes(sweep: SweepDirectory, count: int) -> list[str]:
    where = RANKING if (sweep.path / RANKING).exists() else "`harl report --format csv`"
    return [f"{count:,} more cells are in {where}."] if count else []


def _direction(metric: str, score: str) -> str:
    if metric in SCORES:
        return DIRECTIONS[score]
    return f"{'higher' if higher_is_better(metric, score) else 'lower'} is better"


def _winners(sweep: SweepDirectory, cells: list[RankedCell]) -> Table:
    rows, notes = (
        [],
        ["The figure on fresh seeds is unbiased; the sweep's own is flattered by selection."],
    )
    for cell in cells:
        if cell.wins and (rerun := cell.rerun):
            fresh = summarise(rerun.trials, rerun.score)[sweep.metric]
            rows.append(
                [
                    cell.short_label,
                    plus_minus(cell.summary[sweep.metric]),
                    plus_minus(fresh),
                    str(fresh.n),
                ]
            )
            remarks = [
                *filter(None, [rerun.shortfall]),
                *budget_notes(rerun.trials["steps"], rerun.settings),
                *trouble_notes(rerun.trials, rerun.score),
                *advice_notes(rerun.trials, rerun.settings),
                *source_notes(rerun.manifest.get("source_cost")),
                *probing_notes([rerun]),
            ]
            notes += [f"{cell.short_label}: {remark}" for remark in remarks]
    header = ["winner", "in the sweep", "on fresh seeds", "trials"]
    return Table(f"{sweep.name}: {sweep.metric} of each winner", header, rows, notes)
