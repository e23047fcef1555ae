"""The tables that describe a sweep."""

from typing import Any

import numpy as np

from harlcli.analysis.labels import short_keys
from harlcli.analysis.metrics import (
    SCORES,
    higher_is_better,
    summarise,
)
from harlcli.analysis.ranking import RankedCell
from harlcli.analysis.samples import task_titles
from harlcli.analysis.sharing import SharedSetting, shared_settings
from harlcli.analysis.summaries import (
    DIRECTIONS,
    advice_notes,
    budget_notes,
    probing_notes,
    reached_text,
    source_notes,
    trouble_notes,
)
from harlcli.analysis.tables import Table, number, plus_minus
from harlcli.analysis.tuning import edges, setting_label, setting_of, unequal_budgets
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
    tasks, titles = sorted({cell.task for cell in cells if cell.rank}), task_names(cells)
    tables = [
        _ranking(
            sweep,
            [c for c in cells if c.rank and c.task == task],
            f", task {task} ({titles[task]})" * (len(tasks) > 1),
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
        tables.append(_winners(sweep, cells, titles))
    if shared := shared_settings(cells, sweep.metric):
        tables.append(_shared(sweep, cells, shared))
    return tables


def task_names(cells: list[RankedCell]) -> dict[int, str]:
    """By their numbers. Only a winner's settings are redacted, so only those are quoted."""
    settings = {cell.task: cell.run.settings for cell in cells if cell.wins and cell.run}
    titles = dict(zip(settings, task_titles(list(settings.values())), strict=True))
    return {cell.task: titles.get(cell.task, "no winner") for cell in cells}


def _ranking(
    sweep: SweepDirectory, cells: list[RankedCell], suffix: str, most_rows: int | None
) -> Table:
    keys = list(dict.fromkeys(key for cell in cells for key in _shown_values(cell, bool(suffix))))
    cases = ["case"] * any(cell.entry.case for cell in cells)
    runs = [cell.run for cell in cells if cell.run]
    by_threshold = sweep.metric == "steps_to_threshold"
    metrics = [
        sweep.metric,
        "final" if sweep.metric == "mean" else "greedy" if by_threshold else "mean",
    ]
    is_race = any(cell.status == "dropped" for cell in cells)
    rival = "finalist" if is_race else "cell"
    has_rivals = len({cell.entry.case for cell in cells}) < len(cells)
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
            *[str(cell.summary[sweep.metric].n)] * is_race,
            *[number(100 * cell.win_share, 0)] * has_rivals,
        ]
        for cell in shown
    ]
    ties = sum(cell.ties_with_best for cell in cells) - 1
    notes = [
        "≈ marks cells that cannot be told apart from the best (Holm p ≥ 0.05): "
        f"{ties} of {sum(cell.status == 'ok' for cell in cells) - 1}."
        if ties
        else f"Every other {rival} differs from the best (Holm p < 0.05).",
        *["wins: how often a cell is its case's best when the trials are resampled."] * has_rivals,
        *[_race_note(cells)] * is_race,
        *[THRESHOLD_NOTE] * by_threshold,
        *budget_notes(np.concatenate([run.trials["steps"] for run in runs]), runs[0].settings),
        *_rest_notes(sweep, len(cells) - len(shown)),
    ]
    texts = ["rank", *cases, *short_keys(keys).values()]
    header = [*texts, *["reached"] * by_threshold, *metrics]
    header += ["trials"] * is_race + ["wins (%)"] * has_rivals
    direction = _direction(sweep.metric, runs[0].score)
    title = f"{sweep.name}{suffix}: cells by {sweep.metric} ({direction})"
    return Table(title, header, rows, notes[len(cells) == 1 :], len(texts))


def _shown_values(cell: RankedCell, has_tasks: bool) -> dict[str, Any]:
    return setting_of(cell) if has_tasks else cell.entry.values


def _race_note(cells: list[RankedCell]) -> str:
    trials = [len(cell.run.trials) for cell in cells if cell.run]
    dropped = sum(cell.status == "dropped" for cell in cells)
    return (
        f"The race dropped {dropped:,} of {len(cells):,} cells, which rank last, and played "
        f"{sum(trials):,} of {max(trials) * len(cells):,} trials."
    )


def _rest_notes(sweep: SweepDirectory, count: int) -> list[str]:
    where = RANKING if (sweep.path / RANKING).exists() else "`harl report --format csv`"
    return [f"{count:,} more cells are in {where}."] if count else []


def _direction(metric: str, score: str) -> str:
    if metric in SCORES:
        return DIRECTIONS[score]
    return f"{'higher' if higher_is_better(metric, score) else 'lower'} is better"


def _winners(sweep: SweepDirectory, cells: list[RankedCell], titles: dict[int, str]) -> Table:
    rows, has_tasks, on_edge = [], len(titles.keys() - {0}) > 1, edges(cells)
    notes = ["The figure on fresh seeds is unbiased; the sweep's own is flattered by selection."]
    for cell in cells:
        if cell.wins and (rerun := cell.rerun):
            fresh = summarise(rerun.trials, rerun.score)[sweep.metric]
            label = setting_label(cell) if has_tasks else cell.short_label
            names = [*[titles[cell.task]] * has_tasks, label]
            scores = [plus_minus(cell.summary[sweep.metric]), plus_minus(fresh), str(fresh.n)]
            rows.append([*names, ", ".join(on_edge[id(cell)]), *scores])
            remarks = [
                *filter(None, [rerun.shortfall]),
                *budget_notes(rerun.trials["steps"], rerun.settings),
                *trouble_notes(rerun.trials, rerun.score),
                *advice_notes(rerun.trials, rerun.settings),
                *source_notes(rerun.manifest.get("source_cost")),
                *probing_notes([rerun]),
            ]
            notes += [f"{', '.join(names)}: {remark}" for remark in remarks]
    texts = [*["task"] * has_tasks, "winner", "on the edge"]
    notes += filter(None, [unequal_budgets(cells)])
    header = [*texts, "in the sweep", "on fresh seeds", "trials"]
    return _with_edges(
        Table(f"{sweep.name}: {sweep.metric} of each winner", header, rows, notes, len(texts))
    )


def _shared(sweep: SweepDirectory, cells: list[RankedCell], found: list[SharedSetting]) -> Table:
    on_edge = edges(cells)
    rows = [
        [
            setting_label(cell),
            ", ".join(on_edge[id(cell)]),
            *(number(score.mean, 2) for score in (shared, tuned, gain)),
            f"{number(gain.low, 2)} to {number(gain.high, 2)}",
        ]
        for cell, _, shared, tuned, gain in found
    ]
    header = ["one setting", "on the edge", "its score", "tuned per task", "gain", "95% interval"]
    notes = [
        f"Scores are each trial's {found[0].metric} on fresh seeds, averaged over the tasks. "
        "On each, 0 is the worst and 1 the best trial of any winner.",
        "The gain is the tuned score less the one setting's. Tuning on noise can make it negative.",
    ]
    return _with_edges(Table(f"{sweep.name}: one setting for all tasks", header, rows, notes, 2))


def _with_edges(table: Table) -> Table:
    """Explains its last column of text, or leaves it out if it is empty."""
    place = table.text_columns - 1
    if any(row[place] for row in table.rows):
        table.notes.append("On the edge of what was tried, a better value may lie beyond.")
        return table
    header, *rows = ([*row[:place], *row[place + 1 :]] for row in (table.header, *table.rows))
    return table._replace(header=header, rows=rows, text_columns=place)
