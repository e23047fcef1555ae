"""Bianchi and others (2015), section 5.1: cases from the 2D car advise the 3D one.

Departures from the study:
- The push is 0.001, as in harl's cars, and not 0.0007.
- Q starts at 0. The study's is random, on no stated scale.
- Distance is Euclidean, with each dimension scaled by the cases' range, and not Manhattan.
- The mapping of actions is given, as the same push along the case's axis. The study learns it by a
  Hebbian network.
- The test is Welch's and not Student's.
- TiMRLA, MASTER and two more ways to pick cases are not run.

Where the study is silent:
- There are 500 cases, as in its other experiment, and one base serves all trials.
- Traces are replacing, and clear the other actions'. λ is 0.9 in 2D.
- Both cars have 10 layers of 9 tiles a side, with α shared among them.
- Episodes start at rest in [−0.6, −0.4], and in 3D are limited to 5,000 steps.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import harlcli
from benchmarks.paper.differences import STAR_NOTE, fixed, percent_change, starred
from benchmarks.paper.lab import Lab, Plate, ReportContents
from harlcli import Run
from harlcli.analysis.figures.learning import draw_curves
from harlcli.analysis.figures.style import add_legend, new_figure
from harlcli.analysis.statistics import unpaired_difference
from harlcli.analysis.tables import Table
from harlcli.scenarios.mountain_car import AXIS

CASES = 500  # the paper gives a number only for its other experiment
LEVEL, BLOCK = 0.01, 25
VIEWS = [
    {"dimensions": [0, 1], "actions": [1, 0, 2, None, None]},
    {"dimensions": [2, 3], "actions": [1, None, None, 0, 2]},
]
# Of the paper's H, and of "ξ = 1, with a decay of 10⁻⁴ at the end of each episode".
READINGS: dict[str, dict[str, Any]] = {
    "slow": {"psi": {"start": 1, "decay": 1 - 1e-4}},
    "abrupt": {"psi": {"start": 1, "decay": 1e-4}},
    "bonus": {"psi": {"start": 1, "decay": 1 - 1e-4}, "apply": "bonus"},
}
WITHDRAWALS: dict[str, dict[str, Any]] = {
    "decay 0.99": {"psi": {"start": 1, "decay": 0.99}},
    "decay 0.9": {"psi": {"start": 1, "decay": 0.9}},
    "episodes 1-50": READINGS["slow"] | {"episodes": [1, 50]},
}
COARSE = {"tiles": 4, "layers": 5}  # the tiles are not given, so the slow reading has these too
PLAIN, RULE, BOTH_WAYS, L3, WORST = "SARSA(λ)", "HA", "HA both ways", "L3", "L3 worst"
SPAN_NOTE = (
    f"Ahead and behind span the blocks of {BLOCK} episodes in most of which a t-test "
    f"finds a difference at {1 - LEVEL:.0%}."
)


def findings(lab: Lab) -> ReportContents:
    source = lab.run("transfer_source")
    best, worst = case_bases(source, lab.out)
    methods = {
        RULE: ("transfer_rule", {}),
        BOTH_WAYS: ("transfer_rule", {"params": {"both_ways": True}}),
        L3: ("transfer_sarsa", best),
        WORST: ("transfer_sarsa", worst),
        "teacher": ("transfer_teacher", {}),
    }

    def advised(method: str, label: str, keys: dict[str, Any], **changes: Any) -> Run:
        config, heuristic = methods[method]
        return lab.run(config, name=f"{method}, {label}", heuristic=heuristic | keys, **changes)

    plain = lab.run("transfer_sarsa", name=PLAIN)
    panels = {
        label: {PLAIN: plain} | {method: advised(method, label, keys) for method in methods}
        for label, keys in READINGS.items()
    }
    withdrawn = [advised(WORST, label, keys) for label, keys in WITHDRAWALS.items()]
    panels["coarse"] = {
        PLAIN: lab.run("transfer_sarsa", name=f"{PLAIN}, coarse", tiling=COARSE)
    } | {method: advised(method, "coarse", READINGS["slow"], tiling=COARSE) for method in methods}
    pairs = [(runs[method], runs[PLAIN]) for runs in panels.values() for method in methods]
    pairs += [(run, plain) for run in withdrawn]
    yield _leads("Transfer: against SARSA(λ)", pairs)
    rivals = [(runs[L3], runs[rule]) for runs in panels.values() for rule in (RULE, BOTH_WAYS)]
    yield _leads("Transfer: L3 against the rule", rivals)
    paths = [plain.path, *(run.path for run, baseline in pairs if baseline is plain)]
    measures = harlcli.report(paths, baseline=PLAIN).tables[-1]
    cost = f"The cases took {source.trials['steps'][0]:,} steps of the 2D car, once for all trials."
    yield measures._replace(notes=[*measures.notes, cost])
    yield _curves(panels)


def case_bases(source: Run, folder: Path) -> list[dict[str, Any]]:
    """The heuristics that hold the best and the worst action of the same uniform states."""
    lows, highs = np.transpose([(dimension.low, dimension.high) for dimension in AXIS])
    states = np.random.default_rng(0).uniform(lows, highs, (CASES, len(AXIS)))
    values = np.array(list(map(source.agent(1).values, states)))
    files = {
        folder / "best.csv": values.argmax(axis=1),
        folder / "worst.csv": values.argmin(axis=1),
    }
    for file, actions in files.items():
        np.savetxt(file, np.column_stack([states, actions]), "%g", ",", header="x,v,action")
    return [{"name": "cases", "file": file, "mapping": VIEWS} for file in files]


def lead(ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> str:
    """The episodes in which ours takes fewer steps. Both are trials × episodes."""
    tests = map(unpaired_difference, ours.T, theirs.T, strict=True)
    is_ahead = np.array([test.estimate.mean < 0 and test.p < LEVEL for test in tests])
    blocks = np.flatnonzero(is_ahead.reshape(-1, BLOCK).mean(axis=1) > 0.5)
    return f"{blocks[0] * BLOCK + 1}–{(blocks[-1] + 1) * BLOCK}" if len(blocks) else "never"


def _leads(title: str, pairs: list[tuple[Run, Run]]) -> Table:
    changes = starred([percent_change(run, other, "final") for run, other in pairs])
    rows = [
        [
            *(run.name, other.name),
            *(lead(run.matrix(), other.matrix()), lead(other.matrix(), run.matrix())),
            *(fixed(run.summary["final"], 0), fixed(other.summary["final"], 0), change),
        ]
        for (run, other), change in zip(pairs, changes, strict=True)
    ]
    header = ["method", "against", "ahead", "behind", "final", "its final", "% change"]
    return Table(title, header, rows, [SPAN_NOTE, STAR_NOTE], text_columns=2)


def _curves(panels: dict[str, dict[str, Run]]) -> Plate:
    figure = new_figure(9.4, 6.4)
    grid = figure.subplots(2, 2, sharey=True).ravel()
    for axes, (label, runs) in zip(grid, panels.items(), strict=True):
        draw_curves(axes, {method: run.directory for method, run in runs.items()}, points=50)
        axes.set_title(label, fontsize=10)
        axes.label_outer()
        axes.get_legend().remove()
    grid[0].set_ylim(150, 5500)
    add_legend(figure, grid[0])
    return Plate("transfer", figure)
