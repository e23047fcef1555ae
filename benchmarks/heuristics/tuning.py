"""Searches for each rival's settings on a task, and keeps them if they beat the best so far."""

from tempfile import TemporaryDirectory

import yaml

import harlcli
from benchmarks.heuristics.tasks import CONFIGS, TUNING_SEED, Settings, Task

RIVALS = yaml.safe_load((CONFIGS / "rivals.yaml").read_text("utf-8"))
LAYERS = {"sarsa": 32, "dyna": 16, "sweeping": 1}
MOST_TILES, MOST_ON_A_SIDE = 50_000, 128  # in a layer
INITIAL_VALUES = 3  # times the size of a good return, either way
FINAL_TRIALS = 60


def cases(task: Task, rival: str) -> dict[str, Settings]:
    """The rival in a table, and on each way to tile the task."""
    base = RIVALS["sweep"]["cases"][rival]
    span = INITIAL_VALUES * task.scale
    search = base["search"] | {"algorithm.initial_value": {"uniform": [-span, span]}}
    found = {"table": base | {"tiling.name": "tabular", "search": search}} if task.is_table else {}
    ways = task.groups if task.groups and LAYERS[rival] > 1 else [None]
    for number, groups in enumerate(ways if task.suits_tiles else ()):
        widest = max(map(len, groups)) if groups else task.dimensions
        tiles = {"log": [2, min(int(MOST_TILES ** (1 / widest)), MOST_ON_A_SIDE)]}
        tiling = {"tiling.name": "tiles", "tiling.layers": LAYERS[rival], "tiling.groups": groups}
        found[f"tiles {number}"] = base | tiling | {"search": search | {"tiling.tiles": tiles}}
    return found


def winners(task: Task, block: Settings, trials: int, seed: int, workers: int | None) -> list:
    """The best cell of each case, from the best down."""
    config = task.config | {"seed": seed, "trials": trials, "sweep": block | {"confirm_trials": 1}}
    with TemporaryDirectory() as out:
        return [cell for cell in harlcli.sweep(config, out=out, workers=workers).cells if cell.wins]


def tune(task: Task, best: dict[str, Settings], workers: int | None) -> dict[str, Settings]:
    """The final between them is on seeds that neither the search nor the comparison meets."""
    tuned = {}
    for rival in LAYERS:
        own = cases(task, rival)
        finalists = {"so far": best[rival]} if rival in best else {}
        search = RIVALS["sweep"] | {"cases": own}
        for cell in winners(task, search, RIVALS["trials"], TUNING_SEED, workers):
            fixed = {k: v for k, v in own[cell.entry.case].items() if k != "search" and v}
            fixed["algorithm.name"] = fixed.pop("algorithm")
            finalists[cell.entry.case] = fixed | cell.entry.values
        ranking = winners(task, {"cases": finalists}, FINAL_TRIALS, TUNING_SEED + 2, workers)
        print(rival, *(f"{c.entry.case}: {c.summary['mean'].mean:.4g}" for c in ranking), sep="; ")
        is_kept = any(cell.entry.case == "so far" and cell.ties_with_best for cell in ranking)
        tuned[rival] = finalists["so far" if is_kept else ranking[0].entry.case]
    return tuned
