"""`harl eval`."""

from typing import Annotated

import typer

import harlcli
from harlcli.cli.options import Directory, Workers
from harlcli.cli.terminal import progress_bar, show

MEANINGS = {"return": "per episode", "steps": "per episode", "success_rate": "share of episodes"}


def evaluate(
    directory: Directory,
    episodes: Annotated[int, typer.Option(metavar="N", min=1, help="Episodes per agent.")] = 100,
    advice: Annotated[
        bool, typer.Option(help="Keep the heuristic, frozen, or test Q alone.")
    ] = True,
    workers: Workers = None,
) -> None:
    """Score a run's saved agents greedily, on fresh starts."""
    from harlcli.analysis.summaries import estimates_table

    with progress_bar("Evaluating") as progress:
        found = harlcli.evaluate(
            directory, episodes, advice=advice, workers=workers, progress=progress
        )
    advised = "with frozen advice" if found.advised else "without advice"
    notes = [f"Without learning or exploration, and {advised}; intervals are over agents."]
    if diverged := int(found.run.trials["diverged"][: len(found.agents)].sum()):
        notes.append(f"{diverged} of {len(found.agents)} agents diverged in training.")
    if found.threshold is not None:
        solved = int((found.agents["total_return"] / episodes >= found.threshold).sum())
        notes.append(
            f"{solved} of {len(found.agents)} agents reach the reward threshold of "
            f"{found.threshold:g}."
        )
    title = f"{found.run.name}: {len(found.agents):,} agents, {episodes:,} greedy episodes each"
    show(estimates_table(title, found.summary, MEANINGS, notes))
