"""The planner against its rivals, as tables."""

import numpy as np

from benchmarks.heuristics.contest import (
    METHODS,
    PLANNING_RIVALS,
    Runs,
    excess,
    optimum,
)
from benchmarks.heuristics.cuts import Cut
from benchmarks.heuristics.tasks import EPISODES, TASKS
from harlcli import Run
from harlcli.analysis.statistics import estimate
from harlcli.analysis.tables import Table, plus_minus

MEAN_CUT, LEAST_CUT, MEAN_PLANNING_CUT, MOST_MICROSECONDS = 5, 2, 2, 50  # the targets
FEW_DIMENSIONS = 4  # up to which the last one holds


def verdict(is_met: bool) -> str:
    return "met" if is_met else "missed"


def excesses(title: str, results: dict[str, Runs]) -> Table:
    rows = [
        [
            TASKS[name].title,
            runs["sarsa"].directory.score,
            f"{optimum(name, runs['sarsa']).mean():.4g}",
            *(plus_minus(estimate(excess(name, runs[m]))) if m in runs else "–" for m in METHODS),
        ]
        for name, runs in results.items()
    ]
    note = f"The gap from a trial's mean over {EPISODES} episodes to the optimum, ± a 95% interval."
    header = ["task", "score", "optimum", *METHODS.values()]
    return Table(f"{title}: excess", header, rows, [note], text_columns=2)


def microseconds(run: Run) -> float:
    return float(1e6 * run.trials["seconds"].sum() / run.trials["steps"].sum())


def cuts(title: str, results: dict[str, Runs]) -> Table:
    rng = np.random.default_rng(0)

    def against(*rivals: str) -> dict[str, Cut]:
        return {
            name: Cut.of(
                [excess(name, runs[r]) for r in rivals], excess(name, runs["planner"]), rng
            )
            for name, runs in results.items()
        }

    sarsa, planning = against("sarsa"), against(*PLANNING_RIVALS)
    costs = {name: microseconds(runs["timed"]) for name, runs in results.items()}
    rows = [[TASKS[n].title, str(sarsa[n]), str(planning[n]), f"{costs[n]:.1f}"] for n in results]
    mean, planning_mean = (Cut.geometric_mean([*found.values()]) for found in (sarsa, planning))
    rows.append(["Geometric mean", str(mean), str(planning_mean), ""])
    least = min(cut.value for cut in sarsa.values())
    short = [TASKS[name].title for name, cut in sarsa.items() if cut.value < LEAST_CUT]
    slowest = max((costs[n] for n in costs if TASKS[n].dimensions <= FEW_DIMENSIONS), default=0)
    notes = [
        "A cut is the rival's excess over the planner's, with a paired bootstrap's 95% interval.",
        f"Target 1, a cut of {MEAN_CUT} against SARSA(λ) and of {LEAST_CUT} on every task: "
        f"{verdict(mean.value >= MEAN_CUT and not short)}, at {mean.value:.2f} and {least:.2f}."
        + f" Under {LEAST_CUT}: {'; '.join(short)}."
        * bool(short),
        f"Target 2, a cut of {MEAN_PLANNING_CUT} against the better planning rival: "
        f"{verdict(planning_mean.value >= MEAN_PLANNING_CUT)}, at {planning_mean.value:.2f}.",
        f"Target 4, at most {MOST_MICROSECONDS} µs a step in up to {FEW_DIMENSIONS} dimensions: "
        f"{verdict(slowest <= MOST_MICROSECONDS)}, at {slowest:.1f}.",
    ]
    header = ["task", "against SARSA(λ)", "against the better planning rival", "µs a step"]
    return Table(f"{title}: the planner's cut", header, rows, notes)
