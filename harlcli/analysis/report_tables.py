"""The tables of a report."""

from harlcli.analysis.aggregate_tables import aggregate_tables
from harlcli.analysis.contents import Problem, RankedSweep, ReportContents, Task
from harlcli.analysis.metrics import ADVICE, EVALUATED, METRICS
from harlcli.analysis.samples import Sample
from harlcli.analysis.statistics import Estimate
from harlcli.analysis.summaries import (
    DIRECTIONS,
    advice_notes,
    budget_notes,
    probing_notes,
    reached_text,
    source_notes,
    trouble_notes,
)
from harlcli.analysis.sweep_tables import RANKING_ROWS, sweep_tables
from harlcli.analysis.tables import Table, decimals, interval, number, plus_minus
from harlcli.analysis.transfer import MEASURES, WINDOW, source_cost

COMPARED = ("mean", "final", "ABS", "AIBS", *EVALUATED)


def report_tables(contents: ReportContents) -> list[Table]:
    """What is missing comes last, where a terminal leaves it in view."""
    return [
        *(aggregate_tables(contents.aggregate, contents.sweeps) if contents.aggregate else ()),
        *(table for sweep in contents.sweeps for table in ranking_tables(sweep)),
        *(table for task in contents.tasks for table in task_tables(task, contents)),
        *problem_tables(contents.problems),
    ]


def problem_tables(problems: list[Problem]) -> list[Table]:
    rows = [[str(path), status, why] for path, status, why in problems]
    notes = ["Finished trials are counted; unreadable runs are left out."]
    header = ["directory", "status", "why"]
    return [Table("Incomplete or unreadable", header, rows, notes, 3)] if rows else []


def ranking_tables(sweep: RankedSweep, most_rows: int = RANKING_ROWS) -> list[Table]:
    tables = sweep_tables(sweep.directory, sweep.cells, most_rows)
    for table in tables[:1]:
        table.notes.append(f"From {sweep.directory.shown_path}.")
    return tables


def task_tables(task: Task, contents: ReportContents) -> list[Table]:
    tables = [_best_episodes(task), _all_episodes(task)]
    if advised := [sample for sample in task.samples if "advised" in sample.summary]:
        tables.append(_advice(task.title, advised))
    if evaluated := [sample for sample in task.samples if "greedy" in sample.summary]:
        tables.append(_evaluations(task.title, evaluated))
    if task.baseline and task.differences:
        tables += [_differences(task, task.baseline), _transfer(task, task.baseline)]
    elif any(other.baseline for other in contents.tasks):
        why = "it is the only row" if task.baseline else "no row here has its name"
        tables[-1].notes.append(f"Nothing is compared with a baseline: {why}.")
    return tables


def _best_episodes(task: Task) -> Table:
    """The table of Bromuri (2019)."""
    slowest = max(0, *(sample.summary["ATST"].mean for sample in task.samples))  # skips NaN
    unit, factor = ("ms", 1000) if slowest < 1 else ("s", 1)
    factors = {"ABS": 1, "ATBS": factor, "AIBS": 1, "ATST": factor}
    rows = [
        [_marked(sample), f"{len(sample.trials):,}", *_cells(sample, factors)]
        for sample in task.samples
    ]
    header = ["", "n", "ABS", f"ATBS ({unit})", "AIBS", f"ATST ({unit})"]
    notes = [
        f"Score: {DIRECTIONS[task.score]}. ± is the 95% interval over n trials.",
        "ABS: a trial's best score. ATBS, AIBS: its time and episode. ATST: all its time.",
        *(
            f"* {sample.label}: {run.shortfall}."
            for sample in task.samples
            for run in sample.runs
            if run.shortfall
        ),
    ]
    return Table(f"{task.title}: the best episode", header, rows, notes)


def _all_episodes(task: Task) -> Table:
    factors = {"mean": 1, "final": 1, "success_rate": 100}
    if "steps" in task.samples[0].settings:  # with equal episodes, it adds nothing to the mean
        factors["total_reward"] = 1
    if any("excess" in sample.summary for sample in task.samples):
        factors["excess"] = 1
    rows = [[_marked(sample), *_cells(sample, factors)] for sample in task.samples]
    header = ["", *("success (%)" if metric == "success_rate" else metric for metric in factors)]
    notes = [f"The excess is the {METRICS['excess'].meaning}."] * ("excess" in factors)
    notes += [f"{sample.label}: {note}" for sample in task.samples for note in _remarks(sample)]
    return Table(f"{task.title}: all episodes", header, rows, notes)


def _advice(title: str, samples: list[Sample]) -> Table:
    rows = [[_marked(sample), *_cells(sample, dict.fromkeys(ADVICE, 100))] for sample in samples]
    notes = ["The shares of steps with advice, and of steps whose action it changed."]
    notes += [f"{s.label}: {note}" for s in samples for note in advice_notes(s.trials, s.settings)]
    return Table(f"{title}: advice", ["", *(f"{metric} (%)" for metric in ADVICE)], rows, notes)


def _evaluations(title: str, samples: list[Sample]) -> Table:
    factors = {metric: 1 for metric in EVALUATED if any(metric in s.summary for s in samples)}
    header = ["", *factors]
    rows = [[_marked(sample), *_cells(sample, factors)] for sample in samples]
    notes = ["greedy is the mean return of each trial's last evaluation."]
    if "steps_to_threshold" in factors:
        header += ["threshold", "reached"]
        for row, sample in zip(rows, samples, strict=True):
            row += (
                ["–", "–"]
                if sample.threshold is None
                else [f"{sample.threshold:g}", reached_text(sample.trials)]
            )
    return Table(f"{title}: evaluation during training", header, rows, notes)


def _marked(sample: Sample) -> str:
    return sample.label + " *" * any(run.shortfall for run in sample.runs)


def _cells(sample: Sample, factors: dict[str, int]) -> list[str]:
    return [
        plus_minus(sample.summary[metric].times(factor)) if metric in sample.summary else "–"
        for metric, factor in factors.items()
    ]


def _remarks(sample: Sample) -> list[str]:
    remarks = [f"{sample.origin}, rerun on fresh seeds."] * bool(sample.origin)
    remarks += ["another tool's results, which share no seeds with the rest."] * sample.is_imported
    if len(sample.runs) > 1:
        repeats = f"; {sample.repeats:,} repeated trials count once" * bool(sample.repeats)
        remarks.append(f"{len(sample.runs)} runs pooled{repeats}.")
    remarks += [f"{sample.apart}."] * bool(sample.apart)
    return [
        *remarks,
        *budget_notes(sample.trials["steps"], sample.settings),
        *trouble_notes(sample.trials, sample.score),
        *source_notes(source_cost(sample)),
        *probing_notes(sample.runs),
    ]


def _differences(task: Task, baseline: Sample) -> Table:
    rows = []
    for sample in task.samples:
        differences = task.differences.get(sample.label, {})
        for metric in filter(differences.__contains__, COMPARED):
            found, p, _ = differences[metric]
            label = _marked(sample) if metric == COMPARED[0] else ""
            mean = _plus(found) + number(found.mean, decimals(found))
            rows.append([label, metric, mean, interval(found), _p_text(p)])
    header = ["", "metric", "difference", "95% interval", "p"]
    notes = ["p is Holm-adjusted over the rows, metric by metric.", *_pairing_notes(task)]
    return Table(f"{task.title}: each minus {baseline.label}", header, rows, notes, 2)


def _transfer(task: Task, baseline: Sample) -> Table:
    """Each p stands under its difference, so that the table fits a terminal."""
    has_source = any(map(source_cost, task.samples))

    def facts(sample: Sample) -> list[str]:
        reached, cost = task.transfer[sample.label].reached, source_cost(sample)
        source = f"{cost['steps']:,.0f}" if cost else "–"
        return [f"{reached.sum():,}/{len(reached):,}", *[source] * has_source]

    rows = []
    for sample in task.samples:
        if sample is not baseline:
            found = [task.differences[sample.label][measure] for measure in MEASURES]
            means = [_plus(mean) + plus_minus(mean) for mean, _, _ in found]
            rows.append([_marked(sample), *means, *facts(sample)])
            rows.append(["", *(f"p {_p_text(p)}" for _, p, _ in found), *[""] * (1 + has_source)])
    rows.append([_marked(baseline), *["–"] * len(MEASURES), *facts(baseline)])
    header = ["", *MEASURES, "reached", *["source"] * has_source]
    notes = [
        *_measure_notes(task, baseline),
        *["source: steps per trial to train heuristic.source, which are in no measure."]
        * has_source,
        "± is the 95% interval. p is Holm-adjusted over the rows, measure by measure.",
        *_pairing_notes(task),
    ]
    return Table(f"{task.title}: transfer, each minus {baseline.label}", header, rows, notes)


def _measure_notes(task: Task, baseline: Sample) -> list[str]:
    better, beyond = ("negative", "less") if task.score == "steps" else ("positive", "more")
    threshold = task.transfer[baseline.label].threshold
    origin = ", the baseline's final" * (threshold == baseline.summary["final"].mean)
    return [
        f"jumpstart: the first episode's score; {better} is better.",
        "total_reward: the return of all of a trial's episodes; positive is better.",
        f"learning_steps: steps to the threshold ({WINDOW}-episode mean); negative is better.",
        f"The threshold is a score of {threshold:g} or {beyond}{origin}.",
        "reached: the trials that got there. The others count at all their steps.",
    ]


def _pairing_notes(task: Task) -> list[str]:
    unpaired = [label for label, found in task.differences.items() if not found["mean"].paired]
    notes = [
        f"{label}: unpaired (Welch), as its trials are not the baseline's." for label in unpaired
    ]
    if len(unpaired) < len(task.differences):
        notes.append(f"{'The others' if unpaired else 'Differences'} are paired, trial by trial.")
    return notes


def _plus(found: Estimate) -> str:
    return "+" * (found.mean > 0)


def _p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else number(p, 3)
