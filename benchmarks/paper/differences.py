"""Trial-paired differences between runs, as the cells of a table."""

from collections.abc import Sequence

from harlcli import Run
from harlcli.analysis.samples import Sample
from harlcli.analysis.statistics import LEVEL, Difference, Estimate, compare, holm

STAR_NOTE = "± is a 95% interval. * differs from zero at 5%, Holm-adjusted over its column."


def percent_change(run: Run, baseline: Run, metric: str) -> Difference:
    """The difference, in hundredths of the baseline's mean."""
    found = compare(*(Sample.of(each.directory).by_trial(metric) for each in (run, baseline)))
    return found._replace(estimate=found.estimate.times(100 / baseline.summary[metric].mean))


def fixed(found: Estimate, places: int = 1, sign: str = "") -> str:
    """A mean and its interval, with the same decimals down a whole column."""
    return f"{found.mean:{sign}.{places}f} ± {found.high - found.mean:.{places}f}"


def starred(differences: Sequence[Difference]) -> list[str]:
    adjusted = holm([found.p for found in differences])
    return [
        fixed(found.estimate, sign="+") + (" *" if p < LEVEL else "")
        for found, p in zip(differences, adjusted, strict=True)
    ]
