"""Trial-paired differences between runs, as the cells of a table."""

from collections.abc import Sequence

from harlcli import Run
from harlcli.analysis.ranking import by_trial
from harlcli.analysis.statistics import LEVEL, Difference, Estimate, compare, holm
from harlcli.store.run import RunDirectory

STAR_NOTE = "± is a 95% interval. * differs from zero at 5%, Holm-adjusted over its column."


def difference(run: RunDirectory, baseline: RunDirectory, metric: str) -> Difference:
    return compare(by_trial(run, metric), by_trial(baseline, metric))


def percent_change(run: Run, baseline: Run, metric: str) -> Difference:
    """The difference, in hundredths of the baseline's mean."""
    found = difference(run.directory, baseline.directory, metric)
    mean, low, high, n = found.estimate
    scale = 100 / baseline.summary[metric].mean
    return found._replace(estimate=Estimate(mean * scale, low * scale, high * scale, n))


def fixed(found: Estimate, places: int = 1, sign: str = "") -> str:
    """A mean and its interval, with the same decimals down a whole column."""
    return f"{found.mean:{sign}.{places}f} ± {found.high - found.mean:.{places}f}"


def starred(differences: Sequence[Difference]) -> list[str]:
    adjusted = holm([found.p for found in differences])
    return [
        fixed(found.estimate, sign="+") + (" *" if p < LEVEL else "")
        for found, p in zip(differences, adjusted, strict=True)
    ]
