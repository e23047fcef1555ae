"""The table that describes one run, and the notes that go with any table of trials."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harlcli.analysis.metrics import (
    METRICS,
    knows_success,
    reached,
    summarise,
    trouble,
)
from harlcli.analysis.samples import budget_text
from harlcli.analysis.statistics import Estimate
from harlcli.analysis.tables import Table, interval, mean_text
from harlcli.store.manifest import IMPORTED
from harlcli.store.records import Records
from harlcli.store.run import RunDirectory

DIRECTIONS = {"steps": "steps to the goal, lower is better", "return": "return, higher is better"}


def estimates_table(
    title: str, summary: Mapping[str, Estimate], meanings: Mapping[str, str], notes: list[str]
) -> Table:
    rows = [
        [name, meanings[name], mean_text(found), interval(found)] for name, found in summary.items()
    ]
    return Table(title, ["metric", "", "mean", "95% interval"], rows, notes, text_columns=2)


def run_table(run: RunDirectory) -> Table:
    notes = [
        f"Score: {DIRECTIONS[run.score]}.",
        *budget_notes(run.trials["steps"], run.settings),
        *trouble_notes(run.trials, run.score),
        *advice_notes(run.trials, run.settings),
        *source_notes(run.manifest.get("source_cost")),
        *probing_notes([run]),
    ]
    meanings = {name: metric.meaning for name, metric in METRICS.items()}
    trials = f"{len(run.trials):,} trial" + "s" * (len(run.trials) != 1)
    title = f"{run.name}: {trials} of {budget_text(run.settings)}"
    return estimates_table(title, summarise(run.trials, run.score), meanings, notes)


def budget_notes(steps: NDArray[np.int64], settings: Mapping[str, Any]) -> list[str]:
    """Where trials end before their world changes, or pass a budget of steps."""
    early = (steps <= settings["scenario"].get("change_step", -1)).sum()
    notes = [f"{early:,} of {len(steps):,} trials ended before the maze changed."] * bool(early)
    if "steps" not in settings or (steps == settings["steps"]).all():
        return notes
    least, most = steps.min(), steps.max()
    spread = f" on average ({least:,} to {most:,})" * bool(least < most)
    why = (
        "since only whole episodes count"
        if IMPORTED in settings
        else "since the last episode is played out"
    )
    took = f"Trials took {steps.mean():,.0f} steps{spread}, {why}."
    return [took, *notes]


def reached_text(trials: Records) -> str:
    return f"{reached(trials).sum():,} of {len(trials):,}"


def trouble_notes(trials: Records, score: str) -> list[str]:
    counts, notes = trouble(trials), []
    if counts["never_succeeded"]:
        counted = "; they count at the time limit" if score == "steps" else ""
        notes.append(
            f"{counts['never_succeeded']} of {len(trials)} trials never succeeded{counted}."
        )
    if score == "steps" and len(trials) and not knows_success(trials):
        notes.append("No episode is known to reach the goal, so all count at the time limit.")
    if missed := counts.get("never_reached"):
        notes.append(
            f"{missed} of {len(trials)} trials never reached the threshold; "
            "they count at all the steps that they took."
        )
    if counts["diverged"]:
        notes.append(
            f"{counts['diverged']} of {len(trials)} trials diverged and are counted as they "
            "played; lower alpha."
        )
    return notes


def advice_notes(trials: Records, settings: Mapping[str, Any]) -> list[str]:
    """Of a heuristic that did nothing, and of each in a list."""
    columns = trials.dtype.names or ()
    if "advised" not in columns or not len(trials):
        return []
    if not trials["advised"].any():
        return ["The heuristic never gave advice."]
    members = settings["heuristic"] if isinstance(settings["heuristic"], list) else []
    shares = [
        f"{member['name']} {(trials[column] / trials['steps']).mean():.1%}"
        if trials[column].any()
        else f"{member['name']} never"
        for place, member in enumerate(members)
        if (column := f"advised_{place}") in columns
    ]
    notes = [f"Steps with advice: {', '.join(shares)}."] * bool(shares)
    is_idle = "changed" in columns and not trials["changed"].any()
    return notes + ["The advice never overruled the learner."] * is_idle


def source_notes(cost: Mapping[str, float] | None) -> list[str]:
    if not cost:
        return []
    spent = (
        f"{cost['episodes']:,.0f} episodes, {cost['steps']:,.0f} steps and {cost['seconds']:.3g} s"
    )
    return [f"Not included: training the heuristic's source took {spent} per trial."]


def probing_notes(runs: Iterable[RunDirectory]) -> list[str]:
    steps = max((run.manifest.get("probing_steps", 0) for run in runs), default=0)
    note = f"Not included: {steps:,} random steps, shared by all trials, found `tiling.bounds`."
    return [note] * bool(steps)
