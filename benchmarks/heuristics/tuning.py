"""Tunes the rivals for a task, by the cross-entropy method over harl's sampled sweeps."""

import math
from collections.abc import Iterator, Sequence
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml

import harlcli
from benchmarks.heuristics.tasks import CONFIGS, EPISODES, TUNING_SEED, Settings, Task

Grid = dict[str, list[Any]]


class Effort(NamedTuple):
    samples: int  # cells in a round
    steps: int  # for the trials of a cell, so that short tasks, which are the noisiest, get many


class Cell(NamedTuple):
    settings: Settings
    steps: float  # of a trial


EFFORTS = {"sarsa": Effort(50, 300_000), "dyna": Effort(20, 50_000), "sweeping": Effort(14, 40_000)}
TABLE_FACTOR = 3  # more steps in a table, where they are cheaper
MOST_TRIALS, FINAL_FACTOR = 20, 6  # the finalists get that many times a round's trials
ROUNDS, FIRST_EPISODES = 4, 50  # a brief round comes before these, since bad cells are slow
ELITE, FINALISTS = 4, 3  # of a round
HOPELESS = 15  # times the best cell's steps: where a trial can take that, cells are screened
LOYALTY = 3  # how much likelier an elite cell's value is to be drawn than each of its neighbours

RANGES = yaml.safe_load((CONFIGS / "rivals.yaml").read_text("utf-8"))["sweep"]
INITIAL_VALUES = (-3, -1.5, -1, -0.6, -0.3, -0.1, 0, 0.03, 0.1, 0.3, 0.6, 1, 1.5, 3, 10)
TILES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128)
MOST_TILES = 50_000  # in a layer


class Space:
    """The settings open to one rival on one task, in a table or on tiles."""

    def __init__(self, task: Task, rival: str, is_tiled: bool) -> None:
        case = RANGES["cases"][rival]
        values = [round(task.scale * value, 3) for value in INITIAL_VALUES]
        self.shared: Grid = RANGES["grid"] | {"algorithm.initial_value": values}
        self.ranges: Grid = {"algorithm.name": [case["algorithm"]], **self.shared, **case["grid"]}
        self.ranges["tiling.name"] = ["tiles" if is_tiled else "tabular"]
        self.ranges.pop("algorithm.outcomes" if is_tiled else "tiling.layers", None)
        if not is_tiled:
            return
        dimensions = task.assembled().scenario.dimensions
        self.sides = [int(d.high - d.low) + 1 if d.whole else TILES[-1] for d in dimensions]
        self.groups: list[Sequence[int]] = [range(len(dimensions))]
        if task.groups and self.ranges["tiling.layers"] != [1]:
            self.ranges["tiling.groups"] = list(task.groups)
            self.groups = [group for groups in task.groups for group in groups]
        even = {tuple(min(count, side) for side in self.sides) for count in TILES[1:]}
        self.ranges["tiling.tiles"] = [list(tiles) for tiles in sorted(even) if self.fits(tiles)]

    def fits(self, tiles: Sequence[int]) -> bool:
        return all(math.prod(tiles[d] for d in group) <= MOST_TILES for group in self.groups)

    def retilings(self, tiles: list[int]) -> Iterator[list[int]]:
        """With one dimension a little finer or coarser."""
        for d, side in enumerate(self.sides):
            for count in adjacent(tiles[d], [*(count for count in TILES if count < side), side]):
                if self.fits(changed := [*tiles[:d], count, *tiles[d + 1 :]]):
                    yield changed

    def leaning_to(self, hint: Settings) -> Grid:
        """The whole space. A sweep samples evenly, so repeating a value makes it likelier."""
        hinted = {key: values for key, values in self.shared.items() if key in hint}
        return self.ranges | {
            key: values + [hint[key]] * len(values) for key, values in hinted.items()
        }

    def around(self, elite: list[Cell]) -> Grid:
        grid: Grid = {key: [] for key in self.ranges}
        for cell in elite:
            for key, values in self.ranges.items():
                value = cell.settings[key]
                near = self.retilings(value) if key == "tiling.tiles" else adjacent(value, values)
                grid[key] += [*[value] * LOYALTY, *near]
        return grid


def adjacent(value: Any, values: list[Any]) -> list[Any]:
    place = values.index(value)
    return values[max(place - 1, 0) : place] + values[place + 1 : place + 2]


def as_cases(cells: list[Cell]) -> Settings:
    return {"cases": {str(number): cell.settings for number, cell in enumerate(cells)}}


def ranked(
    task: Task, block: Settings, trials: int, workers: int | None, episodes: int = EPISODES
) -> list[Cell]:
    """The cells of a sweep on the tuning seeds, from the best down, less any that diverged."""
    budget = {"seed": TUNING_SEED, "trials": trials, "episodes": episodes}
    config = task.config | budget | {"sweep": block | {"confirm_trials": 1}}
    with TemporaryDirectory() as out:
        cells = harlcli.sweep(config, out=out, workers=workers).cells
        if not cells[0].rank:
            raise harlcli.HarlError(f"{task.title}: no setting works; {cells[0].problem}")
        return [
            Cell(
                cell.entry.values or block["cases"][cell.entry.case],
                cell.run.trials["steps"].mean() * EPISODES / episodes,
            )
            for cell in cells
            if cell.rank and cell.run
        ]


def tune_rival(task: Task, rival: str, hint: Settings, workers: int | None) -> Settings:
    samples, steps = EFFORTS[rival]

    def trials(cell: Cell) -> int:
        factor = TABLE_FACTOR if cell.settings["tiling.name"] == "tabular" else 1
        return min(math.ceil(factor * steps / cell.steps), MOST_TRIALS)

    finalists, longest = [], EPISODES * task.assembled().max_steps
    for is_tiled in [False] * task.is_table + [True] * task.suits_tiles:
        space = Space(task, rival, is_tiled)
        block = {"grid": space.leaning_to(hint), "samples": 2 * samples}
        cells = ranked(task, block, 1, workers, FIRST_EPISODES)
        for left in reversed(range(ROUNDS)):
            block = {"grid": space.around(cells[:ELITE]), "samples": samples}
            if HOPELESS * cells[0].steps < longest:
                block = as_cases(ranked(task, block, 1, workers)[: samples // 2])
            cells = ranked(task, block, trials(cells[0]), workers)
            finalists += cells[:FINALISTS] if left < 2 else []
    final_trials = FINAL_FACTOR * trials(finalists[-1])
    winner = ranked(task, as_cases(finalists), final_trials, workers)[0]
    return with_more_layers(task, winner.settings, workers)


def with_more_layers(task: Task, settings: Settings, workers: int | None) -> Settings:
    """Or as they are, if that is no better. More layers mostly help, but are too slow to search."""
    if (layers := settings.get("tiling.layers", 1)) == 1:
        return settings
    cells = [Cell(settings | {"tiling.layers": count}, 0) for count in (layers, 2 * layers)]
    return ranked(task, as_cases(cells), MOST_TRIALS, workers)[0].settings


def tune(task: Task, workers: int | None) -> dict[str, Settings]:
    """Each rival's settings with the best mean score. SARSA(λ) is much the cheapest to tune, so
    the others begin near its discount, exploration and initial value."""
    sarsa = tune_rival(task, "sarsa", {}, workers)
    others = {rival: tune_rival(task, rival, sarsa, workers) for rival in ("dyna", "sweeping")}
    return {"sarsa": sarsa, **others}
