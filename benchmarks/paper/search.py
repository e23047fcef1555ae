"""Table 3 of the paper: the parameters that win the search of its Table 2."""

from collections.abc import Mapping

from benchmarks.paper.differences import STAR_NOTE, percent_change, starred
from benchmarks.paper.lab import Findings, Lab, learners
from benchmarks.paper.published import ADVISED, BASELINE, METHODS, PARAMETERS, SCENARIOS
from harlcli import Run, Sweep
from harlcli.analysis.ranking import RankedCell
from harlcli.analysis.tables import Table

SYMBOLS = {"psi": "ψ", "eta": "η", "rho": "ρ"}
HEADER = ["method", "paper's pick", "our pick", "rank of paper's", "worst, %", "our pick, %"]
NOTES = [
    "% is the change in mean steps from SARSA(λ): of the search's worst cell, and of our pick on "
    "fresh seeds.",
    STAR_NOTE,
]


def findings(lab: Lab) -> Findings:
    for scenario, name in SCENARIOS.items():
        for learner in learners(scenario):
            rows = _rows(scenario, lab.sweep(f"{scenario}_search", learner))
            yield Table(f"Table 3, {name}: {learner}", HEADER, rows, NOTES, text_columns=3)


def _rows(scenario: str, sweep: Sweep) -> list[list[str]]:
    ranked = {
        case: [cell for cell in sweep.cells if cell.entry.case == case]
        for case in (BASELINE, *ADVISED)
    }
    (baseline,) = ranked.pop(BASELINE)

    def fresh(cell: RankedCell) -> Run:
        return Run(sweep.directory.winner_path(cell.entry))

    gains = [percent_change(fresh(cells[0]), fresh(baseline), "mean") for cells in ranked.values()]
    rows = []
    for (method, cells), gain in zip(ranked.items(), starred(gains), strict=True):
        published, picks = PARAMETERS[f"{scenario}_{method}"], list(map(_parameters, cells))
        rank = next(n for n, pick in enumerate(picks, 1) if published.items() <= pick.items())
        worst = max(cell.summary["mean"].mean for cell in cells) / baseline.summary["mean"].mean
        rows.append(
            [
                *(METHODS[method], _spelled(published), _spelled(picks[0])),
                *(f"{rank} of {len(cells)}", f"{100 * (worst - 1):+.0f}", gain),
            ]
        )
    return rows


def _parameters(cell: RankedCell) -> dict[str, float]:
    return {key.removeprefix("heuristic."): value for key, value in cell.entry.values.items()}


def _spelled(parameters: Mapping[str, float]) -> str:
    return " ".join(f"{SYMBOLS[key]}={parameters[key]:g}" for key in SYMBOLS if key in parameters)
