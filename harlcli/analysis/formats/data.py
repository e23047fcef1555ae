"""CSV and JSON: every row and every cell, at full precision."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

from harlcli.analysis.aggregate import Aggregate
from harlcli.analysis.aggregate_tables import caveats, normalisation
from harlcli.analysis.contents import Problem, RankedSweep, ReportContents, Task
from harlcli.analysis.formats.plain import inert
from harlcli.analysis.greedy_play import Evaluation
from harlcli.analysis.metrics import knows_success, trouble
from harlcli.analysis.ranking import RankedCell
from harlcli.analysis.samples import Sample, method_of
from harlcli.analysis.sharing import shared_settings
from harlcli.analysis.statistics import Estimate, estimate
from harlcli.analysis.transfer import source_cost
from harlcli.analysis.tuning import edges, setting_of, unequal_budgets
from harlcli.store.files import csv_text
from harlcli.store.records import Records
from harlcli.store.sweep import SweepDirectory, spelled

Record = dict[str, Any]


def as_json(data: Record) -> str:
    return json.dumps(_finite(data), indent=2, allow_nan=False) + "\n"


def as_csv(data: Record) -> str:
    """One table. `kind` says what each line is about."""
    cells = (
        {"kind": kind, "task": sweep["name"]} | record
        for sweep in data.get("sweeps", ())
        for kind, records in (("shared", sweep["shared"]), ("cell", sweep["cells"]))
        for record in records
    )
    problems = ({"kind": "problem"} | problem for problem in data["problems"])
    aggregate = _aggregate_records(data["aggregate"]) if data.get("aggregate") else ()
    records = list(map(_flat, [*aggregate, *data["rows"], *cells, *problems]))
    columns = list(dict.fromkeys(column for record in records for column in record))
    rows = ([record.get(column) for column in columns] for record in records)
    return inert(csv_text([columns, *rows]))


def report_data(contents: ReportContents) -> Record:
    return {
        "aggregate": contents.aggregate and _aggregate(contents.aggregate, contents.sweeps),
        "rows": [_row(task, sample) for task in contents.tasks for sample in task.samples],
        "sweeps": [
            {
                "name": sweep.name,
                "path": str(sweep.shown_path),
                "status": sweep.status,
                "metric": sweep.metric,
                **_tuning(sweep, cells),
            }
            for sweep, cells in contents.sweeps
        ],
        "problems": _problems(contents.problems),
    }


def _aggregate(found: Aggregate, sweeps: list[RankedSweep]) -> Record:
    return {
        "metric": found.metric,
        "normalisation": normalisation(found),
        "tasks": found.names,
        "anchors": dict(zip(found.names, map(list, found.anchors), strict=True)),
        "baseline": found.baseline and found.baseline.label,
        "left_out": found.left_out,
        "caveats": caveats(found, sweeps),
        "thresholds": found.thresholds.tolist(),
        "methods": [
            {
                "label": method.label,
                "iqm": _estimate(method.iqm),
                "mean": _estimate(method.mean),
                "probability_of_improvement": method.improvement and _estimate(method.improvement),
                "by_task": dict(zip(found.names, map(_estimate, method.by_task), strict=True)),
                "scores": {n: s.tolist() for n, s in zip(found.names, method.scores, strict=True)},
                "profile": list(map(_estimate, method.profile)),
            }
            for method in found.methods
        ],
    }


def _aggregate_records(found: Record) -> Iterator[Record]:
    """For each method, a line for each task, and one with no task for all of them."""
    for method in found["methods"]:
        head = {"kind": "aggregate", "task": None, "label": method["label"]}
        overall = {"normalised": method["mean"], "iqm": method["iqm"]}
        if chance := method["probability_of_improvement"]:
            overall["probability_of_improvement"] = chance
        yield head | {
            "metrics": overall,
            "baseline": found["baseline"],
            "normalisation": found["normalisation"],
            "caveats": " ".join(found["caveats"]),
        }
        for task, score in method["by_task"].items():
            anchors = dict(zip(("anchor_0", "anchor_1"), found["anchors"][task], strict=True))
            yield head | {"task": task, "metrics": {"normalised": score}, **anchors}


def _tuning(sweep: SweepDirectory, cells: list[RankedCell]) -> Record:
    on_edge = edges(cells)
    return {
        "unequal_budgets": unequal_budgets(cells),
        "shared": [
            {
                "case": cell.entry.case,
                "values": setting_of(cell),
                "metrics": _metrics({"normalised": shared, "tuned_per_task": tuned, "gain": gain}),
            }
            for cell, _, shared, tuned, gain in shared_settings(cells, sweep.metric)
        ],
        "cells": [
            _cell(sweep, cell) | {"on_edge": ", ".join(on_edge.get(id(cell), ()))} for cell in cells
        ],
    }


def evaluation_data(by_task: Mapping[str, Evaluation], problems: list[Problem]) -> Record:
    rows = [
        {
            "kind": "evaluation",
            "task": task,
            "label": found.run.name,
            "n": len(found.agents),
            "episodes": found.episodes,
            "advised": found.advised,
            "metrics": _metrics(found.summary),
            "success": _success(found.agents),
            "diverged": found.diverged,
            "threshold": found.threshold,
            "solved": found.solved,
            "path": str(found.run.shown_path),
        }
        for task, found in by_task.items()
    ]
    return {"rows": rows, "problems": _problems(problems)}


def _row(task: Task, sample: Sample) -> Record:
    shortfalls = [f"{run.shown_path}: {run.shortfall}" for run in sample.runs if run.shortfall]
    differences = task.differences.get(sample.label, {})
    transfer = task.transfer.get(sample.label)
    return {
        "kind": "winner" if sample.origin else "imported" if sample.is_imported else "run",
        "task": task.title,
        "label": sample.label,
        "status": "incomplete" if shortfalls else "complete",
        "score": sample.score,
        "n": len(sample.trials),
        "metrics": _metrics(sample.summary),
        **_trial_facts(sample.trials),
        "repeats": sample.repeats,
        "not_pooled": sample.apart,
        "source_cost": source_cost(sample),
        "baseline": task.baseline.label if task.baseline else None,
        "paired": differences["mean"].paired if differences else None,
        "differences": {
            metric: _estimate(found) | {"p_holm": p}
            for metric, (found, p, _) in differences.items()
        },
        "learning_threshold": transfer.threshold if transfer else None,
        "learning_reached": int(transfer.reached.sum()) if transfer else None,
        "paths": [str(run.shown_path) for run in sample.runs],
        "seeds": [run.settings["seed"] for run in sample.runs],
        "settings": method_of(sample.runs[0]),
        "problem": "; ".join(shortfalls),
    }


def _cell(sweep: SweepDirectory, cell: RankedCell) -> Record:
    return {
        "label": cell.short_label,
        "case": cell.entry.case,
        "values": cell.entry.values,
        "status": cell.status,
        "sweep_task": cell.task,
        "rank": cell.rank,
        "ties_with_best": cell.ties_with_best,
        "p_holm": cell.p,
        "win_share": cell.win_share,
        "shared": cell.is_shared,
        "n": len(cell.run.trials) if cell.run else 0,
        "metrics": _metrics(cell.summary),
        **(_trial_facts(cell.run.trials) if cell.run else {}),
        "problem": cell.problem,
        "path": str(sweep.shown_path / sweep.cell_path(cell.entry).relative_to(sweep.path)),
    }


def _trial_facts(trials: Records) -> Record:
    return {
        "success": _success(trials),
        "steps_taken": estimate(trials["steps"]).mean,
        **trouble(trials),
    }


def _success(trials: Records) -> str:
    return "known" if knows_success(trials) else "unknown"


def _problems(problems: list[Problem]) -> list[Record]:
    return [{"path": str(path), "status": status, "problem": why} for path, status, why in problems]


def _metrics(summary: Mapping[str, Estimate]) -> Record:
    return {metric: _estimate(found) for metric, found in summary.items()}


def _estimate(found: Estimate) -> Record:
    return {"mean": found.mean, "ci_low": found.low, "ci_high": found.high}


def _finite(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _finite(value) for key, value in data.items()}
    if isinstance(data, list):
        return list(map(_finite, data))
    return None if isinstance(data, float) and not math.isfinite(data) else data


def _flat(record: Record) -> Record:
    """Columns are named as in `sweep.csv`: `ABS`, `ABS_ci_low` and so on."""
    flat: Record = {}
    for key, value in record.items():
        if key in ("metrics", "differences"):
            for metric, found in value.items():
                stem = metric if key == "metrics" else f"{metric}_difference"
                flat |= {
                    stem if part == "mean" else f"{stem}_{part}": found[part] for part in found
                }
        elif key == "source_cost":
            flat |= {f"source_{unit}": cost for unit, cost in (value or {}).items()}
        elif key == "values":
            flat |= {k: v if type(v) in (int, float) else spelled(v) for k, v in value.items()}
        elif key == "paths":
            flat["path"] = "; ".join(value)
        elif key not in ("seeds", "settings"):
            flat[key] = int(value) if isinstance(value, bool) else value
    return flat
