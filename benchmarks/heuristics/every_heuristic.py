"""Every heuristic against none, all on the settings tuned for SARSA(λ)."""

import numpy as np

import harlcli
from benchmarks.heuristics.contest import Options, excess, once
from benchmarks.heuristics.cuts import Cut
from benchmarks.heuristics.records import TUNED
from benchmarks.heuristics.tasks import CONFIGS, TASKS
from harlcli.analysis.statistics import LEVEL, estimate, holm, paired_difference
from harlcli.analysis.tables import Table, plus_minus

COMPARED = ("car", "maze", "car3d")
PAIRED = "± is a 95% interval, paired by seed; * is significant after Holm's adjustment."


def swept(name: str, options: Options) -> harlcli.Sweep:
    learner = {"scenario": TASKS[name].scenario, **TUNED.read()[name]["sarsa"]}
    source = learner | {"name": "source", "heuristic": "pheromone"}
    settings = learner | {"sweep.cases.saved.heuristic.source": source}
    folder, workers = options.out / name / "every_heuristic", options.workers

    def start() -> harlcli.Sweep:
        return harlcli.sweep(CONFIGS / "all.yaml", settings, out=folder, workers=workers)

    return harlcli.Sweep(once(folder, start, workers))


def table(name: str, sweep: harlcli.Sweep) -> Table:
    """Each heuristic's best cell, all rerun on the same fresh seeds. The first has no heuristic."""
    winners = [cell for cell in sweep.cells if cell.wins]
    winners.sort(key=lambda cell: sweep.directory.cells.index(cell.entry))
    found = [excess(name, harlcli.Run(cell.rerun.path)) for cell in winners if cell.rerun]
    changes, rng = (
        [paired_difference(ours, found[0]) for ours in found[1:]],
        np.random.default_rng(0),
    )
    comparisons = [
        (plus_minus(change.estimate) + " *" * (p < LEVEL), str(Cut.of(found[:1], ours, rng)))
        for ours, change, p in zip(found[1:], changes, holm([c.p for c in changes]), strict=True)
    ]
    rows = [
        [
            cell.entry.case,
            cell.entry._replace(case="").label.replace("heuristic.", ""),
            plus_minus(estimate(ours)),
            *comparison,
        ]
        for cell, ours, comparison in zip(winners, found, [("–", "–"), *comparisons], strict=True)
    ]
    header = ["heuristic", "tuned to", "excess steps", "Δ", "cut"]
    return Table(f"{TASKS[name].title}: every heuristic", header, rows, [PAIRED], text_columns=2)


def tables(options: Options) -> list[Table]:
    return [table(name, swept(name, options)) for name in COMPARED]
